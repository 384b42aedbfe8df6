package store

import (
	"maps"
	"slices"
)

// An itemState is what decides how an item is counted.
type itemState struct {
	subscription, hidden int64
	unread               bool
}

const stateColumns = "subscription_id, hidden, unread"

func (s *itemState) fields() row { return row{&s.subscription, &s.hidden, &s.unread} }

// A tally is a change to the counts of subscriptions.
type tally map[int64]Count

func (t tally) add(s itemState, n int) {
	if s.hidden != 0 {
		return
	}
	c := t[s.subscription]
	c.Total += n
	if s.unread {
		c.Unread += n
	}
	t[s.subscription] = c
}

// tallyRows adds n for each row of a statement that gives stateColumns.
func (tx *tx) tallyRows(t tally, n int, query string, args ...any) error {
	var s itemState
	return tx.each(s.fields(), func() error { t.add(s, n); return nil }, query, args...)
}

// recount applies a tally. Note is [tx.revise] or [tx.extend].
func (tx *tx) recount(t tally, note func(...int64)) error {
	var rows []row
	for subscription, c := range t {
		if c.Total != 0 {
			note(subscription)
		}
		if c != (Count{}) {
			rows = append(rows, row{subscription, c.Unread, c.Total})
		}
	}
	if len(rows) == 0 {
		return nil
	}
	if err := tx.updateAll("counts", "unread = unread + $2, total = total + $3", "subscription_id = $1", rows); err != nil {
		return err
	}
	sums := map[int64]Count{}
	var folder, subscription int64
	err := tx.each(row{&folder, &subscription}, func() error {
		sums[folder] = sums[folder].plus(t[subscription])
		return nil
	}, "SELECT folder_id, id FROM subscriptions WHERE id = ANY($1)", slices.Collect(maps.Keys(t)))
	if err != nil {
		return err
	}
	rows = nil
	for folder, c := range sums {
		rows = append(rows, row{folder, c.Unread, c.Total})
	}
	return tx.updateAll("folders", "unread_items = unread_items + $2, total_items = total_items + $3", "id = $1", rows)
}

// sumIntoFolder adds a subscription to its folder's sums n times: 1 once it is there, and -1 before it leaves.
func (l *Library) sumIntoFolder(tx *tx, subscription int64, n int) error {
	return tx.exec(`UPDATE folders SET feeds = feeds + $3, unread_items = unread_items + $3 * n.unread, total_items = total_items + $3 * n.total
		FROM counts n JOIN subscriptions s ON s.id = n.subscription_id
		WHERE n.account_id = $1 AND n.subscription_id = $2 AND folders.id = s.folder_id`, l.account, subscription, n)
}
