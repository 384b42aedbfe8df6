package search

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// A Subject is one document made ready to be tried against queries, without an
// index. It is not safe for concurrent use.
type Subject struct {
	labels   Labels
	date     int64
	words    lazyWords
	stemmers []stemmer // of its parts
}

type tokenizedPart struct {
	part
	tokens []token
}

// wordList is a vocabulary in memory, by stem.
type wordList map[string][]Word

func (l wordList) Words(_ context.Context, stems []string) ([]Word, error) {
	var words []Word
	for _, stem := range stems {
		words = append(words, l[stem]...)
	}
	return words, nil
}

func (l wordList) WordsHolding(_ context.Context, part string) ([]Word, error) {
	all := slices.Concat(slices.Collect(maps.Values(l))...)
	return slices.DeleteFunc(all, func(w Word) bool { return !strings.Contains(w.Form, part) }), nil
}

// lazyWords are the vocabulary of one document. Stemming it all would cost
// several times what storing the document does, so it stems the words of one
// initial at a time, when a query needs them.
type lazyWords struct {
	parts   []tokenizedPart
	byStem  wordList
	stemmed map[[2]string]bool // spellings, with their language
	done    [256]bool
}

// stemInitial stems the words whose stems may start with a byte.
func (l *lazyWords) stemInitial(initial byte) {
	if l.done[initial] {
		return
	}
	l.done[initial] = true
	for _, p := range l.parts {
		all := p.stemmer.stripsPrefixes()
		for _, t := range p.tokens {
			if !t.kind.stemmed() || t.term[0] != initial && !all {
				continue
			}
			if w := [2]string{p.text[t.start:t.end], p.stemmer.language}; !l.stemmed[w] {
				l.stemmed[w] = true
				for _, line := range p.stemmer.appendWords(nil, spell(w[0])) {
					l.byStem[line.Stem] = append(l.byStem[line.Stem], line)
				}
			}
		}
	}
}

func (l *lazyWords) Words(ctx context.Context, stems []string) ([]Word, error) {
	for _, stem := range stems {
		if stem != "" {
			l.stemInitial(stem[0])
		}
	}
	return l.byStem.Words(ctx, stems)
}

func (l *lazyWords) WordsHolding(ctx context.Context, part string) ([]Word, error) {
	for initial := range l.done {
		l.stemInitial(byte(initial))
	}
	return l.byStem.WordsHolding(ctx, part)
}

// Subject prepares a document for [Subject.Matches].
func (a *Analyzer) Subject(doc *Document) *Subject {
	s := &Subject{labels: a.labels(doc), date: doc.Date.UnixMilli(), words: lazyWords{byStem: wordList{}, stemmed: map[[2]string]bool{}}}
	for _, p := range parts(doc, s.labels.Language) {
		s.words.parts = append(s.words.parts, tokenizedPart{p, tokenize(p.text, p.stemmer.language)})
		if !slices.ContainsFunc(s.stemmers, func(known stemmer) bool { return known.language == p.stemmer.language }) {
			s.stemmers = append(s.stemmers, *p.stemmer)
		}
	}
	return s
}

// Matches reports whether a search for q would find the document, were it
// alone in the index and marked so. It passes no [Sieve].
func (s *Subject) Matches(q Query, marks ...Mark) bool {
	holds := func(q Query) bool { return s.Matches(q, marks...) }
	switch q := q.(type) {
	case And:
		return !slices.ContainsFunc(q, func(q Query) bool { return !holds(q) })
	case Or:
		return slices.ContainsFunc(q, holds)
	case Not:
		return !holds(q.Query)
	case Text:
		text := sought{Text: q, stemmers: s.stemmers}
		_ = text.lookUp(context.Background(), &s.words) // these never fail
		return slices.ContainsFunc(s.words.parts, func(p tokenizedPart) bool {
			return (q.Field == Anywhere || q.Field == p.field) && len(text.find(p.tokens)) > 0
		})
	case Mark:
		return slices.Contains(marks, q)
	case trait:
		return q.holds(&s.labels, s.date)
	}
	return false
}

// A place is a stretch of a text, in bytes.
type place struct{ start, end int }

// find returns where s occurs among the tokens.
func (s *sought) find(tokens []token) []place {
	var places []place
	for _, terms := range slices.Concat(s.exact, s.siblings) {
		for i := 0; i+len(terms) <= len(tokens); i++ {
			if !slices.EqualFunc(terms, tokens[i:i+len(terms)], Term.matches) {
				continue
			}
			last, term := tokens[i+len(terms)-1], terms[len(terms)-1]
			if last.kind == bigram && last.end-last.start == len(last.term) {
				last.end = last.start + len(term.Text) // one character of the pair may be all that was sought
			}
			places = append(places, place{tokens[i].start, last.end})
		}
	}
	return places
}

func (t Term) matches(tok token) bool {
	return tok.term == t.Text || t.Prefix && strings.HasPrefix(tok.term, t.Text)
}
