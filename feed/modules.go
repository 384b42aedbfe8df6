package feed

import "time"

// Modules holds what a Head or an Entry says beyond its format's core. A
// module that the document does not use is nil.
type Modules struct {
	DublinCore *DublinCore `json:"dublin_core,omitempty"`
	Media      *Media      `json:"media,omitempty"`
	ITunes     *ITunes     `json:"itunes,omitempty"`
	Podcast    *Podcast    `json:"podcast,omitempty"`
	// Extensions are the elements that have no field, in document order.
	Extensions []Element `json:"extensions,omitempty"`
}

// Extension returns the first of the Extensions with the namespace and name, or nil.
func (m *Modules) Extension(space, name string) *Element { return find(m.Extensions, space, name) }

// An Element is an XML element that Sheaf has no field for.
type Element struct {
	// Space is the namespace's URI, and Prefix what the document called it.
	Space  string `json:"space,omitempty"`
	Prefix string `json:"prefix,omitempty"`
	Name   string `json:"name"`
	Attrs  []Attr `json:"attrs,omitempty"`
	// Text is the element's own text, trimmed, without that of its children.
	Text     string    `json:"text,omitempty"`
	Children []Element `json:"children,omitempty"`
}

// JSONSpace is the Space of a JSON Feed extension, whose Name is its key and
// whose Text is its value in JSON.
const JSONSpace = "https://jsonfeed.org/version/1.1#extension"

// An Attr is an attribute of an [Element].
type Attr struct {
	Space  string `json:"space,omitempty"`
	Prefix string `json:"prefix,omitempty"`
	Name   string `json:"name"`
	Value  string `json:"value"`
}

// Tag returns the element's name as written, in angle brackets, for a message.
func (e *Element) Tag() string {
	if e.Prefix == "" {
		return "<" + e.Name + ">"
	}
	return "<" + e.Prefix + ":" + e.Name + ">"
}

// Child returns the first child with the namespace and name, or nil.
func (e *Element) Child(space, name string) *Element { return find(e.Children, space, name) }

// Attr returns the value of the first attribute with the name, or "".
func (e *Element) Attr(name string) string {
	for _, a := range e.Attrs {
		if a.Name == name {
			return a.Value
		}
	}
	return ""
}

func find(elements []Element, space, name string) *Element {
	for i := range elements {
		if e := &elements[i]; e.Space == space && e.Name == name {
			return e
		}
	}
	return nil
}

// DublinCore holds the fifteen Dublin Core elements and the usual dates of its
// terms. They also fill the core fields that the document leaves empty.
type DublinCore struct {
	Title        string    `json:"title,omitempty"`
	Creators     []string  `json:"creators,omitempty"`
	Subjects     []string  `json:"subjects,omitempty"`
	Description  string    `json:"description,omitempty"`
	Publisher    string    `json:"publisher,omitempty"`
	Contributors []string  `json:"contributors,omitempty"`
	Date         time.Time `json:"date,omitzero"`
	Type         string    `json:"type,omitempty"`
	Format       string    `json:"format,omitempty"`
	Identifiers  []string  `json:"identifiers,omitempty"`
	Source       string    `json:"source,omitempty"`
	Language     string    `json:"language,omitempty"`
	Relations    []string  `json:"relations,omitempty"`
	Coverage     string    `json:"coverage,omitempty"`
	Rights       string    `json:"rights,omitempty"`
	Created      time.Time `json:"created,omitzero"`
	Issued       time.Time `json:"issued,omitzero"`
	Modified     time.Time `json:"modified,omitzero"`
}
