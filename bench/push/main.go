// Command push measures how soon an announced page passes through one Sheaf's
// portal to a second Sheaf, and what a delivery to many subscribers costs.
package main

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const portalFeed = "/p/bench/feed.atom"

func main() {
	rounds := flag.Int("rounds", 20, "pages whose delay is measured")
	subscribers := flag.Int("subscribers", 1000, "subscribers to the hub, four on each host")
	idle := flag.Duration("idle", 0, "also measure for so long what an idle server costs")
	flag.Parse()
	rig.Main(func(scratch string) {
		rig.Check(*subscribers < store.MaxHubSubscribers, "a hub takes %d subscribers, and the second Sheaf is one", store.MaxHubSubscribers)
		program := rig.Build(scratch, rig.SheafPackage)
		for _, name := range []string{"SQLite", "PostgreSQL"} {
			b := bench{program: program, dir: filepath.Join(scratch, name), store: name}
			b.run(*rounds, *subscribers, *idle)
		}
	})
}

type bench struct {
	program, dir, store string
	portal              *rig.Server
}

func (b *bench) run(rounds, subscribers int, idle time.Duration) {
	// Pings bring forward one fetch a minute of each source, so every round has a site of its own.
	const deliveries = 5
	var sites []*site
	args := []string{"--portal", "bench"}
	for i := range rounds + deliveries {
		s := newSite(b.program, filepath.Join(b.dir, fmt.Sprint("site", i)))
		defer s.Close()
		sites, args = append(sites, s), append(args, s.URL+"/feed.atom")
	}
	b.portal = b.start("portal", args...)
	defer b.portal.Stop()
	await("the portal's entries", func() bool { _, n := b.portal.Counters(); return n == len(sites)*firstPages })
	b.rest("with no job", idle)
	b.delay(sites[:rounds])
	b.fanOut(sites[rounds:], subscribers)
	b.rest("just after jobs", idle)
}

func (b *bench) start(name string, args ...string) *rig.Server {
	dir := filepath.Join(b.dir, name)
	rig.Must(os.MkdirAll(dir, 0o755))
	return rig.StartPublicSheaf(b.program, dir, b.store == "PostgreSQL", args...)
}

func (b *bench) rest(state string, idle time.Duration) {
	if idle > 0 {
		fmt.Printf("%s: idle %s: %.1f CPU-ms a second\n", b.store, state, b.portal.Cost(func() { time.Sleep(idle) })*1000/idle.Seconds())
	}
}

// delay times each page from the start of "sheaf announce" until the second server lists it.
func (b *bench) delay(sites []*site) {
	reader := b.start("reader", b.portal.URL()+portalFeed)
	defer reader.Stop()
	await("the reader's subscription", func() bool { return b.requests("POST", "hub") != "" })
	time.Sleep(2 * time.Second) // for the hub to confirm it
	fetches := b.requests("GET", "feed.atom")
	var times rig.Times
	for _, s := range sites {
		link := s.addPage()
		_, before := reader.Counters()
		times = append(times, rig.Time(func() {
			s.announce(b.portal)
			await(link, func() bool { _, n := reader.Counters(); return n > before })
		}))
		var newest rig.Page
		reader.Call("GET", "/v1/entries?limit=1&order=id&direction=desc", "", &newest)
		rig.Check(newest.Entries[0].URL == link, "%s came in place of %s", newest.Entries[0].URL, link)
	}
	rig.Check(fetches != "" && fetches == b.requests("GET", "feed.atom"), "the reader polled the portal")
	fmt.Printf("%s: from announcing a page to a second Sheaf, with no poll: median %.0f ms, slowest %.0f ms of %d (under a second: %s)\n",
		b.store, times.Percentile(50), slices.Max(times), len(times), rig.Verdict(slices.Max(times) < 1000))
}

// requests returns the portal's counts of requests for one of its files, by status.
func (b *bench) requests(method, file string) string {
	metrics := b.portal.Visitor().Ask("/metrics", nil)
	counts := regexp.MustCompile(`_count\{route="`+method+` /p/\{name\}/`+file+`".*`).FindAllString(metrics, -1)
	return strings.Join(counts, "\n")
}

func (b *bench) fanOut(sites []*site, n int) {
	crowd := subscribe(b.portal, n)
	defer crowd.close()
	var times, costs rig.Times
	for _, s := range sites {
		crowd.expect(s.addPage())
		costs = append(costs, 1000*b.portal.Cost(func() {
			times = append(times, rig.Time(func() {
				s.announce(b.portal)
				await("the deliveries", crowd.isReached)
			}))
		}))
	}
	response, err := http.Get(b.portal.URL() + portalFeed)
	rig.Must(err)
	defer response.Body.Close()
	size, err := io.Copy(io.Discard, response.Body)
	rig.Must(err)
	fmt.Printf("%s: a signed feed of %d KB to %d subscribers: median %.0f ms until the last, %.0f CPU-ms with the database's\n",
		b.store, size>>10, n, times.Percentile(50), costs.Percentile(50))
}

func await(what string, done func() bool) {
	for began := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		rig.Check(time.Since(began) < 2*time.Minute, "timed out waiting for %s", what)
	}
}
