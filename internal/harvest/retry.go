package harvest

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	// A job that fails is retried after firstRetry, then ever less often, up to rarely.
	firstRetry = 5 * time.Minute
	rarely     = 30 * 24 * time.Hour
	// maxFailuresInARow is how many failing jobs show that the whole site is down.
	maxFailuresInARow = 5
)

// A pause is why a crawl must wait, which is no fault of any one job.
type pause struct {
	error
	until time.Time
}

// pauseFor returns a pause if a job's failure would be that of the next ones too,
// or else nil. Articles may each be on another host, and so may sitemaps.
func (c *crawl) pauseFor(job store.Job, err error) error {
	if e, ok := errors.AsType[*fetch.StatusError](err); ok && e.Status == http.StatusTooManyRequests && !e.RetryAt.IsZero() {
		c.report(c.ctx, "pausing a host", c.store.PauseHost(c.ctx, e.Host, e.RetryAt))
	}
	if until := c.askedToWait(err); !until.IsZero() && job.Kind != store.FullTextJob {
		return pause{err, until}
	}
	if e, ok := errors.AsType[*fetch.RobotsError](err); ok && !isFinal(e.Err) && job.Kind == store.PageJob {
		return pause{err, c.store.Now().Add(minInterval)}
	}
	return nil
}

// askedToWait returns until when a host wants no request, or zero.
func (c *crawl) askedToWait(err error) time.Time {
	if e, ok := errors.AsType[*fetch.NotYetError](err); ok {
		return c.store.Now().Add(e.Wait)
	}
	e, ok := errors.AsType[*fetch.StatusError](err)
	switch {
	case !ok:
		return time.Time{}
	case e.Status == http.StatusTooManyRequests && e.RetryAt.IsZero():
		return c.store.Now().Add(firstRetry)
	}
	return e.RetryAt
}

// isFinal reports whether asking again soon would only get the same answer.
func isFinal(err error) bool {
	status := fetch.Status(err)
	return status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests || errors.As(err, new(unusable)) ||
		errors.Is(err, fetch.ErrDisallowed) || errors.Is(err, fetch.ErrOffSite) || errors.Is(err, fetch.ErrTooLarge) ||
		errors.Is(err, fetch.ErrPrivate) || errors.Is(err, fetch.ErrBadURL) || errors.Is(err, fetch.ErrRedirectLoop)
}

// unusable marks an answer that arrived whole, and is of no use.
type unusable struct{ error }

func (u unusable) Unwrap() error { return u.error }

// failed returns the step that records a job's failure.
func (c *crawl) failed(cause error) step {
	return func(job *store.Job) error {
		c.fail(job, cause)
		switch job.Kind {
		case store.ArchiveJob:
			if isFinal(cause) {
				c.endArchive(job, cause)
			}
		case store.SitemapJob:
			c.update.Jobs.Wake = append(c.update.Jobs.Wake, rootKey)
		}
		return nil
	}
}

func (c *crawl) fail(job *store.Job, cause error) {
	const steps = 7 // enough to reach rarely
	wait := min(firstRetry<<(2*min(job.Failures, steps)), rarely)
	job.Failures++
	job.Failure, job.DueAt = fmt.Sprintf("%s: %v", fetch.Redact(job.URL), cause), c.store.Now().Add(wait)
	switch until := c.askedToWait(cause); {
	case until.After(job.DueAt):
		job.DueAt = until
	case job.Kind == store.FullTextJob && (isFinal(cause) || wait == rarely):
		job.DueAt = store.Never()
	case isFinal(cause):
		job.DueAt = c.store.Now().Add(rarely)
	}
}
