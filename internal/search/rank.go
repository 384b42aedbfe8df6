package search

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// A word in the body scores below 1, by BM25. The weights of the title and the
// keywords are such that even a sibling there scores more.
const (
	titleWeight   = 4
	keywordWeight = 2 // the subtitle's too
	siblingWeight = 0.6

	saturation  = 1.2  // BM25's k1
	lengthShare = 0.75 // and its b
	usualLength = 400  // words; a constant, so that new entries do not reorder old ones

	// negligible is the share of the rarest word's weight below which a word
	// is not looked for in titles: "the" would only cost time.
	negligible = 0.05
)

// rankedBodies is the number of matches above which the words are so common
// that counting them in bodies tells nothing. Titles and keywords still rank.
func (s *search) rankedBodies() int { return min(max(s.scope.Len()/20, 5000), maxRankedBodies) }

// maxRankedBodies keeps a capped search, which cannot tell how many more there are, in the order of any other.
const maxRankedBodies = MaxCounted

// bodiesPerTitle is about how many entries have a word for each that has it in its title.
const bodiesPerTitle = 30

// weigh gives rare words more weight than common ones, and guesses how many entries have them all.
func (s *search) weigh(ctx context.Context) error {
	for _, w := range s.wanted {
		w.weight = 1
	}
	if len(s.wanted) < 2 {
		return nil
	}
	s.expected = float64(s.scope.size(s.among))
	for _, w := range s.wanted {
		share, err := s.share(ctx, w)
		if err != nil {
			return err
		}
		s.expected *= share
		w.weight = float32(math.Log(1.1 / min(max(share, 1e-7), 1)))
	}
	return nil
}

// share guesses which part of all entries have w.
func (s *search) share(ctx context.Context, w *sought) (float64, error) {
	in := func(field Field) (float64, error) {
		if q, ok := indexable(unordered(w.phrases(field, -1))); ok {
			return s.index.Share(ctx, q)
		}
		return 0, nil
	}
	// To sample a prefix or a phrase costs nearly as much as to find all its
	// matches. If it is common, the titles tell as much.
	const large = 20_000
	if !w.isWord() && w.Field == Anywhere && s.scope.Len() >= large {
		const common = 0.05
		share, err := in(InTitle)
		if share = min(share*bodiesPerTitle, 1); err != nil || share > common {
			return share, err
		}
	}
	return in(w.Field)
}

// unordered asks for the terms of each phrase in any order, which takes no look at their positions.
func unordered(q Query) Query {
	return rewrite(q, true, func(leaf Query, _ bool) Query {
		var all And
		for _, term := range leaf.(*Phrase).Terms {
			all = append(all, &Phrase{Terms: []Term{term}, Counter: -1})
		}
		return all
	})
}

// mostOfBody is above the score of any body, with a margin for rounding.
func (s *search) mostOfBody() (score float32) {
	for _, w := range s.wanted {
		score += w.weight * 1.001
	}
	return score
}

func (s *search) bodyScore(r *row, counts []float32) (score float32) {
	damping := saturation * (1 - lengthShare + lengthShare*float32(r.length)/usualLength)
	for i, w := range s.wanted {
		weight, exact, siblings := w.weight, counts[2*i], counts[2*i+1]
		if exact == 0 {
			weight *= siblingWeight
		}
		n := exact + siblingWeight*siblings
		score += weight * n / (n + damping)
	}
	return score
}

// ranked returns the words that are looked for in heads: titles, subtitles and keywords.
func (s *search) ranked() []*sought {
	var most float32
	for _, w := range s.wanted {
		most = max(most, w.weight)
	}
	return slices.DeleteFunc(slices.Clone(s.wanted), func(w *sought) bool { return w.weight < negligible*most })
}

// scoreHeads returns what rows earn by their heads.
func (s *search) scoreHeads(ctx context.Context) ([]match, error) {
	var lists [][]match
	// A sibling earns a part of the points, and only where the word itself is missing.
	reward := func(w *sought, points func(*row) float32, fields ...Field) error {
		exact, siblings := w.in(fields...)
		whole, err := s.scanRows(ctx, exact)
		if err != nil {
			return err
		}
		partial, err := s.scanRows(ctx, siblings)
		for i, found := range [][]match{whole, within(partial, whole, false)} {
			for j, m := range found {
				found[j].score = []float32{1, siblingWeight}[i] * points(&s.scope.rows[m.row])
			}
			if len(found) > 0 {
				lists = append(lists, found)
			}
		}
		return err
	}
	for _, w := range s.ranked() {
		// A short title is more about each of its words.
		inTitle := func(r *row) float32 { return w.weight * (titleWeight + 1/float32(max(r.titleLength, 1))) }
		inKeywords := func(*row) float32 { return w.weight * keywordWeight }
		if err := cmp.Or(reward(w, inTitle, InTitle), reward(w, inKeywords, InSubtitle, InKeywords)); err != nil {
			return nil, err
		}
	}
	return unionOf(lists), nil
}
