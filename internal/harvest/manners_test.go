package harvest_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

func TestValidatorsGoBackExactlyOnceTheBodyIsStored(t *testing.T) {
	each(t, func(r *rig) {
		const etag, modified = "W/\"caf\xe9\"", "yesterday, about noon"
		sent := func() []string {
			r.after(24 * time.Hour)
			return []string{r.site.last("/feed").Get("If-None-Match"), r.site.last("/feed").Get("If-Modified-Since")}
		}
		r.site.serve("/feed", rss(item("a", 1)), "ETag", etag, "Last-Modified", modified)
		r.subscribe("/feed")
		r.same(sent(), []string{etag, modified})
		r.same(sent(), []string{etag, modified})
		r.same(r.site.last("/feed").Get("User-Agent"), fetch.UserAgent)

		r.site.serve("/feed", "<html><body>Sorry", "ETag", `"broken"`)
		sent()
		r.site.serve("/feed", rss(item("a", 1)), "ETag", `"same body"`)
		r.same(sent(), []string{etag, modified})
		r.site.serve("/feed", rss(item("a", 1), item("b", 2)))
		r.same(sent(), []string{`"same body"`, ""})
		r.same(sent(), []string{"", ""})
		r.same(r.harvester.Stats.Entries.Load(), int64(2)) // an unchanged entry costs no write
	})
}

func TestAKnownBodyIsNotParsed(t *testing.T) {
	each(t, func(r *rig) {
		document := rss(item("caf\xe9", 1))
		r.site.serve("/feed", document, "Content-Type", "text/xml; charset=iso-8859-1")
		r.subscribe("/feed")
		r.publish(document) // parsed again, it would be taken for UTF-8
		r.shows("café!")
	})
}

func TestCompressedBodies(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	var packed bytes.Buffer
	z, err := zstd.NewWriter(&packed)
	r.check(err)
	for age, tt := range []struct {
		encoding string
		writer   io.WriteCloser
	}{{"gzip", gzip.NewWriter(&packed)}, {"br", brotli.NewWriter(&packed)}, {"zstd", z}} {
		packed.Reset()
		_, err := io.WriteString(tt.writer, rss(item(tt.encoding, age)))
		r.check(err)
		r.check(tt.writer.Close())
		r.site.serve("/"+tt.encoding, packed.String(), "Content-Encoding", tt.encoding)
		r.subscribe("/" + tt.encoding)
	}
	r.shows("gzip!", "br!", "zstd!")
}

func TestCredentialsStayWithTheirHost(t *testing.T) {
	each(t, func(r *rig) {
		elsewhere := r.newSite()
		elsewhere.serve("/feed", rss(item("a", 1)))
		r.site.answer("/feed", http.StatusMovedPermanently, "", "Location", elsewhere.URL+"/feed")
		id := r.add(r.user, store.Origin{URL: strings.Replace(r.site.URL, "//", "//desk:secret@", 1) + "/feed", Options: store.Options{Cookie: "member=1"}})
		r.after(0)
		r.after(24 * time.Hour)
		secrets := func(h http.Header) string { return h.Get("Authorization") + h.Get("Cookie") }
		r.same(secrets(r.site.last("/feed")), "Basic ZGVzazpzZWNyZXQ=member=1")
		r.same(secrets(elsewhere.last("/feed"))+secrets(r.site.last("/favicon.ico")), "")
		r.same(r.source(id).URL, r.site.URL+"/feed")
		r.shows("a!")
	})
}

func TestPollingFollowsTheSourceAndItsPublisher(t *testing.T) {
	const hour = time.Hour
	busy := item("a", 0) + item("b", 1) + item("c", 2)
	for _, tt := range []struct {
		name, document string
		headers        []string
		from, to       time.Duration
	}{
		{"hourly entries", rss(busy), nil, hour / 2, 33 * time.Minute},
		{"daily entries", rss(item("a", 5), item("b", 29), item("c", 53), item("stray", 90000)), nil, 6 * hour, 7 * hour},
		{"long silent", rss(item("a", 9000), item("b", 9001)), nil, 21 * hour, 24 * hour},
		{"ttl", rss("<ttl>180</ttl>", busy), nil, 3 * hour, 4 * hour},
		{"ttl of a year", rss("<ttl>525600</ttl>", busy), nil, 24 * hour, 24 * hour},
		{"sy", rss("<sy:updatePeriod>daily</sy:updatePeriod><sy:updateFrequency>4</sy:updateFrequency>", busy), nil, 6 * hour, 7 * hour},
		{"Cache-Control", rss(busy), []string{"Cache-Control", "max-age=7200"}, 2 * hour, 3 * hour},
		{"Expires", rss(busy), []string{"Expires", "Mon, 02 Mar 2026 17:00:00 GMT"}, 5 * hour, 6 * hour},
		{"skipHours", rss("<skipHours><hour>12</hour><hour>13</hour></skipHours>", busy), nil, 2 * hour, 3 * hour},
		{"skipDays", rss("<skipDays><day>Monday</day><day>Tuesday</day></skipDays>", busy), nil, 36 * hour, 37 * hour},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, storetest.SQLite(t))
			r.site.serve("/feed", tt.document, tt.headers...)
			r.subscribe("/feed")
			r.after(tt.from - time.Second)
			r.same(r.site.count("/feed"), 1)
			r.after(tt.to - tt.from + time.Second)
			r.same(r.site.count("/feed"), 2)
		})
	}
}

func TestRefreshesAreJoinedAndRationed(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/feed", rss(item("a", 1)))
		r.add(r.user, store.Origin{URL: r.site.URL + "/feed"})
		r.refresh()
		r.same(r.site.count("/feed"), 1)
		for range 9 {
			r.refresh()
		}
		r.after(59 * time.Second)
		r.same(r.site.count("/feed"), 5)
		r.after(time.Second)
		r.refresh()
		r.same(r.site.count("/feed"), 6)
		r.after(time.Minute)
		r.after(time.Minute)
		r.same(r.site.count("/feed"), 7)
	})
}

func TestRetryAfterBindsEveryone(t *testing.T) {
	for _, tt := range []struct {
		name, retryAfter string
		status           int
		pause            time.Duration
		neighbour        int // requests for another source of the host meanwhile
	}{
		{"429 in seconds", "7200", http.StatusTooManyRequests, 2 * time.Hour, 0},
		{"429 for a year", "31536000", http.StatusTooManyRequests, 24 * time.Hour, 0},
		{"503 as a date", "Mon, 02 Mar 2026 12:10:00 GMT", http.StatusServiceUnavailable, 10 * time.Minute, 1},
	} {
		t.Run(tt.name, func(t *testing.T) {
			each(t, func(r *rig) {
				r.site.answer("/feed", tt.status, "", "Retry-After", tt.retryAfter)
				r.site.serve("/neighbour", rss())
				id := r.subscribe("/feed")
				r.failsWith(id, "asks to be left alone")
				// Another node, whose client has seen no refusal.
				r.harvester = harvest.New(r.store, fetch.New(r.options), harvest.Config{})
				r.site.serve("/feed", rss(item("a", 1)))
				r.add(r.newUser("other"), store.Origin{URL: r.site.URL + "/feed"})
				r.refresh()
				r.subscribe("/neighbour")
				r.after(tt.pause - time.Second)
				r.same([]int{r.site.count("/feed"), r.site.count("/neighbour")}, []int{1, tt.neighbour})
				r.after(time.Second)
				r.shows("a!")
				r.same(r.site.count("/neighbour"), 1)
			})
		})
	}
}

func TestSlowHostsGetTwoRequestsAndHoldUpNobody(t *testing.T) {
	each(t, func(r *rig) {
		var waiting atomic.Int32
		release := make(chan struct{})
		for range 2 {
			slow := r.newSite()
			slow.handle("/feed", func(http.ResponseWriter, *http.Request) { waiting.Add(1); <-release })
			for i := range 20 {
				r.add(r.user, store.Origin{URL: fmt.Sprint(slow.URL, "/feed?", i)})
			}
		}
		defer r.start()()
		defer close(release)
		for waiting.Load() < 4 { // which is every worker
			time.Sleep(time.Millisecond)
		}
		r.site.serve("/feed", rss(item("a", 1)))
		_, err := r.user.Subscribe(r.Context(), store.Plan{Origin: store.Origin{URL: r.site.URL + "/feed"}})
		r.check(err)
		r.shows("a!")
		r.same(waiting.Load(), int32(4))
	}, func(_ *fetch.Options, c *harvest.Config) { c.Workers = 4 })
}

// start runs the harvester until stop is called.
func (r *rig) start() (stop func()) {
	ctx, cancel := context.WithCancel(r.Context())
	var running sync.WaitGroup
	running.Go(func() { r.harvester.Run(ctx) })
	return func() { cancel(); running.Wait() }
}

func TestIconsAreFetchedOnceASiteAfterItsEntries(t *testing.T) {
	each(t, func(r *rig) {
		const gif = "GIF89a and so on"
		var storedFirst atomic.Bool
		r.site.handle("/favicon.ico", func(w http.ResponseWriter, req *http.Request) {
			n, err := r.user.CountIn(req.Context(), store.Scope{})
			storedFirst.Store(err == nil && n.Total > 0)
			fmt.Fprint(w, gif)
		})
		r.site.serve("/script.svg", `<svg xmlns="http://www.w3.org/2000/svg"><script/></svg>`, "Content-Type", "image/png")
		r.site.serve("/one", rss(item("a", 1)))
		r.site.serve("/two", rss(item("b", 1)))
		r.site.serve("/three", atom("<icon>/script.svg</icon>"))
		for i, path := range []string{"/one", "/two", "/three"} {
			sub, err := r.user.Subscription(r.Context(), r.subscribe(path))
			r.check(err)
			icon, _ := r.user.Icon(r.Context(), sub.IconID)
			r.same(icon.Type+string(icon.Data), []string{"image/gif" + gif, "image/gif" + gif, ""}[i])
		}
		r.after(24 * time.Hour)
		r.same([]any{r.site.count("/favicon.ico"), storedFirst.Load()}, []any{1, true})
	})
}

func TestAnIconIsFoundOnTheHomePage(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	r.site.serve("/", `<!doctype html><link rel="icon" href="/logo.gif">`)
	r.site.serve("/logo.gif", "GIF89a")
	r.site.answer("/favicon.ico", http.StatusNotFound, "")
	sub, err := r.user.Subscription(t.Context(), r.begin(rss()))
	r.check(err)
	_, err = r.user.Icon(t.Context(), sub.IconID)
	r.check(err)
	_, err = r.newUser("other").Icon(t.Context(), sub.IconID)
	r.same(errors.Is(err, fault.NotFound), true)
}

func TestTheSearchForAnIconObeysRobots(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	r.site.answer("/favicon.ico", http.StatusNotFound, "")
	r.site.serve("/robots.txt", "User-agent: *\nDisallow: /")
	r.begin(rss())
	r.same([]int{r.site.count("/robots.txt"), r.site.count("/")}, []int{1, 0})
}

func TestAHundredAccountsCauseOneRequestAndOneCopy(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/feed", rss(item("a", 1)))
		users := []*app.User{r.user}
		for i := range 99 {
			users = append(users, r.newUser(fmt.Sprint("desk", i)))
		}
		for _, u := range users {
			r.add(u, store.Origin{URL: r.site.URL + "/feed"})
		}
		r.after(0)
		r.publish(rss(item("b", 0), item("a", 1)))
		entries := map[int64]int{}
		for _, u := range users {
			for _, item := range r.items(u) {
				entries[item.EntryID]++
			}
		}
		r.same(entries, map[int64]int{1: 100, 2: 100})
		r.same(r.site.count("/feed"), 2) // one a poll
	})
}
