package module

import (
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/bind"
	"github.com/sheaf-feeds/sheaf/internal/ns"
)

var iTunes = bind.Group(
	bind.One(bind.Leaf(ns.ITunes, "title", bind.String), func(x *feed.ITunes) *string { return &x.Title }),
	bind.One(bind.Leaf(ns.ITunes, "author", bind.String), func(x *feed.ITunes) *string { return &x.Author }),
	bind.One(bind.Leaf(ns.ITunes, "subtitle", bind.String), func(x *feed.ITunes) *string { return &x.Subtitle }),
	bind.One(bind.Leaf(ns.ITunes, "summary", bind.HTML), func(x *feed.ITunes) *string { return &x.Summary }),
	bind.One(iTunesImage, func(x *feed.ITunes) *string { return &x.Image }),
	bind.One(bind.Leaf(ns.ITunes, "keywords", bind.String), func(x *feed.ITunes) *string { return &x.Keywords }),
	bind.One(bind.Leaf(ns.ITunes, "explicit", bind.String), func(x *feed.ITunes) *string { return &x.Explicit }),
	bind.One(bind.Leaf(ns.ITunes, "block", bind.String), func(x *feed.ITunes) *string { return &x.Block }),
	bind.One(bind.Leaf(ns.ITunes, "complete", bind.String), func(x *feed.ITunes) *string { return &x.Complete }),
	bind.One(bind.Leaf(ns.ITunes, "isClosedCaptioned", bind.String), func(x *feed.ITunes) *string { return &x.ClosedCaptioned }),
	bind.One(bind.Leaf(ns.ITunes, "type", bind.String), func(x *feed.ITunes) *string { return &x.Type }),
	bind.Pointer(iTunesOwner, func(x *feed.ITunes) **feed.Person { return &x.Owner }),
	bind.List(iTunesCategory, func(x *feed.ITunes) *[]feed.ITunesCategory { return &x.Categories }),
	bind.One(bind.Leaf(ns.ITunes, "new-feed-url", bind.URL), func(x *feed.ITunes) *string { return &x.NewFeedURL }),
	bind.One(bind.Leaf(ns.ITunes, "duration", bind.Seconds), func(x *feed.ITunes) *int { return &x.Seconds }),
	bind.One(bind.Leaf(ns.ITunes, "season", bind.Int), func(x *feed.ITunes) *int { return &x.Season }),
	bind.One(bind.Leaf(ns.ITunes, "episode", bind.Int), func(x *feed.ITunes) *int { return &x.Episode }),
	bind.One(bind.Leaf(ns.ITunes, "episodeType", bind.String), func(x *feed.ITunes) *string { return &x.EpisodeType }),
	bind.One(bind.Leaf(ns.ITunes, "order", bind.Int), func(x *feed.ITunes) *int { return &x.Order }),
)

var iTunesImage = bind.NewRecord(ns.ITunes, "image", bind.RequiredAttr("href", bind.URL, bind.Self[string]))

var iTunesOwner = bind.NewRecord(ns.ITunes, "owner",
	bind.One(bind.Leaf(ns.ITunes, "name", bind.String), func(x *feed.Person) *string { return &x.Name }),
	bind.One(bind.Leaf(ns.ITunes, "email", bind.Email), func(x *feed.Person) *string { return &x.Email }),
)

var iTunesCategoryText = bind.RequiredAttr("text", bind.String, func(x *feed.ITunesCategory) *string { return &x.Text })

// Apple's categories have two levels.
var iTunesCategory = bind.NewRecord(ns.ITunes, "category",
	iTunesCategoryText,
	bind.List(bind.NewRecord(ns.ITunes, "category", iTunesCategoryText),
		func(x *feed.ITunesCategory) *[]feed.ITunesCategory { return &x.Subcategories }),
)
