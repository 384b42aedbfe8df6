package module

import (
	"strings"
	"sync"

	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

// Vocabularies returns every element of every module: those that the model has
// a field for, and the others, which are declared here. It must not be changed.
var Vocabularies = sync.OnceValue(func() check.Modules {
	all := check.Modules{}
	for _, children := range [...][]schema.Child{
		dublinCore.Children, dcTerms(), syndication.Children, iTunes.Children,
		media.Children, moreMedia(), podcast.Children, morePodcast(), smallModules(),
	} {
		for _, child := range children {
			if all[child.Space] == nil {
				all[child.Space] = &schema.Element{Space: child.Space}
			}
			all[child.Space].Children = append(all[child.Space].Children, child)
		}
	}
	return all
})

func optional(name string, t schema.Type, values ...string) *schema.Attr {
	return &schema.Attr{Name: name, Type: t, Facets: schema.OneOf(values...)}
}

func required(name string, t schema.Type, values ...string) *schema.Attr {
	a := optional(name, t, values...)
	a.Required = true
	return a
}

func smallModules() []schema.Child {
	const head, entry = schema.InHead, schema.InEntry
	leaf := schema.Leaf
	iri := func(name string, traits schema.Traits) *schema.Attr {
		return &schema.Attr{Name: name, Type: schema.URL, Required: traits == schema.ID, Facets: schema.Is(traits | schema.Exact | schema.Unicode)}
	}
	degrees := func(space ns.Space, name string, most int) schema.Child {
		return leaf(space, name, schema.Decimal).Where(schema.Facets{Max: most, Traits: schema.Signed}).Optional()
	}
	return []schema.Child{
		Encoded.Optional().Only(entry), contentItems.Optional().Only(head | entry),
		complete.Optional().Only(head), archive.Optional().Only(head),
		modLink.Many(), permalink.Many(),

		leaf(ns.Slash, "comments", schema.Integer).Optional().Only(entry),
		leaf(ns.Slash, "section", schema.Text).Optional().Only(entry),
		leaf(ns.Slash, "department", schema.Text).Optional().Only(entry),
		leaf(ns.Slash, "hit_parade", schema.Integers).Optional().Only(entry),

		leaf(ns.WFW, "commentRss", schema.URL).Optional().Only(entry),
		leaf(ns.WFW, "commentRSS", schema.URL).Optional().Only(entry), // as its specification first spelled it
		leaf(ns.WFW, "comment", schema.URL).Optional().Only(entry),

		leaf(ns.Threading, "total", schema.Integer).Optional().Only(entry),
		leaf(ns.Threading, "in-reply-to", schema.Empty,
			iri("ref", schema.ID), iri("href", schema.Relative), iri("source", schema.Relative), optional("type", schema.MediaType),
		).Where(schema.Is(schema.Mixed)).Many().Only(head | entry),

		leaf(ns.Admin, "generatorAgent", schema.Empty, Resource).Optional(),
		leaf(ns.Admin, "errorReportsTo", schema.Empty, Resource).Optional(),
		leaf(ns.Trackback, "ping", schema.URL).Optional().Only(entry),
		leaf(ns.Trackback, "about", schema.URL).Many().Only(entry),
		leaf(ns.CreativeCommons, "license", schema.URL).Many(),
		leaf(ns.BlogChannel, "blogRoll", schema.URL).Optional().Only(head),
		leaf(ns.BlogChannel, "mySubscriptions", schema.URL).Optional().Only(head),
		leaf(ns.BlogChannel, "blink", schema.URL).Optional().Only(head),
		leaf(ns.BlogChannel, "changes", schema.URL).Optional().Only(head),

		degrees(ns.Geo, "lat", 90), degrees(ns.Geo, "long", 180), degrees(ns.Geo, "alt", 0),
		schema.Parent(ns.Geo, "Point").Many(), leaf(ns.Geo, "location", schema.Markup).Many(), leaf(ns.Geo, "lat_long", schema.Text).Optional(),
		degrees(ns.GeoURL, "latitude", 90), degrees(ns.GeoURL, "longitude", 180),
		degrees(ns.ICBM, "latitude", 90), degrees(ns.ICBM, "longitude", 180),
	}
}

// dcTerms returns the properties of DCMI Metadata Terms that the model has no field for.
func dcTerms() (children []schema.Child) {
	for name := range strings.FieldsSeq(`abstract accessRights accrualMethod accrualPeriodicity accrualPolicy alternative
		audience available bibliographicCitation conformsTo contributor coverage creator date
		description educationLevel extent format hasFormat hasPart hasVersion identifier instructionalMethod
		isFormatOf isPartOf isReferencedBy isReplacedBy isRequiredBy isVersionOf language license mediator medium provenance
		publisher references relation replaces requires rights rightsHolder source spatial subject tableOfContents temporal
		title type valid`) {
		children = append(children, schema.Leaf(ns.DCTerms, name, schema.Text).Many())
	}
	for _, name := range [...]string{"dateAccepted", "dateCopyrighted", "dateSubmitted"} {
		children = append(children, schema.Leaf(ns.DCTerms, name, schema.W3CDate).Many())
	}
	return children
}

// moreMedia returns the rest of Media RSS 1.5.
func moreMedia() []schema.Child {
	leaf := func(name string, t schema.Type, attrs ...*schema.Attr) *schema.Element {
		return schema.Leaf(ns.Media, name, t, attrs...)
	}
	list := func(name string, item *schema.Element) schema.Child {
		return schema.Parent(ns.Media, name, item.Many()).Optional()
	}
	embed := leaf("embed", schema.Empty, required("url", schema.URL), optional("width", schema.Integer), optional("height", schema.Integer))
	return []schema.Child{
		leaf("adult", schema.Boolean).Optional(),
		leaf("hash", schema.Text, hashAlgorithm).Many(),
		leaf("text", schema.Text, optional("type", schema.Text, "plain", "html"), optional("lang", schema.Language),
			optional("start", schema.PlayTime), optional("end", schema.PlayTime)).Many(),
		schema.Parent(ns.Media, "community",
			leaf("starRating", schema.Empty, optional("average", schema.Decimal), optional("count", schema.Integer),
				optional("min", schema.Integer), optional("max", schema.Integer)).Optional(),
			leaf("statistics", schema.Empty, optional("views", schema.Integer), optional("favorites", schema.Integer)).Optional(),
			leaf("tags", schema.Text).Optional()).Optional(),
		list("comments", leaf("comment", schema.Text)),
		list("responses", leaf("response", schema.Text)),
		list("backLinks", leaf("backLink", schema.URL)),
		list("scenes", leaf("scene", schema.Markup)),
		embed.With(leaf("param", schema.Text, required("name", schema.Text)).Many()).Optional(),
		leaf("status", schema.Empty, required("state", schema.Text, "active", "blocked", "deleted"), optional("reason", schema.Text)).Optional(),
		leaf("price", schema.Empty, optional("type", schema.Text, "rent", "purchase", "package", "subscription"),
			optional("info", schema.URL), optional("price", schema.Decimal), optional("currency", schema.Text)).Many(),
		leaf("license", schema.Text, optional("type", schema.MediaType), optional("href", schema.URL)).Optional(),
		leaf("subTitle", schema.Empty, optional("type", schema.MediaType), optional("lang", schema.Language), required("href", schema.URL)).Many(),
		leaf("peerLink", schema.Empty, optional("type", schema.MediaType), required("href", schema.URL)).Many(),
		leaf("location", schema.Markup, optional("description", schema.Text), optional("start", schema.PlayTime), optional("end", schema.PlayTime)).Many(),
		leaf("rights", schema.Empty, required("status", schema.Text, "userCreated", "official")).Optional(),
	}
}

var hashAlgorithm = optional("algo", schema.Text, "md5", "sha-1")

// LiveItem is the name of Podcasting 2.0's element that holds what an RSS item does.
const LiveItem = "liveItem"

// morePodcast returns the rest of Podcasting 2.0.
func morePodcast() []schema.Child {
	const head, entry = schema.InHead, schema.InEntry
	leaf := func(name string, t schema.Type, attrs ...*schema.Attr) *schema.Element {
		return schema.Leaf(ns.Podcast, name, t, attrs...)
	}
	text := func(name string) *schema.Attr { return optional(name, schema.Text) }
	remoteItem := leaf("remoteItem", schema.Empty,
		required("feedGuid", schema.Text), optional("feedUrl", schema.URL), text("itemGuid"), text("medium"), text("title"))
	return []schema.Child{
		remoteItem.Many(),
		schema.Parent(ns.Podcast, "podroll", remoteItem.AtLeastOnce()).Optional().Only(head),
		schema.Parent(ns.Podcast, "publisher", remoteItem.Once()).Optional().Only(head),
		leaf("block", schema.Text, text("id")).Where(schema.Facets{OneOf: []string{"yes", "no"}, Traits: schema.AnyCase}).Many().Only(head),
		leaf("updateFrequency", schema.Text, optional("complete", schema.Boolean), text("dtstart"), text("rrule")).Optional().Only(head),
		leaf("podping", schema.Markup, optional("usesPodping", schema.Boolean)).Optional().Only(head),
		leaf(LiveItem, schema.Markup, required("status", schema.Text, "pending", "live", "ended"), required("start", schema.Text), text("end")).Many().Only(head),
		leaf("contentLink", schema.Text, required("href", schema.URL)).Many().Only(entry),
		leaf("socialInteract", schema.Empty, required("protocol", schema.Text), text("uri"), text("accountId"),
			optional("accountUrl", schema.URL), optional("priority", schema.Integer)).Many(),
		leaf("chat", schema.Empty, required("server", schema.Text), required("protocol", schema.Text), text("accountId"), text("space")).Optional(),
		leaf("image", schema.Empty, required("href", schema.URL), text("alt"), text("aspect-ratio"), optional("width", schema.Integer),
			optional("height", schema.Integer), optional("type", schema.MediaType), text("purpose")).Many(),
		leaf("images", schema.Empty, required("srcset", schema.Text)).Optional(),
		leaf("integrity", schema.Empty, required("type", schema.Text, "sri", "pgp-signature"), required("value", schema.Text)).Optional(),
		leaf("valueTimeSplit", schema.Empty, required("startTime", schema.Decimal), required("duration", schema.Decimal),
			optional("remoteStartTime", schema.Decimal), optional("remotePercentage", schema.Decimal)).With(podcastRecipient.Many()).Many(),
	}
}
