package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/sheaf-feeds/sheaf/internal/search"
)

// What one tsvector holds, by "Text Search: Limitations" in PostgreSQL's manual.
const (
	lastPosition   = 16383
	maxOccurrences = 255
	maxVectorSize  = 1_000_000
	// lexemeOverhead is what a lexeme with one position takes beyond its text.
	lexemeOverhead = 5
)

// uncounted is the weight C, in the top bits of a position. It marks what is no
// occurrence of its own: a repeat from the vector before, or a word without a place.
const uncounted = 1 << 14

// passVectorsAsBytes lets a []byte in the binary form be an argument of the type tsvector.
func passVectorsAsBytes(types *pgtype.Map) {
	vector := &pgtype.Type{Name: "tsvector", OID: pgtype.TSVectorOID, Codec: pgtype.ByteaCodec{}}
	types.RegisterType(vector)
	types.RegisterType(&pgtype.Type{Name: "_tsvector", OID: pgtype.TSVectorArrayOID, Codec: &pgtype.ArrayCodec{ElementType: vector}})
}

// A vectorizer makes tsvectors in their binary form: a count, then for each
// lexeme its text, a NUL, a count and its positions. PostgreSQL takes one that
// is grouped and sorted at a fraction of the cost of parsing its text.
type vectorizer struct {
	terms  [][]byte
	order  []uint64
	buffer []byte
}

// vectors returns a tsvector with all the terms of a text, and with as many of
// their positions as fit. The sequels have the other positions. Each overlaps
// the one before, so that any phrase is whole in one of them.
func (v *vectorizer) vectors(text []byte) (whole []byte, sequels [][]byte) {
	v.terms = slices.AppendSeq(v.terms[:0], bytes.FieldsSeq(text))
	terms := v.terms
	n := fitting(terms)
	whole = v.vector(terms, 0, n)
	for n < len(terms) {
		terms = terms[n-search.MaxQueryWords:]
		n = fitting(terms)
		sequels = append(sequels, v.vector(terms[:n], search.MaxQueryWords, n))
	}
	return whole, sequels
}

// fitting returns how many terms can keep their positions. It leaves a gap
// before the last position, and room for more words there.
func fitting(terms [][]byte) (n int) {
	var occurrences [1024]uint8 // terms that share a counter only end the vector early
	for size := 0; n < min(len(terms), lastPosition-2) && size < maxVectorSize/4; n++ {
		count := &occurrences[xxhash.Sum64(terms[n])%uint64(len(occurrences))]
		if *count == maxOccurrences {
			break
		}
		*count++
		size += len(terms[n]) + lexemeOverhead
	}
	return n
}

// vector gives the first n terms their positions, and other words the last one. The first few are repeats.
func (v *vectorizer) vector(terms [][]byte, repeats, n int) []byte {
	out := binary.BigEndian.AppendUint32(v.buffer[:0], 0) // the count, once it is known
	lexemes, room := 0, maxVectorSize*3/4
	for order := v.sort(terms); len(order) > 0; {
		term, placed, same := terms[order[0]], 0, 0
		for ; same < len(order) && bytes.Equal(terms[order[same]], term); same++ {
			if order[same] < uint64(n) {
				placed++
			}
		}
		indexes := order[:placed]
		if order = order[same:]; placed == 0 {
			if room -= len(term) + lexemeOverhead; room < 0 {
				continue
			}
			indexes = []uint64{lastPosition - 1}
		}
		lexemes++
		out = binary.BigEndian.AppendUint16(append(append(out, term...), 0), uint16(len(indexes)))
		for _, i := range indexes {
			position := uint16(i + 1)
			if i < uint64(repeats) || placed == 0 {
				position |= uncounted
			}
			out = binary.BigEndian.AppendUint16(out, position)
		}
	}
	binary.BigEndian.PutUint32(out, uint32(lexemes))
	v.buffer = out
	return bytes.Clone(out)
}

// sort returns the indexes of terms, by term and then by index.
func (v *vectorizer) sort(terms [][]byte) []uint64 {
	// Integers sort several times as fast as texts. Each has the start of a term
	// above its index, which leaves few terms to be compared whole.
	indexMask := uint64(1)<<bits.Len(uint(len(terms))) - 1
	v.order = v.order[:0]
	for i, term := range terms {
		var start [8]byte
		copy(start[:], term)
		v.order = append(v.order, binary.BigEndian.Uint64(start[:])&^indexMask|uint64(i))
	}
	slices.Sort(v.order)
	for rest := v.order; len(rest) > 0; {
		alike, start := 0, rest[0]&^indexMask
		for ; alike < len(rest) && rest[alike]&^indexMask == start; alike++ {
			rest[alike] &= indexMask
		}
		if alike > 1 {
			slices.SortFunc(rest[:alike], func(a, b uint64) int { return cmp.Or(bytes.Compare(terms[a], terms[b]), cmp.Compare(a, b)) })
		}
		rest = rest[alike:]
	}
	return v.order
}
