package store

import "context"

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
	where := new(clause).and("account_id = ?", l.account)
	l.narrow(where, "subscription_id", scope)
	err = l.read(ctx).get("SELECT CAST(sum(unread) AS BIGINT), CAST(sum(total) AS BIGINT) FROM counts WHERE "+where.String(), where.args...).
		scan(&n.Unread, &n.Total)
	return n, err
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
	return tx.updateAll("counts", "unread = unread + $2, total = total + $3", "subscription_id = $1", rows)
}
