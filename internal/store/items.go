package store

import (
	"context"
	"slices"
	"time"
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
