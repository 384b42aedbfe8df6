package main

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sheaf-feeds/sheaf/bench/internal/origin"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

const (
	importSize  = 500  // feeds
	maxRequests = 2000 // in one loop
	originDelay = 20 * time.Millisecond
)

type results struct {
	entriesPerCPU, memory, diskPerEntry float64
	unchanged, changed                  rig.Harvest
	loads                               map[string]rig.Load
}

// A race is one server's run.
type race struct {
	*rig.Server
	results
	origin  *origin.Origin
	feeds   []*origin.Feed
	items   []*origin.Item // what the server should hold by now
	fetched time.Time      // the end of the last harvest
}

func run(server *rig.Server) *results {
	defer server.Stop()
	r := &race{Server: server, origin: origin.New(originDelay), results: results{loads: map[string]rig.Load{}}}
	defer r.origin.Close()
	var err error
	r.feeds, err = r.origin.Add(*feedCount, *itemCount)
	rig.Must(err)

	emptySize, cpu := r.DiskUse(), 0.0
	for feeds := range slices.Chunk(r.feeds, importSize) {
		for _, f := range feeds {
			r.items = append(r.items, r.origin.Published(f)...)
		}
		cpu += r.harvest("cold", len(feeds), r.items, func() { r.Subscribe(feeds) }).CPU
	}
	r.entriesPerCPU = float64(len(r.items)) / cpu
	r.diskPerEntry = float64(r.DiskUse()-emptySize) / float64(len(r.items))
	if *cold {
		return &r.results
	}

	r.unchanged = r.refresh("unchanged", 0, nil)

	r.origin.Advance()
	before := len(r.items)
	for _, f := range r.feeds {
		r.items = append(r.items, r.origin.Published(f)[*itemCount:]...)
	}
	r.changed = r.refresh("changed", len(r.items)-before, r.items)

	r.requests(r.verifyEntries())
	return &r.results
}

func (r *race) harvest(name string, feeds int, items []*origin.Item, start func()) rig.Harvest {
	h := r.Harvest(r.origin, feeds, items, start)
	log.Printf("  %s: %v", name, h)
	r.memory, r.fetched = max(r.memory, h.Memory), time.Now()
	return h
}

// refresh waits until all feeds are due, then has them all fetched again.
func (r *race) refresh(name string, changed int, items []*origin.Item) rig.Harvest {
	time.Sleep(time.Until(r.fetched.Add(r.Rest)))
	h := r.harvest(name, len(r.feeds), items, func() { r.Call("PUT", "/v1/feeds/refresh", "", nil) })
	full := h.Traffic.FeedRequests - h.Traffic.NotModified
	rig.Check(full == changed, "%d full downloads for %d changed feeds", full, changed)
	return h
}

// verifyEntries compares every stored entry with the origin's and returns their ids.
func (r *race) verifyEntries() (ids []int64) {
	var feeds []struct {
		ID  int64
		URL string `json:"feed_url"`
	}
	r.Call("GET", "/v1/feeds", "", &feeds)
	rig.Check(len(feeds) == len(r.feeds), "%d feeds, want %d", len(feeds), len(r.feeds))
	feedIDs := map[string]int64{}
	for _, f := range feeds {
		feedIDs[f.URL] = f.ID
	}
	for _, f := range r.feeds {
		var p rig.Page
		r.Call("GET", fmt.Sprintf("/v1/feeds/%d/entries?order=published_at&direction=asc", feedIDs[f.URL()]), "", &p)
		want := r.origin.Published(f)
		rig.Check(p.Total == len(want) && len(p.Entries) == len(want), "%s: %d entries, total %d, want %d", f.URL(), len(p.Entries), p.Total, len(want))
		for i, e := range p.Entries {
			it := want[i]
			rig.Check(e.URL == it.URL && e.Title == it.Title && e.Published.Equal(it.Published), "%s: wrong URL, title or date", it.URL)
			rig.Check(strings.Contains(e.Content, it.LastWords) && strings.Contains(e.Content, "<img"), "%s: content lost", it.URL)
			rig.Check(!strings.Contains(e.Content, "unsafe()"), "%s: content not sanitized", it.URL)
			rig.Check(!strings.Contains(e.Content, `src="/img/`), "%s: relative URL not resolved", it.URL)
			ids = append(ids, e.ID)
		}
	}
	slices.Sort(ids)
	rig.Check(len(slices.Compact(slices.Clone(ids))) == len(ids), "duplicate entry ids")
	return ids
}

// requests verifies, then times, what a reader's client asks for.
func (r *race) requests(ids []int64) {
	var p rig.Page
	size := r.Call("GET", rig.UnreadPath, "", &p)
	rig.Check(p.Total == len(r.items) && len(p.Entries) == 100, "unread list: %d entries, total %d", len(p.Entries), p.Total)
	slices.SortFunc(r.items, func(a, b *origin.Item) int { return b.Published.Compare(a.Published) })
	for i, e := range p.Entries {
		rig.Check(e.URL == r.items[i].URL && strings.Contains(e.Content, r.items[i].LastWords), "unread list: wrong entry at %d", i)
	}
	r.repeat("unread list", r.API, []string{rig.UnreadPath}, []int{size})
	r.repeat("counters", r.API, []string{"/v1/feeds/counters"}, []int{r.Call("GET", "/v1/feeds/counters", "", nil)})

	r.search("rare word", func(i int) []int { return []int{origin.RareRank + i} })
	r.search("common word", func(i int) []int { return []int{origin.CommonRank + i} })
	r.search("two words", func(i int) []int { return []int{origin.MidRank + 2*i, origin.MidRank + 2*i + 1} })

	withoutKey := r.API
	withoutKey.Key = ""
	r.repeat("basic auth", withoutKey, []string{"/v1/me"}, []int{0})

	var marked atomic.Int64
	r.load("mark read", min(maxRequests, len(ids)/2), func(int) error {
		_, err := r.Try("PUT", "/v1/entries", fmt.Sprintf(`{"entry_ids":[%d],"status":"read"}`, ids[marked.Add(1)-1]), nil)
		return err
	})
	read, unread := r.Counters()
	rig.Check(read == int(marked.Load()) && read+unread == len(ids), "%d read and %d unread after marking %d", read, unread, marked.Load())
}

func (r *race) search(name string, ranks func(probe int) []int) {
	var paths []string
	var sizes []int
	for i := range origin.Probes {
		var words []string
		for _, rank := range ranks(i) {
			words = append(words, origin.Word(rank))
		}
		var p rig.Page
		path, want := rig.SearchPath(strings.Join(words, " ")), origin.Hits(r.items, ranks(i)...)
		paths, sizes = append(paths, path), append(sizes, r.Call("GET", path, "", &p))
		rig.Check(p.Total == len(want) && len(p.Entries) == min(20, len(want)), "%s: %d entries, total %d, want %d", path, len(p.Entries), p.Total, len(want))
		for _, e := range p.Entries {
			rig.Check(want[e.URL], "%s: wrong or repeated hit %s", path, e.URL)
			delete(want, e.URL)
		}
	}
	r.repeat(name, r.API, paths, sizes)
}

// repeat times GETs of paths in turn. Each answer must be about the size of the verified one.
func (r *race) repeat(name string, a rig.API, paths []string, sizes []int) {
	r.load(name, maxRequests, func(i int) error {
		i %= len(paths)
		n, err := a.Try("GET", paths[i], "", nil)
		if err == nil && n < sizes[i]*9/10 {
			err = fmt.Errorf("%s: %d bytes, want about %d", paths[i], n, sizes[i])
		}
		return err
	})
}

func (r *race) load(name string, limit int, request func(i int) error) {
	r.loads[name] = r.Load(limit, *duration, request)
	log.Printf("  %s: %v", name, r.loads[name])
}
