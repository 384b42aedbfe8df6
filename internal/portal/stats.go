package portal

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/search"
)

// Stats count some entries, the keywords that they use, and the links between the two.
type Stats struct {
	Entries, Keywords, Links int
	// Languages are the commonest first, and Years the latest.
	Languages []search.Count[string]
	Years     []search.Count[int]
}

// keepStats gives a base and its parts their statistics, each counted when first asked for.
func (b *Base) keepStats() {
	kept := func(entry func(*Record) bool, keyword func(*Keyword) bool) func() Stats {
		return sync.OnceValue(func() Stats { return b.count(entry, keyword) })
	}
	anyKeyword := func(*Keyword) bool { return true }
	b.Stats = kept(func(*Record) bool { return true }, anyKeyword)
	for _, c := range b.Corpora {
		c.Stats = kept(func(r *Record) bool { return r.Corpus == c }, anyKeyword)
	}
	for _, t := range b.Thesauri {
		own := func(k *Keyword) bool { return k.Thesaurus == t }
		t.Stats = kept(func(r *Record) bool { return slices.ContainsFunc(r.Keywords, own) }, own)
	}
}

// count returns the statistics of the entries that pass, and of those of their keywords that do.
func (b *Base) count(entry func(*Record) bool, keyword func(*Keyword) bool) (s Stats) {
	languages, years, used := map[string]int{}, map[int]int{}, map[*Keyword]bool{}
	for _, r := range b.Records {
		if !entry(r) {
			continue
		}
		s.Entries++
		languages[r.Language]++
		if r.Dated {
			years[time.Unix(r.Date, 0).UTC().Year()]++
		}
		for _, k := range r.Keywords {
			if keyword(k) {
				s.Links, used[k] = s.Links+1, true
			}
		}
	}
	s.Keywords = len(used)
	return s.with(languages, years)
}

// Sum returns the statistics of several bases together.
func Sum(bases []*Base) (s Stats) {
	languages, years := map[string]int{}, map[int]int{}
	for _, b := range bases {
		own := b.Stats()
		s.Entries, s.Keywords, s.Links = s.Entries+own.Entries, s.Keywords+own.Keywords, s.Links+own.Links
		for _, c := range own.Languages {
			languages[c.Value] += c.Count
		}
		for _, c := range own.Years {
			years[c.Value] += c.Count
		}
	}
	return s.with(languages, years)
}

func (s Stats) with(languages map[string]int, years map[int]int) Stats {
	delete(languages, "")
	s.Languages, s.Years = counts(languages), counts(years)
	slices.SortStableFunc(s.Languages, func(a, b search.Count[string]) int { return b.Count - a.Count })
	slices.Reverse(s.Years)
	return s
}

func counts[T cmp.Ordered](byValue map[T]int) (all []search.Count[T]) {
	for _, value := range slices.Sorted(maps.Keys(byValue)) {
		all = append(all, search.Count[T]{Value: value, Count: byValue[value]})
	}
	return all
}
