// Million loads Sheaf with 1,000,000 entries in 20,000 sources through its API,
// and shows how its costs grow from the first tenth to the whole. It then times
// a mix of searches: at rest, during a harvest, and as FTS5's own ranking would
// answer them from the same index. It needs Linux and 5 GB of disk.
package main

import (
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/sheaf-feeds/sheaf/bench/internal/origin"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

var (
	sourceCount = flag.Int("sources", 20_000, "number of sources, of 50 entries each")
	program     = flag.String("sheaf", "", "the Sheaf program (default: build the checkout)")
)

const (
	itemsPerFeed = 50
	steps        = 10
)

type bench struct {
	*rig.Server
	origin *origin.Origin
	items  []*origin.Item
}

// A stage is the state after one tenth of the load.
type stage struct {
	harvest float64 // CPU microseconds for each entry of that tenth
	unread  float64 // the list's median, in milliseconds
}

func main() {
	flag.Parse()
	rig.Main(func(scratch string) {
		rig.Check(*sourceCount >= 20*steps, "-sources must be at least %d", 20*steps)
		if *program == "" {
			*program = rig.Build(scratch, rig.SheafPackage)
		}
		b := &bench{Server: rig.StartSheaf(*program, scratch, false), origin: origin.New(20 * time.Millisecond)}
		defer b.Stop()
		var stages []stage
		var tours [][]visit
		for step := range steps {
			stages = append(stages, b.grow(*sourceCount/steps))
			if step == 0 || step == steps-1 {
				tours = append(tours, b.tour())
			}
		}
		printTours(tours[0], tours[1])
		entries, disk := len(b.items), b.DiskUse()

		queries := mix()
		atRest, byFTS := b.compare(queries)
		busy := b.searchDuringHarvest(queries, *sourceCount/steps)

		first, last := stages[0], stages[steps-1]
		fmt.Printf("%d entries in %d sources, %d bytes each\n", entries, *sourceCount, disk/int64(entries))
		growth := func(name string, from, to float64) {
			fmt.Printf("%s: %.2f after a tenth, %.2f at the end: %.2f times (goal: at most 1.5, %s)\n", name, from, to, to/from, rig.Verdict(to/from <= 1.5))
		}
		growth("harvest, CPU-µs an entry", first.harvest, last.harvest)
		growth("unread list, median ms", first.unread, last.unread)
		percentiles := func(name string, t rig.Times) float64 {
			fmt.Printf("%s, ms: median %.1f, p95 %.1f, p99 %.1f of %d\n", name, t.Percentile(50), t.Percentile(95), t.Percentile(99), len(t))
			return t.Percentile(95)
		}
		own, peer, loaded := percentiles("search", atRest), percentiles("ORDER BY bm25()", byFTS), percentiles("search during a harvest", busy)
		fmt.Printf("at p95: %.2f times as fast as bm25() (goal: 5, %s); %.2f times as slow during a harvest (goal: at most 2, %s)\n",
			peer/own, rig.Verdict(peer/own >= 5), loaded/own, rig.Verdict(loaded/own <= 2))
	})
}

// publish replaces the origin's feeds with new ones, whose items are then expected of the server.
func (b *bench) publish(sources int) []*origin.Feed {
	b.origin.Close()
	feeds, err := b.origin.Add(sources, itemsPerFeed)
	rig.Must(err)
	for _, f := range feeds {
		b.items = append(b.items, b.origin.Published(f)...)
	}
	return feeds
}

func (b *bench) grow(sources int) stage {
	feeds := b.publish(sources)
	h := b.Harvest(b.origin, sources, b.items, func() { b.Subscribe(feeds) })
	var times rig.Times
	var p rig.Page
	b.Call("GET", rig.UnreadPath, "", &p)
	rig.Check(p.Total == len(b.items) && len(p.Entries) == 100, "unread list: %d entries, total %d", len(p.Entries), p.Total)
	for range 200 {
		times = append(times, rig.Time(func() { b.Call("GET", rig.UnreadPath, "", nil) }))
	}
	s := stage{h.CPU * 1e6 / float64(sources*itemsPerFeed), times.Percentile(50)}
	log.Printf("%d entries: %.0f CPU-µs each, unread list %.2f ms; %v", len(b.items), s.harvest, s.unread, h)
	return s
}
