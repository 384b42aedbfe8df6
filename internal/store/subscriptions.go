package store

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// A Subscription ties an account to a source.
type Subscription struct {
	ID        int64
	CreatedAt time.Time
	Settings
	Folder Folder
	Source Source
	// IconID is 0 until an icon has been found.
	IconID int64
	Count
}

// Settings are an account's own choices about a subscription.
type Settings struct {
	// Where these are empty, the source's own apply.
	OwnTitle, OwnSiteURL, OwnDescription string
	// A Disabled subscription gets no new entries until it is enabled again.
	Disabled bool
	// Muted keeps its entries out of lists that ask for [Filter.Unmuted].
	Muted bool
}

// Title returns the subscription's name, which is never empty.
func (s *Subscription) Title() string {
	return cmp.Or(s.OwnTitle, s.Source.Title, titleOfAddress(s.Source.URL))
}

func titleOfAddress(address string) string {
	if strings.HasPrefix(address, "file:") {
		return path.Base(address)
	}
	return address
}

// SiteURL returns the address of the source's site, if known.
func (s *Subscription) SiteURL() string { return cmp.Or(s.OwnSiteURL, s.Source.SiteURL) }

// Description returns plain text about the source.
func (s *Subscription) Description() string { return cmp.Or(s.OwnDescription, s.Source.Description) }

const foundIcon = "(SELECT id FROM icons WHERE id = o.icon_id AND type <> '')"

const selectSubscriptions = `SELECT s.id, s.created_at, s.title, s.site_url, s.description, s.disabled, s.muted,
		f.id, f.title, f.muted, ` + foundIcon + `, n.unread, n.total, ` + sourceColumns + `
	FROM subscriptions s
	JOIN folders f ON f.id = s.folder_id
	JOIN sources o ON o.id = s.source_id
	JOIN counts n ON n.account_id = s.account_id AND n.subscription_id = s.id `

func (s *Subscription) fields() row {
	return slices.Concat(row{&s.ID, &s.CreatedAt, &s.OwnTitle, &s.OwnSiteURL, &s.OwnDescription, &s.Disabled, &s.Muted},
		s.Folder.fields(), row{&s.IconID, &s.Unread, &s.Total}, s.Source.fields())
}

// Subscriptions returns the subscriptions in a scope, by title.
func (l *Library) Subscriptions(ctx context.Context, scope Scope) ([]Subscription, error) {
	where := new(clause).and("n.account_id = ?", l.account)
	l.narrow(where, "s.id", scope)
	all, err := list(l.read(ctx), (*Subscription).fields, selectSubscriptions+"WHERE "+where.String()+" ORDER BY s.id", where.args...)
	sortByTitle(all, (*Subscription).Title)
	return all, err
}

// Subscription returns the subscription with the id.
func (l *Library) Subscription(ctx context.Context, id int64) (Subscription, error) {
	return l.subscription(l.read(ctx), id)
}

func (l *Library) subscription(c conn, id int64) (s Subscription, err error) {
	err = c.get(selectSubscriptions+"WHERE s.account_id = $1 AND s.id = $2", l.account, id).find("subscription", s.fields()...)
	return s, err
}

// SubscriptionTo returns the subscription to the source at an address. Only one
// with options, which are part of its key, takes a look at all the others.
func (l *Library) SubscriptionTo(ctx context.Context, address string) (s Subscription, err error) {
	err = l.read(ctx).get(selectSubscriptions+`WHERE s.id = coalesce(
		(SELECT id FROM subscriptions WHERE account_id = $1 AND source_id = (SELECT id FROM sources WHERE key = $3)),
		(SELECT min(id) FROM subscriptions own WHERE account_id = $1 AND (SELECT url FROM sources WHERE id = own.source_id) = $2))`,
		l.account, address, Origin{URL: address}.key()).find("subscription", s.fields()...)
	return s, err
}

// SubscriptionsOf returns the subscriptions that the items belong to, by id.
func (l *Library) SubscriptionsOf(ctx context.Context, items []Item) (map[int64]*Subscription, error) {
	return l.SubscriptionsByID(ctx, pluck(items, func(i Item) int64 { return i.SubscriptionID }))
}

// SubscriptionsByID returns those of the subscriptions that are the account's.
func (l *Library) SubscriptionsByID(ctx context.Context, ids []int64) (map[int64]*Subscription, error) {
	all, err := list(l.read(ctx), (*Subscription).fields, selectSubscriptions+"WHERE s.id = ANY($2) AND s.account_id + 0 = $1", l.account, distinct(ids))
	byID := make(map[int64]*Subscription, len(all))
	for i := range all {
		byID[all[i].ID] = &all[i]
	}
	return byID, err
}

// About returns what a subscription's source last said about itself beyond its
// [Profile]: its own address, copyright, authors, links, cloud and image.
func (l *Library) About(ctx context.Context, subscription int64) (head feed.Head, err error) {
	err = l.read(ctx).get("SELECT about FROM subscriptions s JOIN sources o ON o.id = s.source_id WHERE s.account_id = $1 AND s.id = $2",
		l.account, subscription).find("subscription", asJSON(&head))
	return head, err
}

// ActiveSources returns the sources of the enabled subscriptions in a scope.
func (l *Library) ActiveSources(ctx context.Context, scope Scope) ([]int64, error) {
	where := new(clause).and("account_id = ? AND NOT disabled", l.account)
	l.narrow(where, "id", scope)
	return column[int64](l.read(ctx), "SELECT source_id FROM subscriptions WHERE "+where.String(), where.args...)
}

// A Plan is what a subscription is to be.
type Plan struct {
	Origin
	Folder Placement
	Settings
}

// Plan returns the plan that would leave the subscription as it is.
func (s *Subscription) Plan() Plan {
	return Plan{s.Source.Origin, Placement{ID: s.Folder.ID}, s.Settings}
}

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
	var fresh []subscriber
	for i, p := range plans {
		if id, ok := known[p.URL]; ok {
			added[i] = Added{id, true}
			continue
		}
		id, err := l.insertSubscription(tx, sources[i], p)
		if err != nil {
			return nil, err
		}
		added[i].ID, known[p.URL] = id, id
		if !p.Disabled {
			fresh = append(fresh, subscriber{id: id, account: l.account, source: sources[i]})
		}
	}
	return added, tx.start(fresh)
}

// following maps those of the addresses that the account follows, before or
// after redirects, to their subscriptions.
func (l *Library) following(tx *tx, addresses ...string) (map[string]int64, error) {
	known := map[string]int64{}
	var id int64
	var given, current string
	err := tx.each(row{&id, &given, &current}, func() error {
		known[given], known[current] = id, id
		return nil
	}, `SELECT s.id, s.given_url, o.url FROM subscriptions s JOIN sources o ON o.id = s.source_id
		WHERE s.account_id = $1 AND (s.given_url = ANY($2) OR o.url = ANY($2))`, l.account, addresses)
	return known, err
}

func (l *Library) insertSubscription(tx *tx, source int64, p Plan) (id int64, err error) {
	folder, err := l.place(tx, p.Folder)
	if err != nil {
		return 0, err
	}
	err = tx.get(`INSERT INTO subscriptions (account_id, source_id, folder_id, disabled, muted, created_at, given_url, title, site_url, description)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) RETURNING id`,
		l.account, source, folder, p.Disabled, p.Muted, tx.now, p.URL, p.OwnTitle, p.OwnSiteURL, p.OwnDescription).scan(&id)
	if err != nil {
		return 0, err
	}
	if err := tx.exec("INSERT INTO counts (account_id, subscription_id, unread, total) VALUES ($1, $2, 0, 0)", l.account, id); err != nil {
		return 0, err
	}
	tx.redescribe(source)
	return id, l.sumIntoFolder(tx, id, 1)
}

// UpdateSubscription lets edit change a subscription's plan; edit may be called
// more than once. With another origin, the subscription keeps its items and
// goes on with that source.
func (l *Library) UpdateSubscription(ctx context.Context, id int64, edit func(*Plan) error) error {
	return l.write(ctx, func(tx *tx) error {
		old, err := l.subscription(tx.conn, id)
		if err != nil {
			return err
		}
		p := old.Plan()
		if err := edit(&p); err != nil {
			return err
		}
		folder, err := l.place(tx, p.Folder)
		if err != nil {
			return err
		}
		if err := l.sumIntoFolder(tx, id, -1); err != nil {
			return err
		}
		err = tx.exec("UPDATE subscriptions SET folder_id = $2, disabled = $3, muted = $4, title = $5, site_url = $6, description = $7 WHERE id = $1",
			id, folder, p.Disabled, p.Muted, p.OwnTitle, p.OwnSiteURL, p.OwnDescription)
		if err != nil {
			return err
		}
		if err := l.sumIntoFolder(tx, id, 1); err != nil {
			return err
		}
		tx.redescribe(old.Source.ID)
		if err := tx.revisePortals(l.account); err != nil {
			return err
		}
		// Only these cases lock a source after its account. They are rare enough
		// to leave a deadlock to PostgreSQL, which undoes one side to be run again.
		source := []int64{old.Source.ID}
		switch {
		case !bytes.Equal(p.key(), old.Source.key()):
			return l.changeOrigin(tx, id, p.Origin)
		case old.Disabled && !p.Disabled:
			if err := tx.lockSources(source); err != nil {
				return err
			}
			return tx.resume([]int64{id})
		}
		return nil
	})
}

func (l *Library) changeOrigin(tx *tx, id int64, origin Origin) error {
	known, err := l.following(tx, origin.URL)
	if err != nil {
		return err
	}
	if other, ok := known[origin.URL]; ok && other != id {
		return fault.Conflict.Errorf("you already subscribe to %s", origin.URL)
	}
	sources, err := tx.ensureSources([]Origin{origin})
	if err != nil {
		return err
	}
	if err := tx.exec("UPDATE subscriptions SET source_id = $2, given_url = $3, mixed = true WHERE id = $1", id, sources[0], origin.URL); err != nil {
		return err
	}
	tx.redescribe(sources[0])
	return tx.resume([]int64{id})
}

// Unsubscribe removes a subscription and its items.
func (l *Library) Unsubscribe(ctx context.Context, id int64) error {
	return l.write(ctx, func(tx *tx) error {
		if err := tx.reviseRemoval(l.account); err != nil {
			return err
		}
		if err := l.sumIntoFolder(tx, id, -1); err != nil {
			return err
		}
		return tx.changeOne("subscription", "DELETE FROM subscriptions WHERE account_id = $1 AND id = $2", l.account, id)
	})
}
