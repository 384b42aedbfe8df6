// Package xmlwrite writes XML by a format's schema. What it writes is
// well-formed whatever the text, and each value obeys its element's type: one
// that does not is mended or left out, and reported.
package xmlwrite

import (
	"slices"

	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

// A Writer appends elements to a document.
type Writer struct {
	*output.Doc
	// Flat is the depth past which elements stay on their parent's line.
	Flat int

	open []frame
	// outer is the number of elements around the entries, until Begin opens them.
	outer int
	inTag bool // the last start tag still lacks its ">"
	// attrs and children name what the open elements that are checked have so far.
	attrs    []*schema.Attr
	children []*schema.Element
	excerpt  []byte // what Pruned is checking
	namespaces
}

type frame struct {
	kind        *schema.Element
	hasChildren bool
	// A checked element is taken back to start if it turns out faulty.
	checked, faulty        bool
	start, attrs, children int
	wasInTag, hadSiblings  bool
}

// New returns a Writer whose entries lie inside outer elements. The elements of
// the space home are written without a prefix, in the namespace homeURI.
func New(d *output.Doc, home ns.Space, homeURI string, outer int) *Writer {
	const deepest = 32
	return &Writer{Doc: d, Flat: deepest, outer: outer, namespaces: namespaces{home: home, homeURI: homeURI}}
}

// Root writes the start of the document: its prolog, with any doctype, and the
// root, to which fill adds attributes and the children that precede the entries.
// It leaves open the elements that the entries lie in. Unless all the entries
// are known, the namespaces that they are likely to use are declared too.
func (w *Writer) Root(doctype string, root *schema.Element, likely []ns.Space, fill func()) {
	inner := w.open
	w.open, w.outer, w.inTag = nil, 0, false
	w.Buf = append(append(w.Buf, `<?xml version="1.0" encoding="UTF-8"?>`...), doctype...)
	w.Open(root)
	afterName := len(w.Buf)
	fill()
	w.endTag()
	if !w.Ended {
		for _, space := range likely {
			w.known(space)
		}
	}
	w.Buf = slices.Insert(w.Buf, afterName, w.rootDeclarations()...)
	w.open[len(w.open)-1].hasChildren = true
	w.open = append(w.open, inner...)
}

// Close ends all the open elements, and with them the document.
func (w *Writer) Close() {
	for len(w.open) > 0 {
		w.End()
	}
	w.Buf = append(w.Buf, '\n')
}

// Open starts an element whose caller sees to it that it has what it requires.
func (w *Writer) Open(kind *schema.Element) {
	w.startTag(kind)
	w.open = append(w.open, frame{kind: kind})
}

// Start starts an element that is left out whole if its text is refused, or if
// at its End it lacks an attribute or a child that it requires.
func (w *Writer) Start(kind *schema.Element) {
	f := frame{kind: kind, checked: true, start: len(w.Buf), attrs: len(w.attrs), children: len(w.children), wasInTag: w.inTag}
	if n := len(w.open); n > 0 {
		f.hadSiblings = w.open[n-1].hasChildren
	}
	w.startTag(kind)
	w.open = append(w.open, f)
}

// End ends the element last started.
func (w *Writer) End() {
	f := &w.open[len(w.open)-1]
	w.open = w.open[:len(w.open)-1]
	if f.checked && !w.keeps(f) {
		w.Buf, w.inTag = w.Buf[:f.start], f.wasInTag
		if n := len(w.open); n > 0 {
			w.open[n-1].hasChildren = f.hadSiblings
		}
		return
	}
	if w.inTag {
		w.Buf, w.inTag = append(w.Buf, "/>"...), false
	} else {
		if f.hasChildren && w.depth() < w.Flat {
			w.newLine(w.depth())
		}
		w.appendEnd(f.kind)
	}
	w.noteChild(f.kind)
}

// keeps reports whether a checked element, now whole, may stay.
func (w *Writer) keeps(f *frame) bool {
	attrs, children := w.attrs[f.attrs:], w.children[f.children:]
	w.attrs, w.children = w.attrs[:f.attrs], w.children[:f.children]
	if f.faulty {
		return false
	}
	for _, a := range f.kind.Attrs {
		if a.Required && !slices.ContainsFunc(attrs, func(b *schema.Attr) bool { return b.Name == a.Name }) {
			w.Change(w.describe(f.kind), "left out: it needs a valid "+a.Name)
			return false
		}
	}
	for i := range f.kind.Children {
		c := &f.kind.Children[i]
		if c.Required && !slices.ContainsFunc(children, func(e *schema.Element) bool { return e.Name == c.Name }) {
			w.Change(w.describe(f.kind), "left out: it needs a valid "+w.describe(c.Element))
			return false
		}
	}
	return true
}

func (w *Writer) noteChild(kind *schema.Element) {
	if n := len(w.open); n > 0 && w.open[n-1].checked {
		w.children = append(w.children, kind)
	}
}

// Attr adds an attribute to the element just started. An empty value adds none.
func (w *Writer) Attr(kind *schema.Attr, value string) {
	if value == "" {
		return
	}
	f := &w.open[len(w.open)-1]
	fitted, note := output.Fit(kind.Type, &kind.Facets, value)
	if note != "" && (fitted != "" || !kind.Required || !f.checked) {
		w.Change(w.describe(f.kind)+" "+kind.Name, note)
	}
	if fitted != "" {
		w.AttrAsIs(kind, fitted)
	}
}

// AttrAsIs adds an attribute whose value is known to be right, even if empty.
func (w *Writer) AttrAsIs(kind *schema.Attr, value string) {
	prefix := ""
	if kind.Space != ns.None {
		prefix = w.declare(w.known(kind.Space))
	}
	w.appendAttr(prefix, kind.Name, value)
	if w.open[len(w.open)-1].checked {
		w.attrs = append(w.attrs, kind)
	}
}

func (w *Writer) appendAttr(prefix, name, value string) {
	w.Buf = append(append(append(append(w.Buf, ' '), prefix...), name...), `="`...)
	w.escape(value, inAttr)
	w.Buf = append(w.Buf, '"')
}

// Text gives the element just started its text.
func (w *Writer) Text(text string) {
	f := &w.open[len(w.open)-1]
	fitted, note := output.Fit(f.kind.Type, &f.kind.Facets, text)
	if note != "" {
		w.Change(w.describe(f.kind), note)
		f.faulty = fitted == ""
	}
	if fitted != "" {
		w.endTag()
		w.appendText(f.kind.Type, fitted)
	}
}

// PlainText gives the element just started a text that is known to be right.
func (w *Writer) PlainText(text string) {
	w.endTag()
	w.escape(text, inText)
}

// HTML gives the element just started some HTML as its text.
func (w *Writer) HTML(html string) {
	w.endTag()
	w.appendText(schema.HTML, html)
}

// Raw appends whole elements that were written aside; see [output.Doc.Divert].
func (w *Writer) Raw(elements []byte) {
	if len(elements) > 0 {
		w.beginChild()
		w.Buf = append(w.Buf, elements...)
	}
}

// Aside writes elements to side, as if they were children of the open element.
func (w *Writer) Aside(side *[]byte, write func()) {
	w.beginChild()
	w.Divert(side, write)
}

// Beside writes elements to side, as if they were siblings of the open element.
func (w *Writer) Beside(side *[]byte, write func()) {
	w.outer--
	w.Aside(side, write)
	w.outer++
}

func (w *Writer) depth() int { return w.outer + len(w.open) }

func (w *Writer) endTag() {
	if w.inTag {
		w.Buf, w.inTag = append(w.Buf, '>'), false
	}
}

func (w *Writer) beginChild() {
	w.endTag()
	if n := len(w.open); n > 0 {
		w.open[n-1].hasChildren = true
	}
}

// childLine returns the buffer, made ready for the start tag of a child.
func (w *Writer) childLine() []byte {
	buf, n := w.Buf, len(w.open)
	if w.inTag {
		buf, w.inTag = append(buf, '>'), false
	}
	if n > 0 {
		w.open[n-1].hasChildren = true
	}
	if depth := w.outer + n; depth <= w.Flat {
		return appendLine(buf, depth)
	}
	return buf
}

func (w *Writer) startTag(kind *schema.Element) {
	buf := append(w.childLine(), '<')
	w.inTag = true
	w.tag++
	if kind.Space == w.home {
		buf = append(buf, kind.Name...)
		w.Buf = buf
		return
	}
	b := w.known(kind.Space)
	w.Buf = append(append(buf, b.prefix...), kind.Name...)
	w.declare(b)
}

func (w *Writer) appendEnd(kind *schema.Element) {
	buf := w.Buf
	buf = append(buf, "</"...)
	if kind.Space != w.home {
		buf = append(buf, w.known(kind.Space).prefix...)
	}
	w.Buf = append(append(buf, kind.Name...), '>')
}

func (w *Writer) newLine(depth int) { w.Buf = appendLine(w.Buf, depth) }

func appendLine(buf []byte, depth int) []byte {
	// Copying a fixed length needs no call; the surplus is cut off again.
	const margin = "\n               "
	return append(buf, margin...)[:len(buf)+min(1+2*depth, len(margin))]
}

// describe returns an element's name for a message.
func (w *Writer) describe(kind *schema.Element) string {
	if kind.Space == w.home {
		return "<" + kind.Name + ">"
	}
	return "<" + kind.Space.Prefix() + ":" + kind.Name + ">"
}
