package opml

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/stream"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// maxPath bounds a folder's path, which every feed inside it repeats.
const maxPath = 4096

// Detect returns OPML if r is at its root, and otherwise "".
func Detect(r *xmlread.Reader) feed.Format {
	if schema.SameName(r.Name.Local, root.Name) {
		return feed.OPML
	}
	return ""
}

// Read reads the document whose root r is at.
func Read(r *xmlread.Reader, out *stream.Stream) {
	r.Adopt(ns.None)
	r.Rescue(outline, out, func() { readFolder(r, out, outline, readOutline(r, out, "")) })
	readFolder(r, out, anyRoot, "")
}

func readFolder(r *xmlread.Reader, out *stream.Stream, parent *schema.Element, path string) {
	for kind := range r.Children(parent) {
		switch kind {
		case head:
			readHead(r, out.Head())
		case outline:
			readFolder(r, out, outline, readOutline(r, out, path))
		default: // the body, or a wrapper of an exporter's own
			readFolder(r, out, body, path)
		}
	}
}

func readHead(r *xmlread.Reader, h *feed.Head) {
	var owner feed.Person
	for kind := range r.Children(head) {
		switch kind {
		case title:
			xmlread.First(&h.Title, r.Plain())
		case dateCreated:
			xmlread.First(&h.Published, r.Date())
		case dateModified:
			xmlread.First(&h.Updated, r.Date())
		case ownerName:
			xmlread.First(&owner.Name, r.Literal())
		case ownerEmail:
			xmlread.First(&owner.Email, r.Literal())
		case ownerID:
			xmlread.First(&owner.URL, r.URL())
		case docs:
			xmlread.First(&h.Docs, r.URL())
		default:
			h.Extensions = append(h.Extensions, r.Element())
		}
	}
	h.Authors = module.AppendPerson(h.Authors, owner)
}

// readOutline reads an outline's start tag, and returns the path of its children.
func readOutline(r *xmlread.Reader, out *stream.Stream, path string) string {
	name := cmp.Or(markup.Plain(r.Attr(titleAttr)), markup.Plain(r.Attr(text)))
	address, page := cmp.Or(r.AttrURL(xmlURL), r.AttrURL(brokenURL)), r.AttrURL(url)
	if kind := r.Attr(outlineType); strings.EqualFold(kind, typeFeed) || strings.EqualFold(kind, "atom") {
		address = cmp.Or(address, page)
	}
	if address != "" {
		out.Entry(readFeed(r, name, address, path))
		r.MendSlash()
		return path
	}
	if page = cmp.Or(page, r.AttrURL(htmlURL)); page != "" {
		h := out.Head()
		h.Links = append(h.Links, feed.Link{Href: page, Rel: feed.RelRelated, Title: name})
	}
	switch {
	case len(path)+len(name) > maxPath:
		r.Report(feed.BadValue, "this folder's path is over %d bytes long; its feeds go in the folder above", maxPath)
		return path
	case path == "" || name == "":
		return path + name
	}
	return path + "/" + name
}

func readFeed(r *xmlread.Reader, name, address, path string) *feed.Entry {
	e := &feed.Entry{
		Title: name, Feed: address, Link: r.AttrURL(htmlURL), Summary: r.Attr(description),
		Language: r.Attr(language), Published: r.ParseDate(r.Attr(created)),
	}
	if path != "" {
		e.Categories = []feed.Category{{Term: path}}
	}
	for term := range strings.SplitSeq(r.Attr(category), ",") {
		if term = strings.Trim(term, "/ "); term != "" && term != path {
			e.Categories = append(e.Categories, feed.Category{Term: term})
		}
	}
	var rest []feed.Attr
	for i := range r.Attrs {
		a := &r.Attrs[i]
		if a.Space != ns.None || !isModelled(a.Local) {
			rest = append(rest, feed.Attr{Space: a.URI, Prefix: string(a.Prefix()), Name: string(a.Local), Value: string(a.Value)})
		}
	}
	if rest != nil {
		e.Listing = &feed.Listing{Attrs: rest}
	}
	return e
}

// isModelled reports whether an attribute of an outline has a field in the model.
func isModelled(name []byte) bool {
	return len(name) > 0 && slices.ContainsFunc(modelled, func(kind *schema.Attr) bool { return schema.SameName(name, kind.Name) })
}
