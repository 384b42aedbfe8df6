// Package module holds the vocabularies that RSS and Atom share: Dublin Core,
// syndication, content, mod_link, feed history, Media RSS, iTunes and
// Podcasting 2.0.
package module

import (
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
)

// The marks of RFC 5005.
var (
	complete = schema.Leaf(ns.History, "complete", schema.Empty)
	archive  = schema.Leaf(ns.History, "archive", schema.Empty)
)

// ReadHead reads a child of a channel or a feed that is not of its format's core.
func ReadHead(r *xmlread.Reader, h *feed.Head) {
	switch {
	case r.Is(complete):
		h.Complete = true
	case r.Is(archive):
		h.Archive = true
	case r.Is(modLink), r.Is(permalink):
		h.Links = appendModLink(h.Links, r)
	case !syndication.ReadChild(r, &h.Schedule):
		read(r, &h.Modules)
	}
}

// ReadEntry reads a child of an item or an entry that is not of its format's core.
func ReadEntry(r *xmlread.Reader, e *feed.Entry) {
	switch {
	case r.Is(Encoded):
		xmlread.First(&e.Base, r.XMLBase())
		xmlread.First(&e.Content, r.HTML())
	case r.Is(xhtmlBody):
		xmlread.First(&e.Base, r.XMLBase())
		xmlread.First(&e.Content, r.XHTML())
	case r.Is(contentItems):
		xmlread.First(&e.Content, readContentItems(r))
	case r.Is(modLink), r.Is(permalink):
		e.Links = appendModLink(e.Links, r)
	default:
		read(r, &e.Modules)
	}
}

func read(r *xmlread.Reader, m *feed.Modules) {
	typed := false
	switch r.Space() {
	case ns.DublinCore, ns.DCTerms:
		typed = dublinCore.ReadChild(r, &m.DublinCore)
	case ns.Media:
		typed = media.ReadChild(r, &m.Media)
	case ns.ITunes:
		typed = iTunes.ReadChild(r, &m.ITunes)
	case ns.Podcast:
		typed = podcast.ReadChild(r, &m.Podcast)
	}
	if !typed {
		m.Extensions = append(m.Extensions, r.Element())
	}
}
