package ocs

import (
	"bytes"
	"sync"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
)

// eitherRoot has the directory of both versions.
var eitherRoot = sync.OnceValue(func() *schema.Element {
	return schema.Parent(ns.RDF, root.Name, directory.Optional(), channel.Many(), withBareAbout(directory04).Optional())
})

// withBareAbout returns version 0.4's table for e, in which about has no prefix.
func withBareAbout(e *schema.Element) *schema.Element {
	if len(e.Children) == 0 {
		return e
	}
	bare := schema.Parent(e.Space, e.Name)
	bare.Attrs = []*schema.Attr{{Name: about.Name, Type: about.Type, Facets: schema.Is(schema.Relative)}}
	for _, child := range e.Children {
		child.Element = withBareAbout(child.Element)
		bare.Children = append(bare.Children, child)
	}
	return bare
}

// Check checks the document whose root c is at.
func Check(c *check.Checker, _ feed.Format) {
	c.Growing = true // only parts of the specifications survive
	c.RequireNamespace(ns.RDF, ns.RDF.URI())
	c.Adopt("", ns.None)
	c.Modules = check.Modules{ns.OCS: {Space: ns.OCS}}
	c.Root(root)

	var sites check.Set
	var members []reference
	c.Special = func(kind *schema.Element) {
		switch kind {
		case member:
			id, _ := c.Attr(module.Resource)
			members = append(members, reference{id, c.Here()})
		case channel:
			if id, ok := c.Attr(about); ok && !sites.Add(id) {
				c.Report(feed.RepeatedValue, "an earlier channel also has the rdf:about %.80q", id).Hint("Put all of a site's formats in one channel.")
			}
		case image, format04, contentType, updatePeriod, updateFrequency, updateBase, language:
			checkIfGiven(c, kind)
		}
	}
	for kind := range c.Children(eitherRoot(), 0) {
		if kind.Name == directory04.Name {
			c.Report(feed.ObsoleteVersion, "OCS 0.4 was replaced by OCS 0.5").Hint("Convert it: sheaf convert --to ocs, or --to opml.")
		}
	}
	if c.Count(directory04) == 0 {
		c.Require(directory)
	}
	for _, m := range members {
		if !sites.Has(m.id) && !c.Cut {
			c.Add(m.at, feed.DanglingReference, "the directory lists %.80q, but no <channel> has that rdf:about", m.id)
		}
	}
}

type reference struct {
	id string
	at check.Spot
}

// checkIfGiven checks a value that writers leave empty when they have none. A
// schedule's base has no zone.
func checkIfGiven(c *check.Checker, kind *schema.Element) {
	text, ok := c.Bytes()
	if value := string(bytes.TrimSpace(text)); ok && value != "" && (kind != updateBase || !check.Accepts(kind.Type, &kind.Facets, value+"Z")) {
		c.Check("", check.Value{Type: kind.Type, Facets: &kind.Facets}, value)
	}
}
