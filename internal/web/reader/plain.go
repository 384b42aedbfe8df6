package reader

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

// typeset returns HTML for a body that has no markup, as those of videos and
// podcasts seldom do. Its lines stay, and its addresses become links.
func typeset(text string) string {
	var out strings.Builder
	for i, line := range strings.Split(strings.TrimSpace(text), "\n") {
		words := strings.Fields(line)
		// A line that begins in mid-sentence was only wrapped.
		if first, _ := utf8.DecodeRuneInString(strings.TrimSpace(line)); i > 0 && (!unicode.IsLower(first) || fetch.IsURL(words[0])) {
			out.WriteString("<br>")
		}
		for _, word := range words {
			out.WriteString(linked(word) + " ")
		}
	}
	return out.String()
}

// linked returns a word as HTML, with any address in it as a link.
func linked(word string) string {
	start := strings.Index(word, "http")
	if start < 0 || !fetch.IsURL(word[start:]) {
		return html.EscapeString(word)
	}
	address := word[start:]
	if end := strings.IndexFunc(address, func(r rune) bool { return strings.ContainsRune(`<>"`, r) || r > '~' && unicode.IsPunct(r) }); end >= 0 {
		address = address[:end]
	}
	if address = strings.TrimRight(address, ".,;:!?']"); !strings.Contains(address, "(") {
		address = strings.TrimRight(address, ".)")
	}
	escaped := html.EscapeString(address)
	return html.EscapeString(word[:start]) + `<a href="` + escaped + `" rel="noreferrer">` + escaped + "</a>" + html.EscapeString(word[start+len(address):])
}
