// Package bind ties XML elements to the model's structs. One declaration gives
// an element's schema, the code that reads it and the code that writes it, so a
// module declared this way survives a round trip by construction.
package bind

import (
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
)

// A Writer takes the parts of elements in document order.
type Writer interface {
	Start(*schema.Element)
	Attr(kind *schema.Attr, value string)
	Text(string)
	End()
	Element(*feed.Element)
}

// A Record is a kind of element that is held in a T.
type Record[T any] struct {
	*schema.Element
	attrs, children []Field[T] // children[i] is Element.Children[i]
	text, rest      *Field[T]
}

// A Field ties one attribute, the text or one kind of child to a part of a T.
type Field[T any] struct {
	attr   *schema.Attr
	child  schema.Child
	text   schema.Type
	facets schema.Facets // of the text
	// read returns false, having read nothing, if there is no room for the value.
	read  func(*xmlread.Reader, *T) bool
	write func(Writer, *T)
}

// Only confines a child to some places of a feed.
func (f Field[T]) Only(p schema.Place) Field[T] {
	f.child.Place = p
	return f
}

// Required makes a child one that must be there.
func (f Field[T]) Required() Field[T] {
	f.child.Required = true
	return f
}

// Repeating lets a child repeat although the field holds only the first.
func (f Field[T]) Repeating() Field[T] {
	f.child.Repeats = true
	return f
}

// NewRecord declares an element. It has either text or children, not both.
func NewRecord[T any](space ns.Space, name string, fields ...Field[T]) *Record[T] {
	rec := &Record[T]{Element: &schema.Element{Space: space, Name: name}}
	for _, f := range fields {
		switch {
		case f.attr != nil:
			rec.Attrs, rec.attrs = append(rec.Attrs, f.attr), append(rec.attrs, f)
		case f.child.Element != nil:
			rec.Children, rec.children = append(rec.Children, f.child), append(rec.children, f)
		case f.text != schema.Empty:
			rec.Type, rec.Facets, rec.text = f.text, f.facets, &f
		default:
			rec.rest = &f
		}
	}
	return rec
}

// Group declares elements that stand among another element's children, as a
// module's do.
func Group[T any](fields ...Field[T]) *Record[T] { return NewRecord(ns.None, "", fields...) }

// Leaf declares an element that holds one value.
func Leaf[V comparable](space ns.Space, name string, v Value[V]) *Record[V] {
	return NewRecord(space, name, Text(v, Self[V]))
}

// Self is the accessor of a record that is its one value.
func Self[V any](v *V) *V { return v }

// Read reads the current element into t.
func (rec *Record[T]) Read(r *xmlread.Reader, t *T) {
	if len(r.Attrs) > 0 {
		for i := range rec.attrs {
			rec.attrs[i].read(r, t)
		}
	}
	if rec.text != nil {
		rec.text.read(r, t)
		return
	}
	for range r.Children(rec.Element) {
		if !rec.ReadChild(r, &t) && rec.rest != nil {
			rec.rest.read(r, t)
		}
	}
}

// ReadChild reads the current element into *t, which it makes if need be. It
// returns false, having read nothing, if the element is no child of the record
// or repeats one that has room for a single value.
func (rec *Record[T]) ReadChild(r *xmlread.Reader, t **T) bool {
	i := rec.Index(r.Space(), r.Name.Local)
	if i < 0 {
		return false
	}
	if *t == nil {
		*t = new(T)
	}
	return rec.children[i].read(r, *t)
}

// Write writes t as the element.
func (rec *Record[T]) Write(w Writer, t *T) {
	w.Start(rec.Element)
	for i := range rec.attrs {
		rec.attrs[i].write(w, t)
	}
	if rec.text != nil {
		rec.text.write(w, t)
	}
	rec.WriteChildren(w, t)
	w.End()
}

// WriteChildren writes only the children of t, which may be nil.
func (rec *Record[T]) WriteChildren(w Writer, t *T) {
	if t == nil {
		return
	}
	for i := range rec.children {
		rec.children[i].write(w, t)
	}
	if rec.rest != nil {
		rec.rest.write(w, t)
	}
}
