package main

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"os"
	"regexp"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/sheaf-feeds/sheaf/bench/internal/origin"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

const googleReader, googleState = "/reader/api/0/", "user/-/state/com.google/"

// A visit is a page of the reader or a call of the Google Reader API, and its median time in milliseconds.
type visit struct {
	name   string
	median float64
}

// A tour times visits. It leaves every entry unread, as the loader expects.
type tour struct {
	*rig.Visitor
	visits []visit
	// The account's first folder and feed, and its newest items.
	folder, feed string
	items        []string
}

func (b *bench) tour() []visit {
	t := &tour{Visitor: b.SignIn()}
	var feed struct{ Category struct{ Title string } }
	b.Call("GET", "/v1/feeds/1", "", &feed)
	t.folder, t.feed = feed.Category.Title, "1"
	var ids struct{ ItemRefs []struct{ ID string } }
	rig.Must(json.Unmarshal([]byte(t.Ask(googleReader+"stream/items/ids?output=json&n=150&s="+googleState+"reading-list", nil)), &ids))
	for _, ref := range ids.ItemRefs {
		t.items = append(t.items, ref.ID)
	}
	t.Ask(googleReader+"edit-tag", url.Values{"i": t.items, "a": {googleState + "starred"}})
	for _, id := range t.items[:50] {
		t.Ask("/entry/"+id+"/tags", url.Values{"tags": {"kept"}})
	}
	t.pages()
	t.calls()
	return t.visits
}

// time repeats a visit 41 times, or for a second.
func (t *tour) time(name string, once func()) {
	var times rig.Times
	for began := time.Now(); len(times) < 41 && (len(times) < 5 || time.Since(began) < time.Second); {
		times = append(times, rig.Time(once))
	}
	t.visits = append(t.visits, visit{name, times.Percentile(50)})
}

// get times a path, whose answer must hold a text at least so many times.
func (t *tour) get(name, path, text string, least int) {
	found := strings.Count(t.Ask(path, nil), text)
	rig.Check(found >= least, "%s has %q %d times, want %d", name, text, found, least)
	t.time(name, func() { t.Ask(path, nil) })
}

func (t *tour) pages() {
	const row = "<li data-id="
	entry := "/entry/" + t.items[0]
	next := regexp.MustCompile(`id="following"><a href="([^"]+)"`).FindStringSubmatch(t.Ask("/unread?pane=list", nil))
	rig.Check(next != nil, "the unread list has no next page")
	t.get("Unread", "/unread?pane=list", row, 50)
	t.get("its next page", html.UnescapeString(next[1])+"&pane=rows", row, 50)
	t.get("Today", "/today?pane=list", "Today", 1)
	t.get("Starred", "/starred?pane=list", row, 50)
	t.get("All", "/all?pane=list", row, 50)
	t.get("a folder", "/folder?pane=list&name="+url.QueryEscape(t.folder), row, 50)
	t.get("a feed", "/feed/"+t.feed+"?pane=list", row, 50)
	t.get("a tag", "/tag?pane=list&name=kept", row, 50)
	t.get("search, a rare word", "/all?pane=list&q="+origin.Word(origin.RareRank), row, 1)
	t.get("search, a common word", "/all?pane=list&q="+origin.Word(origin.CommonRank), row, 50)
	t.get("an entry", "/unread?pane=entry&entry="+t.items[0], "<article", 1)
	t.time("mark it read and unread", func() {
		t.Ask(entry+"/mark", url.Values{"mark": {"read"}})
		t.Ask(entry+"/mark", url.Values{"mark": {"unread"}})
	})
	t.time("mark a feed read, and undo", func() {
		var notice struct{ Undo string }
		rig.Must(json.Unmarshal([]byte(t.Ask("/feed/"+t.feed, url.Values{"before": {"999999999999"}})), &notice))
		t.Ask("/undo", url.Values{"token": {notice.Undo}})
	})
	t.get("the sources", "/sources", "data-folder", 1)
	t.get("the whole page", "/unread", row, 50)
	t.get("health", "/health", `class="chart"`, 20)
	t.get("a feed's settings", "/feed/"+t.feed+"/settings", `class="chart"`, 1)
	for _, page := range []string{"subscribe", "rules", "settings", "transfer", "accounts"} {
		t.get(page, "/"+page, "<form", 1)
	}
}

func (t *tour) calls() {
	const ids, list = googleReader + "stream/items/ids?output=json&n=1000&s=", googleState + "reading-list"
	const id, item = `"id":`, `"crawlTimeMsec"`
	t.get("user-info", googleReader+"user-info", "userId", 1)
	t.get("tag/list", googleReader+"tag/list?output=json", "label", 1)
	t.get("subscription/list", googleReader+"subscription/list?output=json", "htmlUrl", 20)
	t.get("unread-count", googleReader+"unread-count?output=json", "count", 20)
	t.get("ids, unread", ids+list+"&xt="+googleState+"read", id, 1000)
	t.get("ids, since a time", ids+list+"&ot=1", id, 1000)
	t.get("ids, starred", ids+googleState+"starred", id, len(t.items))
	t.get("stream/contents", googleReader+"stream/contents?n=50", item, 50)
	t.get("stream/contents, a feed", googleReader+"stream/contents/feed%2F"+t.feed+"?n=50", item, 50)
	t.get("stream/contents, a label", googleReader+"stream/contents?n=50&s="+url.QueryEscape("user/-/label/"+t.folder), item, 50)
	t.time("items/contents, 150", func() { t.Ask(googleReader+"stream/items/contents?output=json", url.Values{"i": t.items}) })
	t.time("edit-tag, 150 read and unread", func() {
		t.Ask(googleReader+"edit-tag", url.Values{"i": t.items, "a": {googleState + "read"}})
		t.Ask(googleReader+"edit-tag", url.Values{"i": t.items, "r": {googleState + "read"}})
	})
}

func printTours(first, last []visit) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "the reader and the Google Reader API, median ms\tafter a tenth\tat the end\ttimes")
	for i, v := range first {
		fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%.1f\n", v.name, v.median, last[i].median, last[i].median/v.median)
	}
	rig.Must(table.Flush())
}
