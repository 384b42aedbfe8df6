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

// SubscriptionTo returns the subscription to the source at an address.
func (l *Library) SubscriptionTo(ctx context.Context, address string) (s Subscription, err error) {
	err = l.read(ctx).get(selectSubscriptions+`WHERE s.id = (SELECT min((SELECT id FROM subscriptions WHERE account_id = $1 AND source_id = at.id))
		FROM sources at WHERE url = $2)`, l.account, address).find("subscription", s.fields()...)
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
