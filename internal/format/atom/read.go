package atom

import (
	"cmp"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/stream"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// Detect returns the version of Atom whose root r is at, or "". The root is a
// feed, or one entry.
func Detect(r *xmlread.Reader) feed.Format {
	switch {
	case !schema.SameName(r.Name.Local, feed10.Name) && !schema.SameName(r.Name.Local, entry.Name):
		return ""
	case r.Name.Space == ns.Atom03, r.Name.Space != ns.Atom && strings.HasPrefix(r.Attr(version), "0."):
		return feed.Atom03
	}
	return feed.Atom10
}

// Read reads the document whose root r is at.
func Read(r *xmlread.Reader, out *stream.Stream) {
	r.Adopt(ns.Atom, ns.Atom03)
	out.Complete = module.CompleteHead
	r.Rescue(entry, out, func() { readEntry(r, out) })
	if schema.SameName(r.Name.Local, entry.Name) {
		readEntry(r, out)
		return
	}
	out.Head().Language = r.Attr(xmlread.Lang)
	readFeed(r, out)
}

func readFeed(r *xmlread.Reader, out *stream.Stream) {
	for kind := range r.Children(anyFeed) {
		switch kind {
		case entry:
			readEntry(r, out)
		case head:
			readFeed(r, out)
		case nil:
			if !ReadStrayEntry(r, out) {
				module.ReadHead(r, out.Head())
			}
		default:
			readHeadChild(r, kind, out.Head())
		}
	}
}

// ReadStrayEntry reads the current element if it is an entry that the schema
// does not expect: one in RSS, or in a default namespace of its own.
func ReadStrayEntry(r *xmlread.Reader, out *stream.Stream) bool {
	if !r.Is(entry) && !schema.SameName(r.Name.Written, entry.Name) {
		return false
	}
	r.Within(ns.Atom, func() { readEntry(r, out) })
	return true
}

func readEntry(r *xmlread.Reader, out *stream.Stream) {
	e := &feed.Entry{Language: r.Attr(xmlread.Lang)}
	var sourceAuthors []feed.Person
	for kind := range r.Children(anyEntry) {
		if kind == source {
			e.Source, sourceAuthors = readSource(r)
		} else if !readEntryChild(r, kind, e) {
			module.ReadEntry(r, e)
		}
	}
	if r.Abandoned() {
		return
	}
	module.CompleteEntry(e)
	if len(e.Authors) == 0 { // RFC 4287, section 4.2.1
		e.Authors = sourceAuthors
		out.InheritAuthors(e)
	}
	out.Entry(e)
}

// BorrowedHead reads the current element, in another format's document, if its
// name is that of some metadata of an Atom feed.
func BorrowedHead(r *xmlread.Reader, h *feed.Head) bool {
	kind := anyFeed.Child(ns.Atom, r.Name.Local)
	if r.Is(deletedEntry) {
		kind = deletedEntry
	}
	return readHeadChild(r, kind, h)
}

// BorrowedEntry is BorrowedHead for the children of an entry.
func BorrowedEntry(r *xmlread.Reader, e *feed.Entry) bool {
	kind := anyEntry.Child(ns.Atom, r.Name.Local)
	if kind == source {
		e.Source, _ = readSource(r)
		return true
	}
	return readEntryChild(r, kind, e)
}

func readHeadChild(r *xmlread.Reader, kind *schema.Element, h *feed.Head) bool {
	switch kind {
	case id:
		xmlread.First(&h.ID, r.Literal())
	case title:
		xmlread.First(&h.Title, readPlain(r))
	case subtitle, tagline:
		xmlread.First(&h.Description, readHTML(r))
	case rights, copyright:
		xmlread.First(&h.Copyright, readPlain(r))
	case updated, modified:
		xmlread.First(&h.Updated, r.Date())
	case generator:
		xmlread.First(&h.Generator, r.Plain())
	case icon:
		xmlread.First(&h.Icon, r.URL())
	case logo:
		if url := r.URL(); url != "" {
			xmlread.First(&h.Image, &feed.Image{URL: url})
		}
	case link:
		h.Links = AppendLink(h.Links, r)
	case author:
		h.Authors = module.AppendPerson(h.Authors, ReadPerson(r))
	case contributor:
		h.Contributors = module.AppendPerson(h.Contributors, ReadPerson(r))
	case category:
		h.Categories = appendCategory(h.Categories, r)
	case deletedEntry:
		h.Tombstones = append(h.Tombstones, readTombstone(r))
	default:
		return false
	}
	return true
}

func readEntryChild(r *xmlread.Reader, kind *schema.Element, e *feed.Entry) bool {
	switch kind {
	case id:
		xmlread.First(&e.ID, r.Literal())
	case title:
		xmlread.First(&e.Title, readPlain(r))
	case summary:
		xmlread.First(&e.Base, r.XMLBase())
		xmlread.First(&e.Summary, readHTML(r))
	case content:
		if !isReadable(r) {
			return false
		}
		e.Base = cmp.Or(r.XMLBase(), e.Base)
		xmlread.First(&e.Content, readHTML(r))
	case rights, copyright:
		xmlread.First(&e.Copyright, readPlain(r))
	case updated, modified:
		xmlread.First(&e.Updated, r.Date())
	case published, issued:
		xmlread.First(&e.Published, r.Date())
	case link:
		e.Links = AppendLink(e.Links, r)
	case author:
		e.Authors = module.AppendPerson(e.Authors, ReadPerson(r))
	case contributor:
		e.Contributors = module.AppendPerson(e.Contributors, ReadPerson(r))
	case category:
		e.Categories = appendCategory(e.Categories, r)
	default:
		return false
	}
	return true
}

// ReadPerson reads a person given as Atom's elements or as RSS's one line of
// text. Each format's documents are found with the other's.
func ReadPerson(r *xmlread.Reader) feed.Person {
	var p feed.Person
	var loose []byte
	for range r.Children(anyPerson) {
		loose = append(loose, r.Text...)
		kind := anyPerson.Child(ns.Atom, r.Name.Local)
		switch {
		case !r.AtHome() && r.Space() != ns.Atom:
		case kind == name:
			xmlread.First(&p.Name, r.Literal())
		case kind == email:
			xmlread.First(&p.Email, r.Literal())
		case kind != nil:
			xmlread.First(&p.URL, r.URL())
		default:
			loose = append(loose, r.Bytes()...)
		}
	}
	if p == (feed.Person{}) && !r.Cut {
		return module.SplitPerson(string(append(loose, r.Text...)))
	}
	return p
}

// AppendLink reads a link element, unless it leads nowhere.
func AppendLink(links []feed.Link, r *xmlread.Reader) []feed.Link {
	l := feed.Link{
		Rel: readRel(r), Type: r.Attr(linkType), Title: r.Attr(linkTitle),
		Language: r.Attr(hreflang), Length: r.ParseInt64(r.Attr(length)),
	}
	if ref, ok := r.LookupAttr(href); ok {
		l.Href = uri.Resolve(r.Base(), string(ref))
	} else {
		l.Href = r.URL()
	}
	if l.Href == "" {
		return links
	}
	return append(links, l)
}

// readRel returns a link's relation, in small letters and without the URI of
// the registry (RFC 4287, section 4.2.7.2).
func readRel(r *xmlread.Reader) string {
	written, _ := r.LookupAttr(rel)
	if len(written) == 0 || string(written) == feed.RelAlternate {
		return feed.RelAlternate
	}
	relation := strings.TrimPrefix(string(written), "http://www.iana.org/assignments/relation/")
	if uri.Scheme(relation) != "" {
		return relation
	}
	return strings.ToLower(relation)
}

func appendCategory(categories []feed.Category, r *xmlread.Reader) []feed.Category {
	c := feed.Category{Term: r.Attr(term), Scheme: r.Attr(scheme), Label: r.Attr(label)}
	if c.Term == "" {
		c.Term = cmp.Or(r.Literal(), c.Label)
	}
	if c.Term == "" {
		return categories
	}
	return append(categories, c)
}

func readSource(r *xmlread.Reader) (*feed.Source, []feed.Person) {
	var h feed.Head
	for kind := range r.Children(source) {
		readHeadChild(r, kind, &h)
	}
	module.CompleteHead(&h)
	s := feed.Source{Title: h.Title, URL: cmp.Or(h.Self, h.Link)}
	if s == (feed.Source{}) {
		return nil, h.Authors
	}
	return &s, h.Authors
}

func readTombstone(r *xmlread.Reader) feed.Tombstone {
	t := feed.Tombstone{Ref: r.Attr(ref), When: r.ParseDate(r.Attr(when))}
	for kind := range r.Children(deletedEntry) {
		switch kind {
		case by:
			t.By = new(ReadPerson(r))
		case comment:
			t.Comment = readPlain(r)
		}
	}
	return t
}
