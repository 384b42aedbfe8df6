package module

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

// Check applies the rules that the modules' tables cannot say. It is a
// [check.Checker.Special].
func Check(c *check.Checker, kind *schema.Element) {
	if kind == nil {
		return
	}
	switch kind.Space {
	case ns.Media:
		checkMedia(c, kind)
	case ns.ITunes:
		checkITunes(c, kind)
	case ns.Podcast:
		checkPodcast(c, kind)
	case ns.WFW:
		if kind.Name == "commentRSS" {
			c.Report(feed.Deprecated, "<%s> is an old spelling, which some readers do not know", c.Written()).Hint("Write commentRss.")
		}
	}
}

// attr returns the value of the current start tag's attribute of the name.
func attr(c *check.Checker, name string) string {
	value, _ := c.Attr(&schema.Attr{Name: name})
	return value
}

func checkPodcast(c *check.Checker, kind *schema.Element) {
	switch kind.Name {
	case "guid":
		if id, ok := c.Leaf(kind); ok && !check.IsUUID(id) {
			c.Report(feed.BadID, "<%s> is %.80q, which is not a UUID", c.Written(), id).
				Hint("Make a version 5 UUID from the feed's address, once, and keep it when the feed moves.")
		}
	case "images":
		c.Report(feed.Deprecated, "<%s> has been withdrawn", c.Written()).Hint("Use one <podcast:image> for each picture.")
	}
}

func checkMedia(c *check.Checker, kind *schema.Element) {
	switch kind.Name {
	case mediaGroup.Name:
		checkMediaChildren(c, kind)
		if c.Count(mediaContent.Element) < 2 && !c.Cut {
			c.Report(feed.MissingElement, "<%s> has fewer than two <media:content>", c.Written()).
				Hint("A group is for several versions of one thing. Move its children up into the entry.")
		}
	case mediaContent.Name:
		hasURL := c.HasAttr(&schema.Attr{Name: "url"})
		checkMediaChildren(c, kind)
		// The player may also be that of the group, the entry or the feed, and come later.
		if !hasURL && c.Count(mediaPlayer.Element) == 0 && !c.Cut {
			c.Report(feed.MissingRecommended, "<%s> has neither a url nor a <media:player> of its own", c.Written()).
				Hint("Add one, unless an element around it has the player.")
		}
	case "title", "description", "text":
		if attr(c, "type") == "html" {
			c.HTML(&kind.Facets)
		} else {
			c.Leaf(kind.Where(schema.Is(schema.Plain)))
		}
	case mediaCredit.Name:
		if role := attr(c, "role"); role != strings.ToLower(role) {
			c.Report(feed.BadValue, "the role of <%s> is %.80q, which has capitals", c.Written(), role).Hint("Write roles in small letters.")
		}
	case mediaRating.Name:
		checkRating(c, kind)
	case mediaRestriction.Name:
		checkRestriction(c, kind)
	case "hash":
		checkHash(c, kind)
	case "adult":
		c.Report(feed.Deprecated, "<%s> has been withdrawn", c.Written()).Hint("Use <media:rating>.")
	}
}

// checkMediaChildren allows one default version, and one hash by each algorithm.
func checkMediaChildren(c *check.Checker, parent *schema.Element) {
	var algorithms check.Set
	defaults := 0
	for kind := range c.Children(parent, 0) {
		switch {
		case kind == mediaContent.Element && strings.EqualFold(attr(c, "isDefault"), "true"):
			if defaults++; defaults > 1 {
				c.Report(feed.Redundant, "an earlier <%s> of the group is the default too", c.Written()).Hint("Keep isDefault on one.")
			}
		case kind.Space == ns.Media && kind.Name == "hash" && !algorithms.Add(cmp.Or(attr(c, hashAlgorithm.Name), "md5")):
			c.Report(feed.Redundant, "an earlier <%s> has the same algo", c.Written()).Hint("Keep one.")
		}
	}
}

func checkHash(c *check.Checker, kind *schema.Element) {
	size, algorithm := 16, "md5"
	if a, _ := c.Attr(hashAlgorithm); a == "sha-1" {
		size, algorithm = 20, a
	}
	text, ok := c.Leaf(kind)
	if sum, err := hex.DecodeString(text); ok && (err != nil || len(sum) != size) {
		c.Report(feed.BadValue, "<%s> is %.80q, which is not a hash by %s", c.Written(), text, algorithm).
			Hint("Write 32 hexadecimal digits for md5, or 40 for sha-1.")
	}
}

func checkRating(c *check.Checker, kind *schema.Element) {
	var ratings []string
	switch attr(c, "scheme") {
	case "", "urn:simple":
		ratings = []string{"adult", "nonadult"}
	case "urn:mpaa":
		ratings = []string{"g", "pg", "pg-13", "r", "nc-17", "m", "x"}
	case "urn:v-chip":
		ratings = []string{"tv-y", "tv-y7", "tv-y7-fv", "tv-g", "tv-pg", "tv-14", "tv-ma"}
	case "urn:icra":
		if text, ok := c.Leaf(kind); ok && !isICRA(text) {
			c.Report(feed.BadValue, "<%s> is %.80q, which is not an ICRA label", c.Written(), text).
				Hint("Write it like r (cz 1 lz 1 nz 1 oz 1 vz 1).")
		}
		return
	}
	c.Leaf(kind.Where(schema.Facets{OneOf: ratings, Traits: schema.AnyCase}))
}

// isICRA reports whether text is a list of ICRA's descriptors, each set to 0 or 1.
// A descriptor's first letter is its topic: chat, language, nudity, sex, violence,
// other, or context.
func isICRA(text string) bool {
	list, opened := strings.CutPrefix(text, "r (")
	list, closed := strings.CutSuffix(list, ")")
	for pair := range slices.Chunk(strings.Fields(list), 2) {
		if len(pair) != 2 || len(pair[0]) != 2 || strings.IndexByte("clnsvox", pair[0][0]) < 0 || pair[1] != "0" && pair[1] != "1" {
			return false
		}
	}
	return opened && closed
}

func checkRestriction(c *check.Checker, kind *schema.Element) {
	of := attr(c, "type")
	text, ok := c.Leaf(kind)
	if !ok || text == "all" || text == "none" {
		return
	}
	for value := range strings.FieldsSeq(text) {
		switch of {
		case "":
			c.Report(feed.MissingAttribute, "<%s> has a list but no type attribute", c.Written()).Hint(`Add type="country" or type="uri".`)
			return
		case "uri":
			c.Check("", check.Is(schema.URL, 0), value)
		case "country":
			if region, err := language.ParseRegion(value); err != nil || len(value) != 2 || !region.IsCountry() {
				c.Report(feed.BadValue, "<%s> has %.80q, which is not a country's code", c.Written(), value).
					Hint("Write the two letters of ISO 3166, with spaces between countries.")
			}
		}
	}
}
