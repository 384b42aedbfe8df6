// Package xmlread walks a document by its format's schema, and reads elements
// as the values of the model. Each method that reads an element is called at its
// start tag, and consumes it through its end tag.
package xmlread

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
	"github.com/sheaf-feeds/sheaf/internal/syntax/xmlscan"
)

// A Reader is a scanner that knows a format.
type Reader struct {
	*xmlscan.Scanner

	doc *input.Doc
	// levels[n] describes the open element at depth n; levels[0] the document.
	levels []level
	home   home
	strays strays
	parts  parts
	out    []byte // for text that spans several tags
}

type level struct {
	base  string
	space ns.Space
	// schema is set while the element's children are being read by it.
	schema      *schema.Element
	hasChildren bool
}

// home says which names belong to the format itself.
type home struct {
	space   ns.Space
	prefix  string
	uri     string
	aliases []ns.Space
}

// New returns a Reader at the start tag of the root, where s must be.
func New(doc *input.Doc, s *xmlscan.Scanner) *Reader {
	const usualDepth = 8
	r := &Reader{Scanner: s, doc: doc, levels: make([]level, 1, usualDepth)}
	r.levels[0].base = doc.Base
	r.Adopt(s.Name.Space)
	r.enter()
	return r
}

// Adopt is called at the root. It makes the format's own elements read as those of
// space however the document names them: in no namespace, like the root, or in
// one of the aliases.
func (r *Reader) Adopt(space ns.Space, aliases ...ns.Space) {
	r.home = home{space: space, prefix: string(r.Name.Prefix()), uri: r.Name.URI, aliases: aliases}
}

// AdoptOnly is Adopt for a root that is not itself of the format, as rdf:RDF is not.
func (r *Reader) AdoptOnly(space ns.Space, aliases ...ns.Space) {
	r.home = home{space: space, aliases: aliases}
}

// Within is Adopt for just the current element, which read consumes.
func (r *Reader) Within(space ns.Space, read func()) {
	outer := r.home
	r.Adopt(space)
	read()
	r.home = outer
}

// Refuse makes the document fail as one of no known format.
func (r *Reader) Refuse(why string) { r.doc.Fail(fmt.Errorf("%w: %s", feed.ErrUnknownFormat, why)) }

// Doc returns the document that is being read.
func (r *Reader) Doc() *input.Doc { return r.doc }

// ReportAt tells of a repair at a position that was noted earlier.
func (r *Reader) ReportAt(code feed.Code, at input.Position, format string, args ...any) {
	r.doc.ReportAt(code, at, format, args...)
}

// Space returns the namespace of the current start tag, after [Reader.Adopt].
func (r *Reader) Space() ns.Space { return r.levels[r.Depth()].space }

// AtHome reports whether the current start tag is in the format's own namespace.
func (r *Reader) AtHome() bool { return r.Space() == r.home.space }

func (r *Reader) adopted() ns.Space {
	n := &r.Name
	if n.Space == ns.None || n.Space == r.home.space || slices.Contains(r.home.aliases, n.Space) ||
		n.URI == r.home.uri && string(n.Prefix()) == r.home.prefix {
		return r.home.space
	}
	return n.Space
}

// Is reports whether the current start tag is of the kind e.
func (r *Reader) Is(e *schema.Element) bool {
	return r.Space() == e.Space && schema.SameName(r.Name.Local, e.Name)
}

// next moves to the next tag, and reports whether it is a start tag.
func (r *Reader) next() bool {
	if !r.Next() {
		return false
	}
	r.enter()
	return true
}

func (r *Reader) enter() {
	depth := r.Depth()
	base := r.levels[depth-1].base
	for i := range r.Attrs {
		if a := &r.Attrs[i]; a.Space == ns.XML && string(a.Local) == "base" {
			if resolved := uri.Resolve(base, string(a.Value)); len(resolved) <= input.MaxInherited {
				base = resolved
			} else {
				r.Report(feed.BadValue, "xml:base is over %d bytes long; ignored", input.MaxInherited)
			}
		}
	}
	r.levels = append(r.levels[:depth], level{})
	l := &r.levels[depth] // filled in place, since a copy costs as much as all the rest
	l.base, l.space = base, r.adopted()
}

// Children yields each child of the current element, a parent, as its kind in
// the schema, or nil. What the loop leaves unread of a child is skipped.
func (r *Reader) Children(parent *schema.Element) iter.Seq[*schema.Element] {
	return func(yield func(*schema.Element) bool) {
		depth := r.Depth()
		r.levels[depth].schema = parent
		for r.next() {
			kind := parent.Child(r.Space(), r.Name.Local)
			if kind == nil && (r.endsUnclosed(false) || r.atEntry() && r.isEntry(r.levels[depth]) && r.CloseNamesake()) {
				return
			}
			r.levels[depth].hasChildren = true
			if kind != nil || !r.readStray() {
				before := r.holdPart()
				if !yield(kind) {
					return
				}
				r.releaseEntry(before)
			}
			if r.Depth() > depth {
				r.skipTo(depth)
			}
		}
	}
}

func (r *Reader) skipTo(depth int) {
	for r.Depth() > depth {
		if r.next() && (r.Depth() > depth+2 || !r.endsUnclosed(true)) {
			r.readStray()
		}
	}
}

// endsUnclosed is called at a start tag that its element does not expect. If
// the tag would suit the element's parent, and the element has no end tag, it
// closes the element there. A leaf expects no module's elements either.
func (r *Reader) endsUnclosed(leaf bool) bool {
	depth := r.Depth()
	outer := r.levels[depth-2].schema
	if outer == nil {
		return false
	}
	space := r.Space()
	isModule := space > ns.XHTML && space != r.home.space && space != r.levels[depth-1].space
	if r.strays.kind != nil && schema.SameName(r.Name.Written, r.strays.kind.Name) {
		space = r.strays.kind.Space // whatever default namespace the unclosed element has
	}
	return (leaf && isModule || outer.Index(space, r.Name.Local) >= 0) && r.CloseUnclosed()
}

// inner moves to the next tag inside the leaf at depth. It returns false at the
// leaf's end tag, where r.Text is still the text before it.
func (r *Reader) inner(depth int) (isStart, ok bool) {
	if r.next() && (r.Depth() > depth+1 || !r.endsUnclosed(true)) {
		return true, true
	}
	return false, r.Depth() >= depth
}

// Base returns the address against which the current start tag's URLs resolve.
func (r *Reader) Base() string { return r.levels[r.Depth()].base }

// XMLBase returns Base if the document has a say in it, and otherwise "".
func (r *Reader) XMLBase() string {
	if base := r.Base(); base != r.doc.Base {
		return base
	}
	return ""
}

// LookupAttr returns the current start tag's attribute of the kind, trimmed.
// The name matches in any letter case, and a missing or needless prefix is forgiven.
func (r *Reader) LookupAttr(kind *schema.Attr) (value []byte, ok bool) {
	for i := range r.Attrs {
		a := &r.Attrs[i]
		if len(a.Local) != len(kind.Name) || !schema.SameName(a.Local, kind.Name) {
			continue
		}
		if a.Space == kind.Space {
			return bytes.TrimSpace(a.Value), true
		}
		if kind.Space != ns.XML && (a.Space == ns.None || a.Space == r.Name.Space) {
			value, ok = bytes.TrimSpace(a.Value), true
		}
	}
	return value, ok
}

// Attr returns the current start tag's attribute of the kind, trimmed, or "".
func (r *Reader) Attr(kind *schema.Attr) string {
	if value, _ := r.LookupAttr(kind); len(value) > 0 {
		return r.doc.String(value)
	}
	return ""
}

// AttrURL returns an attribute as a resolved URL, or "" if it is absent or empty.
func (r *Reader) AttrURL(kind *schema.Attr) string { return resolve(r.Base(), r.Attr(kind)) }

func resolve(base, ref string) string {
	if ref == "" || base == "" {
		return ref
	}
	return uri.Resolve(base, ref)
}

// Lang is xml:lang.
var Lang = &schema.Attr{Space: ns.XML, Name: "lang", Type: schema.Language}
