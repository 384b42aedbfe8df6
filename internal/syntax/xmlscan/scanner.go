// Package xmlscan is the forgiving, streaming XML scanner under every XML
// format. It repairs what has one sensible reading, reports each repair, and
// always gives balanced tags. It never loads a DTD or an external entity.
package xmlscan

import (
	"bytes"
	"sync"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

// A Name is an element's or an attribute's name.
type Name struct {
	// Written is the whole name, and Local its part after the prefix.
	Written, Local []byte
	Space          ns.Space
	URI            string
}

// Prefix returns the part of the name before the colon.
func (n *Name) Prefix() []byte { return n.Written[:max(len(n.Written)-len(n.Local)-1, 0)] }

// An Attr is an attribute, with its references decoded.
type Attr struct {
	Name
	Value []byte
}

// A Scanner steps from tag to tag. Its fields describe the current tag, and
// their bytes are valid until the next call that reads.
type Scanner struct {
	// Text is all the character data between the previous tag and this one,
	// CDATA included, with its references decoded.
	Text []byte
	// Name is the element's name; at an end tag only Written is set.
	Name Name
	// Attrs are a start tag's attributes, without the namespace declarations.
	Attrs []Attr
	// Implied is set at an end tag that the document lacks, and Cut if it lacks
	// it because it ends early.
	Implied, Cut bool

	// Declaration is the XML declaration between "<?xml" and "?>", Encoding the
	// label in it, and Doctype the DOCTYPE's public identifier.
	Declaration, Encoding, Doctype string

	doc      *input.Doc
	open     []element
	names    []byte // the open elements' names, end to end
	bindings []binding
	byPrefix map[string]int // one more than the index in bindings, once they are many
	values   []byte         // the attribute values that needed decoding
	tag      lexedTag       // the current start tag
	current  int            // the depth of the current tag's element, less one
	tagStart int64          // the offset of the current start tag
	closing  int            // how many end tags are owed before reading on
	isEmpty  bool           // the current start tag ends with "/>"
	peeked   int64          // the bytes looked ahead, and then read again
	// closers has the offset of the last one found for each kind of enclosure.
	closers [len(delimiters)]int64
	// rootBindings are the first of bindings, which stay in force past the root's end.
	rootBindings                       int
	hasDoctype, finished, lacksSlashes bool
	entities
}

type element struct {
	nameStart int // in names
	bindings  int // how many were in force outside it
	hasEnd    bool
}

var scanners = sync.Pool{New: func() any { return new(Scanner) }}

// Open scans doc up to its root's start tag, which becomes the current tag.
// If there is none it makes doc fail with the cause.
func Open(doc *input.Doc) (s *Scanner, ok bool) {
	s = scanners.Get().(*Scanner)
	s.doc = doc
	if err := s.findRoot(); err != nil {
		doc.Fail(err)
	}
	return s, doc.Err() == nil
}

// Close gives back the scanner's buffers.
func (s *Scanner) Close() {
	if cap(s.Text)+cap(s.values) > input.MaxPooled || cap(s.tag.attrs) > manyAttrs {
		return
	}
	clear(s.Attrs[:cap(s.Attrs)])
	*s = Scanner{
		Text: s.Text[:0], Attrs: s.Attrs[:0], open: s.open[:0], names: s.names[:0],
		bindings: s.bindings[:0], values: s.values[:0], tag: lexedTag{attrs: s.tag.attrs[:0]},
	}
	scanners.Put(s)
}

// Depth returns the number of open elements: 1 at the root's start tag, and 0
// at its end tag.
func (s *Scanner) Depth() int { return len(s.open) }

// Position returns where the current tag's element starts.
func (s *Scanner) Position() input.Position { return s.doc.Marked(s.current) }

// Report tells of a repair at the start of the current tag's element.
func (s *Scanner) Report(code feed.Code, format string, args ...any) {
	s.doc.ReportMarked(code, s.current, format, args...)
}

// Next moves to the next tag, and reports whether it is a start tag. Past the
// root's end it stays there. If the document fails or ends early, every open
// element gets an end tag with Cut set.
func (s *Scanner) Next() bool {
	s.Text = s.Text[:0]
	if s.isEmpty {
		s.isEmpty = false
		s.pop(false)
		return false
	}
	for len(s.open) > 0 {
		if s.closing > 0 {
			s.closing--
			s.pop(s.closing > 0)
			return false
		}
		if !s.readText() {
			s.cut()
			return false
		}
		switch s.doc.Window()[1] {
		case '/':
			s.readEndTag()
		case '!', '?':
			s.readSpecial()
		case '\\':
			s.readBackslashedEndTag()
		default:
			if s.tooDeepForHTML() {
				s.closeUnclosed()
				return false
			}
			if s.readStartTag() {
				return true
			}
		}
	}
	return false
}

func (s *Scanner) cut() {
	if !s.Cut {
		s.Cut = true
		s.doc.Truncate("<" + string(s.openName(len(s.open)-1)) + "> is never closed")
	}
	s.doc.Drain()
	s.pop(true)
}

func (s *Scanner) openName(i int) []byte {
	if i+1 < len(s.open) {
		return s.names[s.open[i].nameStart:s.open[i+1].nameStart]
	}
	return s.names[s.open[i].nameStart:]
}

func (s *Scanner) pop(implied bool) {
	s.current = len(s.open) - 1
	e := s.open[s.current]
	s.Name.Written = s.names[e.nameStart:]
	s.open, s.names = s.open[:s.current], s.names[:e.nameStart]
	if kept := max(e.bindings, s.rootBindings); len(s.bindings) > kept {
		s.unbind(kept)
	}
	s.Implied = implied
}

// readEndTag reads "</" and what follows, and sets how many elements it closes.
func (s *Scanner) readEndTag() {
	if n := s.lexOwnEnd(s.doc.Window()); n > 0 {
		s.doc.Advance(n)
		s.closing = 1
		return
	}
	name, length, exact := s.lexEndTag()
	if length == 0 {
		s.bareLessThan()
		return
	}
	at := s.doc.Offset()
	match := len(s.open) - 1
	for match >= 0 && !bytes.EqualFold(s.openName(match), name) {
		match--
	}
	if match < 0 {
		s.doc.Report(feed.StrayEndTag, at, "</%s> closes nothing; ignored", name)
	} else {
		if !exact || !bytes.Equal(s.openName(match), name) {
			s.doc.Report(feed.BadMarkup, at, "%q read as </%s>", s.doc.Window()[:length], s.openName(match))
		}
		for i := len(s.open) - 1; i > match; i-- {
			s.reportUnclosed(i)
		}
		s.closing = len(s.open) - match
	}
	s.doc.Advance(length)
}

// lexOwnEnd returns the length of the innermost element's end tag, if w starts
// with it and it is spelt exactly, or else 0.
func (s *Scanner) lexOwnEnd(w []byte) int {
	name := s.names[s.open[len(s.open)-1].nameStart:]
	if n := len(name) + len("</"); n < len(w) && w[0] == '<' && w[1] == '/' && w[n] == '>' && bytes.Equal(w[2:n], name) {
		return n + 1
	}
	return 0
}

// readBackslashedEndTag reads <\a> and <\/a> as the end of the innermost element, if that is a.
func (s *Scanner) readBackslashedEndTag() {
	name := string(s.openName(len(s.open) - 1))
	for _, typed := range [...]string{`<\` + name + ">", `<\/` + name + ">"} {
		if s.doc.HasPrefix(typed) {
			s.doc.Report(feed.BadMarkup, s.doc.Offset(), "%s read as </%s>", typed, name)
			s.doc.Advance(len(typed))
			s.closing = 1
			return
		}
	}
	s.bareLessThan()
}

// lexEndTag returns the name and the length of the end tag at the window's
// start, or a length of 0 if there is none. Before "<" a missing ">" is forgiven.
func (s *Scanner) lexEndTag() (name []byte, length int, exact bool) {
	for {
		w := s.doc.Window()
		start := skipSpace(w, 2)
		end := skipName(w, start)
		if last := skipSpace(w, end); last < len(w) {
			switch {
			case end > start && w[last] == '>':
				return w[start:end], last + 1, start == 2
			case end > start && w[last] == '<':
				return w[start:end], end, false
			}
			return nil, 0, false
		}
		if !s.widen() {
			s.doc.Drain()
			return nil, 0, false
		}
	}
}

// widen lengthens the window for a tag that will be lexed again from its start.
// A long one grows by half, so that small reads do not cost quadratic time.
func (s *Scanner) widen() bool {
	const long = 512
	had := len(s.doc.Window())
	if had < long || had > s.doc.Limits.Token {
		return s.doc.More()
	}
	s.doc.Need(min(had+had/2, s.doc.Limits.Token+1))
	return len(s.doc.Window()) > had
}
