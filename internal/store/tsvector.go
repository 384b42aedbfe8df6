package store

import (
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/sheaf-feeds/sheaf/internal/search"
)

// What one tsvector holds, by "Text Search: Limitations" in PostgreSQL's manual.
const (
	lastPosition   = 16383
	maxOccurrences = 255
	maxVectorSize  = 1_000_000
)

// vectors returns a tsvector with all the terms, and with as many of their
// positions as fit. The sequels have the other positions. Each overlaps the one
// before, so that any phrase is whole in one of them.
func vectors(terms []string) (whole pgtype.TSVector, sequels []pgtype.TSVector) {
	first := newVector(terms)
	n := first.fill(terms)
	for _, term := range terms[n:] {
		if _, ok := first.index[term]; !ok && first.size < maxVectorSize {
			first.add(term, lastPosition)
		}
	}
	for n < len(terms) {
		terms = terms[n-search.MaxQueryWords:]
		next := newVector(terms)
		n = next.fill(terms)
		sequels = append(sequels, next.sorted())
	}
	return first.sorted(), sequels
}

// A vector is a tsvector being built. PostgreSQL takes one that is grouped and
// sorted at a fraction of the cost of parsing its text.
type vector struct {
	lexemes []pgtype.TSVectorLexeme
	index   map[string]int
	size    int                       // as stored, at most
	firsts  []pgtype.TSVectorPosition // room for each lexeme's first, which is mostly its only one
}

func newVector(terms []string) *vector {
	n := min(len(terms), 2000) * 2 / 3
	return &vector{lexemes: make([]pgtype.TSVectorLexeme, 0, n), index: make(map[string]int, n), firsts: make([]pgtype.TSVectorPosition, 0, n)}
}

// fill adds terms until one does not fit, and returns how many did. It leaves a
// gap before the last position, and room for more words there.
func (v *vector) fill(terms []string) (n int) {
	for n < min(len(terms), lastPosition-2) && v.size < maxVectorSize/4 && v.add(terms[n], n+1) {
		n++
	}
	return n
}

func (v *vector) add(term string, position int) bool {
	at := pgtype.TSVectorPosition{Position: uint16(position), Weight: pgtype.TSVectorWeightD}
	i, ok := v.index[term]
	switch {
	case !ok:
		v.index[term], v.firsts = len(v.lexemes), append(v.firsts, at)
		v.lexemes = append(v.lexemes, pgtype.TSVectorLexeme{Word: term, Positions: slices.Clip(v.firsts[len(v.firsts)-1:])})
		v.size += len(term) + 5
	case len(v.lexemes[i].Positions) < maxOccurrences:
		v.lexemes[i].Positions = append(v.lexemes[i].Positions, at)
		v.size += 2
	default:
		return false
	}
	return true
}

func (v *vector) sorted() pgtype.TSVector {
	slices.SortFunc(v.lexemes, func(a, b pgtype.TSVectorLexeme) int { return strings.Compare(a.Word, b.Word) })
	return pgtype.TSVector{Lexemes: v.lexemes, Valid: true}
}
