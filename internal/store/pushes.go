package store

import (
	"context"
	"slices"
	"time"
)

// A Relay is a WebSub hub or an rssCloud, and the name by which it knows a source.
type Relay struct {
	Protocol RelayProtocol `json:"protocol"`
	URL      string        `json:"url"`
	Topic    string        `json:"topic"`
	// Procedure is the method with which a [CloudRPC] registers.
	Procedure string `json:"procedure,omitempty"`
}

// A RelayProtocol is how a [Relay] is spoken to.
type RelayProtocol string

// The protocols of relays. A cloud's have the names that its element gives them.
const (
	WebSub    RelayProtocol = "websub"
	CloudPost RelayProtocol = "http-post"
	CloudRPC  RelayProtocol = "xml-rpc"
)

// Host returns the name and port of the relay's server.
func (r Relay) Host() string { return hostOf(r.URL) }

// A Push is a source's subscription at one of the relays that it names.
type Push struct {
	SourceID int64
	Origin   Origin
	// Relays are those that the source names, best first, and Relay is the one in use.
	Relays []Relay
	Relay  Relay
	// Base and Token make up the callback's address. Secret signs deliveries.
	Base, Token, Secret string
	// Wanted says that the source has an enabled subscription.
	Wanted bool
	// Asked is the mode of a request that the relay has yet to verify, if any.
	Asked string
	// DueAt is when it next needs attention, or [Never].
	DueAt time.Time
	Pushing
	// Failures counts the attempts that have failed in a row, and Failure words the last.
	Failures int
	Failure  string
}

// Pushing is what the schedule knows of a [Push].
type Pushing struct {
	// EndsAt is the end of the relay's promise, and HeardAt its latest news.
	EndsAt, HeardAt time.Time
}

// Live reports whether the relay's promise holds at a time.
func (p Pushing) Live(now time.Time) bool { return p.EndsAt.After(now) }

const (
	isWanted     = "EXISTS (SELECT 1 FROM subscriptions WHERE source_id = p.source_id AND NOT disabled)"
	selectPushes = `SELECT p.source_id, o.url, o.options, p.relays, p.relay, p.base, coalesce(p.token, ''), p.secret, ` + isWanted + `,
		p.asked, p.due_at, p.ends_at, p.heard_at, p.failures, p.failure FROM pushes p JOIN sources o ON o.id = p.source_id `
)

func (p *Push) fields() row {
	return row{&p.SourceID, &p.Origin.URL, asJSON(&p.Origin.Options), asJSON(&p.Relays), asJSON(&p.Relay), &p.Base, &p.Token, &p.Secret, &p.Wanted,
		&p.Asked, &p.DueAt, &p.EndsAt, &p.HeardAt, &p.Failures, &p.Failure}
}

// PushAt returns the push whose callback has the token.
func (s *Store) PushAt(ctx context.Context, token string) (p Push, err error) {
	err = s.read(ctx).get(selectPushes+"WHERE p.token = $1", token).find("callback", p.fields()...)
	return p, err
}

// PushesOf returns the pushes of those of the sources that name a relay, by source.
func (s *Store) PushesOf(ctx context.Context, sources []int64) (map[int64]*Push, error) {
	all, err := list(s.read(ctx), (*Push).fields, selectPushes+"WHERE p.source_id = ANY($1)", sources)
	bySource := make(map[int64]*Push, len(all))
	for i := range all {
		bySource[all[i].SourceID] = &all[i]
	}
	return bySource, err
}

// DuePushes returns the sources whose pushes need attention, the longest due first.
func (s *Store) DuePushes(ctx context.Context, limit int) ([]int64, error) {
	return column[int64](s.read(ctx), "SELECT source_id FROM pushes WHERE due_at <= $1 ORDER BY due_at LIMIT $2", s.Now(), limit)
}

// pollAfterPush is how soon a source is polled once its relay's promise is cut short.
const pollAfterPush = 30 * time.Minute

// EditPush lets edit change a source's push while no other node can, and returns
// the result. Edit may be called more than once; if it fails, nothing changes.
func (s *Store) EditPush(ctx context.Context, source int64, edit func(*Push) error) (p Push, err error) {
	var refusal error // kept from the transaction, whose failure would undo its whole group
	err = s.writeSources(ctx, []int64{source}, func(tx *tx, _ []int64) error {
		if err := tx.get(selectPushes+"WHERE p.source_id = $1", source).find("callback", p.fields()...); err != nil {
			return err
		}
		wasLive := p.Live(tx.now)
		if refusal = edit(&p); refusal != nil {
			return nil //nolint:nilerr // it is returned below
		}
		err := tx.exec(`UPDATE pushes SET relay = $2, base = $3, token = nullif($4, ''), secret = $5, wanted = $6, asked = $7,
			due_at = $8, ends_at = $9, failures = $10, failure = $11 WHERE source_id = $1`,
			source, asJSON(&p.Relay), p.Base, p.Token, p.Secret, p.Wanted, p.Asked, p.DueAt, p.EndsAt, p.Failures, p.Failure)
		if err != nil || !wasLive || p.Live(tx.now) || !p.Wanted {
			return err
		}
		// Its slow schedule counted on the relay.
		return tx.exec(`UPDATE sources SET due_at = GREATEST($2, not_before), reason = 'it is no longer pushed'
			WHERE id = $1 AND due_at > $2 AND due_at < $3`, source, tx.now.Add(pollAfterPush), Never())
	})
	if err != nil {
		return p, err
	}
	return p, refusal
}

// ReviewPushes makes those pushes due whose source has lost its last subscriber,
// or has one again. It searches outside any transaction.
func (s *Store) ReviewPushes(ctx context.Context) error {
	return s.hastenPushes(ctx, new(clause).and("wanted <> "+isWanted))
}

// RebasePushes makes those pushes due whose callback is not under base.
func (s *Store) RebasePushes(ctx context.Context, base string) error {
	return s.hastenPushes(ctx, new(clause).and("token IS NOT NULL AND base <> ?", base))
}

func (s *Store) hastenPushes(ctx context.Context, where *clause) error {
	where.and("due_at + 0 > ?", s.Now())
	found, err := column[int64](s.read(ctx), "SELECT source_id FROM pushes p WHERE "+where.String(), where.args...)
	if err != nil {
		return err
	}
	return s.writeSources(ctx, found, func(tx *tx, sources []int64) error {
		// Another node may have seen to them meanwhile.
		still := (&clause{slices.Clone(where.terms), slices.Clone(where.args)}).and("source_id = ANY(?)", sources)
		return tx.exec("UPDATE pushes AS p SET due_at = "+still.bind(tx.now)+" WHERE "+still.String(), still.args...)
	})
}

// writeSources locks sources, some hundreds to a commit, and calls fn with each batch.
func (s *Store) writeSources(ctx context.Context, sources []int64, fn func(*tx, []int64) error) error {
	for batch := range slices.Chunk(sources, sweepBatch) {
		err := s.write(ctx, func(tx *tx) error {
			if err := tx.lockSources(batch); err != nil {
				return err
			}
			return fn(tx, batch)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Notify notes a relay's word that a source has changed, and requests it.
func (s *Store) Notify(ctx context.Context, source int64) error {
	return s.writeSources(ctx, []int64{source}, func(tx *tx, sources []int64) error {
		if err := tx.hear(source); err != nil {
			return err
		}
		return tx.askChanged(sources)
	})
}

func (tx *tx) hear(source int64) error {
	return tx.exec("UPDATE pushes SET heard_at = $2 WHERE source_id = $1", source, tx.now)
}

// loadPushing tells leases how their sources are pushed.
func (tx *tx) loadPushing(leases []*Lease) error {
	if len(leases) == 0 {
		return nil
	}
	bySource := map[int64]Pushing{}
	var source int64
	var p Pushing
	err := tx.each(row{&source, &p.EndsAt, &p.HeardAt}, func() error { bySource[source] = p; return nil },
		"SELECT source_id, ends_at, heard_at FROM pushes WHERE source_id = ANY($1)", pluck(leases, func(l *Lease) int64 { return l.ID }))
	for _, l := range leases {
		l.Pushing = bySource[l.ID]
	}
	return err
}

// DropsRelay reports whether the source's document names no relay, or is at a
// new address, in whose contents the relay of the old one must have no say.
func (o *Outcome) DropsRelay() bool {
	return o.MovedTo != "" || o.Description != nil && len(o.Description.Relays) == 0
}

// saveRelays keeps the relays that the updates' documents name.
func (tx *tx) saveRelays(updates []*Update) error {
	var dropped []int64
	var named []row
	for _, u := range updates {
		o := u.Outcome
		if o == nil {
			continue
		}
		if o.DropsRelay() {
			dropped = append(dropped, u.Lease.ID)
		}
		if d := o.Description; d != nil && len(d.Relays) > 0 {
			named = append(named, row{u.Lease.ID, asJSON(&d.Relays), tx.now})
		}
	}
	if len(dropped) > 0 {
		if err := tx.exec("DELETE FROM pushes WHERE source_id = ANY($1)", dropped); err != nil {
			return err
		}
	}
	return tx.insertAll("pushes (source_id, relays, due_at)",
		"ON CONFLICT (source_id) DO UPDATE SET relays = excluded.relays, due_at = excluded.due_at WHERE pushes.relays <> excluded.relays", named)
}
