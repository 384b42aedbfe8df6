// Parse races sheaf.Parse against gofeed on a folder of feeds, in memory and as
// whole processes, and measures the memory of "sheaf parse" on one huge feed.
// All times are CPU times, the garbage collector's included.
//
//	go run ./parse [-feeds DIR]
package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/mmcdole/gofeed"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

type file struct {
	path   string
	data   []byte
	isJSON bool
	ratio  float64
}

func main() {
	dir := flag.String("feeds", "../../shared/corpus/feeds", "a folder of feeds")
	flag.Parse()
	rig.Main(func(scratch string) {
		paths, err := filepath.Glob(filepath.Join(*dir, "*"))
		rig.Check(err == nil && len(paths) > 0, "no feeds in %s", *dir)
		raceProcesses(scratch, paths)
		runtime.GOMAXPROCS(1)
		raceLibraries(load(paths))
	})
}

// load leaves out the files that gofeed gives up on, since its time for them means nothing.
func load(paths []string) (files []*file) {
	for _, path := range paths {
		data, err := os.ReadFile(path)
		rig.Must(err)
		rig.Must(withSheaf(data))
		if withGofeed(data) != nil {
			fmt.Printf("left out, since gofeed cannot read it: %s\n", filepath.Base(path))
			continue
		}
		files = append(files, &file{path: path, data: data, isJSON: bytes.HasPrefix(bytes.TrimSpace(data), []byte("{"))})
	}
	return files
}

func withSheaf(data []byte) error {
	_, err := sheaf.Parse(bytes.NewReader(data))
	return err
}

func withGofeed(data []byte) error {
	_, err := gofeed.NewParser().Parse(bytes.NewReader(data))
	return err
}

func raceLibraries(files []*file) {
	size := 0
	for _, f := range files {
		size += len(f.data)
	}
	ours, theirs := race(files, 7, 400*time.Millisecond)
	fmt.Printf("library, %d files, one thread: Sheaf %.0f MB/s, gofeed %.0f MB/s: %.1f times\n",
		len(files), float64(size)/1e6/ours, float64(size)/1e6/theirs, theirs/ours)

	for _, f := range files {
		ours, theirs := race([]*file{f}, 5, 20*time.Millisecond)
		f.ratio = theirs / ours
	}
	slices.SortFunc(files, func(a, b *file) int { return cmp.Compare(a.ratio, b.ratio) })
	for _, kind := range []struct {
		name   string
		isJSON bool
		shown  int
	}{{"XML", false, 5}, {"JSON", true, 2}} {
		some := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.isJSON != kind.isJSON })
		for _, f := range some[:min(kind.shown, len(some))] {
			fmt.Printf("  among the worst %s files: %.1f times, %s\n", kind.name, f.ratio, filepath.Base(f.path))
		}
	}
}

// race returns each parser's median seconds for one pass over the files.
func race(files []*file, rounds int, atLeast time.Duration) (ours, theirs float64) {
	pass := func(parse func([]byte) error) func() {
		return func() {
			for _, f := range files {
				_ = parse(f.data) // load has seen that both read it
			}
		}
	}
	return rig.Race(rounds, atLeast, pass(withSheaf), pass(withGofeed))
}
