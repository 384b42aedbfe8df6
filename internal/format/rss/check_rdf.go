package rss

import (
	"bytes"
	"sync"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
)

var (
	parseType = &schema.Attr{Space: ns.RDF, Name: "parseType"}
	// RSS 1.0's specification itself leaves the prefix off a member's resource.
	memberResource = &schema.Attr{Space: ns.RDF, Name: module.Resource.Name, Type: schema.URL, Facets: about.Facets}
	bareResource   = &schema.Attr{Name: module.Resource.Name, Type: schema.URL, Facets: about.Facets}

	rdf090 = sync.OnceValue(func() *schema.Element {
		return schema.Parent(ns.RDF, rdfRoot.Name,
			schema.Parent(ns.None, channel.Name, title.Once(), link.Once(), description.Once()).Once(),
			schema.Parent(ns.None, image.Name, title.Once(), url.Once(), link.Once()).Optional(),
			schema.Parent(ns.None, item.Name, title.Once(), link.Once()).AtLeastOnce(),
			netscapeInput.Optional())
	})
	rdf10 = sync.OnceValue(func() *schema.Element {
		described := func(name string, children ...schema.Child) *schema.Element {
			return &schema.Element{Name: name, Attrs: []*schema.Attr{about}, Children: children}
		}
		pointer := func(name string) schema.Child { return leaf(name, schema.Empty, module.Resource).Optional() }
		members := schema.Parent(ns.RDF, seq.Name, schema.Leaf(ns.RDF, member.Name, schema.Empty, memberResource, bareResource).Many())
		return schema.Parent(ns.RDF, rdfRoot.Name,
			described(item.Name, title.Once(), link.Once(), description.Optional()).Many(),
			described(channel.Name, title.Once(), link.Once(), description.Once(),
				schema.Parent(ns.None, items.Name, members.Once()).Once(), pointer(image.Name), pointer(netscapeInput.Name)).Once(),
			described(image.Name, title.Once(), url.Once(), link.Once()).Optional(),
			described(netscapeInput.Name, textInput.Children...).Optional(),
			schema.Parent(ns.RDF, "Description").Many())
	})
)

// checkRDF checks RSS 0.90 and 1.0.
func (p *checker) checkRDF() {
	table, space := rdf10(), ns.RSS10
	if p.format == feed.RSS090 {
		table, space = rdf090(), ns.RSS090
	}
	p.Root(table)
	p.RequireNamespace(ns.RDF, ns.RDF.URI())
	p.Adopt(space.URI(), ns.None)
	p.Special, p.Nested = p.checkRDFElement, p.checkNode

	var listed *check.Set // nil until the channel has been read
	pointers, targets := map[string]said{}, map[string]said{}
	for kind := range p.Children(table, 0) {
		if kind.Space != ns.None {
			continue
		}
		switch kind.Name {
		case channel.Name:
			listed = p.checkRDFChannel(kind, pointers)
		case image.Name:
			p.note(targets, kind, about)
			p.checkImage(kind)
		case netscapeInput.Name:
			p.note(targets, kind, about)
			p.checkTextInput(kind)
		case item.Name:
			p.checkRDFItem(kind, listed)
		}
	}
	if p.format == feed.RSS10 {
		p.Recommend(item, "RSS 1.0 asks for one item at least.")
		p.checkPointers(pointers, targets)
	}
}

// note keeps an attribute of the current start tag under the name of its kind.
func (p *checker) note(notes map[string]said, kind *schema.Element, attr *schema.Attr) {
	value, _ := p.Attr(attr)
	notes[kind.Name] = said{value, p.Here()}
}

// checkPointers is sections 5.3.4 and 5.3.6 of RSS 1.0: the channel points at the
// image and the text input that the document has, and at no others.
func (p *checker) checkPointers(pointers, targets map[string]said) {
	for _, name := range [...]string{image.Name, netscapeInput.Name} {
		switch pointer, target := pointers[name], targets[name]; {
		case p.Cut, pointer.text == target.text:
		case target.text != "":
			p.Add(target.at, feed.Mismatch, "the channel does not point at the <%s> %.80q", name, target.text).
				Hint("In <channel>, write <" + name + "> with this address as its rdf:resource.")
		default:
			p.Add(pointer.at, feed.Mismatch, "no <%s> has the rdf:about %.80q", name, pointer.text).Hint("Add one after </channel>, or remove this.")
		}
	}
}

// checkRDFChannel returns the items that the channel lists, and notes what else it points at.
func (p *checker) checkRDFChannel(table *schema.Element, pointers map[string]said) *check.Set {
	listed := new(check.Set)
	for kind := range p.Children(table, schema.InHead) {
		switch {
		case kind.Space == ns.None && (kind.Name == image.Name || kind.Name == netscapeInput.Name):
			p.note(pointers, kind, module.Resource)
		case p.isDescribed():
		case kind == title, kind == link:
			p.read(channel, kind)
		case kind == description:
			p.read(channel, plainDescription)
		case kind.Space == ns.None && kind.Name == items.Name:
			for members := range p.Children(kind, 0) {
				for range p.Children(members, 0) {
					id, ok := p.Attr(bareResource)
					if !ok {
						p.RequireAttr(memberResource)
						id, _ = p.Attr(memberResource)
					}
					listed.Add(id)
				}
			}
		}
	}
	return listed
}

func (p *checker) checkRDFItem(table *schema.Element, listed *check.Set) {
	p.countItem()
	switch id, ok := p.Attr(about); {
	case !ok:
	case !p.ids.Add(id):
		p.Report(feed.RepeatedValue, "an earlier item also has the rdf:about %.80q", id)
	case listed != nil && !listed.Has(id):
		p.Report(feed.Mismatch, "the channel's <items> does not list %.80q", id).
			Hint("Add an <rdf:li> for it: readers that use RDF show only the items listed.")
	}
	for kind := range p.Children(table, schema.InEntry) {
		if (kind == title || kind == link) && !p.isDescribed() {
			p.Leaf(p.limited(item, kind))
		}
	}
}

// isDescribed reports whether the current start tag gives its value in RDF's own ways.
func (p *checker) isDescribed() bool { return p.HasAttr(parseType) || p.HasAttr(module.Resource) }

func (p *checker) checkRDFElement(kind *schema.Element) {
	switch {
	case kind == nil && (p.Name.Space == ns.None || p.Name.Space == ns.RSS10 || p.Name.Space == ns.RSS090):
		p.Report(feed.WrongNamespace, "<%s> is not in the namespace of RSS %s", p.Name.Written, number(p.format)).
			Hint(`On <rdf:RDF>, write exactly xmlns="` + ns.RSS10.URI() + `".`)
	case p.Depth() == 2 && (kind == nil || kind.Space == ns.RDF):
		p.checkNode()
	case kind != nil && kind.Space == ns.Trackback:
		p.RequireAttr(module.Resource)
		if address, ok := p.Attr(module.Resource); ok {
			p.Check("rdf:resource", check.Is(schema.URL, 0), address)
		}
		p.Skip()
	case kind == nil, kind.Type != schema.Empty && p.isDescribed():
		p.checkProperty()
	case kind.Space != ns.None:
		p.checkExtension(kind)
	}
}

// In RDF/XML, nodes and properties alternate. A node holds only properties, and
// a property holds text or one node.

func (p *checker) checkNode() {
	hasText := false
	for isStart := true; isStart; {
		isStart = p.Next()
		hasText = hasText || len(bytes.TrimSpace(p.Text)) > 0
		if isStart {
			p.checkProperty()
		}
	}
	if hasText {
		p.Report(feed.BadRDF, "<%s> stands where RDF has a node, which may hold no text", p.Written())
	}
}

func (p *checker) checkProperty() {
	if how, ok := p.Attr(parseType); how == "Resource" {
		p.checkNode()
		return
	} else if ok {
		p.Skip()
		return
	}
	values, hasText := 0, false
	if p.HasAttr(module.Resource) {
		values++
	}
	for isStart := true; isStart; {
		isStart = p.Next()
		if !hasText && len(bytes.TrimSpace(p.Text)) > 0 {
			hasText = true
			values++
		}
		if isStart {
			values++
			p.checkNode()
		}
	}
	if values > 1 {
		p.Report(feed.BadRDF, "<%s> stands where RDF has a property, which holds text, one element or an rdf:resource", p.Written()).
			Hint(`For several elements, add rdf:parseType="Resource"; for HTML, escape it.`)
	}
}
