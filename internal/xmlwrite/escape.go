package xmlwrite

import (
	"strings"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/schema"
)

// A context is where text stands. Each has its own bytes that need a second look.
type context uint8

const (
	inText context = 1 << iota
	inURL          // the Sitemaps protocol asks for quotes to be escaped too
	inAttr
)

var special = func() (table [256]context) {
	for c := range table {
		switch {
		case c == '\n', c == '\t':
			table[c] = inAttr
		case c == '"':
			table[c] = inAttr | inURL
		case c == '\'':
			table[c] = inURL
		case c < ' ', c >= utf8.RuneSelf, c == '&', c == '<', c == '>':
			table[c] = inText | inURL | inAttr
		}
	}
	return table
}()

func (w *Writer) appendText(t schema.Type, text string) {
	switch {
	case t == schema.URL:
		w.escape(text, inURL)
	case t == schema.HTML && strings.IndexByte(text, '<') >= 0 && suitsCDATA(text):
		w.Buf = append(append(append(w.Buf, "<![CDATA["...), text...), "]]>"...)
	default:
		w.escape(text, inText)
	}
}

// suitsCDATA reports whether text can stand in one CDATA section just as it is.
// That keeps HTML readable, and is much faster than escaping it.
func suitsCDATA(text string) bool {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	var all uint64
	s := text
	for ; len(s) >= 8; s = s[8:] {
		x := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
		if all |= x; (x-ones*' ')&^x&tops != 0 && hasControl(s[:8]) {
			return false
		}
	}
	if hasControl(s) || strings.Contains(text, "]]>") {
		return false
	}
	if all&tops == 0 {
		text = s
	}
	return utf8.ValidString(text) && !strings.Contains(text, "\uFFFE") && !strings.Contains(text, "\uFFFF")
}

func hasControl(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' && c != '\n' && c != '\t' {
			return true
		}
	}
	return false
}

// escape appends text so that it stays text. Characters that XML cannot hold are
// left out, and bytes that are not UTF-8 replaced.
func (w *Writer) escape(text string, in context) {
	buf, done, lost := w.Buf, 0, false
	for i := 0; i < len(text); {
		for i+4 <= len(text) && (special[text[i]]|special[text[i+1]]|special[text[i+2]]|special[text[i+3]])&in == 0 {
			i += 4
		}
		for i < len(text) && special[text[i]]&in == 0 {
			i++
		}
		if i == len(text) {
			break
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if size > 1 && r != 0xFFFE && r != 0xFFFF {
			i += size
			continue
		}
		ref := reference(r)
		lost = lost || ref == "" || r == utf8.RuneError
		buf = append(append(buf, text[done:i]...), ref...)
		i += size
		done = i
	}
	w.Buf = append(buf, text[done:]...)
	if lost {
		w.Change("text", "written without the characters that XML cannot hold")
	}
}

func reference(r rune) string {
	switch r {
	case '&':
		return "&amp;"
	case '<':
		return "&lt;"
	case '>':
		return "&gt;"
	case '"':
		return "&quot;"
	case '\'':
		return "&apos;"
	case '\t':
		return "&#9;"
	case '\n':
		return "&#10;"
	case '\r':
		return "&#13;"
	case utf8.RuneError:
		return "\uFFFD"
	}
	return ""
}
