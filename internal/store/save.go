package store

import (
	"context"
	"slices"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
)

// An Update is what one commit changes of one leased source. A long document
// takes several, of which only the last has an Outcome, so that a crash in
// between leaves the source due and its validators as they were.
type Update struct {
	Lease *Lease
	// Drafts are new entries and new versions, in the document's order.
	Drafts []*Draft
	// Listed are entries that are in the document again; withdrawn ones return.
	// Unlisted have left it, and Withdrawn are also to be hidden.
	Listed, Unlisted, Withdrawn []int64
	// Jobs are saved only if Crawled says that the source has a crawl.
	Jobs    JobChanges
	Crawled bool
	// Outcome ends the lease. So does Abandon, which leaves the source due.
	Outcome *Outcome
	Abandon bool

	// Lost is set by [Store.Save] if the lease had ended, and nothing was written.
	Lost bool
}

// An Outcome is how a fetch ended.
type Outcome struct {
	// Failure is empty after a success.
	Failure string
	// AnsweredAt is when the source's answer began to arrive, if it did.
	AnsweredAt time.Time
	// DueAt is when to fetch next, and Reason says why then. No request brings
	// that forward past NotBefore.
	DueAt, NotBefore time.Time
	Reason           string
	Validators
	Memo string
	// Description is nil when no document was read.
	Description *Description
	// MovedTo is the source's new address, if it has one.
	MovedTo string
}

// A Description is what a document says about its source.
type Description struct {
	Profile
	About feed.Head
	Icon  IconSite
	// Relays are the hubs and the cloud that it names, best first.
	Relays []Relay
}

// CommitSize is how many bytes of drafts are worth gathering for one [Store.Save].
// Each adds about four to the peak of memory.
func (s *Store) CommitSize() int { return s.commitSize() }

// Save writes the updates of different sources in one commit: entries, their
// index and every subscriber's items.
func (s *Store) Save(ctx context.Context, updates []*Update) error {
	defer s.saved.send()
	return s.write(ctx, func(tx *tx) error {
		held, err := tx.keepLeased(updates)
		if err != nil {
			return err
		}
		if err := tx.saveEntries(held); err != nil {
			return err
		}
		if err := tx.scheduleCrawls(held); err != nil {
			return err
		}
		return tx.saveOutcomes(held)
	})
}

// keepLeased locks the updates' sources, and returns those still leased.
func (tx *tx) keepLeased(updates []*Update) ([]*Update, error) {
	sources := pluck(updates, func(u *Update) int64 { return u.Lease.ID })
	if err := tx.lockSources(sources); err != nil {
		return nil, err
	}
	tokens := map[int64]int64{}
	var source, token int64
	err := tx.each(row{&source, &token}, func() error { tokens[source] = token; return nil },
		"SELECT source_id, token FROM leases WHERE source_id = ANY($1)", sources)
	return slices.DeleteFunc(slices.Clone(updates), func(u *Update) bool {
		u.Lost = tokens[u.Lease.ID] != u.Lease.token
		return u.Lost
	}), err
}

func (tx *tx) saveEntries(updates []*Update) error {
	var added []stored
	var edited []*Draft
	var grown, listed, unlisted, withdrawn []int64
	for _, u := range updates {
		first := len(added)
		// Documents put the newest first, and ids should rise with time.
		for _, d := range slices.Backward(u.Drafts) {
			if d.Replaces != 0 {
				edited = append(edited, d)
			} else {
				added = append(added, stored{Draft: d, source: u.Lease.ID, sortedAt: d.sortTime(tx.now)})
			}
		}
		if len(added) > first {
			slices.SortStableFunc(added[first:], func(a, b stored) int { return a.sortedAt.Compare(b.sortedAt) })
			grown = append(grown, u.Lease.ID)
		}
		listed, unlisted, withdrawn = append(listed, u.Listed...), append(unlisted, u.Unlisted...), append(withdrawn, u.Withdrawn...)
	}
	touched := slices.Concat(listed, withdrawn, pluck(edited, func(d *Draft) int64 { return d.Replaces }))
	if len(grown)+len(touched) > 0 {
		err := tx.exec(`SELECT 1 FROM accounts WHERE id IN (SELECT account_id FROM subscriptions WHERE source_id = ANY($1)
			UNION SELECT account_id FROM items WHERE entry_id = ANY($2)) ORDER BY id FOR NO KEY UPDATE`, grown, touched)
		if err != nil {
			return err
		}
	}
	if err := tx.replaceEntries(edited); err != nil {
		return err
	}
	if err := tx.relist(listed, unlisted, withdrawn); err != nil {
		return err
	}
	if err := tx.insertEntries(added, false); err != nil {
		return err
	}
	return tx.fanOut(grown, added)
}

func (tx *tx) relist(listed, unlisted, withdrawn []int64) error {
	for _, change := range []struct {
		entries []int64
		set     string
		marks   []Mark
	}{
		{listed, "listed = true, withdrawn = false", []Mark{restore}},
		{unlisted, "listed = false", nil},
		{withdrawn, "listed = false, withdrawn = true", []Mark{withdraw}},
	} {
		if len(change.entries) == 0 {
			continue
		}
		if err := tx.exec("UPDATE entries SET "+change.set+" WHERE id = ANY($1)", change.entries); err != nil {
			return err
		}
		for _, m := range change.marks {
			if _, err := tx.mark(new(clause).and("i.entry_id = ANY(?)", change.entries), m); err != nil {
				return err
			}
		}
	}
	return nil
}

// fanOut gives every subscriber of the sources an item for each of their new entries.
func (tx *tx) fanOut(sources []int64, added []stored) error {
	if len(added) == 0 {
		return nil
	}
	offers := map[int64][]offer{}
	for _, e := range added {
		offers[e.source] = append(offers[e.source], offer{entry: e.id, keys: e.keys, sortedAt: e.sortedAt, unread: !e.Backlog, document: e.document})
	}
	subscribers, err := list(tx.conn, (*subscriber).fields, selectSubscribers+"source_id = ANY($1)", sources)
	if err != nil {
		return err
	}
	var arrivals []arrival
	for _, s := range subscribers {
		admitted, err := tx.admit(s, offers[s.source])
		if err != nil {
			return err
		}
		arrivals = append(arrivals, admitted...)
	}
	return tx.receive(arrivals)
}

func (tx *tx) saveOutcomes(updates []*Update) error {
	var outcomes, descriptions []row
	for _, u := range updates {
		l, o := u.Lease, u.Outcome
		if o == nil {
			continue
		}
		tx.redescribe(l.ID)
		succeeded, failures := tx.now, 0
		if o.Failure != "" {
			succeeded, failures = l.SucceededAt, l.Failures+1
		}
		outcomes = append(outcomes, row{l.ID, o.DueAt, o.Reason, o.NotBefore, tx.now, succeeded, failures, o.Failure,
			[]byte(o.ETag), []byte(o.LastModified), o.BodyHash, o.Memo})
		if d := o.Description; d != nil {
			icon, err := tx.ensureIcon(d.Icon)
			if err != nil {
				return err
			}
			descriptions = append(descriptions, row{l.ID, string(d.Format), d.Title, d.SiteURL, d.Language, d.Description, asJSON(&d.About), icon})
		}
	}
	err := tx.updateAll("sources", `due_at = $2, reason = $3, not_before = $4, requested = false, checked_at = $5, succeeded_at = $6,
		failures = $7, failure = $8, etag = $9, last_modified = $10, body_hash = $11, memo = $12`, "id = $1", outcomes)
	if err != nil {
		return err
	}
	err = tx.updateAll("sources", "format = $2, title = $3, site_url = $4, language = $5, description = $6, about = $7, icon_id = $8", "id = $1", descriptions)
	if err != nil {
		return err
	}
	for _, u := range updates {
		if u.Outcome != nil && u.Outcome.MovedTo != "" {
			if err := tx.move(u.Lease.Source, u.Outcome.MovedTo); err != nil {
				return err
			}
		}
	}
	if err := tx.saveRelays(updates); err != nil {
		return err
	}
	return tx.endLeases(updates)
}
