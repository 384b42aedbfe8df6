// Validate times sheaf.Validate against sheaf.Parse on a folder of feeds and on a
// full sitemap, and measures the memory of "sheaf validate" as a feed grows.
// All times are CPU times, the garbage collector's included.
//
//	go run ./validate [-feeds DIR]
package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

// goal is the most that validating may take, in times parsing.
const goal = 3

func main() {
	dir := flag.String("feeds", "../../shared/corpus/feeds", "a folder of feeds")
	flag.Parse()
	rig.Main(func(scratch string) {
		measureMemory(scratch) // first: on Linux a child's peak memory starts at its parent's
		runtime.GOMAXPROCS(1)

		paths, err := filepath.Glob(filepath.Join(*dir, "*"))
		rig.Check(err == nil && len(paths) > 0, "no feeds in %s", *dir)
		var feeds [][]byte
		worst, worstPath := 0.0, ""
		for _, path := range paths {
			data, err := os.ReadFile(path)
			rig.Must(err)
			feeds = append(feeds, data)
			if validating, parsing := race([][]byte{data}, 3, 10*time.Millisecond); validating/parsing > worst {
				worst, worstPath = validating/parsing, path
			}
		}
		compare(fmt.Sprintf("%d feeds", len(feeds)), feeds)
		fmt.Printf("  the worst: %.1f times, %s\n", worst, filepath.Base(worstPath))
		compare("a sitemap of 50,000 URLs", [][]byte{fullSitemap()})
	})
}

func compare(name string, docs [][]byte) {
	megabytes := 0.0
	for _, doc := range docs {
		megabytes += float64(len(doc)) / 1e6
	}
	validating, parsing := race(docs, 7, 300*time.Millisecond)
	fmt.Printf("%s: validate %.0f MB/s, parse %.0f MB/s: %.2f times as long (at most %d: %s)\n",
		name, megabytes/validating, megabytes/parsing, validating/parsing, goal, rig.Verdict(validating <= goal*parsing))
}

func race(docs [][]byte, rounds int, atLeast time.Duration) (validating, parsing float64) {
	return rig.Race(rounds, atLeast, over(docs, sheaf.Validate), over(docs, sheaf.Parse))
}

func over[T any](docs [][]byte, read func(io.Reader, ...sheaf.Option) (T, error)) func() {
	return func() {
		for _, doc := range docs {
			_, err := read(bytes.NewReader(doc))
			rig.Must(err)
		}
	}
}

func fullSitemap() []byte {
	doc := []byte(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`)
	for i := range 50_000 {
		doc = fmt.Appendf(doc, "<url><loc>https://example.org/tides/%d</loc><lastmod>2025-03-04T09:00:00Z</lastmod></url>\n", i)
	}
	return append(doc, "</urlset>"...)
}

func measureMemory(scratch string) {
	command := []string{rig.Build(scratch, rig.SheafPackage), "validate"}
	body := strings.Repeat("&lt;p&gt;The tide turns.&lt;/p&gt;", 5)
	for _, items := range []int{10_000, 100_000, 1_000_000} {
		path := filepath.Join(scratch, "feed.xml")
		file, err := os.Create(path)
		rig.Must(err)
		w := bufio.NewWriter(file) // Flush tells of any failure
		fmt.Fprint(w, `<rss version="2.0"><channel><title>Log</title><link>https://example.org/</link><description>Tides</description>`)
		for i := range items {
			fmt.Fprintf(w, "<item><guid>https://example.org/%d</guid><description>%s</description></item>\n", i, body)
		}
		fmt.Fprint(w, "</channel></rss>")
		rig.Must(w.Flush())
		rig.Must(file.Close())
		seconds, peak := rig.Run(command, path)
		fmt.Printf("process, one feed of %d items with ids: %.2f s, %d MiB at peak\n", items, seconds, peak>>20)
	}
}
