// Package tour times the pages and calls of a running Sheaf, and prints several
// such tours side by side. A tour leaves the account's marks as it found them.
package tour

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/sheaf-feeds/sheaf/bench/internal/origin"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

// Words are what to search for, by the share of entries that have them: about
// a thousandth, a fiftieth, an eighth, two fifths, and nearly all. The searches
// of one kind take turns, so that none gains from the one before.
type Words struct{ Rare, Uncommon, Middling, Common, Everywhere []string }

// A Tour is the times of one account's requests.
type Tour struct {
	*rig.Server
	*rig.Visitor
	Words Words
	// Feed and Folder are the ids of those to read. The feed is in another folder.
	Feed, Folder int
	// Feeds and Entries say how many the account has.
	Feeds, Entries int
	// ByCPU times the server's CPU in place of the clock.
	ByCPU bool
	// Spare returns the address of a short feed that is new to the server.
	Spare func() string

	folderTitle string
	items       []string // the newest
	part        string
	answer      string // to the last step that sent a request
	stops       []stop
	sites       []*site
	// timed are the requests made while timing, and childCPU is what commands took meanwhile.
	timed    []*http.Request
	childCPU float64
}

// A stop is one kind of request, and its median time in milliseconds.
type stop struct {
	part, name string
	median     float64
	// rows is how many things it lists or changes, if it is asked for all of them.
	rows int
}

// Spares returns a [Tour.Spare], whose feeds have no entry.
func Spares(o *origin.Origin) func() string {
	return func() string {
		feeds, err := o.AddDocuments([]byte(`<rss version="2.0"><channel><title>Spare</title></channel></rss>`))
		rig.Must(err)
		return feeds[0].URL()
	}
}

// Begin signs in, and gives the newest entries stars and a tag until [Tour.End].
func (t *Tour) Begin() {
	t.Visitor = t.Server.Visitor()
	t.SignIn()
	var folders []struct {
		ID    int
		Title string
	}
	t.Call("GET", "/v1/categories", "", &folders)
	for _, f := range folders {
		if f.ID == t.Folder {
			t.folderTitle = f.Title
		}
	}
	t.items = t.ids(readingList+"&xt="+read, 150)
	t.tag(t.items, "a", starred)
	t.tag(t.items, "a", label+"kept")
}

// End takes the stars and the tag off again.
func (t *Tour) End() {
	t.tag(t.items, "r", starred)
	t.tag(t.items, "r", label+"kept")
}

func (t *Tour) measure(request func()) float64 {
	t.Watch, t.childCPU = func(r *http.Request) { t.timed = append(t.timed, r) }, 0
	defer func() { t.Watch = nil }()
	if t.ByCPU {
		spent := t.TimeCPU(request)
		return spent + t.childCPU
	}
	return rig.Time(request)
}

// Untimed returns those of a server's routes that no timed request has taken.
func (t *Tour) Untimed(routes []string) []string {
	mux, taken := http.NewServeMux(), map[string]bool{}
	for _, route := range routes {
		mux.Handle(route, http.NotFoundHandler())
	}
	for _, r := range t.timed {
		_, route := mux.Handler(r)
		taken[route] = true
	}
	return slices.DeleteFunc(routes, func(route string) bool { return taken[route] })
}

// A step is a part of a round. One without a name is not timed.
type step struct {
	name string
	do   func()
}

// round repeats steps 21 times, or for half a second each, and returns the last stop that it adds.
func (t *Tour) round(steps ...step) *stop {
	steps = slices.DeleteFunc(steps, func(s step) bool { return s.do == nil })
	times := make([]rig.Times, len(steps))
	for n, began := 0, time.Now(); n < 21 && (n < 3 || time.Since(began) < time.Duration(len(steps))*time.Second/2); n++ {
		for i, s := range steps {
			if s.name == "" {
				s.do()
			} else {
				times[i] = append(times[i], t.measure(s.do))
			}
		}
	}
	for i, s := range steps {
		if s.name != "" {
			t.stops = append(t.stops, stop{part: t.part, name: s.name, median: times[i].Percentile(50)})
		}
	}
	return &t.stops[len(t.stops)-1]
}

// time is a round of one request. Undo, unless nil, follows each.
func (t *Tour) time(name string, request, undo func()) *stop {
	return t.round(step{name, request}, step{"", undo})
}

// send is a step that sends a request. For each {} in it or its body, it takes the value that the next of fills then has.
func (t *Tour) send(name, request, body string, fills ...*string) step {
	return step{name, func() {
		text := request + "\n" + body
		for _, fill := range fills {
			text = strings.Replace(text, "{}", *fill, 1)
		}
		request, body, _ := strings.Cut(text, "\n")
		t.answer = t.Do(request, body)
	}}
}

// note is a step that keeps a part of the last answer: the group of a pattern, where that matches last.
func (t *Tour) note(into *string, pattern string) step {
	return step{"", func() {
		all := regexp.MustCompile(pattern).FindAllStringSubmatch(t.answer, -1)
		rig.Check(len(all) > 0, "%s: no %s in %.300s", t.part, pattern, t.answer)
		*into = all[len(all)-1][1]
	}}
}

// run takes steps once, untimed.
func run(steps ...step) {
	for _, s := range steps {
		s.do()
	}
}

// Once times a request that cannot be repeated, and changes so many rows.
func (t *Tour) Once(name string, rows int, request func()) {
	t.stops = append(t.stops, stop{"Once", name, t.measure(request), rows})
}

// get times a path. Its answer must hold a text so many times, or once in an account too small for that.
func (t *Tour) get(name, path, text string, least int) *stop {
	return t.search(name, path, []string{""}, text, least)
}

// search is get for a path that ends in each of some queries in turn.
func (t *Tour) search(name, path string, queries []string, text string, least int) *stop {
	if t.Entries < 1000 {
		least = min(least, 1)
	}
	found := strings.Count(t.Ask(path+url.QueryEscape(queries[0]), nil), text)
	rig.Check(found >= least, "%s: %s has %q %d times, want %d", t.part, name, text, found, least)
	i := 0
	return t.time(name, func() { i++; t.Ask(path+url.QueryEscape(queries[i%len(queries)]), nil) }, nil)
}

// searches times each kind of query. Full is how often a full page holds the text.
func (t *Tour) searches(path, text string, full int) {
	w := t.Words
	t.search("search, a rare word", path, w.Rare, text, 1)
	t.search("search, an uncommon word", path, w.Uncommon, text, full)
	t.search("search, a middling word", path, w.Middling, text, full)
	t.search("search, a common word", path, w.Common, text, full)
	t.search("search, a word in nearly all", path, w.Everywhere, text, full)
	t.search("search, two words", path, joined(w.Middling, 2, "%s", " "), text, 0)
	t.search("search, a phrase", path, joined(w.Common, 2, `"%s"`, " "), text, 0)
	t.search("search, a prefix", path, joined(w.Uncommon, 1, "%.4s*", ""), text, full)
	t.search("search, any of 40 words", path, joined(slices.Concat(w.Rare, w.Uncommon, w.Rare), 40, "%s", " OR "), text, full)
	t.search("search, a misspelt word", path, joined(w.Uncommon, 1, "%sqx", ""), text, 0)
}

// joined returns a query for each word, of it and those that follow.
func joined(words []string, n int, format, separator string) (queries []string) {
	for i := range words {
		queries = append(queries, fmt.Sprintf(format, strings.Join(slices.Repeat(words, n+1)[i:i+n], separator)))
	}
	return queries
}

// Print prints the same tour of several accounts. Ratios adds how many times as long each takes as the first.
func Print(names []string, tours []*Tour, ratios bool) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for i, s := range tours[0].stops {
		if i == 0 || s.part != tours[0].stops[i-1].part {
			fmt.Fprintf(table, "%s\n%s, median ms\t%s\n", strings.Repeat("\t", len(names)), s.part, strings.Join(names, "\t"))
		}
		fmt.Fprint(table, s.name)
		for j, t := range tours {
			other := t.stops[i]
			if fmt.Fprintf(table, "\t%.2f", other.median); ratios && j > 0 {
				fmt.Fprintf(table, " ×%.1f", other.median/s.median)
			}
			if other.rows >= 100 {
				fmt.Fprintf(table, " (%.1f µs a row)", other.median*1000/float64(other.rows))
			}
		}
		fmt.Fprintln(table)
	}
	rig.Must(table.Flush())
}
