package store

import (
	"context"
	"slices"
	"time"
)

// sweepBatch is how many entries one commit removes.
const sweepBatch = 500

// Expire removes the entries that were first seen before a time and have left
// their source's document. It spares stars, tags and private copies, and keeps what
// is needed to recognize an entry that comes back.
func (s *Store) Expire(ctx context.Context, before time.Time) error {
	const old = "NOT listed AND NOT private AND seen_at < $2"
	for last := int64(0); ; {
		ids, err := column[int64](s.read(ctx), "SELECT id FROM entries e WHERE id > $1 AND "+old+
			" AND EXISTS (SELECT 1 FROM contents WHERE entry_id = e.id) ORDER BY id LIMIT $3", last, before, sweepBatch)
		if err != nil || len(ids) == 0 {
			return err
		}
		last = ids[len(ids)-1]
		err = s.write(ctx, func(tx *tx) error {
			if err := tx.lockSourcesOf(ids); err != nil {
				return err
			}
			ids, err := column[int64](tx.conn, "SELECT id FROM entries WHERE id = ANY($1) AND "+old, ids, before)
			if err != nil {
				return err
			}
			return tx.expire(ids)
		})
		if err != nil {
			return err
		}
	}
}

func (tx *tx) lockSourcesOf(entries []int64) error {
	return tx.exec("SELECT 1 FROM sources WHERE id IN (SELECT source_id FROM entries WHERE id = ANY($1)) ORDER BY id FOR NO KEY UPDATE", entries)
}

func (tx *tx) expire(entries []int64) error {
	err := tx.exec("SELECT 1 FROM accounts WHERE id IN (SELECT account_id FROM items WHERE entry_id = ANY($1)) ORDER BY id FOR NO KEY UPDATE", entries)
	if err != nil {
		return err
	}
	const unkept = "NOT i.starred AND NOT EXISTS (SELECT 1 FROM tags WHERE item_id = i.id)"
	// Hiding them first keeps the counts.
	if _, err := tx.mark(new(clause).and("i.entry_id = ANY(?) AND "+unkept, entries), Dismiss); err != nil {
		return err
	}
	if err := tx.exec("DELETE FROM items AS i WHERE entry_id = ANY($1) AND "+unkept, entries); err != nil {
		return err
	}
	if err := tx.exec("UPDATE entries SET expired = true WHERE id = ANY($1) AND NOT expired", entries); err != nil {
		return err
	}
	unused, err := column[int64](tx.conn, "SELECT id FROM entries e WHERE id = ANY($1) AND "+isUnheld, entries)
	if err != nil {
		return err
	}
	return tx.deleteContents(unused)
}

const (
	isUnheld       = "NOT EXISTS (SELECT 1 FROM items WHERE entry_id = e.id)"
	isUnsubscribed = "NOT EXISTS (SELECT 1 FROM subscriptions WHERE source_id = o.id)"
	isUnshown      = "NOT EXISTS (SELECT 1 FROM sources WHERE icon_id = icons.id)"
)

// Sweep removes what no account can reach any more: sources without
// subscribers, and their entries, private copies and icons. It searches outside
// any transaction, and so holds up no write.
func (s *Store) Sweep(ctx context.Context) error {
	for _, step := range []struct {
		find   string
		remove func(*tx, []int64) error
	}{
		{"SELECT id FROM entries e WHERE private AND " + isUnheld, (*tx).deleteEntries},
		{"SELECT id FROM entries e WHERE source_id IN (SELECT id FROM sources o WHERE " + isUnsubscribed + ") AND " + isUnheld, (*tx).deleteEntries},
		{"SELECT id FROM sources o WHERE " + isUnsubscribed, (*tx).deleteSources},
		{"SELECT id FROM icons WHERE " + isUnshown, func(tx *tx, ids []int64) error {
			return tx.exec("DELETE FROM icons WHERE id = ANY($1) AND "+isUnshown, ids)
		}},
	} {
		ids, err := column[int64](s.read(ctx), step.find)
		if err != nil {
			return err
		}
		for batch := range slices.Chunk(ids, sweepBatch) {
			if err := s.write(ctx, func(tx *tx) error { return step.remove(tx, batch) }); err != nil {
				return err
			}
		}
	}
	return s.exec(ctx, "DELETE FROM pauses WHERE ends_at <= $1", s.Now())
}

// deleteSources deletes those of the sources that nothing needs. Retry-After is
// remembered until it has passed, and a hub until it has been left.
func (tx *tx) deleteSources(sources []int64) error {
	if err := tx.lockSources(sources); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM sources AS o WHERE id = ANY($1) AND not_before <= $2 AND `+isUnsubscribed+`
		AND NOT EXISTS (SELECT 1 FROM pushes WHERE source_id = o.id AND (ends_at > $2 OR asked <> '' AND due_at > $2))
		AND NOT EXISTS (SELECT 1 FROM entries WHERE source_id = o.id) AND NOT EXISTS (SELECT 1 FROM leases WHERE source_id = o.id)`, sources, tx.now)
}

// deleteEntries deletes those of the entries that are still unused once their sources are locked.
func (tx *tx) deleteEntries(entries []int64) error {
	if err := tx.lockSourcesOf(entries); err != nil {
		return err
	}
	// Someone may subscribe again before the source is gone, and must then get the whole document.
	err := tx.exec(`UPDATE sources AS o SET etag = NULL, last_modified = NULL, body_hash = 0, memo = ''
		WHERE id IN (SELECT source_id FROM entries WHERE id = ANY($1)) AND `+isUnsubscribed, entries)
	if err != nil {
		return err
	}
	err = tx.exec("DELETE FROM jobs WHERE source_id IN (SELECT id FROM sources o WHERE id IN (SELECT source_id FROM entries WHERE id = ANY($1)) AND "+
		isUnsubscribed+")", entries)
	if err != nil {
		return err
	}
	deleted, err := column[int64](tx.conn, `DELETE FROM entries AS e WHERE id = ANY($1) AND `+isUnheld+`
		AND (private OR NOT EXISTS (SELECT 1 FROM subscriptions WHERE source_id = e.source_id)
			AND NOT EXISTS (SELECT 1 FROM leases WHERE source_id = e.source_id)) RETURNING id`, entries)
	if err != nil {
		return err
	}
	return tx.deleteContents(deleted)
}
