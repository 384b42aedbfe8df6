package store_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf/internal/search"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

const shelfURL = "https://example.org/shelf.xml"

// shelve returns an account that has the entries.
func shelve(t *testing.T, config store.Config, entries ...store.Content) (*store.Store, *store.Library) {
	t.Helper()
	s := storetest.Open(t, config)
	l := storetest.Account(t, s, "reader")
	storetest.Subscribe(t, l, shelfURL, "")
	storetest.Publish(t, s, shelfURL, entries...)
	return s, l
}

func find(t *testing.T, l *store.Library, s store.Search) store.Found {
	t.Helper()
	found, err := l.Search(t.Context(), s)
	if err != nil {
		t.Fatalf("search for %q: %v", s.Text, err)
	}
	return found
}

func guidsOf(found store.Found) (guids []string) {
	for _, item := range found.Items {
		guids = append(guids, item.GUID)
	}
	return guids
}

// wantHits checks which entries a text finds, in any order.
func wantHits(t *testing.T, l *store.Library, text, want string) {
	t.Helper()
	found := find(t, l, store.Search{Text: text})
	got, wanted := slices.Sorted(slices.Values(guidsOf(found))), slices.Sorted(strings.FieldsSeq(want))
	if !slices.Equal(got, wanted) || found.Total != len(wanted) {
		t.Errorf("%.80q finds %v, total %d; want %v", text, got, found.Total, wanted)
	}
}

func onDay(year, month, day int) time.Time {
	return time.Date(year, time.Month(month), day, 9, 0, 0, 0, time.UTC)
}

func TestSearchInEveryLanguage(t *testing.T) {
	entries := []store.Content{
		{GUID: "fr", Language: "fr-FR", Title: "Les forêts", HTML: "<p>Au cœur de l'écologie, des chevaux. La pomme est mangée.</p>"},
		{GUID: "fr2", Language: "fr", HTML: "Il faut manger."},
		{GUID: "plain", HTML: "The runners were running through an o\ufb03ce, co\u00adoperating."},
		{GUID: "nfd", Language: "es", HTML: "Cancio\u0301n"},
		{GUID: "de", Language: "de", HTML: "Die Häuser an der Straße"},
		{GUID: "cyrillic", Language: "sr", HTML: "Љубав и Ђоковић у Београду"},
		{GUID: "latin", Language: "sr-Latn", HTML: "Ljubav i čaša u Beogradu"},
		{GUID: "zh", Language: "zh-CN", HTML: "我们今天发布了搜索引擎的新版本，支持iPhone手机。"},
		{GUID: "ja", Language: "ja", HTML: "東京でｶﾞｲﾄﾞブックを買った猫"},
		{GUID: "ko", Language: "ko", HTML: "오늘 학교에서 공부했다"},
		{GUID: "th", Language: "th", HTML: "ฉันชอบกินข้าวผัด"},
		{GUID: "hi", Language: "hi", HTML: "काम किताब"},
		{GUID: "el", Language: "el", HTML: "Ο ΚΌΣΜΟΣ"},
		{GUID: "wrong", Language: "en", HTML: "chevaux"},
	}
	stemmed := map[string][2]string{
		"ar": {"المعلمون", "معلم"}, "da": {"hestene", "hest"}, "fi": {"taloissa", "talo"}, "ga": {"mbád", "bád"},
		"hu": {"almák", "alma"}, "it": {"gatti", "gatto"}, "nl": {"boeken", "boek"}, "nb": {"bilene", "bil"},
		"pt": {"meninas", "menino"}, "ro": {"copiilor", "copii"}, "ru": {"книгами", "книга"}, "sv": {"flickorna", "flicka"},
		"ta": {"வீடுகள்", "வீடு"}, "tr": {"kitaplar", "kitap"}, "spa": {"bibliotecas", "biblioteca"},
	}
	for language, pair := range stemmed {
		entries = append(entries, store.Content{GUID: language, Language: language, HTML: pair[0]})
	}
	storetest.Each(t, func(t *testing.T, config store.Config) {
		_, l := shelve(t, config, entries...)
		for language, pair := range stemmed {
			wantHits(t, l, pair[1], language)
		}
		for text, want := range map[string]string{
			"foret": "fr", "FORÊT": "fr", "coeur": "fr", "ecologie": "fr", "l’écologie": "fr", "d'écologie": "fr",
			"cheval": "fr", "chevaux": "fr wrong", "mangee": "fr fr2", "manger": "fr fr2",
			"run": "plain", "office": "plain", "cooperate": "plain", "runner's": "plain",
			"canción": "nfd", "canciones": "nfd", "haus": "de", "strasse": "de", "κοσμος": "el",
			"ljubav": "cyrillic latin", "београду": "cyrillic latin", "чаша": "latin", "Đoković": "cyrillic", "djokovic": "cyrillic",
			"搜索": "zh", "搜索引擎": "zh", "引": "zh", "本": "zh", "机": "zh", "iphone": "zh", "iPhone手机": "zh", "索搜": "", "版本支持": "",
			"ガイド": "ja", "カイト": "", "猫": "ja", "東京": "ja", "학교": "ko", "교": "ko",
			"ข้าว": "th", "ขาว": "", "काम": "hi", "कम": "",
		} {
			wantHits(t, l, text, want)
		}
	})
}

func TestSearchLanguage(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		_, l := shelve(t, config,
			store.Content{GUID: "a", Title: "Solar power at home", HTML: "Panels on the roof. Written in C++ for a 27\" screen.", Author: "Energy Desk",
				Keywords: []string{"Open Source", "energy"}, Link: "https://www.example.org/a", Published: onDay(2023, 12, 31)},
			store.Content{GUID: "b", Title: "Wind", HTML: "The power of solar wind, an a-b test in C.", Author: "Science Desk",
				Keywords: []string{"space"}, Link: "https://blog.example.org/b", Published: onDay(2024, 1, 1)},
			store.Content{GUID: "c", Title: "Énergie", HTML: "Le solaire et le vent", Language: "fr",
				Link: "https://counterexample.org/c", Published: onDay(2025, 6, 1)},
		)
		b := find(t, l, store.Search{Text: "wind"}).Items[0].ID
		if _, err := l.Mark(t.Context(), []int64{b}, store.MarkRead, store.Star); err != nil {
			t.Fatal(err)
		}
		for text, want := range map[string]string{
			"solar power": "a b", "solar roof": "a", "solar AND roof": "a", `"solar power"`: "a", `“power of solar”`: "b", `"panel"`: "", "panel": "a",
			"sola*": "a b c", `"sol* pow*"`: "a", "solar -wind": "a", `solar -"solar wind"`: "a", "-solar": "c", "-panel": "b c",
			"roof OR vent": "a c", "solar roof OR vent": "a", "(solar roof) OR vent": "a c", "solar -(roof OR vent)": "b", "roof OR -solar": "a c",
			"title:solar": "a", "title:(wind OR energie)": "b c", `title:"solar power"`: "a", "title:sol*": "a", "-title:solar solar": "b",
			"author:science": "b", "author:desk": "a b", "author:solar": "", `tag:"open source"`: "a", "tag:space": "b", "tag:wind": "", "space": "b",
			`"source energy"`: "", `"home energy"`: "",
			"site:example.org": "a b", "site:https://blog.example.org/": "b", "-site:example.org": "c", "lang:fr": "c", "lang:en-GB solar": "a b",
			"after:2024-01-01": "b c", "before:2024": "a", "after:2024 before:2025-06": "b",
			"is:unread": "a c", "is:starred": "b", "solar is:unread": "a", "vent OR is:starred": "b c", "is:read": "b",
			"c++": "a", "a-b": "b", `27" screen`: "a", `"`: "", "*": "", "-": "", "()": "", "OR": "", "roof OR": "a", "(roof": "a", "roof)": "a",
			"title:": "", "after:roof": "", "NEAR(solar": "", "'; DROP TABLE items; --": "", "roof\x00\xff": "a", `\`: "", "roof:*&!": "a", "^solar": "a b", " ": "a b c",
			strings.Repeat("roof OR -(zero roof -", 300) + " roof": "a b c",
			strings.Repeat("roof -(zero OR wind ", 300):            "a",
			strings.Repeat("roof (solar OR ", 300):                 "a",
			"roof " + strings.Repeat("-zero ", 3000):               "a",
			strings.Repeat("x", 5000):                              "",
		} {
			wantHits(t, l, text, want)
		}
	})
}

func TestSearchFindsAllOfALongEntry(t *testing.T) {
	var body strings.Builder
	for i := range 120_000 {
		fmt.Fprintf(&body, "the w%d ", i%40_000)
	}
	storetest.Each(t, func(t *testing.T, config store.Config) {
		_, l := shelve(t, config, store.Content{GUID: "long", HTML: body.String() + "the bitter end 搜索引擎"})
		for text, want := range map[string]string{
			"bitter w3": "long", `"the bitter end"`: "long", `"w30000 the w30001"`: "long", "索引擎": "long",
			`"end bitter"`: "", `"w7 the w9"`: "", `w3 -"bitter end"`: "", `w3 -"end bitter"`: "long",
		} {
			wantHits(t, l, text, want)
		}
	})
}

func TestSearchFiltersOrdersAndCounts(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s, l := shelve(t, config,
			store.Content{GUID: "old", Title: "Water", Keywords: []string{"Wells"}, Link: "https://a.example.org/1", Published: onDay(2019, 1, 1)},
			store.Content{GUID: "mid", Title: "Notes", HTML: "Clean <b>waters</b> &amp; more", Keywords: []string{"wells", "health", "WELLS"}, Link: "https://a.example.org/2", Published: onDay(2024, 1, 1)},
		)
		const otherURL = "https://example.net/feed"
		other := storetest.Subscribe(t, l, otherURL, "Other")
		storetest.Publish(t, s, otherURL, store.Content{GUID: "new", Title: "Zu viel", HTML: "Water water", Language: "de", Keywords: []string{"wells"}, Link: "https://example.net/3", Published: onDay(2024, 5, 1)})

		for name, tt := range map[string]struct {
			search store.Search
			want   string
			total  int
		}{
			"by relevance":   {store.Search{}, "old new mid", 3},
			"weighted":       {store.Search{Weights: map[int64]float64{other: 20}}, "new old mid", 3},
			"newest first":   {store.Search{Ordered: true}, "new mid old", 3},
			"oldest first":   {store.Search{Ordered: true, Query: store.Query{Ascending: true}}, "old mid new", 3},
			"by title":       {store.Search{Ordered: true, Query: store.Query{Order: store.ByTitle, Ascending: true, Offset: 1, Limit: 1}}, "old", 3},
			"second page":    {store.Search{Query: store.Query{Offset: 1, Limit: 1}}, "new", 3},
			"past the end":   {store.Search{Query: store.Query{Offset: 9, Limit: 1}}, "", 3},
			"in one feed":    {store.Search{Query: store.Query{Filter: store.Filter{Scope: store.Scope{SubscriptionID: other}}}}, "new", 1},
			"in no feed":     {store.Search{Query: store.Query{Filter: store.Filter{Scope: store.Scope{FolderID: 999}}}}, "", 0},
			"read":           {store.Search{Query: store.Query{Filter: store.Filter{Unread: new(false)}}}, "", 0},
			"before a time":  {store.Search{Query: store.Query{Filter: store.Filter{Before: onDay(2024, 2, 1)}}}, "old mid", 2},
			"marks hidden":   {store.Search{Also: []search.Query{search.Unread}, NoMarks: true}, "", 0},
			"a word's end":   {store.Search{Also: []search.Query{search.Text{Words: "*ÖTES", Inside: true}}}, "mid", 1},
			"not its middle": {store.Search{Also: []search.Query{search.Text{Words: "*ote", Inside: true}}}, "", 0},
			"inside a word":  {store.Search{Also: []search.Query{search.Text{Words: "*ie*", Inside: true}}}, "new", 1},
			"picked facets":  {store.Search{Also: []search.Query{search.Year(2024), search.HasKeyword("Health")}}, "mid", 1},
		} {
			tt.search.Text = "water"
			if found := find(t, l, tt.search); strings.Join(guidsOf(found), " ") != tt.want || found.Total != tt.total {
				t.Errorf("%s: %v of %d, want %s of %d", name, guidsOf(found), found.Total, tt.want, tt.total)
			}
		}

		found := find(t, l, store.Search{Text: "water", Facets: true, Snippets: true})
		type count = search.Count[string]
		want := search.Facets{
			Sites:     []count{{Value: "a.example.org", Count: 2}, {Value: "example.net", Count: 1}},
			Languages: []count{{Value: "en", Count: 2}, {Value: "de", Count: 1}},
			Years:     []search.Count[int]{{Value: 2024, Count: 2}, {Value: 2019, Count: 1}},
			Keywords:  []count{{Value: "wells", Count: 3}, {Value: "health", Count: 1}},
		}
		if diff := cmp.Diff(want, found.Facets); diff != "" {
			t.Errorf("facets (-want +got):\n%s", diff)
		}
		snippet := store.Snippet{Title: search.Marked{{Text: "Notes"}}, Text: search.Marked{{Text: "Clean "}, {Text: "waters", Hit: true}, {Text: " & more"}}}
		if diff := cmp.Diff(snippet, found.Snippets[2]); diff != "" {
			t.Errorf("snippet (-want +got):\n%s", diff)
		}
	})
}

func TestSearchSeesOnlyWhatTheAccountHas(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s, mine := shelve(t, config, store.Content{GUID: "shared", HTML: "harvest écologie"})
		// As another node would, with no memory in common.
		theirs := storetest.Account(t, storetest.Open(t, config), "other")
		const secretURL = "https://example.net/secret"
		storetest.Subscribe(t, theirs, secretURL, "Secrets")
		storetest.Publish(t, s, secretURL, store.Content{GUID: "secret", HTML: "harvest marvest zanzibar"})
		wantHits(t, mine, "harvest", "shared")
		wantHits(t, theirs, "harvest", "secret")

		for text, want := range map[string][]string{
			"harvets": {"harvest"}, "karvest": {"harvest"}, "lang:en ecolgie Harvst": {"lang:en écologie harvest"},
			"zanzibar": nil, "zanzibor": nil, "harvest": nil,
		} {
			if got := find(t, mine, store.Search{Text: text, Near: true}).Near; !slices.Equal(got, want) {
				t.Errorf("near %q: %q, want %q", text, got, want)
			}
		}

		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		late := storetest.Subscribe(t, theirs, shelfURL, "")
		wantHits(t, theirs, "harvest", "secret shared")

		item := find(t, mine, store.Search{Text: "harvest"}).Items[0]
		edit := storetest.Draft(s, store.Content{GUID: "shared", HTML: "harvest corrigé", Language: "fr"})
		edit.Replaces = item.EntryID
		storetest.Apply(t, s, shelfURL, &store.Update{Drafts: []*store.Draft{edit}})
		wantHits(t, theirs, "ecologie", "")
		wantHits(t, theirs, "corrige lang:fr", "shared")

		storetest.Apply(t, s, shelfURL, &store.Update{Withdrawn: []int64{item.EntryID}})
		wantHits(t, theirs, "harvest", "secret")
		storetest.Apply(t, s, shelfURL, &store.Update{Listed: []int64{item.EntryID}})
		wantHits(t, mine, "harvest", "shared")

		must(mine.ReplaceContent(t.Context(), item.ID, storetest.Draft(s, store.Content{GUID: "shared", HTML: "annotated"})))
		wantHits(t, mine, "annotated -harvest", "shared")
		wantHits(t, mine, "harvest", "")
		wantHits(t, theirs, "annotated", "")
		_, err := mine.Mark(t.Context(), []int64{item.ID}, store.Dismiss)
		must(err)
		wantHits(t, mine, "annotated", "")

		must(theirs.Unsubscribe(t.Context(), late))
		if n, err := theirs.CountIn(t.Context(), store.Scope{Unmuted: true}); n != (store.Count{Unread: 1, Total: 1}) {
			t.Errorf("after unsubscribing, the count is %v, %v", n, err)
		}
		wantHits(t, theirs, "harvest", "secret")
		folder, err := theirs.FolderTitled(t.Context(), "Secrets")
		must(err)
		must(theirs.DeleteFolder(t.Context(), folder.ID))
		wantHits(t, theirs, "harvest", "")
	})
}

func TestIndexIsRebuilt(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		s, l := shelve(t, config, store.Content{GUID: "horses", HTML: "<p>chevaux</p>"})
		reopen := func(language string) *store.Library {
			config.Language = language
			s := storetest.Open(t, config)
			account, err := s.AccountNamed(t.Context(), "reader")
			if err != nil {
				t.Fatal(err)
			}
			return s.Library(account.ID)
		}
		if err := s.Reindex(t.Context()); err != nil {
			t.Fatal(err)
		}
		wantHits(t, l, "chevaux lang:en", "horses")
		wantHits(t, l, "cheval", "")

		wantHits(t, reopen("fr"), "cheval", "horses")
		wantHits(t, l, "lang:fr", "horses")

		const older = "UPDATE search_state SET version = version - 1; UPDATE search_words SET stem = 'old' || stem"
		if _, err := rawDB(t, config).Exec(older); err != nil {
			t.Fatal(err)
		}
		wantHits(t, l, "cheval", "")
		wantHits(t, reopen(""), "cheval", "horses")
	})
}
