// Package opml is OPML 1 and 2, as a list of feeds in nested folders.
package opml

import (
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

func leaf(name string, t schema.Type) *schema.Element { return schema.Leaf(ns.None, name, t) }

var (
	plain = schema.Is(schema.Plain)
	past  = schema.Is(schema.Past)
)

var (
	root    = &schema.Element{Name: "opml", Attrs: []*schema.Attr{version}, Children: []schema.Child{head.Once(), body.Once()}}
	version = &schema.Attr{Name: "version", Type: schema.Text, Required: true, Facets: schema.OneOf("1.0", "1.1", "2.0")}

	head = schema.Parent(ns.None, "head",
		title.Optional(), dateCreated.Optional(), dateModified.Optional(),
		ownerName.Optional(), ownerEmail.Optional(), ownerID.Optional(), docs.Optional())
	title        = leaf("title", schema.Text).Where(plain)
	dateCreated  = leaf("dateCreated", schema.RFC822Date).Where(past)
	dateModified = leaf("dateModified", schema.RFC822Date).Where(past)
	ownerName    = leaf("ownerName", schema.Text).Where(plain)
	ownerEmail   = leaf("ownerEmail", schema.Email)
	ownerID      = leaf("ownerId", schema.URL).Where(schema.Is(schema.Web))
	docs         = leaf("docs", schema.URL)

	body    = schema.Parent(ns.None, "body", outline.AtLeastOnce())
	outline = newOutline()

	// The attributes of an outline that have a field in the model.
	text        = &schema.Attr{Name: "text", Type: schema.Text, Required: true, Facets: schema.Is(schema.Filled)}
	titleAttr   = &schema.Attr{Name: "title", Type: schema.Text, Facets: plain}
	outlineType = &schema.Attr{Name: "type", Type: schema.Text}
	xmlURL      = &schema.Attr{Name: "xmlUrl", Type: schema.URL}
	htmlURL     = &schema.Attr{Name: "htmlUrl", Type: schema.URL}
	url         = &schema.Attr{Name: "url", Type: schema.URL}
	description = &schema.Attr{Name: "description", Type: schema.Text}
	language    = &schema.Attr{Name: "language", Type: schema.Language}
	category    = &schema.Attr{Name: "category", Type: schema.Text}
	created     = &schema.Attr{Name: "created", Type: schema.RFC822Date, Facets: past}
	modelled    = []*schema.Attr{text, titleAttr, outlineType, xmlURL, htmlURL, url, description, language, category, created, brokenURL}
)

var (
	isComment = &schema.Attr{Name: "isComment", Type: schema.Boolean}
	// brokenURL is Sheaf's own, for a feed's address that xmlUrl may not hold.
	brokenURL = &schema.Attr{Name: "brokenUrl", Type: schema.Text}
)

func newOutline() *schema.Element {
	e := &schema.Element{Name: "outline", Attrs: modelled}
	e.Children = []schema.Child{e.Many()}
	return e
}

// The types of outline: a feed of any format, and a page.
const (
	typeFeed = "rss"
	typeLink = "link"
)

// Some exports forget the body.
var anyRoot = root.With(outline.Many())
