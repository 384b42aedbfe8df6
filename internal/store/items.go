package store

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// An Item is an entry as one account has it. Its id is what the APIs call the
// entry's: never reused, and rising in the order in which the account got them.
type Item struct {
	ID, SubscriptionID int64
	// EntryID is the same for all accounts that share the entry.
	EntryID int64
	// Date is where it sorts: the earlier of its date and when it was first seen.
	Date time.Time
	// CreatedAt is when the account got it, and ChangedAt when it was last marked or edited.
	CreatedAt, ChangedAt time.Time
	Unread, Starred      bool
	Content
	// Played has the seconds played of each enclosure.
	Played []int
}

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
	places, next, err := l.Places(ctx, q)
	if err != nil {
		return Page{}, err
	}
	items, err := l.ItemsByID(ctx, pluck(places, func(c Cursor) int64 { return c.ID }), q.Brief)
	return Page{items, next}, err
}

// Places is [Library.Items] for the ids alone.
func (l *Library) Places(ctx context.Context, q Query) (places []Cursor, next Cursor, err error) {
	if q.inFolder() && !q.CreatedAfter.IsZero() {
		beyond, _, err := l.places(ctx, Filter{}.index(ByCreated), l.where(Filter{CreatedAfter: q.CreatedAfter}), Query{Order: ByCreated, Offset: few, Limit: 1})
		if err != nil {
			return nil, next, err
		}
		q.muchIsNew = len(beyond) > 0
	}
	for _, try := range l.shortcuts(q) {
		if places, next, err = try(ctx, q); err != nil || next != (Cursor{}) {
			return places, next, err
		}
	}
	index, err := l.indexFor(ctx, q)
	if err != nil {
		return nil, next, err
	}
	return l.places(ctx, index, l.where(q.Filter), q)
}

// places orders and pages the items that meet a condition.
func (l *Library) places(ctx context.Context, index index, where *clause, q Query) (places []Cursor, next Cursor, err error) {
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
	places, err = list(l.read(ctx), func(c *Cursor) row { return row{&c.Key, &c.ID} }, query, where.args...)
	if len(places) == limit {
		places = places[:q.Limit]
		next = places[q.Limit-1]
	}
	return places, next, err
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

// Total returns how many items pass a filter.
func (l *Library) Total(ctx context.Context, f Filter) (total int, err error) {
	if f.Scope == (Scope{Unmuted: true}) && !f.After.IsZero() {
		return l.unmutedSince(ctx, f)
	}
	if !f.kept() {
		where := l.where(f)
		err = l.read(ctx).get("SELECT count(*) FROM "+f.index(ByDate).table()+" WHERE "+where.String(), where.args...).scan(&total)
		return total, err
	}
	n, err := l.CountIn(ctx, f.Scope)
	return n.of(f.Unread), err
}

// unmutedSince takes the muted from all. An index alone counts those,
// where asking each item for its subscription costs ten times as much.
func (l *Library) unmutedSince(ctx context.Context, f Filter) (int, error) {
	f.Unmuted = false
	all, err := l.Total(ctx, f)
	if err != nil {
		return 0, err
	}
	muted, where := 0, l.where(f)
	where.and("i.subscription_id IN " + l.muted(where))
	err = l.read(ctx).get("SELECT count(*) FROM "+f.indexOfSubscriptions().table()+" WHERE "+where.String(), where.args...).scan(&muted)
	return max(all-muted, 0), err
}

// Item returns the visible item with the id.
func (l *Library) Item(ctx context.Context, id int64) (Item, error) {
	items, err := l.ItemsByID(ctx, []int64{id}, false)
	if err != nil {
		return Item{}, err
	}
	if len(items) == 0 {
		return Item{}, notFound("entry")
	}
	return items[0], nil
}

// ItemsByID returns those of the items that are the account's and visible, in
// the order of ids. Brief leaves out their HTML.
func (l *Library) ItemsByID(ctx context.Context, ids []int64, brief bool) ([]Item, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	body := "c.body"
	if brief {
		body = "NULL"
	}
	position := make(map[int64]int, len(ids))
	for i, id := range ids {
		position[id] = i
	}
	items := make([]Item, len(ids))
	var i Item
	dest := append(row{&i.ID, &i.SubscriptionID, &i.EntryID, &i.Date, &i.CreatedAt, &i.ChangedAt, &i.Unread, &i.Starred}, l.store.contentFields(&i.Content)...)
	err := l.read(ctx).each(dest, func() error { items[position[i.ID]] = i; return nil },
		`SELECT i.id, i.subscription_id, i.entry_id, i.sorted_at, i.created_at, i.changed_at, i.unread, i.starred, `+contentColumns+`, `+body+`
		FROM items i JOIN entries e ON e.id = i.entry_id JOIN contents c ON c.entry_id = i.entry_id
		WHERE i.id = ANY($1) AND i.account_id + 0 = $2 AND i.hidden = 0`, ids, l.account)
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(i Item) bool { return i.ID == 0 })
	return items, loadPlayed(l.read(ctx), items)
}

// LastItemID returns the id of the account's latest visible item, or 0.
func (l *Library) LastItemID(ctx context.Context) (id int64, err error) {
	err = l.read(ctx).get("SELECT "+lastItemID, l.account).scan(&id)
	return id, err
}

const lastItemID = "(SELECT max(id) FROM items WHERE account_id = $1 AND hidden = 0)"
