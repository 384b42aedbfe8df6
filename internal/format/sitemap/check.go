package sitemap

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// Google's limits on its extensions.
const (
	maxImages = 1000 // for one URL
	maxNews   = 1000 // for one file
	maxTags   = 32   // for one video
)

var modules = sync.OnceValue(func() check.Modules {
	all := check.Modules{}
	for _, child := range extensions.Children {
		all[child.Space] = schema.Parent(child.Space, "", child.Only(schema.InEntry))
	}
	for name := range strings.FieldsSeq(`category content_segment_loc family_friendly gallery_loc id live platform price
		requires_subscription restriction tvshow uploader`) {
		all[ns.SitemapVideo] = all[ns.SitemapVideo].With(schema.Leaf(ns.SitemapVideo, name, schema.Markup).Where(schema.Is(schema.Extensible)).Many())
	}
	return all
})

// anyLoc lets through what search engines do: an address outside ASCII.
var anyLoc = loc.Where(schema.Facets{Traits: loc.Traits | schema.Unicode, MaxLength: loc.MaxLength})

// A listing checks the addresses of one file, in either syntax.
type listing struct {
	*check.Log
	doc *input.Doc
	// here returns the spot of the address being checked.
	here func() check.Spot
	// origin and folder are the file's own, or else origin is the first address's.
	origin, folder string
	seen           check.Set
	count          int
}

func newListing(log *check.Log, doc *input.Doc, here func() check.Spot) *listing {
	l := &listing{Log: log, doc: doc, here: here}
	if uri.IsWeb(doc.Base) {
		l.folder = check.Canonical(uri.Resolve(doc.Base, "."))
		l.origin = originOf(l.folder)
	}
	return l
}

// originOf returns a canonical address up to the slash that starts its path.
func originOf(address string) string {
	host := strings.Index(address, "://") + len("://")
	return address[:host+strings.IndexByte(address[host:], '/')+1]
}

// add counts an address, and checks it further if it is well formed.
func (l *listing) add(address string, wellFormed bool) {
	if l.count++; l.count == MaxURLs+1 {
		l.Add(l.here(), feed.TooMany, "a sitemap may list %d addresses at most", MaxURLs).Hint("Split it, and list the parts in a sitemap index.")
	}
	if !wellFormed {
		return
	}
	if utf8.RuneCountInString(address) != len(address) {
		l.Add(l.here(), feed.PoorlySupported, "%.80q has characters outside ASCII", address).Hint("Percent-encode them, as the protocol asks.")
	}
	if len(address) < minLoc {
		l.Add(l.here(), feed.PoorlySupported, "%q is shorter than the %d characters that the protocol's schema requires", address, minLoc).
			Hint("Use the site's whole name.")
	}
	canonical := check.Canonical(address)
	if !l.seen.Add(canonical) {
		l.Add(l.here(), feed.SharedValue, "%.80q is listed twice", address).Hint("Keep one.")
	}
	switch {
	case l.origin == "":
		l.origin = originOf(canonical)
	case strings.HasPrefix(canonical, l.origin):
		if !strings.HasPrefix(canonical, l.folder) {
			l.Add(l.here(), feed.DoubtfulScope, "%.80q is outside the sitemap's folder, %s", address, l.folder)
		}
	case l.folder != "":
		l.Add(l.here(), feed.OutOfScope, "%.80q is not at %s, where the sitemap is", address, l.origin).
			Hint("List only addresses with that scheme and host, unless the other host's robots.txt names this sitemap.")
	default:
		l.Add(l.here(), feed.DoubtfulScope, "%.80q is not at %s, where the first address is", address, l.origin)
	}
}

// finish checks the file as a whole.
func (l *listing) finish() {
	start := check.Spot{Position: input.Position{Line: 1, Column: 1}}
	if size := l.doc.Offset(); size > MaxBytes {
		l.Add(start, feed.TooLong, "the sitemap has %d bytes uncompressed; the most allowed is %d", size, MaxBytes).
			Hint("Split it, and list the parts in a sitemap index.")
	}
	if l.doc.Encoding != input.UTF8 && l.doc.Encoding != "us-ascii" {
		l.Add(start, feed.WrongCharset, "the sitemap is in %s, but must be in UTF-8", l.doc.Encoding)
	}
}

// CheckText checks a document that has one address on each line.
func CheckText(doc *input.Doc, log *check.Log) {
	l := newListing(log, doc, func() check.Spot { return check.Spot{Position: doc.Position(doc.Offset())} })
	for line := range lines(doc) {
		l.add(line, l.Value(l.here, "the line", check.Value{Type: anyLoc.Type, Facets: &anyLoc.Facets}, line))
	}
	l.finish()
}

// Check checks the document whose root c is at.
func Check(c *check.Checker, format feed.Format) {
	table := urlset
	if format == feed.SitemapIndex {
		table = index
	}
	if c.Name.Space == ns.Sitemap084 {
		c.Report(feed.ObsoleteVersion, "Google's sitemaps 0.84 were replaced by version 0.9").Hint(`Write xmlns="` + ns.Sitemap.URI() + `".`)
	}
	c.RequireNamespace(ns.Sitemap, ns.Sitemap.URI(), ns.Sitemap084.URI())
	c.Modules = modules()
	c.Root(table)

	l := newListing(c.Log, c.Doc(), c.Here)
	articles := 0
	for kind := range c.Children(table, 0) {
		if kind != url && kind != sitemap {
			continue
		}
		checkURL(c, kind, l)
		if n := c.Count(news.Element); n > 0 {
			if articles++; articles == maxNews+1 {
				c.Report(feed.TooMany, "a sitemap may list %d news articles at most", maxNews).Hint("List only those of the last two days.")
			}
		}
	}
	l.finish()
}

func checkURL(c *check.Checker, table *schema.Element, l *listing) {
	order := [...]*schema.Element{loc, lastmod, changefreq, priority}
	var furthest *schema.Element
	rankOf := func(kind *schema.Element) int {
		if rank := slices.Index(order[:], kind); rank >= 0 {
			return rank
		}
		return len(order)
	}
	var address string
	var versions []string
	for kind := range c.Children(table, schema.InEntry) {
		if furthest == nil || rankOf(kind) >= rankOf(furthest) {
			furthest = kind
		} else {
			c.Report(feed.ElementOrder, "<%s> comes after <%s>", c.Name.Written, furthest.Name).
				Hint("The protocol's schema has them in the order loc, lastmod, changefreq, priority, and then any extensions.")
		}
		switch kind {
		case loc:
			text, ok := c.Leaf(anyLoc)
			if l.add(text, ok); ok {
				address = text
			}
		case translation:
			if version, ok := c.Attr(href); ok && c.HasAttr(hreflang) {
				versions = append(versions, check.Canonical(version))
			}
		case lastmod:
			if text, ok := c.Leaf(kind); ok && !fitsSchema(text) {
				c.Report(feed.PoorlySupported, "<%s> is %q, which the protocol allows but its schema does not", c.Written(), text).
					Hint("Write a whole date, and seconds with any time.")
			}
		case video.Element:
			checkVideo(c)
		}
	}
	if address != "" && len(versions) > 0 && !c.Cut && !slices.Contains(versions, check.Canonical(address)) {
		c.Report(feed.MissingRecommended, "the translations of %.80q do not include the page itself", address).
			Hint("Add an <xhtml:link> with its own language and address, or search engines ignore the others.")
	}
	if c.Count(image.Element) > maxImages {
		c.Report(feed.TooMany, "a page may have %d images at most", maxImages).Hint("List the most important.")
	}
}

// fitsSchema reports whether a W3C date is also an xsd:date or an xsd:dateTime.
func fitsSchema(date string) bool {
	const day, minute = len("2006-01-02"), len("2006-01-02T15:04")
	return len(date) == day || len(date) > minute && date[minute] == ':'
}

func checkVideo(c *check.Checker) {
	named := func(name string) *schema.Element { return video.Child(ns.SitemapVideo, []byte(name)) }
	c.Parent(video.Element, 0)
	c.Require(named("content_loc"), named("player_loc"))
	if c.Count(named("tag")) > maxTags {
		c.Report(feed.TooMany, "a video may have %d tags at most", maxTags).Hint("Keep the most telling.")
	}
}
