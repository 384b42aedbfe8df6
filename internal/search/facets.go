package search

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// maxFacet is the number of values that a facet lists.
const maxFacet = 50

// Facets count all the hits of a search by what they have in common, the
// commonest first; years, the latest first.
type Facets struct {
	Sites         []Count[string] `json:"site"`
	Languages     []Count[string] `json:"language"`
	Years         []Count[int]    `json:"year"`
	Keywords      []Count[string] `json:"keyword"`
	Subscriptions []Count[int64]  `json:"-"`
}

// A Count is the number of hits that have a value.
type Count[T cmp.Ordered] struct {
	Value T   `json:"value"`
	Count int `json:"count"`
}

func (s *search) facets(matches []match) Facets {
	const day = 24 * 60 * 60 * 1000
	labelled, days, subscriptions := make([]int32, len(s.scope.labels)), map[int64]int{}, map[int64]int{}
	for _, m := range matches {
		r := &s.scope.rows[m.row]
		labelled[r.labels]++
		days[r.date-(r.date%day+day)%day]++
		subscriptions[r.subscription]++
	}
	years := map[int]int{}
	for start, n := range days {
		years[time.UnixMilli(start).UTC().Year()] += n
	}
	sites, languages, keywords := map[string]int{}, map[string]int{}, map[string]int{}
	for i, n := range labelled {
		if l := &s.scope.labels[i]; n > 0 {
			sites[l.Site] += int(n)
			languages[l.Language] += int(n)
			for name := range strings.SplitSeq(l.Keywords, "\n") {
				keywords[name] += int(n)
			}
		}
	}
	f := Facets{
		Sites:         commonest(sites, maxFacet),
		Languages:     commonest(languages, maxFacet),
		Years:         commonest(years, len(years)),
		Keywords:      commonest(withoutCase(keywords), maxFacet),
		Subscriptions: commonest(subscriptions, len(subscriptions)),
	}
	slices.SortFunc(f.Years, func(a, b Count[int]) int { return b.Value - a.Value })
	return f
}

// withoutCase joins names that differ only in case, under the commonest of them.
func withoutCase(counts map[string]int) map[string]int {
	joined, shown := map[string]int{}, map[string]string{}
	for _, c := range commonest(counts, len(counts)) {
		key := strings.ToLower(c.Value)
		shown[key] = cmp.Or(shown[key], c.Value)
		joined[shown[key]] += c.Count
	}
	return joined
}

// commonest leaves out the zero value, which stands for unknown.
func commonest[T cmp.Ordered](counts map[T]int, limit int) []Count[T] {
	var unknown T
	all := make([]Count[T], 0, len(counts))
	for value, n := range counts {
		if value != unknown {
			all = append(all, Count[T]{value, n})
		}
	}
	slices.SortFunc(all, func(a, b Count[T]) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Value, b.Value)) })
	return all[:min(limit, len(all))]
}
