package module

import (
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/bind"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

var media = bind.Group(slices.Concat(mediaFields,
	[]bind.Field[feed.Media]{bind.List(mediaGroup, func(x *feed.Media) *[]feed.Media { return &x.Groups }).Only(schema.InEntry)})...)

var mediaGroup = bind.NewRecord(ns.Media, "group", mediaFields...)

var mediaFields = append(
	bind.Embed(mediaDetails, func(x *feed.Media) *feed.MediaDetails { return &x.MediaDetails }),
	bind.List(mediaContent, func(x *feed.Media) *[]feed.MediaContent { return &x.Contents }).Only(schema.InEntry),
)

var mediaContent = bind.NewRecord(ns.Media, "content", append(
	bind.Embed(mediaDetails, func(x *feed.MediaContent) *feed.MediaDetails { return &x.MediaDetails }),
	bind.Attr("url", bind.URL, func(x *feed.MediaContent) *string { return &x.URL }),
	bind.Attr("type", bind.MediaType, func(x *feed.MediaContent) *string { return &x.Type }),
	bind.Attr("medium", oneOf("image", "audio", "video", "document", "executable"), func(x *feed.MediaContent) *string { return &x.Medium }),
	bind.Attr("expression", oneOf("sample", "full", "nonstop"), func(x *feed.MediaContent) *string { return &x.Expression }),
	bind.Attr("lang", bind.Language, func(x *feed.MediaContent) *string { return &x.Language }),
	bind.Attr("isDefault", bind.Bool, func(x *feed.MediaContent) *bool { return &x.Default }),
	bind.Attr("fileSize", bind.Int64.Where(schema.Between(1, 0)), func(x *feed.MediaContent) *int64 { return &x.FileSize }),
	bind.Attr("duration", bind.Float, func(x *feed.MediaContent) *float64 { return &x.Seconds }),
	bind.Attr("width", positive, func(x *feed.MediaContent) *int { return &x.Width }),
	bind.Attr("height", positive, func(x *feed.MediaContent) *int { return &x.Height }),
	bind.Attr("bitrate", bind.Float, func(x *feed.MediaContent) *float64 { return &x.Bitrate }),
	bind.Attr("framerate", bind.Float, func(x *feed.MediaContent) *float64 { return &x.Framerate }),
	bind.Attr("samplingrate", bind.Float, func(x *feed.MediaContent) *float64 { return &x.SamplingRate }),
	bind.Attr("channels", bind.Int, func(x *feed.MediaContent) *int { return &x.Channels }),
)...)

var mediaDetails = []bind.Field[feed.MediaDetails]{
	bind.Pointer(mediaText("title"), func(x *feed.MediaDetails) **feed.MediaText { return &x.Title }),
	bind.Pointer(mediaText("description"), func(x *feed.MediaDetails) **feed.MediaText { return &x.Description }),
	bind.One(bind.Leaf(ns.Media, "keywords", bind.String), func(x *feed.MediaDetails) *string { return &x.Keywords }),
	bind.List(mediaThumbnail, func(x *feed.MediaDetails) *[]feed.MediaThumbnail { return &x.Thumbnails }),
	bind.Pointer(mediaPlayer, func(x *feed.MediaDetails) **feed.MediaPlayer { return &x.Player }),
	bind.List(mediaCategory, func(x *feed.MediaDetails) *[]feed.Category { return &x.Categories }),
	bind.List(mediaCredit, func(x *feed.MediaDetails) *[]feed.MediaCredit { return &x.Credits }),
	bind.List(mediaRating, func(x *feed.MediaDetails) *[]feed.MediaRating { return &x.Ratings }),
	bind.Pointer(mediaCopyright, func(x *feed.MediaDetails) **feed.MediaCopyright { return &x.Copyright }),
	bind.List(mediaRestriction, func(x *feed.MediaDetails) *[]feed.MediaRestriction { return &x.Restrictions }),
	bind.Rest(func(x *feed.MediaDetails) *[]feed.Element { return &x.Extensions }),
}

func mediaText(name string) *bind.Record[feed.MediaText] {
	return bind.NewRecord(ns.Media, name,
		bind.Attr("type", oneOf("plain", "html"), func(x *feed.MediaText) *string { return &x.Type }),
		bind.Text(bind.String, func(x *feed.MediaText) *string { return &x.Text }),
	)
}

var scheme = bind.URL.Where(schema.Is(schema.Unicode))

var mediaThumbnail = bind.NewRecord(ns.Media, "thumbnail",
	bind.RequiredAttr("url", bind.URL, func(x *feed.MediaThumbnail) *string { return &x.URL }),
	bind.Attr("width", positive, func(x *feed.MediaThumbnail) *int { return &x.Width }),
	bind.Attr("height", positive, func(x *feed.MediaThumbnail) *int { return &x.Height }),
	bind.Attr("time", bind.StringOf(schema.PlayTime), func(x *feed.MediaThumbnail) *string { return &x.Time }),
)

var mediaPlayer = bind.NewRecord(ns.Media, "player",
	bind.RequiredAttr("url", bind.URL, func(x *feed.MediaPlayer) *string { return &x.URL }),
	bind.Attr("width", positive, func(x *feed.MediaPlayer) *int { return &x.Width }),
	bind.Attr("height", positive, func(x *feed.MediaPlayer) *int { return &x.Height }),
)

var mediaCategory = bind.NewRecord(ns.Media, "category",
	bind.Attr("scheme", scheme, func(x *feed.Category) *string { return &x.Scheme }),
	bind.Attr("label", bind.String.Where(schema.Is(schema.Plain)), func(x *feed.Category) *string { return &x.Label }),
	bind.Text(bind.String, func(x *feed.Category) *string { return &x.Term }),
)

var mediaCredit = bind.NewRecord(ns.Media, "credit",
	bind.Attr("role", bind.String, func(x *feed.MediaCredit) *string { return &x.Role }),
	bind.Attr("scheme", scheme, func(x *feed.MediaCredit) *string { return &x.Scheme }),
	bind.Text(bind.String, func(x *feed.MediaCredit) *string { return &x.Name }),
)

var mediaRating = bind.NewRecord(ns.Media, "rating",
	bind.Attr("scheme", scheme, func(x *feed.MediaRating) *string { return &x.Scheme }),
	bind.Text(bind.String, func(x *feed.MediaRating) *string { return &x.Value }),
)

var mediaCopyright = bind.NewRecord(ns.Media, "copyright",
	bind.Attr("url", bind.URL, func(x *feed.MediaCopyright) *string { return &x.URL }),
	bind.Text(bind.String, func(x *feed.MediaCopyright) *string { return &x.Text }),
)

var mediaRestriction = bind.NewRecord(ns.Media, "restriction",
	bind.RequiredAttr("relationship", oneOf("allow", "deny"), func(x *feed.MediaRestriction) *string { return &x.Relationship }),
	bind.Attr("type", oneOf("country", "uri", "sharing"), func(x *feed.MediaRestriction) *string { return &x.Type }),
	bind.Text(bind.String, func(x *feed.MediaRestriction) *string { return &x.Value }),
)
