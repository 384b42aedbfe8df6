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
	search.Result
	Items []Item
	// Snippets has one for each of the items.
	Snippets []Snippet
	// Near are texts like the search's that find something, best first.
	Near []string
}

// A Snippet shows why an item was found.
type Snippet struct{ Title, Text search.Marked }

// Search returns the items that a search finds.
func (l *Library) Search(ctx context.Context, s Search) (Found, error) {
	found, err := l.Rank(ctx, s)
	if err != nil {
		return Found{}, err
	}
	if found.Items, err = l.ItemsByID(ctx, found.IDs, s.Brief && !s.Snippets); err != nil || !s.Snippets {
		return found, err
	}
	for i := range found.Items {
		item := &found.Items[i]
		language := l.store.analyzer.LanguageOf(item.Language)
		found.Snippets = append(found.Snippets, Snippet{found.Mark(item.Title, language, search.InTitle), found.Snippet(page.Text(item.HTML), language)})
	}
	return found, nil
}

// Rank is [Library.Search] without reading the items.
func (l *Library) Rank(ctx context.Context, s Search) (found Found, err error) {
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
			return found, err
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
		if found.Result = *result; s.Near && found.Total == 0 {
			found.Near, err = search.Near(ctx, index, scope, req.Subscriptions, s.Text)
		}
		return err
	})
	if err == nil && sortInSQL && len(found.IDs) > 0 {
		var next Cursor
		s.From = Cursor{}
		found.IDs, next, err = l.page(ctx, index{order: ByID}, withIDs(found.IDs), s.Query)
		found.More = next != Cursor{}
	}
	return found, err
}

// LanguageOf returns the language in which an entry with the tag is indexed.
func (s *Store) LanguageOf(tag string) string { return s.analyzer.LanguageOf(tag) }
