package store

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"
)

// ErrBusy says that a source is leased.
var ErrBusy = errors.New("the source is being read")

// LeasePushed takes a source in order to store what its hub has delivered. That
// asks nothing of the source's host, which stays free. While the source is
// leased it waits, and fails with [ErrBusy] once patience has run out.
func (s *Store) LeasePushed(ctx context.Context, source int64, term, patience time.Duration) (*Lease, error) {
	for givenUp := time.After(patience); ; {
		saved := s.saved.next()
		if lease, err := s.leasePushed(ctx, source, term); lease != nil || err != nil {
			return lease, err
		}
		select {
		case <-saved:
		case <-time.After(otherNodes):
		case <-givenUp:
			return nil, ErrBusy
		}
	}
}

// leasePushed returns nil if the source is leased.
func (s *Store) leasePushed(ctx context.Context, source int64, term time.Duration) (lease *Lease, err error) {
	const noHost = "(pushed)"
	err = s.writeSources(ctx, []int64{source}, func(tx *tx, _ []int64) error {
		lease = nil
		// A node that is leasing must find this lease, or have committed its own.
		if err := tx.dialect.takeTurn(tx.conn, turnLease); err != nil {
			return err
		}
		l := &Lease{token: rand.Int64()}
		if err := tx.get("SELECT "+sourceColumns+" FROM sources o WHERE id = $1", source).find("source", l.fields()...); err != nil {
			return err
		}
		taken, err := tx.change("INSERT INTO "+intoLeases+` VALUES ($1, $2, $3, $3, $4) ON CONFLICT (source_id) DO UPDATE
			SET host = $2, node = $3, token = $3, expires_at = $4 WHERE leases.expires_at <= $5`, source, noHost, l.token, tx.now.Add(term), tx.now)
		if taken > 0 {
			lease = l
		}
		return err
	})
	return lease, err
}

// SavePushed writes an update's entries and jobs under a lease from
// [Store.LeasePushed], and leaves the source's schedule as it is. Its last
// update has Abandon set, which ends the lease.
func (s *Store) SavePushed(ctx context.Context, u *Update) error {
	defer s.saved.send()
	return s.write(ctx, func(tx *tx) error {
		held, err := tx.keepLeased([]*Update{u})
		if err != nil || len(held) == 0 {
			return err
		}
		if err := tx.saveEntries(held); err != nil {
			return err
		}
		if err := tx.scheduleCrawls(held); err != nil {
			return err
		}
		source := u.Lease.ID
		if len(u.Drafts)+len(u.Withdrawn) > 0 {
			// The source has the last word: its next poll reads it, changed or not.
			if err := tx.exec("UPDATE sources SET etag = NULL, last_modified = NULL, body_hash = 0 WHERE id = $1", source); err != nil {
				return err
			}
		}
		if !u.Abandon {
			return nil
		}
		if err := tx.hear(source); err != nil {
			return err
		}
		var asked time.Time
		if err := tx.get("DELETE FROM leases WHERE source_id = $1 RETURNING asked_at", source).scan(&asked); err != nil || asked.IsZero() {
			return err
		}
		return tx.request([]int64{source})
	})
}
