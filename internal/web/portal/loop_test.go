package portal_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

// Push makes a lap take milliseconds, so what comes back must not go round again.
func TestPortalsMayFollowEachOtherAndThemselves(t *testing.T) {
	t.Parallel()
	sites := map[string][]string{
		"/harbour": {
			"<title>@ moved</title><link>https://harbour.example/@</link><guid>1</guid>",
			`<title>@ no link</title><guid isPermaLink="false">2</guid>`,
			"<title>@ episode 1</title><link>https://harbour.example/</link><guid>tag:harbour.example,2025:1</guid>",
			"<title>@ episode 2, with an id that Atom refuses</title><link>https://harbour.example/</link><guid>urn:x:2</guid>",
			"<title>one id</title><link>https://harbour.example/</link><guid>https://template.example/?p=1</guid>",
			"<title>one id again</title><link>https://harbour.example/</link><guid>https://template.example/?p=1</guid>",
		},
		"/quay": {
			"<title>one id on another site</title><link>https://quay.example/</link><guid>https://template.example/?p=1</guid>",
			"<title>with the same link</title><link>https://quay.example/</link>",
		},
	}
	var version atomic.Value
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		items := "<item>" + strings.Join(sites[r.URL.Path], "</item><item>") + "</item>"
		_, _ = io.WriteString(w, rss("Site", "", strings.ReplaceAll(items, "@", fmt.Sprint(version.Load()))))
	}))
	defer origin.Close()
	version.Store("first")

	clock, config := storetest.NewClock(), storetest.SQLite(t)
	config.Now = clock.Now
	server := webtest.Start(t, config)
	server.Harvest(t)
	owner, sources := server.Account(t, "owner"), []int64{}
	for _, portal := range []struct {
		name    string
		members []string
	}{
		{"a", []string{origin.URL + "/harbour", origin.URL + "/quay"}},
		{"b", []string{server.URL + "/p/a/feed.atom"}},
		{"a", []string{server.URL + "/p/b/feed.rss", server.URL + "/p/a/feed.json"}},
	} {
		for _, address := range portal.members {
			sources = append(sources, webtest.Subscribe(t, owner, address, portal.name).Source.ID)
		}
		if err := owner.EditPortal(t.Context(), must(owner.FolderTitled(t.Context(), portal.name)).ID, func(p *store.Portal) { p.Name = portal.name }); err != nil {
			t.Fatal(err)
		}
	}
	for _, word := range []string{"first", "edited"} {
		version.Store(word)
		for range 3 {
			for _, source := range sources {
				clock.Advance(time.Minute)
				if err := server.Store.Request(t.Context(), []int64{source}); err != nil {
					t.Fatal(err)
				}
				if err := server.Store.Await(t.Context(), source); err != nil {
					t.Fatal(err)
				}
			}
		}
		want := []string{
			word + " episode 1", word + " episode 2, with an id that Atom refuses", word + " moved", word + " no link",
			"one id", "one id again", "one id on another site", "with the same link",
		}
		for _, name := range []string{"a", "b"} {
			var titles []string
			for _, e := range must(sheaf.Parse(strings.NewReader(server.Client(t).Get("/p/" + name + "/feed.atom").Body))).Entries {
				titles = append(titles, e.Title)
			}
			slices.Sort(titles)
			same(t, "the portal "+name, titles, want)
		}
	}
}

func TestASharedSearchDoesNotPassOnItsOwnEcho(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t, storetest.SQLite(t))
	server.Harvest(t)
	owner := server.Account(t, "owner")
	webtest.Subscribe(t, owner, webtest.NewOrigin(t).Publish("news", "tide"), "")
	saved := must(owner.SaveSearch(t.Context(), store.SavedSearch{Title: "Water", Query: "tide"}))
	path := "/s/" + must(owner.AddShare(t.Context(), saved.ID)) + "/feed.atom"
	same(t, "what came back", webtest.Subscribe(t, owner, server.URL+path, "").Total, 1)
	same(t, "what is shared", strings.Count(server.Client(t).Get(path).Body, "<entry"), 1)
}
