// Package atom is the Atom format: 1.0 (RFC 4287), 0.3, the drafts between
// them, and the tombstones of RFC 6721.
package atom

import (
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

func leaf(name string, t schema.Type, attrs ...*schema.Attr) *schema.Element {
	return schema.Leaf(ns.Atom, name, t, attrs...)
}

// Atom allows no space around an IRI or a date.
var (
	iri        = schema.Is(schema.Exact | schema.Unicode)
	identifier = schema.Is(schema.Exact | schema.Unicode | schema.ID)
	reference  = schema.Is(schema.Exact | schema.Unicode | schema.Relative)
	picture    = schema.Is(reference.Traits | schema.Filled)
	past       = schema.Is(schema.Exact | schema.Past)
	words      = schema.Is(schema.Plain | schema.Filled)
)

// Atom 1.0.
var (
	feed10 = schema.Parent(ns.Atom, "feed",
		entry.Many(), id.Once(), title.Once(), updated.Once(), link.Many(), author.Many(), contributor.Many(),
		category.Many(), generator.Optional(), icon.Optional(), logo.Optional(), rights.Optional(),
		subtitle.Optional(), deletedEntry.Many())
	entry = schema.Parent(ns.Atom, "entry",
		id.Once(), title.Once(), updated.Once(), published.Optional(), link.Many(), category.Many(),
		summary.Optional(), content.Optional(), author.Many(), contributor.Many(), rights.Optional(), source.Optional())
	source = schema.Parent(ns.Atom, "source",
		id.Optional(), title.Optional(), updated.Optional(), link.Many(), author.Many(), contributor.Many(),
		category.Many(), generator.Optional(), icon.Optional(), logo.Optional(), rights.Optional(), subtitle.Optional())

	id        = leaf("id", schema.URL).Where(identifier)
	icon      = leaf("icon", schema.URL).Where(picture)
	logo      = leaf("logo", schema.URL).Where(picture)
	updated   = leaf("updated", schema.RFC3339Date).Where(past)
	published = leaf("published", schema.RFC3339Date).Where(past)
	generator = leaf("generator", schema.Text, &schema.Attr{Name: "uri", Type: schema.URL, Facets: reference}, version).Where(words)

	title    = leaf("title", schema.Construct, textType)
	subtitle = leaf("subtitle", schema.Construct, textType)
	rights   = leaf("rights", schema.Construct, textType)
	summary  = leaf("summary", schema.Construct, textType)
	content  = leaf("content", schema.Construct, textType, src)
	textType = &schema.Attr{Name: "type", Type: schema.Text}
	src      = &schema.Attr{Name: "src", Type: schema.URL, Facets: reference}
	version  = &schema.Attr{Name: "version", Type: schema.Text}

	author      = schema.Parent(ns.Atom, "author", person...)
	contributor = schema.Parent(ns.Atom, "contributor", person...)
	person      = []schema.Child{name.Once(), email.Optional(), personURI.Optional()}
	name        = leaf("name", schema.Text).Where(words)
	email       = leaf("email", schema.Email)
	personURI   = leaf("uri", schema.URL).Where(reference)

	link      = leaf("link", schema.Empty, href, rel, linkType, hreflang, linkTitle, length, replyCount, replyTime).Where(schema.Is(schema.Mixed))
	href      = &schema.Attr{Name: "href", Type: schema.URL, Required: true, Facets: reference}
	rel       = &schema.Attr{Name: "rel", Type: schema.Text}
	linkType  = &schema.Attr{Name: "type", Type: schema.MediaType}
	hreflang  = &schema.Attr{Name: "hreflang", Type: schema.Language}
	linkTitle = &schema.Attr{Name: "title", Type: schema.Text, Facets: words}
	length    = &schema.Attr{Name: "length", Type: schema.Integer}

	// RFC 4685 adds these to a link to replies.
	replyCount = &schema.Attr{Space: ns.Threading, Name: "count", Type: schema.Integer}
	replyTime  = &schema.Attr{Space: ns.Threading, Name: "updated", Type: schema.RFC3339Date}

	category = leaf("category", schema.Empty, term, scheme, label).Where(schema.Is(schema.Mixed))
	term     = &schema.Attr{Name: "term", Type: schema.Text, Required: true, Facets: schema.Is(schema.Filled)}
	scheme   = &schema.Attr{Name: "scheme", Type: schema.URL, Facets: iri}
	label    = &schema.Attr{Name: "label", Type: schema.Text, Facets: words}
)

// Tombstones.
var (
	deletedEntry = &schema.Element{
		Space: ns.Tombstones, Name: "deleted-entry", Attrs: []*schema.Attr{ref, when},
		Children: []schema.Child{by.Optional(), comment.Optional(), link.Many(), source.Optional()},
	}
	ref     = &schema.Attr{Name: "ref", Type: schema.URL, Required: true, Facets: identifier}
	when    = &schema.Attr{Name: "when", Type: schema.RFC3339Date, Required: true}
	by      = schema.Parent(ns.Tombstones, "by", person...)
	comment = schema.Leaf(ns.Tombstones, "comment", schema.Construct, textType)
)

// The names of Atom 0.3 and of the drafts.
var (
	tagline   = leaf("tagline", schema.Construct, textType, mode)
	copyright = leaf("copyright", schema.Construct, textType, mode)
	modified  = leaf("modified", schema.W3CDate)
	issued    = leaf("issued", schema.W3CDate)
	personURL = leaf("url", schema.URL)
	homepage  = leaf("homepage", schema.URL)
	head      = schema.Parent(ns.Atom, "head")
	mode      = &schema.Attr{Name: "mode", Type: schema.Text, Facets: schema.OneOf("xml", "escaped", "base64")}
)

// Real documents mix the versions, so the reader takes the names of all.
var (
	anyFeed   = feed10.With(tagline.Optional(), copyright.Optional(), modified.Optional(), head.Optional())
	anyEntry  = entry.With(copyright.Optional(), modified.Optional(), issued.Optional())
	anyPerson = author.With(personURL.Optional(), homepage.Optional())
	multipart = content.With(content.Many())
)

// alternativesType is that of Atom 0.3's content when it holds other content.
const alternativesType = "multipart/alternative"
