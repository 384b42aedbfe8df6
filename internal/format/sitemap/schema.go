// Package sitemap is the Sitemaps protocol, 0.84 and 0.9: URL sets, indexes and
// text files, with the news, image, video and hreflang extensions.
package sitemap

import (
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/bind"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

// The protocol's limits on one file. The bytes are counted uncompressed.
const (
	MaxURLs  = 50_000
	MaxBytes = 50 << 20
)

// The length of an address, by the protocol's schema.
const minLoc, maxLoc = 12, 2048

// Version 0.84 has the same elements in another namespace.
var (
	urlset  = schema.Parent(ns.Sitemap, "urlset", url.AtLeastOnce())
	url     = schema.Parent(ns.Sitemap, "url", loc.Once(), lastmod.Optional(), changefreq.Optional(), priority.Optional(), translation.Many())
	index   = schema.Parent(ns.Sitemap, "sitemapindex", sitemap.AtLeastOnce())
	sitemap = schema.Parent(ns.Sitemap, "sitemap", loc.Once(), lastmod.Optional())

	loc        = schema.Leaf(ns.Sitemap, "loc", schema.URL).Where(schema.Facets{Traits: schema.Web, MaxLength: maxLoc})
	lastmod    = schema.Leaf(ns.Sitemap, "lastmod", schema.W3CDate).Where(schema.Is(schema.Past))
	changefreq = schema.Leaf(ns.Sitemap, "changefreq", schema.Text).Where(schema.OneOf(frequencies[:]...))
	priority   = schema.Leaf(ns.Sitemap, "priority", schema.Decimal).Where(schema.Between(0, 1))

	translation = schema.Leaf(ns.XHTML, "link", schema.Empty, rel, hreflang, href).Where(schema.Is(schema.Extensible))
	rel         = &schema.Attr{Name: "rel", Type: schema.Text, Required: true}
	hreflang    = &schema.Attr{Name: "hreflang", Type: schema.Language}
	href        = &schema.Attr{Name: "href", Type: schema.URL, Required: true}

	frequencies = [...]string{"always", "hourly", "daily", "weekly", "monthly", "yearly", "never"}
)

// Generators nest one root in another, mix up url and sitemap, and forget either.
var anyRoot = urlset.With(sitemap.Many(), urlset.Many(), index.Many(), loc.Many())

// The extensions, each in the order of its own schema.
var (
	extensions = bind.Group(
		bind.List(image, func(x *feed.Page) *[]feed.PageImage { return &x.Images }),
		bind.Pointer(news, func(x *feed.Page) **feed.News { return &x.News }),
		bind.List(video, func(x *feed.Page) *[]feed.Video { return &x.Videos }),
	)

	image = bind.NewRecord(ns.SitemapImage, "image",
		bind.One(bind.Leaf(ns.SitemapImage, "loc", bind.URL), func(x *feed.PageImage) *string { return &x.URL }).Required(),
		bind.One(bind.Leaf(ns.SitemapImage, "caption", bind.String), func(x *feed.PageImage) *string { return &x.Caption }),
		bind.One(bind.Leaf(ns.SitemapImage, "geo_location", bind.String), func(x *feed.PageImage) *string { return &x.Place }),
		bind.One(bind.Leaf(ns.SitemapImage, "title", bind.String), func(x *feed.PageImage) *string { return &x.Title }),
		bind.One(bind.Leaf(ns.SitemapImage, "license", bind.String), func(x *feed.PageImage) *string { return &x.License }),
	)

	news = bind.NewRecord(ns.SitemapNews, "news",
		bind.One(publication, func(x *feed.News) *feed.Publication { return &x.Publication }).Required(),
		bind.One(bind.Leaf(ns.SitemapNews, "access", bind.String), func(x *feed.News) *string { return &x.Access }),
		bind.One(bind.Leaf(ns.SitemapNews, "genres", bind.String), func(x *feed.News) *string { return &x.Genres }),
		bind.One(bind.Leaf(ns.SitemapNews, "publication_date", bind.W3CDate), func(x *feed.News) *time.Time { return &x.Published }).Required(),
		bind.One(bind.Leaf(ns.SitemapNews, "title", bind.String), func(x *feed.News) *string { return &x.Title }).Required(),
		bind.One(bind.Leaf(ns.SitemapNews, "keywords", bind.String), func(x *feed.News) *string { return &x.Keywords }),
		bind.One(bind.Leaf(ns.SitemapNews, "stock_tickers", bind.String), func(x *feed.News) *string { return &x.StockTickers }),
	)
	publication = bind.NewRecord(ns.SitemapNews, "publication",
		bind.One(bind.Leaf(ns.SitemapNews, "name", bind.String), func(x *feed.Publication) *string { return &x.Name }).Required(),
		bind.One(bind.Leaf(ns.SitemapNews, "language", bind.Language), func(x *feed.Publication) *string { return &x.Language }).Required(),
	)

	video = bind.NewRecord(ns.SitemapVideo, "video",
		bind.One(bind.Leaf(ns.SitemapVideo, "thumbnail_loc", bind.URL), func(x *feed.Video) *string { return &x.Thumbnail }).Required(),
		bind.One(bind.Leaf(ns.SitemapVideo, "title", bind.String), func(x *feed.Video) *string { return &x.Title }).Required(),
		bind.One(bind.Leaf(ns.SitemapVideo, "description", bind.String.Where(schema.Facets{MaxLength: 2048})), func(x *feed.Video) *string { return &x.Description }).Required(),
		bind.One(bind.Leaf(ns.SitemapVideo, "content_loc", bind.URL), func(x *feed.Video) *string { return &x.URL }),
		bind.One(bind.Leaf(ns.SitemapVideo, "player_loc", bind.URL), func(x *feed.Video) *string { return &x.Player }),
		bind.One(bind.Leaf(ns.SitemapVideo, "duration", bind.Int.Where(schema.Between(1, 28_800))), func(x *feed.Video) *int { return &x.Seconds }),
		bind.One(bind.Leaf(ns.SitemapVideo, "expiration_date", bind.W3CDate), func(x *feed.Video) *time.Time { return &x.Expires }),
		bind.One(bind.Leaf(ns.SitemapVideo, "rating", bind.Float.Where(schema.Between(0, 5))), func(x *feed.Video) *float64 { return &x.Rating }),
		bind.One(bind.Leaf(ns.SitemapVideo, "view_count", bind.Int64), func(x *feed.Video) *int64 { return &x.Views }),
		bind.One(bind.Leaf(ns.SitemapVideo, "publication_date", bind.W3CDate), func(x *feed.Video) *time.Time { return &x.Published }),
		bind.List(bind.Leaf(ns.SitemapVideo, "tag", bind.String), func(x *feed.Video) *[]string { return &x.Tags }),
		bind.Rest(func(x *feed.Video) *[]feed.Element { return &x.Extensions }),
	)
)
