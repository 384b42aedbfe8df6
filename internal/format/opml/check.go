package opml

import (
	"slices"
	"strings"
	"sync"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

var feedVersion = &schema.Attr{Name: "version", Type: schema.Text}

// wholeRoot adds what matters only to an outliner, and has no field in the model.
var wholeRoot = sync.OnceValue(func() *schema.Element {
	wholeHead := head.With(leaf("expansionState", schema.Integers).Optional(), leaf("vertScrollState", schema.Integer).Optional())
	for _, edge := range [...]string{"Top", "Left", "Bottom", "Right"} {
		wholeHead = wholeHead.With(leaf("window"+edge, schema.Integer).Where(schema.Is(schema.Signed)).Optional())
	}
	wholeOutline := &schema.Element{Name: outline.Name, Facets: schema.Is(schema.Extensible), Attrs: slices.Concat(outline.Attrs, []*schema.Attr{
		feedVersion, isComment, {Name: "isBreakpoint", Type: schema.Boolean},
	})}
	wholeOutline.Children = []schema.Child{wholeOutline.Many()}
	return &schema.Element{Name: root.Name, Attrs: root.Attrs, Children: []schema.Child{
		wholeHead.Once(), schema.Parent(ns.None, body.Name, wholeOutline.AtLeastOnce()).Once(),
	}}
})

// Check checks the document whose root c is at.
func Check(c *check.Checker, _ feed.Format) {
	c.RequireNamespace(ns.None, "", "http://opml.org/spec2", "http://www.opml.org/spec2")
	c.Root(wholeRoot())
	number, _ := c.Attr(version)
	if number == "1.0" || number == "1.1" {
		c.Report(feed.ObsoleteVersion, "OPML %s was replaced by OPML 2.0", number).Hint("Convert it: sheaf convert --to opml.")
	}
	c.Special = func(kind *schema.Element) {
		switch {
		case kind == ownerEmail:
			if text, ok := c.Bytes(); ok && !check.Accepts(schema.Contact, &kind.Facets, string(text)) {
				c.Check("", check.Is(kind.Type, 0), string(text))
			}
		case kind != nil && kind.Name == outline.Name:
			checkOutline(c, number == "2.0")
		}
	}
	c.Element(wholeRoot())
}

// checkOutline checks the attributes that an outline's type asks for. Version 1
// left types open; 2.0 wrote down what had become usual.
func checkOutline(c *check.Checker, isVersion2 bool) {
	switch written, _ := c.Attr(outlineType); strings.ToLower(written) {
	case typeFeed:
		c.RequireAttr(xmlURL)
		if !c.HasAttr(titleAttr) {
			c.Report(feed.MissingRecommended, "a feed's <%s> has no title", c.Name.Written).Hint("Repeat the text there: old readers look only at that.")
		}
	case typeLink, "include":
		if isVersion2 {
			c.RequireAttr(url)
		} else if !c.HasAttr(url) {
			c.Report(feed.MissingRecommended, "a link's <%s> has no url", c.Name.Written)
		}
	case "":
		if slices.ContainsFunc([]*schema.Attr{xmlURL, htmlURL, feedVersion, language}, c.HasAttr) {
			c.Report(feed.MissingRecommended, "<%s> has a feed's attributes but no type", c.Name.Written).Hint(`Add type="rss".`)
		} else if c.HasAttr(url) {
			c.Report(feed.MissingRecommended, "<%s> has a url but no type", c.Name.Written).Hint(`Add type="link".`)
		}
	default:
		c.Report(feed.Unregistered, "the type of <%s> is %.80q", c.Name.Written, written).
			Hint("Readers know rss, which stands for a feed of any format, link and include.")
	}
	if v, ok := c.Attr(feedVersion); ok && !slices.Contains([]string{"RSS", "RSS1", "RSS2", "scriptingNews"}, v) {
		c.Report(feed.Unregistered, "the version of <%s> is %.80q", c.Name.Written, v).Hint("Leave it out: readers tell a feed's version for themselves.")
	}
}
