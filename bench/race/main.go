// Race runs Sheaf and Miniflux in turn against the same mock origin, verifies
// their answers, and prints the ratios. See README.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"text/tabwriter"
	"time"

	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

var (
	feedCount = flag.Int("feeds", 2000, "number of feeds")
	itemCount = flag.Int("items", 25, "number of entries in each feed")
	cold      = flag.Bool("cold", false, "stop after the first harvest")
	postgres  = flag.Bool("postgres", false, "run Sheaf on PostgreSQL, not on SQLite")
	alone     = flag.Bool("alone", false, "leave Miniflux out")
	program   = flag.String("sheaf", "", "the Sheaf program (default: build the checkout)")
	duration  = flag.Duration("duration", 3*time.Second, "length of each request loop")
)

// A figure is one measurement. Its goals are how many times better Sheaf is to
// be, on SQLite and on PostgreSQL; 0 is none.
type figure struct {
	name               string
	of                 func(*results) float64
	goal, postgresGoal float64
	moreIsBetter       bool
}

func median(name string) func(*results) float64 {
	return func(r *results) float64 {
		if load, ok := r.loads[name]; ok {
			return load.Times.Percentile(50)
		}
		return 0
	}
}

var figures = []figure{
	{"entries harvested a CPU-second", func(r *results) float64 { return r.entriesPerCPU }, 6, 3, true},
	{"refresh, all 304: CPU-s", func(r *results) float64 { return r.unchanged.CPU }, 5, 0, false},
	{"refresh, a tenth changed: CPU-s", func(r *results) float64 { return r.changed.CPU }, 15, 0, false},
	{"unread list: median ms", median("unread list"), 60, 10, false},
	{"counters: median ms", median("counters"), 5, 0, false},
	{"search, common word: median ms", median("common word"), 15, 0, false},
	{"search, two words: median ms", median("two words"), 5, 0, false},
	{"search, rare word: median ms", median("rare word"), 3, 0, false},
	{"basic auth: median ms", median("basic auth"), 0, 0, false},
	{"mark read: median ms", median("mark read"), 0, 0, false},
	{"peak memory: MiB", func(r *results) float64 { return r.memory }, 2, 0, false},
	{"disk for each entry: bytes", func(r *results) float64 { return r.diskPerEntry }, 1 / 0.6, 0, false},
}

func main() {
	flag.Parse()
	rig.Main(func(scratch string) {
		rig.Check(*feedCount >= 10 || *cold, "-feeds must be at least 10")
		if *program == "" {
			*program = rig.Build(scratch, rig.SheafPackage)
		}
		log.Print("Sheaf")
		sheaf := run(rig.StartSheaf(*program, scratch, *postgres))
		var miniflux *results
		if !*alone {
			peer := rig.Build(scratch, rig.MinifluxPackage)
			log.Print("Miniflux")
			miniflux = run(rig.StartMiniflux(peer))
		}
		report(sheaf, miniflux)
	})
}

func report(sheaf, miniflux *results) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	if miniflux != nil {
		fmt.Fprintln(table, "\tSheaf\tMiniflux\ttimes better\tgoal")
	}
	for _, f := range figures {
		if f.of(sheaf) == 0 {
			continue // the run stopped before it
		}
		fmt.Fprintf(table, "%s\t%.2f", f.name, f.of(sheaf))
		if miniflux != nil {
			ratio, goal := f.of(miniflux)/f.of(sheaf), f.goal
			if f.moreIsBetter {
				ratio = 1 / ratio
			}
			if *postgres {
				goal = f.postgresGoal
			}
			fmt.Fprintf(table, "\t%.2f\t%.2f\t", f.of(miniflux), ratio)
			if goal > 0 {
				fmt.Fprintf(table, "%.3g %s", goal, rig.Verdict(ratio >= goal))
			}
		}
		fmt.Fprintln(table)
	}
	rig.Must(table.Flush())
}
