package store

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"
)

// A Lease is a node's right to fetch a source and store the result. While a node
// holds one, no other gets a source of that host.
type Lease struct {
	Source
	Validators
	// Memo is what the last [Outcome] kept.
	Memo    string
	Pushing Pushing
	token   int64
	ruled   bool // a subscriber's account has rules
}

// Validators tell whether a document has changed since it was stored.
type Validators struct {
	ETag, LastModified string
	BodyHash           int64
}

// A Claim says what a node can take on.
type Claim struct {
	// Node is any number that no other running node has.
	Node int64
	// Limit is how many to take at most, and PerHost how many it may hold of one host.
	Limit, PerHost int
	// Term is how long the leases last unless renewed.
	Term time.Duration
}

// A chore is a table whose rows come due, and are then fetched from their host.
type chore struct {
	table string
	// leaseID is a row o's number among the leases.
	leaseID string
}

// dueRows is the FROM and WHERE of the rows o that the node $2 could lease at
// the time $1, if it may hold $3 of a host.
func (c chore) dueRows() string {
	return " FROM " + c.table + ` o WHERE o.due_at <= $1
		AND NOT EXISTS (SELECT 1 FROM leases WHERE source_id = ` + c.leaseID + ` AND expires_at > $1)
		AND o.host NOT IN (SELECT host FROM pauses WHERE ends_at > $1)
		AND o.host NOT IN (SELECT host FROM leases WHERE expires_at > $1 GROUP BY host, node HAVING node <> $2 OR count(*) >= $3)`
}

// Lease takes due sources, the longest due first. More says that it may be
// worth calling again at once.
func (s *Store) Lease(ctx context.Context, claim Claim) (leases []*Lease, more bool, err error) {
	more, err = s.claim(ctx, chore{"sources", "o.id"}, claim, func(tx *tx, ids []int64) (err error) {
		leases, err = tx.lease(claim, ids)
		return err
	})
	if err != nil {
		return nil, false, err
	}
	return leases, more, nil
}

// claim locks the due rows that a node may have, and has take lease them.
func (s *Store) claim(ctx context.Context, c chore, claim Claim, take func(tx *tx, ids []int64) error) (more bool, err error) {
	// An idle node should not write.
	due, err := column[int64](s.read(ctx), "SELECT id"+c.dueRows()+" ORDER BY due_at LIMIT 1", s.Now(), claim.Node, claim.PerHost)
	if err != nil || len(due) == 0 {
		return false, err
	}
	err = s.write(ctx, func(tx *tx) error {
		// Nodes take turns, so that no two pick the same host.
		if err := tx.dialect.takeTurn(tx.conn, turnLease); err != nil {
			return err
		}
		var ids []int64
		if ids, more, err = tx.pickDue(c, claim); err != nil {
			return err
		}
		return take(tx, ids)
	})
	return more, err
}

func (tx *tx) pickDue(c chore, claim Claim) (ids []int64, more bool, err error) {
	if err := tx.exec("DELETE FROM leases WHERE expires_at <= $1", tx.now); err != nil {
		return nil, false, err
	}
	held := map[string]int{}
	var host string
	err = tx.each(row{&host}, func() error { held[host]++; return nil }, "SELECT host FROM leases WHERE node = $1", claim.Node)
	if err != nil {
		return nil, false, err
	}
	var id int64
	seen := 0
	err = tx.each(row{&id, &host}, func() error {
		seen++
		if held[host]++; held[host] <= claim.PerHost {
			ids = append(ids, id)
		}
		return nil
	}, "SELECT id, host"+c.dueRows()+" ORDER BY due_at LIMIT $4 FOR NO KEY UPDATE SKIP LOCKED", tx.now, claim.Node, claim.PerHost, claim.Limit)
	return ids, seen == claim.Limit, err
}

const intoLeases = "leases (source_id, host, node, token, expires_at)"

// lease leases those of the sources that someone wants, and lets the others rest.
func (tx *tx) lease(claim Claim, ids []int64) ([]*Lease, error) {
	var leases []*Lease
	var unwanted []int64
	next := Lease{token: rand.Int64()}
	var wanted bool
	err := tx.each(slices.Concat(next.fields(), row{&next.ETag, &next.LastModified, &next.BodyHash, &next.Memo, &wanted, &next.ruled}), func() error {
		if wanted {
			leases = append(leases, new(next))
		} else {
			unwanted = append(unwanted, next.ID)
		}
		return nil
	}, "SELECT "+sourceColumns+`, coalesce(etag, ''), coalesce(last_modified, ''), body_hash, memo,
			EXISTS (SELECT 1 FROM subscriptions WHERE source_id = o.id AND NOT disabled),
			EXISTS (SELECT 1 FROM subscriptions s WHERE source_id = o.id AND EXISTS (SELECT 1 FROM rules WHERE account_id = s.account_id))
		FROM sources o WHERE id = ANY($1) ORDER BY due_at`, ids)
	if err != nil {
		return nil, err
	}
	if len(unwanted) > 0 {
		err := tx.exec("UPDATE sources SET due_at = $2, requested = false, reason = 'nobody is waiting for it' WHERE id = ANY($1)", unwanted, Never())
		if err != nil {
			return nil, err
		}
	}
	if err := tx.loadPushing(leases); err != nil {
		return nil, err
	}
	return leases, tx.insertAll(intoLeases, "",
		pluck(leases, func(l *Lease) row { return row{l.ID, l.Host(), claim.Node, l.token, tx.now.Add(claim.Term)} }))
}

// Renew extends a node's leases of the sources to a term from now.
func (s *Store) Renew(ctx context.Context, node int64, sources []int64, term time.Duration) error {
	return s.exec(ctx, `UPDATE leases SET expires_at = $3 WHERE source_id IN
		(SELECT source_id FROM leases WHERE node = $1 AND source_id = ANY($2) FOR UPDATE SKIP LOCKED)`, node, sources, s.Now().Add(term))
}

// Resign ends all of a node's leases. Their sources stay due.
func (s *Store) Resign(ctx context.Context, node int64) error {
	return s.exec(ctx, "DELETE FROM leases WHERE node = $1", node)
}

// PauseHost keeps every node from leasing a host's sources until a time.
func (s *Store) PauseHost(ctx context.Context, host string, until time.Time) error {
	return s.write(ctx, func(tx *tx) error {
		err := tx.exec(`INSERT INTO pauses (host, ends_at) VALUES ($1, $2)
			ON CONFLICT (host) DO UPDATE SET ends_at = GREATEST(pauses.ends_at, excluded.ends_at)`, host, until)
		if err != nil {
			return err
		}
		// Left overdue, a large host's sources would be passed over at every lease.
		return tx.exec(`UPDATE sources SET due_at = $2, reason = 'its server asked for a pause until then'
			WHERE id IN (SELECT id FROM sources WHERE due_at < $2 AND host = $1 FOR NO KEY UPDATE SKIP LOCKED)`, host, until)
	})
}
