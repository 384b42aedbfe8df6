package rss

import (
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

// This file says how RSS 0.90 to 0.94 differ from the later versions. The names
// of the formats sort in the order of the versions.

var (
	netscapeInput    = schema.Parent(ns.None, "textinput", textInput.Children...)
	typedDescription = leaf(description.Name, description.Type, descriptionType)

	channel091 = channel.With(netscapeInput.Optional())
	item093    = item.With(expirationDate.Optional())
	item094    = schema.Parent(ns.None, item.Name, typedDescription.Optional()).With(item.Children...)
)

func (p *checker) channelTable() *schema.Element {
	if p.format == feed.RSS091 {
		return channel091
	}
	return channel
}

func (p *checker) itemTable() *schema.Element {
	switch p.format {
	case feed.RSS093:
		return item093
	case feed.RSS094:
		return item094
	}
	return item
}

// since returns the first version in which parent may have a child of the kind.
func since(parent, kind *schema.Element) feed.Format {
	switch {
	case kind == cloud, kind == source, kind == enclosure, kind == category && parent == item:
		return feed.RSS092
	case kind == pubDate && parent == item:
		return feed.RSS093
	case kind == ttl, kind == guid, kind == author, kind == comments, kind == category, kind == generator:
		return feed.RSS094
	}
	return feed.RSS090
}

func (p *checker) checkAge(parent, kind *schema.Element) {
	if p.format == feed.RSS20 {
		return
	}
	if first := since(parent, kind); p.format < first {
		p.Report(feed.UnknownElement, "<%s> has no <%s> before RSS %s", parent.Name, p.Name.Written, number(first)).
			Hint(`Write version="2.0" on <rss>: all that is in this version is in that one.`)
	}
}

// limited returns a kind of child with the length that the version allows it in parent.
func (p *checker) limited(parent, kind *schema.Element) *schema.Element {
	if p.format > feed.RSS091 || kind.Space != ns.None {
		return kind
	}
	is090, most := p.format == feed.RSS090, 100
	switch kind.Name {
	case title.Name:
		if is090 && parent != item {
			most = 40
		}
	case link.Name, url.Name, docs.Name, rating.Name:
		most = 500
	case description.Name:
		if parent != image && (parent != textInput || !is090) {
			most = 500
		}
	case name.Name:
		if most = 20; is090 {
			most = 500
		}
	}
	facets := kind.Facets
	facets.MaxLength = most
	return kind.Where(facets)
}

// isNetscapes tells Netscape's RSS 0.91 from UserLand's, which has no DOCTYPE.
func (p *checker) isNetscapes() bool { return strings.Contains(p.Doctype, "DTD RSS 0.91") }

// checkInputName and checkMidnight only warn, since readers take either dialect's form.
func (p *checker) checkInputName(kind *schema.Element) {
	if p.format == feed.RSS091 && p.isNetscapes() != (kind == netscapeInput) {
		p.Report(feed.Mismatch, "<%s> is the other RSS 0.91's spelling", kind.Name).Hint("Write <textinput> under Netscape's DOCTYPE, and <textInput> without it.")
	}
}

func (p *checker) checkMidnight(hour int) {
	switch {
	case hour == 24 && (p.format == feed.RSS20 || p.isNetscapes()):
		p.Report(feed.Deprecated, "<%s> is 24, as midnight was in UserLand's RSS 0.91", p.Written()).Hint("Write 0.")
	case hour == 0 && p.format == feed.RSS091 && !p.isNetscapes():
		p.Report(feed.Mismatch, "<%s> is 0, but without Netscape's DOCTYPE the hours of RSS 0.91 are 1 to 24", p.Written()).Hint("Write 24.")
	}
}

func (p *checker) countItem() {
	const most = 15
	if p.items++; p.items == most+1 && p.format <= feed.RSS091 {
		p.Report(feed.TooMany, "RSS %s allows %d items at most", number(p.format), most).Hint("Move to RSS 2.0, which has no limit.")
	}
}
