package search

import (
	"context"
	"slices"
)

// The scores of titles and keywords are found before the matches. They show which
// matches cannot reach the page, so that their bodies need no counting, and when
// a capped search may stop.

// maxLeaders is the deepest end of a page for which that pays.
const maxLeaders = 1000

// leaders returns how many of the best matches to keep track of, or 0.
func (s *search) leaders() int {
	if s.Limit <= 0 || s.Limit > maxLeaders-s.Offset || len(s.Weights) > 0 || s.Order > NewestFirst {
		return 0
	}
	return s.Offset + s.Limit
}

// A pass is one scan for the matches of a query's text.
type pass struct {
	*search
	query Query
	// heads are the scores of titles and keywords.
	heads []match
	room  int // for leaders
	// only, unless nil, are the matches that have passed what the index cannot judge.
	only []match

	matches []match
	// best are the first of the matches by the scores of their heads, in order.
	best []match
	// stopped says that rows below the last match are left unread.
	stopped bool
}

// scanText returns the matches of q that pass the rest, with their scores. Only
// the scores of those that may be on the page are whole.
func (s *search) scanText(ctx context.Context, q Query, rest And) (_ []match, err error) {
	p := &pass{search: s, query: q}
	if p.heads, err = s.scoreHeads(ctx); err != nil {
		return nil, err
	}
	if len(s.wanted) == 1 {
		s.expected = float64(min(len(p.heads)*bodiesPerTitle, s.scope.size(s.among)))
	}
	// A scan that does not count is the faster. If the guess was wrong, or if most
	// counts can be spared once the rest has been sifted, there is a second.
	counting := len(s.wanted) > 0 && s.expected <= 2*float64(s.rankedBodies())
	switch {
	case len(rest) == 0 && (counting || s.Capped): // else the leaders would spare nothing
		p.room = s.leaders()
	case len(rest) > 0 && s.expected >= float64(10*s.leaders()):
		counting = false
	}
	if err := p.run(ctx, counting); err != nil {
		return nil, err
	}
	if p.stopped {
		unread, err := p.unreadHeads(ctx)
		return append(p.matches, unread...), err
	}
	again := !counting && len(s.wanted) > 0 && len(p.matches) <= s.rankedBodies()
	if p.only, err = s.sift(ctx, rest, p.matches); err != nil || !again || len(p.only) < 2 {
		return p.only, err
	}
	p.room = s.leaders()
	err = p.run(ctx, true)
	return p.matches, err
}

func (p *pass) run(ctx context.Context, counting bool) error {
	size := int(p.expected * 1.1)
	if p.Capped || p.only != nil {
		size = min(size, maxRankedBodies+blockLength)
	}
	p.matches, p.best = make([]match, 0, size), nil
	heads, only, limit := cursor(p.heads), cursor(p.only), p.rankedBodies()
	scan := p.scanOf(p.query, func(row int32) bool {
		if p.only != nil && only.at(row) == nil {
			return true
		}
		m := match{row: row}
		if head := heads.at(row); head != nil {
			m = *head
		}
		if p.matches = append(p.matches, m); p.room > 0 {
			p.offer(m)
			p.stopped = p.Capped && len(p.matches) > MaxCounted && p.isSettled(row)
		}
		return !p.stopped
	})
	var bodies []match
	if counting {
		wanting, counted, mostOfBody := p.byEntry(&p.matches), p.byEntry(&p.matches), p.mostOfBody()
		scan.Counters = 2 * len(p.wanted)
		scan.Wants = func(entry int64) bool {
			found := wanting(entry)
			return len(found) > 0 && len(p.matches) <= limit && (!p.isFull() || found[0].score+mostOfBody >= p.best[p.room-1].score)
		}
		scan.Counted = func(entry int64, counts []float32) {
			for _, m := range counted(entry) {
				bodies = append(bodies, match{m.row, p.bodyScore(&p.scope.rows[m.row], counts)})
			}
		}
	}
	err := p.index.Scan(ctx, scan)
	if len(p.matches) <= limit {
		addScores(p.matches, bodies)
	}
	return err
}

func (p *pass) isFull() bool { return p.room > 0 && len(p.best) == p.room }

func (p *pass) offer(m match) {
	if p.isFull() {
		if p.compare(m, p.best[p.room-1]) > 0 {
			return
		}
		p.best = p.best[:p.room-1]
	}
	i, _ := slices.BinarySearchFunc(p.best, m, p.compare)
	p.best = slices.Insert(p.best, i, m)
}

// isSettled reports whether no match in a body alone, below a row, can be among
// the best. An entry is never dated after its arrival, so that comes soon.
func (p *pass) isSettled(row int32) bool {
	last := p.best[p.room-1]
	return last.score > 0 || p.scope.rows[last.row].date > p.scope.latest[row/blockLength]
}

// unreadHeads returns the matches that the pass did not reach, and that have a word in their heads.
func (p *pass) unreadHeads(ctx context.Context) ([]match, error) {
	last := p.matches[len(p.matches)-1].row
	heads := slices.DeleteFunc(p.heads, func(m match) bool { return m.row >= last })
	if len(heads) == 0 || len(p.wanted) == 1 && leaves(p.query) == len(p.wanted[0].exact)+len(p.wanted[0].siblings) {
		return heads, nil // a head with the only word sought is a match
	}
	// The heads let the index skip.
	var inHead Or
	for _, w := range p.ranked() {
		exact, siblings := w.in(InTitle, InSubtitle, InKeywords)
		inHead = slices.Concat(inHead, exact, siblings)
	}
	found, err := p.scanRows(ctx, And{inHead, p.query})
	return within(heads, found, true), err
}

func leaves(q Query) (n int) {
	rewrite(q, true, func(leaf Query, _ bool) Query { n++; return leaf })
	return n
}

// scanOf returns a scan that visits the admitted rows that match q.
func (s *search) scanOf(q Query, visit func(row int32) (more bool)) *Scan {
	rows, next := s.scope.rows, s.scope.Len()-1
	return &Scan{Query: q, Visit: func(entry int64) bool {
		for next = s.scope.seek(next, entry); next >= 0 && rows[next].entry == entry; next-- {
			if s.admits(&rows[next]) && !visit(int32(next)) {
				return false
			}
		}
		return next >= 0
	}}
}

// scanRows returns the admitted rows that match q, which may be empty.
func (s *search) scanRows(ctx context.Context, q Query) (matches []match, err error) {
	if q, ok := indexable(q); ok {
		err = s.index.Scan(ctx, s.scanOf(q, func(row int32) bool {
			matches = append(matches, match{row: row})
			return true
		}))
	}
	return matches, err
}

// byEntry returns a function that, for falling entries, returns the matches of
// each: two if an account has it twice. The list may grow between calls.
func (s *search) byEntry(matches *[]match) func(entry int64) []match {
	i := 0
	return func(entry int64) []match {
		all := *matches
		for i < len(all) && s.scope.rows[all[i].row].entry > entry {
			i++
		}
		end := i
		for end < len(all) && s.scope.rows[all[end].row].entry == entry {
			end++
		}
		return all[i:end]
	}
}
