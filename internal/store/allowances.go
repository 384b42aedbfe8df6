package store

import (
	"context"
	"slices"
	"time"
)

// An Allowance grants Burst uses in a row, and then one each Interval. All
// nodes share it. Unlike a rate.Limiter, it can take a charge back.
type Allowance struct {
	Key      string
	Burst    int
	Interval time.Duration
}

// Allows reports whether each of the allowances has a use left.
func (s *Store) Allows(ctx context.Context, allowances []Allowance) (bool, error) {
	spent, err := spending(s.read(ctx), allowances, s.Now())
	return !isExhausted(allowances, spent), err
}

// Charge takes a use from each of the allowances, unless one has none left.
func (s *Store) Charge(ctx context.Context, allowances []Allowance) (allowed bool, err error) {
	return s.charge(ctx, allowances, 1)
}

// Refund takes back a charge.
func (s *Store) Refund(ctx context.Context, allowances []Allowance) error {
	_, err := s.charge(ctx, allowances, -1)
	return err
}

func (s *Store) charge(ctx context.Context, allowances []Allowance, uses time.Duration) (allowed bool, err error) {
	err = s.write(ctx, func(tx *tx) error {
		if err := tx.dialect.takeTurn(tx.conn, turnAllowances); err != nil {
			return err
		}
		spent, err := spending(tx.conn, allowances, tx.now)
		if allowed = uses < 0 || !isExhausted(allowances, spent); err != nil || !allowed {
			return err
		}
		rows := pluck(allowances, func(a Allowance) row { return row{a.Key, tx.now.Add(spent[a.Key] + uses*a.Interval)} })
		if err := tx.insertAll("allowances (key, whole_at)", "ON CONFLICT (key) DO UPDATE SET whole_at = excluded.whole_at", rows); err != nil {
			return err
		}
		return tx.exec("DELETE FROM allowances WHERE whole_at <= $1", tx.now)
	})
	return allowed, err
}

// spending returns, by key, how long each allowance needs to be whole again.
func spending(c conn, allowances []Allowance, now time.Time) (map[string]time.Duration, error) {
	spent := map[string]time.Duration{}
	var key string
	var wholeAt time.Time
	err := c.each(row{&key, &wholeAt}, func() error { spent[key] = max(wholeAt.Sub(now), 0); return nil },
		"SELECT key, whole_at FROM allowances WHERE key = ANY($1)", pluck(allowances, func(a Allowance) string { return a.Key }))
	return spent, err
}

func isExhausted(allowances []Allowance, spent map[string]time.Duration) bool {
	return slices.ContainsFunc(allowances, func(a Allowance) bool { return spent[a.Key] > time.Duration(a.Burst-1)*a.Interval })
}
