package store

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"
)

// crawlLeases is where the numbers of crawls begin among the leases.
const crawlLeases = 1 << 60

// A Crawl is a node's right to do a source's jobs. It does not keep the source
// from being polled: it is the crawl that gives way.
type Crawl struct {
	Lease
	revision int64
}

// LeaseID is the crawl's number for [Store.Renew].
func (c *Crawl) LeaseID() int64 { return crawlLeases + c.ID }

// The reasons for which a crawl cannot write.
var (
	ErrPolled    = errors.New("the source is being polled, or has been since the crawl last looked")
	ErrLeaseLost = errors.New("another node has taken over")
)

// LeaseCrawls takes sources that have due jobs, one a host, and none of a host
// that is being polled.
func (s *Store) LeaseCrawls(ctx context.Context, claim Claim) (crawls []*Crawl, err error) {
	claim.PerHost = 1
	_, err = s.claim(ctx, chore{"crawls", "o.id + " + strconv.Itoa(crawlLeases)}, claim, func(tx *tx, ids []int64) error {
		crawls = nil
		next := Crawl{Lease: Lease{token: rand.Int64()}}
		err := tx.each(append(next.fields(), &next.revision), func() error {
			crawls, ids = append(crawls, new(next)), slices.DeleteFunc(ids, func(id int64) bool { return id == next.ID })
			return nil
		}, "SELECT "+sourceColumns+`, c.revision FROM sources o JOIN crawls c ON c.id = o.id
			WHERE o.id = ANY($1) AND EXISTS (SELECT 1 FROM subscriptions WHERE source_id = o.id AND NOT disabled)`, slices.Clone(ids))
		if err != nil {
			return err
		}
		// Nobody wants the others, until a poll schedules them again.
		if err := tx.exec("UPDATE crawls SET due_at = $2 WHERE id = ANY($1)", ids, Never()); err != nil {
			return err
		}
		return tx.insertAll(intoLeases, "",
			pluck(crawls, func(c *Crawl) row { return row{c.LeaseID(), c.Host(), claim.Node, c.token, tx.now.Add(claim.Term)} }))
	})
	if err != nil {
		return nil, err
	}
	return crawls, nil
}

// A Verdict replaces a source's failure between its polls. An empty one clears
// the failure only if that is the Previous verdict.
type Verdict struct{ Failure, Previous string }

// SaveCrawl writes an update's entries and jobs, and any verdict, in one commit.
// After [ErrPolled] the caller must look at the store afresh before trying again.
func (s *Store) SaveCrawl(ctx context.Context, c *Crawl, u *Update, v *Verdict) error {
	var revision int64
	var polling bool
	err := s.write(ctx, func(tx *tx) error {
		if err := tx.lockSources([]int64{c.ID}); err != nil {
			return err
		}
		var held bool
		err := tx.get(`SELECT revision, EXISTS (SELECT 1 FROM leases WHERE source_id = $1 AND expires_at > $4),
			EXISTS (SELECT 1 FROM leases WHERE source_id = $2 AND token = $3) FROM crawls WHERE id = $1`,
			c.ID, c.LeaseID(), c.token, tx.now).scan(&revision, &polling, &held)
		switch {
		case err != nil:
			return err
		case !held:
			return ErrLeaseLost
		case polling || revision != c.revision:
			return nil
		}
		if err := tx.saveEntries([]*Update{u}); err != nil {
			return err
		}
		if err := tx.saveVerdict(c.ID, v); err != nil {
			return err
		}
		return tx.saveJobs(c.ID, u.Jobs)
	})
	if err == nil && (polling || revision != c.revision) {
		c.revision = revision
		return ErrPolled
	}
	return err
}

func (tx *tx) saveVerdict(source int64, v *Verdict) error {
	if v == nil {
		return nil
	}
	tx.redescribe(source)
	if v.Failure == "" {
		return tx.exec("UPDATE sources SET failure = '', failures = 0 WHERE id = $1 AND failure = $2", source, v.Previous)
	}
	// Without validators, the next poll reads the document and judges again.
	return tx.exec("UPDATE sources SET failure = $2, failures = GREATEST(failures, 1), etag = NULL, last_modified = NULL, body_hash = 0 WHERE id = $1",
		source, v.Failure)
}

// nextJob is when the crawl $1 is due, given the time $2 and never as $3. One
// with work left goes behind the others that are waiting.
const nextJob = "GREATEST(not_before, $2, coalesce((SELECT min(due_at) FROM jobs WHERE source_id = $1), $3))"

// EndCrawl gives a crawl back. If pause is set, it says why the work must wait until notBefore.
func (s *Store) EndCrawl(ctx context.Context, c *Crawl, pause string, notBefore time.Time) error {
	return s.write(ctx, func(tx *tx) error {
		if err := tx.lockSources([]int64{c.ID}); err != nil {
			return err
		}
		if n, err := tx.change("DELETE FROM leases WHERE source_id = $1 AND token = $2", c.LeaseID(), c.token); err != nil || n == 0 {
			return err
		}
		if err := tx.exec("UPDATE crawls SET failure = $2, not_before = $3 WHERE id = $1", c.ID, pause, notBefore); err != nil {
			return err
		}
		return tx.exec("UPDATE crawls SET due_at = "+nextJob+" WHERE id = $1", c.ID, tx.now, Never())
	})
}

// scheduleCrawls saves the jobs that polls have made, and tells each crawl that
// its source has changed.
func (tx *tx) scheduleCrawls(updates []*Update) error {
	for _, u := range updates {
		if !u.Crawled {
			continue
		}
		if err := tx.saveJobs(u.Lease.ID, u.Jobs); err != nil {
			return err
		}
		err := tx.exec("INSERT INTO crawls (id, host, due_at) VALUES ($1, $2, 0) ON CONFLICT (id) DO UPDATE SET host = excluded.host", u.Lease.ID, u.Lease.Host())
		if err != nil {
			return err
		}
		if err := tx.exec("UPDATE crawls SET revision = revision + 1, due_at = "+nextJob+" WHERE id = $1", u.Lease.ID, tx.now, Never()); err != nil {
			return err
		}
	}
	return nil
}
