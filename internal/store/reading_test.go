package store_test

import (
	"errors"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

// A desk is an account with two subscriptions, beside another that follows the same sources.
type desk struct {
	*store.Library
	t          *testing.T
	store      *store.Store
	clock      *storetest.Clock
	other      *store.Library
	news, wire int64
}

const wireURL = "https://wire.example.org/feed"

func eachDesk(t *testing.T, test func(t *testing.T, d desk)) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		d := desk{t: t, clock: storetest.NewClock()}
		config.Now = d.clock.Now
		d.store = storetest.Open(t, config)
		d.Library, d.other = storetest.Account(t, d.store, "desk"), storetest.Account(t, d.store, "other")
		d.news, d.wire = storetest.Subscribe(t, d.Library, newsURL, "Press/Daily"), storetest.Subscribe(t, d.Library, wireURL, "Pressure")
		storetest.Subscribe(t, d.other, newsURL, "")
		test(t, d)
	})
}

func (d desk) ok(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

// ids maps the titles of the items that pass a filter to their ids.
func (d desk) ids(f store.Filter) map[string]int64 {
	d.t.Helper()
	page, err := d.Items(d.t.Context(), store.Query{Filter: f})
	d.ok(err)
	ids := map[string]int64{}
	for _, item := range page.Items {
		ids[item.Title] = item.ID
	}
	return ids
}

func (d desk) expect(f store.Filter, titles ...string) {
	d.t.Helper()
	var got []string
	for title := range d.ids(f) {
		got = append(got, title)
	}
	total, err := d.Total(d.t.Context(), f)
	d.ok(err)
	if slices.Sort(got); !slices.Equal(got, titles) || total != len(titles) {
		d.t.Errorf("%+v has %q and a total of %d, want %q", f, got, total, titles)
	}
}

func story(title, path string) store.Content {
	return store.Content{GUID: title, Title: title, Link: "https://example.org/" + path}
}

func TestStoriesAreReadTogetherAndUndone(t *testing.T) {
	eachDesk(t, func(t *testing.T, d desk) {
		ctx, unread := t.Context(), store.Filter{Unread: new(true)}
		storetest.Publish(t, d.store, newsURL, story("flood", "flood"), story("episode 1", ""), story("episode 2", ""), store.Content{Title: "unlinked"})
		storetest.Publish(t, d.store, wireURL, story("flood again", "flood/?utm_source=wire"), story("home", ""), store.Content{Title: "unlinked too"})
		id := d.ids(store.Filter{})

		stories, err := d.Stories(ctx, []int64{id["flood"], id["episode 1"], id["home"], id["unlinked"]})
		d.ok(err)
		copies := []store.Copy{{ID: id["flood"], SubscriptionID: d.news, Unread: true}, {ID: id["flood again"], SubscriptionID: d.wire, Unread: true}}
		if diff := cmp.Diff(map[int64][]store.Copy{id["flood"]: copies, id["flood again"]: copies}, stories); diff != "" {
			t.Error(diff)
		}

		d.ok(d.MarkStories(ctx, []int64{id["episode 1"]}, store.MarkRead))
		undo, err := d.ReadStories(ctx, []int64{id["flood"], id["episode 1"], id["home"]})
		d.ok(err)
		d.expect(unread, "episode 2", "unlinked", "unlinked too")
		if n, _ := d.other.Total(ctx, unread); undo.Items != 3 || n != 4 {
			t.Errorf("marked %d, and left the other account %d unread; want 3 and 4", undo.Items, n)
		}
		if err := d.other.UndoReading(ctx, undo.Token); !errors.Is(err, fault.NotFound) {
			t.Errorf("another account's undo gave %v", err)
		}
		d.ok(d.UndoReading(ctx, undo.Token))
		d.expect(store.Filter{Unread: new(false)}, "episode 1")
	})
}

func TestTagsFilterAndOutliveRetention(t *testing.T) {
	eachDesk(t, func(t *testing.T, d desk) {
		ctx := t.Context()
		storetest.Publish(t, d.store, newsURL, story("kept", "a"), story("dropped", "b"))
		id := d.ids(store.Filter{})
		d.ok(d.SetTags(ctx, id["kept"], []string{" to  read ", "", "Maps", "Maps"}))
		if err := d.other.SetTags(ctx, id["kept"], nil); !errors.Is(err, fault.NotFound) {
			t.Errorf("another account's SetTags gave %v", err)
		}
		tags, err := d.Tags(ctx)
		d.ok(err)
		if diff := cmp.Diff([]store.Tag{{Name: "Maps", Items: 1}, {Name: "to read", Items: 1}}, tags); diff != "" {
			t.Error(diff)
		}
		d.expect(store.Filter{Tag: "to read"}, "kept")

		page, err := d.Items(ctx, store.Query{})
		d.ok(err)
		storetest.Apply(t, d.store, newsURL, &store.Update{Unlisted: []int64{page.Items[0].EntryID, page.Items[1].EntryID}})
		d.ok(d.store.Expire(ctx, d.clock.Now().Add(time.Hour)))
		d.expect(store.Filter{}, "kept")
		d.ok(d.DeleteTag(ctx, "Maps"))
		d.expect(store.Filter{Tag: "Maps"})
	})
}

func TestRulesActOnArrival(t *testing.T) {
	eachDesk(t, func(t *testing.T, d desk) {
		ctx := t.Context()
		var rules []store.Rule
		for _, r := range []store.Rule{
			{Query: "title:sponsored", Action: store.HideAction},
			{Query: "casino", Action: store.HideAction},
			{Query: "bridges", Action: store.StarAction},
			{Query: "bridge -closed", Action: store.TagAction, Argument: "roads"},
			{SubscriptionID: d.wire, Action: store.ReadAction},
			{Query: "closed", Action: store.WebhookAction, Argument: "https://hook.example.org/"},
		} {
			r, err := d.InsertRule(ctx, r, nil)
			d.ok(err)
			rules = append(rules, r)
		}
		storetest.Publish(t, d.store, newsURL, story("Sponsored socks", "a"), story("Sponsored casino", "b"), story("Bridge opens", "c"))
		storetest.Publish(t, d.store, wireURL, story("Bridge closed", "d"))
		d.expect(store.Filter{Starred: new(true)}, "Bridge closed", "Bridge opens")
		d.expect(store.Filter{Unread: new(true)}, "Bridge opens")
		d.expect(store.Filter{Tag: "roads"}, "Bridge opens")
		if n, _ := d.other.Total(ctx, store.Filter{Unread: new(true)}); n != 3 {
			t.Errorf("the other account has %d unread, want 3", n)
		}

		for call := range calls(t, d.store, 1, nil) {
			if rule, _, err := d.store.Rule(ctx, call.RuleID); err != nil || call.ItemID != d.ids(store.Filter{})["Bridge closed"] || rule.Secret == "" {
				t.Errorf("the call is %+v, of %+v, %v", call, rule, err)
			}
		}

		if err := d.other.DeleteRule(ctx, rules[0].ID); !errors.Is(err, fault.NotFound) {
			t.Errorf("another account's DeleteRule gave %v", err)
		}
		d.ok(d.DeleteRule(ctx, rules[0].ID))
		d.expect(store.Filter{Unread: new(true)}, "Bridge opens", "Sponsored socks")
		if _, err := d.InsertRule(ctx, store.Rule{Query: " ", Action: store.HideAction}, nil); !errors.Is(err, fault.Invalid) {
			t.Errorf("a rule that hides everything gave %v", err)
		}
	})
}

func TestFolderPathsSumsAndCheckups(t *testing.T) {
	eachDesk(t, func(t *testing.T, d desk) {
		ctx, now := t.Context(), d.clock.Now()
		fresh, old := story("fresh", "a"), story("old", "b")
		fresh.Published, old.Published = now.AddDate(0, 0, -8), now.AddDate(-1, 0, 0)
		for url, c := range map[string]store.Content{newsURL: fresh, wireURL: old} {
			storetest.Apply(t, d.store, url, &store.Update{Drafts: []*store.Draft{storetest.Draft(d.store, c)}, Outcome: &store.Outcome{DueAt: store.Never()}})
		}
		broken := storetest.Subscribe(t, d.Library, "https://zzz.example.org/", "Pressure")
		storetest.Apply(t, d.store, "https://zzz.example.org/", &store.Update{Outcome: &store.Outcome{Failure: "gone", DueAt: store.Never()}})

		d.expect(store.Filter{Scope: store.Scope{FolderPath: "Press"}}, "fresh")
		sums, err := d.FolderSums(ctx)
		d.ok(err)
		if len(sums) != 3 || sums[0].Subscriptions != 0 || sums[2].Subscriptions != 2 || sums[2].Unread != 1 {
			t.Errorf("sums are %+v", sums)
		}
		if n, err := d.SubscriptionCount(ctx); n != 3 || err != nil {
			t.Errorf("there are %d subscriptions, %v", n, err)
		}
		d.ok(d.EditFolderTree(ctx, "Press", "Papers/Local", new(true)))
		if f, err := d.FolderTitled(ctx, "Papers/Local/Daily"); err != nil || !f.Muted {
			t.Errorf("the moved folder is %+v, %v", f, err)
		}
		d.expect(store.Filter{Scope: store.Scope{FolderPath: "Pressure", Unmuted: true}}, "old")
		if n, err := d.Conditions(ctx); err != nil || n != (store.Conditions{All: 3, Failing: 1, Quiet: 1}) {
			t.Errorf("conditions are %+v, %v", n, err)
		}
		all, err := d.Checkups(ctx, store.AnyCondition, 0, 2)
		d.ok(err)
		if len(all) != 2 || all[0].ID != broken || all[1].Weeks[24] != 1 || !all[1].Latest.Equal(fresh.Published) {
			t.Errorf("checkups are %+v", all)
		}
		quiet, err := d.Checkups(ctx, store.Quiet, 0, 10)
		d.ok(err)
		if len(quiet) != 1 || quiet[0].ID != d.wire || !quiet[0].Quiet(now) {
			t.Errorf("quiet are %+v", quiet)
		}
	})
}

func TestPreferencesSavedSearchesAndKeysAreKept(t *testing.T) {
	eachDesk(t, func(t *testing.T, d desk) {
		ctx := t.Context()
		d.ok(d.EditPreferences(ctx, func(p *store.Preferences) { p.Speed = 1.5 }))
		d.ok(d.EditPreferences(ctx, func(p *store.Preferences) { p.HideRead = true }))
		if p, err := d.Preferences(ctx); err != nil || p != (store.Preferences{HideRead: true, Speed: 1.5}) {
			t.Errorf("preferences are %+v, %v", p, err)
		}
		saved, err := d.SaveSearch(ctx, store.SavedSearch{Query: " tides "})
		d.ok(err)
		if got, err := d.SavedSearch(ctx, saved.ID); err != nil || got.Title != "tides" {
			t.Errorf("saved %+v, %v", got, err)
		}
		if _, err := d.other.SaveSearch(ctx, saved); !errors.Is(err, fault.NotFound) {
			t.Errorf("another account's SaveSearch gave %v", err)
		}
		first, err := d.store.SigningKey(ctx, "test")
		if again, _ := d.store.SigningKey(ctx, "test"); err != nil || first == "" || again != first {
			t.Errorf("keys are %q and %q, %v", first, again, err)
		}
	})
}

// A large folder or tag is read through the account's index where that is quicker, and must page alike.
func TestALargeFolderPagesInOrder(t *testing.T) {
	eachDesk(t, func(t *testing.T, d desk) {
		const size = 5100
		// The folder has the 300 newest and the oldest entries, with more than that of another between.
		for url, minutes := range map[string]func(i int) int{
			newsURL: func(i int) int { return i + min(i/300, 1)*size },
			wireURL: func(i int) int { return i + 300 },
		} {
			entries := make([]store.Content, size)
			for i := range entries {
				entries[i] = store.Content{GUID: strconv.Itoa(i), Published: d.clock.Now().Add(-time.Duration(minutes(i)) * time.Minute)}
			}
			storetest.Publish(t, d.store, url, entries...)
		}
		want, _, err := d.ItemIDs(t.Context(), store.Query{Filter: store.Filter{Scope: store.Scope{SubscriptionID: d.news}}})
		d.ok(err)
		d.ok(d.AddTag(t.Context(), want, "news"))
		press := store.Scope{FolderPath: "Press"}
		for _, ascending := range []bool{false, true} {
			for _, f := range []store.Filter{{Scope: press}, {Scope: press, CreatedAfter: time.UnixMilli(1)}, {Tag: "news"}} {
				var got []int64
				for q := (store.Query{Filter: f, Ascending: ascending, Limit: 250}); q.From != (store.Cursor{}) || got == nil; {
					var page []int64
					page, q.From, err = d.ItemIDs(t.Context(), q)
					d.ok(err)
					got = append(got, page...)
				}
				if len(got) != size || !slices.Equal(got, want) {
					t.Errorf("%+v, ascending %v: paging gave %d items, and not the %d in order", f, ascending, len(got), size)
				}
			}
			slices.Reverse(want)
		}
	})
}
