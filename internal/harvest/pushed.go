package harvest

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

// deliveryPatience is how long a delivery waits for a poll of its source to end.
const deliveryPatience = 2 * time.Second

var errDoubtful = errors.New("only the source itself can settle what the delivery means")

// Accept stores a document that a source's hub has delivered, and returns once
// that is durable. If it cannot use all of it, it has the source fetched.
func (h *Harvester) Accept(ctx context.Context, source int64, body []byte, charset string) error {
	ctx = context.WithoutCancel(ctx) // a hub that hangs up must not leave the source leased
	lease, err := h.store.LeasePushed(ctx, source, h.config.Term, deliveryPatience)
	if errors.Is(err, store.ErrBusy) {
		return h.store.Notify(ctx, source)
	} else if err != nil {
		return err
	}
	p := h.newPoll(ctx, lease)
	p.save = p.savePushed
	p.work()
	unused := p.guard(func() error { return p.readPushed(body, charset) })
	p.rest()
	p.update.Abandon, p.update.Crawled = true, p.crawled
	if err := p.savePushed(p.update, p.size); err != nil {
		// The lease must end all the same, or the request below would lapse with it.
		if unused, err = err, h.store.SavePushed(ctx, &store.Update{Lease: lease, Abandon: true}); err != nil {
			return err
		}
	}
	if unused == nil {
		return nil
	}
	h.log.Debug("delivery not stored whole", "source", source, "cause", unused)
	return h.store.Notify(ctx, source)
}

// readPushed is [poll.readFeed] for a document that may hold only some of the
// feed's entries, so that absence means nothing. Its head is not believed.
func (p *poll) readPushed(body []byte, charset string) error {
	document := parseBytes(body, p.lease.URL, charset)
	s := surveyOf(document)
	if s.head == nil || !IsFeed(s.head.Format) || s.partial != nil || len(s.keys)+len(s.head.Tombstones) == 0 {
		return errDoubtful
	}
	s.head.Complete = false
	known, err := p.known(s)
	if err != nil {
		return err
	}
	c, stored := compare(s, known, p.store.Now()), map[int64]store.Known{}
	if p.lease.Archive && c.allNew(s) {
		// Entries may have been missed, and a poll would not look for them once these are known.
		return errDoubtful
	}
	for _, k := range known {
		stored[k.ID] = k
	}
	edited, err := p.store.LastDates(p.ctx, slices.Collect(maps.Values(c.writes)))
	if err != nil {
		return err
	}
	// In a whole document, a new id at a known link is an edit once the old id
	// has gone. Here it may as well be another entry. And a delivery that was
	// tried again may come after a later one.
	planned := len(c.writes)
	maps.DeleteFunc(c.writes, func(position int, replaces int64) bool {
		k, id := stored[replaces], s.keys[position].ID
		return replaces != 0 && (id == 0 || id != k.Keys.ID || k.Withdrawn || s.edits[position].Before(edited[replaces]))
	})
	p.update.Withdrawn = c.withdrawn
	if err := p.write(document, s, c.writes, false); err != nil || len(c.writes) == planned {
		return err
	}
	return errDoubtful
}

func (p *poll) savePushed(update *store.Update, _ int) error {
	if err := p.store.SavePushed(p.ctx, update); err != nil {
		return err
	}
	if update.Lost {
		return store.ErrLeaseLost
	}
	p.Stats.Entries.Add(int64(len(update.Drafts)))
	return nil
}
