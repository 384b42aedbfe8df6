package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"sync"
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
	ids := make([]int64, len(origins))
	for i, o := range origins {
		// The update changes nothing, but makes a known source return its id.
		err := tx.get(`INSERT INTO sources (key, host, due_at, url, options) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (key) DO UPDATE SET host = excluded.host RETURNING id`,
			o.key(), o.Host(), Never(), o.URL, asJSON(&o.Options)).scan(&ids[i])
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// Requests for a source are granted requestBurst in a row, then one each requestInterval.
const (
	requestBurst    = 5
	requestInterval = time.Minute
)

// Request asks for sources to be fetched as soon as manners allow. It joins a
// fetch that is already requested or under way.
func (s *Store) Request(ctx context.Context, sources []int64) error {
	return s.write(ctx, func(tx *tx) error {
		if err := tx.lock("sources", sources); err != nil {
			return err
		}
		return tx.request(sources)
	})
}

// Requested returns a channel that receives after this process has requested a source.
func (s *Store) Requested() <-chan struct{} { return s.requested }

func (tx *tx) request(sources []int64) error {
	tx.requested = true
	err := tx.exec(`UPDATE sources SET requested = true,
			due_at = LEAST(due_at, GREATEST($2, not_before, allowance_at - $3)),
			allowance_at = GREATEST(allowance_at, $2) + $4,
			reason = CASE WHEN not_before > $2 THEN reason ELSE 'it was asked for' END
		WHERE id = ANY($1) AND NOT requested AND NOT EXISTS (SELECT 1 FROM leases WHERE source_id = sources.id)`,
		sources, tx.now, ((requestBurst - 1) * requestInterval).Milliseconds(), requestInterval.Milliseconds())
	if err != nil || len(sources) != 1 {
		return err
	}
	// Someone is probably waiting for a lone source, so it goes ahead of any backlog.
	return tx.exec("UPDATE sources SET due_at = (SELECT min(due_at) FROM sources) - 1 WHERE id = $1 AND due_at <= $2", sources[0], tx.now)
}

// Await returns when a source's pending fetch has been stored, or at once if
// none is under way or due.
func (s *Store) Await(ctx context.Context, source int64) error {
	const otherNodes = 200 * time.Millisecond // how often to look for their work
	began := s.Now()
	for {
		saved := s.saved.next()
		var pending bool
		err := s.read(ctx).get(`SELECT due_at <= $2 AND checked_at <= $3
			AND NOT EXISTS (SELECT 1 FROM pauses p WHERE p.host = o.host AND ends_at > $2)
			FROM sources o WHERE id = $1`, source, s.Now(), began).find("source", &pending)
		if err != nil || !pending {
			return err
		}
		select {
		case <-saved:
		case <-time.After(otherNodes):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// A broadcast wakes everyone who waits for it.
type broadcast struct {
	mu      sync.Mutex
	waiting chan struct{}
}

// next returns a channel that the next send closes.
func (b *broadcast) next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting == nil {
		b.waiting = make(chan struct{})
	}
	return b.waiting
}

func (b *broadcast) send() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting != nil {
		close(b.waiting)
		b.waiting = nil
	}
}

// distinct returns the different ids in rising order.
func distinct(ids []int64) []int64 { return slices.Compact(slices.Sorted(slices.Values(ids))) }
