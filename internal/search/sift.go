package search

import (
	"context"
	"slices"
)

// sift returns those of the matches for which q holds.
func (s *search) sift(ctx context.Context, q Query, matches []match) (_ []match, err error) {
	if len(matches) == 0 {
		return nil, nil
	}
	if _, ok := indexable(q); ok {
		found, err := s.scanRows(ctx, q)
		return within(slices.Clone(matches), found, true), err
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
		if len(out) == 0 {
			return matches, err
		}
		return within(slices.Clone(matches), out, false), err
	case Mark:
		return s.sift(ctx, s.index.Marked(q), matches)
	case Costed:
		worded, err := q(ctx, len(matches))
		if err != nil {
			return nil, err
		}
		return s.sift(ctx, worded, matches)
	case Sieve:
		return s.siftItems(ctx, q, matches)
	case trait:
		return s.keep(matches, func(r *row) bool { return q.holds(&s.scope.labels.values[r.labels], r.date) }), nil
	}
	return nil, nil
}

func (s *search) siftItems(ctx context.Context, sieve Sieve, matches []match) ([]match, error) {
	items := make([]int64, len(matches))
	for i, m := range matches {
		items[len(items)-1-i] = s.scope.rows[m.row].item
	}
	items, err := sieve(ctx, items)
	slices.Sort(items)
	// Items mostly fall as their entries do, so each is first looked for just below the last.
	at := len(items)
	return s.keep(matches, func(r *row) bool {
		if at > 0 && items[at-1] == r.item {
			at--
		} else if at > 0 && items[at-1] > r.item || at < len(items) && items[at] < r.item {
			at, _ = slices.BinarySearch(items, r.item)
		}
		return at < len(items) && items[at] == r.item
	}), err
}

func (s *search) keep(matches []match, test func(*row) bool) (kept []match) {
	for _, m := range matches {
		if test(&s.scope.rows[m.row]) {
			kept = append(kept, m)
		}
	}
	return kept
}
