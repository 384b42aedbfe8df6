package tour

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

const (
	api, label  = "/reader/api/0/", "user/-/label/"
	readingList = "user/-/state/com.google/reading-list"
	read        = "user/-/state/com.google/read"
	starred     = "user/-/state/com.google/starred"
)

// GoogleReader times every call of that API.
func (t *Tour) GoogleReader() {
	t.part = "The Google Reader API"
	const ids, contents = api + "stream/items/ids?n=1000&s=", api + "stream/contents?n=50&s="
	const id, item = `"id":`, `"crawlTimeMsec"`
	feed, folder := fmt.Sprint("feed/", t.Feed), label+url.QueryEscape(t.folderTitle)
	t.time("ClientLogin", func() { t.Ask("/accounts/ClientLogin", url.Values{"Email": {t.User}, "Passwd": {t.Key}}) }, nil)
	t.get("token", api+"token", t.Key, 1)
	t.get("user-info", api+"user-info", "userId", 1)
	t.get("tag/list", api+"tag/list", "label", 1)
	t.get("subscription/list", api+"subscription/list", "htmlUrl", t.Feeds).rows = t.Feeds
	t.get("subscription/export", api+"subscription/export", "xmlUrl", t.Feeds).rows = t.Feeds
	t.get("unread-count", api+"unread-count", "count", t.Feeds).rows = t.Feeds
	t.get("ids, unread", ids+readingList+"&xt="+read, id, 1000)
	t.get("ids, read", ids+read, id, 0)
	t.get("ids, starred", ids+starred, id, len(t.items))
	t.get("ids, since a time", ids+readingList+"&ot=1", id, 1000)
	t.get("ids, a label", ids+folder, id, 1000)
	t.get("stream/contents", contents+readingList, item, 50)
	t.get("stream/contents, a feed", contents+feed, item, 50)
	t.get("stream/contents, a label", contents+folder, item, 50)
	t.get("stream/contents, a label since a time", contents+folder+"&ot=1", item, 50)
	t.get("stream/contents, a label, oldest first", contents+folder+"&r=o", item, 50)
	t.get("stream/contents/STREAM", api+"stream/contents/"+feed+"?n=50", item, 50)
	t.get("items/contents, one", api+"stream/items/contents?i="+t.items[0], item, 1)
	t.time("items/contents, 150", func() { t.Ask(api+"stream/items/contents", url.Values{"i": t.items}) }, nil)
	t.time("edit-tag, 150", func() { t.tag(t.items, "a", read) }, func() { t.tag(t.items, "r", read) })
	unread := t.unreadInFeed()
	t.time("mark-all-as-read, a feed", func() { t.Ask(api+"mark-all-as-read", url.Values{"s": {feed}}) }, func() { t.tag(unread, "r", read) }).rows = len(unread)

	rename := func(from, to string) { t.Ask(api+"rename-tag", url.Values{"s": {label + from}, "dest": {label + to}}) }
	t.time("rename-tag", func() { rename(t.folderTitle, "renamed") }, func() { rename("renamed", t.folderTitle) })
	t.time("disable-tag", func() { t.Ask(api+"disable-tag", url.Values{"s": {label + "kept"}}) }, func() { t.tag(t.items, "a", label+"kept") })
	t.time("subscription/edit", func() { t.Ask(api+"subscription/edit", url.Values{"ac": {"edit"}, "s": {feed}, "t": {"Retitled"}}) }, nil)
	address := t.Spare()
	add := func() { t.Ask(api+"subscription/quickadd", url.Values{"quickadd": {address}}) }
	remove := func() {
		t.Ask(api+"subscription/edit", url.Values{"ac": {"unsubscribe"}, "s": {"feed/" + address}})
		address = t.Spare()
	}
	t.time("subscription/quickadd", add, remove)
	t.time("subscription/import, one feed", func() { t.Do("POST "+api+"subscription/import", OPML("All", address)) }, remove)
	add()
	t.time("unsubscribe", remove, add)
	remove()
}

// OPML lists feeds in a folder.
func OPML(folder string, addresses ...string) string {
	return `<opml version="2.0"><body><outline text="` + folder + `"><outline xmlUrl="` +
		strings.Join(addresses, `"/><outline xmlUrl="`) + `"/></outline></body></opml>`
}

func (t *Tour) ids(stream string, n int) (ids []string) {
	var reply struct{ ItemRefs []struct{ ID string } }
	rig.Must(json.Unmarshal([]byte(t.Ask(fmt.Sprint(api, "stream/items/ids?n=", n, "&s=", stream), nil)), &reply))
	for _, ref := range reply.ItemRefs {
		ids = append(ids, ref.ID)
	}
	return ids
}

func (t *Tour) unreadInFeed() []string {
	return t.ids(fmt.Sprint("feed/", t.Feed, "&xt=", read), 100_000)
}

// tag adds a state or a label with "a", and removes it with "r".
func (t *Tour) tag(items []string, change, name string) {
	for some := range slices.Chunk(items, 5000) {
		t.Ask(api+"edit-tag", url.Values{"i": some, change: {name}})
	}
}
