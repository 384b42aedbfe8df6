package harvest

import (
	"fmt"
	"slices"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

// doubtLasts is how long a file must stay nearly empty to be believed.
const doubtLasts = 7 * day

// A notice is a fault in a document that was read all the same, and that
// polling less often would not mend.
type notice struct{ error }

func (n notice) Unwrap() error { return n.error }

// nearlyEmpty reports whether a list has lost four fifths of its length.
func nearlyEmpty(now, before int) bool { return before > 0 && 5*now <= before }

// doubt returns a notice while a loss is too recent to be believed. Since is
// when it was first seen, and is kept up to date.
func doubt(since *time.Time, now time.Time, what string, left, before int) error {
	if since.IsZero() {
		*since = now
	}
	if now.Sub(*since) >= doubtLasts {
		return nil
	}
	return notice{fmt.Errorf("%s suddenly lists %d entries in place of %d, so nothing is withdrawn unless it still does on %s",
		what, left, before, since.Add(doubtLasts).Format("2 January"))}
}

// settleSite is the step of a [store.RootJob].
func (c *crawl) settleSite(root *store.Job) error {
	previous := root.Failure
	root.DueAt = store.Never()
	err := c.settle(root)
	if root.Failure != "" || previous != "" {
		c.verdict = &store.Verdict{Failure: root.Failure, Previous: previous}
	}
	return err
}

// settle withdraws the pages that none of a site's sitemaps lists any more, once
// all of those have been read. If it cannot believe them, root.Failure says why.
func (p *poll) settle(root *store.Job) error {
	documents, err := p.store.DocumentJobs(p.ctx, p.lease.ID)
	if err != nil {
		return err
	}
	sitemaps, reached := reach(root, documents)
	root.Failure = ""
	if i := slices.IndexFunc(sitemaps, func(job *store.Job) bool { return job.Failures > 0 }); i >= 0 {
		root.Failure = "nothing is withdrawn while one of its sitemaps cannot be read: " + sitemaps[i].Failure
		return nil
	}
	if slices.ContainsFunc(sitemaps, func(job *store.Job) bool { return !job.DueAt.After(p.store.Now()) }) {
		return nil
	}
	keys, err := p.store.JobKeys(p.ctx, p.lease.ID)
	if err != nil {
		return err
	}
	gone := map[int64]bool{}
	for _, key := range keys {
		if !reached[key] {
			gone[key] = true
		}
	}
	if len(gone) > 0 {
		what, left, before := "the site", max(len(keys)-len(gone)-len(sitemaps), 0), len(keys)-len(documents)
		for _, job := range sitemaps[1:] {
			if !nearlyEmpty(left, before) && nearlyEmpty(len(job.Members), job.Size) && job.Size >= minDoubted {
				what, left, before = job.URL, len(job.Members), job.Size
			}
		}
		if nearlyEmpty(left, before) {
			if err := doubt(&root.DoubtedAt, p.store.Now(), what, left, before); err != nil {
				root.Failure = err.Error()
				return nil //nolint:nilerr // it is the root's to report
			}
		}
	}
	root.DoubtedAt = time.Time{}
	for _, job := range sitemaps[1:] {
		if job.Size != len(job.Members) {
			job.Size = len(job.Members)
			p.update.Jobs.Put = append(p.update.Jobs.Put, *job)
		}
	}
	return p.withdrawPages(gone)
}

// minDoubted is the least length at which one sitemap among several is doubted
// for having emptied.
const minDoubted = 5

// reach returns the sitemaps that a root leads to, itself first, and the keys of
// those and of their pages.
func reach(root *store.Job, documents []store.Job) (sitemaps []*store.Job, reached map[int64]bool) {
	byKey := make(map[int64]*store.Job, len(documents))
	for i := range documents {
		byKey[documents[i].Key] = &documents[i]
	}
	sitemaps, reached = []*store.Job{root}, map[int64]bool{root.Key: true}
	for i := 0; i < len(sitemaps); i++ {
		for _, key := range sitemaps[i].Members {
			if child := byKey[key]; child != nil && !reached[key] {
				sitemaps = append(sitemaps, child)
			}
			reached[key] = true
		}
	}
	return sitemaps, reached
}

func (p *poll) withdrawPages(gone map[int64]bool) error {
	if len(gone) == 0 {
		return nil
	}
	known, err := p.store.AllKnown(p.ctx, p.lease.ID)
	for _, k := range known {
		if gone[k.Keys.Link] && !k.Withdrawn {
			p.update.Withdrawn = append(p.update.Withdrawn, k.ID)
		}
	}
	for key := range gone {
		p.update.Jobs.Drop = append(p.update.Jobs.Drop, key)
	}
	return err
}
