package search

import (
	"context"
	"slices"
	"strings"
	"time"
)

// A Query is a condition on entries. [Parse] makes one from what a user typed;
// other languages and a page's filters build theirs from the types below.
type Query interface{ query() }

type (
	// And holds when all its parts do, so an empty one finds everything.
	And []Query
	// Or holds when any of its parts does, so an empty one finds nothing.
	Or []Query
	// Not holds when its part does not.
	Not struct{ Query Query }

	// Text finds words, next to each other and in order. A star after a word
	// makes it a prefix. A single word finds its siblings too, unless Exact.
	Text struct {
		Words string
		Field Field
		Exact bool
		// Inside gives a star before a single word its meaning too: "*culture"
		// and "*hydr*". That reads the whole vocabulary, so [Parse] never sets it.
		Inside bool
	}

	// Site finds the entries whose link is on a host or below it.
	Site string
	// InLanguage finds the entries in a language that [Language] gave.
	InLanguage string
	// HasKeyword finds the entries with a keyword of just that name, as a facet shows it.
	HasKeyword string
	// Period finds the entries dated From or later, and before Until. A zero time is no limit.
	Period struct{ From, Until time.Time }
	// A Mark finds the entries that the asker has marked so.
	Mark uint8
	// A Sieve is a condition that only the caller can judge. It returns those
	// of the items that pass, in any order, and may add others.
	Sieve func(ctx context.Context, items []int64) ([]int64, error)
	// A Costed is a condition that its caller words once it knows how many items are to be tried.
	Costed func(ctx context.Context, items int) (Query, error)
)

// The marks.
const (
	Unread Mark = iota + 1
	Starred
)

func (And) query()        {}
func (Or) query()         {}
func (Not) query()        {}
func (Text) query()       {}
func (Site) query()       {}
func (InLanguage) query() {}
func (HasKeyword) query() {}
func (Period) query()     {}
func (Mark) query()       {}
func (Sieve) query()      {}
func (Costed) query()     {}
func (*Phrase) query()    {}

// A trait is a condition that an entry's labels and date decide.
type trait interface {
	holds(labels *Labels, date int64) bool
}

func (s Site) holds(l *Labels, _ int64) bool {
	rest, ok := strings.CutSuffix(l.Site, string(s))
	return ok && (rest == "" || strings.HasSuffix(rest, "."))
}

func (lang InLanguage) holds(l *Labels, _ int64) bool { return l.Language == string(lang) }

func (k HasKeyword) holds(l *Labels, _ int64) bool {
	for name := range strings.SplitSeq(l.Keywords, "\n") {
		if strings.EqualFold(name, string(k)) {
			return true
		}
	}
	return false
}

func (p Period) holds(_ *Labels, date int64) bool {
	return (p.From.IsZero() || date >= p.From.UnixMilli()) && (p.Until.IsZero() || date < p.Until.UnixMilli())
}

// Year returns the period of a year, in UTC.
func Year(year int) Period {
	from := time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)
	return Period{from, from.AddDate(1, 0, 0)}
}

// clauses returns the conditions that must all hold for q to.
func clauses(q Query) []Query {
	all, ok := q.(And)
	if !ok {
		return []Query{q}
	}
	var flat []Query
	for _, part := range all {
		flat = append(flat, clauses(part)...)
	}
	return flat
}

// rewrite returns q with each leaf replaced, in order. wanted is false for a
// leaf that an entry is better without.
func rewrite(q Query, wanted bool, replace func(leaf Query, wanted bool) Query) Query {
	each := func(parts []Query) []Query {
		parts = slices.Clone(parts)
		for i, part := range parts {
			parts[i] = rewrite(part, wanted, replace)
		}
		return parts
	}
	switch q := q.(type) {
	case And:
		return And(each(q))
	case Or:
		return Or(each(q))
	case Not:
		return Not{rewrite(q.Query, !wanted, replace)}
	}
	return replace(q, wanted)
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
