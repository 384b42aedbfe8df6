package store

import (
	"context"

	"github.com/sheaf-feeds/sheaf/internal/identity"
)

// SetPlayed records how many seconds of an item's enclosure have been played.
func (l *Library) SetPlayed(ctx context.Context, item int64, url string, seconds int) error {
	return l.write(ctx, func(tx *tx) error {
		return tx.changeOne("entry", `INSERT INTO playback (item_id, url_key, seconds) SELECT id, $3, $4 FROM items WHERE account_id = $1 AND id = $2
			ON CONFLICT (item_id, url_key) DO UPDATE SET seconds = excluded.seconds`, l.account, item, identity.Hash(url), seconds)
	})
}

// loadPlayed fills [Item.Played].
func loadPlayed(c conn, items []Item) error {
	playable := map[int64]*Item{}
	var ids []int64
	for i := range items {
		if item := &items[i]; len(item.Enclosures) > 0 {
			item.Played = make([]int, len(item.Enclosures))
			playable[item.ID], ids = item, append(ids, item.ID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	var id, key int64
	var seconds int
	return c.each(row{&id, &key, &seconds}, func() error {
		for i, e := range playable[id].Enclosures {
			if identity.Hash(e.URL) == key {
				playable[id].Played[i] = seconds
			}
		}
		return nil
	}, "SELECT item_id, url_key, seconds FROM playback WHERE item_id = ANY($1)", ids)
}
