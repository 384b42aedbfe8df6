// Package survey finds a site's public pages: in folders, URL lists, access
// logs and sitemaps, and by crawling. It decides what must stay unlisted.
package survey

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/pattern"
	"github.com/sheaf-feeds/sheaf/internal/publish/cache"
	"github.com/sheaf-feeds/sheaf/internal/robots"
)

// Generator is the mark of every file that publishing writes.
const Generator = "Sheaf publish"

const (
	// maxAddress is the longest address that a sitemap may hold.
	maxAddress = 2048
	// maxPages is a hundred full sitemaps. All pages are held in memory.
	maxPages = 5_000_000
)

// Options say where a site's pages are to be found.
type Options struct {
	Base Base
	// Inputs are read in order, and the first word on an address stands.
	Inputs []Input
	// An address must pass both the Patterns and the first of the Filters that matches it.
	Patterns pattern.Set
	Filters  []Filter
	// Own reports whether an address is that of a file that publishing writes.
	Own func(address string) bool
	// Listed reports whether the last run listed an address.
	Listed func(address string) bool
	// Cache, if set, spares the reading of files that an earlier survey has read.
	Cache *cache.Cache
	// KeepQueries keeps the query strings of logs, and lets the crawl follow them all.
	KeepQueries bool
	// CleanURLs lists about.html as "about".
	CleanURLs bool
	// Podcast takes the audio files as episodes even where pages outnumber them.
	Podcast bool
	// Verbatim lists what sitemap_gen.py would: every kind of file, folders, and
	// the addresses of a log with their queries. Only secrets are held back.
	Verbatim bool
}

// An Input is one source of addresses.
type Input interface {
	read(ctx context.Context, s *Survey) error
}

// An Observer hears how a survey goes. Its methods are called concurrently.
type Observer interface {
	// Warn tells of input that was passed over.
	Warn(message string)
	// LeftOut tells of an address that is not listed.
	LeftOut(address string, why Reason)
	// Progress tells that so many more of the unit ("pages read") are done.
	Progress(unit string, n int)
}

// Silent is an [Observer] that ignores all it hears.
type Silent struct{}

// Warn does nothing.
func (Silent) Warn(string) {}

// LeftOut does nothing.
func (Silent) LeftOut(string, Reason) {}

// Progress does nothing.
func (Silent) Progress(string, int) {}

// A Survey is the addresses that the inputs gave.
type Survey struct {
	Options
	Observer
	// Cover is the address of a podcast's picture, or "".
	Cover string

	pages      []*Page
	byIdentity map[string]*Page
	robots     []*robots.Rules
	robotsText []byte
	// err is a limit that was passed. It ends the survey.
	err error
}

// Take reads the inputs, but not yet the files in folders.
func Take(ctx context.Context, opts Options, observer Observer) (*Survey, error) {
	s := &Survey{Options: opts, Observer: observer, byIdentity: map[string]*Page{}}
	s.Cache = cmp.Or(s.Cache, new(cache.Cache))
	for _, input := range opts.Inputs {
		if err := cmp.Or(input.read(ctx, s), s.err); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// sight notes a reference. It returns nil for one that is not on the site.
func (s *Survey) sight(ref string, stated Stated) *Page {
	address, onSite := s.Base.Resolve(ref)
	if !onSite {
		s.LeftOut(address, OffSite)
		return nil
	}
	p := s.page(address)
	p.fill(stated)
	p.sightings++
	return p
}

// page returns the page at an address on the site, which may be new.
func (s *Survey) page(address string) *Page {
	address = s.preferred(address)
	id := identity(address)
	p := s.byIdentity[id]
	if p == nil {
		p = &Page{URL: address, omitted: s.screen(address)}
		s.pages, s.byIdentity[id] = append(s.pages, p), p
	}
	if len(s.pages) > maxPages {
		s.err = errors.New("the inputs name more than 5,000,000 addresses: publish the site's folders apart, each with its own --base-url")
	}
	return p
}

// preferred returns the address under which a page is listed.
func (s *Survey) preferred(address string) string {
	if s.Verbatim {
		return address
	}
	if address = withoutIndex(address); s.CleanURLs && !strings.Contains(address, "?") {
		return strings.TrimSuffix(address, ".html")
	}
	return address
}

// screen returns what the address alone says against listing it.
func (s *Survey) screen(address string) Reason {
	switch {
	case s.Own != nil && s.Own(address):
		return ownFile
	case s.drops(address), !s.Patterns.Allow(address):
		return Filtered
	case len(address) > maxAddress:
		return TooLong
	}
	return ""
}

// obey adds a robots.txt. What it keeps from all programs, or from Sheaf, is not listed.
func (s *Survey) obey(text []byte) {
	s.robots = append(s.robots, robots.Parse(text, "*"), robots.Parse(text, robots.Agent))
	s.robotsText = append(s.robotsText, text...)
}

// Allows reports whether the site's robots.txt allows an address, as it does
// all those of other hosts.
func (s *Survey) Allows(address string) bool {
	if len(s.robots) == 0 || !strings.HasPrefix(address, s.Base.Origin()+"/") {
		return true
	}
	u, err := url.Parse(address)
	return err == nil && !slices.ContainsFunc(s.robots, func(r *robots.Rules) bool { return !r.Allows(u) })
}

// Pages ends the survey, after [Survey.Read]. It returns the pages to list, in
// order of address.
func (s *Survey) Pages() []*Page {
	if s.Verbatim {
		s.weigh()
	} else {
		s.withhold()
	}
	s.byIdentity = nil // it is large, and has done its work
	listed := make([]*Page, 0, len(s.pages))
	for _, p := range s.pages {
		if p.omitted == "" {
			listed = append(listed, p)
		} else if p.omitted != ownFile {
			s.LeftOut(p.URL, p.omitted)
		}
	}
	slices.SortFunc(listed, func(a, b *Page) int { return strings.Compare(a.URL, b.URL) })
	return listed
}

// withhold applies noindex, robots.txt and canonical links, whichever input named a page.
func (s *Survey) withhold() {
	for i := 0; i < len(s.pages); i++ { // canonical links add pages
		p := s.pages[i]
		if p.Content != nil {
			p.omitted = cmp.Or(p.omitted, p.Content.objection)
		}
		if p.omitted == "" && !s.Allows(p.URL) {
			p.omitted = Disallowed
		}
		if p.omitted == "" && p.Content != nil && p.Content.canonical != "" {
			s.followCanonical(p)
		}
	}
	for _, p := range s.pages {
		if c := p.Content; c != nil && p.omitted == "" {
			c.Translations = slices.DeleteFunc(c.Translations, func(l feed.Link) bool { return s.withheld(l.Href) })
			c.Images = slices.DeleteFunc(c.Images, func(image string) bool { return !s.Allows(image) })
		}
	}
}

// followCanonical lists a page under the address that it calls its own.
func (s *Survey) followCanonical(p *Page) {
	address, onSite := s.Base.Resolve(p.Content.canonical)
	p.Content.canonical = ""
	if !onSite {
		p.omitted = Duplicate
		return
	}
	target := s.page(address)
	if target == p {
		if p.URL = address; !s.Allows(address) {
			p.omitted = Disallowed
		}
		return
	}
	p.omitted = Duplicate
	if target.Content == nil {
		target.Content = p.Content
		target.fill(p.Stated)
	}
}

// withheld reports whether an address is one of the site's that is left out.
func (s *Survey) withheld(address string) bool {
	p := s.byIdentity[identity(s.preferred(address))]
	return p != nil && p.omitted != "" || !s.Allows(address)
}

// weigh gives each page without a priority its share of the most sightings.
func (s *Survey) weigh() {
	most := 2
	for _, p := range s.pages {
		if p.omitted == "" {
			most = max(most, p.sightings)
		}
	}
	for _, p := range s.pages {
		p.Priority = cmp.Or(p.Priority, new(math.Round(float64(p.sightings)/float64(most)*1e4)/1e4))
	}
}
