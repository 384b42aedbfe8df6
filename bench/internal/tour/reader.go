package tour

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"

	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

const listRow = "<li data-id="

// Reader times the reader's pages, as its script asks for them.
func (t *Tour) Reader() {
	t.part = "The reader"
	feed, folder := fmt.Sprint("/feed/", t.Feed), "name="+url.QueryEscape(t.folderTitle)
	t.get("the whole page", "/unread", listRow, 50)
	t.get("the first page", "/", listRow, 50)
	t.get("the sources", "/sources", "data-folder", 1)
	t.get("Unread", "/unread?pane=list", listRow, 50)
	t.get("Unread, the next page", t.following("/unread?pane=list"), listRow, 50)
	t.get("Today", "/today?pane=list", "Today", 1)
	t.get("Starred", "/starred?pane=list", listRow, 50)
	t.get("All", "/all?pane=list", listRow, 50)
	t.get("a folder", "/folder?pane=list&"+folder, listRow, 50)
	t.get("a folder, the next page", t.following("/folder?pane=list&"+folder), listRow, 50)
	t.get("a feed", feed+"?pane=list", listRow, 50)
	t.get("a tag", "/tag?pane=list&name=kept", listRow, 50)
	t.get("an entry", "/unread?pane=entry&entry="+t.items[0], "<article", 1)
	t.searches("/all?pane=list&q=", listRow, 10)
	t.search("search by date, as a saved one", "/all?pane=list&order=date&q=", t.Words.Common, listRow, 10)
	t.search("search, the tenth page", "/all?pane=rows&offset=450&q=", t.Words.Common, listRow, 0)
	t.search("search in a folder", "/folder?pane=list&"+folder+"&q=", t.Words.Middling, listRow, 0)
	t.search("search in the unread", "/all?pane=list&q=is:unread+", t.Words.Middling, listRow, 10)

	entry := "/entry/" + t.items[0]
	t.time("mark an entry", func() { t.Ask(entry+"/mark", url.Values{"mark": {"read"}}) }, func() { t.Ask(entry+"/mark", url.Values{"mark": {"unread"}}) })
	t.time("tag an entry", func() { t.Ask(entry+"/tags", url.Values{"tags": {"kept"}}) }, nil)
	var notice struct{ Undo string }
	t.time("mark a feed read",
		func() {
			rig.Must(json.Unmarshal([]byte(t.Ask(feed, url.Values{"before": {"999999999999"}})), &notice))
		},
		func() { t.Ask("/undo", url.Values{"token": {notice.Undo}}) }).rows = len(t.unreadInFeed())

	t.get("health", "/health", `class="chart"`, 20)
	t.get("health, the failing", "/health?show=failing", "Failing", 1)
	t.get("health, the quiet", "/health?show=quiet", "Quiet", 1)
	t.get("a feed's settings", feed+"/settings", `class="chart"`, 1)
	t.get("a folder's settings", "/folder/settings?"+folder, "<form", 1)
	for _, page := range []string{"subscribe", "rules", "publishing", "settings", "transfer", "accounts"} {
		t.get(page, "/"+page, "<form", 1)
	}
	t.get("export the feeds", "/transfer/feeds.opml", "xmlUrl", t.Feeds).rows = t.Feeds
	t.get("export the stars", "/transfer/marks.jsonl.gz?only=starred", "\x1f\x8b", 1)
}

// following returns the address of a list's next page, or its own if it has none.
func (t *Tour) following(path string) string {
	next := regexp.MustCompile(`id="following"><a href="([^"]+)"`).FindStringSubmatch(t.Ask(path, nil))
	if next == nil {
		return path
	}
	return html.UnescapeString(next[1]) + "&pane=rows"
}
