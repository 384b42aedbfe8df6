package store

import (
	"context"
	"time"
)

// NewestArrivals returns, by subscription, when the account got its item with
// the latest date. That is zero for a subscription without items.
func (l *Library) NewestArrivals(ctx context.Context) (map[int64]time.Time, error) {
	arrivals := map[int64]time.Time{}
	var subscription int64
	var at time.Time
	err := l.read(ctx).each(row{&subscription, &at}, func() error { arrivals[subscription] = at; return nil },
		`SELECT n.subscription_id, (SELECT i.created_at FROM items i /* INDEXED BY items_subscription */
			WHERE i.subscription_id = n.subscription_id ORDER BY i.sorted_at DESC, i.id DESC LIMIT 1)
		FROM counts n WHERE n.account_id = $1`, l.account)
	return arrivals, err
}
