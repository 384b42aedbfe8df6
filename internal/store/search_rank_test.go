package store_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

// The entries are invented, and each query's best hit is model-labelled.
func TestBestHitComesFirst(t *testing.T) {
	filler := strings.Repeat("The committee met again this week and the members talked about plans for the year. ", 20)
	entries := []store.Content{
		{GUID: "handbook", Title: "Composting handbook", HTML: "How to turn kitchen scraps into soil. " + filler, Published: onDay(2009, 1, 1)},
		{GUID: "mention", Title: "Notes of the week", HTML: "We spoke of composting, composting bins, and a handbook. Composting again.", Published: onDay(2026, 1, 1)},
		{GUID: "tagged", Title: "A dry summer in the valley", Keywords: []string{"irrigation"}, HTML: filler, Published: onDay(2012, 1, 1)},
		{GUID: "untagged", Title: "Farm diary", HTML: "Irrigation pipes arrived, so irrigation starts soon.", Published: onDay(2026, 1, 2)},
		{GUID: "running", Title: "Running in winter", HTML: filler, Published: onDay(2015, 1, 1)},
		{GUID: "runs", Title: "Runs in winter", HTML: filler, Published: onDay(2026, 1, 3)},
		{GUID: "rare", Title: "Field report", HTML: "An axolotl was seen in the canal.", Published: onDay(2014, 1, 1)},
		{GUID: "common", Title: "Field report", HTML: "The committee was seen by the committee.", Published: onDay(2026, 1, 4)},
		{GUID: "focused", Title: "From the workshop", HTML: "Solder flux cleans the joint. Good solder flows; cold solder cracks.", Published: onDay(2016, 1, 1)},
		{GUID: "rambling", Title: "From the attic", HTML: filler + "Some solder was found." + filler, Published: onDay(2026, 1, 5)},
		{GUID: "both", Title: "Bicycle repair", HTML: filler, Published: onDay(2011, 1, 1)},
		{GUID: "half", Title: "Bicycle routes", HTML: "The bridge is under repair, and the repair is slow.", Published: onDay(2026, 1, 6)},
		{GUID: "short", Title: "Beekeeping", HTML: filler, Published: onDay(2010, 1, 1)},
		{GUID: "long", Title: "Ten things from the fair, from jam and tractors to beekeeping", HTML: filler, Published: onDay(2026, 1, 7)},
		{GUID: "forets", Language: "fr", Title: "Gérer les forêts", HTML: "Un guide pour les communes.", Published: onDay(2013, 1, 1)},
		{GUID: "balade", Language: "fr", Title: "Une balade", HTML: "Nous avons traversé la forêt.", Published: onDay(2026, 1, 8)},
		{GUID: "zh", Language: "zh", Title: "搜索引擎入门", HTML: "本文介绍索引的原理。", Published: onDay(2017, 1, 1)},
		{GUID: "zh-mention", Language: "zh", Title: "每周新闻", HTML: "本周有一个搜索引擎发布。", Published: onDay(2026, 1, 9)},
	}
	storetest.Each(t, func(t *testing.T, config store.Config) {
		_, l := shelve(t, config, entries...)
		for _, tt := range []struct{ why, text, best string }{
			{"a title beats mentions, however old", "composting", "handbook"},
			{"so does a sibling in the title", "compost", "handbook"},
			{"a common word in the query does no harm", "the handbook", "handbook"},
			{"a keyword beats the body", "irrigation", "tagged"},
			{"the exact form beats its stem", "running", "running"},
			{"the exact form beats its stem", "runs winter", "runs"},
			{"a rare word beats a common one", "axolotl OR committee", "rare"},
			{"an entry about a word beats one that has it", "solder", "focused"},
			{"two words in the title beat one", "bicycle repair", "both"},
			{"a short title beats a long one", "beekeeping", "short"},
			{"a prefix ranks too", "beekeep*", "short"},
			{"a phrase ranks too", `"bicycle repair" OR "under repair"`, "both"},
			{"in French", "foret", "forets"},
			{"in Chinese", "搜索引擎", "zh"},
		} {
			if got := guidsOf(find(t, l, store.Search{Text: tt.text})); len(got) < 2 || got[0] != tt.best {
				t.Errorf("%s: %q finds %v, want %s before others", tt.why, tt.text, got, tt.best)
			}
		}
	})
}

func TestPagingReachesEveryMatchOfACommonWord(t *testing.T) {
	const n = 27_000 // more than a page counts, and far more than are ranked by their bodies
	entries := make([]store.Content, n)
	for i := range entries {
		entries[i] = store.Content{GUID: fmt.Sprint(i), HTML: strings.Repeat("common ", 1+i%3), Published: onDay(1970, 1, 2+min(i, 9)).Add(time.Duration(i) * time.Minute)}
	}
	entries[7].Title = "Common"
	_, l := shelve(t, storetest.SQLite(t), entries...)
	if got := guidsOf(find(t, l, store.Search{Text: "common", Query: store.Query{Limit: 3}})); fmt.Sprint(got) != "[7 26999 26998]" {
		t.Errorf("first hits are %v, want the title and then the newest", got)
	}
	for _, text := range []string{"common", "common -absent"} {
		page := find(t, l, store.Search{Text: text, Capped: true, Query: store.Query{Limit: 3}})
		if got := fmt.Sprint(guidsOf(page), page.Total, page.Capped, page.More); got != "[7 26999 26998] 25000 true true" {
			t.Errorf("a capped search for %s gives %s", text, got)
		}
	}
	// Among few of them, bodies count again.
	few := store.Search{Text: "common before:1970-01-06"}
	if got := guidsOf(find(t, l, few)); fmt.Sprint(got) != "[2 1 3 0]" {
		t.Errorf("hits are %v, want those with the word most often first", got)
	}
	seen := map[int64]bool{}
	for offset := 0; offset < n; offset += 7000 {
		found, err := l.Rank(t.Context(), store.Search{Text: "common", Query: store.Query{Offset: offset, Limit: 7000}})
		if err != nil || found.Total != n {
			t.Fatalf("total %d, %v", found.Total, err)
		}
		for _, id := range found.IDs {
			seen[id] = true
		}
	}
	if len(seen) != n {
		t.Errorf("the pages hold %d different hits, want %d", len(seen), n)
	}
}
