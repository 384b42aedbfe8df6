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

// An Order is an order of hits. Ties go to the newest.
type Order uint8

// The orders.
const (
	ByRelevance Order = iota
	NewestFirst
	OldestFirst
	Unordered
)

// rankedBodies is the number of matches above which the words are so common
// that counting them in bodies tells nothing. Titles and keywords still rank.
func (s *search) rankedBodies() int { return min(max(s.scope.Len()/20, 5000), 25000) }

// weigh gives rare words more weight than common ones, and guesses how many entries have them all.
func (s *search) weigh(ctx context.Context) error {
	s.weights = slices.Repeat([]float32{1}, len(s.wanted))
	if len(s.wanted) == 0 || len(s.wanted) == 1 && !s.isLarge() {
		return nil
	}
	s.expected = float64(s.scope.Len())
	for i, w := range s.wanted {
		share, err := s.share(ctx, w)
		if err != nil {
			return err
		}
		s.expected *= share
		s.weights[i] = float32(math.Log(1.1 / min(max(share, 1e-7), 1)))
	}
	return nil
}

// isLarge reports whether a search may well have too many matches to rank their bodies.
func (s *search) isLarge() bool { return s.scope.Len() >= 4*s.rankedBodies() }

// share guesses which part of all entries have w.
func (s *search) share(ctx context.Context, w *sought) (float64, error) {
	in := func(field Field) (float64, error) {
		if q, ok := indexable(w.phrases(field, -1)); ok {
			return s.index.Share(ctx, q)
		}
		return 0, nil
	}
	// To sample a prefix or a phrase costs nearly as much as to find all its
	// matches. If it is common, the titles tell as much.
	if !w.isWord() && w.Field == Anywhere && s.isLarge() {
		const bodiesPerTitle, common = 30, 0.05
		share, err := in(InTitle)
		if share = min(share*bodiesPerTitle, 1); err != nil || share > common || len(s.wanted) == 1 {
			return share, err
		}
	}
	return in(w.Field)
}

// scanBodies returns the rows that match q and are admitted, scored by their whole text.
func (s *search) scanBodies(ctx context.Context, q Query, admit func(*row) bool) ([]match, error) {
	limit := s.rankedBodies()
	// A scan that does not count is the faster. If the guess was wrong, there is a second.
	if len(s.wanted) == 0 || s.expected > 2*float64(limit) {
		matches, err := s.scanScoring(ctx, q, admit, 0)
		if err != nil || len(s.wanted) == 0 || len(matches) > limit {
			return matches, err
		}
	}
	return s.scanScoring(ctx, q, admit, limit)
}

// scanScoring scores no match if there are more than limit.
func (s *search) scanScoring(ctx context.Context, q Query, admit func(*row) bool, limit int) ([]match, error) {
	matches := make([]match, 0, min(int(s.expected*1.1), s.scope.Len()))
	rows, next, at := s.scope.rows, 0, s.cursor(&matches)
	counters := 0
	if limit > 0 {
		counters = 2 * len(s.wanted)
	}
	err := s.index.Scan(ctx, &Scan{
		Query: q,
		Visit: func(entry int64) bool {
			before := len(matches)
			for next = s.scope.seek(next, entry); next < len(rows) && rows[next].entry == entry; next++ {
				if admit(&rows[next]) {
					matches = append(matches, match{row: int32(next)})
				}
			}
			return before < len(matches) && len(matches) <= limit
		},
		Counters: counters,
		Counted: func(entry int64, counts []float32) {
			found := at(entry)
			for i := range found {
				found[i].score = s.bodyScore(&rows[found[i].row], counts)
			}
		},
	})
	if len(matches) > limit {
		for i := range matches[:limit] {
			matches[i].score = 0
		}
	}
	return matches, err
}

func (s *search) bodyScore(r *row, counts []float32) (score float32) {
	damping := saturation * (1 - lengthShare + lengthShare*float32(r.length)/usualLength)
	for i, weight := range s.weights {
		exact, siblings := counts[2*i], counts[2*i+1]
		if exact == 0 {
			weight *= siblingWeight
		}
		n := exact + siblingWeight*siblings
		score += weight * n / (n + damping)
	}
	return score
}

// rankHeads adds what the titles, subtitles and keywords of the matches earn.
func (s *search) rankHeads(ctx context.Context, matches []match) error {
	if len(matches) < 2 {
		return nil
	}
	for i, w := range s.wanted {
		weight := s.weights[i]
		if weight < negligible*slices.Max(s.weights) {
			continue
		}
		err := s.reward(ctx, matches, w, []Field{InTitle}, func(r *row) float32 {
			return weight * (titleWeight + 1/float32(max(r.titleLength, 1))) // a short title is more about each of its words
		})
		if err != nil {
			return err
		}
		err = s.reward(ctx, matches, w, []Field{InSubtitle, InKeywords}, func(*row) float32 { return weight * keywordWeight })
		if err != nil {
			return err
		}
	}
	return nil
}

// reward adds points to the matches that have w in one of the fields, or a
// part of them to those that have only a sibling there.
func (s *search) reward(ctx context.Context, matches []match, w *sought, fields []Field, points func(*row) float32) error {
	var exact, siblings Or
	for _, field := range fields {
		if w.Field == Anywhere || w.Field == field {
			phrases := w.phrases(field, -1)
			exact, siblings = append(exact, phrases[:len(w.exact)]...), append(siblings, phrases[len(w.exact):]...)
		}
	}
	add := func(q Query, part float32) error {
		q, ok := indexable(q)
		if !ok {
			return nil
		}
		at := s.cursor(&matches)
		return s.index.Scan(ctx, &Scan{Query: q, Visit: func(entry int64) bool {
			found := at(entry)
			for i := range found {
				found[i].score += part * points(&s.scope.rows[found[i].row])
			}
			return false
		}})
	}
	if err := add(exact, 1); err != nil {
		return err
	}
	if len(exact) == 0 {
		return add(siblings, siblingWeight)
	}
	return add(And{siblings, Not{exact}}, siblingWeight)
}

// page returns the matches that a request asks for, in its order.
func (s *search) page(matches []match, req Request) []match {
	if req.Offset = max(req.Offset, 0); req.Offset >= len(matches) {
		return nil
	}
	rows := s.scope.rows
	if len(req.Weights) > 0 {
		for i, m := range matches {
			if weight, ok := req.Weights[rows[m.row].subscription]; ok {
				matches[i].score *= float32(weight)
			}
		}
	}
	compare := func(a, b match) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		x, y := &rows[a.row], &rows[b.row]
		if req.Order == OldestFirst {
			x, y = y, x
		}
		if x.date != y.date {
			return cmp.Compare(y.date, x.date)
		}
		return cmp.Compare(y.item, x.item)
	}
	end := len(matches)
	if req.Limit > 0 && req.Limit < end-req.Offset {
		end = req.Offset + req.Limit
	}
	if req.Order != Unordered {
		matches = first(matches, end, compare)
	}
	return matches[req.Offset:end]
}

// first returns the n least of the matches, sorted, without sorting them all.
// It starts from the end, where the newest are.
func first(matches []match, n int, compare func(a, b match) int) []match {
	best, cut := make([]match, 0, min(2*n+64, len(matches))), false
	for _, m := range slices.Backward(matches) {
		if len(best) == cap(best) {
			slices.SortFunc(best, compare)
			best, cut = best[:n], true
		}
		if !cut || compare(m, best[n-1]) < 0 {
			best = append(best, m)
		}
	}
	slices.SortFunc(best, compare)
	return best[:n]
}
