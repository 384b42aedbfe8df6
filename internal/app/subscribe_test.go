package app_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

// harvesting returns the operator of a running server, and a site whose /feed
// has one more entry at each request.
func harvesting(t *testing.T, config store.Config) (*app.User, string) {
	var requests atomic.Int32
	mux := http.NewServeMux()
	mux.Handle("/old", http.RedirectHandler("/feed", http.StatusMovedPermanently))
	mux.HandleFunc("/feed", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "<rss><channel><title>Site</title><item><title>%d</title><link>https://example.org/%[1]d</link></item></channel></rss>", requests.Add(1))
	})
	mux.HandleFunc("/cut/{whole}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<rss><channel><title>Cut</title>", strings.Repeat("<item><title>Whole</title></item>", strings.Count(r.PathValue("whole"), "one")), "<item><title>Ha")
	})
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)
	s := storetest.Open(t, config)
	client := fetch.New(fetch.Options{Offline: true, AllowNets: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}})
	var running sync.WaitGroup
	running.Go(func() { harvest.New(s, client, harvest.Config{}).Run(t.Context()) })
	t.Cleanup(running.Wait)
	user, err := app.New(s, client).SetUp(t.Context(), "", "")
	if err != nil {
		t.Fatal(err)
	}
	return user, site.URL
}

func planFor(url string) store.Plan { return store.Plan{Origin: store.Origin{URL: url}} }

func TestAFeedThatIsCutOffIsFollowedIfItHasAWholeEntry(t *testing.T) {
	u, site := harvesting(t, storetest.SQLite(t))
	if sub, err := u.Subscribe(t.Context(), planFor(site+"/cut/one")); err != nil || sub.Unread != 1 || !strings.Contains(sub.Source.Failure, "cut off") {
		t.Errorf("got %+v, %v", sub, err)
	}
	if _, err := u.Subscribe(t.Context(), planFor(site+"/cut/zero")); !errors.Is(err, fault.Unreadable) {
		t.Errorf("with no whole entry: %v", err)
	}
}

func TestSubscribeWaitsForEntriesOrAddsNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		u, site := harvesting(t, config)
		sub, err := u.Subscribe(t.Context(), planFor(" <"+strings.ToUpper(site)+"/feed#top> "))
		if err != nil || sub.Title() != "Site" || sub.Unread != 1 || sub.Source.URL != site+"/feed" {
			t.Fatalf("got %+v, %v", sub, err)
		}
		if sub, err = u.RefreshNow(t.Context(), sub.ID); err != nil || sub.Unread != 2 {
			t.Errorf("after a refresh: %+v, %v", sub, err)
		}
		withCookie, inFolder := planFor(site+"/other"), planFor(site+"/other")
		withCookie.Cookie, inFolder.Folder.ID = "a\r\nX-Injected: b", 999
		for _, tt := range []struct {
			plan store.Plan
			want fault.Kind
		}{
			{planFor(site + "/feed"), fault.Conflict},
			{planFor(site + "/old"), fault.Unreadable},
			{planFor(site + "/missing"), fault.Unreadable},
			{planFor(""), fault.Invalid},
			{planFor("file:///" + t.TempDir()), fault.Invalid},
			{withCookie, fault.Invalid},
			{inFolder, fault.Invalid},
		} {
			if _, err := u.Subscribe(t.Context(), tt.plan); !errors.Is(err, tt.want) {
				t.Errorf("%+v: got %v, want %v", tt.plan, err, tt.want)
			}
		}
		if all, err := u.Subscriptions(t.Context(), store.Scope{}); err != nil || len(all) != 1 {
			t.Errorf("left with %+v, %v", all, err)
		}
	})
}

func TestSubscribeAllPassesOverBadPlans(t *testing.T) {
	u, site := harvesting(t, storetest.SQLite(t))
	got, err := u.SubscribeAll(t.Context(), []store.Plan{planFor("gopher://example.org"), planFor(site + "/feed"), planFor(site + "/feed")})
	if err != nil || !errors.Is(got[0].Err, fault.Invalid) || got[1].ID == 0 || got[1].Existed || got[2].Added != (store.Added{ID: got[1].ID, Existed: true}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestWhatAnAccountSuppliesIsSanitized(t *testing.T) {
	u, site := harvesting(t, storetest.SQLite(t))
	sub, err := u.Subscribe(t.Context(), planFor(site+"/feed"))
	if err != nil {
		t.Fatal(err)
	}
	entry := feed.Entry{Title: "Imported", Link: "javascript:run()", Content: "<b onclick=run()>one</b>"}
	added, err := u.ImportEntries(t.Context(), sub.ID, []app.MarkedEntry{{Entry: entry, Starred: true}})
	if err != nil {
		t.Fatal(err)
	}
	item, err := u.Rewrite(t.Context(), added[0].ID, new("Renamed"), nil)
	if err != nil || item.Title != "Renamed" || item.Link != "" || item.HTML != "<b>one</b>" || !item.Starred || item.Unread {
		t.Errorf("got %+v, %v", item, err)
	}
	if item, err = u.Rewrite(t.Context(), item.ID, nil, new("two<script>run()</script>")); err != nil || item.HTML != "two" {
		t.Errorf("got %+v, %v", item, err)
	}
}

func TestAHostTooLongToIndexSpoilsNoImport(t *testing.T) {
	u, site := harvesting(t, storetest.Postgres(t))
	var host strings.Builder
	for range 200 {
		host.WriteString(rand.Text()) // which does not compress
	}
	got, err := u.SubscribeAll(t.Context(), []store.Plan{planFor("https://" + host.String() + ".example.org/"), planFor(site + "/feed")})
	if err != nil || !errors.Is(got[0].Err, fault.Invalid) || got[1].ID == 0 {
		t.Errorf("got %.200v, %v", got, err)
	}
}
