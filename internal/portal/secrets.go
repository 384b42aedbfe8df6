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
	holds := func(text string) bool {
		return slices.ContainsFunc(s.tokens, func(t token) bool { return strings.Contains(text, t.text) })
	}
	return holds(item.Title) || holds(item.Author) || holds(item.HTML) && holds(page.Text(item.HTML))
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
