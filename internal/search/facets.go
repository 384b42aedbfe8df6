package search

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// maxFacet is the number of values that a facet lists.
const maxFacet = 50

// Facets count the hits of a search by what they have in common, the commonest
// first; years, the latest first.
type Facets struct {
	Sites     []Count[string] `json:"site"`
	Languages []Count[string] `json:"language"`
	Years     []Count[int]    `json:"year"`
	Keywords  []Count[string] `json:"keyword"`
}

// A Count is the number of hits that have a value.
type Count[T cmp.Ordered] struct {
	Value T   `json:"value"`
	Count int `json:"count"`
}

// A labelling numbers the different labels of a scope, and the names in them.
type labelling struct {
	numbering[Labels]
	// Label i has names[starts[i]:starts[i+1]]: its site, its language, then its keywords.
	starts, names              []uint32
	sites, languages, keywords numbering[string]
	// caseless has, for each keyword, the number of its lower case among lowered.
	caseless []uint32
	lowered  numbering[string]
}

func (l *labelling) number(labels Labels) uint32 {
	if l.starts == nil {
		l.starts = []uint32{0}
	}
	number := l.of(labels)
	if int(number) < len(l.starts)-1 {
		return number
	}
	l.names = append(l.names, l.sites.of(labels.Site), l.languages.of(labels.Language))
	for name := range strings.SplitSeq(labels.Keywords, "\n") {
		keyword := l.keywords.of(name)
		if l.names = append(l.names, keyword); int(keyword) == len(l.caseless) {
			l.caseless = append(l.caseless, l.lowered.of(strings.ToLower(name)))
		}
	}
	l.starts = append(l.starts, uint32(len(l.names)))
	return number
}

func (s *Scope) facets(matches []match) Facets {
	l, years := &s.labels, yearCounts{counts: []Count[int]{}}
	sites, languages, keywords := newTally(&l.sites), newTally(&l.languages), newTally(&l.keywords)
	for _, m := range matches {
		r := &s.rows[m.row]
		names := l.names[l.starts[r.labels]:l.starts[r.labels+1]]
		sites.add(names[0])
		languages.add(names[1])
		for _, keyword := range names[2:] {
			keywords.add(keyword)
		}
		years.add(r.date)
	}
	keywords.join(l.caseless, len(l.lowered.values))
	return Facets{Sites: sites.commonest(), Languages: languages.commonest(), Years: years.counts, Keywords: keywords.commonest()}
}

// A tally counts names by their numbers.
type tally struct {
	names  []string
	counts []int32
	seen   []uint32
}

func newTally(n *numbering[string]) *tally {
	return &tally{names: n.values, counts: make([]int32, len(n.values))}
}

func (t *tally) add(number uint32) {
	if t.counts[number]++; t.counts[number] == 1 {
		t.seen = append(t.seen, number)
	}
}

func (t *tally) compare(a, b uint32) int {
	if t.counts[a] != t.counts[b] {
		return int(t.counts[b] - t.counts[a])
	}
	return strings.Compare(t.names[a], t.names[b])
}

// join counts the names of each group, of which there are so many, under the commonest of them.
func (t *tally) join(groupOf []uint32, groups int) {
	all := make([]struct {
		name  uint32
		count int32
	}, groups)
	for _, name := range t.seen {
		g := &all[groupOf[name]]
		if g.count == 0 || t.compare(name, g.name) < 0 {
			g.name = name
		}
		g.count += t.counts[name]
	}
	t.seen = slices.DeleteFunc(t.seen, func(name uint32) bool { return all[groupOf[name]].name != name })
	for _, name := range t.seen {
		t.counts[name] = all[groupOf[name]].count
	}
}

// commonest leaves out the empty name, which stands for unknown.
func (t *tally) commonest() []Count[string] {
	known := slices.DeleteFunc(t.seen, func(name uint32) bool { return t.names[name] == "" })
	counts := make([]Count[string], 0, maxFacet)
	for _, name := range first(known, min(maxFacet, len(known)), t.compare) {
		counts = append(counts, Count[string]{t.names[name], int(t.counts[name])})
	}
	return counts
}

// yearCounts counts dates by year, the latest first.
type yearCounts struct {
	counts  []Count[int]
	periods [][2]int64 // of each: its first millisecond, and the next year's
}

func (y *yearCounts) add(date int64) {
	i, end := 0, len(y.periods)
	for i < end {
		if mid := (i + end) / 2; y.periods[mid][0] > date {
			i = mid + 1
		} else {
			end = mid
		}
	}
	if i == len(y.periods) || date >= y.periods[i][1] {
		year := time.UnixMilli(date).UTC().Year()
		y.periods = slices.Insert(y.periods, i, [2]int64{Year(year).From.UnixMilli(), Year(year).Until.UnixMilli()})
		y.counts = slices.Insert(y.counts, i, Count[int]{Value: year})
	}
	y.counts[i].Count++
}
