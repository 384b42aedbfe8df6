package store

import "context"

// Added is the result of one [Plan].
type Added struct {
	ID int64
	// Existed says that the account already had that address, and nothing was changed.
	Existed bool
}

// AddSubscriptions subscribes to origins that the caller has checked. Each gets
// what is already stored of its source, and a fetch is requested.
func (l *Library) AddSubscriptions(ctx context.Context, plans []Plan) (added []Added, err error) {
	err = l.transact(ctx, func(tx *tx) error {
		added, err = l.addSubscriptions(tx, plans)
		return err
	})
	return added, err
}

func (l *Library) addSubscriptions(tx *tx, plans []Plan) ([]Added, error) {
	sources, err := tx.ensureSources(pluck(plans, func(p Plan) Origin { return p.Origin }))
	if err != nil {
		return nil, err
	}
	if err := l.lock(tx); err != nil {
		return nil, err
	}
	known, err := l.following(tx, pluck(plans, func(p Plan) string { return p.URL })...)
	if err != nil {
		return nil, err
	}
	added := make([]Added, len(plans))
	var fresh []newSubscription
	for i, p := range plans {
		if _, added[i].Existed = known[p.URL]; !added[i].Existed {
			known[p.URL], fresh = 0, append(fresh, newSubscription{Plan: p, source: sources[i]})
		}
	}
	if err := l.insertSubscriptions(tx, fresh); err != nil {
		return nil, err
	}
	var enabled []subscriber
	for _, s := range fresh {
		if known[s.URL] = s.id; !s.Disabled {
			enabled = append(enabled, subscriber{id: s.id, account: l.account, source: s.source})
		}
	}
	for i, p := range plans {
		added[i].ID = known[p.URL]
	}
	return added, tx.start(enabled)
}

// following maps those of the addresses that the account follows, before or
// after redirects, to their subscriptions. It does not read the account's others.
func (l *Library) following(tx *tx, addresses ...string) (map[string]int64, error) {
	known := map[string]int64{}
	var address string
	var id int64
	err := tx.each(row{&address, &id}, func() error {
		if id != 0 {
			known[address] = id
		}
		return nil
	}, `SELECT given_url, id FROM subscriptions WHERE given_url = ANY($2) AND account_id + 0 = $1 UNION ALL
		SELECT url, (SELECT id FROM subscriptions WHERE account_id = $1 AND source_id = o.id) FROM sources o WHERE url = ANY($2)`, l.account, addresses)
	return known, err
}

// A newSubscription is a plan on its way into the tables.
type newSubscription struct {
	Plan
	id, source int64
}

// insertSubscriptions gives the subscriptions their ids and writes them.
func (l *Library) insertSubscriptions(tx *tx, fresh []newSubscription) error {
	ids, err := tx.dialect.nextIDs(tx.conn, "subscriptions", len(fresh))
	if err != nil {
		return err
	}
	folders, feeds := map[Placement]int64{}, map[int64]int{}
	var rows, sums []row
	for i := range fresh {
		s := &fresh[i]
		if folders[s.Folder] == 0 {
			if folders[s.Folder], err = l.place(tx, s.Folder); err != nil {
				return err
			}
		}
		s.id = ids[i]
		feeds[folders[s.Folder]]++
		tx.redescribe(s.source)
		rows = append(rows, row{s.id, l.account, s.source, folders[s.Folder], s.Disabled, s.Muted, tx.now, s.URL, s.OwnTitle, s.OwnSiteURL, s.OwnDescription})
	}
	err = tx.insertAll("subscriptions (id, account_id, source_id, folder_id, disabled, muted, created_at, given_url, title, site_url, description)", "", rows)
	if err != nil {
		return err
	}
	err = tx.insertAll("counts (account_id, subscription_id, unread, total)", "", pluck(ids, func(id int64) row { return row{l.account, id, 0, 0} }))
	if err != nil {
		return err
	}
	for folder, n := range feeds {
		sums = append(sums, row{folder, n})
	}
	return tx.updateAll("folders", "feeds = feeds + $2", "id = $1", sums)
}
