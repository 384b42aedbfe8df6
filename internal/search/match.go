package search

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// A Subject is one document made ready to be tried against queries, without an index.
type Subject struct {
	labels Labels
	date   int64
	parts  []tokenizedPart
	words  wordList
}

type tokenizedPart struct {
	field  Field
	tokens []token
}

// wordList is the vocabulary of one document, by stem.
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

// Subject prepares a document for [Subject.Matches].
func (a *Analyzer) Subject(doc *Document) *Subject {
	s := &Subject{labels: a.labels(doc), date: doc.Date.UnixMilli(), words: wordList{}}
	seen := map[[2]string]bool{}
	for _, p := range parts(doc, s.labels.Language) {
		tokens := tokenize(p.text, p.stemmer.language)
		s.parts = append(s.parts, tokenizedPart{p.field, tokens})
		for _, t := range tokens {
			if w := [2]string{p.text[t.start:t.end], p.stemmer.language}; t.kind.stemmed() && !seen[w] {
				seen[w] = true
				for _, line := range p.stemmer.appendWords(nil, spell(w[0])) {
					s.words[line.Stem] = append(s.words[line.Stem], line)
				}
			}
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
		text := sought{Text: q}
		_ = text.lookUp(context.Background(), s.words) // a wordList never fails
		return slices.ContainsFunc(s.parts, func(p tokenizedPart) bool {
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
