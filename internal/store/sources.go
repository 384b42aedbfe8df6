package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

// An Origin is what to fetch and how. Subscriptions share a source only if
// their origins are equal, so a private feed is never shared.
type Origin struct {
	// URL is http or https, or file if Trusted.
	URL string
	Options
}

// Options are whatever changes what is fetched. They are part of a source's
// key as JSON, so a new field must be left out when zero.
type Options struct {
	Username  string `json:"username,omitempty"`
	Password  string `json:"password,omitempty"`
	Cookie    string `json:"cookie,omitempty"`
	UserAgent string `json:"user_agent,omitempty"`
	// Trusted marks an address from the operator's own command line, which may
	// be a file or a private host. Nothing that an account supplies may set it.
	Trusted bool `json:"trusted,omitzero"`
	Reach
}

// HasCredentials reports whether requests carry a secret.
func (o Options) HasCredentials() bool { return o.Username != "" || o.Password != "" || o.Cookie != "" }

// Host returns the name and port that manners apply to, or "" for a file.
func (o Origin) Host() string { return hostOf(o.URL) }

// PointAt changes the address to one as typed. Credentials do not go along to
// another host, or from https to http.
func (o *Origin) PointAt(address string) {
	if address = strings.TrimSpace(address); !fetch.SharesSecrets(fetch.Complete(o.URL), fetch.Complete(address)) {
		o.Username, o.Password, o.Cookie = "", "", ""
	}
	o.URL = address
}

func hostOf(address string) string {
	u, err := fetch.ParseURL(address)
	if err != nil {
		return ""
	}
	return fetch.Host(u)
}

func (o Origin) key() []byte {
	text, _ := json.Marshal(o) // plain data cannot fail
	sum := sha256.Sum256(text)
	return sum[:]
}

// Never is when a source that is not polled is due.
func Never() time.Time { return time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC) }

// A Source is a document that is polled.
type Source struct {
	ID int64
	Origin
	Profile
	Health
}

// A Profile is what a source says about itself, in plain text.
type Profile struct {
	Format                                feed.Format
	Title, SiteURL, Language, Description string
}

// Health is how polling goes.
type Health struct {
	// CheckedAt is the last fetch and SucceededAt the last good one; zero before the first.
	CheckedAt, SucceededAt time.Time
	// DueAt is the next fetch, or [Never], and Reason says why then.
	DueAt  time.Time
	Reason string
	// Failures counts the fetches that have failed in a row, and Failure words the last for the user.
	Failures int
	Failure  string
}

// Readable reports whether the source has been read, or has not yet failed.
func (h Health) Readable() bool { return h.Failure == "" || !h.SucceededAt.IsZero() }

const sourceColumns = `o.id, o.url, o.options, o.format, o.title, o.site_url, o.language, o.description,
	o.checked_at, o.succeeded_at, o.due_at, o.reason, o.failures, o.failure`

func (s *Source) fields() row {
	return row{&s.ID, &s.URL, asJSON(&s.Options), (*string)(&s.Format), &s.Title, &s.SiteURL, &s.Language, &s.Description,
		&s.CheckedAt, &s.SucceededAt, &s.DueAt, &s.Reason, &s.Failures, &s.Failure}
}

// Source returns the source with the id, whoever subscribes to it.
func (s *Store) Source(ctx context.Context, id int64) (source Source, err error) {
	err = s.read(ctx).get("SELECT "+sourceColumns+" FROM sources o WHERE id = $1", id).find("source", source.fields()...)
	return source, err
}

// ensureSources returns the id of each origin's source, making those that are
// new, and locks them.
func (tx *tx) ensureSources(origins []Origin) ([]int64, error) {
	keys, ids := pluck(origins, Origin.key), map[string]int64{}
	var rows []row
	for i, o := range origins {
		if _, repeated := ids[string(keys[i])]; !repeated {
			ids[string(keys[i])], rows = 0, append(rows, row{keys[i], o.Host(), Never(), o.URL, asJSON(&o.Options)})
		}
	}
	// The update changes nothing, but locks a known source.
	err := tx.insertAll("sources (key, host, due_at, url, options)", "ON CONFLICT (key) DO UPDATE SET host = excluded.host", rows)
	if err != nil {
		return nil, err
	}
	var key []byte
	var id int64
	err = tx.each(row{&key, &id}, func() error { ids[string(key)] = id; return nil }, "SELECT key, id FROM sources WHERE key = ANY($1)", keys)
	return pluck(keys, func(key []byte) int64 { return ids[string(key)] }), err
}

// distinct returns the different ids in rising order.
func distinct(ids []int64) []int64 { return slices.Compact(slices.Sorted(slices.Values(ids))) }
