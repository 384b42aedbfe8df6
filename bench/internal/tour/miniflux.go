package tour

import (
	"fmt"
	"strings"
)

// Miniflux times the routes of that API that read, or that change marks.
func (t *Tour) Miniflux() {
	t.part = "The Miniflux API"
	const entries, entry = "/v1/entries?limit=100&", `"reading_time"`
	feed, folder := fmt.Sprint("/v1/feeds/", t.Feed), fmt.Sprint("/v1/categories/", t.Folder)
	for _, path := range []string{"me", "users", "api-keys", "categories?counts=true"} {
		t.get(path, "/v1/"+path, `"id"`, 1)
	}
	t.get("feeds", "/v1/feeds", "feed_url", t.Feeds).rows = t.Feeds
	t.get("feeds/counters", "/v1/feeds/counters", `":`, t.Feeds/2).rows = t.Feeds
	t.get("a feed", feed, "feed_url", 1)
	t.get("an entry", "/v1/entries/"+t.items[0], entry, 1)
	t.get("entries/ids, 10,000", "/v1/entries/ids?status=unread", ",", 1000)
	t.get("entries, unread", entries+"status=unread&direction=desc", entry, 100)
	t.get("entries, starred", entries+"starred=true", entry, 100)
	t.get("entries, the history", entries+"status=read&order=changed_at&direction=desc", entry, 0)
	t.get("entries, after an id", entries+"order=id&after_entry_id="+t.items[len(t.items)-1], entry, 0)
	t.get("entries, of a feed", feed+"/entries?limit=50", entry, 50)
	t.get("entries, of a category", folder+"/entries?limit=100&direction=desc", entry, 100)
	t.get("entries, half way by offset", entries+fmt.Sprint("offset=", t.Entries/2), entry, 100)
	t.get("entries, by title", entries+"order=title", entry, 100)
	t.get("entries, by author", entries+"order=author&direction=desc", entry, 100)
	t.get("entries, by status", entries+"order=status", entry, 100)
	t.get("entries, by category", entries+"order=category_title", entry, 100)
	t.get("entries, by keyword", entries+"tags=topic1", entry, 0)
	t.searches("/v1/entries?limit=20&search=", entry, 20)
	mark := func(status string) {
		t.Do("PUT /v1/entries", `{"status":"`+status+`","entry_ids":[`+strings.Join(t.items, ",")+`]}`)
	}
	t.time("mark 150 entries", func() { mark("read") }, func() { mark("unread") })
	t.round(t.send("toggle a star", "PUT /v1/entries/"+t.items[0]+"/star", ""), t.send("toggle a bookmark", "PUT /v1/entries/"+t.items[0]+"/bookmark", ""))
}
