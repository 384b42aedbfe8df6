package store

import (
	"context"
	"errors"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

// TakesEntriesTo reports whether the source may itself move to a free address.
// On another host it starts afresh, or anyone could plant entries in a feed by
// serving them and then redirecting to it.
func (s *Source) TakesEntriesTo(address string) bool {
	from, errFrom := fetch.ParseURL(s.URL)
	to, errTo := fetch.ParseURL(address)
	return s.CheckedAt.IsZero() || errFrom == nil && errTo == nil && fetch.SameSite(from, to)
}

// move gives a source a new address. If that is another source's, or must be a
// new one's, its subscriptions go there and keep their items; entries are never merged.
func (tx *tx) move(from Source, address string) error {
	to := Origin{address, from.Options}
	if !from.TakesEntriesTo(address) {
		if _, err := tx.ensureSources([]Origin{to}); err != nil {
			return err
		}
	}
	var target int64
	err := tx.get("SELECT id FROM sources WHERE key = $1 FOR NO KEY UPDATE", to.key()).scan(&target)
	if errors.Is(err, fault.NotFound) {
		return tx.exec("UPDATE sources SET key = $2, host = $3, url = $4 WHERE id = $1", from.ID, to.key(), to.Host(), to.URL)
	} else if err != nil {
		return err
	}
	err = tx.exec("SELECT 1 FROM accounts WHERE id IN (SELECT account_id FROM subscriptions WHERE source_id = $1) ORDER BY id FOR NO KEY UPDATE", from.ID)
	if err != nil {
		return err
	}
	moved, err := column[int64](tx.conn, `UPDATE subscriptions SET source_id = $2, mixed = true
		WHERE source_id = $1 AND account_id NOT IN (SELECT account_id FROM subscriptions WHERE source_id = $2) RETURNING id`, from.ID, target)
	if err != nil {
		return err
	}
	// Whoever is left has both, and would otherwise get every entry twice.
	err = tx.exec("UPDATE sources SET due_at = $2, reason = 'it has moved', succeeded_at = 0, failures = 1, failure = $3 WHERE id = $1",
		from.ID, Never(), "This feed has moved to "+address+", to which you already subscribe.")
	if err != nil {
		return err
	}
	tx.redescribe(target)
	return tx.resume(moved)
}

// HasSource reports whether an origin is that of a stored source.
func (s *Store) HasSource(ctx context.Context, origin Origin) (has bool, err error) {
	err = s.read(ctx).get("SELECT EXISTS (SELECT 1 FROM sources WHERE key = $1)", origin.key()).scan(&has)
	return has, err
}
