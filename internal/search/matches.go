package search

import (
	"cmp"
	"slices"
)

// A match is a row of the scope. Lists of them are by falling row, so the last to arrive is first.
type match struct {
	row   int32
	score float32
}

// A cursor goes down a list of matches.
type cursor []match

// at returns the match of a row, or nil. Rows must be asked for in falling order.
func (c *cursor) at(row int32) *match {
	for len(*c) > 0 && (*c)[0].row > row {
		*c = (*c)[1:]
	}
	if len(*c) == 0 || (*c)[0].row != row {
		return nil
	}
	return &(*c)[0]
}

// within leaves of the matches those whose rows the others have, or else lack.
func within(matches, others []match, have bool) []match {
	c := cursor(others)
	return slices.DeleteFunc(matches, func(m match) bool { return (c.at(m.row) != nil) != have })
}

// addScores adds to the matches what their rows score in another list.
func addScores(matches, scores []match) {
	c := cursor(matches)
	for _, s := range scores {
		if m := c.at(s.row); m != nil {
			m.score += s.score
		}
	}
}

// unionOf returns the rows of all the lists, with the sums of their scores.
func unionOf(lists [][]match) []match {
	switch len(lists) {
	case 0:
		return nil
	case 1:
		return lists[0]
	}
	return union(unionOf(lists[:len(lists)/2]), unionOf(lists[len(lists)/2:]))
}

func union(a, b []match) []match {
	all := make([]match, 0, len(a)+len(b))
	for _, m := range b {
		for ; len(a) > 0 && a[0].row > m.row; a = a[1:] {
			all = append(all, a[0])
		}
		if len(a) > 0 && a[0].row == m.row {
			m.score, a = m.score+a[0].score, a[1:]
		}
		all = append(all, m)
	}
	return append(all, a...)
}

// An Order is an order of hits. Ties go to the newest.
type Order uint8

// The orders.
const (
	ByRelevance Order = iota
	NewestFirst
	OldestFirst
	Unordered
)

// compare is negative if a comes before b.
func (s *search) compare(a, b match) int {
	switch {
	case a.score > b.score:
		return -1
	case a.score < b.score:
		return 1
	}
	x, y := &s.scope.rows[a.row], &s.scope.rows[b.row]
	if s.Order == OldestFirst {
		x, y = y, x
	}
	if x.date != y.date {
		return cmp.Compare(y.date, x.date)
	}
	return cmp.Compare(y.item, x.item)
}

// page returns the matches that the request asks for, in its order. It may reorder them all.
func (s *search) page(matches []match) []match {
	if s.Offset >= len(matches) {
		return nil
	}
	if len(s.Weights) > 0 {
		weights := slices.Repeat([]float32{1}, len(s.scope.counts))
		for id, weight := range s.Weights {
			if number, ok := s.scope.subscriptions.numbers[id]; ok {
				weights[number] = float32(weight)
			}
		}
		for i, m := range matches {
			matches[i].score *= weights[s.scope.rows[m.row].subscription]
		}
	}
	end := len(matches)
	if s.Limit > 0 && s.Limit < end-s.Offset {
		end = s.Offset + s.Limit
	}
	if s.Order == OldestFirst {
		slices.Reverse(matches)
	}
	if s.Order != Unordered {
		matches = first(matches, end, s.compare)
	}
	return matches[s.Offset:end]
}

// first returns the n least values, sorted, without sorting them all. It is
// fastest if the least tend to come early.
func first[T any](values []T, n int, compare func(a, b T) int) []T {
	best, cut := make([]T, 0, min(2*n+64, len(values))), false
	for _, v := range values {
		if len(best) == cap(best) {
			slices.SortFunc(best, compare)
			best, cut = best[:n], true
		}
		if !cut || compare(v, best[n-1]) < 0 {
			best = append(best, v)
		}
	}
	slices.SortFunc(best, compare)
	return best[:n]
}
