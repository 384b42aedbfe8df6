package store

import (
	"context"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// A Registration says how sites may ask to join a portal.
type Registration string

// The kinds of registration.
const (
	Closed Registration = ""
	ByForm Registration = "form"
	// ByPing takes a site's first ping for such a request, as well as the form.
	ByPing Registration = "ping"
)

const (
	// MaxApplicants is how many sites may wait for one portal's owner.
	MaxApplicants = 200
	// declinedLasts is how long a site that was declined cannot ask again.
	declinedLasts = 90 * 24 * time.Hour
)

// An Applicant is a site that has asked to join a portal. Its texts are plain.
type Applicant struct {
	ID, Folder int64
	// URL is its feed's address, or its sitemap's or catalogue's.
	URL, SiteURL, Title string
	// Errors and Warnings count what the validator found there.
	Errors, Warnings int
	Declined         bool
	CreatedAt        time.Time
}

const applicantColumns = "id, folder_id, url, site_url, title, errors, warnings, declined, created_at"

func (a *Applicant) fields() row {
	return row{&a.ID, &a.Folder, &a.URL, &a.SiteURL, &a.Title, &a.Errors, &a.Warnings, &a.Declined, &a.CreatedAt}
}

// HasApplicant reports whether an address is the feed's or the site's of a
// folder's applicant, declined or not.
func (l *Library) HasApplicant(ctx context.Context, folder int64, address string) (has bool, err error) {
	_, addresses := spellings(address)
	err = l.read(ctx).get(`SELECT EXISTS (SELECT 1 FROM applicants WHERE folder_id = $1 AND (NOT declined OR created_at > $3)
		AND (substr(url, 1, 200) = ANY($2) OR substr(site_url, 1, 200) = ANY($2)))`, folder, addresses, l.store.Now().Add(-declinedLasts)).scan(&has)
	return has, err
}

// AddApplicant has a site wait for the owner of a folder's portal, and returns
// it as stored. One that has asked before keeps its place, or stays declined.
func (l *Library) AddApplicant(ctx context.Context, a Applicant) (stored Applicant, err error) {
	err = l.write(ctx, func(tx *tx) error {
		if _, err := l.folder(tx.conn, a.Folder); err != nil {
			return err
		}
		if err := tx.exec("DELETE FROM applicants WHERE folder_id = $1 AND declined AND created_at <= $2", a.Folder, tx.now.Add(-declinedLasts)); err != nil {
			return err
		}
		var others int
		if err := tx.get("SELECT count(*) FROM applicants WHERE folder_id = $1 AND NOT declined AND url <> $2", a.Folder, a.URL).scan(&others); err != nil {
			return err
		} else if others >= MaxApplicants {
			return fault.Throttled.Errorf("too many sites are waiting for this portal's owner; try again another day")
		}
		return tx.get(`INSERT INTO applicants (folder_id, url, site_url, title, errors, warnings, declined, created_at) VALUES ($1, $2, $3, $4, $5, $6, false, $7)
			ON CONFLICT (folder_id, url) DO UPDATE SET site_url = $3, title = $4, errors = $5, warnings = $6 RETURNING `+applicantColumns,
			a.Folder, a.URL, a.SiteURL, a.Title, a.Errors, a.Warnings, tx.now).scan(stored.fields()...)
	})
	return stored, err
}

// isWaiting is true of the applicants that wait for the account $1.
const isWaiting = "NOT declined AND EXISTS (SELECT 1 FROM folders WHERE id = applicants.folder_id AND account_id = $1)"

// Applicants returns the sites that wait for the account, by folder, the longest waiting first.
func (l *Library) Applicants(ctx context.Context) (map[int64][]Applicant, error) {
	all, err := list(l.read(ctx), (*Applicant).fields, "SELECT "+applicantColumns+" FROM applicants WHERE "+isWaiting+" ORDER BY id", l.account)
	byFolder := map[int64][]Applicant{}
	for _, a := range all {
		byFolder[a.Folder] = append(byFolder[a.Folder], a)
	}
	return byFolder, err
}

// Approve subscribes to a waiting site in its portal's folder, and returns the
// subscription. One that the account has in another folder moves there.
func (l *Library) Approve(ctx context.Context, folder, applicant int64) (subscription int64, err error) {
	err = l.Together(ctx, func(l *Library) error {
		plan := Plan{Folder: Placement{ID: folder}}
		err := l.tx.get("DELETE FROM applicants WHERE "+isWaiting+" AND folder_id = $2 AND id = $3 RETURNING url", l.account, folder, applicant).find("applicant", &plan.URL)
		if err != nil {
			return err
		}
		added, err := l.AddSubscriptions(ctx, []Plan{plan})
		if err != nil {
			return err
		}
		subscription = added[0].ID
		return l.UpdateSubscription(ctx, subscription, func(p *Plan) error { p.Folder = plan.Folder; return nil })
	})
	return subscription, err
}

// Decline turns a waiting site away or, if applicant is 0, all of a folder's.
func (l *Library) Decline(ctx context.Context, folder, applicant int64) error {
	return l.write(ctx, func(tx *tx) error {
		return tx.changeOne("applicant", "UPDATE applicants SET declined = true, created_at = $4 WHERE "+isWaiting+" AND folder_id = $2 AND (id = $3 OR $3 = 0)",
			l.account, folder, applicant, tx.now)
	})
}
