package store_test

import (
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

func TestFourMiBOfTextAreSearchedAndAllIsKept(t *testing.T) {
	const limit, last = 4 << 20, " within"
	text := "first" + strings.Repeat(".", limit-len("first")-len(last)) + last + "side beyond"
	storetest.Each(t, func(t *testing.T, config store.Config) {
		_, l := shelve(t, config, store.Content{GUID: "book", Title: "Almanac", HTML: text})
		for words, want := range map[string]string{"almanac first within": "book", "beyond": "", "withinside": ""} {
			wantHits(t, l, words, want)
		}
		if got := find(t, l, store.Search{Text: "first"}).Items[0].HTML; got != text {
			t.Errorf("%d bytes of %d were kept", len(got), len(text))
		}
	})
}

// A rule is tried on the text in hand, or on the stored one where that was let go.
func TestRulesSeeEveryDraft(t *testing.T) {
	each(t, func(w *world) {
		w.check(second(w.desk.InsertRule(w.Context(), store.Rule{Query: "bridges after:2001", Action: store.StarAction}, nil)))
		draft := func(guid, html string, hour int) *store.Draft {
			c := post(guid, hour)
			c.HTML = html
			return storetest.Draft(w.Store, c)
		}
		trimmed := draft("trimmed", "<p>A bridge</p>", 1)
		trimmed.Trim(new(store.Lease))
		storetest.Apply(w, w.Store, newsURL, &store.Update{Drafts: []*store.Draft{trimmed, draft("whole", "<p>A bridge</p>", 2), draft("other", "<p>A road</p>", 3)}})
		w.shows(w.desk, "trimmed!*", "whole!*", "other!")
	})
}
