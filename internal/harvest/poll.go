package harvest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// A memo is what is kept of a source from one poll to the next.
type memo struct {
	Rhythm rhythm `json:"rhythm,omitzero"`
	// Target is the document that a site's address led to, where the source
	// could not move there. Scraped says that it led to the page's own list.
	Target  string `json:"target,omitempty"`
	Scraped bool   `json:"scraped,omitzero"`
	// Archived says that the first walk through the archive has begun.
	Archived  bool          `json:"archived,omitzero"`
	Catalogue catalogueMemo `json:"catalogue,omitzero"`
	Push      pushMemo      `json:"push,omitzero"`
}

// A poll is one visit to one source.
type poll struct {
	*Harvester
	ctx   context.Context
	lease *store.Lease
	memo  memo
	// update is what has yet to be saved, and size the bytes of its drafts.
	update  *store.Update
	size    int
	outcome store.Outcome
	// working says that it holds one of the harvester's processors.
	working bool
	// save stores an update, and returns once that is done.
	save func(update *store.Update, size int) error
	// crawled says that the source has jobs, unlisted that what is written is
	// not in its current document, and resolving that a site's offers are being tried.
	crawled, unlisted, resolving bool
	// found says that the document has a new entry.
	found bool
}

func (h *Harvester) newPoll(ctx context.Context, lease *store.Lease) *poll {
	p := &poll{Harvester: h, ctx: ctx, lease: lease, update: &store.Update{Lease: lease}}
	p.outcome.Validators, p.save = lease.Validators, p.saveWithOthers
	p.crawled = lease.Archive || lease.FullText || isSitemap(lease.Format)
	_ = json.Unmarshal([]byte(lease.Memo), &p.memo) // without one, the source starts afresh
	return p
}

// poll visits a source and hands the result to the saver.
func (h *Harvester) poll(ctx context.Context, lease *store.Lease) {
	p := h.newPoll(ctx, lease)
	defer p.rest()
	err := p.guard(p.visit)
	if ctx.Err() != nil || errors.Is(err, store.ErrLeaseLost) || passing(err) {
		h.held.drop(lease)
		return
	}
	p.conclude(err)
	h.saver.submit(p.update, p.size, nil)
}

// passing reports whether err is a lost database connection. That is not the
// source's fault: its lease is left to lapse, and it is fetched again.
func passing(err error) bool {
	return errors.Is(err, fault.Unavailable) && !errors.Is(err, store.ErrFull)
}

// guard keeps a document that triggers a bug from stopping the server at every start.
func (p *poll) guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			p.log.Error("harvest panicked", "source", p.lease.ID, "cause", cause, "stack", string(debug.Stack()))
			err = errors.New("the server failed while reading this source; its log has the details")
		}
	}()
	return work()
}

// conclude records how the poll ended, and when the next is due.
func (p *poll) conclude(err error) {
	o, now, jitter := &p.outcome, p.store.Now(), rand.Float64()
	pushing := p.lease.Pushing
	if o.DropsRelay() {
		pushing = store.Pushing{}
	}
	p.memo.Push.learn(pushing, now, p.found)
	o.DueAt, o.Reason = p.memo.next(pushing, now, jitter)
	if err != nil {
		o.Failure = err.Error()
		p.log.Warn("source failed", "source", p.lease.ID, "host", p.lease.Host(), "error", o.Failure)
	}
	refusal, refused := errors.AsType[*fetch.StatusError](err)
	if refused {
		o.NotBefore = refusal.RetryAt
	}
	switch {
	case p.lease.Host() == "":
		o.DueAt, o.Reason = now.Add(fileInterval), "it is a local file"
	case refused && refusal.Status == http.StatusGone:
		o.DueAt, o.Reason = store.Never(), "polling has ended, since the publisher says that it is gone"
	case err != nil && !errors.Is(err, errTruncated) && !errors.As(err, new(notice)):
		o.DueAt, o.Reason = p.memo.Rhythm.retry(now, p.lease.Failures+1, o.NotBefore, jitter)
	}
	if refused && refusal.Status == http.StatusTooManyRequests && !refusal.RetryAt.IsZero() {
		p.pause(p.ctx, refusal.Host, refusal.RetryAt)
	}
	text, _ := json.Marshal(p.memo) // plain data cannot fail
	o.Memo, p.update.Outcome, p.update.Crawled = string(text), o, p.crawled
}

// pause keeps every node from a host, and gives back its sources that wait here.
func (h *Harvester) pause(ctx context.Context, host string, until time.Time) {
	h.report(ctx, "pausing a host", h.store.PauseHost(ctx, host, until))
	for _, lease := range h.hosts.clear(host) {
		h.saver.submit(&store.Update{Lease: lease, Abandon: true}, 0, nil)
	}
}

// work takes a processor. Holding one until the saver accepts the drafts is
// what bounds the memory that they take.
func (p *poll) work() {
	if !p.working {
		p.processors <- struct{}{}
		p.working = true
	}
}

// rest gives the processor back. A poll must rest before it waits on a host.
func (p *poll) rest() {
	if p.working {
		<-p.processors
		p.working = false
	}
}

// add queues a draft, and commits when a batch is full.
func (p *poll) add(d *store.Draft) error {
	d.Trim(p.lease)
	p.update.Drafts, p.size = append(p.update.Drafts, d), p.size+d.Size()
	if !p.fillsCommit(len(p.update.Drafts), p.size) {
		return nil
	}
	return p.commit()
}

// commit saves the update so far, and lets other sources have a turn meanwhile.
func (p *poll) commit() error {
	update, size := p.update, p.size
	update.Crawled = p.crawled
	p.update, p.size = &store.Update{Lease: p.lease}, 0
	if err := p.save(update, size); err != nil {
		return err
	}
	p.work()
	return nil
}

func (p *poll) saveWithOthers(update *store.Update, size int) error {
	saved := make(chan error, 1)
	p.saver.submit(update, size, saved)
	p.rest()
	if err := cmp.Or(<-saved, p.ctx.Err()); err != nil {
		return err
	}
	if update.Lost {
		return store.ErrLeaseLost
	}
	return nil
}
