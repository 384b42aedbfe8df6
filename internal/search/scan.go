package search

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxForm is the number of bytes that tell words apart. The rest of a longer
// word, which is a hash or an accident, is dropped.
const maxForm = 96

// A kind says how a token is indexed.
type kind uint8

const (
	plainWord   kind = iota // ASCII letters
	foldedWord              // letters, of which some needed folding
	literal                 // has a digit or a sign, or is overlong: never stemmed
	bigram                  // two characters of an unspaced script
	lastOfRun               // the last character of a run of these
	noMoreWords             // the end of the text
)

func (k kind) stemmed() bool { return k <= foldedWord }

// A scanner cuts text into tokens. A run of an unspaced script gives each pair
// of neighbours and then its last character, so that any part of it can be
// found: as a phrase of pairs, or one character as a prefix.
type scanner struct {
	text       string
	pos        int
	start, end int // of the latest token, in text

	run     string // what remains of the current run, normalized
	aligned bool   // run is a slice of text that ends at pos
}

// next appends the next token's form to dst.
func (s *scanner) next(dst []byte) ([]byte, kind) {
	if s.run != "" {
		return s.nextInRun(dst)
	}
	text := s.text
	for i := s.pos; i < len(text); {
		if c := text[i]; c < utf8.RuneSelf {
			if isASCIILetter(c) || isDigit(c) {
				return s.word(dst, i)
			}
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		switch describe(r).class {
		case letter:
			return s.word(dst, i)
		case unspaced:
			s.startRun(i)
			return s.next(dst)
		}
		i += size
	}
	s.pos = len(text)
	return dst, noMoreWords
}

func isASCIILetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool       { return c-'0' < 10 }

const (
	eachByte  = 0x0101010101010101
	lowerCase = 0x20 * eachByte
	topBits   = 0x80 * eachByte
)

// leadingLetters counts the ASCII letters with which eight bytes start. A loop
// over them would mispredict the end of every word.
func leadingLetters(chunk uint64) int {
	lower := (chunk | lowerCase) &^ topBits
	fromA, pastZ := lower+(0x80-'a')*eachByte, lower+(0x7f-'z')*eachByte
	return bits.TrailingZeros64((^fromA|pastZ|chunk)&topBits) / 8
}

func (s *scanner) word(dst []byte, start int) ([]byte, kind) {
	text, i, base, k := s.text, start, len(dst), plainWord
	for n := 8; n == 8 && i+8 <= len(text); i += n {
		chunk := binary.LittleEndian.Uint64([]byte(text[i : i+8]))
		n = leadingLetters(chunk)
		dst = binary.LittleEndian.AppendUint64(dst, chunk|lowerCase)[:len(dst)+n]
	}
	for i < len(text) {
		c := text[i]
		if isASCIILetter(c) {
			dst = append(dst, c|0x20)
			i++
			continue
		}
		if c < utf8.RuneSelf {
			if !isDigit(c) {
				break
			}
			dst, k = append(dst, c), literal
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		ch := describe(r)
		if ch.class != letter && ch.class != accent {
			break
		}
		if k = max(k, foldedWord); ch.digit {
			k = literal
		}
		dst = append(dst, ch.folded...)
		i += size
	}
	switch n := len(dst) - base; {
	case n == 1 && k == plainWord:
		if sign := languageSign(text[i:]); sign != "" {
			dst, k = append(dst, sign...), literal
			i += len(sign)
		}
	case n > maxForm:
		for n = maxForm; !utf8.RuneStart(dst[base+n]); {
			n--
		}
		dst, k = dst[:base+n], literal
	}
	s.start, s.end, s.pos = start, i, i
	return dst, k
}

// languageSign returns what makes a letter into C++ or F#, if rest starts with it.
func languageSign(rest string) string {
	switch {
	case strings.HasPrefix(rest, "++"):
		return "++"
	case strings.HasPrefix(rest, "#") && (len(rest) == 1 || !isASCIILetter(rest[1])):
		return "#"
	}
	return ""
}

func (s *scanner) startRun(start int) {
	end, invisible := len(s.text), false
	for i, r := range s.text[start:] {
		c := classify(r)
		if c != unspaced && c != accent {
			end = start + i
			break
		}
		invisible = invisible || c == accent
	}
	run := s.text[start:end]
	s.start, s.end, s.pos = start, end, end
	s.aligned = !invisible && norm.NFKC.IsNormalString(run)
	if !s.aligned {
		run = strings.Map(func(r rune) rune {
			if classify(r) != unspaced {
				return -1
			}
			return r
		}, norm.NFKC.String(run))
	}
	s.run = run
}

// nextInRun gives the tokens of a run that normalizing changed the whole run as their place.
func (s *scanner) nextInRun(dst []byte) ([]byte, kind) {
	_, first := utf8.DecodeRuneInString(s.run)
	_, second := utf8.DecodeRuneInString(s.run[first:])
	dst = append(dst, s.run[:first+second]...)
	if s.aligned {
		s.start = s.pos - len(s.run)
		s.end = s.start + first + second
	}
	s.run = s.run[first:]
	if second == 0 {
		return dst, lastOfRun
	}
	return dst, bigram
}

// A token is one term of a text, and where it stands.
type token struct {
	term       string
	start, end int
	kind       kind
}

// tokenize returns the tokens of a text in a language that [stemmerFor] gave.
func tokenize(text, language string) []token {
	var (
		tokens = make([]token, 0, min(len(text)/6, 1000))
		terms  strings.Builder // which the tokens share
		term   []byte
		k      kind
	)
	terms.Grow(len(text) * 3 / 2)
	for s := (scanner{text: text}); ; {
		if term, k = s.next(term[:0]); k == noMoreWords {
			return tokens
		}
		if k.stemmed() {
			term = appendLanguage(term, language)
		}
		terms.Write(term)
		tokens = append(tokens, token{terms.String()[terms.Len()-len(term):], s.start, s.end, k})
	}
}

// unmarked is the language whose terms are bare forms, as it is that of most
// feeds and the mark is a third of a term. Other words without a stemmer end in "_".
const unmarked = "en"

func appendLanguage(form []byte, language string) []byte {
	switch language {
	case unmarked:
		return form
	case "":
		return append(form, '_')
	}
	return append(form, '_', language[0], language[1])
}
