// Formats races Sheaf against snabb/sitemap and gorilla/feeds, and measures how
// reading ScrutariData grows with its size. All times are CPU times, the garbage
// collector's included.
//
//	go run ./formats [-feeds DIR]
package main

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/feeds"
	"github.com/snabb/sitemap"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/bench/internal/origin"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
	"github.com/sheaf-feeds/sheaf/feed"
)

func main() {
	dir := flag.String("feeds", "../../shared/corpus/feeds", "a folder of feeds")
	flag.Parse()
	rig.Main(func(scratch string) {
		measureCatalogues(scratch) // first: on Linux a child's peak memory starts at its parent's
		runtime.GOMAXPROCS(1)
		raceSitemaps()
		raceFeeds("real", realEntries(*dir))
		raceFeeds("generated", generatedEntries())
	})
}

func race(job, peer string, goal float64, ours, theirs func()) {
	a, b := rig.Race(5, 200*time.Millisecond, ours, theirs)
	fmt.Printf("%s: Sheaf %.1f ms, %s %.1f ms: %.1f times (goal %g: %s)\n", job, a*1000, peer, b*1000, b/a, goal, rig.Verdict(b/a >= goal))
}

func address(i int) string {
	return fmt.Sprintf("https://example.org/notes/%d/tides-and-weather-%d", 2000+i%25, i)
}

func moment(i int) time.Time { return time.Date(2025, 3, 4, 9, 0, i*61, 0, time.UTC) }

func write(w io.Writer, format feed.Format, f *feed.Feed) {
	_, err := sheaf.Write(w, format, f.Events())
	rig.Must(err)
}

func raceSitemaps() {
	const urls, peer = 50_000, "snabb/sitemap"
	ours, theirs := new(feed.Feed), sitemap.New()
	for i := range urls {
		priority := float64(1+i%10) / 10
		ours.Entries = append(ours.Entries, &feed.Entry{Link: address(i), Updated: moment(i), ChangeFreq: "weekly", Priority: &priority})
		theirs.Add(&sitemap.URL{Loc: address(i), LastMod: new(moment(i)), ChangeFreq: sitemap.Weekly, Priority: float32(priority)})
	}
	writeTheirs := func(w io.Writer) {
		_, err := theirs.WriteTo(w)
		rig.Must(err)
	}
	race("write a sitemap of 50,000 URLs", peer, 5, func() { write(io.Discard, feed.Sitemap, ours) }, func() { writeTheirs(io.Discard) })

	var doc bytes.Buffer
	writeTheirs(&doc)
	readTheirs := func() {
		s := sitemap.New()
		_, err := s.ReadFrom(bytes.NewReader(doc.Bytes()))
		rig.Check(err == nil && len(s.URLs) == urls, "%s read %d URLs: %v", peer, len(s.URLs), err)
	}
	race("read it, as events", peer, 8, func() {
		count := 0
		for ev, err := range sheaf.Events(bytes.NewReader(doc.Bytes())) {
			if _, ok := ev.(*feed.Entry); ok && err == nil {
				count++
			}
		}
		rig.Check(count == urls, "Sheaf read %d URLs", count)
	}, readTheirs)
	race("read it, into memory", peer, 8, func() {
		f, err := sheaf.Parse(bytes.NewReader(doc.Bytes()))
		rig.Check(err == nil && len(f.Entries) == urls, "Sheaf read %d URLs: %v", len(f.Entries), err)
	}, readTheirs)
}

const items = 10_000

// generatedEntries are gorilla's best case: nearly all their bytes are content,
// which it copies into CDATA without a look.
func generatedEntries() (entries []*feed.Entry) {
	for i := range items {
		entries = append(entries, &feed.Entry{
			Title: fmt.Sprintf("Tides & weather, week %d", i), Summary: "High water comes early this week, and the ferry leaves with it.",
			Content: strings.Repeat(`<p>The <a href="https://example.org/ferry">ferry</a> waits for the tide, and so do those at the café.</p>`+"\n", 8),
		})
	}
	return entries
}

// realEntries repeats the entries of a folder of feeds.
func realEntries(dir string) []*feed.Entry {
	entries, err := origin.RealEntries(dir)
	rig.Must(err)
	return slices.Repeat(entries, items/len(entries)+1)[:items]
}

// raceFeeds gives both writers the texts of the entries, and the same other fields.
func raceFeeds(kind string, entries []*feed.Entry) {
	const title, site, name, email = "Harbour notes", "https://example.org/", "Harbour Desk", "desk@example.org"
	ours := &feed.Feed{Head: feed.Head{Title: title, Link: site, Description: title, Updated: moment(0)}}
	theirs := &feeds.Feed{Title: title, Link: &feeds.Link{Href: site}, Description: title, Updated: moment(0)}
	for i, e := range entries {
		link := address(i)
		ours.Entries = append(ours.Entries, &feed.Entry{
			ID: link, Title: e.Title, Link: link, Summary: e.Summary, Content: e.Content, Published: moment(i),
			Authors: []feed.Person{{Name: name, Email: email}},
		})
		theirs.Add(&feeds.Item{
			Id: link, Title: e.Title, Link: &feeds.Link{Href: link}, Description: e.Summary, Content: e.Content, Created: moment(i),
			Author: &feeds.Author{Name: name, Email: email},
		})
	}
	for _, target := range []struct {
		format feed.Format
		theirs func(io.Writer) error
	}{{feed.RSS20, theirs.WriteRss}, {feed.Atom10, theirs.WriteAtom}, {feed.JSONFeed11, theirs.WriteJSON}} {
		race(fmt.Sprintf("write 10,000 %s items as %s", kind, target.format), "gorilla/feeds", 4,
			func() { write(io.Discard, target.format, ours) }, func() { rig.Must(target.theirs(io.Discard)) })
	}
}
