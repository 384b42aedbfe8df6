package xmlwrite

import (
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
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
	// First, since it brings the text into the cache fastest. To a forgiving reader,
	// a second opener may show that the section lacks its end.
	if strings.Contains(text, "]]>") || strings.Contains(text, "[CDATA[") {
		return false
	}
	for i := 0; i < len(text); {
		// Pass what is printable ASCII or a line feed, sixteen bytes at a time.
		for i+16 <= len(text) {
			block := text[i : i+16]
			if x, y := unusual(load(block)), unusual(load(block[8:])); (x|y)&tops != 0 {
				inFirst := bits.TrailingZeros64(x&tops) / 8 // 8 if it is in the second
				i += inFirst + inFirst/8*(bits.TrailingZeros64(y&tops)/8)
				break
			}
			i += 16
		}
		for more := i < len(text); more; more = i < len(text) && (text[i] >= utf8.RuneSelf || i+16 > len(text)) {
			if c := text[i]; ' ' <= c && c < utf8.RuneSelf || c == '\n' || c == '\t' {
				i++
				continue
			}
			if end := skipLetters(text, i); end > i {
				i = end
				continue
			}
			r, size := utf8.DecodeRuneInString(text[i:])
			if size == 1 || r == 0xFFFE || r == 0xFFFF {
				return false
			}
			i += size
		}
	}
	return true
}

// skipLetters passes a run of the usual characters outside ASCII, with the spaces
// between their words, and returns its end. The others take package utf8.
func skipLetters(text string, i int) int {
	for i+2 < len(text) {
		switch c, follows := text[i], text[i+1]&0xC0 == 0x80; {
		case 0xC2 <= c && c <= 0xDF && follows:
			i += 2
		case 0xE1 <= c && c <= 0xEC && follows && text[i+2]&0xC0 == 0x80:
			i += 3
		case c == ' ' && text[i+1] >= utf8.RuneSelf:
			i++
		default:
			return i
		}
	}
	return i
}

// Eight bytes are tested at once, as the bytes of a number. The top bit of each
// is the answer for that byte.
const ones, tops = 0x0101010101010101, 0x8080808080808080

func load(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// unusual marks each byte that is neither printable ASCII nor a line feed.
func unusual(x uint64) uint64 {
	low := x &^ tops
	return x | ^(low+(0x80-' ')*ones)&((low^'\n'*ones)+0x7f*ones)
}

// mayBeSpecial reports whether any of eight bytes is special in some context. It
// lets through none that is, and few that are not.
func mayBeSpecial(x uint64) bool {
	// Setting a bit makes one test serve for both < and >, and for all of "#&'.
	return (x|(x-ones*' ')|(((x|ones*2)^(ones*'>'))-ones)|(((x|ones*5)^(ones*'\''))-ones))&tops != 0
}

// escape appends text so that it stays text. Characters that XML cannot hold are
// left out, and bytes that are not UTF-8 replaced.
func (w *Writer) escape(text string, in context) {
	buf, done, lost := w.Buf, 0, false
	for i := 0; i < len(text); {
		if i = skipPlain(text, i, in); i == len(text) {
			break
		}
		if end := skipLetters(text, i); end > i {
			i = end
			continue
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
	buf = append(buf, text[done:]...)
	w.Buf = buf
	if lost {
		w.Change("text", "written without the characters that XML cannot hold")
	}
}

// skipPlain returns the place of the first special byte from i on, or the text's length.
func skipPlain(text string, i int, in context) int {
	for i < len(text) {
		for i+8 <= len(text) && !mayBeSpecial(load(text[i:])) {
			i += 8
		}
		if n := len(text); i+8 > n && n >= 8 && !mayBeSpecial(load(text[n-8:])) {
			return n
		}
		for end := min(i+8, len(text)); i < end; i++ {
			if special[text[i]]&in != 0 {
				return i
			}
		}
	}
	return i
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
