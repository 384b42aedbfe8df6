package harvest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// begin subscribes to a first version of /feed.
func (r *rig) begin(document string) int64 {
	r.site.serve("/feed", document)
	return r.subscribe("/feed")
}

func TestAnEntryKeepsItsMarksThroughEveryKindOfEdit(t *testing.T) {
	each(t, func(r *rig) {
		r.begin(rss(itemWith("1", "http://example.org/a", "first", 1), item("other", 2)))
		r.mark("first", store.MarkRead, store.Star)
		id := r.items(r.user)[0].ID
		for _, tt := range []struct{ id, link, title string }{
			{"1", "http://example.org/b", "same id"},
			{"2", "https://www.example.org/b/", "same link"},
			{"3", "https://example.net/c", "same link"}, // and the same title and date
			{"", "https://example.net/c", "no id"},
		} {
			r.publish(rss(itemWith(tt.id, tt.link, tt.title, 1), item("other", 2)))
			r.shows(tt.title+"*", "other!")
			r.same([]any{r.items(r.user)[0].ID, r.items(r.user)[0].Link}, []any{id, tt.link})
		}
	})
}

func TestDistinctEntriesAllStay(t *testing.T) {
	each(t, func(r *rig) {
		const home = "https://example.org/"
		bare := func(text string) string { return "<item><description>" + text + "</description></item>" }
		r.begin(rss(bare("y"), bare("z"), itemWith("same", home, "b", 2), itemWith("same", home, "c", 3), itemWith("same", home, "c", 3)))
		r.publish(rss(bare("x"), bare("y"), itemWith("same", home, "a", 1), itemWith("same", home, "b", 2)))
		r.shows("x!", "y!", "z!", "a!", "b!", "c!")
	})
}

func TestAnEntryIsKnownAfterALongHistory(t *testing.T) {
	each(t, func(r *rig) {
		var history []string
		for i := range 2500 { // more than one commit, and more than is held in memory
			history = append(history, item(fmt.Sprint("post", i), i), strings.Repeat(" ", 100))
		}
		r.begin(rss(history...))
		r.publish(rss(item("new", 0)))
		r.publish(rss(item("post2000", 2000), itemWith("changed", "https://example.org/post2001", "edited", 2001)))
		items := r.items(r.user)
		r.same([]any{len(items), items[2002].Title, r.harvester.Stats.Entries.Load()}, []any{2501, "edited", int64(2502)})
	})
}

func TestRetentionIsOptInAndFinal(t *testing.T) {
	each(t, func(r *rig) {
		all := rss(item("listed", 1), item("starred", 2), item("old", 3))
		r.begin(all)
		r.mark("starred", store.Star)
		r.publish(rss(item("listed", 1)))
		r.after(1000 * 24 * time.Hour)
		r.shows("listed!", "starred!*", "old!")

		r.harvester = harvest.New(r.store, fetch.New(r.options), harvest.Config{Retain: 30 * 24 * time.Hour})
		r.after(0)
		r.shows("listed!", "starred!*")
		r.publish(all)
		r.publish(strings.Replace(all, "<title>old", "<title>edited", 1))
		r.shows("listed!", "starred!*")
	})
}

func TestAFutureDateDoesNotPinAnEntry(t *testing.T) {
	each(t, func(r *rig) {
		r.begin(rss(item("future", -9000)))
		r.publish(rss(itemWith("future", "", "future, edited", -9001), item("next", -5)))
		r.shows("next!", "future, edited!")
	})
}

func TestTombstonesWithdrawAllButStars(t *testing.T) {
	each(t, func(r *rig) {
		r.begin(atom(entry("a", 1), entry("starred", 2), entry("still listed", 3), entry("kept", 4)))
		r.mark("a", store.MarkRead)
		r.mark("starred", store.Star)
		r.publish(atom(entry("still listed", 3), entry("unseen", 5), tombstone("a", 0), tombstone("starred", 0), tombstone("still listed", 0), tombstone("unseen", 0)))
		r.shows("starred!*", "kept!")
		r.publish(atom(tombstone("a", 0), entry("a", -1)))
		r.shows("a", "starred!*", "kept!")
		// The old tombstone does not take it again as it leaves the document.
		r.publish(atom(tombstone("a", 0)))
		r.shows("a", "starred!*", "kept!")
	})
}

func TestACompleteFeedWithdrawsWhatItLacks(t *testing.T) {
	each(t, func(r *rig) {
		r.begin(atom(entry("a", 1), entry("b", 2), entry("starred", 3)))
		r.mark("b", store.MarkRead)
		r.mark("starred", store.Star)
		r.publish(atom(entry("a", 1)))
		r.shows("a!", "b", "starred!*")
		r.publish(atom("<fh:complete/>", entry("a", 1)))
		r.shows("a!", "starred!*")
		r.publish(atom("<fh:complete/>", entry("b", 2)))
		r.shows("b", "starred!*")
	})
}

func TestATruncatedDocumentOnlyAdds(t *testing.T) {
	edited := strings.Replace(entry("a", 2), "<title>a", "<title>edited", 1)
	whole := atom("<fh:complete/>", entry("new", 1), edited, entry("last", 4))
	cut := whole[:strings.LastIndex(whole, "<updated>")]
	for name, headers := range map[string][]string{
		"in the file": {"ETag", `"2"`},
		"on the wire": {"ETag", `"2"`, "Content-Length", fmt.Sprint(len(whole))},
	} {
		t.Run(name, func(t *testing.T) {
			each(t, func(r *rig) {
				id := r.begin(atom(entry("a", 2), entry("b", 3)))
				r.site.answer("/feed", http.StatusOK, cut, headers...)
				r.after(24 * time.Hour)
				r.shows("new!", "a!", "b!")
				r.same(r.source(id).Failures, 1)
				r.site.serve("/feed", whole, "ETag", `"2"`)
				r.after(24 * time.Hour)
				r.shows("new!", "edited!", "last!")
			})
		})
	}
}

func TestWhatIsStoredIsSafeAndComplete(t *testing.T) {
	each(t, func(r *rig) {
		r.begin(atom(`<author><name>News desk</name></author><entry xml:lang="fr"><id>1</id><link href="/posts/1"/>`,
			`<link rel="enclosure" href="a.mp3" type="audio/mpeg"/><link rel="enclosure" href="javascript:run()"/><category term="forêt"/>`,
			`<content type="html">&lt;p onclick="run()">Sans titre&lt;img src="b.png">&lt;script>run()&lt;/script></content></entry>`))
		got := r.items(r.user)[0]
		r.same([]any{got.Title, got.Link, got.Author, got.Language, got.Keywords, len(got.Enclosures), got.Enclosures[0].URL},
			[]any{"Sans titre", r.site.URL + "/posts/1", "News desk", "fr", []string{"forêt"}, 1, r.site.URL + "/a.mp3"})
		if strings.Contains(got.HTML, "run()") || !strings.Contains(got.HTML, r.site.URL+"/posts/b.png") {
			r.Errorf("the HTML is %s", got.HTML)
		}
	})
}
