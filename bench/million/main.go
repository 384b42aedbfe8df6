// Million shows how Sheaf's costs follow two kinds of growth from 100,000 entries
// in 2,000 subscriptions: to 1,000,000 entries in the same subscriptions, and to
// 20,000 subscriptions with as many entries as before. It times every page of the
// reader and every Google Reader call in each, and the Miniflux API's lists. At a
// million it then times a mix of searches: at rest, during a harvest, and as FTS5's
// own ranking would answer them from the same index. It needs Linux and 5 GB of disk.
package main

import (
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/bench/internal/origin"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
	"github.com/sheaf-feeds/sheaf/bench/internal/tour"
)

var (
	sourceCount = flag.Int("sources", 2000, "number of sources to begin with, of 50 entries each")
	byCPU       = flag.Bool("cpu", false, "time the tours by the server's CPU, for a busy machine")
	program     = flag.String("sheaf", "", "the Sheaf program (default: build the checkout)")
)

const (
	firstRound = 50 // entries of each source
	folders    = 10
	// notes is how many entries of today are imported for a tour, as read.
	notes = 50
)

// An account is that of a server of its own.
type account struct {
	*rig.Server
	origin *origin.Origin
	// feeds are by folder, and items are those that the server should have.
	feeds   [][]*origin.Feed
	folders []int
	items   []*origin.Item
}

func main() {
	flag.Parse()
	rig.Main(func(scratch string) {
		rig.Check(*sourceCount >= 20*folders, "-sources must be at least %d", 20*folders)
		if *program == "" {
			*program = rig.Build(scratch, rig.SheafPackage)
		}
		wide := func() *tour.Tour {
			a := open(filepath.Join(scratch, "wide"))
			defer a.close()
			a.subscribe(*sourceCount*10, firstRound/10)
			return a.tour()
		}()

		a := open(filepath.Join(scratch, "deep"))
		defer a.close()
		first := a.subscribe(*sourceCount, firstRound)
		base := a.tour()
		// A server grants only a few refreshes in a row, so the rounds are few and long.
		a.grow(4 * firstRound)
		a.grow(4 * firstRound)
		last := a.grow(firstRound)
		deep := a.tour()
		tour.Print([]string{fmt.Sprint(base.Entries, " entries, ", base.Feeds, " feeds"), "ten times the entries", "ten times the feeds"},
			[]*tour.Tour{base, deep, wide}, true)

		fmt.Printf("\n%d entries in %d sources, %d bytes each\n", deep.Entries, deep.Feeds, a.DiskUse()/int64(deep.Entries))
		fmt.Printf("harvest, CPU-µs an entry: %.0f in the first tenth, %.0f in the last: %.2f times (goal: at most 1.5, %s)\n",
			first, last, last/first, rig.Verdict(last/first <= 1.5))
		a.mixOfSearches()
	})
}

func open(dir string) *account {
	a := &account{Server: rig.StartSheaf(*program, dir, false), origin: origin.New(0)}
	// Every entry is in the weeks that the health page charts, and none is of today.
	a.origin.Epoch, a.origin.Pace = time.Now().AddDate(0, -1, 0).Truncate(time.Hour), time.Hour
	return a
}

func (a *account) close() {
	a.Stop()
	a.origin.Close()
}

func (a *account) expect(feeds []*origin.Feed) {
	for _, f := range feeds {
		a.items = append(a.items, a.origin.Published(f)...)
	}
}

// subscribe loads sources with so many entries each, and returns the CPU microseconds for an entry.
func (a *account) subscribe(sources, entries int) (cost float64) {
	for range folders {
		feeds, err := a.origin.Add(sources/folders, entries)
		rig.Must(err)
		a.feeds = append(a.feeds, feeds)
		a.expect(feeds)
		cost += a.Harvest(a.origin, len(feeds), a.items, func() { a.folders = append(a.folders, a.Subscribe(feeds)) }).CPU
	}
	return a.logged(cost, sources*entries)
}

// grow is subscribe for more entries of the same sources.
func (a *account) grow(entries int) (cost float64) {
	for i, feeds := range a.feeds {
		a.origin.Renew(feeds, entries)
		a.expect(feeds)
		cost += a.Harvest(a.origin, len(feeds), a.items, func() { a.Refresh(a.folders[i]) }).CPU
	}
	return a.logged(cost, folders*len(a.feeds[0])*entries)
}

func (a *account) logged(seconds float64, entries int) float64 {
	log.Printf("%d entries in %d sources: %.0f CPU-µs each", len(a.items), folders*len(a.feeds[0]), seconds*1e6/float64(entries))
	return seconds * 1e6 / float64(entries)
}

func (a *account) tour() *tour.Tour {
	words := func(rank int) (all []string) {
		for i := range origin.Probes {
			all = append(all, origin.Word(rank+i))
		}
		return all
	}
	t := &tour.Tour{
		Server: a.Server, ByCPU: *byCPU, Feed: 1, Folder: a.folders[1], Feeds: folders * len(a.feeds[0]), Entries: len(a.items), Spare: tour.Spares(a.origin),
		Words: tour.Words{
			Rare: words(origin.RareRank), Uncommon: words(1500), Middling: words(origin.MidRank), Common: words(origin.CommonRank),
			Everywhere: []string{"the", "of", "and", "to"},
		},
	}
	for i := range notes {
		a.Call("POST", "/v1/feeds/1/entries/import",
			fmt.Sprintf(`{"url":"http://127.0.0.1/%d","title":"Note %[1]d","content":"%s"}`, t.Entries+i, strings.Repeat("0 ", 1500)), nil)
	}
	t.Begin()
	t.Reader()
	t.GoogleReader()
	t.Miniflux()
	t.End()
	a.Call("PUT", "/v1/flush-history", "", nil) // the notes, which are newer than all that is still to arrive
	t.ByCPU = false                             // it is another process
	t.Once("sheaf search (as an account's first search)", t.Entries, func() { a.Command("", "search", t.Words.Rare[0]) })
	return t
}

func (a *account) mixOfSearches() {
	queries := mix()
	atRest, byFTS := a.compare(queries)
	busy := a.searchDuringHarvest(queries, *sourceCount/2)
	percentiles := func(name string, t rig.Times) float64 {
		fmt.Printf("%s, ms: median %.1f, p95 %.1f, p99 %.1f of %d\n", name, t.Percentile(50), t.Percentile(95), t.Percentile(99), len(t))
		return t.Percentile(95)
	}
	own, peer, loaded := percentiles("search", atRest), percentiles("ORDER BY bm25()", byFTS), percentiles("search during a harvest", busy)
	fmt.Printf("at p95: %.2f times as fast as bm25() (goal: 5, %s); %.2f times as slow during a harvest (goal: at most 2, %s)\n",
		peer/own, rig.Verdict(peer/own >= 5), loaded/own, rig.Verdict(loaded/own <= 2))
}
