package store

import (
	"context"
	"slices"

	"github.com/sheaf-feeds/sheaf/internal/identity"
)

// ReplaceContent gives an item a private copy of its entry, so that nothing
// that an account supplies enters a shared row. Later edits at the source no
// longer reach it.
func (l *Library) ReplaceContent(ctx context.Context, item int64, d *Draft) error {
	return l.write(ctx, func(tx *tx) error {
		draft := *d
		copied := []stored{{Draft: &draft}}
		var subscription int64
		// The copy keeps the entry's keys, by which it is known not to be new.
		err := tx.get("SELECT i.subscription_id, e.source_id, i.sorted_at, "+keyColumns+
			" FROM items i JOIN entries e ON e.id = i.entry_id WHERE i.id = $1 AND i.account_id = $2", item, l.account).
			find("entry", append(row{&subscription, &copied[0].source, &copied[0].sortedAt}, keyFields(&draft.keys)...)...)
		if err != nil {
			return err
		}
		if err := tx.insertPrivate(subscription, copied); err != nil {
			return err
		}
		return tx.exec("UPDATE items SET entry_id = $2, changed_at = $3 WHERE id = $1", item, copied[0].id, tx.now)
	})
}

func (tx *tx) insertPrivate(subscription int64, entries []stored) error {
	if len(entries) == 0 {
		return nil
	}
	if err := tx.exec("UPDATE subscriptions SET mixed = true WHERE id = $1", subscription); err != nil {
		return err
	}
	tx.revise(subscription)
	return tx.insertEntries(entries, true)
}

// An Import is an entry from elsewhere, with its marks.
type Import struct {
	Draft           *Draft
	Unread, Starred bool
}

// AddImports adds entries to a subscription as private copies. One that the
// subscription already has only takes the marks: read, and starred, win.
func (l *Library) AddImports(ctx context.Context, subscription int64, imports []Import) (added []Added, err error) {
	err = l.write(ctx, func(tx *tx) error {
		to := subscriber{id: subscription, account: l.account}
		err := tx.get("SELECT source_id FROM subscriptions WHERE id = $1 AND account_id = $2", subscription, l.account).find("subscription", &to.source)
		if err != nil {
			return err
		}
		if added, err = tx.addMissing(to, imports); err != nil {
			return err
		}
		var read, starred []int64
		for i, imported := range imports {
			if !imported.Unread {
				read = append(read, added[i].ID)
			}
			if imported.Starred {
				starred = append(starred, added[i].ID)
			}
		}
		if _, err := tx.mark(withIDs(read), MarkRead); err != nil {
			return err
		}
		_, err = tx.mark(withIDs(starred), Star)
		return err
	})
	return added, err
}

// addMissing returns the item of each import, adding those that the subscriber lacks.
func (tx *tx) addMissing(to subscriber, imports []Import) ([]Added, error) {
	keys := pluck(imports, func(i Import) identity.Keys { return i.Draft.keys })
	held, err := tx.holdings(to.id, keys)
	if err != nil {
		return nil, err
	}
	matches := identity.Match(pluck(held, func(h holding) identity.Keys { return h.keys }), keys)
	var entries []stored
	var arrivals []arrival
	for i, imported := range imports {
		if matches[i] == identity.New {
			e := stored{Draft: imported.Draft, source: to.source, sortedAt: imported.Draft.sortTime(tx.now)}
			entries = append(entries, e)
			arrivals = append(arrivals, arrival{to: to, offer: offer{sortedAt: e.sortedAt, unread: imported.Unread}})
		}
	}
	if err := tx.insertPrivate(to.id, entries); err != nil {
		return nil, err
	}
	for i, e := range entries {
		arrivals[i].entry = e.id
	}
	if err := tx.deliver(arrivals); err != nil {
		return nil, err
	}
	added := make([]Added, len(imports))
	for i, match := range matches {
		switch match {
		case identity.New:
			added[i].ID, arrivals = arrivals[0].item, arrivals[1:]
		case identity.Repeat:
			first := slices.IndexFunc(keys, func(k identity.Keys) bool { return k.ID == keys[i].ID && k.Content == keys[i].Content })
			added[i] = Added{added[first].ID, true}
		default:
			added[i] = Added{held[match].item, true}
		}
	}
	return added, nil
}
