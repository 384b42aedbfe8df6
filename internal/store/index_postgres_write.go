package store

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

// New terms gather in the index's pending list, which every search must read
// through. A merge costs much the same whatever its size, so it waits for a
// pause of settleDelay, or until the list has mergeSize bytes. That takes some 30 MB
// to merge, and is short of the 64 MB at which an insert would do so, with its accounts locked.
const (
	settleDelay = 3 * time.Second
	mergeSize   = 44 << 20
)

// pendingSize is about what a tsvector takes in the pending list. One that does
// not fit in the last page starts pages of its own.
func pendingSize(vector []byte) int64 {
	const page = 8192
	size := 2 * int64(len(vector))
	if size < page/2 {
		return size
	}
	return (size + page - 1) / page * page
}

func (p *postgres) addTerms(c conn, entries []indexed) error {
	p.settle.Stop()
	defer p.settle.Reset(settleDelay)
	// With several nodes the list may fill all the same. It is then merged in as many passes as this memory needs.
	if err := c.exec("SET LOCAL work_mem = '64MB'"); err != nil {
		return err
	}
	var v vectorizer
	for batch := range slices.Chunk(entries, insertRows) {
		var ids, sequelIDs []int64
		var continued []bool
		var wholes, sequels [][]byte
		for _, e := range batch {
			whole, later := v.vectors(e.Text)
			p.unmerged.Add(pendingSize(whole))
			ids, continued, wholes = append(ids, e.id), append(continued, len(later) > 0), append(wholes, whole)
			sequelIDs, sequels = append(sequelIDs, slices.Repeat([]int64{e.id}, len(later))...), append(sequels, later...)
		}
		err := c.exec(`WITH sequels AS (INSERT INTO search_sequels (entry_id, terms) SELECT * FROM unnest($4::bigint[], $5::tsvector[]))
			INSERT INTO search_terms (entry_id, continued, terms) SELECT * FROM unnest($1::bigint[], $2::boolean[], $3::tsvector[])`,
			ids, continued, wholes, sequelIDs, sequels)
		if err != nil {
			return err
		}
	}
	return nil
}

// commitSize is small, as it is the pending list that gathers terms.
func (*postgres) commitSize() int { return 2 << 20 }

func (p *postgres) tidyTerms(ctx context.Context) {
	if p.unmerged.Load() >= mergeSize {
		p.mergePending(ctx)
	}
}

// mergePending only saves time, so a failure can wait for the next pause or for
// autovacuum. It has a session of its own, as that keeps the memory until it ends.
func (p *postgres) mergePending(ctx context.Context) {
	p.unmerged.Store(0)
	session, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		return
	}
	defer session.Close(ctx)
	_, _ = session.Exec(ctx, "SELECT gin_clean_pending_list('search_terms_index')")
}

func (*postgres) removeTerms(c conn, entries []int64) error {
	return c.exec("WITH sequels AS (DELETE FROM search_sequels WHERE entry_id = ANY($1)) DELETE FROM search_terms WHERE entry_id = ANY($1)", entries)
}

func (*postgres) clearTerms(c conn) error {
	return c.exec("TRUNCATE search_entries, search_terms, search_sequels")
}
