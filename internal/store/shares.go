package store

import (
	"context"
	"crypto/rand"
	"errors"
	"time"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// A Share gives whoever has its token one of an account's lists, as a feed.
type Share struct {
	Token     string
	AccountID int64
	// SearchID, Title and Query are those of a saved search; zero stands for the stars.
	SearchID     int64
	Title, Query string
	CreatedAt    time.Time
}

const selectShares = `SELECT h.token, h.account_id, coalesce(s.id, 0), coalesce(s.title, ''), coalesce(s.query, ''), h.created_at
	FROM shares h LEFT JOIN saved_searches s ON s.id = h.search_id `

func (s *Share) fields() row {
	return row{&s.Token, &s.AccountID, &s.SearchID, &s.Title, &s.Query, &s.CreatedAt}
}

// Share returns the share with the token, whoever owns it.
func (s *Store) Share(ctx context.Context, token string) (share Share, err error) {
	if !utf8.ValidString(token) {
		return share, notFound("shared feed")
	}
	err = s.read(ctx).get(selectShares+"WHERE h.token = $1", token).find("shared feed", share.fields()...)
	return share, err
}

// Shares returns the account's shares, oldest first.
func (l *Library) Shares(ctx context.Context) ([]Share, error) {
	return list(l.read(ctx), (*Share).fields, selectShares+"WHERE h.account_id = $1 ORDER BY h.created_at, h.token", l.account)
}

// AddShare shares a saved search, or with 0 the stars, unless that is done
// already. It returns the token.
func (l *Library) AddShare(ctx context.Context, search int64) (token string, err error) {
	err = l.write(ctx, func(tx *tx) error {
		err := tx.get("SELECT token FROM shares WHERE account_id = $1 AND coalesce(search_id, 0) = $2", l.account, search).scan(&token)
		if !errors.Is(err, fault.NotFound) {
			return err
		}
		if token = rand.Text(); search == 0 {
			return tx.exec("INSERT INTO shares (token, account_id, created_at) VALUES ($1, $2, $3)", token, l.account, tx.now)
		}
		return tx.changeOne("saved search", `INSERT INTO shares (token, account_id, search_id, created_at)
			SELECT $1, account_id, id, $4 FROM saved_searches WHERE account_id = $2 AND id = $3`, token, l.account, search, tx.now)
	})
	return token, err
}

// DeleteShare ends a share. Sharing the list again gives it a new token.
func (l *Library) DeleteShare(ctx context.Context, token string) error {
	return l.write(ctx, func(tx *tx) error {
		return tx.changeOne("shared feed", "DELETE FROM shares WHERE account_id = $1 AND token = $2", l.account, token)
	})
}
