package harvest

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// What is kept of one entry or source. Lengths are in characters, but an
// address's in bytes.
const (
	maxAddress     = 16 << 10
	maxLine        = 2000
	maxKeywords    = 200
	maxEnclosures  = 100
	untitledLength = 80
)

// A Preparer turns the entries of one document into what is stored of them.
type Preparer struct {
	store *store.Store
	// What they inherit from its head.
	home, author, language string
	site                   *url.URL
}

// NewPreparer returns a preparer for the entries under a head.
func NewPreparer(s *store.Store, head *feed.Head) *Preparer {
	p := &Preparer{store: s, home: safeURL(head.Link), author: byline(head.Authors), language: line(head.Language)}
	p.site, _ = url.Parse(p.home) // without one, references stay relative and are dropped
	return p
}

// address makes a reference safe. Only a local file's are still relative.
func (p *Preparer) address(ref string) string {
	if safe := safeURL(ref); safe != "" || ref == "" {
		return safe
	}
	return safeURL(page.Resolve(p.site, ref))
}

func safeURL(address string) string { return page.SafeURL(bounded(address)) }

// bounded drops an address or an id that is overlong, as a part of one is of no use.
func bounded(address string) string {
	if len(address) > maxAddress {
		return ""
	}
	return address
}

// Draft prepares an entry, with its HTML and every address made safe.
func (p *Preparer) Draft(e *feed.Entry, keys identity.Keys) *store.Draft {
	link := p.address(e.Link)
	base := cmp.Or(safeURL(e.Base), link, p.home)
	body := page.Sanitize(e.Content, base)
	if body.HTML == "" {
		body = page.Sanitize(summary(e), base)
	}
	c := store.Content{
		GUID:      bounded(e.ID),
		Title:     line(e.Title),
		Link:      link,
		Author:    cmp.Or(byline(e.Authors), p.author),
		Language:  cmp.Or(line(e.Language), p.language),
		Published: e.Published,
		Updated:   e.Updated,
		HTML:      body.HTML,
		Details: store.Details{
			Comments:  p.address(e.Comments),
			Image:     p.address(image(e)),
			Copyright: line(e.Copyright),
			Seconds:   seconds(e),
		},
	}
	if c.Title == "" {
		c.Title = cmp.Or(page.Excerpt(body.Text, untitledLength), link)
	}
	c.Keywords, c.Categories = keywords(e.Categories)
	for _, file := range enclosures(e) {
		if file.URL = p.address(file.URL); file.URL != "" {
			c.Enclosures = append(c.Enclosures, file)
		}
	}
	if e.Fiche != nil {
		c.Fiche, c.Categories = new(*e.Fiche), nil // its keywords say all that they do
		c.Fiche.Icon, c.Fiche.Keywords = p.address(e.Fiche.Icon), e.Fiche.Keywords[:min(len(e.Fiche.Keywords), maxKeywords)]
	}
	if e.Source != nil {
		c.Via = &feed.Source{Title: line(e.Source.Title), URL: p.address(e.Source.URL)}
	}
	return p.store.Draft(keys, c, body.Text)
}

// line returns a text on one line of bounded length.
func line(text string) string {
	if len(text) <= maxLine && !strings.ContainsAny(text, "\n\r\t") {
		return text
	}
	return page.Excerpt(text, maxLine)
}

// byline names people. An address alone names nobody, and is not for publishing.
func byline(people []feed.Person) string {
	var names []string
	for _, p := range people {
		if p.Name != "" {
			names = append(names, p.Name)
		}
	}
	return line(strings.Join(names, ", "))
}

// keywords returns the names of categories, and the categories if they say more.
func keywords(categories []feed.Category) (names []string, detailed []feed.Category) {
	categories = categories[:min(len(categories), maxKeywords)]
	for _, c := range categories {
		if name := line(cmp.Or(c.Label, c.Term)); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if c.Scheme != "" || c.Label != "" && c.Label != c.Term {
			detailed = categories
		}
	}
	return names, detailed
}
