package search

import (
	"context"
	"slices"
)

// An Index is a store's side of a search. The queries that it is given hold
// only [Phrase], [Or], [And] and [Not], none empty; a Not stands only in an
// And, after its first part.
type Index interface {
	Vocabulary
	// WordsStarting returns the words whose stem has the prefix, and whose
	// form has from shortest to longest characters.
	WordsStarting(ctx context.Context, prefix string, shortest, longest int) ([]Word, error)
	// Scan goes through the entries that match.
	Scan(ctx context.Context, scan *Scan) error
	// Share estimates which part of all entries, from 0 to 1, match.
	Share(ctx context.Context, q Query) (float64, error)
	// Marked is the [Sieve] of a mark.
	Marked(ctx context.Context, mark Mark, items []int64) ([]int64, error)
}

// A Scan is one pass over an index.
type Scan struct {
	Query Query
	// Visit is called for each match, by rising id, and says whether to count
	// its phrases, which it may not without Counters.
	Visit func(entry int64) (count bool)
	// Counted is then called for those, at once or after all visits, by rising
	// id. counts has Counters values, and is valid during the call.
	Counted  func(entry int64, counts []float32)
	Counters int
}

// A Request is one search.
type Request struct {
	Query         Query
	Subscriptions Subscriptions
	// Weights multiplies the relevance of some subscriptions' items.
	Weights map[int64]float64
	Order   Order
	// Limit 0 means all hits from Offset on.
	Offset, Limit int
	Facets        bool
}

// A Result is one page of hits.
type Result struct {
	Total  int // of all pages, exact
	Items  []int64
	Facets Facets
	Highlighter
}

// Run searches the part of an index that is in scope.
func Run(ctx context.Context, index Index, scope *Scope, req Request) (*Result, error) {
	q, wanted, err := expand(ctx, req.Query, index)
	if err != nil {
		return nil, err
	}
	s := &search{index: index, scope: scope, subscriptions: req.Subscriptions}
	if req.Order == ByRelevance {
		s.wanted = wanted
	}
	if err := s.weigh(ctx); err != nil {
		return nil, err
	}
	matches, err := s.find(ctx, q)
	if err != nil {
		return nil, err
	}
	if err := s.rankHeads(ctx, matches); err != nil {
		return nil, err
	}
	result := &Result{Total: len(matches), Highlighter: Highlighter{wanted}}
	if req.Facets {
		result.Facets = s.facets(matches)
	}
	for _, m := range s.page(matches, req) {
		result.Items = append(result.Items, scope.rows[m.row].item)
	}
	return result, nil
}

type search struct {
	index         Index
	scope         *Scope
	subscriptions Subscriptions
	wanted        []*sought // to rank by
	weights       []float32 // one for each of these
	expected      float64   // a guess at the number of matches, or 0
}

// A match is a row of the scope. Lists of them are in the scope's order.
type match struct {
	row   int32
	score float32
}

// find has the index do all that it can of q in one pass, and sifts what comes out by the rest.
func (s *search) find(ctx context.Context, q Query) (matches []match, err error) {
	var text, excluded, rest And
	var traits []trait
	for _, c := range clauses(q) {
		if t, ok := c.(trait); ok {
			traits = append(traits, t)
		} else if pure, ok := indexable(c); ok {
			text = append(text, pure)
		} else if pure, ok := exclusion(c); ok {
			excluded = append(excluded, pure)
		} else {
			rest = append(rest, c)
		}
	}
	admit := func(r *row) bool {
		if s.subscriptions != nil && !s.subscriptions[r.subscription] {
			return false
		}
		for _, t := range traits {
			if !t.holds(&s.scope.labels[r.labels], r.date) {
				return false
			}
		}
		return true
	}
	if len(text) > 0 {
		if matches, err = s.scanBodies(ctx, append(text, excluded...), admit); err != nil {
			return nil, err
		}
		return s.sift(ctx, rest, matches)
	}
	for i := range s.scope.rows {
		if admit(&s.scope.rows[i]) {
			matches = append(matches, match{row: int32(i)})
		}
	}
	return s.sift(ctx, append(excluded, rest...), matches)
}

// indexable returns q in the shape that an [Index] takes, if it has one.
func indexable(q Query) (Query, bool) {
	switch q := q.(type) {
	case *Phrase:
		return q, true
	case Or:
		parts := make(Or, len(q))
		for i, part := range q {
			var ok bool
			if parts[i], ok = indexable(part); !ok {
				return nil, false
			}
		}
		return single(parts, parts), len(q) > 0
	case And:
		var with, without And
		for _, part := range q {
			if pure, ok := indexable(part); ok {
				with = append(with, pure)
			} else if pure, ok := exclusion(part); ok {
				without = append(without, pure)
			} else {
				return nil, false
			}
		}
		return append(with, without...), len(with) > 0
	}
	return nil, false
}

func exclusion(q Query) (Query, bool) {
	if not, ok := q.(Not); ok {
		pure, ok := indexable(not.Query)
		return Not{pure}, ok
	}
	return nil, false
}

// sift returns those of the matches for which q holds.
func (s *search) sift(ctx context.Context, q Query, matches []match) (_ []match, err error) {
	if len(matches) == 0 {
		return nil, nil
	}
	if pure, ok := indexable(q); ok {
		var kept []match
		at := s.cursor(&matches)
		err := s.index.Scan(ctx, &Scan{Query: pure, Visit: func(entry int64) bool {
			kept = append(kept, at(entry)...)
			return false
		}})
		return kept, err
	}
	switch q := q.(type) {
	case And:
		for _, part := range q {
			if matches, err = s.sift(ctx, part, matches); err != nil {
				return nil, err
			}
		}
		return matches, nil
	case Or:
		neither := make(And, len(q))
		for i, part := range q {
			neither[i] = Not{part}
		}
		return s.sift(ctx, Not{neither}, matches)
	case Not:
		out, err := s.sift(ctx, q.Query, matches)
		return slices.DeleteFunc(slices.Clone(matches), func(m match) bool {
			if len(out) == 0 || out[0].row != m.row {
				return false
			}
			out = out[1:]
			return true
		}), err
	case Mark:
		return s.sift(ctx, Sieve(func(ctx context.Context, items []int64) ([]int64, error) {
			return s.index.Marked(ctx, q, items)
		}), matches)
	case Sieve:
		items := make([]int64, len(matches))
		for i, m := range matches {
			items[i] = s.scope.rows[m.row].item
		}
		items, err := q(ctx, items)
		slices.Sort(items)
		return s.keep(matches, func(r *row) bool {
			_, ok := slices.BinarySearch(items, r.item)
			return ok
		}), err
	case trait:
		return s.keep(matches, func(r *row) bool { return q.holds(&s.scope.labels[r.labels], r.date) }), nil
	}
	return nil, nil
}

func (s *search) keep(matches []match, test func(*row) bool) []match {
	return slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return !test(&s.scope.rows[m.row]) })
}

// cursor returns a function that, for rising entries, returns the matches of
// each: two if an account has it twice. The list may grow between calls.
func (s *search) cursor(matches *[]match) func(entry int64) []match {
	i := 0
	return func(entry int64) []match {
		all := *matches
		for i < len(all) && s.scope.rows[all[i].row].entry < entry {
			i++
		}
		end := i
		for end < len(all) && s.scope.rows[all[end].row].entry == entry {
			end++
		}
		return all[i:end]
	}
}
