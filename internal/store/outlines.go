package store

import (
	"cmp"
	"context"
	"time"
)

// A reply that lists every subscription pays for each column of each, so these
// read only what such a list shows.

// An Outline is what names a subscription. Its fields are those of [Subscription].
type Outline struct {
	ID, FolderID, IconID int64
	Title, URL, SiteURL  string
}

// Outlines returns those of all the account's subscriptions, by title.
func (l *Library) Outlines(ctx context.Context) ([]Outline, error) {
	all, err := list(l.read(ctx), func(o *Outline) row { return row{&o.ID, &o.FolderID, &o.IconID, &o.Title, &o.URL, &o.SiteURL} },
		`SELECT s.id, s.folder_id, `+foundIcon+`, COALESCE(NULLIF(s.title, ''), o.title), o.url, COALESCE(NULLIF(s.site_url, ''), o.site_url)
		FROM counts n JOIN subscriptions s ON s.id = n.subscription_id JOIN sources o ON o.id = s.source_id
		WHERE n.account_id = $1 ORDER BY n.subscription_id`, l.account)
	for i := range all {
		all[i].Title = cmp.Or(all[i].Title, titleOfAddress(all[i].URL))
	}
	sortByTitle(all, func(o *Outline) string { return o.Title })
	return all, err
}

// A Backlog is how much of a subscription is unread.
type Backlog struct {
	SubscriptionID, FolderID int64
	Unread                   int
	// ArrivedAt is when the account got the item with the latest date, or zero.
	ArrivedAt time.Time
}

// Backlogs returns those of all the account's subscriptions, in order of id.
func (l *Library) Backlogs(ctx context.Context) ([]Backlog, error) {
	return list(l.read(ctx), func(b *Backlog) row { return row{&b.SubscriptionID, &b.FolderID, &b.Unread, &b.ArrivedAt} },
		`SELECT s.id, s.folder_id, n.unread, s.arrived_at FROM counts n JOIN subscriptions s ON s.id = n.subscription_id
		WHERE n.account_id = $1 ORDER BY n.subscription_id`, l.account)
}
