package atom

import (
	"sync"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
)

// feed03 is Atom 0.3, by draft-nottingham-atom-format-02.
var feed03 = sync.OnceValue(func() *schema.Element {
	needed := func(a *schema.Attr) *schema.Attr {
		return &schema.Attr{Name: a.Name, Type: a.Type, Required: true, Facets: a.Facets}
	}
	text := func(name string, attrs ...*schema.Attr) *schema.Element {
		return leaf(name, schema.Construct, append(attrs, linkType, mode)...)
	}
	people := []schema.Child{name.Once(), email.Optional(), personURL.Optional()}
	shared := []schema.Child{
		text(title.Name).Once(), leaf(link.Name, schema.Empty, href, needed(rel), needed(linkType), linkTitle).Many(),
		modified.Once(), id.Optional(),
		schema.Parent(ns.Atom, author.Name, people...).Optional(), schema.Parent(ns.Atom, contributor.Name, people...).Many(),
	}
	entry03 := schema.Parent(ns.Atom, entry.Name, shared...).With(
		issued.Once(), leaf("created", schema.W3CDate).Optional(), text(summary.Name).Optional(), text(content.Name, rel).Many())
	root := schema.Parent(ns.Atom, feed10.Name, shared...).With(
		entry03.Many(), text(tagline.Name).Optional(), text(copyright.Name).Optional(), text("info").Optional(),
		leaf(generator.Name, schema.Text, &schema.Attr{Name: "url", Type: schema.URL}, version).Optional())
	root.Attrs = []*schema.Attr{{Name: version.Name, Type: schema.Text, Required: true, Facets: schema.OneOf("0.3")}}
	return root
})

func check03(c *check.Checker) {
	c.RequireNamespace(ns.Atom, ns.Atom03.URI())
	c.Report(feed.ObsoleteVersion, "Atom 0.3 was replaced by Atom 1.0 in 2005").Hint("Convert it: sheaf convert --to atom.")
	c.Special = func(kind *schema.Element) {
		switch {
		case kind == issued:
			// Only here is the zone optional.
			if text, ok := c.Bytes(); ok && !check.Accepts(kind.Type, &kind.Facets, string(text)+"Z") {
				c.Check("", check.Value{Type: kind.Type, Facets: &kind.Facets}, string(text))
			}
		case kind != nil && kind.Type == schema.Construct:
			checkText03(c, kind)
		default:
			module.Check(c, kind)
		}
	}
	root := feed03()
	if schema.SameName(c.Name.Local, entry.Name) {
		root = root.Child(ns.Atom, c.Name.Local).Where(schema.Is(schema.Extensible))
	}
	c.Root(root)
	checkParent03(c, root, false)
}

// checkParent03 checks a feed or an entry, which have the same rules for links.
func checkParent03(c *check.Checker, parent *schema.Element, hasAuthor bool) {
	place := schema.InHead
	if parent.Name == entry.Name {
		place = schema.InEntry
	}
	var links links
	for kind := range c.Children(parent, place) {
		if kind.Space != ns.Atom {
			continue
		}
		switch kind.Name {
		case link.Name:
			links.add(c)
		case author.Name:
			hasAuthor = true
		case entry.Name:
			checkParent03(c, kind, hasAuthor)
		}
	}
	if links.alternates.Len() == 0 && !c.Cut {
		c.Report(feed.MissingElement, `<%s> has no link with rel="alternate"`, c.Written())
	}
	if place == schema.InEntry && !hasAuthor && !c.Cut {
		c.Report(feed.MissingElement, "<%s> has no <author>, and neither has the feed", c.Written())
	}
}

// checkAlternatives checks content that holds other content, which goes one level deep.
func checkAlternatives(c *check.Checker, kind *schema.Element) {
	if c.HasAttr(mode) {
		c.Report(feed.UnknownAttribute, "<%s> is %s, and so may have no mode", c.Name.Written, alternativesType).Hint("Give the mode of each part on that part.")
	}
	for part := range c.Children(schema.Parent(ns.Atom, kind.Name, kind.AtLeastOnce()), 0) {
		if mediaType, _ := c.Attr(linkType); part == kind && mediaType == alternativesType {
			c.Report(feed.BadMediaType, "<%s> is %s inside another", c.Name.Written, alternativesType).Hint("Put all the parts in the outer one.")
			c.Skip()
		}
	}
}

func checkText03(c *check.Checker, kind *schema.Element) {
	how, _ := c.Attr(mode)
	mediaType, _ := c.Attr(linkType)
	switch {
	case mediaType == alternativesType && kind.Name == content.Name:
		checkAlternatives(c, kind)
	case how == "base64":
		checkBase64(c)
	case how == "escaped" && mediaType == "text/html":
		c.HTML(&words)
	case how == "escaped":
		c.Bytes()
	default:
		c.Skip()
	}
}
