package store

import (
	"context"
	"encoding/binary"
	"slices"
	"time"
)

// A JobKind says what a job fetches. Kinds are stored, and a source's due jobs
// are done in their order.
type JobKind int

// Those below [FullTextJob] fetch documents that lead to more jobs.
const (
	// ArchiveJob is an older page of a feed.
	ArchiveJob JobKind = 1
	// FindJob looks for the sitemaps of a feed's site.
	FindJob JobKind = 2
	// SitemapJob is a sitemap or an index.
	SitemapJob JobKind = 3
	// RootJob stands for a source that is itself a sitemap. It is due when what
	// has left the site has yet to be worked out.
	RootJob JobKind = 4
	// FullTextJob is the article behind an entry.
	FullTextJob JobKind = 10
	// PageJob is a page that a sitemap lists.
	PageJob JobKind = 11
)

// A Job is something to fetch for a source between its polls.
type Job struct {
	// Key tells it from the source's other jobs.
	Key  int64
	Kind JobKind
	URL  string
	// Stamp is the version that is wanted, such as a lastmod; 0 if none is known.
	// Visited says that it has been tried since it got that stamp.
	Stamp   int64
	Visited bool
	DueAt   time.Time
	// Backlog makes what it brings start read.
	Backlog bool
	// Failures counts the tries that have failed in a row. Failure words the
	// last, or says why the page was left out.
	Failures int
	Failure  string
	JobMemo
	// Members are the keys of the jobs that a sitemap lists.
	Members []int64
}

// A JobMemo is what only some kinds of job keep.
type JobMemo struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	// Every is how often to look at a page whose sitemap gives it no date.
	Every time.Duration `json:"every,omitzero"`
	// Depth counts the documents that led here.
	Depth int `json:"depth,omitzero"`
	// Via is how an archive goes from one page to the next.
	Via string `json:"via,omitempty"`
	// Deleted has the tombstones of an archive's later pages, by their id keys.
	Deleted map[int64]time.Time `json:"deleted,omitempty"`
	// Scope is the address under which a site's pages lie.
	Scope string `json:"scope,omitempty"`
	// Size is how many entries an archive has added so far, or how many members
	// a sitemap had when it was last believed.
	Size int `json:"size,omitzero"`
	// DoubtedAt is since when a site's sitemaps have been suspiciously short.
	DoubtedAt time.Time `json:"doubted_at,omitzero"`
}

const jobColumns = "key, kind, stamp, due_at, backlog, visited, failures, failure, url, memo, members"

func (j *Job) fields() row {
	return row{&j.Key, (*int)(&j.Kind), &j.Stamp, &j.DueAt, &j.Backlog, &j.Visited, &j.Failures, &j.Failure, &j.URL,
		asJSON(&j.JobMemo), (*keysColumn)(&j.Members)}
}

// A keysColumn is a blob of numbers.
type keysColumn []int64

func (c *keysColumn) Scan(src any) error {
	packed, _ := src.([]byte)
	*c = nil
	for key := range slices.Chunk(packed, 8) {
		*c = append(*c, int64(binary.LittleEndian.Uint64(key)))
	}
	return nil
}

func packKeys(keys []int64) []byte {
	packed := make([]byte, 0, 8*len(keys))
	for _, key := range keys {
		packed = binary.LittleEndian.AppendUint64(packed, uint64(key))
	}
	return packed
}

const selectJobs = "SELECT " + jobColumns + " FROM jobs WHERE source_id = $1 "

// Jobs returns those of a source's jobs that have one of the keys.
func (s *Store) Jobs(ctx context.Context, source int64, keys ...int64) (map[int64]Job, error) {
	jobs, err := list(s.read(ctx), (*Job).fields, selectJobs+"AND key = ANY($2)", source, keys)
	byKey := make(map[int64]Job, len(jobs))
	for _, j := range jobs {
		byKey[j.Key] = j
	}
	return byKey, err
}

// DocumentJobs returns a source's jobs of the kinds that lead to more.
func (s *Store) DocumentJobs(ctx context.Context, source int64) ([]Job, error) {
	return list(s.read(ctx), (*Job).fields, selectJobs+"AND kind < 10", source)
}

// JobKeys returns the keys of all of a source's jobs.
func (s *Store) JobKeys(ctx context.Context, source int64) ([]int64, error) {
	return column[int64](s.read(ctx), "SELECT key FROM jobs WHERE source_id = $1", source)
}

// CountJobs returns how many jobs a source has.
func (s *Store) CountJobs(ctx context.Context, source int64) (n int, err error) {
	err = s.read(ctx).get("SELECT count(*) FROM jobs WHERE source_id = $1", source).scan(&n)
	return n, err
}

// DueJobs returns the jobs of a source that are to be done next: documents
// first, then pages, news before backlog and the latest first.
func (s *Store) DueJobs(ctx context.Context, source int64, limit int) ([]Job, error) {
	const due = "AND due_at <= $2 ORDER BY kind, backlog, stamp DESC, key LIMIT $3"
	jobs, err := list(s.read(ctx), (*Job).fields, selectJobs+"AND kind < 10 "+due, source, s.Now(), 1)
	if err != nil || len(jobs) > 0 {
		return jobs, err
	}
	return list(s.read(ctx), (*Job).fields, selectJobs+due, source, s.Now(), limit)
}

// JobChanges are what one commit changes of a source's jobs.
type JobChanges struct {
	// Put are new jobs, and new states of old ones.
	Put []Job
	// Wake are the keys of jobs that are due now, and Drop of those to forget.
	Wake, Drop []int64
}

func (tx *tx) saveJobs(source int64, c JobChanges) error {
	put := make([]row, 0, len(c.Put))
	seen := make(map[int64]bool, len(c.Put))
	for _, j := range slices.Backward(c.Put) { // the last state of a job counts
		if !seen[j.Key] {
			seen[j.Key] = true
			put = append(put, row{source, j.Key, int(j.Kind), j.Stamp, j.DueAt, j.Backlog, j.Visited, j.Failures, j.Failure, j.URL,
				asJSON(&j.JobMemo), packKeys(j.Members)})
		}
	}
	err := tx.insertAll("jobs (source_id, "+jobColumns+")", `ON CONFLICT (source_id, key) DO UPDATE SET stamp = excluded.stamp,
		due_at = excluded.due_at, backlog = excluded.backlog, visited = excluded.visited, failures = excluded.failures,
		failure = excluded.failure, url = excluded.url, memo = excluded.memo, members = excluded.members`, put)
	if err == nil && len(c.Wake) > 0 {
		err = tx.exec("UPDATE jobs SET due_at = $3 WHERE source_id = $1 AND key = ANY($2)", source, c.Wake, tx.now)
	}
	if err == nil && len(c.Drop) > 0 {
		err = tx.exec("DELETE FROM jobs WHERE source_id = $1 AND key = ANY($2)", source, c.Drop)
	}
	return err
}

// Content returns what an entry says, for the harvester to amend.
func (s *Store) Content(ctx context.Context, entry int64) (c Content, err error) {
	err = s.read(ctx).get("SELECT "+contentColumns+", c.body FROM contents c JOIN entries e ON e.id = c.entry_id WHERE e.id = $1", entry).
		find("entry", s.contentFields(&c)...)
	return c, err
}

// Progress is how far the work between a source's polls has come.
type Progress struct {
	// Total counts the pages known so far, and Done those tried. LeftOut are
	// those of them that gave nothing, and Reason says why for one.
	Done, Total, LeftOut int
	Reason               string
	// Pause says why the work waits until ResumesAt, if it does.
	Pause     string
	ResumesAt time.Time
}

// Working reports whether pages remain to be fetched.
func (p Progress) Working() bool { return p.Done < p.Total }

// Progress returns that of a subscription's source. It is zero for a plain feed.
func (l *Library) Progress(ctx context.Context, subscription int64) (p Progress, err error) {
	var source int64
	err = l.read(ctx).get(`SELECT s.source_id, coalesce(c.failure, ''), c.not_before
		FROM subscriptions s LEFT JOIN crawls c ON c.id = s.source_id WHERE s.account_id = $1 AND s.id = $2`, l.account, subscription).
		find("subscription", &source, &p.Pause, &p.ResumesAt)
	if err != nil {
		return p, err
	}
	if !p.ResumesAt.After(l.store.Now()) {
		p.Pause, p.ResumesAt = "", time.Time{}
	}
	err = l.read(ctx).get(`SELECT count(*), count(*) FILTER (WHERE visited), count(*) FILTER (WHERE failure <> ''), coalesce(max(failure), '')
		FROM jobs WHERE source_id = $1 AND kind <> $2`, source, int(RootJob)).scan(&p.Total, &p.Done, &p.LeftOut, &p.Reason)
	return p, err
}
