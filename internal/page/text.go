package page

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// A plainText gathers words, with one space between them and one line break
// between blocks.
type plainText []byte

func (t *plainText) write(text []byte) {
	out, end := *t, len(*t)
	out = append(out, text...)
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

func (t *plainText) breakLine() {
	if trimmed := t.trimmed(); len(trimmed) > 0 {
		*t = trimmed
		*t = append(*t, '\n')
	}
}

func (t *plainText) trimmed() []byte { return bytes.TrimRight(*t, " \n") }

func (t *plainText) String() string { return string(t.trimmed()) }

// Excerpt returns the start of a plain text on one line, in at most limit
// characters, cut between words where the script has them.
func Excerpt(text string, limit int) string {
	text = strings.ReplaceAll(text[:min(len(text), (limit+1)*utf8.UTFMax)], "\n", " ")
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	cut := string(runes[:max(limit-1, 0)])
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
