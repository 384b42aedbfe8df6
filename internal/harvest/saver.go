package harvest

import (
	"context"
	"errors"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// Much of a commit's cost is fixed, so until it is full it waits a little for
// polls that are under way, and longer while they are preparing entries.
const (
	batchEntries = 2000
	linger       = 100 * time.Millisecond
	maxLinger    = 500 * time.Millisecond
)

func (h *Harvester) fillsCommit(entries, size int) bool {
	return entries >= batchEntries || size >= h.store.CommitSize()
}

// A saver gathers the updates of many polls into few commits.
type saver struct {
	*Harvester
	incoming chan submission
	// quiet receives when no poll is left to wait for.
	quiet chan struct{}
}

type submission struct {
	update *store.Update
	size   int
	// saved is told the result, if the poll waits for it. If not, the poll has ended.
	saved chan<- error
}

// submit returns once the update is in the next batch.
func (s *saver) submit(update *store.Update, size int, saved chan<- error) {
	s.incoming <- submission{update, size, saved}
}

// run saves until incoming is closed. One batch is gathered while the last is written.
func (s *saver) run(ctx context.Context) {
	writing := make(chan struct{}, 1) // holds a token during a commit
	for first := range s.incoming {
		batch := s.gather(first, writing)
		go func() {
			s.save(ctx, batch)
			<-writing
		}()
	}
	writing <- struct{}{}
}

// gather adds to a batch until it is full or nothing more is worth waiting for,
// and takes the turn to write. It lingers only from then: new leases wait for
// the last commit too, so a lull before its end says nothing.
func (s *saver) gather(first submission, writing chan<- struct{}) []submission {
	batch, entries, size := []submission{first}, len(first.update.Drafts), first.size
	var began time.Time
	var lingering <-chan time.Time
	for ripe := false; !ripe && !s.fillsCommit(entries, size); {
		select {
		case next, open := <-s.incoming:
			if ripe = !open; open {
				batch, entries, size = append(batch, next), entries+len(next.update.Drafts), size+next.size
			}
		case writing <- struct{}{}:
			writing, began, lingering = nil, time.Now(), time.Tick(linger)
		case <-lingering:
			ripe = len(s.processors) == 0 || time.Since(began) > maxLinger
		case <-s.quiet:
			ripe = len(writing) == 0 && s.hosts.running() == 0 // the turn is free, or taken here
		}
	}
	if writing != nil {
		writing <- struct{}{}
	}
	return batch
}

func (s *saver) save(ctx context.Context, batch []submission) {
	updates := make([]*store.Update, len(batch))
	for i, b := range batch {
		updates[i] = b.update
	}
	err := s.store.Save(ctx, updates)
	if err != nil && !passing(err) && len(batch) > 1 {
		// One source must not keep the others from being stored.
		for i := range batch {
			s.save(ctx, batch[i:i+1])
		}
		return
	}
	s.report(ctx, "storing entries", err)
	if err != nil && !errors.Is(err, fault.Unavailable) {
		err = errors.New("its entries could not be stored; the server's log has the details")
	}
	s.count(updates, err)
	var ended []*store.Lease
	for _, b := range batch {
		if b.saved != nil {
			b.saved <- err
			continue
		}
		if err != nil && !passing(err) {
			s.saveFailure(ctx, b.update.Lease, err)
		}
		ended = append(ended, b.update.Lease)
	}
	s.held.drop(ended...)
}

// saveFailure backs off from a source whose entries cannot be stored, rather
// than fetching it again and again.
func (s *saver) saveFailure(ctx context.Context, lease *store.Lease, cause error) {
	p := s.newPoll(ctx, lease)
	p.conclude(cause)
	s.report(ctx, "recording a failure", s.store.Save(ctx, []*store.Update{p.update}))
}

func (s *saver) count(updates []*store.Update, err error) {
	for _, u := range updates {
		if err != nil || u.Lost {
			continue
		}
		s.Stats.Entries.Add(int64(len(u.Drafts)))
		if u.Outcome != nil {
			s.Stats.Polls.Add(1)
			if u.Outcome.Failure != "" {
				s.Stats.Failures.Add(1)
			}
		}
	}
}
