package schema

// Facets narrow a [Type]. Readers ignore them; the validator holds values to them.
type Facets struct {
	Traits Traits
	// OneOf lists the only values allowed.
	OneOf []string
	// Min and Max bound a number. A Max of 0 is no bound.
	Min, Max int
	// MaxLength is the most characters allowed. 0 is no bound.
	MaxLength int
}

// Traits are the facets that are either there or not.
type Traits uint16

// The traits.
const (
	// Exact allows no space around the value.
	Exact Traits = 1 << iota
	// Filled marks a value that is of no use when blank.
	Filled
	// Plain marks text that should hold no HTML.
	Plain
	// AnyCase lets OneOf match in any letter case.
	AnyCase
	// Signed lets a number be negative, down to -Max.
	Signed
	// Relative lets a URL be relative, and Unicode lets it be an IRI. Web
	// requires http or https.
	Relative
	Unicode
	Web
	// ID marks a URL that is an identifier, and so must be whole even as a URN.
	// The names of schemes, such as urn:simple, often are not.
	ID
	// Past marks a date that tells when something happened.
	Past
	// Extensible lets an element have attributes that its table does not list.
	Extensible
	// Mixed lets an element have text that means nothing, beside its children.
	Mixed
)

// Has reports whether f has the trait.
func (f *Facets) Has(t Traits) bool { return f.Traits&t != 0 }

// Is returns facets that are only traits.
func Is(t Traits) Facets { return Facets{Traits: t} }

// OneOf returns the facets of a closed list of values.
func OneOf(values ...string) Facets { return Facets{OneOf: values} }

// Between returns the facets of a number from low to high; a high of 0 is no bound.
func Between(low, high int) Facets { return Facets{Min: low, Max: high} }

// Where returns a copy of e with the facets.
func (e *Element) Where(f Facets) *Element {
	narrower := *e
	narrower.Facets = f
	return &narrower
}

// A Place is where in a feed a module's element may stand.
type Place uint8

// The places. A module's element with no Place may stand anywhere.
const (
	InHead Place = 1 << iota
	InEntry
)

// Only returns c confined to some places.
func (c Child) Only(p Place) Child {
	c.Place = p
	return c
}
