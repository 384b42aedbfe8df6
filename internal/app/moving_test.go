package app_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

// Another Sheaf stands in for Miniflux, whose API it serves.
func TestMoveInKeepsMarksAndRepeatsNothing(t *testing.T) {
	ctx, origin := t.Context(), webtest.NewOrigin(t)
	old := webtest.Start(t, storetest.SQLite(t))
	old.Harvest(t)
	theirs := old.Account(t, "desk")
	const listed = 300 // more than a page
	for i := range listed {
		origin.Publish("news", fmt.Sprint("Number ", i))
	}
	sub := webtest.Subscribe(t, theirs, origin.Publish("news"), "Town")
	_, token, err := theirs.CreateKey(ctx, "move")
	_, readErr := theirs.MarkAll(ctx, store.Filter{Before: webtest.Date(100)}, store.MarkRead)
	last, findErr := theirs.Rank(ctx, store.Search{Text: `tag:"Number 299"`})
	if findErr != nil {
		t.Fatal(findErr)
	}
	_, starErr := theirs.Mark(ctx, last.IDs, store.Star)
	_, oldErr := theirs.ImportEntries(ctx, sub.ID, []app.MarkedEntry{{Entry: feed.Entry{Title: "Long gone", Link: origin.URL + "/gone"}, Starred: true}})
	if err := errors.Join(err, readErr, starErr, oldErr); err != nil {
		t.Fatal(err)
	}

	storetest.Each(t, func(t *testing.T, config store.Config) {
		server := webtest.Start(t, config)
		u := server.Account(t, "desk")
		for _, from := range []app.Miniflux{
			{URL: old.URL + "/", Key: token},
			{URL: strings.Replace(old.URL, "//", "//desk:"+strings.ReplaceAll(webtest.Password, " ", "%20")+"@", 1) + "/v1"},
		} {
			if report, err := u.MoveIn(ctx, from); err != nil || report.Entries != listed+1 || report.Read != 101 || report.Starred != 2 {
				t.Fatalf("the report is %+v, %v", report, err)
			}
		}
		server.Harvest(t)
		moved, err := u.RefreshNow(ctx, 1)
		starred, _ := u.Total(ctx, store.Filter{Starred: new(true)})
		if err != nil || moved.Source.SucceededAt.IsZero() || moved.Folder.Title != "Town" || moved.Count != (store.Count{Unread: 200, Total: listed + 1}) || starred != 2 {
			t.Errorf("after a harvest: %+v with %d stars, %v", moved, starred, err)
		}
	})
}

func TestMoveInRecognizesAnEntryWithNoLinkByItsHash(t *testing.T) {
	old := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch site := "http://" + r.Host; r.URL.Path {
		case "/notes.xml":
			fmt.Fprint(w, `<rss><channel><item><guid isPermaLink="false">n1</guid><description>A note</description></item></channel></rss>`)
		case "/v1/feeds":
			fmt.Fprintf(w, `[{"id": 1, "feed_url": "%s/notes.xml", "site_url": %[1]q}]`, site)
		default:
			fmt.Fprintf(w, `{"entries": [{"id": 1, "hash": "%x", "url": %q, "title": "A note", "status": "read"}]}`, sha256.Sum256([]byte("n1")), site)
		}
	}))
	defer old.Close()
	server := webtest.Start(t, storetest.SQLite(t))
	server.Harvest(t)
	u := server.Account(t, "desk")
	if _, err := u.MoveIn(t.Context(), app.Miniflux{URL: old.URL}); err != nil {
		t.Fatal(err)
	}
	if sub, err := u.RefreshNow(t.Context(), 1); err != nil || sub.Count != (store.Count{Total: 1}) {
		t.Errorf("got %+v, %v; want one entry, read", sub.Count, err)
	}
}

func TestMoveInSaysWhyItCannot(t *testing.T) {
	server := webtest.Start(t, storetest.SQLite(t))
	u := server.Account(t, "desk")
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in") }))
	defer page.Close()
	for address, want := range map[string]string{server.URL: "refuses the key", page.URL: "does not answer as Miniflux does"} {
		_, err := u.MoveIn(t.Context(), app.Miniflux{URL: address, Key: "wrong"})
		if !errors.Is(err, fault.Unreadable) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
