package module

import (
	"cmp"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
)

var (
	modLink   = schema.Leaf(ns.ModLink, "link", schema.Empty, Resource, linkRel, linkType, linkTitle, linkLang).Where(schema.Is(schema.Extensible))
	permalink = schema.Leaf(ns.ModLink, "permalink", schema.Empty, Resource, linkType).Where(schema.Is(schema.Extensible))

	linkRel   = &schema.Attr{Space: ns.ModLink, Name: "rel", Type: schema.URL, Required: true}
	linkType  = &schema.Attr{Space: ns.ModLink, Name: "type", Type: schema.MediaType}
	linkTitle = &schema.Attr{Space: ns.ModLink, Name: "title", Type: schema.Text}
	linkLang  = &schema.Attr{Space: ns.ModLink, Name: "lang", Type: schema.Language}
)

// appendModLink reads an l:link or an l:permalink. The relations that mean
// "alternate" get that name; the others keep their URI.
func appendModLink(links []feed.Link, r *xmlread.Reader) []feed.Link {
	l := feed.Link{
		Href: r.AttrURL(Resource), Rel: cmp.Or(r.Attr(linkRel), feed.RelAlternate),
		Type: r.Attr(linkType), Title: r.Attr(linkTitle), Language: r.Attr(linkLang),
	}
	if strings.HasSuffix(l.Rel, "/link/#alternate") || strings.HasSuffix(l.Rel, "/link/#permalink") {
		l.Rel = feed.RelAlternate
	}
	if l.Href == "" {
		return links
	}
	return append(links, l)
}
