package module

import (
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/bind"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

var iTunes = bind.Group(
	bind.One(bind.Leaf(ns.ITunes, "title", plainText), func(x *feed.ITunes) *string { return &x.Title }).Only(schema.InHead|schema.InEntry),
	bind.One(bind.Leaf(ns.ITunes, "author", plainText), func(x *feed.ITunes) *string { return &x.Author }).Only(schema.InHead|schema.InEntry),
	bind.One(bind.Leaf(ns.ITunes, "subtitle", shortLine), func(x *feed.ITunes) *string { return &x.Subtitle }).Only(schema.InHead|schema.InEntry),
	bind.One(bind.Leaf(ns.ITunes, "summary", bind.HTML.Where(schema.Facets{MaxLength: 4000})), func(x *feed.ITunes) *string { return &x.Summary }).Only(schema.InHead|schema.InEntry),
	bind.One(iTunesImage, func(x *feed.ITunes) *string { return &x.Image }).Only(schema.InHead|schema.InEntry),
	bind.One(bind.Leaf(ns.ITunes, "keywords", shortLine), func(x *feed.ITunes) *string { return &x.Keywords }).Only(schema.InHead|schema.InEntry),
	bind.One(bind.Leaf(ns.ITunes, "explicit", flag("true", "false")), func(x *feed.ITunes) *string { return &x.Explicit }).Only(schema.InHead|schema.InEntry),
	bind.One(bind.Leaf(ns.ITunes, "block", flag("yes", "no")), func(x *feed.ITunes) *string { return &x.Block }).Only(schema.InHead|schema.InEntry),
	bind.One(bind.Leaf(ns.ITunes, "complete", flag("yes", "no")), func(x *feed.ITunes) *string { return &x.Complete }).Only(schema.InHead),
	bind.One(bind.Leaf(ns.ITunes, "isClosedCaptioned", flag("yes", "no")), func(x *feed.ITunes) *string { return &x.ClosedCaptioned }).Only(schema.InEntry),
	bind.One(bind.Leaf(ns.ITunes, "type", word("episodic", "serial")), func(x *feed.ITunes) *string { return &x.Type }).Only(schema.InHead),
	bind.Pointer(iTunesOwner, func(x *feed.ITunes) **feed.Person { return &x.Owner }).Only(schema.InHead),
	bind.List(iTunesCategory, func(x *feed.ITunes) *[]feed.ITunesCategory { return &x.Categories }).Only(schema.InHead),
	bind.One(bind.Leaf(ns.ITunes, "new-feed-url", bind.URL), func(x *feed.ITunes) *string { return &x.NewFeedURL }).Only(schema.InHead),
	bind.One(bind.Leaf(ns.ITunes, "duration", bind.Seconds), func(x *feed.ITunes) *int { return &x.Seconds }).Only(schema.InEntry),
	bind.One(bind.Leaf(ns.ITunes, "season", positive), func(x *feed.ITunes) *int { return &x.Season }).Only(schema.InEntry),
	bind.One(bind.Leaf(ns.ITunes, "episode", positive), func(x *feed.ITunes) *int { return &x.Episode }).Only(schema.InEntry),
	bind.One(bind.Leaf(ns.ITunes, "episodeType", word("full", "trailer", "bonus")), func(x *feed.ITunes) *string { return &x.EpisodeType }).Only(schema.InEntry),
	bind.One(bind.Leaf(ns.ITunes, "order", bind.Int), func(x *feed.ITunes) *int { return &x.Order }).Only(schema.InEntry),
)

var (
	plainText = bind.String.Where(schema.Is(schema.Plain))
	shortLine = bind.String.Where(schema.Facets{MaxLength: 255, Traits: schema.Plain})
)

var iTunesImage = bind.NewRecord(ns.ITunes, "image", bind.RequiredAttr("href", bind.URL.Where(schema.Is(schema.Web)), bind.Self[string]))

var iTunesOwner = bind.NewRecord(ns.ITunes, "owner",
	bind.One(bind.Leaf(ns.ITunes, "name", bind.String), func(x *feed.Person) *string { return &x.Name }),
	bind.One(bind.Leaf(ns.ITunes, "email", bind.Email), func(x *feed.Person) *string { return &x.Email }).Required(),
)

var iTunesCategoryText = bind.RequiredAttr("text", bind.String, func(x *feed.ITunesCategory) *string { return &x.Text })

// Apple's categories have two levels.
var iTunesCategory = bind.NewRecord(ns.ITunes, "category",
	iTunesCategoryText,
	bind.List(bind.NewRecord(ns.ITunes, "category", iTunesCategoryText),
		func(x *feed.ITunesCategory) *[]feed.ITunesCategory { return &x.Subcategories }),
)
