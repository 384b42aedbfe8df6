package feed

// A Format names a kind of document and its version.
type Format string

// The formats that Sheaf knows.
const (
	RSS090         Format = "rss-0.90"
	RSS091         Format = "rss-0.91"
	RSS092         Format = "rss-0.92"
	RSS093         Format = "rss-0.93"
	RSS094         Format = "rss-0.94"
	RSS10          Format = "rss-1.0"
	RSS20          Format = "rss-2.0"
	Atom03         Format = "atom-0.3"
	Atom10         Format = "atom-1.0"
	JSONFeed1      Format = "jsonfeed-1"
	JSONFeed11     Format = "jsonfeed-1.1"
	Sitemap        Format = "sitemap"
	SitemapIndex   Format = "sitemap-index"
	SitemapText    Format = "sitemap-text"
	ScrutariData   Format = "scrutari-data"
	ScrutariHeader Format = "scrutari-header"
	OPML           Format = "opml"
	OCS            Format = "ocs"
	WeblogChanges  Format = "weblog-changes"
)

// Two variants have a name only for writing. They are read as [Sitemap] and [ScrutariHeader].
const (
	Sitemap084   Format = "sitemap-0.84"
	ScrutariInfo Format = "scrutari-info"
)

// MediaType returns the type to serve the format with. Sheaf writes it in UTF-8.
func (f Format) MediaType() string {
	switch f {
	case RSS091, RSS092, RSS093, RSS094, RSS20:
		return "application/rss+xml"
	case RSS090, RSS10, OCS:
		return "application/rdf+xml"
	case Atom03, Atom10:
		return "application/atom+xml"
	case JSONFeed1, JSONFeed11:
		return "application/feed+json"
	case OPML:
		return "text/x-opml"
	case SitemapText:
		return "text/plain"
	}
	return "application/xml"
}
