// Package schema describes XML vocabularies. Each format declares its elements
// once, as values of this package; its reader, its writer and its checks all
// refer to those values.
package schema

import (
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
)

// An Element is one kind of element: its name, and what it may hold.
type Element struct {
	Space    ns.Space
	Name     string
	Type     Type
	Attrs    []*Attr
	Children []Child
	Facets
}

// An Attr is one kind of attribute.
type Attr struct {
	Space    ns.Space
	Name     string
	Type     Type
	Required bool
	Facets
}

// A Child is an element's place in its parent.
type Child struct {
	*Element
	Required, Repeats bool
	Place             Place
}

// Once makes e a child that must appear exactly once.
func (e *Element) Once() Child { return Child{Element: e, Required: true} }

// Optional makes e a child that may appear once.
func (e *Element) Optional() Child { return Child{Element: e} }

// Many makes e a child that may appear any number of times.
func (e *Element) Many() Child { return Child{Element: e, Repeats: true} }

// AtLeastOnce makes e a child that must appear, and may repeat.
func (e *Element) AtLeastOnce() Child { return Child{Element: e, Required: true, Repeats: true} }

// Index returns the place in e.Children of the child with the name in any
// letter case, or -1.
func (e *Element) Index(space ns.Space, name []byte) int {
	for i := range e.Children {
		if c := e.Children[i].Element; len(c.Name) == len(name) && c.Space == space && SameName(name, c.Name) {
			return i
		}
	}
	return -1
}

// Child returns the child with the name in any letter case, or nil.
func (e *Element) Child(space ns.Space, name []byte) *Element {
	if i := e.Index(space, name); i >= 0 {
		return e.Children[i].Element
	}
	return nil
}

// SameName reports whether a name in a document is the given one, in any letter case.
func SameName(written []byte, name string) bool {
	return len(written) == len(name) && written[0]|0x20 == name[0]|0x20 &&
		(string(written) == name || strings.EqualFold(string(written), name))
}

// A Type is the kind of value in an element's text or in an attribute.
type Type uint8

// The types of value. Empty is that of an element with no text of its own.
const (
	Empty Type = iota
	Text
	HTML
	// Markup is inline XML of another vocabulary.
	Markup
	// Construct is Atom's text, whose attributes say what it holds.
	Construct
	URL
	Email
	Language
	MediaType
	RFC822Date
	RFC3339Date
	W3CDate
	Integer
	Decimal
	Boolean
	// Duration is seconds, MM:SS or HH:MM:SS.
	Duration
	// Contact is RSS's email address, which may come with a name.
	Contact
	// PlayTime is a moment in a recording: seconds or H:MM:SS, with any fraction.
	PlayTime
	// Integers are separated by commas.
	Integers
)

// Leaf returns an element that holds only text.
func Leaf(space ns.Space, name string, t Type, attrs ...*Attr) *Element {
	return &Element{Space: space, Name: name, Type: t, Attrs: attrs}
}

// Parent returns an element that holds only other elements.
func Parent(space ns.Space, name string, children ...Child) *Element {
	return &Element{Space: space, Name: name, Children: children}
}

// With returns a copy of e that has more children.
func (e *Element) With(children ...Child) *Element {
	wider := *e
	wider.Children = slices.Concat(e.Children, children)
	return &wider
}
