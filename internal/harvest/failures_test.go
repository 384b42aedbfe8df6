package harvest_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

func TestOnlyAPermanentRedirectToAFeedIsKept(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/feed", rss(item("a", 1)), "ETag", `"1"`)
		r.site.serve("/new", rss(item("a", 1)), "ETag", `"1"`)
		r.site.serve("/parked", "<html><body>For sale", "ETag", `"1"`)
		id := r.subscribe("/feed")
		for _, tt := range []struct {
			status   int
			to, want string
		}{
			{http.StatusFound, "/new", "/feed"},
			{http.StatusTemporaryRedirect, "/new", "/feed"},
			{http.StatusMovedPermanently, "/parked", "/feed"},
			{http.StatusPermanentRedirect, "/new", "/new"},
		} {
			r.site.answer("/feed", tt.status, "", "Location", tt.to)
			r.after(24 * time.Hour)
			r.same(r.source(id).URL, r.site.URL+tt.want)
		}
		r.failsWith(id, "")
		r.shows("a!")
		r.same(r.subscribe("/feed"), id)
	})
}

func TestARedirectOntoAKnownSourceMergesNothing(t *testing.T) {
	each(t, func(r *rig) {
		other, both := r.newUser("other"), r.newUser("both")
		r.site.serve("/feed", rss(item("shared", 2), item("planted", 3)))
		r.site.serve("/target", rss(item("shared", 2)))
		r.add(other, store.Origin{URL: r.site.URL + "/target"})
		r.add(both, store.Origin{URL: r.site.URL + "/target"})
		redundant := r.add(both, store.Origin{URL: r.site.URL + "/feed"})
		id := r.subscribe("/feed")
		r.mark("shared", store.MarkRead)

		r.site.answer("/feed", http.StatusMovedPermanently, "", "Location", "/target")
		r.site.serve("/target", rss(item("new", 1), item("shared", 2)))
		r.refresh()
		r.same(r.source(id).URL, r.site.URL+"/target")
		r.shows("new!", "shared", "planted!")
		r.same([]int{len(r.items(other)), len(r.items(both))}, []int{2, 4})
		r.user = both
		r.failsWith(redundant, "already subscribe")
	})
}

func TestGoneEndsPolling(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/feed", rss(item("a", 1)))
		id := r.subscribe("/feed")
		r.site.answer("/feed", http.StatusGone, "")
		r.after(24 * time.Hour)
		r.after(1000 * 24 * time.Hour)
		r.failsWith(id, "410")
		r.same([]any{r.site.count("/feed"), r.source(id).DueAt}, []any{2, store.Never()})
		r.shows("a!")
	})
}

func TestFailuresBackOffAndNeverGiveUp(t *testing.T) {
	each(t, func(r *rig) {
		r.site.answer("/feed", http.StatusInternalServerError, "")
		id := r.subscribe("/feed")
		for _, least := range []float64{0.5, 1, 2, 4, 8, 16, 21.6, 21.6, 21.6, 21.6} {
			wait := r.source(id).DueAt.Sub(r.clock.Now())
			if wait.Hours() < least || wait.Hours() > least*1.1 {
				r.Errorf("it waits %v, want about %v hours", wait, least)
			}
			r.after(wait)
		}
		r.same(r.source(id).Failures, 11)
		r.publish(rss(item("a", 1)))
		r.same(r.source(id).Failures, 0)
		r.shows("a!")
	})
}

func TestEveryFailureIsPutInWords(t *testing.T) {
	r := newRig(t, storetest.SQLite(t), func(o *fetch.Options, _ *harvest.Config) { o.Timeout, o.MaxBytes = time.Second, 4000 })
	r.site.handle("/slow", func(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() })
	r.site.serve("/large", rss(strings.Repeat(" ", 5000)))
	r.site.serve("/page", "<!doctype html><html><body>Hello")
	r.site.serve("/empty", "")
	r.site.serve("/damaged", "not gzip at all", "Content-Encoding", "gzip")
	r.site.answer("/locked", http.StatusUnauthorized, "")
	r.site.answer("/loop", http.StatusFound, "", "Location", "/loop")
	for path, words := range map[string]string{
		"/slow": "timed out", "/large": "larger than the limit", "/page": "HTML page", "/empty": "empty", "/damaged": "damaged gzip",
		"/locked": "password", "/loop": "loop", "/missing": "check the address",
	} {
		r.failsWith(r.subscribe(path), words)
	}
}

func TestOnlyTheOperatorReachesAPrivateHost(t *testing.T) {
	each(t, func(r *rig) {
		elsewhere := r.newSite()
		r.site.serve("/feed", atom("<icon>"+elsewhere.URL+"/icon</icon>", entry("a", 1)))
		r.site.answer("/away", http.StatusFound, "", "Location", elsewhere.URL+"/feed")
		ids, err := r.user.Follow(r.Context(), []store.Plan{{Origin: store.Origin{URL: r.site.URL + "/feed"}}, {Origin: store.Origin{URL: r.site.URL + "/away"}}})
		r.check(err)
		r.after(0)
		r.shows("a!")
		r.failsWith(ids[1], "--allow-net")

		_, err = r.user.Edit(r.Context(), ids[1], func(p *store.Plan) { p.URL = elsewhere.URL + "/feed" })
		r.check(err)
		r.after(0)
		r.failsWith(ids[1], "--allow-net")

		r.user = r.newUser("other")
		id := r.add(r.user, store.Origin{URL: r.site.URL + "/feed", Options: store.Options{Trusted: true}})
		r.after(0)
		r.failsWith(id, "--allow-net")
		r.shows()
		r.same([]int{r.site.count("/feed"), elsewhere.count("/feed"), elsewhere.count("/icon")}, []int{1, 0, 0})
	}, func(o *fetch.Options, _ *harvest.Config) { o.AllowNets = nil })
}

func TestALocalFileIsWatched(t *testing.T) {
	each(t, func(r *rig) {
		path := filepath.Join(r.TempDir(), "a feed #1 100%.xml")
		write := func(items ...string) {
			r.check(os.WriteFile(path, fmt.Append(nil, rss("<link>https://example.org/</link>", strings.Join(items, ""))), 0o600))
		}
		write(itemWith("a", "/a", "a", 2))
		address, err := harvest.FileURL(path)
		r.check(err)
		ids, err := r.user.Follow(r.Context(), []store.Plan{{Origin: store.Origin{URL: address}}})
		r.check(err)
		r.after(0)
		r.same(r.items(r.user)[0].Link, "https://example.org/a")
		write(item("b", 1), item("a", 2))
		r.after(time.Minute)
		r.shows("b!", "a!")
		r.check(os.Remove(path))
		r.after(time.Minute)
		r.failsWith(ids[0], "no such file")
	})
}
