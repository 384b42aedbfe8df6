package module

import (
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/bind"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

var podcast = bind.Group(
	bind.One(bind.Leaf(ns.Podcast, "guid", bind.String), func(x *feed.Podcast) *string { return &x.GUID }).Only(schema.InHead),
	bind.One(bind.Leaf(ns.Podcast, "medium", bind.String), func(x *feed.Podcast) *string { return &x.Medium }).Only(schema.InHead),
	bind.Pointer(podcastLocked, func(x *feed.Podcast) **feed.PodcastLock { return &x.Locked }).Only(schema.InHead),
	bind.List(podcastFunding, func(x *feed.Podcast) *[]feed.PodcastLink { return &x.Funding }),
	bind.Pointer(podcastLicense, func(x *feed.Podcast) **feed.PodcastLink { return &x.License }),
	bind.List(podcastPerson, func(x *feed.Podcast) *[]feed.PodcastPerson { return &x.Persons }),
	bind.List(podcastLocation, func(x *feed.Podcast) *[]feed.PodcastLocation { return &x.Locations }),
	bind.List(podcastTrailer, func(x *feed.Podcast) *[]feed.PodcastTrailer { return &x.Trailers }).Only(schema.InHead),
	bind.List(podcastValue, func(x *feed.Podcast) *[]feed.PodcastValue { return &x.Values }),
	bind.List(podcastText, func(x *feed.Podcast) *[]feed.PodcastText { return &x.Texts }),
	bind.List(podcastFile("transcript"), func(x *feed.Podcast) *[]feed.PodcastFile { return &x.Transcripts }).Only(schema.InEntry),
	bind.Pointer(podcastFile("chapters"), func(x *feed.Podcast) **feed.PodcastFile { return &x.Chapters }).Only(schema.InEntry),
	bind.List(podcastSoundbite, func(x *feed.Podcast) *[]feed.PodcastSoundbite { return &x.Soundbites }).Only(schema.InEntry),
	bind.Pointer(podcastNumber("season", "name"), func(x *feed.Podcast) **feed.PodcastNumber { return &x.Season }).Only(schema.InEntry),
	bind.Pointer(podcastNumber("episode", "display"), func(x *feed.Podcast) **feed.PodcastNumber { return &x.Episode }).Only(schema.InEntry),
	bind.List(podcastEnclosure, func(x *feed.Podcast) *[]feed.PodcastEnclosure { return &x.AlternateEnclosures }).Only(schema.InEntry),
)

var podcastLocked = bind.NewRecord(ns.Podcast, "locked",
	bind.Attr("owner", bind.Email, func(x *feed.PodcastLock) *string { return &x.Owner }),
	bind.Text(word("yes", "no"), func(x *feed.PodcastLock) *string { return &x.Value }),
)

var podcastFunding = bind.NewRecord(ns.Podcast, "funding",
	bind.RequiredAttr("url", bind.URL, func(x *feed.PodcastLink) *string { return &x.URL }),
	bind.Text(bind.String, func(x *feed.PodcastLink) *string { return &x.Text }),
)

var podcastLicense = bind.NewRecord(ns.Podcast, "license",
	bind.Attr("url", bind.URL, func(x *feed.PodcastLink) *string { return &x.URL }),
	bind.Text(bind.String, func(x *feed.PodcastLink) *string { return &x.Text }),
)

var podcastPerson = bind.NewRecord(ns.Podcast, "person",
	bind.Attr("role", bind.String, func(x *feed.PodcastPerson) *string { return &x.Role }),
	bind.Attr("group", bind.String, func(x *feed.PodcastPerson) *string { return &x.Group }),
	bind.Attr("img", bind.URL, func(x *feed.PodcastPerson) *string { return &x.Image }),
	bind.Attr("href", bind.URL, func(x *feed.PodcastPerson) *string { return &x.URL }),
	bind.Text(bind.String, func(x *feed.PodcastPerson) *string { return &x.Name }),
)

var podcastLocation = bind.NewRecord(ns.Podcast, "location",
	bind.Attr("rel", bind.String, func(x *feed.PodcastLocation) *string { return &x.Rel }),
	bind.Attr("geo", bind.String, func(x *feed.PodcastLocation) *string { return &x.Geo }),
	bind.Attr("osm", bind.String, func(x *feed.PodcastLocation) *string { return &x.OSM }),
	bind.Attr("country", bind.String, func(x *feed.PodcastLocation) *string { return &x.Country }),
	bind.Text(bind.String, func(x *feed.PodcastLocation) *string { return &x.Name }),
)

var podcastTrailer = bind.NewRecord(ns.Podcast, "trailer",
	bind.RequiredAttr("url", bind.URL, func(x *feed.PodcastTrailer) *string { return &x.URL }),
	bind.RequiredAttr("pubdate", bind.RFC822Date, func(x *feed.PodcastTrailer) *time.Time { return &x.Published }),
	bind.Attr("length", bind.Int64, func(x *feed.PodcastTrailer) *int64 { return &x.Length }),
	bind.Attr("type", bind.MediaType, func(x *feed.PodcastTrailer) *string { return &x.Type }),
	bind.Attr("season", bind.Int, func(x *feed.PodcastTrailer) *int { return &x.Season }),
	bind.Text(bind.String, func(x *feed.PodcastTrailer) *string { return &x.Title }),
)

var podcastValue = bind.NewRecord(ns.Podcast, "value",
	bind.RequiredAttr("type", bind.String, func(x *feed.PodcastValue) *string { return &x.Type }),
	bind.RequiredAttr("method", bind.String, func(x *feed.PodcastValue) *string { return &x.Method }),
	bind.Attr("suggested", bind.String, func(x *feed.PodcastValue) *string { return &x.Suggested }),
	bind.List(podcastRecipient, func(x *feed.PodcastValue) *[]feed.PodcastRecipient { return &x.Recipients }),
	bind.Rest(func(x *feed.PodcastValue) *[]feed.Element { return &x.Extensions }),
)

var podcastRecipient = bind.NewRecord(ns.Podcast, "valueRecipient",
	bind.Attr("name", bind.String, func(x *feed.PodcastRecipient) *string { return &x.Name }),
	bind.RequiredAttr("type", bind.String, func(x *feed.PodcastRecipient) *string { return &x.Type }),
	bind.RequiredAttr("address", bind.String, func(x *feed.PodcastRecipient) *string { return &x.Address }),
	bind.RequiredAttr("split", bind.Float, func(x *feed.PodcastRecipient) *float64 { return &x.Split }),
	bind.Attr("customKey", bind.String, func(x *feed.PodcastRecipient) *string { return &x.CustomKey }),
	bind.Attr("customValue", bind.String, func(x *feed.PodcastRecipient) *string { return &x.CustomValue }),
	bind.Attr("fee", bind.Bool, func(x *feed.PodcastRecipient) *bool { return &x.Fee }),
)

var podcastText = bind.NewRecord(ns.Podcast, "txt",
	bind.Attr("purpose", bind.String, func(x *feed.PodcastText) *string { return &x.Purpose }),
	bind.Text(bind.String, func(x *feed.PodcastText) *string { return &x.Text }),
)

func podcastFile(name string) *bind.Record[feed.PodcastFile] {
	return bind.NewRecord(ns.Podcast, name,
		bind.RequiredAttr("url", bind.URL, func(x *feed.PodcastFile) *string { return &x.URL }),
		bind.RequiredAttr("type", bind.MediaType, func(x *feed.PodcastFile) *string { return &x.Type }),
		bind.Attr("language", bind.Language, func(x *feed.PodcastFile) *string { return &x.Language }),
		bind.Attr("rel", bind.String, func(x *feed.PodcastFile) *string { return &x.Rel }),
	)
}

var podcastSoundbite = bind.NewRecord(ns.Podcast, "soundbite",
	bind.RequiredAttr("startTime", bind.Float, func(x *feed.PodcastSoundbite) *float64 { return &x.Start }),
	bind.RequiredAttr("duration", bind.Float, func(x *feed.PodcastSoundbite) *float64 { return &x.Seconds }),
	bind.Text(bind.String, func(x *feed.PodcastSoundbite) *string { return &x.Title }),
)

func podcastNumber(name, labelAttr string) *bind.Record[feed.PodcastNumber] {
	return bind.NewRecord(ns.Podcast, name,
		bind.Attr(labelAttr, bind.String, func(x *feed.PodcastNumber) *string { return &x.Name }),
		bind.Text(bind.Float, func(x *feed.PodcastNumber) *float64 { return &x.Number }),
	)
}

var podcastEnclosure = bind.NewRecord(ns.Podcast, "alternateEnclosure",
	bind.RequiredAttr("type", bind.MediaType, func(x *feed.PodcastEnclosure) *string { return &x.Type }),
	bind.Attr("length", bind.Int64, func(x *feed.PodcastEnclosure) *int64 { return &x.Length }),
	bind.Attr("bitrate", bind.Float, func(x *feed.PodcastEnclosure) *float64 { return &x.Bitrate }),
	bind.Attr("height", bind.Int, func(x *feed.PodcastEnclosure) *int { return &x.Height }),
	bind.Attr("lang", bind.Language, func(x *feed.PodcastEnclosure) *string { return &x.Language }),
	bind.Attr("title", bind.String, func(x *feed.PodcastEnclosure) *string { return &x.Title }),
	bind.Attr("rel", bind.String, func(x *feed.PodcastEnclosure) *string { return &x.Rel }),
	bind.Attr("codecs", bind.String, func(x *feed.PodcastEnclosure) *string { return &x.Codecs }),
	bind.Attr("default", bind.Bool, func(x *feed.PodcastEnclosure) *bool { return &x.Default }),
	bind.List(podcastSource, func(x *feed.PodcastEnclosure) *[]feed.PodcastSource { return &x.Sources }).Required(),
	bind.Rest(func(x *feed.PodcastEnclosure) *[]feed.Element { return &x.Extensions }),
)

var podcastSource = bind.NewRecord(ns.Podcast, "source",
	bind.RequiredAttr("uri", bind.URL, func(x *feed.PodcastSource) *string { return &x.URI }),
	bind.Attr("contentType", bind.MediaType, func(x *feed.PodcastSource) *string { return &x.ContentType }),
)
