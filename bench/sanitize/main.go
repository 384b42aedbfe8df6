// Sanitize times Sheaf's sanitizer against bluemonday's policy for users'
// content, on the entries of a folder of feeds. Times are CPU times.
//
//	go run ./sanitize [-feeds DIR]
package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/microcosm-cc/bluemonday"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
	"github.com/sheaf-feeds/sheaf/internal/page"
)

func main() {
	dir := flag.String("feeds", "../../shared/corpus/feeds", "a folder of feeds")
	flag.Parse()
	rig.Main(func(string) {
		runtime.GOMAXPROCS(1)
		paths, err := filepath.Glob(filepath.Join(*dir, "*"))
		rig.Check(err == nil && len(paths) > 0, "no feeds in %s", *dir)
		var bodies []string
		megabytes := 0.0
		for _, path := range paths {
			data, err := os.ReadFile(path)
			rig.Must(err)
			parsed, err := sheaf.Parse(bytes.NewReader(data))
			if err != nil {
				continue
			}
			for _, e := range parsed.Entries {
				body := cmp.Or(e.Content, e.Summary)
				bodies, megabytes = append(bodies, body), megabytes+float64(len(body))/1e6
			}
		}
		all := func(sanitize func(string)) func() {
			return func() {
				for _, body := range bodies {
					sanitize(body)
				}
			}
		}
		policy := bluemonday.UGCPolicy()
		ours, theirs := rig.Race(5, 300*time.Millisecond,
			all(func(body string) { page.Sanitize(body, "https://example.org/post") }),
			all(func(body string) { policy.Sanitize(body) }))
		fmt.Printf("%d entries: Sheaf %.0f MB/s, bluemonday %.0f MB/s: %.1f times\n", len(bodies), megabytes/ours, megabytes/theirs, theirs/ours)
	})
}
