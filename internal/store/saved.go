package store

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// maxQuery is the most characters in the query of a saved search or a rule.
const maxQuery = 4000

// A SavedSearch is a query with a name.
type SavedSearch struct {
	ID           int64
	Title, Query string
}

func (s *SavedSearch) fields() row { return row{&s.ID, &s.Title, &s.Query} }

const selectSavedSearches = "SELECT id, title, query FROM saved_searches WHERE account_id = $1 "

// SavedSearches returns the account's saved searches by title.
func (l *Library) SavedSearches(ctx context.Context) ([]SavedSearch, error) {
	all, err := list(l.read(ctx), (*SavedSearch).fields, selectSavedSearches+"ORDER BY id", l.account)
	sortByTitle(all, func(s *SavedSearch) string { return s.Title })
	return all, err
}

// SavedSearch returns the saved search with the id.
func (l *Library) SavedSearch(ctx context.Context, id int64) (s SavedSearch, err error) {
	err = l.read(ctx).get(selectSavedSearches+"AND id = $2", l.account, id).find("saved search", s.fields()...)
	return s, err
}

// SaveSearch adds a saved search, or changes the one with its ID. Without a
// title it is named by its query.
func (l *Library) SaveSearch(ctx context.Context, s SavedSearch) (SavedSearch, error) {
	s.Query = strings.TrimSpace(s.Query)
	s.Title = cmp.Or(strings.TrimSpace(s.Title), s.Query)
	if s.Query == "" || utf8.RuneCountInString(s.Query) > maxQuery || utf8.RuneCountInString(s.Title) > MaxTitle {
		return s, fault.Invalid.Errorf("a saved search needs a query of up to %d characters, and a title of up to %d", maxQuery, MaxTitle)
	}
	id := s.ID
	err := l.write(ctx, func(tx *tx) error {
		if id != 0 {
			return tx.changeOne("saved search", "UPDATE saved_searches SET title = $3, query = $4 WHERE account_id = $1 AND id = $2", l.account, id, s.Title, s.Query)
		}
		return tx.get("INSERT INTO saved_searches (account_id, title, query) VALUES ($1, $2, $3) RETURNING id", l.account, s.Title, s.Query).scan(&s.ID)
	})
	return s, orTaken(err, "there is already a saved search titled %q", s.Title)
}

// DeleteSavedSearch removes a saved search.
func (l *Library) DeleteSavedSearch(ctx context.Context, id int64) error {
	return l.write(ctx, func(tx *tx) error {
		return tx.changeOne("saved search", "DELETE FROM saved_searches WHERE account_id = $1 AND id = $2", l.account, id)
	})
}
