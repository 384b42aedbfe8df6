package store

import (
	"context"
	"time"
)

// A Standing is what decides how a subscription may be published.
type Standing struct {
	// Revision rises when its visible items change.
	Revision int64
	// ArrivedAt is when its newest item came.
	ArrivedAt time.Time
	// Private is set if any of its items was fetched with credentials.
	Private bool
	// Advertised is set if its site linked to its address when that was last
	// checked, at CheckedAt.
	Advertised bool
	CheckedAt  time.Time
}

// Standings returns the standing of each of the subscriptions.
func (l *Library) Standings(ctx context.Context, subscriptions []Subscription) (map[int64]Standing, error) {
	standings := make(map[int64]Standing, len(subscriptions))
	var id int64
	var s Standing
	var mixed bool
	var repointed []int64
	c := l.read(ctx)
	err := c.each(row{&id, &s.Revision, &s.ArrivedAt, &mixed, &s.Advertised, &s.CheckedAt}, func() error {
		if standings[id] = s; mixed {
			repointed = append(repointed, id)
		}
		return nil
	}, `SELECT s.id, n.revision, s.arrived_at, s.mixed, coalesce(a.found, false), coalesce(a.checked_at, 0)
		FROM subscriptions s JOIN counts n ON n.subscription_id = s.id JOIN sources o ON o.id = s.source_id
		LEFT JOIN advertisements a ON a.source_id = o.id AND a.url = o.url
		WHERE s.id = ANY($1) AND s.account_id + 0 = $2`, pluck(subscriptions, func(s Subscription) int64 { return s.ID }), l.account)
	if err != nil {
		return nil, err
	}
	note := func(id int64, o Options) {
		s := standings[id]
		s.Private = s.Private || o.HasCredentials()
		standings[id] = s
	}
	for i := range subscriptions {
		note(subscriptions[i].ID, subscriptions[i].Source.Options)
	}
	if len(repointed) == 0 {
		return standings, nil
	}
	var options Options
	return standings, c.each(row{&id, asJSON(&options)}, func() error {
		note(id, options)
		options = Options{}
		return nil
	}, `SELECT past.id, o.options FROM sources o JOIN (SELECT DISTINCT i.subscription_id AS id, e.source_id
		FROM items i JOIN entries e ON e.id = i.entry_id WHERE i.subscription_id = ANY($1)) past ON past.source_id = o.id`, repointed)
}

// NoteAdvertisement records whether a source's site links to its address.
func (s *Store) NoteAdvertisement(ctx context.Context, source *Source, found bool) error {
	return s.write(ctx, func(tx *tx) error {
		return tx.exec(`INSERT INTO advertisements (source_id, url, found, checked_at) VALUES ($1, $2, $3, $4)
			ON CONFLICT (source_id) DO UPDATE SET url = excluded.url, found = excluded.found, checked_at = excluded.checked_at`,
			source.ID, source.URL, found, tx.now)
	})
}
