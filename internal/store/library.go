package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// A Library is one account's part of the store: its folders, subscriptions and
// items. To it, another account's ids do not exist.
type Library struct {
	store   *Store
	account int64
}

// Library returns the library of the account with the id.
func (s *Store) Library(account int64) *Library { return &Library{s, account} }

func (l *Library) read(ctx context.Context) conn { return l.store.read(ctx) }

// write is [Store.write] with the account locked.
func (l *Library) write(ctx context.Context, fn func(tx *tx) error) error {
	return l.store.write(ctx, func(tx *tx) error {
		if err := l.lock(tx); err != nil {
			return err
		}
		return fn(tx)
	})
}

func (l *Library) lock(tx *tx) error {
	return tx.get("SELECT id FROM accounts WHERE id = $1 FOR NO KEY UPDATE", l.account).find("account", new(int64))
}

// sortByTitle sorts without regard to case, in Go so that both databases agree.
func sortByTitle[T any](all []T, title func(*T) string) {
	type keyed struct {
		key   string
		index int
	}
	keys := make([]keyed, len(all))
	for i := range all {
		keys[i] = keyed{strings.ToLower(title(&all[i])), i}
	}
	slices.SortFunc(keys, func(a, b keyed) int { return cmp.Or(strings.Compare(a.key, b.key), a.index-b.index) })
	copy(all, pluck(keys, func(k keyed) T { return all[k.index] }))
}
