package store

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
)

// A Copy is an item as one telling of a story that several subscriptions carry.
type Copy struct {
	ID, SubscriptionID int64
	Unread, Starred    bool
}

// Stories returns, for each of the items that is also in other subscriptions,
// all the visible copies of its story, itself among them.
//
// Copies have the same link. A link that several entries of one subscription
// share, such as a podcast's home page, identifies none of them.
func (l *Library) Stories(ctx context.Context, items []int64) (map[int64][]Copy, error) {
	return l.stories(l.read(ctx), items)
}

func (l *Library) stories(c conn, items []int64) (map[int64][]Copy, error) {
	// In one statement, PostgreSQL may start from all the account's items.
	links := map[int64]int64{}
	var entry, link int64
	err := c.each(row{&entry, &link}, func() error { links[entry] = link; return nil }, `SELECT id, link_key FROM entries
		WHERE link_key IN (SELECT link_key FROM entries WHERE link_key + 0 <> 0 AND id IN (SELECT entry_id FROM items WHERE id = ANY($1)))`, items)
	if err != nil {
		return nil, err
	}
	type carrier struct{ link, subscription int64 }
	byLink, uses := map[int64][]Copy{}, map[carrier]int{}
	var found Copy
	err = c.each(row{&entry, &found.ID, &found.SubscriptionID, &found.Unread, &found.Starred}, func() error {
		link := links[entry]
		byLink[link] = append(byLink[link], found)
		uses[carrier{link, found.SubscriptionID}]++
		return nil
	}, `SELECT entry_id, id, subscription_id, unread, starred FROM items
		WHERE entry_id = ANY($1) AND account_id + 0 = $2 AND hidden + 0 = 0 ORDER BY id + 0`, slices.Sorted(maps.Keys(links)), l.account)
	stories := map[int64][]Copy{}
	for link, copies := range byLink {
		copies = slices.DeleteFunc(copies, func(c Copy) bool { return uses[carrier{link, c.SubscriptionID}] > 1 })
		if len(copies) > 1 {
			for _, c := range copies {
				stories[c.ID] = copies
			}
		}
	}
	return stories, err
}

// MarkStories is [Library.Mark] for the items and all the copies of their stories.
func (l *Library) MarkStories(ctx context.Context, items []int64, m Mark) error {
	return l.write(ctx, func(tx *tx) error {
		_, err := l.markStories(tx, items, m)
		return err
	})
}

func (l *Library) markStories(tx *tx, items []int64, m Mark) (changed []int64, err error) {
	for batch := range slices.Chunk(items, 10_000) {
		stories, err := l.stories(tx.conn, batch)
		if err != nil {
			return nil, err
		}
		all := slices.Clone(batch)
		for _, item := range batch {
			all = append(all, pluck(stories[item], func(c Copy) int64 { return c.ID })...)
		}
		marked, err := tx.mark(l.own(all), m)
		if err != nil {
			return nil, err
		}
		changed = append(changed, marked...)
	}
	return changed, nil
}

// An Undo reverses one [Library.ReadStories], until the account's next.
type Undo struct {
	Token string
	// Items is how many were marked.
	Items int
}

// ReadStories marks items and their copies read, in a way that can be undone.
func (l *Library) ReadStories(ctx context.Context, items []int64) (Undo, error) {
	undo := Undo{Token: rand.Text()}
	err := l.write(ctx, func(tx *tx) error {
		changed, err := l.markStories(tx, items, MarkRead)
		// One that changes nothing, like a second press of the key, leaves the last to be undone.
		if undo.Items = len(changed); err != nil || len(changed) == 0 {
			return err
		}
		return tx.exec(`INSERT INTO undos (account_id, token, items) VALUES ($1, $2, $3)
			ON CONFLICT (account_id) DO UPDATE SET token = excluded.token, items = excluded.items`, l.account, undo.Token, asJSON(&changed))
	})
	return undo, err
}

// UndoReading makes the items of an [Undo] unread again.
func (l *Library) UndoReading(ctx context.Context, token string) error {
	return l.write(ctx, func(tx *tx) error {
		var items []int64
		err := tx.get("DELETE FROM undos WHERE account_id = $1 AND token = $2 RETURNING items", l.account, token).find("change to undo", asJSON(&items))
		if err != nil {
			return err
		}
		_, err = tx.mark(withIDs(items), MarkUnread)
		return err
	})
}
