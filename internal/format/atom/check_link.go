package atom

import (
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// relation returns the current link's relation, in its short form.
func relation(c *check.Checker) string {
	name, ok := c.Attr(rel)
	if !ok {
		return feed.RelAlternate
	}
	return strings.TrimPrefix(name, "http://www.iana.org/assignments/relation/")
}

// IsSelf reports whether the current start tag, of the kind, is a link to the feed itself.
func IsSelf(c *check.Checker, kind *schema.Element) bool {
	return kind == link && relation(c) == feed.RelSelf
}

// CheckSelf checks the current start tag as a feed's link to itself.
func CheckSelf(c *check.Checker) {
	address, ok := c.Attr(href)
	mediaType, _ := c.Attr(linkType)
	switch {
	case !ok:
	case uri.Scheme(uri.Resolve(c.XMLBase(), address)) == "":
		c.Report(feed.WrongSelf, "the link to the feed itself is %.80q, which is relative", address)
	case check.IsElsewhere(c.Resolve(address), c.Address()):
		c.Report(feed.WrongSelf, "the link to the feed itself is %.200q, which is not where the feed was found", c.Resolve(address))
	case mediaType != "" && !strings.Contains(mediaType, "xml") || strings.Contains(mediaType, "html"):
		c.Report(feed.WrongSelf, "the link to the feed itself has the type %.80q, which is not a feed's", mediaType).
			Hint(`A link to the site's page has rel="alternate".`)
	}
}

// checkRel is section 4.2.7: what a link's relation is, and what it asks for.
func checkRel(c *check.Checker) {
	name := relation(c)
	if name != "replies" && (c.HasAttr(replyCount) || c.HasAttr(replyTime)) {
		c.Report(feed.Mismatch, "<%s> tells of replies, but its rel is %.80q", c.Name.Written, name).Hint(`Write rel="replies".`)
	}
	switch name {
	case feed.RelAlternate, "related", "via":
		if address, _ := c.Attr(href); c.XMLBase() != "" && uri.Resolve(c.XMLBase(), address) == c.XMLBase() && uri.Scheme(address) == "" {
			c.Report(feed.PoorlySupported, "the href of <%s> is the same as its xml:base, so strictly it means the feed itself", c.Name.Written).
				Hint("Write the whole address.")
		}
	case feed.RelEnclosure:
		if !c.HasAttr(length) {
			c.Report(feed.MissingRecommended, "the enclosure's <%s> has no length", c.Name.Written).Hint("Give the file's size in bytes.")
		}
	default:
		isWord := name != "" && !strings.ContainsAny(name, ":/?#")
		switch {
		case !isWord:
			c.Check(rel.Name, check.Value{Type: schema.URL, Facets: &iri}, name)
		case !check.Accepts(schema.URL, &reference, name):
			c.Report(feed.BadValue, "the rel of <%s> is %.80q, which is not one word", c.Name.Written, name).Hint("Write one link for each relation.")
		case !strings.Contains(relations, " "+name+" "):
			c.Report(feed.Unregistered, "the rel of <%s> is %.80q, which is not a registered relation", c.Name.Written, name).
				Hint("Use one from IANA's list of link relations, or a whole URI of your own.")
		}
	}
}

// relations are those in IANA's registry that have a use in a feed.
const relations = " self hub replies edit edit-media next previous prev first last current prev-archive next-archive license" +
	" payment search service about appendix archives author bookmark canonical chapter cite-as collection contents copyright" +
	" describedby describes disclosure duplicate enclosure external glossary help icon index item latest-version me monitor" +
	" nofollow original predecessor-version preview privacy-policy profile section start stylesheet subsection" +
	" successor-version tag terms-of-service type up version-history webmention working-copy working-copy-of "
