package store

import (
	"context"
	"time"
)

// A Census is how much a store holds, and how polling keeps up.
type Census struct {
	Accounts, Items, Sources int
	// Failing sources failed at their last fetch.
	Failing int
	// Due sources are waiting for their turn, the first of them for Lag.
	Due int
	Lag time.Duration
}

// Census counts the whole store.
func (s *Store) Census(ctx context.Context) (c Census, err error) {
	now := s.Now()
	var firstDue time.Time
	err = s.read(ctx).get(`SELECT * FROM
		(SELECT count(*) AS accounts, (SELECT CAST(sum(total_items) AS BIGINT) FROM folders) AS items FROM accounts) a,
		(SELECT count(*) AS sources, count(*) FILTER (WHERE failures > 0) AS failing FROM sources) o,
		(SELECT count(*) AS due, min(due_at) AS first_due FROM sources WHERE due_at <= $1) d`, now).
		scan(&c.Accounts, &c.Items, &c.Sources, &c.Failing, &c.Due, &firstDue)
	if !firstDue.IsZero() {
		c.Lag = now.Sub(firstDue)
	}
	return c, err
}
