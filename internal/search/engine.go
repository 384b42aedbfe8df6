package search

import "context"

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
	// Share estimates which part of all entries, from 0 to 1, match. Each phrase has one term.
	Share(ctx context.Context, q Query) (float64, error)
	// Marked returns the condition that an item has a mark.
	Marked(mark Mark) Query
}

// A Scan is one pass over an index.
type Scan struct {
	Query Query
	// Visit is called for each match, by falling id, until it returns false.
	Visit func(entry int64) (more bool)
	// If there are Counters, Wants is asked whether to count the phrases of each
	// entry visited, and Counted is given the counts, which are valid during the
	// call. Both go by falling id, at once or, sparing some counts, after all visits.
	Counters int
	Wants    func(entry int64) bool
	Counted  func(entry int64, counts []float32)
}

// MaxCounted is how many hits a capped search counts.
const MaxCounted = 25_000

// A Request is one search.
type Request struct {
	Query Query
	// Subscriptions, unless nil, are the only ones to search.
	Subscriptions []int64
	// Weights multiplies the relevance of some subscriptions' items.
	Weights map[int64]float64
	Order   Order
	// Limit 0 means all hits from Offset on.
	Offset, Limit int
	Facets        bool
	// Capped counts only the [MaxCounted] hits that arrived last, which spares a
	// common word most of its matches. The hits and their order are the same.
	Capped bool
}

// A Result is one page of hits.
type Result struct {
	// IDs are those of the items.
	IDs []int64
	// More says that there are hits after these.
	More bool
	// Total and Facets count the hits of all pages, exactly unless Capped says that there are more.
	Total  int
	Facets Facets
	Capped bool
	// Highlighter marks what was found in a hit's text.
	Highlighter
}

// Run searches the part of an index that is in scope.
func Run(ctx context.Context, index Index, scope *Scope, req Request) (*Result, error) {
	q, wanted, err := expand(ctx, req.Query, index)
	if err != nil {
		return nil, err
	}
	s := &search{Request: req, index: index, scope: scope}
	s.Offset = max(s.Offset, 0)
	if req.Subscriptions != nil {
		s.among = scope.among(req.Subscriptions)
	}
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
	result := &Result{Total: len(matches), Highlighter: newHighlighter(wanted)}
	if req.Capped && len(matches) > MaxCounted {
		result.Total, result.Capped = MaxCounted, true
	}
	if req.Facets {
		result.Facets = scope.facets(matches[:result.Total])
	}
	for _, m := range s.page(matches) {
		result.IDs = append(result.IDs, scope.rows[m.row].item)
	}
	result.More = len(matches)-len(result.IDs) > s.Offset
	return result, nil
}

type search struct {
	Request
	index    Index
	scope    *Scope
	wanted   []*sought // to rank by
	expected float64   // a guess at the number of matches, or 0
	// A row is admitted if its subscription is among these, unless nil, and it has the traits.
	among  []bool
	traits []trait
}

func (s *search) admits(r *row) bool {
	if s.among != nil && !s.among[r.subscription] {
		return false
	}
	for _, t := range s.traits {
		if !t.holds(&s.scope.labels.values[r.labels], r.date) {
			return false
		}
	}
	return true
}

// find has the index do all that it can of q in one pass, and sifts what comes out by the rest.
func (s *search) find(ctx context.Context, q Query) (matches []match, err error) {
	var text, excluded, rest And
	for _, c := range clauses(q) {
		if t, ok := c.(trait); ok {
			s.traits = append(s.traits, t)
		} else if pure, ok := indexable(c); ok {
			text = append(text, pure)
		} else if pure, ok := exclusion(c); ok {
			excluded = append(excluded, pure)
		} else {
			rest = append(rest, c)
		}
	}
	if len(text) == 0 {
		if matches, err = s.sift(ctx, append(excluded, rest...), s.admitted()); err != nil || len(matches) < 2 {
			return matches, err
		}
		heads, err := s.scoreHeads(ctx)
		addScores(matches, heads)
		return matches, err
	}
	return s.scanText(ctx, append(text, excluded...), rest)
}

func (s *search) admitted() (matches []match) {
	if len(s.traits) == 0 {
		matches = make([]match, 0, s.scope.size(s.among))
	}
	for i := s.scope.Len() - 1; i >= 0; i-- {
		if s.admits(&s.scope.rows[i]) {
			matches = append(matches, match{row: int32(i)})
		}
	}
	return matches
}
