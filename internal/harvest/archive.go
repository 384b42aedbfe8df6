package harvest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/discover"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	// maxArchivePages and maxTombstones bound one walk.
	maxArchivePages, maxTombstones = 10_000, 50_000
	// overlapPages is how many of the first archives may only repeat the feed,
	// as RFC 5005 lets them.
	overlapPages = 3
)

// The ways to an older page that are a platform's habit rather than a link.
const (
	viaPaged      = "paged"       // WordPress
	viaStartIndex = "start-index" // Blogger
)

func isGuessed(via string) bool { return via == viaPaged || via == viaStartIndex }

// jobKey names a job by its address, apart from the page at the same one.
func jobKey(kind store.JobKind, address string) int64 {
	return identity.Hash(strconv.Itoa(int(kind)) + " " + identity.NormalLink(address))
}

// startArchive begins a walk back through a feed's history: at the first poll,
// and whenever so much is new that entries may have been missed.
func (p *poll) startArchive(address string, document events, s *survey, c changes) {
	first := !p.memo.Archived
	if !p.lease.Archive || s.head.Complete || s.partial != nil || !first && !c.allNew(s) {
		return
	}
	p.memo.Archived = true
	now := p.store.Now()
	job := store.Job{Kind: store.ArchiveJob, Stamp: now.UnixMilli(), DueAt: now, Backlog: first}
	job.Scope, job.Via, job.Deleted = siteScope(address, s.head, document), wayBack(address, s.head), s.deleted
	if job.URL = olderPage(job.Via, address, s.head, len(s.keys)); job.URL != "" {
		job.Key = jobKey(job.Kind, job.URL)
		p.update.Jobs.Put = append(p.update.Jobs.Put, job)
	} else if first {
		p.fallBackOnSitemaps(job.Scope)
	}
}

func (p *poll) fallBackOnSitemaps(scope string) {
	if scope != "" {
		p.update.Jobs.Put = append(p.update.Jobs.Put, store.Job{
			Key: jobKey(store.FindJob, scope), Kind: store.FindJob, URL: scope, DueAt: p.store.Now(), Backlog: true,
			JobMemo: store.JobMemo{Scope: scope},
		})
	}
}

// siteScope returns the address under which a feed's pages lie: its site's
// folder if every entry is inside that, else the whole host.
func siteScope(address string, head *feed.Head, document events) string {
	site, err := fetch.ParseURL(cmp.Or(head.Link, address))
	if err != nil {
		return ""
	}
	root, folder := site.Scheme+"://"+site.Host+"/", strings.Trim(site.EscapedPath(), "/")
	if head.Link == "" || folder == "" {
		return root
	}
	scope := root + folder + "/"
	for e := range entriesOf(document) {
		if !inScope(scope, e.Link) {
			return root
		}
	}
	return scope
}

// wayBack returns how a feed leads to its older entries, or "".
func wayBack(address string, head *feed.Head) string {
	for _, rel := range []string{feed.RelPrevArchive, feed.RelNext, "previous"} {
		if feed.FirstLink(head.Links, rel) != "" {
			return rel
		}
	}
	u, err := fetch.ParseURL(address)
	if err != nil {
		return ""
	}
	switch generator := strings.ToLower(head.Generator); {
	case strings.Contains(generator, "blogger"), strings.Contains(u.Path, "/feeds/posts/"):
		return viaStartIndex
	case strings.Contains(generator, "wordpress"), generator == "" && (path.Base(u.Path) == "feed" || u.Query().Has("feed")):
		return viaPaged
	}
	return ""
}

// olderPage returns the page after the one at an address, or "".
func olderPage(via, address string, head *feed.Head, entries int) string {
	if !isGuessed(via) {
		if link := feed.FirstLink(head.Links, via); fetch.IsURL(link) {
			return link
		}
		return ""
	}
	u, err := url.Parse(address)
	if err != nil || entries == 0 {
		return ""
	}
	query := u.Query()
	at, _ := strconv.Atoi(query.Get(via)) // both count from 1, which is also their default
	if via == viaPaged {
		entries = 1
	}
	query.Set(via, strconv.Itoa(max(at, 1)+entries))
	u.RawQuery = query.Encode()
	return u.String()
}

func (c *crawl) fetchArchive(fetched store.Job) (step, error) {
	document, s, err := c.getDocument(&fetched)
	if err != nil {
		return nil, err
	}
	if !IsFeed(s.head.Format) {
		return nil, unusable{fmt.Errorf("this is a document of the kind %s, not a feed", s.head.Format)}
	}
	s.older, s.head.Complete = true, false
	for id, when := range fetched.Deleted {
		s.bury(id, when)
	}
	return func(job *store.Job) error {
		known, err := c.known(s)
		if err != nil {
			return err
		}
		changes := compare(s, known, c.store.Now())
		c.unlisted = true
		if err := c.write(document, s, changes.writes, job.Backlog); err != nil {
			return err
		}
		c.update.Withdrawn = changes.withdrawn
		if job.Size += len(changes.writes); s.partial != nil {
			c.fail(job, s.partial)
		} else {
			succeed(job, store.Never())
			job.Deleted = nil
		}
		next := store.Job{Kind: store.ArchiveJob, URL: olderPage(job.Via, job.URL, s.head, len(s.keys)),
			Stamp: job.Stamp, DueAt: c.store.Now(), Backlog: job.Backlog, JobMemo: job.JobMemo}
		next.Key, next.Depth, next.Deleted = jobKey(next.Kind, next.URL), job.Depth+1, s.deleted
		walked, err := c.store.Jobs(c.ctx, c.lease.ID, next.Key)
		loops := walked[next.Key].Stamp == job.Stamp || identity.NormalLink(next.URL) == identity.NormalLink(c.lease.URL)
		overlaps := job.Via == feed.RelPrevArchive && job.Backlog && job.Size == 0 && next.Depth < overlapPages
		// A site that ignores a guessed parameter would show the same deleted entries without end.
		leadsOn := len(changes.writes) > 0 || overlaps || changes.buried > 0 && !isGuessed(job.Via)
		switch {
		case next.URL == "" || loops || !leadsOn:
			c.endArchive(job, nil)
		case next.Depth == maxArchivePages || len(next.Deleted) > maxTombstones:
			job.Failure = fmt.Sprintf("the archive goes on past the limit of %d pages or %d tombstones", maxArchivePages, maxTombstones)
		default:
			c.update.Jobs.Put = append(c.update.Jobs.Put, next)
		}
		return err
	}, nil
}

// endArchive ends a walk at a job, because of cause if that is set. A first walk
// that has brought nothing shows that the feed has no archive after all.
func (c *crawl) endArchive(job *store.Job, cause error) {
	guessed := isGuessed(job.Via)
	if guessed && (fetch.Status(cause) != 0 || job.Size == 0) { // that is how such an archive ends
		succeed(job, store.Never())
	}
	if job.Backlog && job.Size == 0 && (guessed || cause != nil) && job.Failures <= 1 {
		c.fallBackOnSitemaps(job.Scope)
	}
}

// getDocument fetches and reads a job's document. It returns nothing if that has
// not changed, and otherwise puts the new validators into the job.
func (c *crawl) getDocument(job *store.Job) (document events, s *survey, err error) {
	err = c.get(*job, fetch.AcceptFeeds, func(response *fetch.Response) error {
		if response.NotModified && job.ETag+job.LastModified != "" {
			return nil
		}
		body, err := response.Bytes()
		if err != nil {
			return err
		}
		job.ETag, job.LastModified = response.ETag, response.LastModified
		c.work()
		document = parseBytes(body, response.URL.String(), response.Charset())
		if s = surveyOf(document); s.head == nil {
			return unusable{s.partial}
		}
		return nil
	})
	return document, s, err
}

// findSitemaps looks for the sitemaps of the site whose scope is the job's address.
func (c *crawl) findSitemaps(fetched store.Job) (step, error) {
	ctx, cancel := context.WithTimeout(c.ctx, jobPatience)
	defer cancel()
	request := c.request(fetched.URL)
	rules, err := c.client.Robots(ctx, request)
	if err != nil {
		return nil, err
	}
	addresses := slices.DeleteFunc(slices.Clone(rules.Sitemaps), func(address string) bool { return !fetch.IsURL(address) })
	if len(addresses) == 0 {
		if finish, err := c.tryUsualSitemap(fetched); !isFinal(err) {
			return finish, err
		}
		found, err := discover.Site(ctx, c.client.PoliteSession(request), fetched.URL, discover.Sitemap)
		if len(found) == 0 {
			return nil, cmp.Or[error](err, unusable{errors.New("the feed has no archive, and its site has no sitemap")})
		}
		for _, f := range found {
			addresses = append(addresses, f.URL)
		}
	}
	return func(job *store.Job) error {
		listing := make([]store.Job, len(addresses))
		for i, address := range addresses {
			listing[i] = listed(job, store.SitemapJob, &feed.Entry{Link: address})
		}
		succeed(job, store.Never())
		return c.enlist(job, listing)
	}, nil
}

// tryUsualSitemap reads the sitemap where most sites keep it, which spares them a search.
func (c *crawl) tryUsualSitemap(find store.Job) (step, error) {
	usual := listed(&find, store.SitemapJob, &feed.Entry{Link: find.URL + "sitemap.xml"})
	finish, err := c.fetchSitemap(usual)
	return func(job *store.Job) error {
		succeed(job, store.Never())
		sitemap := usual
		err := finish(&sitemap)
		sitemap.Visited = true
		c.update.Jobs.Put = append(c.update.Jobs.Put, sitemap)
		return err
	}, err
}
