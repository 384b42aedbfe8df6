package survey

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"
)

// maxDocument bounds a document that the crawl downloads for its digest.
const maxDocument = 1 << 30

// A Crawl follows the live site's links, from its home page and from each
// address of an earlier input whose content is not known.
type Crawl struct {
	Client *fetch.Client
	// MaxPages is the number of requests past which the crawl fails.
	MaxPages int
}

type crawler struct {
	*Survey
	Crawl
	queue  []string
	queued map[string]bool
	// versions are the contents seen at each path, to tell when a query changes nothing.
	versions map[version]bool
	buf      bytes.Buffer
}

type version struct {
	path   string
	digest uint64
}

func (c Crawl) read(ctx context.Context, s *Survey) error {
	cr := &crawler{Survey: s, Crawl: c, queued: map[string]bool{}, versions: map[version]bool{}}
	cr.enqueue(string(s.Base))
	for _, p := range s.pages {
		if p.file == "" && p.omitted == "" {
			cr.enqueue(p.URL)
		}
	}
	for i := 0; i < len(cr.queue); i++ {
		if i == c.MaxPages {
			return fmt.Errorf("the crawl has made %d requests and still finds links, such as %s: keep it out of endless pages with --exclude, or raise --max-pages", i, cr.queue[i])
		}
		if err := cr.visit(ctx, cr.queue[i]); err != nil {
			if err := cr.failed(ctx, cr.queue[i], err); err != nil {
				return fmt.Errorf("crawling %s: %w", cr.queue[i], err)
			}
		}
		s.Progress("pages fetched", 1)
	}
	return nil
}

// enqueue reports whether the address is new.
func (c *crawler) enqueue(address string) bool {
	id := identity(c.preferred(address))
	if c.queued[id] {
		return false
	}
	c.queue, c.queued[id] = append(c.queue, address), true
	return true
}

// failed leaves out a page that could not be fetched, or returns the error if
// that would make the result wrong.
func (c *crawler) failed(ctx context.Context, address string, err error) error {
	why := Broken
	switch status := fetch.Status(err); {
	case address == string(c.Base), ctx.Err() != nil, status == http.StatusTooManyRequests:
		return err
	case errors.Is(err, fetch.ErrDisallowed):
		why = Disallowed
	case errors.Is(err, fetch.ErrOffSite), errors.Is(err, fetch.ErrRedirectLoop):
		why = Redirect
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		why = Protected
	case status/100 != 4 && c.Listed != nil && c.Listed(c.preferred(address)):
		return err // a passing fault must not take a page off the site
	default:
		c.Warn(fmt.Sprintf("%s: %v", address, err))
	}
	c.leaveOut(address, why)
	return nil
}

// leaveOut withholds a page, unless a folder holds it: that may be newer than the live site.
func (c *crawler) leaveOut(address string, why Reason) {
	if p := c.page(address); p.file == "" {
		p.omitted = cmp.Or(p.omitted, why)
	}
}

func (c *crawler) visit(ctx context.Context, asked string) error {
	req := fetch.Request{URL: asked, StayOnSite: true, MaxBytes: maxDocument}
	resp, err := c.Client.Page(ctx, req)
	if fetch.Status(err) >= http.StatusInternalServerError {
		resp, err = c.Client.Page(ctx, req)
	}
	if err != nil {
		return err
	}
	defer resp.Close()
	address, onSite := c.Base.Resolve(resp.URL.String())
	if !onSite {
		return fmt.Errorf("%w: %s", fetch.ErrOffSite, address)
	}
	if c.page(asked) != c.page(address) {
		c.leaveOut(asked, Redirect)
		if why := c.suspect(address); why != "" {
			c.leaveOut(address, why)
		}
		c.queued[identity(c.preferred(address))] = true
	}
	return c.take(address, resp)
}

// take notes what an address answered, and follows its links.
func (c *crawler) take(address string, resp *fetch.Response) error {
	kind, _ := kindOf(resp.URL.Path)
	switch mediaType := resp.MediaType(); {
	case mediaType == "text/html" || mediaType == "application/xhtml+xml":
		kind = HTML
	case mediaType == "application/pdf":
		kind = Document
	case kind != Document:
		if c.page(address).sightings == 0 {
			c.leaveOut(address, NotAPage)
		}
		return nil
	}
	sum, _, err := hashAll(resp.Body, &c.buf)
	if err != nil {
		return err
	}
	noIndex, noFollow := fetch.Directives(resp.Header)
	content := &Content{Kind: kind, Digest: sum}
	if kind == HTML {
		meta := page.New(c.buf.Bytes(), address, resp.Charset()).Scan()
		content = c.describe(meta)
		path, _, hasQuery := strings.Cut(address, "?")
		if seen := (version{path, content.Digest}); hasQuery && c.versions[seen] {
			content.objection = cmp.Or(content.objection, Duplicate)
		} else if c.versions[seen] = true; !noFollow && !meta.NoFollow {
			c.follow(meta, hasQuery)
		}
	}
	p := c.page(address)
	if noIndex {
		p.omitted = cmp.Or(p.omitted, NoIndex)
	}
	if p.file == "" && p.Content == nil {
		packed := content.pack()
		p.URL, p.Content, p.sum = c.preferred(address), unpack(packed), xxhash.Sum64String(packed)
		p.Content.Source = p.sum
	}
	return nil
}

// follow queues a page's links. Calendars and sorted tables link from query to
// query without end, so those links count only on a page that also led
// somewhere new, as the pages of a list do.
func (c *crawler) follow(meta *page.Meta, hasQuery bool) {
	refs := []string{meta.Canonical, meta.Redirect}
	for _, link := range meta.Links() {
		if !link.Is("nofollow") && (link.IsAnchor || link.Is("next") || link.Is("prev")) {
			refs = append(refs, link.URL)
		}
	}
	for _, link := range meta.Translations {
		refs = append(refs, link.Href)
	}
	trusted := c.KeepQueries || !hasQuery
	var queries []string
	for _, ref := range refs {
		address, onSite := c.Base.Resolve(anonymous(ref))
		switch {
		case ref == "" || !onSite || len(address) > maxAddress || c.suspect(address) == NotAPage:
		case c.Patterns.Excludes(address):
			c.leaveOut(address, Filtered)
		case c.suspect(address) != "":
			c.LeftOut(address, c.suspect(address))
		case strings.Contains(address, "?"):
			queries = append(queries, address)
		case c.enqueue(address):
			trusted = true
		}
	}
	for _, address := range queries {
		if trusted {
			c.enqueue(address)
		} else if !c.queued[identity(address)] {
			c.LeftOut(address, QueryMaze)
		}
	}
}
