// Package discover finds what a site publishes: its feeds, sitemaps,
// ScrutariData catalogues and lists of feeds.
//
// [Page] and [Links] read a page in hand. [Site] starts from an address, and
// also asks the site for its robots.txt and a few usual paths.
package discover

import (
	"cmp"
	"io"
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/page"
)

// A Kind says what lies at an address.
type Kind string

// The kinds of [Result].
const (
	Feed     Kind = "feed"
	Scrutari Kind = "scrutari"
	Sitemap  Kind = "sitemap"
	List     Kind = "list"
	// Link is any link of a page; only [Links] gives it.
	Link Kind = "link"
)

// KindOf returns the kind of a document that has the format.
func KindOf(format feed.Format) Kind {
	switch format {
	case feed.Sitemap, feed.SitemapIndex, feed.SitemapText:
		return Sitemap
	case feed.ScrutariData, feed.ScrutariHeader:
		return Scrutari
	case feed.OPML, feed.OCS, feed.WeblogChanges:
		return List
	}
	return Feed
}

// A Result is one address that was found.
type Result struct {
	URL   string `json:"url"`
	Kind  Kind   `json:"kind"`
	Title string `json:"title,omitempty"`
}

// Page returns what an HTML page points to, best first, without any request.
// References resolve against its base element and its address; with neither
// they stay as written.
func Page(r io.Reader, address string) ([]Result, error) {
	meta, err := scan(r, address, "")
	if err != nil {
		return nil, err
	}
	clues := slices.Concat(fromLinks(meta.Links(), address), fromPlatform(address, meta))
	weakest := fallback
	if slices.ContainsFunc(clues, func(c clue) bool { return c.Kind == Feed && c.evidence < fallback }) {
		weakest = likely
	}
	return rank(slices.DeleteFunc(clues, func(c clue) bool { return c.evidence > weakest })), nil
}

// Links returns each address that a page's anchors and link elements lead to,
// once, in document order. They resolve as for [Page].
func Links(r io.Reader, address string) ([]Result, error) {
	meta, err := scan(r, address, "")
	if err != nil {
		return nil, err
	}
	var results []Result
	for _, l := range meta.Links() {
		results = append(results, Result{l.URL, Link, l.Title})
	}
	return distinct(results), nil
}

func scan(r io.Reader, address, charset string) (*page.Meta, error) {
	p, err := page.Read(r, address, charset)
	if err != nil {
		return nil, err
	}
	return p.Scan(), nil
}

// evidence is how sure a clue is without fetching it.
type evidence int

const (
	declared evidence = iota // the site says so, in a form made for programs
	likely                   // an anchor or the site's platform suggests it
	fallback                 // JSON Feed 1's media type, which any other JSON has too
	possible                 // worth a request, but not worth reporting unchecked
)

type clue struct {
	Result
	evidence evidence
	foreign  bool // an anchor to another host, perhaps someone else's feed
}

// rank puts feeds first, comment feeds last among them, and otherwise keeps the page's order.
func rank(clues []clue) []Result {
	order := func(c clue) int {
		n := slices.Index([]Kind{Feed, Scrutari, Sitemap, List}, c.Kind) * 4
		if isComments(c.Result) {
			n += 2
		}
		if c.foreign {
			n++
		}
		return n
	}
	slices.SortStableFunc(clues, func(a, b clue) int {
		return cmp.Or(cmp.Compare(order(a), order(b)), cmp.Compare(a.evidence, b.evidence))
	})
	results := make([]Result, len(clues))
	for i, c := range clues {
		results[i] = c.Result
	}
	return distinct(results)
}

func distinct(results []Result) []Result {
	var kept []Result
	places := map[string]int{}
	for _, r := range results {
		if i, seen := places[r.URL]; seen {
			kept[i].Title = cmp.Or(kept[i].Title, r.Title)
			continue
		}
		places[r.URL] = len(kept)
		kept = append(kept, r)
	}
	return kept
}
