package search

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A class is the part that a character plays in cutting text into words.
type class uint8

const (
	separator class = iota
	letter          // or digit
	accent          // continues a word but starts none
	unspaced        // of a script written without spaces between words
)

func classify(r rune) class {
	switch {
	case 0x4e00 <= r && r <= 0x9fff, 0xac00 <= r && r <= 0xd7a3: // most of Han and Hangul
		return unspaced
	case ignored(r):
		return accent
	case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !unicode.Is(unicode.Nl, r) && (r < '₀' || r > '₉'):
		return separator
	case r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar),
		strings.ContainsRune("ーｰﾞﾟ\u3099\u309a", r): // shared by both kinds of kana, so in neither table
		return unspaced
	case r == 'ʼ': // a letter to Unicode, an apostrophe to those who type
		return separator
	}
	return letter
}

// ignored reports whether r is an accent, a vowel point or an invisible
// character. The marks of kana, Thai and Indic scripts make other words, and stay.
func ignored(r rune) bool {
	switch {
	case r == '\u00ad', r == '\u0640', r == '\u200c', r == '\u200d', r == '\u2060', r == '\ufeff':
		return true
	case r < 0x0800, 0x1ab0 <= r && r <= 0x20ff, 0xfb1e <= r && r <= 0xfe2f, r >= 0xe0100:
		return unicode.IsMark(r)
	}
	return false
}

// appendFolded appends r without case, accent or ligature.
func appendFolded(dst []byte, r rune) []byte {
	for _, r := range norm.NFKD.String(string(r)) {
		if c := classify(r); c == accent || c == separator {
			continue
		}
		r = unicode.ToLower(r)
		if plain := respell(r); plain != "" {
			dst = append(dst, plain...)
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// respell gives the plain letters for what Unicode does not decompose, and the
// Latin for the letters of Serbian Cyrillic. It does so in every language,
// since feeds often declare the wrong one.
func respell(r rune) string {
	const from = "æœßøđðłþıħŧς" + "абвгдђежзијклљмнњопрстћуфхцчџш"
	const to = "ae oe ss o d d l th i h t σ " + "a b v g d d e z z i j k l lj m n nj o p r s t c u f h c c dz s"
	if i := strings.IndexRune(from, r); i >= 0 {
		return strings.Fields(to)[utf8.RuneCountInString(from[:i])]
	}
	return ""
}

// A character is what the scanner needs to know about one.
type character struct {
	class  class
	digit  bool // its folded form has one of ASCII
	folded string
}

// commonCharacters covers the alphabets from Latin to Tamil and Thai, Vietnamese and punctuation.
var commonCharacters = sync.OnceValue(func() *[0x2100]character {
	table := new([0x2100]character)
	for r := range rune(len(table)) {
		table[r] = describeRare(r)
	}
	return table
})

func describe(r rune) character {
	if table := commonCharacters(); int(r) < len(table) {
		return table[r]
	}
	return describeRare(r)
}

func describeRare(r rune) character {
	c := character{class: classify(r)}
	if c.class == letter {
		if c.folded = string(appendFolded(nil, r)); c.folded == "" {
			c.class = accent
		}
		c.digit = strings.ContainsAny(c.folded, "0123456789")
	}
	return c
}

// fold returns the form of one word.
func fold(word string) string {
	var form strings.Builder
	form.Grow(len(word))
	for _, r := range word {
		form.WriteString(describe(r).folded)
	}
	return form.String()
}

// spell returns a word as stemmers expect it: composed, in lower case, with its accents.
func spell(word string) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(word))
}
