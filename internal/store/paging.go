package store

import (
	"context"
	"fmt"
	"math"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// An Order is what items are sorted by. Ties go by id.
type Order int

// The orders. Indexes serve the first four, and only they take a [Cursor].
const (
	ByDate Order = iota
	ByID
	ByCreated
	ByChanged
	ByStatus // read before unread
	ByTitle
	ByAuthor
	ByFolderID
	ByFolderTitle
)

func (o Order) indexed() bool { return o <= ByChanged }

func (o Order) sql() string {
	return [...]string{
		ByDate:        "i.sorted_at",
		ByID:          "i.id",
		ByCreated:     "i.created_at",
		ByChanged:     "i.changed_at",
		ByStatus:      "i.unread",
		ByTitle:       `(SELECT lower(title) FROM contents WHERE entry_id = i.entry_id) COLLATE "C"`,
		ByAuthor:      `(SELECT lower(author) FROM contents WHERE entry_id = i.entry_id) COLLATE "C"`,
		ByFolderID:    "(SELECT folder_id FROM subscriptions WHERE id = i.subscription_id)",
		ByFolderTitle: `(SELECT lower(f.title) FROM subscriptions s JOIN folders f ON f.id = s.folder_id WHERE s.id = i.subscription_id) COLLATE "C"`,
	}[o]
}

// A Cursor is an item's place in an order. Paging from one skips nothing when
// marks change, and costs the same on every page.
type Cursor struct {
	// Key is the item's value in the order: an id, or a time in Unix milliseconds.
	Key, ID int64
}

func (c Cursor) String() string { return fmt.Sprintf("%d_%d", c.Key, c.ID) }

// ParseCursor reverses [Cursor.String]. An empty text is the start.
func ParseCursor(text string) (c Cursor, err error) {
	if _, err := fmt.Sscanf(text, "%d_%d", &c.Key, &c.ID); err != nil && text != "" {
		return Cursor{}, fault.Invalid.Errorf("%q is not a place in a list", text)
	}
	return c, nil
}

// A Query asks for a page of items.
type Query struct {
	Filter
	Order     Order
	Ascending bool
	// From is the last item of the previous page.
	From Cursor
	// Limit is the page's length; 0 is no limit.
	Limit, Offset int
	// Brief leaves out [Content.HTML].
	Brief bool
}

// A Page is some items, and where to go on from. Next is zero after the last page.
type Page struct {
	Items []Item
	Next  Cursor
}

// Items returns a page of items.
func (l *Library) Items(ctx context.Context, q Query) (Page, error) {
	ids, next, err := l.ItemIDs(ctx, q)
	if err != nil {
		return Page{}, err
	}
	items, err := l.ItemsByID(ctx, ids, q.Brief)
	return Page{items, next}, err
}

// ItemIDs is [Library.Items] for the ids alone.
func (l *Library) ItemIDs(ctx context.Context, q Query) (ids []int64, next Cursor, err error) {
	if q.inFolder() && !q.CreatedAfter.IsZero() {
		beyond, _, err := l.page(ctx, Filter{}.index(ByCreated), l.where(Filter{CreatedAfter: q.CreatedAfter}), Query{Order: ByCreated, Offset: few, Limit: 1})
		if err != nil {
			return nil, next, err
		}
		q.muchIsNew = len(beyond) > 0
	}
	for _, try := range l.shortcuts(q) {
		if ids, next, err = try(ctx, q); err != nil || next != (Cursor{}) {
			return ids, next, err
		}
	}
	index, err := l.indexFor(ctx, q)
	if err != nil {
		return nil, next, err
	}
	return l.page(ctx, index, l.where(q.Filter), q)
}

// page orders and pages the items that meet a condition.
func (l *Library) page(ctx context.Context, index index, where *clause, q Query) (ids []int64, next Cursor, err error) {
	order, key, direction, beyond := q.Order.sql(), "0", " DESC", "<"
	if q.Ascending {
		direction, beyond = " ASC", ">"
	}
	if q.Order.indexed() {
		if q.Order != index.order {
			order += " + 0" // so that PostgreSQL too sorts the few rather than scan them all
		}
		key = order
		if q.From != (Cursor{}) {
			where.and("("+key+", i.id) "+beyond+" (?, ?)", q.From.Key, q.From.ID)
		}
	}
	sorted := order + direction
	if q.Order != ByID {
		sorted += ", i.id" + direction
	}
	limit := math.MaxInt
	if q.Limit > 0 && q.Limit < limit {
		limit = q.Limit + 1
	}
	query := "SELECT " + key + ", i.id FROM " + index.table() + " WHERE " + where.String() + " ORDER BY " + sorted +
		" LIMIT " + where.bind(limit) + " OFFSET " + where.bind(max(q.Offset, 0))
	var at, last Cursor
	err = l.read(ctx).each(row{&at.Key, &at.ID}, func() error {
		if len(ids) == limit-1 {
			next = last
		} else {
			ids, last = append(ids, at.ID), at
		}
		return nil
	}, query, where.args...)
	return ids, next, err
}

// indexFor is [Filter.index], but where much is unread, or read, it passes over
// the other items rather than sort all of those.
func (l *Library) indexFor(ctx context.Context, q Query) (index, error) {
	if q.Unread == nil || q.Order == ByDate {
		return q.index(q.Order), nil
	}
	n, err := l.CountIn(ctx, q.Scope)
	if n.of(q.Unread) > n.Total/4 {
		q.Unread = nil
	}
	return q.index(q.Order), err
}

// ItemIDsBySubscription returns the items that pass a filter, the oldest of each subscription first.
func (l *Library) ItemIDsBySubscription(ctx context.Context, f Filter) (map[int64][]int64, error) {
	ids, where := map[int64][]int64{}, l.where(f)
	var subscription, id int64
	return ids, l.read(ctx).each(row{&subscription, &id}, func() error { ids[subscription] = append(ids[subscription], id); return nil },
		"SELECT i.subscription_id, i.id FROM "+f.index(ByDate).table()+" WHERE "+where.String()+" ORDER BY i.sorted_at, i.id", where.args...)
}
