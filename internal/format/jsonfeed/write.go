package jsonfeed

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

type encoder struct {
	printer
	old    bool // version 1
	people []feed.Person
}

// NewEncoder returns the encoder of JSON Feed 1.1 or 1.
func NewEncoder(d *output.Doc) output.Encoder {
	shared := output.Title | output.Link | output.Links | output.Image | output.Authors | output.Extensions
	old := d.Format == feed.JSONFeed1
	if !old {
		shared |= output.Language
	}
	d.Holds(shared|output.Description|output.Self|output.Icon|output.Expired,
		shared|output.ID|output.Summary|output.Content|output.Published|output.Updated|output.Categories|output.Enclosures|output.ITunes)
	return &encoder{printer: printer{Doc: d, depth: 2, empty: true}, old: old}
}

func (w *encoder) Begin() {
	h, items := w.Head, w.printer
	w.depth = 0
	w.open('{')
	w.text(keyVersion, "https://jsonfeed.org/version/"+strings.TrimPrefix(string(w.Format), "jsonfeed-"))
	w.text(keyTitle, w.NeedTitle())
	w.text(keyDescription, w.Plain("description", h.Description))
	rest := w.HeadLinks()
	rest = w.takeLink(keyHomePageURL, feed.RelAlternate, rest)
	self := feed.FirstLink(rest, feed.RelSelf)
	rest = w.takeLink(keyFeedURL, feed.RelSelf, rest)
	rest = slices.DeleteFunc(rest, func(l feed.Link) bool { // a page that follows itself is none
		return (l.Rel == feed.RelNext || l.Rel == feed.RelPrevArchive) && uri.Encode(l.Href) == uri.Encode(self)
	})
	rest = w.takeLink(keyNextURL, cmp.Or(has(rest, feed.RelNext), feed.RelPrevArchive), rest)
	if h.Image != nil {
		w.url(keyIcon, h.Image.URL)
	}
	w.url(keyFavicon, h.Icon)
	w.writeCommon(h.Language, h.Authors, &h.Modules)
	if h.Expired {
		w.raw(keyExpired, "true")
	}
	rest = w.takeAll(keyHubs, feed.RelHub, rest, func(l *feed.Link) {
		w.text(keyType, "WebSub")
		w.url(keyURL, l.Href)
	})
	if len(rest) > 0 {
		w.Change("links", output.NoPlace)
	}
	w.key(keyItems)
	w.open('[')
	w.printer = items
}

func has(links []feed.Link, rel string) string {
	if feed.FirstLink(links, rel) == "" {
		return ""
	}
	return rel
}

func (w *encoder) Entry(e *feed.Entry) bool {
	w.next()
	w.open('{')
	w.text(keyID, w.NeedID(e, func(id string) bool { return strings.TrimSpace(id) != "" }))
	rest := w.takeLink(keyURL, feed.RelAlternate, w.EntryLinks(e))
	rest = w.takeLink(keyExternalURL, feed.RelRelated, rest)
	w.text(keyTitle, w.EntryTitle(e))
	w.key(keyContentHTML) // required, even if empty
	w.quote(cmp.Or(e.Content, e.Summary))
	if e.Content != "" {
		w.text(keySummary, w.Plain("entries.summary", e.Summary))
	}
	w.url(keyImage, e.Image)
	w.date(keyDatePublished, e.Published)
	w.date(keyDateModified, e.Updated)
	if len(e.Categories) > 0 {
		w.key(keyTags)
		w.open('[')
		for _, c := range e.Categories {
			w.next()
			w.quote(cmp.Or(c.Term, c.Label))
		}
		w.close(']')
	}
	if rest = w.writeAttachments(e, rest); len(rest) > 0 {
		w.Change("entries.links", output.NoPlace)
	}
	w.writeCommon(e.Language, e.Authors, &e.Modules)
	w.close('}')
	return true
}

func (w *encoder) End() {
	w.close(']')
	w.close('}')
	w.Buf = append(w.Buf, '\n')
}

func (w *encoder) writeAttachments(e *feed.Entry, links []feed.Link) (rest []feed.Link) {
	seconds := 0
	if it := e.ITunes; it != nil {
		seconds = it.Seconds
		if !reflect.DeepEqual(it, &feed.ITunes{Seconds: seconds}) {
			w.Change("entries.itunes", "left out, but for the duration: the format has no place for it")
		}
	}
	return w.takeAll(keyAttachments, feed.RelEnclosure, links, func(l *feed.Link) {
		w.url(keyURL, l.Href)
		w.text(keyMimeType, w.NeedType(l))
		w.text(keyTitle, l.Title)
		if l.Length > 0 {
			w.raw(keySize, strconv.FormatInt(l.Length, 10))
		}
		if seconds > 0 {
			w.raw(keyDuration, strconv.Itoa(seconds))
			seconds = 0
		}
	})
}

// takeLink writes the first link with the relation, and returns the others.
func (w *encoder) takeLink(key, rel string, links []feed.Link) []feed.Link {
	i := slices.IndexFunc(links, func(l feed.Link) bool { return l.Rel == rel })
	if i < 0 {
		return links
	}
	w.url(key, links[i].Href)
	return slices.Delete(links, i, i+1)
}

// takeAll writes the links with the relation as a list of objects, and returns the others.
func (w *encoder) takeAll(key, rel string, links []feed.Link, fill func(*feed.Link)) []feed.Link {
	links = slices.DeleteFunc(links, func(l feed.Link) bool { return l.Rel == rel && w.mend(key, schema.URL, l.Href) == "" })
	if has(links, rel) == "" {
		return links
	}
	w.key(key)
	w.open('[')
	for i := range links {
		if l := &links[i]; l.Rel == rel {
			w.next()
			w.open('{')
			fill(l)
			w.close('}')
		}
	}
	w.close(']')
	return slices.DeleteFunc(links, func(l feed.Link) bool { return l.Rel == rel })
}

// writeCommon writes the members that a feed and an item both have.
func (w *encoder) writeCommon(language string, authors []feed.Person, m *feed.Modules) {
	if !w.old {
		w.text(keyLanguage, w.mend(keyLanguage, schema.Language, language))
	}
	authors = w.nameable(authors)
	switch {
	case len(authors) == 0:
	case w.old:
		w.key(keyAuthor)
		if w.writeAuthor(authors[0]); len(authors) > 1 {
			w.Change("authors", "left out, but for the first: the format holds one")
		}
	default:
		w.key(keyAuthors)
		w.open('[')
		for _, p := range authors {
			w.next()
			w.writeAuthor(p)
		}
		w.close(']')
	}
	for i := range m.Extensions {
		if x := &m.Extensions[i]; x.Space == feed.JSONSpace && strings.HasPrefix(x.Name, "_") && json.Valid([]byte(x.Text)) {
			w.next()
			w.quote(x.Name)
			w.Buf = append(append(w.Buf, ": "...), x.Text...)
		} else {
			w.Change(x.Tag(), output.NoPlace)
		}
	}
}

// nameable returns the people who have a name or an address, in a form that suits.
func (w *encoder) nameable(people []feed.Person) []feed.Person {
	w.people = w.people[:0]
	for _, p := range people {
		if p.URL == "" && p.Email != "" {
			p.URL = "mailto:" + p.Email
		}
		if p.URL = w.mend("authors.url", schema.URL, p.URL); p.Name != "" || p.URL != "" {
			w.people = append(w.people, p)
		}
	}
	return w.people
}

func (w *encoder) writeAuthor(p feed.Person) {
	w.open('{')
	w.text(keyName, p.Name)
	w.text(keyURL, p.URL)
	w.close('}')
}

func (w *encoder) url(key, address string) { w.text(key, w.mend(key, schema.URL, address)) }

func (w *encoder) mend(field string, t schema.Type, text string) string {
	if text == "" {
		return ""
	}
	fitted, note := output.Fit(t, &reference, text)
	if note != "" {
		w.Change(field, note)
	}
	return fitted
}
