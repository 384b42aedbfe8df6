package store_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf/internal/search"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

// A sampleWord has its form and its family written out, so that the brute-force
// search below shares no code with the real one.
type sampleWord struct{ spelling, form, english, french string }

var sampleWords = []sampleWord{
	{"run", "run", "run", "run"}, {"Running", "running", "run", "running"}, {"rung", "rung", "rung", "rung"},
	{"cheval", "cheval", "cheval", "cheval"}, {"chevaux", "chevaux", "chevaux", "cheval"},
	{"forêt", "foret", "foret", "foret"}, {"FORETS", "forets", "foret", "foret"},
	{"cœur", "coeur", "coeur", "coeur"}, {"sun", "sun", "sun", "sun"}, {"42", "42", "42", "42"},
}

// A sample is an entry as the brute-force search sees it.
type sample struct {
	title, tag, body []sampleWord
	han              string
	language, site   string
	year             int
	starred          bool
}

func (w sampleWord) family(language string) string {
	return map[string]string{"en": w.english, "fr": w.french, "pl": w.form}[language]
}

type dice struct{ *rand.Rand }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

func (d dice) words(n int) (words []sampleWord) {
	for range n {
		words = append(words, pick(d, sampleWords...))
	}
	return words
}

func (d dice) han(n int) (text string) {
	for range n {
		text += pick(d, "山", "水", "火")
	}
	return text
}

func spelled(words []sampleWord) string {
	var all []string
	for _, w := range words {
		all = append(all, w.spelling)
	}
	return strings.Join(all, " ")
}

// query returns a random text, and what it means.
func (d dice) query(depth int) (string, func(*sample) bool) {
	if depth > 0 && d.IntN(3) > 0 {
		a, holdsA := d.query(depth - 1)
		b, holdsB := d.query(depth - 1)
		switch d.IntN(4) {
		case 0:
			return "(" + a + " OR " + b + ")", func(s *sample) bool { return holdsA(s) || holdsB(s) }
		case 1:
			return "(-" + a + ")", func(s *sample) bool { return !holdsA(s) }
		case 2:
			return "(" + a + " -" + b + ")", func(s *sample) bool { return holdsA(s) && !holdsB(s) }
		}
		return "(" + a + " " + b + ")", func(s *sample) bool { return holdsA(s) && holdsB(s) }
	}
	field, w, phrase, han := pick(d, "", "", "title:", "tag:"), d.words(1)[0], d.words(1+d.IntN(2)), d.han(1+d.IntN(3))
	anywhere := func(test func(s *sample, from []sampleWord) bool) func(*sample) bool {
		return func(s *sample) bool {
			for _, part := range map[string][][]sampleWord{"": {s.title, s.tag, s.body}, "title:": {s.title}, "tag:": {s.tag}}[field] {
				for i := range part {
					if test(s, part[i:]) {
						return true
					}
				}
			}
			return false
		}
	}
	switch d.IntN(12) {
	case 0:
		return "lang:fr", func(s *sample) bool { return s.language == "fr" }
	case 1:
		return "site:a.example.org", func(s *sample) bool { return s.site == "a" }
	case 2:
		return "after:2021", func(s *sample) bool { return s.year >= 2021 }
	case 3:
		return "is:starred", func(s *sample) bool { return s.starred }
	case 4:
		return han, func(s *sample) bool { return strings.Contains(s.han, han) }
	case 5:
		return field + w.form[:2] + "*", anywhere(func(_ *sample, from []sampleWord) bool { return from[0].form[:2] == w.form[:2] })
	case 6, 7:
		return field + `"` + spelled(phrase) + `"`, anywhere(func(_ *sample, from []sampleWord) bool {
			return slices.Equal(from[:min(len(from), len(phrase))], phrase)
		})
	}
	return field + pick(d, w.spelling, w.form), anywhere(func(s *sample, from []sampleWord) bool {
		return from[0].family(s.language) == w.family(s.language)
	})
}

func TestSearchAgreesWithBruteForce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		d := dice{rand.New(rand.NewPCG(1, 2))}
		samples := map[string]*sample{}
		var entries []store.Content
		for i := range 80 {
			s := &sample{title: d.words(d.IntN(3)), tag: d.words(1), body: d.words(d.IntN(7)), han: d.han(d.IntN(5)),
				language: pick(d, "en", "fr", "pl"), site: pick(d, "a", "b"), year: 2020 + d.IntN(3), starred: d.IntN(3) == 0}
			samples[fmt.Sprint(i)] = s
			entries = append(entries, store.Content{GUID: fmt.Sprint(i), Title: spelled(s.title), Keywords: []string{spelled(s.tag)},
				HTML: spelled(s.body) + s.han, Language: s.language, Link: "https://" + s.site + ".example.org/", Published: onDay(s.year, 1, 1)})
		}
		s, l := shelve(t, config, entries...)
		subjects := map[string]*search.Subject{}
		for _, item := range find(t, l, store.Search{}).Items {
			subjects[item.GUID] = s.Subject(&item)
			if samples[item.GUID].starred {
				if _, err := l.Mark(t.Context(), []int64{item.ID}, store.Star); err != nil {
					t.Fatal(err)
				}
			}
		}
		for range 300 {
			text, holds := d.query(3)
			var want []string
			for guid, sample := range samples {
				var marks []search.Mark
				if sample.starred {
					marks = append(marks, search.Starred)
				}
				if got := subjects[guid].Matches(search.Parse(text), marks...); got != holds(sample) {
					t.Fatalf("%s on %+v alone gives %v", text, sample, got)
				}
				if holds(sample) {
					want = append(want, guid)
				}
			}
			wantHits(t, l, text, strings.Join(want, " "))
		}
	})
}

// The entries are enough for a word's share to be estimated, and some are too long for one tsvector.
func TestBothStoresRankAlike(t *testing.T) {
	t.Parallel()
	d := dice{rand.New(rand.NewPCG(3, 4))}
	entries := make([]store.Content, 400)
	for i := range entries {
		body := spelled(d.words(d.IntN(5 + i/20))) // so that the first entries are no fair sample
		if i%20 == 0 {
			body = strings.Repeat("sun ", 200+d.IntN(100)) + spelled(d.words(d.IntN(600))) + d.han(d.IntN(9))
		}
		entries[i] = store.Content{GUID: fmt.Sprint(i), Title: spelled(d.words(d.IntN(2))), HTML: body + d.han(d.IntN(5)),
			Language: pick(d, "en", "fr", "pl"), Published: onDay(2020+d.IntN(3), 1, 1)}
	}
	_, inPostgres := shelve(t, storetest.Postgres(t), entries...)
	_, inSQLite := shelve(t, storetest.SQLite(t), entries...)
	for range 200 {
		text, _ := d.query(2)
		s := store.Search{Text: text, Query: store.Query{Limit: pick(d, 0, 20), Brief: true}}
		if diff := cmp.Diff(guidsOf(find(t, inSQLite, s)), guidsOf(find(t, inPostgres, s))); diff != "" {
			t.Fatalf("%s, on SQLite and on PostgreSQL:\n%s", text, diff)
		}
	}
}
