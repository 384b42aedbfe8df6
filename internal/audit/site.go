package audit

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"net/url"
	"slices"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/discover"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/format/sitemap"
	"github.com/sheaf-feeds/sheaf/internal/robots"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// maxDocuments is what one full sitemap index lists, and ends a site that invents more.
const maxDocuments = sitemap.MaxURLs

// A lead is an address at which a site says that it has a document.
type lead struct {
	address string
	kind    discover.Kind
	// from is the document that gave it, or "" for the site's page or its robots.txt.
	from string
	// scope, if set, is the address under which a sitemap may list, in place of its own.
	scope string
}

type site struct {
	*Auditor
	start *url.URL
	// rules are those for every search engine, and robotsAt is where they were found.
	rules    *robots.Rules
	robotsAt *url.URL

	leads []lead
	known check.Set // the addresses of the leads
	// listed has the pages in the sitemaps; it is partial if one could not be read.
	listed  check.Set
	partial bool
}

// Site validates all that the site at an address publishes, and checks that its
// documents agree. Its sitemaps come first.
func (a *Auditor) Site(ctx context.Context, address string) iter.Seq[*Result] {
	return func(yield func(*Result) bool) {
		s := &site{Auditor: a}
		if failure := s.survey(ctx, address); failure != nil {
			yield(failure)
			return
		}
		for done := 0; len(s.leads) > 0; done++ {
			if done == maxDocuments {
				result := &Result{Name: address}
				result.add(feed.OverLimit, fmt.Sprintf("the site has more than %d documents; the rest are not checked", maxDocuments), "")
				yield(result)
				return
			}
			next := max(slices.IndexFunc(s.leads, func(l lead) bool { return l.kind == discover.Sitemap }), 0)
			l := s.leads[next]
			s.leads = slices.Delete(s.leads, next, next+1)
			if !yield(s.follow(ctx, l)) {
				return
			}
		}
	}
}

// survey finds the site's leads and its robots.txt, or returns why it cannot.
func (s *site) survey(ctx context.Context, address string) (failure *Result) {
	var err error
	if s.start, err = fetch.ParseURL(address); err != nil {
		return Failed(address, err)
	}
	found, err := discover.Site(ctx, s.Client().Session(fetch.Request{URL: address}), address)
	if err != nil {
		return Failed(address, err)
	}
	if len(found) == 0 {
		failure = &Result{Name: address}
		failure.add(feed.UnknownFormat, "no feed, sitemap or catalogue was found on the site",
			`Name feeds in <link rel="alternate"> and sitemaps in robots.txt. sheaf publish writes them.`)
		return failure
	}
	s.readRobots(ctx)
	for _, r := range found {
		l := lead{address: r.URL, kind: r.Kind}
		if s.rules != nil && slices.Contains(s.rules.Sitemaps, r.URL) { // which gives it the whole host
			l.scope = s.robotsAt.String()
		}
		s.add(l)
	}
	return nil
}

// readRobots leaves no rules if there is no robots.txt to be had.
func (s *site) readRobots(ctx context.Context) {
	const maxSize = 1 << 20
	req := s.request(s.start.ResolveReference(&url.URL{Path: "/robots.txt"}).String())
	req.MaxBytes = maxSize
	resp, err := s.Client().Do(ctx, req)
	if err != nil {
		return
	}
	if text, err := resp.Bytes(); err == nil {
		s.rules, s.robotsAt = robots.Parse(text, "*"), resp.URL
	}
}

// request passes the site's password on only to the site itself.
func (s *site) request(address string) fetch.Request {
	return fetch.Request{URL: s.start.String()}.For(address)
}

func (s *site) add(l lead) {
	if s.known.Len() <= maxDocuments && s.known.Add(check.Canonical(l.address)) {
		s.leads = append(s.leads, l)
	}
}

func (s *site) follow(ctx context.Context, l lead) *Result {
	result := s.fetch(ctx, s.request(l.address), l.scope, func(result *Result, r io.Reader) { s.compare(l, result, r) })
	if result.Format == "" {
		s.partial = s.partial || l.kind == discover.Sitemap
		f := &result.Findings[0]
		f.Message = fmt.Sprintf("%s names this as a %s, but it leads nowhere: %s", cmp.Or(fetch.Redact(l.from), "the site"), l.kind, f.Message)
		f.Hint = feed.Unreachable.Finding("").Hint
	}
	return result
}

// compare reads a document's entries, and holds them to the rest of the site.
func (s *site) compare(l lead, result *Result, r io.Reader) {
	var disagreeing tally
	for ev, err := range sheaf.Events(r, sheaf.WithBase(l.address), sheaf.WithCharset(result.Charset)) {
		switch ev := ev.(type) {
		case *feed.Head:
			if data := feed.FirstLink(ev.Links, feed.RelData); data != "" && result.Format == feed.ScrutariHeader && ev.Pieces == nil {
				s.add(lead{address: data, kind: discover.Scrutari, from: l.address})
			}
		case *feed.Entry:
			if code := s.compareEntry(l, result.Format, ev.Link); code != "" {
				disagreeing.add(result, code, ev.Link, cmp.Or(s.Repeats, feed.Limits{}.WithDefaults().Repeats))
			}
		}
		s.partial = s.partial || err != nil && l.kind == discover.Sitemap
	}
	if result.Format == feed.SitemapIndex && l.kind == discover.Sitemap && l.from != "" {
		result.add(feed.PoorlySupported, "this index is listed in another, "+fetch.Redact(l.from), "Search engines follow only one level: list its sitemaps there.")
	}
}

// compareEntry returns the code of an entry's disagreement with the site, or "".
func (s *site) compareEntry(l lead, format feed.Format, link string) feed.Code {
	page, err := url.Parse(link)
	if err != nil || !uri.IsWeb(link) {
		return ""
	}
	page.Fragment = ""
	switch {
	case format == feed.SitemapIndex:
		s.add(lead{address: link, kind: discover.Sitemap, from: l.address, scope: l.scope})
	case discover.KindOf(format) == discover.Sitemap:
		s.listed.Add(check.Canonical(page.String()))
		if s.rules != nil && page.Host == s.robotsAt.Host && !s.rules.Allows(page) {
			return feed.Disallowed
		}
	case discover.KindOf(format) == discover.Feed && s.listed.Len() > 0 && !s.partial && fetch.SameSite(s.start, page):
		// Feeds often add a query to count their readers.
		whole := check.Canonical(page.String())
		if page.RawQuery = ""; !s.listed.Has(whole) && (page.Path == "/" || !s.listed.Has(check.Canonical(page.String()))) {
			return feed.NotInSitemap
		}
	}
	return ""
}

// A tally lists the first few of a document's disagreements, and counts the rest.
type tally struct{ listed int }

func (t *tally) add(result *Result, code feed.Code, link string, most int) {
	if t.listed == most {
		result.Findings[len(result.Findings)-1].More++
		return
	}
	t.listed++
	if code == feed.Disallowed {
		result.add(code, fmt.Sprintf("robots.txt forbids %.200q", link), "")
	} else {
		result.add(code, fmt.Sprintf("the entry at %.200q is in no sitemap", link), "")
	}
}
