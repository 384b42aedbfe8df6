package check

import (
	"fmt"
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
	"github.com/sheaf-feeds/sheaf/internal/syntax/xmlscan"
)

// A Checker checks an XML document. As with a reader, each method that checks an
// element is called at its start tag, and consumes it through its end tag.
type Checker struct {
	*xmlscan.Scanner
	*Log

	// Modules are the vocabularies whose elements may stand among the format's.
	// Elements of any other namespace pass unchecked.
	Modules Modules
	// Special is offered every element that is about to be checked by its table
	// alone. The kind is nil for an element of an unknown vocabulary. Special
	// may report on the start tag, and may consume the element.
	Special func(kind *schema.Element)
	// Nested, if set, consumes the elements found in one that should hold text.
	Nested func()
	// Growing is set for a format whose specification may have names that its
	// tables lack, so that an unknown one is only a warning.
	Growing bool

	doc *input.Doc
	// levels[n] describes the open element at depth n; levels[0] the document.
	levels   []level
	at       int // the level of the current tag's element
	names    []byte
	seen     []seen
	homeURI  string
	home     ns.Space
	problems []*feed.Problem
}

// Modules gives each namespace's elements, as the children of a nameless one.
type Modules map[ns.Space]*schema.Element

type level struct {
	nameStart, nameEnd int
	seenStart          int // the kinds of its children so far start here in seen
	space              ns.Space
	base               string // from xml:base only
	kind               *schema.Element
	consumed           bool
}

type seen struct {
	kind  *schema.Element
	count int
}

// New returns a Checker that is not yet at any tag; see [Checker.Start].
func New(log *Log) *Checker { return &Checker{Log: log, levels: make([]level, 1, 8)} }

// Problem takes one of the scanner's repairs. It waits for the next tag, since
// it may be in that tag's attributes.
func (c *Checker) Problem(p *feed.Problem) { c.problems = append(c.problems, p) }

// Flush logs the waiting problems, each under the element that it is in.
func (c *Checker) Flush() {
	for _, p := range c.problems {
		n := c.at
		for n > 0 && c.startsAfter(n, p) {
			n--
		}
		c.AddProblem(p, c.name(n))
	}
	c.problems = c.problems[:0]
}

func (c *Checker) startsAfter(n int, p *feed.Problem) bool {
	at := c.doc.Marked(n - 1)
	return at.Line > p.Line || at.Line == p.Line && at.Column > p.Column
}

// Start puts c at the root's start tag, where s must be.
func (c *Checker) Start(doc *input.Doc, s *xmlscan.Scanner) {
	c.doc, c.Scanner = doc, s
	c.homeURI, c.home = s.Name.URI, s.Name.Space
	c.enter()
	c.checkProlog()
}

// Finish reads what is left of the document.
func (c *Checker) Finish() {
	for c.Depth() > 0 {
		c.Next()
	}
	c.at = 0
	c.Scanner.Finish()
}

// Adopt is called at the root. It makes the elements in the namespace uri those
// that the format's tables have in space.
func (c *Checker) Adopt(uri string, space ns.Space) {
	c.homeURI, c.home = uri, space
	c.levels[c.at].space = c.adopted()
}

// RequireNamespace adopts the root's namespace as space, and reports it unless
// it is exactly one of those wanted. The first is the one to recommend.
func (c *Checker) RequireNamespace(space ns.Space, wanted ...string) {
	switch got := c.Name.URI; {
	case slices.Contains(wanted, got):
	case wanted[0] == "":
		c.Report(feed.WrongNamespace, "<%s> must be in no namespace, but is in %.100q", c.Name.Written, got).
			Hint("Remove the xmlns attribute.")
	case got == "":
		c.Report(feed.WrongNamespace, "<%s> is in no namespace", c.Name.Written).Hint(`Add xmlns="` + wanted[0] + `".`)
	default:
		c.Report(feed.WrongNamespace, "<%s> is in the wrong namespace, %.100q", c.Name.Written, got).
			Hint(`Write exactly xmlns="` + wanted[0] + `".`)
	}
	c.Adopt(c.Name.URI, space)
}

func (c *Checker) adopted() ns.Space {
	switch n := &c.Name; {
	case n.URI == "" && n.Space == ns.Unknown: // its prefix is not declared
		return ns.Unknown
	case n.URI == c.homeURI:
		return c.home
	case n.Space == c.home:
		return ns.Unknown
	}
	return c.Name.Space
}

// Space returns the namespace of the current tag's element, after [Checker.Adopt].
func (c *Checker) Space() ns.Space { return c.levels[c.at].space }

// Address returns the document's own address, or "" if it is not known.
func (c *Checker) Address() string { return c.doc.Base }

// Doc returns the document being checked.
func (c *Checker) Doc() *input.Doc { return c.doc }

// XMLBase returns the xml:base in force, or "".
func (c *Checker) XMLBase() string { return c.levels[c.at].base }

// Resolve returns a reference in the current element, as absolute as can be known.
func (c *Checker) Resolve(ref string) string {
	if base := c.XMLBase(); base != "" {
		ref = uri.Resolve(base, ref)
	}
	return uri.Resolve(c.Address(), ref)
}

// Next moves to the next tag, and reports whether it is a start tag.
func (c *Checker) Next() bool {
	c.at = c.Depth()
	c.levels[c.at].consumed = true
	isStart := c.Scanner.Next()
	if len(c.Text) > 0 {
		c.checkCharacters(c.Text)
	}
	if isStart {
		c.enter()
	}
	if c.doc.Flush(); len(c.problems) > 0 {
		c.Flush()
	}
	return isStart
}

// maxName cuts a name, which each finding in its element would copy.
const maxName = 256

func (c *Checker) enter() {
	outer := &c.levels[c.at]
	c.names = append(c.names[:outer.nameEnd], c.Name.Written[:min(len(c.Name.Written), maxName)]...)
	l := level{nameStart: outer.nameEnd, nameEnd: len(c.names), seenStart: len(c.seen), space: c.adopted(), base: outer.base}
	c.at++
	c.levels = append(c.levels[:c.at], l)
	c.checkTag()
}

func (c *Checker) name(n int) string {
	return string(c.names[c.levels[n].nameStart:c.levels[n].nameEnd])
}

// Written returns the name of the current tag's element.
func (c *Checker) Written() string { return c.name(c.at) }

// RootName returns the name of the root, or "" if there is none.
func (c *Checker) RootName() string { return c.name(min(1, len(c.levels)-1)) }

// Here returns the spot of the current tag's element, for a finding that must wait.
func (c *Checker) Here() Spot { return c.spot(c.at) }

func (c *Checker) spot(n int) Spot { return Spot{c.doc.Marked(n - 1), c.name(n)} }

// Report makes a finding on the current tag's element.
func (c *Checker) Report(code feed.Code, format string, args ...any) Note {
	return c.reportOn(c.at, "", code, format, args...)
}

func (c *Checker) reportOn(n int, attr string, code feed.Code, format string, args ...any) Note {
	t := c.admit(findingKind{code, c.name(n), attr, format})
	if t == nil {
		return Note{}
	}
	return c.list(t, c.spot(n), code, fmt.Sprintf(format, args...))
}

// Attr returns the value of the current start tag's attribute of the kind.
func (c *Checker) Attr(kind *schema.Attr) (value string, ok bool) {
	if a := c.attr(kind); a != nil {
		return string(a.Value), true
	}
	return "", false
}

// HasAttr reports whether the current start tag has an attribute of the kind.
func (c *Checker) HasAttr(kind *schema.Attr) bool { return c.attr(kind) != nil }

func (c *Checker) attr(kind *schema.Attr) *xmlscan.Attr {
	for i := range c.Attrs {
		if a := &c.Attrs[i]; a.Space == kind.Space && string(a.Local) == kind.Name {
			return a
		}
	}
	return nil
}

// Skip consumes the element, and checks only that it is XML.
func (c *Checker) Skip() {
	for depth := c.Depth(); c.Depth() >= depth; {
		c.Next()
	}
}

// Consumed reports whether the element at whose start tag c was has been read.
func (c *Checker) Consumed() bool { return c.levels[c.at].consumed }
