package store

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// Requests for a source are granted requestBurst in a row, then one each requestInterval.
const (
	requestBurst    = 5
	requestInterval = time.Minute
)

// Request asks for sources to be fetched as soon as manners allow. It joins a
// fetch that is already requested, or under way and not yet answered.
func (s *Store) Request(ctx context.Context, sources []int64) error {
	return s.write(ctx, func(tx *tx) error {
		if err := tx.lockSources(sources); err != nil {
			return err
		}
		return tx.ask(sources, tx.now)
	})
}

// ask requests sources that are locked. A fetch under way will do if it is answered after a time.
func (tx *tx) ask(sources []int64, after time.Time) error {
	if err := tx.exec("UPDATE leases SET asked_at = GREATEST(asked_at, $2) WHERE source_id = ANY($1)", sources, after); err != nil {
		return err
	}
	return tx.request(sources)
}

// askChanged requests locked sources that are said to have changed. No fetch under
// way will do, as a slow server may have made its answer before the change.
func (tx *tx) askChanged(sources []int64) error { return tx.ask(sources, Never()) }

// endLeases ends those of the updates' leases that are done. A source that was
// asked for after it had answered may have changed since, and is requested anew.
func (tx *tx) endLeases(updates []*Update) error {
	answered := map[int64]time.Time{}
	for _, u := range updates {
		if u.Outcome != nil {
			answered[u.Lease.ID] = u.Outcome.AnsweredAt
		} else if u.Abandon {
			answered[u.Lease.ID] = time.Time{}
		}
	}
	var source int64
	var asked time.Time
	var again []int64
	err := tx.each(row{&source, &asked}, func() error {
		if at := answered[source]; !at.IsZero() && asked.After(at) {
			again = append(again, source)
		}
		return nil
	}, "DELETE FROM leases WHERE source_id = ANY($1) RETURNING source_id, asked_at", slices.Collect(maps.Keys(answered)))
	if err != nil {
		return err
	}
	return tx.request(again)
}

// Requested returns a channel that receives after this process has requested a source.
func (s *Store) Requested() <-chan struct{} { return s.requested }

func (tx *tx) request(sources []int64) error {
	if len(sources) == 0 {
		return nil
	}
	tx.requested = true
	err := tx.exec(`UPDATE sources SET requested = true,
			due_at = LEAST(due_at, GREATEST($2, not_before, allowance_at - $3)),
			allowance_at = GREATEST(allowance_at, $2) + $4,
			reason = CASE WHEN not_before > $2 THEN reason ELSE 'it was asked for' END
		WHERE id = ANY($1) AND NOT requested AND NOT EXISTS (SELECT 1 FROM leases WHERE source_id = sources.id)`,
		sources, tx.now, ((requestBurst - 1) * requestInterval).Milliseconds(), requestInterval.Milliseconds())
	if err != nil || len(sources) != 1 {
		return err
	}
	// Someone is probably waiting for a lone source, so it goes ahead of any backlog.
	return tx.exec("UPDATE sources SET due_at = (SELECT min(due_at) FROM sources) - 1 WHERE id = $1 AND due_at <= $2", sources[0], tx.now)
}

// otherNodes is how often to look for their work.
const otherNodes = 200 * time.Millisecond

// Await returns when a source's pending fetch has been stored, or at once if
// none is under way or due.
func (s *Store) Await(ctx context.Context, source int64) error {
	began := s.Now()
	for {
		saved := s.saved.next()
		var pending bool
		err := s.read(ctx).get(`SELECT due_at <= $2 AND (requested OR checked_at <= $3)
			AND NOT EXISTS (SELECT 1 FROM pauses p WHERE p.host = o.host AND ends_at > $2)
			FROM sources o WHERE id = $1`, source, s.Now(), began).find("source", &pending)
		if err != nil || !pending {
			return err
		}
		select {
		case <-saved:
		case <-time.After(otherNodes):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// A broadcast wakes everyone who waits for it.
type broadcast struct {
	mu      sync.Mutex
	waiting chan struct{}
}

// next returns a channel that the next send closes.
func (b *broadcast) next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting == nil {
		b.waiting = make(chan struct{})
	}
	return b.waiting
}

func (b *broadcast) send() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting != nil {
		close(b.waiting)
		b.waiting = nil
	}
}
