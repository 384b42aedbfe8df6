package web_test

import (
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

var soakTime = flag.Duration("soak", 2*time.Second, "how long TestSoak keeps each store busy")

// A soak is a server whose feeds all change at every round, and whose retention
// keeps its size steady, so that whatever grows is a leak.
type soak struct {
	*webtest.Server
	relay
	clock           *storetest.Clock
	sites           []string
	round, webhooks atomic.Int64
}

const (
	soakSites, feedsPerSite, entriesPerFeed = 3, 4, 10
	// A round takes this long by the server's clock, and an entry is kept for keptRounds.
	roundTime, keptRounds = time.Hour, 10
	roundsPerRenewal      = 50
)

// TestSoak has readers search, list and mark while feeds are harvested, pinged, pushed,
// added and removed, and a portal's hub delivers them. For a long run: go test -race ./internal/web -run Soak -soak 10m -timeout 30m -v
func TestSoak(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s := startSoak(t, config)
		desk, night := s.reader(t, "desk"), s.reader(t, "night")
		_, err := night.InsertRule(t.Context(), store.Rule{Query: "title:kelp", Action: store.WebhookAction, Argument: s.sites[0] + "/hook"}, nil)
		if err != nil {
			t.Fatal(err)
		}
		subs, err := night.Subscriptions(t.Context(), store.Scope{})
		if err == nil {
			err = night.PublishAs(t.Context(), "news", []int64{subs[0].ID, subs[1].ID})
		}
		if err != nil {
			t.Fatal(err)
		}
		s.joinPortal(s.Client(t))
		storetest.JobsOf(t, config).Settle()
		webtest.Eventually(t, "a request to the hub", func() bool { _, ok := s.requests.Load(s.sites[0] + "/feed/0"); return ok })
		var usage []footprint
		actors := map[string]func(*testing.T, webtest.Client){
			"harvest": func(t *testing.T, c webtest.Client) { s.harvestRound(t, desk, c) },
			"search":  searchSomething,
			"mark":    markSomething,
			"churn":   s.subscribeAndLeave,
		}
		var running sync.WaitGroup
		end := time.Now().Add(*soakTime)
		for name, act := range actors {
			running.Go(func() {
				t.Run(name, func(t *testing.T) {
					clients, n := []webtest.Client{s.ClientOf(t, desk), s.ClientOf(t, night)}, 0
					for ; n < len(clients) || time.Now().Before(end); n++ {
						act(t, clients[n%len(clients)])
					}
					t.Logf("%d times", n)
				})
			})
		}
		for ; time.Now().Before(end); time.Sleep(*soakTime / 90) {
			usage = append(usage, measureFootprint())
		}
		running.Wait()
		checkCounts(t, desk)
		checkCounts(t, night)
		webtest.Eventually(t, "a webhook", func() bool { return s.webhooks.Load() > 0 })
		webtest.Eventually(t, "deliveries in and out", func() bool { return s.pushed.Load() > 0 && s.delivered.Load() > 0 })
		t.Logf("%d webhook calls, %d deliveries in, %d out", s.webhooks.Load(), s.pushed.Load(), s.delivered.Load())
		if *soakTime >= time.Minute { // a shorter run is still filling its pools
			checkFlat(t, usage)
		}
	})
}

// failOnLog fails a test when the server logs, which it does only of errors.
type failOnLog struct{ *testing.T }

func (f failOnLog) Output() io.Writer { return f }

func (f failOnLog) Write(line []byte) (int, error) {
	f.Errorf("%s", line)
	return len(line), nil
}

func startSoak(t *testing.T, config store.Config) *soak {
	s := &soak{clock: storetest.NewClock()}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /feed/", s.serveFeed)
	mux.HandleFunc("POST /hook", func(http.ResponseWriter, *http.Request) { s.webhooks.Add(1) })
	mux.HandleFunc("POST /hub", s.serveHub)
	mux.HandleFunc("/subscriber/", s.subscriber(t))
	for range soakSites {
		site := httptest.NewServer(mux)
		t.Cleanup(site.Close)
		s.sites = append(s.sites, site.URL)
	}
	config.Now = s.clock.Now
	s.Server = webtest.Start(failOnLog{t}, config, webtest.Public)
	s.Harvest(t)
	s.Work(t, time.Second)
	return s
}

var soakWords = strings.Fields("tide tides harbour kelp marée forêts 港口 潮汐表 прилив net nets rope sail gull")

func someWords(random *rand.Rand, n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = soakWords[random.IntN(len(soakWords))]
	}
	return strings.Join(words, " ")
}

// serveFeed gives a feed one new entry at each round, and edits another. Each has a word of its own.
func (s *soak) serveFeed(w http.ResponseWriter, r *http.Request) {
	round := s.round.Load()
	fmt.Fprint(w, `<rss xmlns:a="http://www.w3.org/2005/Atom"><channel><title>Harbour</title>`)
	if strings.HasSuffix(r.URL.Path, "/0") {
		fmt.Fprint(w, `<a:link rel="hub" href="/hub"/>`)
	}
	for age := range int64(entriesPerFeed) {
		n := round + entriesPerFeed - age
		random := rand.New(rand.NewPCG(uint64(n), uint64(crc32.ChecksumIEEE([]byte(r.URL.Path)))))
		fmt.Fprintf(w, "<item><link>http://%s%s/%d</link><title>%s</title><description>findable %s edit%d</description></item>",
			r.Host, r.URL.Path, n, someWords(random, 4), someWords(random, 100), min(age/3, 1)*n)
	}
	fmt.Fprint(w, "</channel></rss>")
}

func (s *soak) reader(t *testing.T, name string) *app.User {
	u := s.Account(t, name)
	for _, site := range s.sites {
		for i := range feedsPerSite {
			webtest.Subscribe(t, u, fmt.Sprint(site, "/feed/", i), "News")
		}
	}
	return u
}

func (s *soak) harvestRound(t *testing.T, u *app.User, c webtest.Client) {
	round := s.round.Add(1)
	s.clock.Advance(roundTime)
	began := s.Store.Now()
	if round%roundsPerRenewal == 0 {
		s.joinPortal(c)
	}
	s.pushFeeds(t)
	c.Do("GET /ping?name=Harbour&url="+s.sites[0]+"/feed/0", "").Want(http.StatusOK)
	c.Do("PUT /v1/feeds/refresh", "").Want(http.StatusNoContent)
	webtest.Eventually(t, "a round", func() bool {
		subs, err := u.Subscriptions(t.Context(), store.Scope{})
		if err != nil {
			t.Fatal(err)
		}
		return !slices.ContainsFunc(subs, func(sub store.Subscription) bool {
			return sub.Folder.Title == "News" && sub.Source.SucceededAt.Before(began)
		})
	})
	if err := s.Store.Expire(t.Context(), began.Add(-keptRounds*roundTime)); err != nil {
		t.Fatal(err)
	}
	if err := s.Store.Sweep(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func searchSomething(_ *testing.T, c webtest.Client) {
	random := rand.New(rand.NewPCG(rand.Uint64(), 0))
	for _, shape := range []string{"%s", `"%s"`, "title:%s*", "is:unread -%s"} {
		c.Get("/v1/entries?limit=10&search=" + url.QueryEscape(fmt.Sprintf(shape, someWords(random, 2))))
	}
	c.Get("/reader/api/0/stream/contents/user/-/state/com.google/reading-list")
	c.Get("/reader/api/0/unread-count")
}

func markSomething(_ *testing.T, c webtest.Client) {
	page := webtest.JSON[struct{ Entries []struct{ ID int64 } }](c.Get("/v1/entries?direction=desc&limit=20"))
	id := page.Entries[rand.IntN(len(page.Entries))].ID
	status := []string{"read", "unread"}[rand.IntN(2)]
	c.Do("PUT /v1/entries", fmt.Sprintf(`{"entry_ids":[%d],"status":%q}`, id, status)).Want(http.StatusNoContent)
	c.Get("/v1/feeds/counters")
}

func (s *soak) subscribeAndLeave(_ *testing.T, c webtest.Client) {
	added := c.Do("POST /v1/feeds", fmt.Sprintf(`{"feed_url":"%s/feed/brief%d"}`, s.sites[1], rand.Int64())).Want(http.StatusCreated)
	id := webtest.JSON[map[string]int64](added)["feed_id"]
	c.Do(fmt.Sprint("DELETE /v1/feeds/", id), "").Want(http.StatusNoContent)
}

// checkCounts compares what is kept and indexed with what is there. A harvest may still be ending.
func checkCounts(t *testing.T, u *app.User) {
	webtest.Eventually(t, "the counts and the index to agree with the items", func() bool {
		page, err := u.Items(t.Context(), store.Query{})
		count, countErr := u.CountIn(t.Context(), store.Scope{})
		found, searchErr := u.Rank(t.Context(), store.Search{Text: "findable"})
		if err := errors.Join(err, countErr, searchErr); err != nil {
			t.Fatal(err)
		}
		total := len(page.Items)
		unread := len(slices.DeleteFunc(page.Items, func(i store.Item) bool { return !i.Unread }))
		return count == store.Count{Unread: unread, Total: total} && found.Total == total
	})
}

type footprint struct{ heap, goroutines int }

func measureFootprint() footprint {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return footprint{int(stats.HeapAlloc), runtime.NumGoroutine()}
}

// checkFlat compares the medians of the second and the last third of a run.
func checkFlat(t *testing.T, usage []footprint) {
	var thirds [3]footprint
	for i := range thirds {
		var heaps, goroutines []int
		for _, f := range usage[i*len(usage)/3 : (i+1)*len(usage)/3] {
			heaps, goroutines = append(heaps, f.heap), append(goroutines, f.goroutines)
		}
		slices.Sort(heaps)
		slices.Sort(goroutines)
		thirds[i] = footprint{heaps[len(heaps)/2], goroutines[len(goroutines)/2]}
	}
	t.Logf("by thirds: %+v", thirds)
	const spareHeap, spareGoroutines = 8 << 20, 30
	if middle, last := thirds[1], thirds[2]; last.heap > middle.heap+spareHeap || last.goroutines > middle.goroutines+spareGoroutines {
		t.Errorf("grew from %+v to %+v", middle, last)
	}
}
