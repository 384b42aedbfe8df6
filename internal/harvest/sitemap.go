package harvest

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/discover"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/pattern"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	// maxJobs bounds the pages and sitemaps of one source.
	maxJobs = 200_000
	// maxIndexDepth is how deeply indexes may nest; the protocol allows one level.
	maxIndexDepth = 3
	// rootKey is the key of a source's [store.RootJob].
	rootKey = 1
	day     = 24 * time.Hour
)

var errTooManyPages = errors.New("the site has more than 200,000 pages, and the rest are left out: choose among them with patterns")

func isSitemap(format feed.Format) bool { return discover.KindOf(format) == discover.Sitemap }

// readSitemap takes in the sitemap or index that is the source itself. The pages
// and sitemaps that it lists are left to a crawl.
func (p *poll) readSitemap(address string, document events, s *survey) error {
	stored, err := p.store.Jobs(p.ctx, p.lease.ID, rootKey)
	if err != nil {
		return err
	}
	root, known := stored[rootKey]
	if !known {
		root = store.Job{Key: rootKey, Kind: store.RootJob, Backlog: true}
	}
	root.URL, root.Scope, root.DueAt = address, hostScope(address, document), store.Never()
	p.crawled, p.memo.Rhythm.Every = true, day/4
	// Whatever goes wrong from here, the next poll must read the document again.
	p.outcome.Validators = store.Validators{}

	listing, err := p.listing(&root, document, s.head.Format)
	if err != nil {
		return err
	}
	if len(listing) == 0 && len(s.keys) > 0 && !known {
		return errors.New("nothing in the sitemap is both on its own site and allowed by the patterns")
	}
	problem, err := p.relist(&root, listing, s.partial)
	if err != nil {
		return err
	}
	p.update.Jobs.Put = append(p.update.Jobs.Put, root)
	if err := cmp.Or(p.wakeSitemaps(), p.commit()); err != nil {
		return err
	}
	head := feed.Head{Format: s.head.Format, Link: root.Scope, Title: strings.TrimSuffix(afterScheme(root.Scope), "/")}
	p.outcome.Description = describe(p.lease.Origin, &head)
	if s.partial != nil {
		return s.partial
	}
	if err := p.settle(&root); err != nil {
		return err
	}
	p.update.Jobs.Put = append(p.update.Jobs.Put, root)
	if root.Failure != "" {
		return notice{errors.New(root.Failure)}
	}
	return problem
}

// hostScope returns the root of a sitemap's site. A local file's is that of its first address.
func hostScope(address string, document events) string {
	if address == "" {
		for e := range entriesOf(document) {
			address = e.Link
			break
		}
	}
	u, err := fetch.ParseURL(address)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host + "/"
}

// wakeSitemaps has those of an index's sitemaps read again for which it does not
// say whether they have changed, and those that failed.
func (p *poll) wakeSitemaps() error {
	documents, err := p.store.DocumentJobs(p.ctx, p.lease.ID)
	for _, job := range documents {
		if job.Kind == store.SitemapJob && job.Visited && (job.Stamp == 0 || job.Failures > 0) {
			p.update.Jobs.Wake = append(p.update.Jobs.Wake, job.Key)
		}
	}
	return err
}

func (c *crawl) fetchSitemap(fetched store.Job) (step, error) {
	document, s, err := c.getDocument(&fetched)
	if err != nil {
		return nil, err
	}
	if s != nil && !isSitemap(s.head.Format) && !IsFeed(s.head.Format) { // the protocol lets a feed serve as a sitemap
		return nil, unusable{fmt.Errorf("this is a document of the kind %s, not a sitemap", s.head.Format)}
	}
	return func(job *store.Job) error {
		c.update.Jobs.Wake = append(c.update.Jobs.Wake, rootKey)
		due := recheckAt(job.Stamp, c.store.Now())
		if job.Stamp == 0 && !isSitemap(c.lease.Format) { // no poll will wake it
			due = c.store.Now().Add(day)
		}
		if s == nil {
			succeed(job, due)
			return nil
		}
		listing, err := c.listing(job, document, s.head.Format)
		if err != nil {
			return err
		}
		problem, err := c.relist(job, listing, s.partial)
		if s.partial != nil {
			job.ETag, job.LastModified = "", ""
			c.fail(job, s.partial)
			return err
		}
		job.ETag, job.LastModified = fetched.ETag, fetched.LastModified
		if succeed(job, due); problem != nil {
			job.Failure = problem.Error()
		}
		return err
	}, nil
}

// listing returns a job for each address in a sitemap that the source wants.
func (p *poll) listing(parent *store.Job, document events, format feed.Format) (jobs []store.Job, err error) {
	wanted, err := pattern.Compile(p.lease.Include, p.lease.Exclude)
	if err != nil {
		return nil, err
	}
	// Beside a feed, a sitemap only fills in the posts that the feed has not brought.
	fromFeed := map[int64]bool{}
	besideFeed := parent.Kind != store.RootJob && !isSitemap(p.lease.Format)
	if besideFeed && format != feed.SitemapIndex {
		known, err := p.store.AllKnown(p.ctx, p.lease.ID)
		if err != nil {
			return nil, err
		}
		for _, k := range known {
			fromFeed[k.Keys.Link] = fromFeed[k.Keys.Link] || !isPageEntry(k.Keys)
		}
	}
	for e := range entriesOf(document) {
		switch {
		case len(e.Link) > maxLine:
		case format == feed.SitemapIndex:
			if parent.Depth < maxIndexDepth && (sameSite(parent.URL, e.Link) || sameSite(parent.Scope, e.Link)) {
				jobs = append(jobs, listed(parent, store.SitemapJob, e))
			}
		case inScope(parent.Scope, e.Link) && wanted.Allow(e.Link):
			if job := listed(parent, store.PageJob, e); !besideFeed || !fromFeed[job.Key] && !isIndexPage(parent.Scope, e.Link) {
				jobs = append(jobs, job)
			}
		}
	}
	return jobs, nil
}

// listed returns the job for a sitemap's entry. A page's key is that of its link.
func listed(parent *store.Job, kind store.JobKind, e *feed.Entry) store.Job {
	job := store.Job{Kind: kind, URL: e.Link, Backlog: parent.Backlog}
	if date := cmp.Or(e.Updated, e.Published); !date.IsZero() {
		job.Stamp = date.UnixMilli()
	}
	if kind == store.SitemapJob {
		job.Key, job.Scope, job.Depth = jobKey(kind, e.Link), parent.Scope, parent.Depth+1
		return job
	}
	if job.Key = linkKey(e.Link); job.Stamp == 0 {
		job.Every = revisitEvery(e.ChangeFreq, e.Priority)
	}
	return job
}

func linkKey(link string) int64 { return identity.Hash(identity.NormalLink(link)) }

// revisitEvery is how often to look at a page that has no lastmod: by its
// changefreq, up to twice as often if its priority is high, and 0 for never.
func revisitEvery(changeFreq string, priority *float64) time.Duration {
	interval := rarely
	switch strings.ToLower(changeFreq) {
	case "always", "hourly":
		interval = day / 4
	case "daily":
		interval = day
	case "weekly":
		interval = 7 * day
	case "yearly":
		interval = 365 * day
	case "never":
		return 0
	}
	if priority != nil && *priority >= 0 && *priority <= 1 {
		return time.Duration(float64(interval) * (1.5 - *priority))
	}
	return interval
}

// recheckAt is when to look again at something fetched now under a date. A date
// without a time hides a second change on the same day, in any time zone.
func recheckAt(stamp int64, now time.Time) time.Time {
	if over := time.UnixMilli(stamp).Add(day * 3 / 2); stamp%day.Milliseconds() == 0 && over.After(now) {
		return over
	}
	return store.Never()
}

// relist makes a listing the members of a sitemap's job; one that is cut off only
// adds to them. The problem is for the user, and does not stop the work.
func (p *poll) relist(parent *store.Job, listing []store.Job, cut error) (problem, err error) {
	before := parent.Members
	if err = p.enlist(parent, listing); errors.Is(err, errTooManyPages) {
		problem, err = notice{err}, nil
	}
	if cut != nil {
		parent.Members = slices.Compact(slices.Sorted(slices.Values(append(parent.Members, before...))))
	} else {
		parent.Backlog = false
	}
	parent.Size = max(parent.Size, len(parent.Members))
	return problem, err
}

// enlist queues those of a listing's jobs that are new, or whose date has moved.
func (p *poll) enlist(parent *store.Job, listing []store.Job) (full error) {
	// Of an address that is listed twice, the later date counts.
	slices.SortFunc(listing, func(a, b store.Job) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(b.Stamp, a.Stamp)) })
	listing = slices.CompactFunc(listing, func(a, b store.Job) bool { return a.Key == b.Key })
	parent.Members = make([]int64, len(listing))
	for i, job := range listing {
		parent.Members[i] = job.Key
	}
	stored, err := p.store.Jobs(p.ctx, p.lease.ID, parent.Members...)
	if err != nil {
		return err
	}
	count, err := p.store.CountJobs(p.ctx, p.lease.ID)
	if err != nil {
		return err
	}
	now := p.store.Now()
	for _, job := range listing {
		old, known := stored[job.Key]
		switch {
		case !known && count >= maxJobs:
			full = errTooManyPages
			continue
		case !known:
			count++
		case job.Stamp != 0 && job.Stamp != old.Stamp && (job.Stamp > old.Stamp || old.Stamp > now.UnixMilli() || job.Kind == store.SitemapJob):
			// Two sitemaps may disagree on a page's date, so one that goes back is
			// believed only if the stored one lay in the future.
			old.URL, old.Stamp, old.Visited, old.Failures, old.Every = job.URL, job.Stamp, false, 0, 0
			job = old
		case job.Stamp == 0 && old.Stamp != 0 && job.Kind == store.SitemapJob:
			old.Stamp = 0
			job = old
		default:
			continue
		}
		job.DueAt = now
		p.update.Jobs.Put = append(p.update.Jobs.Put, job)
	}
	return full
}

func sameSite(a, b string) bool {
	first, errA := fetch.ParseURL(a)
	second, errB := fetch.ParseURL(b)
	return errA == nil && errB == nil && fetch.SameSite(first, second)
}

func afterScheme(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	return rest
}

// inScope reports whether an address lies on a scope's site, inside its folder.
func inScope(scope, address string) bool {
	_, ok := pathIn(scope, address)
	return ok
}

func pathIn(scope, address string) (rest string, ok bool) {
	within, errScope := url.Parse(scope)
	u, err := fetch.ParseURL(address)
	if errScope != nil || err != nil || !fetch.SameSite(within, u) {
		return "", false
	}
	rest, ok = strings.CutPrefix(u.Path+"/", within.Path)
	return strings.Trim(rest, "/") + u.RawQuery, ok
}

// isIndexPage reports whether an address is a blog's home or one of its lists of posts.
func isIndexPage(scope, address string) bool {
	rest, _ := pathIn(scope, address)
	steps := strings.Split(strings.TrimSuffix(strings.TrimSuffix(rest, "index.html"), "/"), "/")
	lists := []string{"tag", "tags", "category", "categories", "author", "authors", "page"}
	return steps[0] == "" || len(steps) <= 2 && slices.Contains(lists, steps[0]) || len(steps) > 2 && steps[len(steps)-2] == "page"
}
