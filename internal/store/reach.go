package store

import "github.com/sheaf-feeds/sheaf/internal/page"

// Reach says how much of a site to gather beyond the document at its address.
type Reach struct {
	// Archive also gathers the entries that have left a feed.
	Archive bool `json:"archive,omitzero"`
	// Include and Exclude choose among a sitemap's pages, with a pattern a line.
	Include string `json:"include,omitempty"`
	Exclude string `json:"exclude,omitempty"`
	// Scrape reads the page's own list of items, even if the site has a feed.
	// Any of the Selectors implies it.
	Scrape    bool           `json:"scrape,omitzero"`
	Selectors page.Selectors `json:"selectors,omitzero"`
	// FullText replaces each entry's body with the article at its link.
	FullText bool `json:"full_text,omitzero"`
	// ArticleSelector is CSS for where a page's article is; empty finds it automatically.
	ArticleSelector string `json:"article_selector,omitempty"`
}

// Scrapes reports whether the page's own list was asked for.
func (r Reach) Scrapes() bool { return r.Scrape || r.Selectors != page.Selectors{} }
