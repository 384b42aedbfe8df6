// Sweep times every page and API route of Sheaf, on SQLite and on PostgreSQL, in a
// tiny account and a large one. The entries are real ones, served from loopback.
// The large account has one giant feed, fifty usual ones and a thousand tiny ones.
package main

import (
	"flag"
	"fmt"
	"log"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/bench/internal/origin"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
	"github.com/sheaf-feeds/sheaf/bench/internal/tour"
)

// A shape is the length of each feed of an account: in the folder that is
// published, whose first feed is the one that is read, and in the other.
type shape struct {
	name             string
	published, other []int
}

func shapes() []shape {
	return []shape{
		{"tiny", []int{10}, []int{10}},
		{"large", append([]int{10_000}, slices.Repeat([]int{400}, 50)...), slices.Repeat([]int{3}, 1000)},
	}
}

func main() {
	dir := flag.String("feeds", "../../shared/corpus/feeds", "a folder of feeds")
	program := flag.String("sheaf", "", "the Sheaf program (default: build the checkout)")
	stores := flag.String("stores", "SQLite,PostgreSQL", "the stores to run on")
	byCPU := flag.Bool("cpu", false, "time by the server's CPU, for a busy machine")
	flag.Parse()
	rig.Main(func(scratch string) {
		if *program == "" {
			*program = rig.Build(scratch, rig.SheafPackage)
		}
		corpus := readCorpus(*dir)
		var names []string
		var tours []*tour.Tour
		for store := range strings.SplitSeq(*stores, ",") {
			for _, s := range shapes() {
				name := store + ", " + s.name
				log.Print(name)
				server := rig.StartSheaf(*program, filepath.Join(scratch, name), store == "PostgreSQL")
				names, tours = append(names, name), append(tours, sweep(server, corpus, s, *byCPU))
			}
		}
		tour.Print(names, tours, false)
	})
}

func sweep(server *rig.Server, c corpus, s shape, byCPU bool) *tour.Tour {
	o := origin.New(0)
	defer o.Close()
	defer server.Stop()
	t := &tour.Tour{Server: server, ByCPU: byCPU, Feed: 1, Feeds: len(s.published) + len(s.other), Spare: tour.Spares(o)}
	load := func(lengths []int) (folder int) {
		var documents [][]byte
		for _, n := range lengths {
			documents, t.Entries = append(documents, c.feed(t.Entries, n)), t.Entries+n
		}
		feeds, err := o.AddDocuments(documents...)
		rig.Must(err)
		server.Harvest(o, len(feeds), nil, func() {
			folder = server.Subscribe(feeds)
			server.AwaitUnread(t.Entries)
		})
		return folder
	}
	portal, published := load(s.published), t.Entries
	t.Folder, t.Words = load(s.other), c.words(published)

	t.Begin()
	t.Reader()
	t.GoogleReader()
	t.Miniflux()
	t.Portal(portal, published)
	t.Once("export every entry's marks", t.Entries, func() { t.Ask("/transfer/marks.jsonl.gz", nil) })
	t.Once("delete the first feed", s.published[0], func() { t.Call("DELETE", "/v1/feeds/1", "", nil) })
	t.Once("mark all read", t.Entries-s.published[0], func() { t.Ask("/unread", url.Values{"before": {"999999999999"}}) })
	t.Once("flush the history", t.Entries-s.published[0], func() { t.Call("PUT", "/v1/flush-history", "", nil) })
	addresses := make([]string, t.Feeds)
	for i := range addresses {
		addresses[i] = t.Spare()
	}
	t.Once("import as many feeds again", t.Feeds, func() { t.Call("POST", "/v1/import", tour.OPML("More", addresses...), nil) })
	t.Once("delete a folder", len(s.other), func() { t.Call("DELETE", fmt.Sprint("/v1/categories/", t.Folder), "", nil) })
	return t
}
