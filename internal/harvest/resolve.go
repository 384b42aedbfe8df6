package harvest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/discover"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// OwnList is the kind of the offer to follow a page's own list of items, and
// Scraped the format of a source that does.
const (
	OwnList discover.Kind = "page"
	Scraped feed.Format   = "html"
)

// maxOffers is how many of a site's offers are tried.
const maxOffers = 3

var errNothingToFollow = fmt.Errorf("%w, and its site has no feed, sitemap or catalogue, nor the page a list of items", feed.ErrHTML)

// A landing is the answer at a site's address: a page, or the failure to get one.
type landing struct {
	url    *url.URL
	header http.Header
	body   []byte
	err    error
}

// isPage reports whether an answer that is no document is a web page.
func isPage(header http.Header, parsing error) bool {
	return errors.Is(parsing, feed.ErrHTML) || errors.Is(parsing, feed.ErrUnknownFormat) && strings.Contains(header.Get("Content-Type"), "html")
}

// offers returns what can be followed from a landing, best first; with kinds, only those.
func (l landing) offers(ctx context.Context, client *fetch.Client, origin store.Origin, kinds ...discover.Kind) ([]discover.Result, error) {
	found, err := discover.Site(ctx, &replay{l, client.Session(Request(origin, origin.URL)), false}, origin.URL, kinds...)
	if l.err != nil || len(kinds) > 0 && !slices.Contains(kinds, OwnList) {
		return found, err
	}
	// A section's own list is nearer to what was asked for than the whole site is.
	before := []discover.Kind{discover.List}
	if strings.Trim(l.url.Path, "/") != "" && !origin.Archive {
		before = append(before, discover.Scrutari, discover.Sitemap)
	}
	list, unscraped := l.scrape(origin.Selectors)
	if unscraped == nil {
		at := slices.IndexFunc(found, func(r discover.Result) bool { return slices.Contains(before, r.Kind) })
		if at < 0 {
			at = len(found)
		}
		found = slices.Insert(found, at, discover.Result{URL: origin.URL, Kind: OwnList, Title: list.Title})
	}
	switch {
	case len(found) > 0:
		return found, nil
	case err != nil, errors.Is(unscraped, page.ErrNoItems):
		return nil, cmp.Or(err, errNothingToFollow)
	}
	return nil, fmt.Errorf("%w (%w)", errNothingToFollow, unscraped)
}

func (d *download) landing() landing {
	l := landing{header: d.header, err: d.cut}
	if l.url, _ = url.Parse(d.base); l.err == nil {
		l.body, l.err = io.ReadAll(io.LimitReader(d.reader(), page.MaxBytes+1))
	}
	return l
}

func (l landing) scrape(selectors page.Selectors) (*feed.Feed, error) {
	if l.err != nil {
		return nil, l.err
	}
	p, err := page.Read(bytes.NewReader(l.body), l.url.String(), fetch.Charset(l.header))
	if err != nil {
		return nil, err
	}
	if noIndex, _ := fetch.Directives(l.header); noIndex || p.Scan().NoIndex {
		return nil, errNoIndex
	}
	list, err := p.Feed(selectors)
	if err == nil {
		list.Format = Scraped
	}
	return list, err
}

// A replay gives discovery the landing in place of its first request.
type replay struct {
	landing
	next discover.Client
	used bool
}

func (r *replay) Do(request *http.Request) (*http.Response, error) {
	if r.used {
		return r.next.Do(request)
	}
	if r.used = true; r.err != nil {
		return nil, r.err
	}
	return &http.Response{StatusCode: http.StatusOK, Header: r.header, Body: io.NopCloser(bytes.NewReader(r.body)), Request: &http.Request{URL: r.url}}, nil
}

// allowedPage returns an error if robots.txt forbids a page that was fetched
// before it was known to be one.
func allowedPage(ctx context.Context, client *fetch.Client, origin store.Origin, at *url.URL) error {
	rules, err := client.Robots(ctx, Request(origin, at.String()))
	if err == nil && !rules.Allows(at) {
		return fetch.ErrDisallowed
	}
	return err
}

// mayBeSite reports whether a source's address may be a site's rather than a
// document's. A feed that turns into an error page must fail, not become
// something else.
func (p *poll) mayBeSite() bool {
	u, err := fetch.ParseURL(p.lease.URL)
	settled := !p.lease.SucceededAt.IsZero() && p.lease.Memo != "" // a sweep clears the memo
	if err != nil || settled || p.resolving || p.scrapes() {
		return false
	}
	name := strings.ToLower(path.Base(u.Path))
	documents := []string{"feed", "rss", "atom", ".xml", ".rss", ".atom", ".rdf", ".json", ".opml", ".gz"}
	return !slices.Contains(documents, name) && !slices.Contains(documents, path.Ext(name))
}

// scrapes reports whether the source is a page's own list of items.
func (p *poll) scrapes() bool {
	return p.memo.Scraped || p.lease.Scrapes() || p.lease.Format == Scraped
}

// resolve makes the source the best thing on offer at a landing that can be read.
func (p *poll) resolve(l landing, got *download) error {
	p.resolving = true
	var first error
	// A site that has a feed is spared the search for anything else.
	for _, kinds := range [][]discover.Kind{{discover.Feed}, {discover.Scrutari, discover.Sitemap, OwnList, discover.List}} {
		p.rest()
		offers, err := l.offers(p.ctx, p.client, p.lease.Origin, kinds...)
		first = cmp.Or(first, err)
		for _, offer := range offers[:min(len(offers), maxOffers)] {
			err := p.accept(offer, l, got)
			if err == nil || p.outcome.Description != nil || p.ctx.Err() != nil || errors.Is(err, store.ErrLeaseLost) {
				return err
			}
			p.memo, first = memo{}, cmp.Or(first, fmt.Errorf("the site's %s: %w", offer.Kind, err))
		}
	}
	return first
}

func (p *poll) accept(offer discover.Result, l landing, got *download) error {
	p.rest()
	if offer.Kind == OwnList {
		if err := allowedPage(p.ctx, p.client, p.lease.Origin, l.url); err != nil {
			return err
		}
		p.memo.Scraped = true
		return p.read(got)
	}
	target, err := fetch.ParseURL(offer.URL)
	if err != nil {
		return err
	}
	target.User, target.Host = nil, fetch.Host(target)
	p.memo.Target = target.String()
	next, err := p.download()
	if err != nil {
		return err
	}
	// Credentials and the operator's trust belong to the address that was given,
	// so a source that has them keeps it, and only remembers where it leads.
	if o := p.lease.Origin; !o.Trusted && !o.HasCredentials() || fetch.SharesSecrets(o.URL, p.memo.Target) {
		next.movedTo, p.memo.Target = cmp.Or(next.movedTo, p.memo.Target), ""
	}
	err = p.take(next)
	got.validators, got.movedTo = next.validators, next.movedTo
	return err
}
