package uri

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// Keys returns the parts of an address that may be what unlocks it: the longer
// values of its query, and whatever in its path or query looks random.
func Keys(u *url.URL) (values, words []string) {
	const shortestValue = 8
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		if _, value, _ := strings.Cut(pair, "="); len(value) >= shortestValue {
			values = append(values, value)
		}
	}
	for part := range strings.FieldsFuncSeq(u.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=.", r) }) {
		if slices.ContainsFunc(strings.FieldsFunc(part, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), looksRandom) {
			words = append(words, part)
		}
	}
	return values, words
}

func looksRandom(word string) bool {
	const shortest = 12 // as the last group of a UUID is
	return len(word) >= shortest && strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter)
}
