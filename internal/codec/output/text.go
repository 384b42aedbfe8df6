package output

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// Plain returns the text of a field's HTML, and reports any markup that this drops.
func (d *Doc) Plain(field, html string) string {
	if strings.IndexByte(html, '<') >= 0 {
		d.Change(field, "written without its markup: the format holds plain text")
	}
	return markup.Plain(html)
}

// Shield returns text as it must be written where readers take markup out and
// decode references once more, as in an RSS title. Only text that this would
// alter is escaped, since other readers show the escapes.
func Shield(text string) string {
	if strings.IndexByte(text, '<') < 0 && strings.IndexByte(text, ';') < 0 {
		return text
	}
	// A control character is left out of XML, which may complete a tag.
	if strings.ContainsFunc(text, isInvisible) || markup.Plain(text) != strings.TrimSpace(text) {
		return markup.Escape(text)
	}
	return text
}

func isInvisible(r rune) bool { return r < ' ' && r != '\n' || r == 0xFFFE || r == 0xFFFF }

// Clip returns text in at most limit characters. A cut is marked with an ellipsis.
func Clip(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	end := 0
	for range limit - 1 {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return strings.TrimRightFunc(text[:end], unicode.IsSpace) + "…"
}
