package store

import (
	"context"

	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/search"
)

// A Search asks for a page of the items that match a text.
type Search struct {
	// Text is in the query language; a blank one matches everything.
	Text string
	// Also must hold too: a facet that was picked, or a query of another language.
	Also []search.Query
	// Query filters and pages the hits, by Offset and not by From. They come by
	// relevance, unless Ordered asks for its Order.
	Query
	Ordered bool
	// Only, unless nil, replaces the Scope with these subscriptions.
	Only []int64
	// NoMarks makes is:unread and is:starred find nothing, for an asker who is not the account.
	NoMarks bool
	// Weights multiplies the relevance of some subscriptions' items.
	Weights map[int64]float64
	// What to add to the result. Near words come only when nothing is found.
	Snippets, Facets, Near bool
	// Capped is as in [search.Request], for a page that need not show an exact total.
	Capped bool
}

// Found is one page of a search.
type Found struct {
	Items []Item
	// Snippets has one for each of the items.
	Snippets []Snippet
	// These are as in [search.Result].
	Total        int
	Facets       search.Facets
	More, Capped bool
	// Near are texts like the search's that find something, best first.
	Near []string
	// Highlighter marks other text of a hit, such as its keywords.
	search.Highlighter
}

// A Snippet shows why an item was found.
type Snippet struct{ Title, Text search.Marked }

// Search returns the items that a search finds.
func (l *Library) Search(ctx context.Context, s Search) (Found, error) {
	ids, found, err := l.Rank(ctx, s)
	if err != nil {
		return Found{}, err
	}
	if found.Items, err = l.ItemsByID(ctx, ids, s.Brief && !s.Snippets); err != nil || !s.Snippets {
		return found, err
	}
	for i := range found.Items {
		item := &found.Items[i]
		language := l.store.analyzer.LanguageOf(item.Language)
		found.Snippets = append(found.Snippets, Snippet{found.Mark(item.Title, language, search.InTitle), found.Snippet(page.Text(item.HTML), language)})
	}
	return found, nil
}

// SearchIDs is [Library.Search] for the items' ids and the total alone.
func (l *Library) SearchIDs(ctx context.Context, s Search) (ids []int64, total int, err error) {
	ids, found, err := l.Rank(ctx, s)
	return ids, found.Total, err
}

// Rank is [Library.Search] without reading the items: it returns their ids.
func (l *Library) Rank(ctx context.Context, s Search) (ids []int64, found Found, err error) {
	req := search.Request{Query: append(search.And{search.Parse(s.Text)}, s.Also...), Weights: s.Weights, Offset: s.Offset, Limit: s.Limit, Facets: s.Facets, Capped: s.Capped}
	sortInSQL := s.Ordered && s.Order != ByDate
	switch {
	case sortInSQL:
		req.Order, req.Offset, req.Limit = search.Unordered, 0, 0
	case s.Ordered && s.Ascending:
		req.Order = search.OldestFirst
	case s.Ordered:
		req.Order = search.NewestFirst
	}
	if req.Subscriptions = s.Only; s.Only == nil && s.Scope != (Scope{}) {
		where := new(clause).and("account_id = ?", l.account)
		l.narrow(where, "subscription_id", s.Scope)
		in, err := column[int64](l.read(ctx), "SELECT subscription_id FROM counts WHERE "+where.String(), where.args...)
		if err != nil {
			return nil, found, err
		}
		req.Subscriptions = append([]int64{}, in...) // nil would be all
	}
	err = l.withScope(ctx, func(scope *search.Scope) error {
		index := libraryIndex{l, scope.Len(), s.NoMarks}
		if rest := s.Filter; rest.Unread != nil || !rest.kept() {
			rest.Scope = Scope{}
			req.Query = search.And{req.Query, index.passes(rest)}
		}
		result, err := search.Run(ctx, index, scope, req)
		if err != nil {
			return err
		}
		ids, found = result.Items, Found{Total: result.Total, Facets: result.Facets, More: result.More, Capped: result.Capped, Highlighter: result.Highlighter}
		if s.Near && found.Total == 0 {
			found.Near, err = search.Near(ctx, index, scope, req.Subscriptions, s.Text)
		}
		return err
	})
	if err == nil && sortInSQL && len(ids) > 0 {
		var places []Cursor
		s.From = Cursor{}
		var next Cursor
		places, next, err = l.places(ctx, index{order: ByID}, new(clause).and("i.id = ANY(?)", ids), s.Query)
		found.More = next != Cursor{}
		ids = pluck(places, func(c Cursor) int64 { return c.ID })
	}
	return ids, found, err
}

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
