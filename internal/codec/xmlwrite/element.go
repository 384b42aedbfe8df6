package xmlwrite

import (
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
)

// Element writes an element that has no field in the model. A format allows only
// those of other vocabularies, so one in no namespace, or in the core of some
// format, is left out.
func (w *Writer) Element(e *feed.Element) {
	switch space := ns.Lookup(e.Space); {
	case e.Space == feed.JSONSpace:
		w.Change(e.Tag(), output.NoPlace)
	case space == ns.Atom, space == ns.Atom03, space == ns.RSS090, space == ns.RSS10:
		w.Change(e.Tag(), output.NoPlace)
	case space == ns.None, space == w.home:
		w.Change(e.Tag(), "left out: the format allows unknown elements only in a namespace of their own")
	default:
		w.beginChild()
		w.appendElement(e, w.depth(), w.homeURI != "")
	}
}

// appendElement writes e at a depth. hasDefault says that a default namespace is
// in force, which a child in no namespace must undo.
func (w *Writer) appendElement(e *feed.Element, depth int, hasDefault bool) {
	if !check.IsName(e.Name) {
		w.Change(e.Tag(), "left out: that is not a name in XML")
		return
	}
	if depth <= w.Flat {
		w.newLine(depth)
	}
	w.tag++
	prefix := ""
	if e.Space != "" {
		b := w.foreign(e.Space, e.Prefix)
		w.Buf = append(append(append(w.Buf, '<'), b.prefix...), e.Name...)
		prefix = w.declare(b)
	} else if w.Buf = append(append(w.Buf, '<'), e.Name...); hasDefault {
		w.Buf, hasDefault = append(w.Buf, ` xmlns=""`...), false
	}
	w.Attrs(e.Attrs)
	if e.Text == "" && len(e.Children) == 0 {
		w.Buf = append(w.Buf, "/>"...)
		return
	}
	w.Buf = append(w.Buf, '>')
	w.escape(e.Text, inText)
	for i := range e.Children {
		w.appendElement(&e.Children[i], depth+1, hasDefault)
	}
	if len(e.Children) > 0 && depth < w.Flat {
		w.newLine(depth)
	}
	w.Buf = append(append(append(append(w.Buf, "</"...), prefix...), e.Name...), '>')
}

// Attrs adds attributes that have no field in the model to the element just started.
func (w *Writer) Attrs(attrs []feed.Attr) {
	seen := map[[2]string]bool{}
	for _, a := range attrs {
		prefix := ""
		if a.Space != "" {
			prefix = w.declare(w.foreign(a.Space, a.Prefix))
		}
		if name := [2]string{prefix, a.Name}; seen[name] || !check.IsName(a.Name) || name == [2]string{"", "xmlns"} {
			w.Change("attributes", "left out: the name is repeated, or not one in XML")
		} else {
			seen[name] = true
			w.appendAttr(prefix, a.Name, a.Value)
		}
	}
}
