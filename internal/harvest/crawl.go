package harvest

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	// maxCrawls is how many sources a node fetches pages for at a time.
	maxCrawls = 64
	// turnLength is how long a crawl goes on before others have their turn.
	turnLength = time.Minute
	// jobPatience bounds one job, the wait for its host included.
	jobPatience = 5 * time.Minute
	jobsAtOnce  = 100
	// yieldToPoll is how long a crawl waits before it tries again to write.
	yieldToPoll = 50 * time.Millisecond
)

// crawlSites does the jobs that come due, until ctx ends.
func (h *Harvester) crawlSites(ctx context.Context) {
	var turns sync.WaitGroup
	var running atomic.Int64
	every(ctx, tick, func() { h.startCrawls(ctx, &turns, &running) })
	turns.Wait()
}

// crawlDue does the jobs that are due, and returns.
func (h *Harvester) crawlDue(ctx context.Context) {
	var turns sync.WaitGroup
	for h.startCrawls(ctx, &turns, new(atomic.Int64)) {
		turns.Wait()
	}
}

func (h *Harvester) startCrawls(ctx context.Context, turns *sync.WaitGroup, running *atomic.Int64) (started bool) {
	free := maxCrawls - int(running.Load())
	if free == 0 {
		return false
	}
	leases, err := h.store.LeaseCrawls(ctx, h.claim(free))
	h.report(ctx, "leasing crawls", err)
	for _, lease := range leases {
		running.Add(1)
		turns.Go(func() {
			defer running.Add(-1)
			h.takeTurn(ctx, lease)
		})
	}
	return len(leases) > 0
}

// A crawl is one turn at a source's jobs. It works as a poll does, but beside
// the source's polls: when one has written, the crawl redoes its comparison.
type crawl struct {
	*poll
	held *store.Crawl
	// verdict is saved with the next commit.
	verdict *store.Verdict
	// links holds the source's entries by link, once a job of the batch has needed them.
	links map[int64][]store.Known
}

// A step turns what a job has fetched into changes to c.update, given the job
// as it now stands. It may be run again, and fetches nothing.
type step func(job *store.Job) error

func (h *Harvester) takeTurn(ctx context.Context, held *store.Crawl) {
	turn, end := context.WithCancel(ctx)
	var renewer sync.WaitGroup
	defer renewer.Wait()
	defer end()
	renewer.Go(func() {
		every(turn, h.config.Term/3, func() {
			h.report(turn, "renewing a crawl", h.store.Renew(turn, h.node, []int64{held.LeaseID()}, h.config.Term))
		})
	})

	c := &crawl{poll: h.newPoll(ctx, &held.Lease), held: held}
	c.save = c.saveStep
	err := c.guard(c.doJobs)
	c.rest()
	if ctx.Err() != nil || errors.Is(err, store.ErrLeaseLost) {
		return
	}
	var reason string
	var until time.Time
	if p, ok := errors.AsType[pause](err); ok {
		reason, until = p.Error(), p.until
	} else if err != nil {
		h.report(ctx, "fetching a site's pages", err)
		reason, until = "its pages could not be stored; the server's log has the details", h.store.Now().Add(firstRetry)
	}
	h.report(ctx, "ending a crawl", h.store.EndCrawl(ctx, held, reason, until))
}

func (c *crawl) doJobs() error {
	failures := 0
	for began := time.Now(); ; {
		jobs, err := c.store.DueJobs(c.ctx, c.lease.ID, jobsAtOnce)
		if err != nil || len(jobs) == 0 {
			return err
		}
		c.links = nil // a job comes once in a batch, so only between batches can its own writes matter
		for _, job := range jobs {
			if time.Since(began) > turnLength {
				return nil
			}
			var finish step
			err := c.guard(func() (err error) { finish, err = c.fetchJob(job); return err })
			c.rest()
			if wait := c.pauseFor(job, err); wait != nil || c.ctx.Err() != nil {
				return cmp.Or(c.ctx.Err(), wait)
			}
			if failures++; err == nil || isFinal(err) {
				failures = 0
			}
			if err != nil {
				finish = c.failed(err)
			}
			if err := c.apply(job, finish); err != nil {
				return err
			}
			if failures == maxFailuresInARow {
				return pause{err, c.store.Now().Add(firstRetry)}
			}
		}
	}
}

func (c *crawl) fetchJob(job store.Job) (step, error) {
	switch job.Kind {
	case store.ArchiveJob:
		return c.fetchArchive(job)
	case store.FindJob:
		return c.findSitemaps(job)
	case store.SitemapJob:
		return c.fetchSitemap(job)
	case store.RootJob:
		return c.settleSite, nil
	case store.FullTextJob:
		return c.fetchFullText(job)
	default:
		return c.fetchPage(job)
	}
}

// succeed marks a job as done until a time.
func succeed(job *store.Job, due time.Time) {
	job.Failures, job.Failure, job.DueAt = 0, "", due
}

// apply runs a step and saves its changes, again if a poll came between.
func (c *crawl) apply(fetched store.Job, finish step) error {
	for {
		current, err := c.store.Jobs(c.ctx, c.lease.ID, fetched.Key)
		job, ok := current[fetched.Key]
		if err != nil || !ok || job.Stamp != fetched.Stamp {
			return err // a poll has dropped it, or asks for a later version
		}
		c.update, c.size, c.verdict = &store.Update{Lease: c.lease}, 0, nil
		c.work()
		if err = finish(&job); err == nil {
			job.Visited = true
			c.update.Jobs.Put = append(c.update.Jobs.Put, job)
			err = c.commit()
		}
		c.rest()
		if !errors.Is(err, store.ErrPolled) {
			return err
		}
		c.links = nil
		time.Sleep(yieldToPoll)
	}
}

func (c *crawl) saveStep(update *store.Update, _ int) error {
	c.rest()
	err := c.store.SaveCrawl(c.ctx, c.held, update, c.verdict)
	if err == nil {
		c.Stats.Entries.Add(int64(len(update.Drafts)))
	}
	return err
}

// entriesAt returns the source's entries that have a link. Reading them all
// once a batch costs less than an index would at every harvest.
func (c *crawl) entriesAt(link int64) ([]store.Known, error) {
	if c.links == nil {
		known, err := c.store.AllKnown(c.ctx, c.lease.ID)
		if err != nil {
			return nil, err
		}
		c.links = make(map[int64][]store.Known, len(known))
		for _, k := range known {
			c.links[k.Keys.Link] = append(c.links[k.Keys.Link], k)
		}
	}
	return c.links[link], nil
}

// get fetches a job's address politely, and lets read have the answer.
func (c *crawl) get(job store.Job, accept string, read func(*fetch.Response) error) error {
	ctx, cancel := context.WithTimeout(c.ctx, jobPatience)
	defer cancel()
	request := c.request(job.URL)
	request.Accept, request.ETag, request.LastModified = accept, job.ETag, job.LastModified
	request.StayOnSite = job.Kind == store.PageJob
	if accept == fetch.AcceptFeeds {
		request.MaxBytes = fetch.DefaultMaxBytes
	}
	response, err := c.client.Page(ctx, request)
	if err != nil {
		return err
	}
	defer response.Close()
	return read(response)
}
