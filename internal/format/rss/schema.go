// Package rss is RSS in all its versions: 0.90 and 1.0, which are RDF, and 0.91
// to 2.0, which are not.
package rss

import (
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
)

func leaf(name string, t schema.Type, attrs ...*schema.Attr) *schema.Element {
	return schema.Leaf(ns.None, name, t, attrs...)
}

var (
	plain = schema.Is(schema.Plain)
	words = schema.Is(schema.Plain | schema.Filled)
	past  = schema.Is(schema.Past)
)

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

	title          = leaf("title", schema.Text).Where(words)
	link           = leaf("link", schema.URL)
	description    = leaf("description", schema.HTML)
	language       = leaf("language", schema.Language)
	copyright      = leaf("copyright", schema.Text).Where(plain)
	managingEditor = leaf("managingEditor", schema.Contact)
	webMaster      = leaf("webMaster", schema.Contact)
	author         = leaf("author", schema.Contact)
	pubDate        = leaf("pubDate", schema.RFC822Date).Where(past)
	lastBuildDate  = leaf("lastBuildDate", schema.RFC822Date).Where(past)
	generator      = leaf("generator", schema.Text).Where(plain)
	docs           = leaf("docs", schema.URL)
	comments       = leaf("comments", schema.URL)
	ttl            = leaf("ttl", schema.Integer).Where(schema.Between(1, 0))
	rating         = leaf("rating", schema.Text)

	category       = leaf("category", schema.Text, categoryDomain).Where(words)
	categoryDomain = &schema.Attr{Name: "domain", Type: schema.Text}
	guid           = leaf("guid", schema.Text, isPermaLink).Where(schema.Is(schema.Filled))
	isPermaLink    = &schema.Attr{Name: "isPermaLink", Type: schema.Boolean, Facets: schema.OneOf("true", "false")}
	source         = leaf("source", schema.Text, urlAttr).Where(plain)
	enclosure      = leaf("enclosure", schema.Empty, urlAttr, length, mediaType)
	urlAttr        = &schema.Attr{Name: "url", Type: schema.URL, Required: true}
	length         = &schema.Attr{Name: "length", Type: schema.Integer, Required: true}
	mediaType      = &schema.Attr{Name: "type", Type: schema.MediaType, Required: true}

	cloud     = leaf("cloud", schema.Empty, domain, port, path, procedure, protocol)
	domain    = &schema.Attr{Name: "domain", Type: schema.Text, Required: true, Facets: schema.Is(schema.Filled)}
	port      = &schema.Attr{Name: "port", Type: schema.Integer, Required: true, Facets: schema.Between(1, 65535)}
	path      = &schema.Attr{Name: "path", Type: schema.Text, Required: true}
	procedure = &schema.Attr{Name: "registerProcedure", Type: schema.Text, Required: true}
	protocol  = &schema.Attr{Name: "protocol", Type: schema.Text, Required: true}

	image = schema.Parent(ns.None, "image",
		url.Once(), title.Once(), link.Once(), width.Optional(), height.Optional(), description.Optional())
	url    = leaf("url", schema.URL)
	width  = leaf("width", schema.Integer).Where(schema.Between(1, 144))
	height = leaf("height", schema.Integer).Where(schema.Between(1, 400))

	textInput = schema.Parent(ns.None, "textInput", title.Once(), description.Once(), name.Once(), link.Once())
	name      = leaf("name", schema.Text)

	skipHours = schema.Parent(ns.None, "skipHours", hour.Many())
	skipDays  = schema.Parent(ns.None, "skipDays", day.Many())
	hour      = leaf("hour", schema.Integer).Where(schema.Between(0, 24))
	day       = leaf("day", schema.Text).Where(schema.OneOf("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"))
)

// What only other versions have.
var (
	rdfRoot = schema.Parent(ns.RDF, "RDF", channel.Once(), image.Optional(), item.AtLeastOnce(), textInput.Optional())
	about   = &schema.Attr{Space: ns.RDF, Name: "about", Type: schema.URL, Required: true, Facets: schema.Is(schema.Unicode)}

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
