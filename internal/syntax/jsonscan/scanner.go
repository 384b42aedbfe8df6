// Package jsonscan is a forgiving, streaming JSON scanner. Unlike encoding/json
// it repairs the slips of templates (raw line ends in strings, stray or missing
// commas, wrong quotes, bad escapes, comments), keeps what precedes a cut, and knows lines and columns.
package jsonscan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

// A Kind is a type of JSON value.
type Kind uint8

// The kinds of value. None is where the document has ended or failed.
const (
	None Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// A Scanner stands before a value. Each method that reads consumes that value.
type Scanner struct {
	// Cut is set once the document has ended early or failed.
	Cut bool

	doc     *input.Doc
	depth   int
	pending bool // the current value is not consumed yet
	text    []byte
}

// New returns a Scanner before the document's value.
func New(doc *input.Doc) *Scanner {
	doc.Decode("")
	s := &Scanner{doc: doc}
	s.arrive()
	return s
}

func (s *Scanner) arrive() {
	s.next()
	s.doc.Mark(s.depth)
	s.pending = true
}

// next returns the next byte that is not space or a comment, or 0 at the end.
func (s *Scanner) next() byte {
	c, ok := s.doc.SkipSpace()
	for c == '/' && s.skipComment() || c >= utf8.RuneSelf && s.skipOddSpace() {
		c, ok = s.doc.SkipSpace()
	}
	if !ok {
		s.cut()
	}
	return c
}

func (s *Scanner) skipComment() bool {
	closer := "\n"
	if s.doc.HasPrefix("/*") {
		closer = "*/"
	} else if !s.doc.HasPrefix("//") {
		return false
	}
	s.doc.Report(feed.BadJSON, s.doc.Offset(), "JSON has no comments; ignored")
	if end := s.doc.Index(len("//"), closer); end >= 0 {
		s.doc.Advance(end + len(closer))
	} else {
		s.doc.Drain()
	}
	return true
}

// skipOddSpace passes a space that came with text copied from a web page.
func (s *Scanner) skipOddSpace() bool {
	for _, space := range [...]string{"\u00a0", "\u200b", "\u3000", "\ufeff"} {
		if s.doc.HasPrefix(space) {
			s.doc.Report(feed.BadJSON, s.doc.Offset(), "%+q read as a plain space", space)
			s.doc.Advance(len(space))
			return true
		}
	}
	return false
}

func (s *Scanner) cut() {
	s.Cut = true
	s.doc.Truncate("the JSON is never closed")
	s.doc.Drain()
}

func (s *Scanner) fail(wanted string) {
	if at := s.doc.Position(s.doc.Offset()); !s.Cut {
		s.doc.Fail(fmt.Errorf("line %d, column %d: %w: expected %s", at.Line, at.Column, feed.ErrJSON, wanted))
		s.Cut = true
	}
}

// Position returns where the current value starts. It stays there after the
// value is read.
func (s *Scanner) Position() input.Position { return s.doc.Marked(s.depth) }

// Report tells of a repair at [Scanner.Position].
func (s *Scanner) Report(code feed.Code, format string, args ...any) {
	s.doc.ReportMarked(code, s.depth, format, args...)
}

// Kind returns the type of the current value.
func (s *Scanner) Kind() Kind {
	switch c := s.next(); {
	case c == '"', c == '\'':
		return String
	case c == '{':
		return Object
	case c == '[':
		return Array
	case c|0x20 == 'n', c == 'u', s.depth > 0 && (c == ',' || c == '}'): // a template had nothing to print
		return Null
	case c|0x20 == 't', c|0x20 == 'f':
		return Bool
	case c == '-', '0' <= c && c <= '9':
		return Number
	}
	s.fail("a value")
	return None
}

// Members yields each key of an object, standing before its value. The key is
// valid until the value is read; a value left unread is skipped. Anything but
// an object has no members.
func (s *Scanner) Members() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if s.Kind() != Object {
			s.Skip()
			return
		}
		s.walk('}', func() bool {
			if c := s.next(); c == '"' || c == '\'' {
				s.text = s.appendString(s.text[:0])
			} else {
				s.text = s.appendBareKey(s.text[:0])
			}
			if s.next() != ':' {
				s.fail(`":"`)
				return true
			}
			s.doc.Advance(1)
			s.arrive()
			return s.Cut || yield(s.text)
		})
	}
}

// Items yields the index of each item of an array, standing before it. Any
// other value but null is taken as the only item of one.
func (s *Scanner) Items() iter.Seq[int] {
	return func(yield func(int) bool) {
		if kind := s.Kind(); kind != Array {
			if (kind <= Null || yield(0)) && s.pending {
				s.Skip()
			}
			return
		}
		i := -1
		s.walk(']', func() bool {
			if s.arrive(); s.next() == '}' {
				s.fail(`a value or "]"`)
			}
			i++
			return yield(i)
		})
	}
}

// walk consumes an array or an object, calling each at the start of each item.
func (s *Scanner) walk(closer byte, each func() bool) {
	if s.depth >= s.doc.Limits.Depth {
		s.doc.FailLimit(feed.ErrTooDeep, s.doc.Limits.Depth)
	}
	s.doc.Advance(1)
	s.depth++
	for first := true; !s.Cut; first = false {
		commas := 0
		for ; s.next() == ','; commas++ {
			s.doc.Advance(1)
		}
		c := s.next()
		if c == 0 {
			break
		}
		if edge := first || c == closer; commas > 1 || edge && commas > 0 {
			s.doc.Report(feed.BadJSON, s.doc.Offset(), "a stray comma ignored")
		} else if !edge && commas == 0 {
			s.doc.Report(feed.BadJSON, s.doc.Offset(), "a comma is missing")
		}
		if c == closer {
			s.doc.Advance(1)
			break
		}
		if !each() {
			return
		}
		if s.pending {
			s.Skip()
		}
	}
	s.depth--
	s.pending = false
}

// Text reads a string, or the spelling of a number or a boolean. Any other
// value, and one that is cut short, gives "".
func (s *Scanner) Text() string {
	if kind := s.Kind(); kind <= Null || kind >= Array {
		s.Skip()
		return ""
	}
	return s.doc.String(s.scalar())
}

func (s *Scanner) scalar() []byte {
	s.pending = false
	if c := s.next(); c == '"' || c == '\'' {
		s.text = s.appendString(s.text[:0])
	} else {
		s.text = s.appendLiteral(s.text[:0])
	}
	if s.Cut {
		return nil
	}
	return s.text
}

// Skip consumes the value.
func (s *Scanner) Skip() {
	switch s.Kind() {
	case None:
		s.pending = false
	case Object:
		for range s.Members() { //nolint:revive // the loop skips what is left unread
		}
	case Array:
		for range s.Items() { //nolint:revive // likewise
		}
	default:
		s.scalar()
	}
}

// AppendValue reads the value, and appends it as compact, proper JSON.
func (s *Scanner) AppendValue(dst []byte) []byte {
	switch s.Kind() {
	case Object:
		dst = append(dst, '{')
		for key := range s.Members() {
			dst = append(s.AppendValue(append(quote(dst, key), ':')), ',')
		}
		return append(bytes.TrimSuffix(dst, []byte(",")), '}')
	case Array:
		dst = append(dst, '[')
		for range s.Items() {
			dst = append(s.AppendValue(dst), ',')
		}
		return append(bytes.TrimSuffix(dst, []byte(",")), ']')
	case String:
		return quote(dst, s.scalar())
	}
	return append(dst, s.scalar()...)
}

func quote(dst, text []byte) []byte {
	quoted, _ := json.Marshal(string(text)) // a string always encodes
	return append(dst, quoted...)
}

// Finish reports anything that follows the document's value.
func (s *Scanner) Finish() {
	if _, ok := s.doc.SkipSpace(); ok {
		s.doc.Report(feed.JunkAfterRoot, s.doc.Offset(), "text stands after the end of the document; only its entries are read")
	}
}

// Resume stands before the next document, and reports whether one is joined to the last.
func (s *Scanner) Resume() bool {
	c, _ := s.doc.SkipSpace()
	if c == '{' {
		s.arrive()
	}
	return c == '{'
}
