package store

import (
	"context"
	"maps"
	"slices"
)

// A Count is how many visible items there are.
type Count struct{ Unread, Total int }

// A SubscriptionCount is the count of one subscription.
type SubscriptionCount struct {
	SubscriptionID int64
	Count
}

// Counts returns the count of each subscription that has items, in order of id.
func (l *Library) Counts(ctx context.Context) ([]SubscriptionCount, error) {
	return list(l.read(ctx), func(c *SubscriptionCount) row { return row{&c.SubscriptionID, &c.Unread, &c.Total} },
		"SELECT subscription_id, unread, total FROM counts WHERE account_id = $1 AND total > 0 ORDER BY subscription_id", l.account)
}

// CountIn returns the sum of the counts in a scope.
func (l *Library) CountIn(ctx context.Context, scope Scope) (n Count, err error) {
	if scope == (Scope{Unmuted: scope.Unmuted}) {
		return l.countAll(ctx, scope.Unmuted)
	}
	where := new(clause).and("account_id = ?", l.account)
	l.narrow(where, "subscription_id", scope)
	err = l.read(ctx).get("SELECT CAST(sum(unread) AS BIGINT), CAST(sum(total) AS BIGINT) FROM counts WHERE "+where.String(), where.args...).
		scan(&n.Unread, &n.Total)
	return n, err
}

// countAll takes no longer for an account with many subscriptions.
func (l *Library) countAll(ctx context.Context, unmuted bool) (n Count, err error) {
	var muted Count
	err = l.read(ctx).get(`SELECT unread_items, total_items, m.unread, m.total FROM accounts,
		(SELECT CAST(sum(unread) AS BIGINT) AS unread, CAST(sum(total) AS BIGINT) AS total FROM counts WHERE $2 AND subscription_id IN
			(SELECT id FROM subscriptions WHERE account_id = $1 AND muted UNION ALL
			SELECT id FROM subscriptions WHERE folder_id IN (SELECT id FROM folders WHERE account_id = $1 AND muted))) AS m
		WHERE id = $1`, l.account, unmuted).find("account", &n.Unread, &n.Total, &muted.Unread, &muted.Total)
	return Count{n.Unread - muted.Unread, n.Total - muted.Total}, err
}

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

func (tx *tx) recount(t tally) error {
	var rows []row
	for subscription, c := range t {
		if c.Total != 0 {
			tx.revise(subscription)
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
	var account, subscription int64
	err := tx.each(row{&account, &subscription}, func() error {
		sums[account] = Count{sums[account].Unread + t[subscription].Unread, sums[account].Total + t[subscription].Total}
		return nil
	}, "SELECT account_id, subscription_id FROM counts WHERE subscription_id = ANY($1)", slices.Collect(maps.Keys(t)))
	if err != nil {
		return err
	}
	rows = nil
	for account, c := range sums {
		rows = append(rows, row{account, c.Unread, c.Total})
	}
	return tx.updateAll("accounts", "unread_items = unread_items + $2, total_items = total_items + $3", "id = $1", rows)
}

// recountShrunk sums anew the counts of the accounts that have lost subscriptions.
func (tx *tx) recountShrunk() error {
	if len(tx.shrunk) == 0 {
		return nil
	}
	return tx.exec(`UPDATE accounts SET (unread_items, total_items) =
		(SELECT coalesce(sum(unread), 0), coalesce(sum(total), 0) FROM counts WHERE account_id = accounts.id) WHERE id = ANY($1)`, tx.shrunk)
}
