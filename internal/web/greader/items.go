package greader

import (
	"cmp"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// The lengths of a page of items, and of ids.
const (
	defaultItems, maxItems = 20, 1000
	defaultIDs, maxIDs     = 10_000, 100_000
)

// query reads a list's parameters. Its times are those of arrival, so that an
// app that asks for what is new also gets entries with an earlier date.
func (c *call) query(stream string, usual, most int64) (q store.Query, err error) {
	if q.Filter, err = c.filter(stream); err != nil {
		return q, err
	}
	for _, state := range c.form["it"] {
		require(&q.Filter, state, true)
	}
	for _, state := range c.form["xt"] {
		require(&q.Filter, state, false)
	}
	if since := c.number("ot"); since > 0 {
		q.CreatedAfter = site.UnixTime(since).Add(-time.Millisecond)
		if q.Scope == (store.Scope{}) && q.Tag == "" && q.Unread == nil && q.Starred == nil {
			q.Order = store.ByCreated // which one index both finds and sorts
		}
	}
	if until := c.number("nt"); until > 0 {
		q.CreatedBefore = site.UnixTime(until).Add(time.Second)
	}
	q.Ascending, q.Limit = c.form.Get("r") == "o", int(min(cmp.Or(c.number("n"), usual), most))
	q.From, err = store.ParseCursor(c.form.Get("c"))
	return q, err
}

// continuation is a place and not an offset, so marking between pages skips nothing.
func continuation(next store.Cursor) string {
	if next == (store.Cursor{}) {
		return ""
	}
	return next.String()
}

type itemRef struct {
	ID int64 `json:"id,string"`
}

type itemRefs struct {
	Refs         []itemRef `json:"itemRefs"`
	Continuation string    `json:"continuation,omitempty"`
}

func listItemIDs(c *call) error {
	q, err := c.query(cmp.Or(c.form.Get("s"), readingList), defaultIDs, maxIDs)
	if err != nil {
		return err
	}
	ids, next, err := c.user.ItemIDs(c.ctx, q)
	if err != nil {
		return err
	}
	refs := make([]itemRef, len(ids))
	for i, id := range ids {
		refs[i].ID = id
	}
	return c.reply(itemRefs{refs, continuation(next)})
}

func listItems(c *call) error {
	stream := cmp.Or(c.r.PathValue("stream"), c.form.Get("s"), readingList)
	q, err := c.query(stream, defaultItems, maxItems)
	if err != nil {
		return err
	}
	page, err := c.user.Items(c.ctx, q)
	if err != nil {
		return err
	}
	return c.replyItems(canonical(stream), page)
}

func listItemsByID(c *call) error {
	ids, err := c.itemIDs()
	if err != nil {
		return err
	}
	items, err := c.user.ItemsByID(c.ctx, ids, false)
	if err != nil {
		return err
	}
	return c.replyItems(readingList, store.Page{Items: items})
}

type contents struct {
	ID           string `json:"id"`
	Updated      int64  `json:"updated"`
	Items        []item `json:"items"`
	Continuation string `json:"continuation,omitempty"`
}

func (c *call) replyItems(stream string, page store.Page) error {
	subs, err := c.user.SubscriptionsOf(c.ctx, page.Items)
	if err != nil {
		return err
	}
	ids := make([]int64, len(page.Items))
	for i := range ids {
		ids[i] = page.Items[i].ID
	}
	tags, err := c.user.TagsOf(c.ctx, ids...)
	if err != nil {
		return err
	}
	items := make([]item, 0, len(page.Items))
	for i := range page.Items {
		if sub := subs[page.Items[i].SubscriptionID]; sub != nil { // unless it has just been removed
			items = append(items, itemOf(&page.Items[i], sub, tags[ids[i]]))
		}
	}
	return c.reply(contents{stream, c.now.Unix(), items, continuation(page.Next)})
}

type item struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	Author    string `json:"author"`
	Published int64  `json:"published"`
	Updated   int64  `json:"updated"`
	// These two are its arrival, with which ot, nt and ts are compared.
	CrawlTime  int64    `json:"crawlTimeMsec,string"`
	Timestamp  int64    `json:"timestampUsec,string"`
	Summary    summary  `json:"summary"`
	Alternate  [1]link  `json:"alternate"`
	Canonical  [1]link  `json:"canonical"`
	Enclosures []link   `json:"enclosure,omitempty"`
	Categories []string `json:"categories"`
	Origin     origin   `json:"origin"`
}

type summary struct {
	Content string `json:"content"`
}

type link struct {
	Href   string `json:"href"`
	Type   string `json:"type,omitempty"`
	Length int64  `json:"length,omitzero"`
}

type origin struct {
	StreamID string `json:"streamId"`
	Title    string `json:"title"`
	HTMLURL  string `json:"htmlUrl"`
}

func itemOf(i *store.Item, sub *store.Subscription, tags []string) item {
	out := item{
		ID: longID(i.ID), Title: i.Title, Author: i.Author, Published: i.Date.Unix(), Updated: cmp.Or(i.Updated, i.Date).Unix(),
		CrawlTime: i.CreatedAt.UnixMilli(), Timestamp: i.CreatedAt.UnixMicro(), Summary: summary{i.HTML},
		Alternate: [1]link{{Href: i.Link, Type: "text/html"}}, Canonical: [1]link{{Href: i.Link}},
		Categories: []string{readingList, labelPrefix + sub.Folder.Title}, Origin: origin{feedStream(sub.ID), sub.Title(), sub.SiteURL()},
	}
	if !i.Unread {
		out.Categories = append(out.Categories, read)
	}
	if i.Starred {
		out.Categories = append(out.Categories, starred)
	}
	for _, tag := range tags {
		out.Categories = append(out.Categories, labelPrefix+tag)
	}
	for _, e := range i.Enclosures {
		out.Enclosures = append(out.Enclosures, link{e.URL, e.Type, e.Length})
	}
	return out
}
