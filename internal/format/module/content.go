package module

import (
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// Encoded is content:encoded, an entry's whole HTML.
var Encoded = schema.Leaf(ns.Content, "encoded", schema.HTML)

// Resource is rdf:resource, by which an element points at something.
var Resource = &schema.Attr{Space: ns.RDF, Name: "resource", Type: schema.URL, Required: true}

var (
	xhtmlBody = schema.Leaf(ns.XHTML, "body", schema.Markup)

	contentItems = schema.Parent(ns.Content, "items", contentBag.Once())
	contentBag   = schema.Parent(ns.RDF, "Bag", contentMember.Many())

	contentMember = schema.Parent(ns.RDF, "li", contentItem.Once())
	contentItem   = schema.Parent(ns.Content, "item", contentFormat.Once(), contentEncoding.Optional(), contentValue.Optional())

	contentFormat   = schema.Leaf(ns.Content, "format", schema.Empty, Resource)
	contentEncoding = schema.Leaf(ns.Content, "encoding", schema.Empty, Resource)
	contentValue    = schema.Leaf(ns.RDF, "value", schema.Markup, parseType)
	parseType       = &schema.Attr{Space: ns.RDF, Name: "parseType", Type: schema.Text}
)

// readContentItems returns the best of the versions in content:items: the first
// in HTML, or else the first in plain text.
func readContentItems(r *xmlread.Reader) string {
	var html, plain string
	var descend func(parent *schema.Element)
	descend = func(parent *schema.Element) {
		for kind := range r.Children(parent) {
			if kind == contentItem {
				switch format, value := readContentItem(r); {
				case format == "" || strings.Contains(format, "html"):
					xmlread.First(&html, value)
				case strings.Contains(format, "plain"):
					xmlread.First(&plain, markup.Escape(value))
				}
			} else if kind != nil {
				descend(kind)
			}
		}
	}
	descend(contentItems)
	xmlread.First(&html, plain)
	return html
}

func readContentItem(r *xmlread.Reader) (format, value string) {
	for kind := range r.Children(contentItem) {
		switch {
		case kind == contentFormat:
			format = strings.ToLower(r.Attr(Resource))
		case kind == contentValue && r.Attr(parseType) == "Literal":
			value = r.XHTML()
		case kind == contentValue:
			value = r.HTML()
		}
	}
	return format, value
}
