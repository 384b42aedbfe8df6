package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// A fakeIndex has, for each term, how often each entry holds it. Its terms have no language and no siblings.
type fakeIndex struct {
	wordList
	terms   map[string][]uint8
	entries int64
	// late counts after all visits, as PostgreSQL does.
	late   bool
	visits int
}

func (*fakeIndex) WordsStarting(context.Context, string, int, int) ([]Word, error) { return nil, nil }
func (*fakeIndex) Marked(Mark) Query                                               { return Or{} }

func (x *fakeIndex) test(q Query) func(entry int64) bool {
	some := func(parts []Query, want bool) func(int64) bool {
		var tests []func(int64) bool
		for _, part := range parts {
			tests = append(tests, x.test(part))
		}
		return func(entry int64) bool {
			return want == slices.ContainsFunc(tests, func(test func(int64) bool) bool { return test(entry) == want })
		}
	}
	switch q := q.(type) {
	case And:
		return some(q, false)
	case Or:
		return some(q, true)
	case Not:
		test := x.test(q.Query)
		return func(entry int64) bool { return !test(entry) }
	}
	counts := x.terms[q.(*Phrase).Terms[0].Text]
	return func(entry int64) bool { return counts != nil && counts[entry] > 0 }
}

func (x *fakeIndex) Share(_ context.Context, q Query) (share float64, _ error) {
	for test, entry := x.test(q), int64(0); entry < 2000; entry++ {
		if test(entry) {
			share += 1.0 / 2000
		}
	}
	return share, nil
}

func (x *fakeIndex) Scan(_ context.Context, scan *Scan) error {
	var visited []int64
	phrases, test := CountedPhrases(scan.Query), x.test(scan.Query)
	count := func() {
		for _, entry := range visited {
			if scan.Counters > 0 && scan.Wants(entry) {
				counts := make([]float32, scan.Counters)
				for _, p := range phrases {
					counts[p.Counter] += float32(x.terms[p.Terms[0].Text][entry])
				}
				scan.Counted(entry, counts)
			}
		}
		visited = visited[:0]
	}
	for entry, more := x.entries-1, true; more && entry >= 0; entry-- {
		if test(entry) {
			x.visits++
			if more, visited = scan.Visit(entry), append(visited, entry); !x.late {
				count()
			}
		}
	}
	count()
	return nil
}

// fakeLibrary has words w0 to w4, ever rarer, in entries whose dates roughly follow their ids.
func fakeLibrary(t *testing.T, r *rand.Rand) (*fakeIndex, *Scope, map[int64]Item) {
	x, items := &fakeIndex{terms: map[string][]uint8{}, entries: 45_000}, map[int64]Item{}
	for i, share := range []float64{0.95, 0.8, 0.08, 0.02, 0.001} {
		body, title, keyword := make([]uint8, x.entries), make([]uint8, x.entries), make([]uint8, x.entries)
		for entry := range body {
			if r.Float64() < share {
				body[entry] = uint8(1 + r.IntN(4))
				if rarity := []int{2000, 20}[min(i, 1)]; r.IntN(rarity) == 0 {
					title[entry] = 1
				} else if r.IntN(rarity) == 0 {
					keyword[entry] = 1
				}
			}
		}
		x.terms[fmt.Sprint("w", i)], x.terms[fmt.Sprint("^w", i)], x.terms[fmt.Sprint("#w", i)] = body, title, keyword
	}
	var scope Scope
	err := scope.Update(0, nil, func(add func(*Item)) error {
		for id := range x.entries {
			item := Item{ID: id ^ 5, Entry: id - id%1000/999, Subscription: r.Int64N(10), Date: (id - r.Int64N(500)*r.Int64N(40)) / 7 * 86_400_000}
			item.Length, item.TitleLength = 1+r.IntN(900), 1+r.IntN(9)
			item.Labels = Labels{Site: fmt.Sprint("s", r.IntN(60)), Language: "en", Keywords: []string{"", "Sea", "sea", "Air\nsea"}[r.IntN(4)]}
			add(&item)
			items[item.ID] = item
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return x, &scope, items
}

// A page spares counts, and a capped one matches too. Neither may differ from its part of the whole ranking.
func TestPagesAreThoseOfTheWholeRanking(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	index, scope, items := fakeLibrary(t, r)
	spared := 0
	for _, text := range []string{"w0", "w1", "w2", "w3", "w4", "w0 w1", "w0 w2", "w2 w3", "w2 OR w3", "w0 OR w4", "w1 -w2", "w0 after:1975", "title:w1", "w0 (w1 OR lang:fr)", "w2 -before:1990", "w3 (w1 OR lang:fr)"} {
		for range 4 {
			req := Request{Query: Parse(text), Order: []Order{ByRelevance, ByRelevance, ByRelevance, NewestFirst, OldestFirst}[r.IntN(5)], Facets: true}
			if r.IntN(4) == 0 {
				req.Subscriptions = []int64{0, 1, 2, 3, 4, 5, 6, 7, 9}
			}
			index.visits, index.late = 0, r.IntN(2) == 0
			whole, err := Run(t.Context(), index, scope, req)
			if err != nil {
				t.Fatal(err)
			}
			if got, want := fmt.Sprint(whole.Facets), fmt.Sprint(facetsOf(whole.IDs, items)); got != want {
				t.Errorf("%s has the facets %s, want %s", text, got, want)
			}
			req.Offset, req.Limit, req.Capped = r.IntN(3)*r.IntN(300), 1+r.IntN(50), r.IntN(4) > 0
			all := index.visits
			page, err := Run(t.Context(), index, scope, req)
			if err != nil {
				t.Fatal(err)
			}
			end, capped := min(req.Offset+req.Limit, whole.Total), req.Capped && whole.Total > MaxCounted
			if !slices.Equal(page.IDs, whole.IDs[min(req.Offset, end):end]) || page.More != (end < whole.Total) ||
				page.Capped != capped || page.Total != map[bool]int{true: MaxCounted, false: whole.Total}[capped] {
				t.Errorf("%s, %+v: %v of %d is no part of the whole, of %d", text, req, page.IDs, page.Total, whole.Total)
			}
			if index.visits < 2*all-5000 {
				spared++
			}
		}
	}
	if spared < 5 {
		t.Errorf("only %d searches stopped early", spared)
	}
}

func facetsOf(hits []int64, items map[int64]Item) Facets {
	sites, languages, years, keywords := map[string]int{}, map[string]int{}, map[int]int{}, map[string]int{}
	for _, id := range hits {
		item := items[id]
		sites[item.Site]++
		languages[item.Language]++
		years[time.UnixMilli(item.Date).UTC().Year()]++
		for name := range strings.FieldsSeq(item.Keywords) {
			keywords[name]++
		}
	}
	if rarer, commoner := "sea", "Sea"; keywords[rarer] > 0 {
		if keywords[rarer] > keywords[commoner] {
			rarer, commoner = commoner, rarer
		}
		keywords[commoner] += keywords[rarer]
		delete(keywords, rarer)
	}
	f := Facets{Sites: byCount(sites), Languages: byCount(languages), Keywords: byCount(keywords)}
	for _, year := range slices.Backward(slices.Sorted(maps.Keys(years))) {
		f.Years = append(f.Years, Count[int]{year, years[year]})
	}
	return f
}

func byCount(counts map[string]int) (all []Count[string]) {
	for name, n := range counts {
		all = append(all, Count[string]{name, n})
	}
	slices.SortFunc(all, func(a, b Count[string]) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Value, b.Value)) })
	return all[:min(len(all), maxFacet)]
}

func TestScopeFollowsChanges(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var scope Scope
	model := map[int64]Item{}
	for range 300 {
		subscription := r.Int64N(5)
		var replaced []int64
		if r.IntN(2) == 0 {
			maps.DeleteFunc(model, func(_ int64, item Item) bool { return item.Subscription == subscription })
			if replaced = []int64{subscription}; r.IntN(5) == 0 {
				scope.Keep(slices.DeleteFunc([]int64{0, 1, 2, 3, 4}, func(id int64) bool { return id == subscription }))
				replaced = nil
			}
		}
		err := scope.Update(len(model), replaced, func(add func(*Item)) error {
			for _, i := range r.Perm(900)[:[]int{0, 3, 900}[r.IntN(3)]] {
				item := Item{ID: 1000*subscription + int64(i), Entry: int64(i / 2), Subscription: subscription, Date: r.Int64N(1 + int64(i)*1000)}
				add(&item)
				model[item.ID] = item
			}
			return nil
		})
		if err != nil || scope.Len() != len(model) || !slices.IsSortedFunc(scope.rows, compareRows) {
			t.Fatalf("%d rows, %v; want %d in order", scope.Len(), err, len(model))
		}
		var latest int64
		for i, row := range scope.rows {
			got := Item{ID: row.item, Entry: row.entry, Subscription: scope.subscriptions.values[row.subscription], Date: row.date}
			if got != model[row.item] {
				t.Fatalf("row %d is %v, want %v", i, got, model[row.item])
			}
			if latest = max(latest, row.date); (i+1)%blockLength == 0 && scope.latest[i/blockLength] != latest {
				t.Fatalf("the latest date up to row %d is %d, want %d", i, scope.latest[i/blockLength], latest)
			}
		}
	}
}

func TestSeekFindsTheLastRowNotAbove(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 200 {
		var s Scope
		for entry := int64(1); len(s.rows) < 60; entry += r.Int64N(1 << r.IntN(9)) {
			s.rows = append(s.rows, row{entry: entry})
		}
		s.survey(0)
		for range 50 {
			from, entry := r.IntN(61)-1, r.Int64N(s.rows[59].entry+5)
			want := from
			for want >= 0 && s.rows[want].entry > entry {
				want--
			}
			if got := s.seek(from, entry); got != want {
				t.Fatalf("seek(%d, %d) = %d, want %d in %v", from, entry, got, want, s.rows)
			}
		}
	}
}
