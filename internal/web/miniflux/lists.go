package miniflux

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/search"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// The lengths of a page. A limit of 0 asks for the longest.
const (
	defaultLimit = 100
	maxLimit     = 1000
	maxIDs       = 10_000
)

type entryPage struct {
	Total   int     `json:"total"`
	Entries []entry `json:"entries"`
}

func listEntries(c *call) error {
	q, err := c.entryQuery()
	if err != nil {
		return err
	}
	items, total, err := c.find(q)
	if err != nil {
		return err
	}
	entries, err := c.entries(items)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, entryPage{total, entries})
}

func (c *call) find(q store.Query) (items []store.Item, total int, err error) {
	s := store.Search{Text: strings.TrimSpace(c.query.Get("search")), Query: q}
	for _, tag := range c.list("tags") {
		s.Also = append(s.Also, search.HasKeyword(strings.Join(strings.Fields(tag), " ")))
	}
	if s.Ordered = s.Text == "" || c.query.Get("order") != ""; s.Text != "" || len(s.Also) > 0 {
		found, err := c.user.Search(c.ctx, s)
		return found.Items, found.Total, err
	}
	page, err := c.user.Items(c.ctx, q)
	if err != nil {
		return nil, 0, err
	}
	total, err = c.user.Total(c.ctx, q.Filter)
	return page.Items, total, err
}

func (c *call) entryQuery() (q store.Query, err error) {
	orders := map[string]store.Order{
		"published_at": store.ByDate, "id": store.ByID, "created_at": store.ByCreated, "changed_at": store.ByChanged, "status": store.ByStatus,
		"title": store.ByTitle, "author": store.ByAuthor, "category_id": store.ByFolderID, "category_title": store.ByFolderTitle,
	}
	order, known := orders[cmp.Or(c.query.Get("order"), "published_at")]
	direction, limit := cmp.Or(c.query.Get("direction"), "asc"), c.number("limit", defaultLimit)
	switch {
	case !known:
		return q, fault.Invalid.Errorf("invalid entry order: it must be one of %s", strings.Join(slices.Sorted(maps.Keys(orders)), ", "))
	case direction != "asc" && direction != "desc":
		return q, fault.Invalid.Errorf(`invalid direction: it must be "asc" or "desc"`)
	case limit > maxLimit:
		return q, fault.Invalid.Errorf("limit value should be <= %d", maxLimit)
	}
	q = store.Query{Order: order, Ascending: direction == "asc", Limit: cmp.Or(int(limit), maxLimit), Offset: c.offset()}
	q.Filter, err = c.entryFilter()
	return q, err
}

func (c *call) offset() int { return int(min(c.number("offset", 0), math.MaxInt32)) }

func (c *call) entryFilter() (f store.Filter, err error) {
	f = store.Filter{
		Starred: c.flag("starred"),
		AfterID: c.number("after_entry_id", 0), BeforeID: c.number("before_entry_id", 0),
		After: c.moment("published_after", "after"), Before: c.moment("published_before", "before"),
		ChangedAfter: c.moment("changed_after"), ChangedBefore: c.moment("changed_before"),
	}
	if f.Unread, err = c.status(); err != nil {
		return f, err
	}
	f.Unmuted = c.isSet("globally_visible")
	if f.SubscriptionID, err = scopeID(c, "feed", c.user.Subscription); err != nil {
		return f, err
	}
	f.FolderID, err = scopeID(c, "category", c.user.Folder)
	return f, err
}

// scopeID returns the feed or category that a list is narrowed to, by a
// parameter or by the path. Here an unknown one is a bad request.
func scopeID[T any](c *call, name string, find func(context.Context, int64) (T, error)) (int64, error) {
	id, err := c.id(name)
	if id = cmp.Or(c.number(name+"_id", 0), id); err != nil || id == 0 {
		return 0, err
	}
	if _, err = find(c.ctx, id); errors.Is(err, fault.NotFound) {
		err = invalidID(name)
	}
	return id, err
}

// list returns the values of a repeated parameter that are not blank.
func (c *call) list(name string) []string {
	return slices.DeleteFunc(each(c.query[name], func(v *string) string { return strings.TrimSpace(*v) }), func(v string) bool { return v == "" })
}

// status returns whether unread or read entries are asked for, or nil for both.
func (c *call) status() (*bool, error) {
	asked := map[bool]bool{}
	for _, status := range c.list("status") {
		unread, err := isUnread(status)
		if err != nil {
			return nil, err
		}
		asked[unread] = true
	}
	if len(asked) != 1 {
		return nil, nil
	}
	return new(asked[true]), nil
}

// moment returns the first of some parameters that is a Unix time.
func (c *call) moment(names ...string) time.Time {
	for _, name := range names {
		if seconds := c.number(name, 0); seconds > 0 {
			return site.UnixTime(seconds)
		}
	}
	return time.Time{}
}

type entryIDPage struct {
	Total    int     `json:"total"`
	EntryIDs []int64 `json:"entry_ids"`
}

func listEntryIDs(c *call) error {
	unread, err := c.status()
	if err != nil {
		return err
	}
	filter := store.Filter{Unread: unread, Starred: c.flag("starred")}
	if filter.Starred == nil && c.query.Has("starred") {
		return fault.Invalid.Errorf(`invalid starred parameter: it must be "true" or "false"`)
	}
	limit := cmp.Or(int(min(c.number("limit", 0), maxIDs)), maxIDs)
	ids, _, err := c.user.ItemIDs(c.ctx, store.Query{Filter: filter, Order: store.ByID, Limit: limit, Offset: c.offset()})
	if err != nil {
		return err
	}
	total, err := c.user.Total(c.ctx, filter)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, entryIDPage{total, append([]int64{}, ids...)})
}
