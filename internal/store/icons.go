package store

import (
	"context"
	"errors"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// An Icon is a site's small image. Its bytes are the site's own, and not to be trusted.
type Icon struct {
	ID   int64
	Type string
	Data []byte
}

// An IconSite says where an icon is. Sources that agree on it share the icon.
type IconSite struct {
	// URL is the image's, or with IsSite a home page's. Without one there is no icon.
	URL    string
	IsSite bool
	// Trusted is as in [Options].
	Trusted bool
}

// Icon returns an icon of one of the account's subscriptions.
func (l *Library) Icon(ctx context.Context, id int64) (icon Icon, err error) {
	err = l.read(ctx).get(`SELECT id, type, data FROM icons WHERE id = $2 AND type <> '' AND EXISTS
		(SELECT 1 FROM sources o JOIN subscriptions s ON s.source_id = o.id WHERE o.icon_id = $2 AND s.account_id = $1)`, l.account, id).
		find("icon", &icon.ID, &icon.Type, &icon.Data)
	return icon, err
}

// ensureIcon returns the id of a site's icon. A new one is due at once.
func (tx *tx) ensureIcon(site IconSite) (id int64, err error) {
	if site.URL == "" {
		return 0, nil
	}
	err = tx.get("SELECT id FROM icons WHERE url = $1 AND is_site = $2 AND trusted = $3", site.URL, site.IsSite, site.Trusted).scan(&id)
	if errors.Is(err, fault.NotFound) {
		err = tx.get(`INSERT INTO icons (url, is_site, trusted, host) VALUES ($1, $2, $3, $4)
			ON CONFLICT (url, is_site, trusted) DO UPDATE SET url = excluded.url RETURNING id`, site.URL, site.IsSite, site.Trusted, hostOf(site.URL)).scan(&id)
	}
	return id, err
}

// An IconJob is an icon to look for.
type IconJob struct {
	IconSite
	Icon
	// RetryAt is when to look again.
	RetryAt time.Time
}

// LeaseIcons takes due icons. As with sources, that keeps other nodes from their hosts.
func (s *Store) LeaseIcons(ctx context.Context, claim Claim) (jobs []IconJob, err error) {
	_, err = s.claim(ctx, chore{"icons", "-o.id"}, claim, func(tx *tx, ids []int64) error {
		jobs, err = list(tx.conn, func(j *IconJob) row { return row{&j.ID, &j.URL, &j.IsSite, &j.Trusted} },
			"SELECT id, url, is_site, trusted FROM icons WHERE id = ANY($1)", ids)
		if err != nil {
			return err
		}
		return tx.insertAll(intoLeases, "", pluck(jobs, func(j IconJob) row { return row{-j.ID, hostOf(j.URL), claim.Node, 0, tx.now.Add(claim.Term)} }))
	})
	if err != nil {
		return nil, err
	}
	return jobs, nil
}

// SaveIcons stores what was found, and ends the leases.
func (s *Store) SaveIcons(ctx context.Context, jobs []IconJob) error {
	return s.write(ctx, func(tx *tx) error {
		err := tx.updateAll("icons", "type = $2, data = $3, due_at = $4", "id = $1",
			pluck(jobs, func(j IconJob) row { return row{j.ID, j.Type, j.Data, j.RetryAt} }))
		if err != nil {
			return err
		}
		return tx.exec("DELETE FROM leases WHERE source_id = ANY($1)", pluck(jobs, func(j IconJob) int64 { return -j.ID }))
	})
}
