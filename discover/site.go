package discover

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/robots"
)

// A Client sends requests and follows their redirects, as *[http.Client] does.
// Pages name the addresses that are asked for, so a server should pass one that
// refuses private hosts.
type Client interface {
	Do(*http.Request) (*http.Response, error)
}

const (
	// maxChecks is how many of a page's uncertain links are fetched.
	maxChecks = 6
	// maxSniff is how much of a document is read to learn its kind and title.
	maxSniff = 256 << 10
)

// Site returns what the site at an address publishes, best first. If the
// address is itself a feed or another document, that is the only result.
//
// What the site declares is reported unchecked; a guess is reported only once
// it has been fetched and recognized. Naming kinds limits the results to them,
// and spares the requests for the others.
func Site(ctx context.Context, client Client, address string, kinds ...Kind) ([]Result, error) {
	start, err := fetch.ParseURL(address)
	if err != nil {
		return nil, err
	}
	if len(kinds) == 0 {
		kinds = []Kind{Feed, Scrutari, Sitemap, List}
	}
	s := &search{ctx: ctx, client: client, kinds: kinds, at: start, tried: map[string]bool{start.String(): true}}
	if s.add(fromService(start)); len(s.found) > 0 {
		return rank(s.found), nil
	}

	isPage, err := s.readStart()
	// A site may publish without having a home page.
	if status := fetch.Status(err); isPage || strings.Trim(start.Path, "/") == "" && (status == http.StatusForbidden || status == http.StatusNotFound) {
		s.askRobots()
		s.tryUsualPaths()
	}
	if len(s.found) == 0 || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return rank(s.found), nil
}

// A search is the state of one call of [Site].
type search struct {
	ctx    context.Context
	client Client
	kinds  []Kind
	at     *url.URL // the page, after redirects
	tried  map[string]bool
	found  []clue
	checks int
	// halted says that the site failed or asked for a pause: guessing ends.
	halted bool
}

func (s *search) get(address, accept string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(s.ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, fetch.ErrBadURL
	}
	req.Header.Set("Accept", accept)
	req.Header.Set("User-Agent", fetch.UserAgent)
	resp, err := s.client.Do(req)
	if err == nil && resp.StatusCode/100 != 2 {
		_ = resp.Body.Close()
		err = &fetch.StatusError{Host: req.URL.Host, Status: resp.StatusCode}
	}
	if req.URL.Host == s.at.Host && (fetch.Status(err) == http.StatusTooManyRequests || errors.Is(err, fetch.ErrTimeout)) {
		s.halted = true
	}
	return resp, err
}

// readStart reads the address given, and reports whether it is a page.
func (s *search) readStart() (isPage bool, err error) {
	asked := s.at.String()
	resp, err := s.get(asked, fetch.AcceptPages)
	if err != nil {
		return false, err
	}
	defer resp.Body.Close()
	s.at = resp.Request.URL
	var seen bytes.Buffer
	if result, ok := recognize(io.TeeReader(resp.Body, &seen), resp); ok {
		result.URL = asked
		s.add([]clue{{Result: result}})
		return false, nil
	}
	meta, err := scan(io.MultiReader(&seen, resp.Body), s.at.String(), fetch.Charset(resp.Header))
	if err != nil {
		return false, err
	}
	_ = resp.Body.Close() // gives back the host's turn
	s.add(fromLinks(append(meta.Links(), headerLinks(resp.Header, s.at)...), s.at.String()))
	if !slices.ContainsFunc(s.found, isMainFeed) {
		s.add(fromPlatform(s.at.String(), meta))
	}
	return true, nil
}

// add keeps the declared clues, and those others that prove right.
func (s *search) add(clues []clue) {
	slices.SortStableFunc(clues, func(a, b clue) int { return cmp.Compare(a.evidence, b.evidence) })
	for _, c := range clues {
		switch {
		case !slices.Contains(s.kinds, c.Kind):
		case c.evidence == declared:
			s.tried[c.URL] = true
			s.found = append(s.found, c)
		case !s.tried[c.URL] && s.checks < maxChecks:
			s.checks++
			s.check(c)
		}
	}
}

// check fetches a clue, and keeps it if it is a document of a wanted kind.
func (s *search) check(c clue) {
	if s.tried[c.URL] || s.halted {
		return
	}
	s.tried[c.URL] = true
	resp, err := s.get(c.URL, fetch.AcceptFeeds)
	if err != nil {
		return
	}
	defer resp.Body.Close()
	result, ok := recognize(resp.Body, resp)
	if !ok || !slices.Contains(s.kinds, result.Kind) {
		return
	}
	if final := resp.Request.URL.String(); slices.ContainsFunc(s.found, func(c clue) bool { return c.URL == final }) {
		return
	}
	c.Kind, c.Title = result.Kind, cmp.Or(result.Title, c.Title)
	s.found = append(s.found, c)
}

// recognize reads the start of a document for its kind and title.
func recognize(body io.Reader, resp *http.Response) (Result, bool) {
	for ev, err := range sheaf.Events(io.LimitReader(body, maxSniff), sheaf.WithCharset(fetch.Charset(resp.Header))) {
		if head, ok := ev.(*feed.Head); ok && err == nil {
			return Result{Kind: KindOf(head.Format), Title: head.Title}, true
		}
	}
	return Result{}, false
}

func (s *search) askRobots() {
	if s.halted || !slices.Contains(s.kinds, Sitemap) {
		return
	}
	resp, err := s.get(page.Resolve(s.at, "/robots.txt"), "text/plain, */*;q=0.5")
	if err != nil {
		return
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(resp.Body, robots.MaxBytes)) // what did arrive is still of use
	for _, ref := range robots.Parse(text, robots.Agent).Sitemaps {
		if address := page.Resolve(s.at, ref); fetch.IsURL(address) {
			s.add([]clue{{Result: Result{URL: address, Kind: Sitemap}}})
		}
	}
}

// tryUsualPaths looks for each kind that is still missing, beside the page and
// then at the site's root, until it finds one.
func (s *search) tryUsualPaths() {
	folder := s.at.EscapedPath()
	if path.Ext(folder) != "" {
		folder = path.Dir(folder)
	}
	folders := slices.Compact([]string{strings.TrimRight(folder, "/") + "/", "/"})
	for _, usual := range []struct {
		kind  Kind
		files []string
	}{
		{Feed, []string{"feed", "feed.xml", "rss.xml", "atom.xml", "index.xml", "feed.atom", "feed.rss", "feed.json", "rss"}},
		{Sitemap, []string{"sitemap.xml", "sitemap_index.xml"}},
		{Scrutari, []string{"scrutari-info.xml", "scrutari-data.xml"}},
	} {
		has := func(c clue) bool { return c.Kind == usual.kind && (c.Kind != Feed || isMainFeed(c)) }
		for _, folder := range folders {
			for _, file := range usual.files {
				if slices.Contains(s.kinds, usual.kind) && !slices.ContainsFunc(s.found, has) {
					s.check(clue{Result: Result{URL: page.Resolve(s.at, folder+file)}, evidence: possible})
				}
			}
		}
	}
}
