package rss

import (
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/format/atom"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

func (p *reader) readItem() {
	p.found = true
	e := &feed.Entry{Language: p.Attr(xmlread.Lang)}
	rdfID := p.Attr(about)
	var permalink string
	var borrowed *feed.Entry
	var last *schema.Element
	for kind := range p.Children(anyItem) {
		p.readLooseLink(last, e)
		switch last = kind; kind {
		case title:
			xmlread.First(&e.Title, p.Plain())
		case link:
			p.readLink(&e.Link, &e.Links)
		case description:
			xmlread.First(&e.Base, p.XMLBase())
			xmlread.First(&e.Summary, p.readDescription())
		case pubDate:
			xmlread.First(&e.Published, p.Date())
		case guid:
			if e.ID == "" {
				e.ID, permalink = p.readGUID()
			}
		case category:
			e.Categories = p.appendCategory(e.Categories)
		case author:
			e.Authors = module.AppendPerson(e.Authors, atom.ReadPerson(p.Reader))
		case comments:
			xmlread.First(&e.Comments, p.URL())
		case enclosure:
			e.Links = p.appendEnclosure(e.Links)
		case source:
			if s := (feed.Source{URL: p.AttrURL(urlAttr), Title: p.Plain()}); s != (feed.Source{}) {
				xmlread.First(&e.Source, new(s))
			}
		case expirationDate:
			xmlread.First(&e.Expires, p.Date())
		default:
			borrowed = p.readItemExtension(e, borrowed)
		}
	}
	if p.Abandoned() {
		return
	}
	p.readLooseLink(last, e)
	xmlread.First(&e.ID, rdfID)
	if permalink != "" && feed.FirstLink(e.Links, feed.RelAlternate) == "" {
		e.Links = append(e.Links, feed.Link{Href: permalink, Rel: feed.RelAlternate})
	}
	if borrowed != nil {
		preferIRI(e)
		fillEntry(e, borrowed)
	}
	module.CompleteEntry(e)
	p.out.Entry(e)
}

// readItemExtension returns what the item says in Atom's elements so far.
func (p *reader) readItemExtension(e, borrowed *feed.Entry) *feed.Entry {
	if p.isBorrowed() {
		if borrowed == nil {
			borrowed = new(feed.Entry)
		}
		borrowed.Links = e.Links
		if atom.BorrowedEntry(p.Reader, borrowed) {
			e.Links = borrowed.Links
			return borrowed
		}
	}
	module.ReadEntry(p.Reader, e)
	return borrowed
}

// preferIRI takes Atom's spelling of the item's link, where RSS's is only that
// address percent-encoded, as RSS requires.
func preferIRI(e *feed.Entry) {
	if !strings.Contains(e.Link, "%") && !strings.Contains(e.Link, "xn--") {
		return
	}
	if i := slices.IndexFunc(e.Links, func(l feed.Link) bool {
		return l.Rel == feed.RelAlternate && l.Href != e.Link && uri.Encode(l.Href) == e.Link
	}); i >= 0 {
		encoded := feed.Link{Href: e.Link, Rel: feed.RelAlternate}
		e.Link = e.Links[i].Href
		e.Links = slices.DeleteFunc(e.Links, func(l feed.Link) bool { return l == encoded })
	}
}

func fillEntry(e, from *feed.Entry) {
	xmlread.First(&e.ID, from.ID)
	xmlread.First(&e.Title, from.Title)
	xmlread.First(&e.Summary, from.Summary)
	xmlread.First(&e.Content, from.Content)
	xmlread.First(&e.Base, from.Base)
	xmlread.First(&e.Copyright, from.Copyright)
	xmlread.First(&e.Published, from.Published)
	xmlread.First(&e.Updated, from.Updated)
	xmlread.First(&e.Source, from.Source)
	fill(&e.Authors, from.Authors)
	fill(&e.Contributors, from.Contributors)
	fill(&e.Categories, from.Categories)
}

// readGUID returns an item's id, and its address if the id is one. Many feeds
// leave isPermaLink at its default on ids such as "1234", which are no address.
func (p *reader) readGUID() (id, permalink string) {
	base, says := p.Base(), p.Attr(isPermaLink)
	id = p.Literal()
	claimed := strings.EqualFold(says, "true")
	if uri.IsWeb(id) && (claimed || says == "") || id != "" && uri.Scheme(id) == "" && (claimed || says == "" && id[0] == '/') {
		permalink = uri.Resolve(base, id)
	}
	return id, permalink
}

// readLink reads RSS's link, or Atom's where its prefix was forgotten.
func (p *reader) readLink(first *string, links *[]feed.Link) {
	if _, ok := p.LookupAttr(atomHref); ok {
		*links = atom.AppendLink(*links, p.Reader)
	} else if href := p.URL(); href != "" {
		xmlread.First(first, href)
		*links = append(*links, feed.Link{Href: href, Rel: feed.RelAlternate})
	}
}

// readLooseLink reads an address that follows an empty link, as it does in a feed
// that has been through an HTML parser.
func (p *reader) readLooseLink(last *schema.Element, e *feed.Entry) {
	if last != link || len(e.Links) > 0 {
		return
	}
	if href := strings.TrimSpace(string(p.Text)); uri.IsWeb(href) {
		e.Links = []feed.Link{{Href: href, Rel: feed.RelAlternate}}
	}
}

// appendEnclosure also finds the address where Atom or RSS's link would have it.
func (p *reader) appendEnclosure(links []feed.Link) []feed.Link {
	l := feed.Link{Href: p.AttrURL(urlAttr), Rel: feed.RelEnclosure, Type: p.Attr(mediaType), Length: p.ParseInt64(p.Attr(length))}
	if l.Href == "" {
		l.Href = p.AttrURL(atomHref)
	}
	if l.Href == "" {
		if l.Href = p.Literal(); !uri.IsWeb(l.Href) {
			return links
		}
	}
	return append(links, l)
}

var atomHref = &schema.Attr{Name: "href"}

func (p *reader) readDescription() string {
	if p.Attr(descriptionType) == "text/plain" {
		return p.XHTML() // which escapes plain text
	}
	return p.HTML()
}

func (p *reader) appendCategory(categories []feed.Category) []feed.Category {
	if c := (feed.Category{Scheme: p.Attr(categoryDomain), Term: p.Plain()}); c.Term != "" {
		return append(categories, c)
	}
	return categories
}
