// Package rss is RSS in all its versions: 0.90 and 1.0, which are RDF, and 0.91
// to 2.0, which are not.
package rss

import (
	"github.com/sheaf-feeds/sheaf/internal/format/module"
	"github.com/sheaf-feeds/sheaf/internal/ns"
	"github.com/sheaf-feeds/sheaf/internal/schema"
)

func leaf(name string, t schema.Type, attrs ...*schema.Attr) *schema.Element {
	return schema.Leaf(ns.None, name, t, attrs...)
}

// RSS 2.0, of which 0.91 to 0.94 are nearly subsets.
var (
	root    = &schema.Element{Name: "rss", Attrs: []*schema.Attr{version}, Children: []schema.Child{channel.Once()}}
	version = &schema.Attr{Name: "version", Type: schema.Text, Required: true}

	channel = schema.Parent(ns.None, "channel",
		item.Many(), title.Once(), link.Once(), description.Once(), language.Optional(), copyright.Optional(),
		managingEditor.Optional(), webMaster.Optional(), pubDate.Optional(), lastBuildDate.Optional(), category.Many(),
		generator.Optional(), docs.Optional(), cloud.Optional(), ttl.Optional(), image.Optional(), rating.Optional(),
		textInput.Optional(), skipHours.Optional(), skipDays.Optional())
	item = schema.Parent(ns.None, "item",
		title.Optional(), link.Optional(), description.Optional(), pubDate.Optional(), guid.Optional(), category.Many(),
		author.Optional(), comments.Optional(), enclosure.Many(), source.Optional())

	title          = leaf("title", schema.Text)
	link           = leaf("link", schema.URL)
	description    = leaf("description", schema.HTML)
	language       = leaf("language", schema.Language)
	copyright      = leaf("copyright", schema.Text)
	managingEditor = leaf("managingEditor", schema.Email)
	webMaster      = leaf("webMaster", schema.Email)
	author         = leaf("author", schema.Email)
	pubDate        = leaf("pubDate", schema.RFC822Date)
	lastBuildDate  = leaf("lastBuildDate", schema.RFC822Date)
	generator      = leaf("generator", schema.Text)
	docs           = leaf("docs", schema.URL)
	comments       = leaf("comments", schema.URL)
	ttl            = leaf("ttl", schema.Integer)
	rating         = leaf("rating", schema.Text)

	category       = leaf("category", schema.Text, categoryDomain)
	categoryDomain = &schema.Attr{Name: "domain", Type: schema.Text}
	guid           = leaf("guid", schema.Text, isPermaLink)
	isPermaLink    = &schema.Attr{Name: "isPermaLink", Type: schema.Boolean}
	source         = leaf("source", schema.Text, urlAttr)
	enclosure      = leaf("enclosure", schema.Empty, urlAttr, length, mediaType)
	urlAttr        = &schema.Attr{Name: "url", Type: schema.URL, Required: true}
	length         = &schema.Attr{Name: "length", Type: schema.Integer, Required: true}
	mediaType      = &schema.Attr{Name: "type", Type: schema.MediaType, Required: true}

	cloud     = leaf("cloud", schema.Empty, domain, port, path, procedure, protocol)
	domain    = &schema.Attr{Name: "domain", Type: schema.Text, Required: true}
	port      = &schema.Attr{Name: "port", Type: schema.Integer, Required: true}
	path      = &schema.Attr{Name: "path", Type: schema.Text, Required: true}
	procedure = &schema.Attr{Name: "registerProcedure", Type: schema.Text, Required: true}
	protocol  = &schema.Attr{Name: "protocol", Type: schema.Text, Required: true}

	image = schema.Parent(ns.None, "image",
		url.Once(), title.Once(), link.Once(), width.Optional(), height.Optional(), description.Optional())
	url    = leaf("url", schema.URL)
	width  = leaf("width", schema.Integer)
	height = leaf("height", schema.Integer)

	textInput = schema.Parent(ns.None, "textInput", title.Once(), description.Once(), name.Once(), link.Once())
	name      = leaf("name", schema.Text)

	skipHours = schema.Parent(ns.None, "skipHours", hour.Many())
	skipDays  = schema.Parent(ns.None, "skipDays", day.Many())
	hour      = leaf("hour", schema.Integer)
	day       = leaf("day", schema.Text)
)

// What only other versions have.
var (
	rdfRoot = schema.Parent(ns.RDF, "RDF", channel.Once(), image.Optional(), item.AtLeastOnce(), textInput.Optional())
	about   = &schema.Attr{Space: ns.RDF, Name: "about", Type: schema.URL, Required: true}

	// items is a table of contents in RSS 1.0, and holds the items in RSS 1.1.
	items  = schema.Parent(ns.None, "items", seq.Once())
	seq    = schema.Parent(ns.RDF, "Seq", member.Many())
	member = schema.Leaf(ns.RDF, "li", schema.Empty, module.Resource)

	expirationDate  = leaf("expirationDate", schema.RFC822Date)          // 0.93
	descriptionType = &schema.Attr{Name: "type", Type: schema.MediaType} // 0.94
)

// Real documents mix the versions and misplace elements, so the reader takes
// anything of a channel at the root too.
var (
	anyChannel = channel.With(items.Optional())
	anyRoot    = anyChannel.With(channel.Once())
	anyItem    = item.With(expirationDate.Optional())
	anyItems   = items.With(item.Many())
)
