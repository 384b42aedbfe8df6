package page

import (
	"encoding/binary"
	"strings"
)

// A plainText gathers words, with one space between them and one line break
// between blocks.
type plainText []byte

func (t *plainText) write(text []byte) {
	out, end := *t, len(*t)
	out = append(out, text...)
	end += tidyPrefix(out, end)
	afterSpace := end == 0 || out[end-1] <= ' '
	for _, c := range out[end:] {
		space := c <= ' '
		out[end] = max(c, ' ')
		if !space || !afterSpace {
			end++
		}
		afterSpace = space
	}
	*t = out[:end]
}

// tidyPrefix returns how many bytes from a place, in steps of eight, have no
// control character and no space that follows white space. Most prose has none.
func tidyPrefix(text []byte, from int) (n int) {
	const eachByte, topBits = 0x0101010101010101, 0x8080808080808080
	// below sets the top bit of each byte that is less than c.
	below := func(chunk, c uint64) uint64 { return ^((chunk | topBits) - c*eachByte | chunk) & topBits }
	var afterSpace uint64
	if from == 0 || text[from-1] <= ' ' {
		afterSpace = 0x80
	}
	for rest := text[from:]; len(rest) >= 8; rest, n = rest[8:], n+8 {
		chunk := binary.LittleEndian.Uint64(rest)
		spaces := below(chunk, ' '+1)
		if below(chunk, ' ')|spaces&(spaces<<8|afterSpace) != 0 {
			break
		}
		afterSpace = spaces >> 56
	}
	return n
}

// inLine reports whether there are words since the last break.
func (t *plainText) inLine() bool { return len(*t) > 0 && (*t)[len(*t)-1] != '\n' }

func (t *plainText) breakLine() {
	if trimmed := t.trimmed(); len(trimmed) > 0 {
		*t = trimmed
		*t = append(*t, '\n')
	}
}

// trimmed has at most one byte to drop, as white space never follows white space.
func (t *plainText) trimmed() []byte {
	if last := len(*t) - 1; last >= 0 && (*t)[last] <= ' ' {
		return (*t)[:last]
	}
	return *t
}

func (t *plainText) String() string { return string(t.trimmed()) }

// Excerpt returns the start of a plain text on one line, in at most limit
// characters, cut between words where the script has them.
func Excerpt(text string, limit int) string {
	count, end := 0, 0
	for i := range text {
		if count++; count == limit {
			end = i
		} else if count > limit {
			break
		}
	}
	if count <= limit {
		return strings.ReplaceAll(text, "\n", " ")
	}
	cut := strings.ReplaceAll(text[:end], "\n", " ")
	if i := strings.LastIndexByte(cut, ' '); i > len(cut)/2 {
		cut = cut[:i]
	}
	return cut + "…"
}

// appendEscaped appends text so that it stays text, in an element or between
// double quotes.
func appendEscaped[T string | []byte](out []byte, text T) []byte {
	from := 0
	for i := range len(text) {
		var escape string
		switch text[i] {
		case '&':
			escape = "&amp;"
		case '<':
			escape = "&lt;"
		case '>':
			escape = "&gt;"
		case '"':
			escape = "&#34;"
		default:
			continue
		}
		out = append(append(out, text[from:i]...), escape...)
		from = i + 1
	}
	return append(out, text[from:]...)
}
