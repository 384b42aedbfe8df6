package jsonscan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

// word returns the length of the number or the name that starts the window.
func (s *Scanner) word() (n int) {
	for ; s.doc.Need(n + 1); n++ {
		if c := s.doc.Window()[n]; c != '+' && c != '-' && c != '.' && c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			break
		}
	}
	return n
}

// appendLiteral reads a number, true, false or null.
func (s *Scanner) appendLiteral(dst []byte) []byte {
	n := s.word()
	switch w := s.doc.Window(); {
	case n >= len(w):
		s.cut()
	case n == 0:
		s.doc.Report(feed.BadJSON, s.doc.Offset(), "a value is missing; read as null")
		dst = append(dst, "null"...)
	case json.Valid(w[:n]):
		dst = append(dst, w[:n]...)
		s.doc.Advance(n)
	case respell(w[:n]) != "":
		proper := respell(w[:n])
		s.doc.Report(feed.BadJSON, s.doc.Offset(), "%.80s read as %.80s", w[:n], proper)
		dst = append(dst, proper...)
		s.doc.Advance(n)
	default:
		s.fail("a value")
	}
	return dst
}

// respell returns JSON's spelling of another language's literal, or "".
func respell(word []byte) string {
	switch string(word) {
	case "None", "NULL", "NaN", "nil", "undefined":
		return "null"
	case "True":
		return "true"
	case "False":
		return "false"
	}
	return ""
}

func (s *Scanner) appendBareKey(dst []byte) []byte {
	n := s.word()
	switch w := s.doc.Window(); {
	case n >= len(w):
		s.cut()
	case n == 0 || w[n] != ':':
		s.fail("a key in straight double quotes")
	default:
		s.doc.Report(feed.BadJSON, s.doc.Offset(), "a key needs double quotes")
		dst = append(dst, w[:n]...)
		s.doc.Advance(n)
	}
	return dst
}

// endsString reports whether the quote at i is followed by what may follow a
// string, were a comma missing. Any other is one that a template did not escape.
func (s *Scanner) endsString(i int, hasInner bool) bool {
	for next := i + 1; s.doc.Need(next + 1); next++ {
		switch c := s.doc.Window()[next]; c {
		case ',':
			return !hasInner || !s.goesOnAsProse(next+1)
		case ':', '}', ']', '\n':
			return true
		case '"', '\'':
			return next > i+1 || !hasInner
		case ' ', '\t':
		default:
			return next > i+1 && (c == '/' || c == '{')
		}
	}
	return true
}

// goesOnAsProse reports whether a space and a word stand at i, where JSON would
// have a key or a value.
func (s *Scanner) goesOnAsProse(i int) bool {
	return s.doc.HasAt(i, " ") && s.doc.Need(i+2) && s.doc.Window()[i+1] >= 'A' && s.doc.Window()[i+1] != '{'
}

// appendString reads the string whose opening quote starts the window.
func (s *Scanner) appendString(dst []byte) []byte {
	quote := `"`
	if s.doc.Window()[0] == '\'' {
		quote = "'"
		s.doc.Report(feed.BadJSON, s.doc.Offset(), "a string needs double quotes")
	}
	end, inner := 0, 0
	for {
		if end = s.doc.Index(end+1, quote); end < 0 {
			s.cut()
			return dst
		}
		w := s.doc.Window()
		slashes := 0
		for w[end-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 1 {
			continue
		}
		if inner == 0 && end+1 < len(w) && (w[end+1] == ',' || w[end+1] == ':') || s.endsString(end, inner > 0) {
			break
		}
		inner = cmp.Or(inner, end)
	}
	if s.doc.Err() != nil {
		s.cut()
		return dst
	}
	if inner > 0 {
		s.doc.Report(feed.BadJSON, s.doc.Offset()+int64(inner), `a quote inside a string; write it as \"`)
	}
	if end > s.doc.Limits.Token {
		s.doc.FailTooLarge()
		s.cut()
		return dst
	}
	raw, at := s.doc.Window()[1:end], s.doc.Offset()+1
	if bytes.IndexByte(raw, '\n') >= 0 || bytes.IndexByte(raw, '\t') >= 0 {
		s.doc.Report(feed.BadJSON, at+int64(bytes.IndexAny(raw, "\n\t")), `a raw line end or tab in a string; write it as \n or \t`)
	}
	dst = slices.Grow(dst, len(raw))
	for i := 0; ; {
		var n int
		dst, n = input.AppendUntil(dst, raw[i:], '\\')
		if i += n; i == len(raw) {
			s.doc.Advance(end + 1)
			return dst
		}
		char, size := unescape(raw[i:])
		if size == 0 {
			s.doc.Report(feed.BadJSON, at+int64(i), `a backslash that starts no escape; write it as \\`)
			if char, size = '\\', 1; raw[i+1] == '\'' {
				char, size = '\'', 2
			}
		}
		// As in the XML formats, so that any document can be written as any other.
		if char >= ' ' || char == '\n' || char == '\t' || char == '\r' {
			dst = utf8.AppendRune(dst, char)
		}
		i += size
	}
}

// unescape returns the character of the escape that starts b, and its length or 0.
func unescape(b []byte) (char rune, size int) {
	switch b[1] {
	case '"', '\\', '/':
		return rune(b[1]), 2
	case 'n':
		return '\n', 2
	case 'r':
		return '\r', 2
	case 't':
		return '\t', 2
	case 'b':
		return '\b', 2
	case 'f':
		return '\f', 2
	}
	const unit = len(`\u0000`)
	high, ok := codeUnit(b)
	if !ok {
		return 0, 0
	}
	if utf16.IsSurrogate(high) {
		low, _ := codeUnit(b[unit:])
		if pair := utf16.DecodeRune(high, low); pair != utf8.RuneError {
			return pair, 2 * unit
		}
	}
	return high, unit
}

func codeUnit(b []byte) (rune, bool) {
	if len(b) < len(`\u0000`) || b[0] != '\\' || b[1] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(b[2:6]), 16, 16)
	return rune(n), err == nil
}
