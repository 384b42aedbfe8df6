package store

import (
	"context"

	"github.com/sheaf-feeds/sheaf/internal/search"
)

// A libraryIndex is the [search.Index] of an account that has size items.
type libraryIndex struct {
	*Library
	size    int
	noMarks bool
}

func wordFields(w *search.Word) row { return row{&w.Stem, &w.Language, &w.Spelling, &w.Form} }

const selectWords = "SELECT stem, language, spelling, form FROM search_words WHERE "

func (x libraryIndex) Words(ctx context.Context, stems []string) ([]search.Word, error) {
	return list(x.read(ctx), wordFields, selectWords+"stem = ANY($1)", stems)
}

func (x libraryIndex) WordsStarting(ctx context.Context, prefix string, shortest, longest int) ([]search.Word, error) {
	return list(x.read(ctx), wordFields, selectWords+"stem >= $1 AND stem < $2 AND length(form) BETWEEN $3 AND $4",
		prefix, prefix+"\U0010FFFF", shortest, longest)
}

func (x libraryIndex) WordsHolding(ctx context.Context, part string) ([]search.Word, error) {
	return list(x.read(ctx), wordFields, selectWords+"strpos(form, $1) > 0", part)
}

func (x libraryIndex) Scan(ctx context.Context, scan *search.Scan) error {
	return x.store.scanTerms(x.read(ctx), scan)
}

// Share judges a common word by how soon its first matches come.
func (x libraryIndex) Share(ctx context.Context, q search.Query) (float64, error) {
	const sample = 250
	matches, argument := x.store.firstMatches(q)
	var n, reached, first, last int64
	err := x.read(ctx).get(`SELECT count(*), max(id), (SELECT min(entry_id) FROM search_entries), (SELECT max(entry_id) FROM search_entries)
		FROM (`+matches+" LIMIT $2) AS sample", argument, sample).scan(&n, &reached, &first, &last)
	if n == sample {
		last = reached
	}
	return float64(n) / float64(last-first+1), err
}

func (x libraryIndex) Marked(mark search.Mark) search.Query {
	switch {
	case x.noMarks:
		return search.Or{}
	case mark == search.Starred:
		return x.passes(Filter{Starred: new(true)})
	}
	return x.passes(Filter{Unread: new(true)})
}

func (x libraryIndex) passes(f Filter) search.Costed {
	return func(ctx context.Context, items int) (search.Query, error) { return x.test(ctx, f, items) }
}

// test returns the cheapest way to try so many items against a filter: to look
// at each, to list all that pass, or to list all that do not.
func (x libraryIndex) test(ctx context.Context, f Filter, items int) (search.Query, error) {
	const lookCost = 4 // in listed items
	passing := x.size
	if isTrue(f.Starred) {
		passing = min(passing, 1000*lookCost)
	} else if f.Unread != nil {
		n, err := x.Total(ctx, Filter{Unread: f.Unread})
		if err != nil {
			return nil, err
		}
		if passing = n; f.kept() && x.size-n < min(n, items*lookCost) {
			return search.Not{Query: x.sieve(Filter{Unread: new(!*f.Unread)}, false)}, nil
		}
	}
	return x.sieve(f, items*lookCost < passing), nil
}

func (x libraryIndex) sieve(f Filter, lookAtEach bool) search.Sieve {
	return func(ctx context.Context, items []int64) ([]int64, error) {
		where, through := x.where(f), f.index(ByID)
		if lookAtEach {
			// So wrapped, the filter cannot draw the planner to its own index.
			where.terms = []string{"(" + where.String() + ") IS TRUE"}
			where.and("i.id = ANY(?)", items)
			through = index{}
		}
		return column[int64](x.read(ctx), "SELECT i.id FROM "+through.table()+" WHERE "+where.String(), where.args...)
	}
}
