// Sweep times every route of Sheaf's server and every command on its store, on
// SQLite and on PostgreSQL, in a tiny account and a large one. It fails if a route
// is left out. The entries are real ones, served from loopback.
// The large account has one giant feed, fifty usual ones and a thousand tiny ones.
package main

import (
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/bench/internal/origin"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
	"github.com/sheaf-feeds/sheaf/bench/internal/tour"
	"github.com/sheaf-feeds/sheaf/internal/web"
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
	sizes := flag.String("sizes", "tiny,large", "the accounts to run in")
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
				if !strings.Contains(*sizes, s.name) {
					continue
				}
				name := store + ", " + s.name
				log.Print(name)
				server := rig.StartPublicSheaf(*program, filepath.Join(scratch, name), store == "PostgreSQL")
				names, tours = append(names, name), append(tours, sweep(server, corpus, s, scratch, *byCPU))
			}
		}
		tour.Print(names, tours, false)
	})
}

func sweep(server *rig.Server, c corpus, s shape, scratch string, byCPU bool) *tour.Tour {
	o := origin.New(0)
	defer o.Close()
	t := &tour.Tour{Server: server, ByCPU: byCPU, Feed: 1, Feeds: len(s.published) + len(s.other), Spare: tour.Spares(o)}
	defer t.Close()
	defer server.Stop()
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

	// PostgreSQL's statistics and pending terms are seen to after a pause.
	server.Cost(func() { time.Sleep(4 * time.Second) })
	t.Begin()
	t.Reader()
	t.GoogleReader()
	t.Miniflux()
	t.Portal(portal, published)
	t.Managing(portal)
	t.Commands(scratch)
	once(t, s)
	untimed := t.Untimed(web.Routes())
	rig.Check(len(untimed) == 0, "these routes are not timed: %q", untimed)
	return t
}

// once times what changes the whole account, or is too long to repeat.
func once(t *tour.Tour, s shape) {
	do := func(name string, rows int, request, body string) { t.Once(name, rows, func() { t.Do(request, body) }) }
	var marks string
	t.Once("export every entry's marks", t.Entries, func() { marks = t.Ask("/transfer/marks.jsonl.gz", nil) })
	t.Once("import them again", t.Entries, func() { t.Upload("/transfer/marks", marks) })
	folder, rest := fmt.Sprint("/v1/categories/", t.Folder), t.Entries-s.published[0]
	do("ask for a category's refresh", len(s.other), "PUT "+folder+"/refresh", "")
	do("ask for every feed's", t.Feeds, "PUT /v1/feeds/refresh", "")
	t.Cost(func() {}) // until these are fetched
	do("delete the first feed", s.published[0], "DELETE /v1/feeds/1", "")
	do("mark a category read", len(s.other)*s.other[0], "PUT "+folder+"/mark-all-as-read", "")
	do("mark all read", rest, "POST /unread", "before=999999999999")
	do("mark all read again, by the API", 0, "PUT /v1/users/1/mark-all-as-read", "")
	do("flush the history", rest, "PUT /v1/flush-history", "")
	do("flush it again", 0, "DELETE /v1/flush-history", "")
	addresses := make([]string, t.Feeds)
	for i := range addresses {
		addresses[i] = t.Spare()
	}
	more := tour.OPML("More", addresses...)
	do("import as many feeds again", t.Feeds, "POST /v1/import", more)
	t.Cost(func() {})
	t.Once("import those again, by the form", t.Feeds, func() { t.Upload("/transfer/feeds", more) })
	do("delete a folder", len(s.other), "DELETE "+folder, "")
}
