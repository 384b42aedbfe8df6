package harvest

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// newsFor is how long after its date a post that only the sitemap of a feed's site shows is still news.
const newsFor = 7 * day

var (
	errNoIndex = unusable{errors.New("the page asks not to be indexed")}
	errNoPage  = unusable{errors.New("this is a file, not a web page")}
)

// A webPage is a fetched page that allows itself to be indexed.
type webPage struct {
	*page.Page
	meta *page.Meta
}

func openPage(response *fetch.Response) (webPage, error) {
	if noIndex, _ := fetch.Directives(response.Header); noIndex {
		return webPage{}, errNoIndex
	}
	if kind := response.MediaType(); kind != "" && !strings.Contains(kind, "html") {
		return webPage{}, errNoPage
	}
	body, err := response.Bytes()
	if err != nil {
		return webPage{}, err
	}
	p := page.New(body, response.URL.String(), response.Charset())
	meta := p.Scan()
	if meta.NoIndex {
		return webPage{}, errNoIndex
	}
	return webPage{p, meta}, nil
}

// pageID is the id key of the entry that a page gives. It is no id that a feed
// could use, so a feed that comes to list the same link takes the entry over.
func pageID(link int64) int64 { return ^link }

func isPageEntry(keys identity.Keys) bool { return keys.ID == pageID(keys.Link) }

// fetchPage makes an entry of a page that a sitemap lists.
func (c *crawl) fetchPage(fetched store.Job) (step, error) {
	var entry *feed.Entry
	var sameAs []string
	err := c.get(fetched, fetch.AcceptPages, func(response *fetch.Response) error {
		if response.NotModified {
			return nil
		}
		fetched.ETag, fetched.LastModified = response.ETag, response.LastModified
		p, err := openPage(response)
		if errors.Is(err, errNoPage) {
			entry = &feed.Entry{Link: fetched.URL, Title: path.Base(response.URL.Path)}
			return nil
		} else if err != nil {
			return err
		}
		c.work()
		entry, sameAs = p.meta.Entry(fetched.URL), []string{response.URL.String(), p.meta.Canonical, p.meta.Redirect}
		// A page in which no article is found is still worth its title and description.
		article, _ := p.Article(c.lease.ArticleSelector)
		entry.Content = article.HTML
		return nil
	})
	if errors.Is(err, errNoIndex) {
		return func(job *store.Job) error { return c.leaveOut(job, errNoIndex) }, nil
	}
	return func(job *store.Job) error {
		due := recheckAt(job.Stamp, c.store.Now())
		if job.Every > 0 {
			due = c.store.Now().Add(job.Every)
		}
		succeed(job, due)
		if entry == nil {
			return nil
		}
		job.ETag, job.LastModified = fetched.ETag, fetched.LastModified
		if copied, err := c.isCopy(job, sameAs); err != nil || copied {
			return cmp.Or(err, c.leaveOut(job, nil))
		}
		return c.storePage(job, *entry)
	}, err
}

// isCopy reports whether a page redirects to, or names as canonical, another
// that the source has. Sites that name their home page everywhere are not believed.
func (c *crawl) isCopy(job *store.Job, sameAs []string) (bool, error) {
	for _, address := range sameAs {
		key := linkKey(address)
		if u, err := url.Parse(address); err != nil || key == job.Key || strings.Trim(u.Path, "/")+u.RawQuery == "" {
			continue
		}
		listed, err := c.store.Jobs(c.ctx, c.lease.ID, key)
		if err != nil || len(listed) > 0 {
			return true, err
		}
		if entries, err := c.entriesAt(key); err != nil || len(entries) > 0 && !entries[0].Withdrawn {
			return true, err
		}
	}
	return false, nil
}

// leaveOut withdraws a page's entry, if it has one. The cause may be nil.
func (c *crawl) leaveOut(job *store.Job, cause error) error {
	if cause != nil {
		job.ETag, job.LastModified = "", ""
		c.fail(job, cause)
	}
	entries, err := c.entriesAt(job.Key)
	for i, k := range entries {
		if isPageEntry(k.Keys) && !k.Withdrawn {
			c.update.Withdrawn, entries[i].Withdrawn = append(c.update.Withdrawn, k.ID), true
		}
	}
	return err
}

func (c *crawl) storePage(job *store.Job, e feed.Entry) error {
	if e.ID = e.Link; e.Updated.IsZero() && job.Stamp != 0 {
		e.Updated = time.UnixMilli(job.Stamp).UTC()
	}
	keys := Keys(&e)
	keys.ID = pageID(keys.Link)
	entries, err := c.entriesAt(job.Key)
	if err != nil {
		return err
	}
	var old store.Known
	if len(entries) > 0 {
		if old = entries[0]; !isPageEntry(old.Keys) || old.Expired {
			return nil
		}
	}
	if old.Withdrawn {
		c.update.Listed = append(c.update.Listed, old.ID)
	}
	if old.Keys == keys {
		return nil
	}
	besideFeed := !isSitemap(c.lease.Format)
	draft := NewPreparer(c.store, new(feed.Head)).Draft(&e, keys)
	draft.Replaces, draft.Unlisted = old.ID, besideFeed
	draft.Backlog = job.Backlog || besideFeed && c.store.Now().Sub(dateOf(&e)) > newsFor
	return c.add(draft)
}

// wantFullText queues the article behind an entry that is being written.
func (p *poll) wantFullText(e *feed.Entry, keys identity.Keys, backlog bool) {
	if p.lease.FullText && fetch.IsURL(e.Link) && len(e.Link) <= maxLine {
		p.update.Jobs.Put = append(p.update.Jobs.Put, store.Job{
			Key: jobKey(store.FullTextJob, e.Link), Kind: store.FullTextJob, URL: e.Link,
			Stamp: keys.Content, DueAt: p.store.Now(), Backlog: backlog,
		})
	}
}

// fetchFullText puts an entry's article in place of its body. The entry keeps
// its keys, so the feed's own version is still recognized as unchanged.
func (c *crawl) fetchFullText(fetched store.Job) (step, error) {
	if entries, err := c.entriesAt(linkKey(fetched.URL)); err != nil || len(entries) > 1 {
		return nil, cmp.Or[error](err, unusable{errors.New("several entries have this link, so it is the article of none")})
	}
	ctx, cancel := context.WithTimeout(c.ctx, jobPatience)
	defer cancel()
	article, err := Article(ctx, c.client, c.lease.Origin, fetched.URL)
	return func(job *store.Job) error {
		succeed(job, store.Never())
		entries, err := c.entriesAt(linkKey(job.URL))
		if err != nil || len(entries) != 1 {
			return err
		}
		content, err := c.store.Content(c.ctx, entries[0].ID)
		if errors.Is(err, fault.NotFound) { // retention was first
			return nil
		} else if err != nil {
			return err
		}
		content.HTML = article.HTML
		draft := c.store.Draft(entries[0].Keys, content, article.Text)
		draft.Replaces = entries[0].ID
		return c.add(draft)
	}, err
}

// Article fetches the full text at one of a source's links, politely.
func Article(ctx context.Context, client *fetch.Client, origin store.Origin, link string) (page.Content, error) {
	response, err := client.Page(ctx, Request(origin, link))
	if err != nil {
		return page.Content{}, err
	}
	defer response.Close()
	p, err := openPage(response)
	if err != nil {
		return page.Content{}, err
	}
	article, err := p.Article(origin.ArticleSelector)
	if err != nil || article.HTML == "" {
		return article, unusable{cmp.Or(err, page.ErrNoArticle)}
	}
	return article, nil
}
