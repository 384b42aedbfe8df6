// Package ns names the XML namespaces that Sheaf knows.
package ns

import (
	"slices"
	"strings"
)

// A Space is a namespace, reduced to a number that is cheap to compare.
type Space uint8

// None is the absence of a namespace, and Unknown any that has no name here.
const (
	None Space = iota
	Unknown
	XML
	XHTML
	RDF
	RSS090
	RSS10
	Atom
	Atom03
	Content
	DublinCore
	DCTerms
	Syndication
	ModLink
	History
	Tombstones
	Media
	ITunes
	Podcast
	Slash
	WFW
	Threading
	Admin
	Trackback
	CreativeCommons
	BlogChannel
	Geo
	GeoURL
	ICBM
	Sitemap
	Sitemap084
	SitemapImage
	SitemapNews
	SitemapVideo
	OCS
	count
)

var spaces = [count]struct {
	prefix, uri string
	// aliases are older or mistaken spellings that real documents use.
	aliases []string
}{
	XML:    {"xml", "http://www.w3.org/XML/1998/namespace", nil},
	XHTML:  {"xhtml", "http://www.w3.org/1999/xhtml", nil},
	RDF:    {"rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#", nil},
	RSS090: {"", "http://my.netscape.com/rdf/simple/0.9/", []string{"channel.netscape.com/rdf/simple/0.9"}},
	RSS10:  {"rss", "http://purl.org/rss/1.0/", []string{"purl.org/net/rss1.1"}},
	Atom:   {"atom", "http://www.w3.org/2005/Atom", nil},
	Atom03: {"", "http://purl.org/atom/ns#", []string{"purl.org/echo", "purl.org/pie", "example.com/necho", "example.com/newformat"}},

	Content:     {"content", "http://purl.org/rss/1.0/modules/content/", []string{"purl.org/rss/2.0/modules/content"}},
	DublinCore:  {"dc", "http://purl.org/dc/elements/1.1/", []string{"purl.org/dc/elements/1.0", "purl.org/metadata/dublin_core"}},
	DCTerms:     {"dcterms", "http://purl.org/dc/terms/", nil},
	Syndication: {"sy", "http://purl.org/rss/1.0/modules/syndication/", []string{"purl.org/rss/modules/syndication"}},
	ModLink:     {"l", "http://purl.org/rss/1.0/modules/link/", nil},
	History:     {"fh", "http://purl.org/syndication/history/1.0", nil},
	Tombstones:  {"at", "http://purl.org/atompub/tombstones/1.0", nil},
	Media:       {"media", "http://search.yahoo.com/mrss/", []string{"video.search.yahoo.com/mrss", "www.rssboard.org/media-rss"}},
	ITunes:      {"itunes", "http://www.itunes.com/dtds/podcast-1.0.dtd", nil},
	Podcast:     {"podcast", "https://podcastindex.org/namespace/1.0", []string{"github.com/Podcastindex-org/podcast-namespace/blob/main/docs/1.0.md"}},
	Slash:       {"slash", "http://purl.org/rss/1.0/modules/slash/", nil},
	WFW:         {"wfw", "http://wellformedweb.org/CommentAPI/", nil},
	Threading:   {"thr", "http://purl.org/syndication/thread/1.0", nil},

	Admin:           {"admin", "http://webns.net/mvcb/", nil},
	Trackback:       {"trackback", "http://madskills.com/public/xml/rss/module/trackback/", nil},
	CreativeCommons: {"creativeCommons", "http://backend.userland.com/creativeCommonsRssModule", nil},
	BlogChannel:     {"blogChannel", "http://backend.userland.com/blogChannelModule", nil},
	Geo:             {"geo", "http://www.w3.org/2003/01/geo/wgs84_pos#", nil},
	GeoURL:          {"geourl", "http://geourl.org/rss/module/", nil},
	ICBM:            {"icbm", "http://postneo.com/icbm", nil},

	Sitemap:      {"", "http://www.sitemaps.org/schemas/sitemap/0.9", nil},
	Sitemap084:   {"", "http://www.google.com/schemas/sitemap/0.84", nil},
	SitemapImage: {"image", "http://www.google.com/schemas/sitemap-image/1.1", nil},
	SitemapNews:  {"news", "http://www.google.com/schemas/sitemap-news/0.9", nil},
	SitemapVideo: {"video", "http://www.google.com/schemas/sitemap-video/1.1", nil},
	OCS:          {"ocs", "http://purl.org/ocs/directory/0.5/#", []string{"InternetAlchemy.org/ocs/directory", "alchemy.openjava.org/ocs/directory", "alchemy.openjava.org/ocs/ocs-syntax"}},
}

// URI returns the namespace's proper spelling.
func (s Space) URI() string { return spaces[s].uri }

// Prefix returns the prefix that documents usually give the namespace.
func (s Space) Prefix() string { return spaces[s].prefix }

// Lookup returns the Space of a URI. It forgives the scheme, the letter case
// and a final "/" or "#", which people retype freely.
func Lookup(uri string) Space {
	if uri == "" {
		return None
	}
	for s := XML; s < count; s++ {
		if spaces[s].uri == uri {
			return s
		}
	}
	key := essence(uri)
	same := func(other string) bool { return len(other) == len(key) && strings.EqualFold(other, key) }
	for s := XML; s < count; s++ {
		if same(essence(spaces[s].uri)) || slices.ContainsFunc(spaces[s].aliases, same) {
			return s
		}
	}
	if strings.HasPrefix(key, "purl.org/atom/ns#draft-") {
		return Atom03
	}
	return Unknown
}

func essence(uri string) string {
	uri = strings.TrimSpace(uri)
	uri = strings.TrimPrefix(strings.TrimPrefix(uri, "http://"), "https://")
	return strings.TrimSuffix(strings.TrimSuffix(uri, "#"), "/")
}

// ByPrefix returns the Space that usually has the prefix, or Unknown.
func ByPrefix(prefix string) Space {
	for s := XML; s < count; s++ {
		if prefix != "" && strings.EqualFold(spaces[s].prefix, prefix) {
			return s
		}
	}
	return Unknown
}

// Reserving returns the module that a prefix means even where its URI is
// mistyped beyond recognition, or Unknown.
func Reserving(prefix string) Space {
	switch space := ByPrefix(prefix); space {
	case Content, DublinCore, ITunes, Media:
		return space
	}
	return Unknown
}
