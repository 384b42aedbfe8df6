package search

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// A lexicon remembers the words that an analyzer has met, so that each is
// stemmed and stored once. A word is a spelling as the text has it, with the
// language as a term has it.
type lexicon struct {
	seed maphash.Seed
	// met holds the hashes of words that are stored or fresh. A full bucket
	// forgets one, which costs only a needless insert.
	met [1 << 16][4]atomic.Uint64

	mu sync.Mutex
	// fresh has the words not yet stored, each followed by a space, and stored
	// counts the bytes that have left it.
	fresh  []byte
	stored int64
}

// wordsAtOnce is the most that meet takes. Looking many up together lets the
// processor wait for memory for all of them at once.
const wordsAtOnce = 64

func (l *lexicon) meet(words [][]byte) {
	var hashes, misses [wordsAtOnce]uint64
	for i, word := range words {
		hashes[i] = maphash.Bytes(l.seed, word)
	}
	for i := range words {
		misses[i] = l.miss(hashes[i])
	}
	for i, word := range words {
		if misses[i] != 0 {
			l.add(word, hashes[i])
		}
	}
}

// miss is zero for a word that has been met. It has no branch to mispredict.
func (l *lexicon) miss(hash uint64) uint64 {
	b := &l.met[uint16(hash)]
	return min(b[0].Load()^hash, b[1].Load()^hash, b[2].Load()^hash, b[3].Load()^hash)
}

func (l *lexicon) add(word []byte, hash uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.miss(hash) == 0 {
		return
	}
	l.fresh = append(append(l.fresh, word...), ' ')
	// The first to come, which are the commonest, stay.
	b, i := &l.met[uint16(hash)], 0
	for i < len(b)-1 && b[i].Load() != 0 {
		i++
	}
	b[i].Store(hash)
}

// NewWords returns, in order, the words that the vocabulary may lack for the
// documents analyzed so far. Once they are safely stored, call stored, and they
// will not come up again.
func (l *lexicon) NewWords() (words []Word, stored func()) {
	l.mu.Lock()
	fresh, end := string(l.fresh), l.stored+int64(len(l.fresh))
	l.mu.Unlock()

	words = make([]Word, 0, strings.Count(fresh, " "))
	for word := range strings.FieldsSeq(fresh) {
		text, language, marked := strings.Cut(word, "_")
		if !marked {
			language = unmarked
		}
		words = stemmerFor(language).appendWords(words, spell(text))
	}
	slices.SortFunc(words, func(a, b Word) int {
		if order := strings.Compare(a.Stem, b.Stem); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Language, b.Language), strings.Compare(a.Spelling, b.Spelling))
	})
	return slices.Compact(words), func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if end > l.stored {
			l.fresh, l.stored = bytes.Clone(l.fresh[end-l.stored:]), end
		}
	}
}
