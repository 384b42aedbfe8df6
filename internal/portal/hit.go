package portal

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/format/atom"
	"github.com/sheaf-feeds/sheaf/internal/search"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// A Hit is an entry as the public sees it.
type Hit struct {
	ID int64
	// URI names it for good.
	URI                                           string
	Title, Link, Excerpt, Author, Language, Image string
	// HTML is the sanitized entry, if the portal shows full text.
	HTML string
	// Date is where it sorts. Published and Updated are zero unless its source gave them.
	Date, Published, Updated time.Time
	Keywords                 []string
	Enclosures               []feed.Enclosure
	Fiche                    *feed.Fiche
	// Via is the feed from which the member copied it.
	Via *feed.Source
	// Also are the other members that carry the same document.
	Member *Member
	Also   []*Member
	// MarkedTitle and Snippet show why a search found it.
	MarkedTitle, Snippet search.Marked
}

func (p *Portal) hits(items []store.Item) []*Hit {
	hits := make([]*Hit, len(items))
	for i := range items {
		hits[i] = p.hit(&items[i])
	}
	return hits
}

func (p *Portal) hit(item *store.Item) *Hit {
	m := p.byID[item.SubscriptionID]
	m.scrubLabels(item)
	h := &Hit{
		ID: item.ID, URI: p.uriOf(m, item), Title: m.scrub(item.Title), Link: m.link(item.Link), Excerpt: m.scrub(item.Excerpt),
		Author: withoutEmails(m.scrub(item.Author)), Language: item.Language, Image: m.link(item.Image),
		Date: item.Date.UTC(), Published: item.Published, Updated: item.Updated, Keywords: item.Keywords, Member: m,
	}
	h.MarkedTitle, h.Snippet = search.Marked{{Text: h.Title}}, search.Marked{{Text: h.Excerpt}}
	if p.FullText {
		h.HTML = m.scrub(item.HTML)
	}
	for _, file := range item.Enclosures {
		file.URL = m.link(file.URL)
		h.Enclosures = append(h.Enclosures, file)
	}
	if via := item.Via; via != nil {
		h.Via = &feed.Source{Title: m.scrub(via.Title), URL: m.link(via.URL)}
	}
	if item.Fiche != nil {
		h.Fiche = new(*item.Fiche)
		h.Fiche.Icon, h.Fiche.Attributes = m.link(h.Fiche.Icon), publicAttributes(h.Fiche.Attributes)
	}
	return h
}

// uriOf returns an item's own id if that is fit to pass on, or else the portal's for it.
func (p *Portal) uriOf(m *Member, item *store.Item) string {
	if id := item.GUID; atom.IsID(id) && m.scrub(id) == id && !strings.ContainsAny(id, " @") {
		return id
	}
	return p.urn(item.ID)
}

func (p *Portal) urn(item int64) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %d", p.CreatedAt.UnixMilli(), item))
	return fmt.Sprintf("urn:sha256:%x", sum[:16])
}

// Members returns all the members that carry the entry.
func (h *Hit) Members() []*Member { return append([]*Member{h.Member}, h.Also...) }

// marked keeps a text's marks unless it holds a secret, which may straddle them.
func (m *Member) marked(text search.Marked) search.Marked {
	whole := text.String()
	if scrubbed := m.scrub(whole); scrubbed != whole {
		return search.Marked{{Text: scrubbed}}
	}
	return text
}

var emailAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:,\s*)?[<(]?(?:mailto:)?[\pL\pN._%+'-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)+[>)]?`)
})

// withoutEmails removes the addresses that sources put in or beside names.
func withoutEmails(names string) string {
	if !strings.Contains(names, "@") || uri.IsWeb(names) {
		return names
	}
	return strings.Trim(emailAddress().ReplaceAllString(names, ""), " ,")
}

func publicAttributes(attributes []feed.Attribute) (public []feed.Attribute) {
	for _, a := range attributes {
		values := make([]string, len(a.Values))
		for i, value := range a.Values {
			values[i] = withoutEmails(value)
		}
		if values = slices.DeleteFunc(values, func(v string) bool { return v == "" }); len(values) > 0 {
			public = append(public, feed.Attribute{Name: a.Name, Values: values})
		}
	}
	return public
}

// Entry returns the hit for a feed. An entry with no author gets its member's
// name, so that it is not taken for the portal's own.
func (h *Hit) Entry() *feed.Entry {
	e := &feed.Entry{
		ID: h.URI, Title: h.Title, Link: h.Link, Summary: markup.Escape(h.Excerpt), Content: h.HTML, Image: h.Image,
		Published: h.Published, Updated: cmp.Or(h.Updated, h.Published, h.Date), Language: h.Language, Enclosures: h.Enclosures,
		Authors: []feed.Person{{Name: cmp.Or(h.Author, h.Member.Title)}},
		Source:  cmp.Or(h.Via, &feed.Source{Title: h.Member.Title, URL: cmp.Or(h.Member.Address, h.Member.Site)}),
	}
	for _, keyword := range h.Keywords {
		e.Categories = append(e.Categories, feed.Category{Term: keyword})
	}
	return e
}
