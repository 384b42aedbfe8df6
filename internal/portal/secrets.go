package portal

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// secrets are the parts of a source's hidden address. The zero value has none.
type secrets struct {
	// addresses are its spellings as text and as HTML, for which origin stands in.
	addresses []string
	origin    string
	// tokens are what private feeds also put in the links of their files.
	tokens []token
}

type token struct{ text, shown string }

func secretsOf(address, origin string) secrets {
	u, err := url.Parse(address)
	if err != nil || u.RequestURI() == "/" {
		return secrets{}
	}
	s := secrets{addresses: slices.Compact([]string{address, strings.ReplaceAll(address, "&", "&amp;")}), origin: origin}
	values, words := uri.Keys(u)
	for _, value := range values {
		s.tokens = append(s.tokens, token{"=" + value, "="})
	}
	if origin == "" { // a file's name is no key
		return s
	}
	for _, word := range words {
		s.tokens = append(s.tokens, token{text: word})
	}
	return s
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// scrub removes the secrets from something that their source says.
func (s *secrets) scrub(text string) string {
	for _, address := range s.addresses {
		if strings.Contains(text, address) {
			text = s.withoutAddress(text, address)
		}
	}
	for _, t := range s.tokens {
		text = strings.ReplaceAll(text, t.text, t.shown)
	}
	return text
}

// isGivenAwayBy reports whether the words by which an item is found hold a token.
func (s *secrets) isGivenAwayBy(item *store.Item) bool {
	if len(s.tokens) == 0 {
		return false
	}
	holds := func(text string) bool {
		return slices.ContainsFunc(s.tokens, func(t token) bool { return strings.Contains(text, t.text) })
	}
	return slices.ContainsFunc(slices.Concat(labelsOf(item)...), holds) || holds(item.Title) || holds(item.Author) || holds(item.HTML) && holds(page.Text(item.HTML))
}

// areIn reports whether a text holds a token, in whatever case.
func (s *secrets) areIn(text string) bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(t.text)) })
}

// labelsOf returns an item's lists of short texts: its keywords, and its fiche's complements and attributes.
func labelsOf(item *store.Item) [][]string {
	lists := [][]string{item.Keywords}
	if f := item.Fiche; f != nil {
		lists = append(lists, f.Complements)
		for _, a := range f.Attributes {
			lists = append(lists, a.Values)
		}
	}
	return lists
}

// scrubLabels scrubs those lists in place.
func (s *secrets) scrubLabels(item *store.Item) {
	for _, list := range labelsOf(item) {
		s.scrubAll(list)
	}
	item.Keywords = slices.DeleteFunc(item.Keywords, func(k string) bool { return k == "" })
}

func (s *secrets) scrubAll(texts []string) {
	for i, text := range texts {
		texts[i] = s.scrub(text)
	}
}

// withoutAddress leaves a longer path that only starts like the address, as a
// scraped page's items do.
func (s *secrets) withoutAddress(text, address string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, address)
		if out.WriteString(before); !found {
			return out.String()
		}
		if next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, "/-_.%")); isWordRune(next) && !strings.Contains(address, "?") {
			out.WriteString(address)
		} else {
			out.WriteString(s.origin)
		}
		text = after
	}
}
