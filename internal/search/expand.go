package search

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// A Word is one line of a vocabulary. A spelling with two stems has two.
type Word struct{ Stem, Language, Spelling, Form string }

// A Vocabulary holds what [Analyzer.NewWords] gave for every indexed document.
type Vocabulary interface {
	// Words returns the words that have any of the stems.
	Words(ctx context.Context, stems []string) ([]Word, error)
	// WordsHolding returns the words whose form holds part. It reads them all.
	WordsHolding(ctx context.Context, part string) ([]Word, error)
}

// A Phrase finds terms that follow each other. It is what an index is asked
// for in place of a [Text].
type Phrase struct {
	Terms []Term
	// Counter says which count of a [Scan] its occurrences add to, or is negative.
	Counter int
}

// CountedPhrases returns the phrases of q that have a counter.
func CountedPhrases(q Query) (phrases []*Phrase) {
	rewrite(q, true, func(leaf Query, _ bool) Query {
		if p, ok := leaf.(*Phrase); ok && p.Counter >= 0 {
			phrases = append(phrases, p)
		}
		return leaf
	})
	return phrases
}

// A Term is a term of the index, or with Prefix all that start so.
type Term struct {
	Text   string
	Prefix bool
}

// A sought is a Text and the runs of terms that it stands for: as it was
// typed, and as its siblings.
type sought struct {
	Text
	exact, siblings [][]Term
	weight          float32 // in the score of a hit
	// stemmers are those of the languages in which it may be.
	stemmers []stemmer
}

// isWord reports whether s is one whole word.
func (s *sought) isWord() bool {
	return !slices.ContainsFunc(s.exact, func(terms []Term) bool { return len(terms) > 1 || terms[0].Prefix })
}

// phrases returns the query for s in a field. The two kinds of match add to
// the counter given and to the next.
func (s *sought) phrases(field Field, counter int) Or {
	var all Or
	for i, terms := range slices.Concat(s.exact, s.siblings) {
		p := &Phrase{Terms: slices.Clone(terms), Counter: counter}
		if counter >= 0 && i >= len(s.exact) {
			p.Counter++
		}
		for j := range p.Terms {
			p.Terms[j].Text = string(field) + p.Terms[j].Text
		}
		all = append(all, p)
	}
	return all
}

// in returns the queries for s, as it was typed and as its siblings, in those of the fields where it may stand.
func (s *sought) in(fields ...Field) (exact, siblings Or) {
	for _, field := range fields {
		if s.Field == Anywhere || s.Field == field {
			phrases := s.phrases(field, -1)
			exact, siblings = append(exact, phrases[:len(s.exact)]...), append(siblings, phrases[len(s.exact):]...)
		}
	}
	return exact, siblings
}

// expand replaces each Text of q by phrases. It also returns the texts that an
// entry is the better for holding: the i-th has the counters 2i and 2i+1.
func expand(ctx context.Context, q Query, v Vocabulary) (_ Query, wanted []*sought, err error) {
	q = rewrite(q, true, func(leaf Query, isWanted bool) Query {
		text, ok := leaf.(Text)
		if !ok || err != nil {
			return leaf
		}
		s := &sought{Text: text, stemmers: stemmers[:]}
		if err = s.lookUp(ctx, v); !isWanted {
			return s.phrases(text.Field, -1)
		}
		wanted = append(wanted, s)
		return s.phrases(text.Field, 2*(len(wanted)-1))
	})
	return q, wanted, err
}

func (s *sought) lookUp(ctx context.Context, v Vocabulary) error {
	tokens := tokenize(s.Words, unmarked)
	// The text may end in the middle of a run.
	if n := len(tokens); n > 1 && tokens[n-2].kind == bigram {
		tokens = tokens[:n-1]
	}
	if len(tokens) == 0 {
		return nil
	}
	bare := make([]Term, len(tokens))
	var whole []int // the tokens whose terms depend on the language
	for i, t := range tokens {
		bare[i] = Term{t.term, strings.HasPrefix(s.Words[t.end:], "*") || t.kind == lastOfRun && i == len(tokens)-1}
		if t.kind.stemmed() && !bare[i].Prefix {
			whole = append(whole, i)
		}
	}
	if t := tokens[0]; s.Inside && len(tokens) == 1 && t.kind.stemmed() && strings.HasSuffix(s.Words[:t.start], "*") {
		if err := s.lookInside(ctx, v, bare[0]); err != nil {
			return err
		}
	} else if len(whole) > 0 {
		// A phrase can only be in the languages that have its longest word.
		t := tokens[slices.MaxFunc(whole, func(i, j int) int { return len(bare[i].Text) - len(bare[j].Text) })]
		related, err := s.relatives(ctx, v, spell(s.Words[t.start:t.end]))
		if err != nil {
			return err
		}
		for _, r := range related {
			switch {
			case r.form == t.term:
				terms := slices.Clone(bare)
				for _, i := range whole {
					terms[i].Text = string(appendLanguage([]byte(terms[i].Text), r.language))
				}
				s.exact = append(s.exact, terms)
			case len(tokens) == 1 && !s.Exact:
				s.siblings = append(s.siblings, []Term{{Text: string(appendLanguage([]byte(r.form), r.language))}})
			}
		}
	}
	if len(s.exact)+len(s.siblings) == 0 {
		s.exact = [][]Term{bare}
	}
	return nil
}

// maxHolding is how many words that hold a part are searched for: the shortest.
const maxHolding = 500

// lookInside finds the words that end with a part or, if that is a prefix, hold it anywhere.
func (s *sought) lookInside(ctx context.Context, v Vocabulary, part Term) error {
	words, err := v.WordsHolding(ctx, part.Text)
	var terms []string
	for _, w := range words {
		if part.Prefix || strings.HasSuffix(w.Form, part.Text) {
			terms = append(terms, string(appendLanguage([]byte(w.Form), w.Language)))
		}
	}
	slices.SortFunc(terms, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	terms = slices.Compact(terms)
	for _, term := range terms[:min(len(terms), maxHolding)] {
		s.exact = append(s.exact, []Term{{Text: term}})
	}
	return err
}

type relative struct{ form, language string }

// relatives returns the known forms that share a stem with a spelling, in the
// language of each. They include its own form.
func (s *sought) relatives(ctx context.Context, v Vocabulary, spelling string) ([]relative, error) {
	form := fold(spelling)
	var stems []Word
	for i := range s.stemmers {
		stems = s.stemmers[i].appendWords(stems, spelling)
	}
	words, err := wordsWith(ctx, v, stems)
	if err != nil {
		return nil, err
	}
	// A word typed without its accents has the stems of each way to spell it.
	var more []Word
	for _, w := range words {
		if w.Spelling != spelling && w.Form == form {
			more = stemmerFor(w.Language).appendWords(more, w.Spelling)
		}
	}
	more, err = wordsWith(ctx, v, slices.DeleteFunc(more, func(w Word) bool { return hasStem(stems, w) }))
	if err != nil {
		return nil, err
	}
	var all []relative
	for _, w := range append(words, more...) {
		if r := (relative{w.Form, w.Language}); !slices.Contains(all, r) {
			all = append(all, r)
		}
	}
	return all, nil
}

// wordsWith returns the known words that have the stem and language of one of those given.
func wordsWith(ctx context.Context, v Vocabulary, like []Word) ([]Word, error) {
	if len(like) == 0 {
		return nil, nil
	}
	words, err := v.Words(ctx, distinctStems(like))
	return slices.DeleteFunc(words, func(w Word) bool { return !hasStem(like, w) }), err
}

func distinctStems(words []Word) []string {
	stems := make([]string, len(words))
	for i, w := range words {
		stems[i] = w.Stem
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

func hasStem(words []Word, w Word) bool {
	return slices.ContainsFunc(words, func(o Word) bool { return o.Stem == w.Stem && o.Language == w.Language })
}
