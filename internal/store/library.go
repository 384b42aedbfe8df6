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
	tx      *tx // within [Library.Together]
}

// Library returns the library of the account with the id.
func (s *Store) Library(account int64) *Library { return &Library{store: s, account: account} }

// Together makes all the changes of fn or, if it fails, none. It may be called
// more than once, must use only the library that it is given, and must neither
// search nor wait.
func (l *Library) Together(ctx context.Context, fn func(*Library) error) error {
	return l.transact(ctx, func(tx *tx) error { return fn(&Library{l.store, l.account, tx}) })
}

func (l *Library) read(ctx context.Context) conn {
	if l.tx != nil {
		return l.tx.conn
	}
	return l.store.read(ctx)
}

// transact is [Store.write], or a part of the one under way.
func (l *Library) transact(ctx context.Context, fn func(tx *tx) error) error {
	if l.tx != nil {
		return fn(l.tx)
	}
	return l.store.write(ctx, fn)
}

// write is transact with the account locked.
func (l *Library) write(ctx context.Context, fn func(tx *tx) error) error {
	return l.transact(ctx, func(tx *tx) error {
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
