package jsonscan

import (
	"bytes"
	"encoding/json"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/input"
)

// appendLiteral reads a number, true, false or null.
func (s *Scanner) appendLiteral(dst []byte) []byte {
	n := 0
	for ; s.doc.Need(n + 1); n++ {
		if c := s.doc.Window()[n]; c != '+' && c != '-' && c != '.' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			break
		}
	}
	switch w := s.doc.Window(); {
	case n >= len(w):
		s.cut()
	case !json.Valid(w[:n]):
		s.fail("a value")
	default:
		dst = append(dst, w[:n]...)
		s.doc.Advance(n)
	}
	return dst
}

// appendString reads the string whose opening quote starts the window.
func (s *Scanner) appendString(dst []byte) []byte {
	end := 0
	for escaped := true; escaped; {
		if end = s.doc.Index(end+1, `"`); end < 0 {
			s.cut()
			return dst
		}
		w := s.doc.Window()
		slashes := 0
		for w[end-1-slashes] == '\\' {
			slashes++
		}
		escaped = slashes%2 == 1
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
