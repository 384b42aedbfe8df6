package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/bench/internal/origin"
	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
	"github.com/sheaf-feeds/sheaf/bench/internal/tour"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/page"
)

// A corpus is real entries, in a scattered order, to be used over and over.
type corpus []*feed.Entry

func readCorpus(dir string) corpus {
	c, err := origin.RealEntries(dir)
	rig.Must(err)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(c), func(i, j int) { c[i], c[j] = c[j], c[i] })
	return c
}

// feed returns a document with n entries from one on, each with a link and a date of its own.
func (c corpus) feed(from, n int) []byte {
	doc := &feed.Feed{Head: feed.Head{Title: fmt.Sprint("Feed ", from)}}
	for i := from; i < from+n; i++ {
		e := *c[i%len(c)]
		e.Link = fmt.Sprintf("https://site%d.example/%d", from, i)
		e.ID, e.Published = e.Link, time.Now().Add(-time.Duration(i*7919%50_000)*time.Hour)
		doc.Add(&e)
	}
	var out bytes.Buffer
	_, err := sheaf.Write(&out, feed.JSONFeed11, doc.Events())
	rig.Must(err)
	return out.Bytes()
}

// words picks those of the first n entries whose shares are nearest to what a tour asks for.
func (c corpus) words(n int) tour.Words {
	c = c[:min(n, len(c))]
	word, entries := regexp.MustCompile(`^[a-z]{2,}$`), map[string]int{}
	for _, e := range c {
		for _, w := range slices.Compact(slices.Sorted(strings.FieldsSeq(page.Text(cmp.Or(e.Content, e.Summary))))) {
			if word.MatchString(w) {
				entries[w]++
			}
		}
	}
	all := slices.Sorted(maps.Keys(entries))
	near := func(share float64, n int) []string {
		off := func(w string) float64 { return math.Abs(float64(entries[w]) - share*float64(len(c))) }
		slices.SortStableFunc(all, func(a, b string) int { return cmp.Compare(off(a), off(b)) })
		return slices.Clone(all[:n])
	}
	return tour.Words{Rare: near(0.001, 16), Uncommon: near(0.02, 16), Middling: near(0.125, 16), Common: near(0.4, 4), Everywhere: near(1, 2)}
}
