package store_test

import (
	"sync"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

func TestContentComesBackWhole(t *testing.T) {
	each(t, func(w *world) {
		want := post("2026-01-02T03:04:05Z", 1)
		want.Author, want.Language, want.Keywords = "Désk 编辑", "fr", []string{"Forêt", "b c"}
		want.Updated = want.Published.Add(time.Hour)
		want.Enclosures = []feed.Enclosure{{URL: "https://example.org/a.mp3", Type: "audio/mpeg", Length: 7}}
		w.publish(newsURL, want, store.Content{Title: "nul\x00 and \xff"})
		want.Excerpt, want.Minutes = "About "+want.Title, 1
		item := w.item(w.desk, want.Title)
		w.same(item.Content, want)
		w.same(w.item(w.desk, "nul and \uFFFD").HTML, "")

		w.check(w.desk.SetPlayed(w.Context(), item.ID, want.Enclosures[0].URL, 90))
		w.same(w.item(w.desk, want.Title).Played, []int{90})
		w.same(w.items(w.desk, store.Query{Brief: true})[1].HTML, "")
	})
}

func TestFiltersAndOrders(t *testing.T) {
	each(t, func(w *world) {
		start := w.Now()
		notes := storetest.Subscribe(w, w.desk, notesURL, "News/Notes")
		w.publish(newsURL, post("a", 1), post("c", 3))
		w.clock.Advance(time.Hour)
		w.publish(notesURL, post("B", 2), post("d", 4))
		w.clock.Advance(time.Hour)
		w.mark(w.desk, "a", store.MarkRead)
		w.mark(w.desk, "d", store.Star)
		w.check(w.desk.UpdateSubscription(w.Context(), notes, func(p *store.Plan) error { p.Muted = true; return nil }))
		folder, err := w.desk.FolderTitled(w.Context(), "News")
		w.check(err)

		type filter = store.Filter
		for _, tt := range []struct {
			name  string
			query store.Query
			want  string
		}{
			{"all", store.Query{}, "aBcd"},
			{"oldest first", store.Query{Ascending: true}, "dcBa"},
			{"by id", store.Query{Order: store.ByID}, "Bdac"},
			{"by arrival", store.Query{Order: store.ByCreated}, "Bdac"},
			{"by change", store.Query{Order: store.ByChanged}, "daBc"},
			{"by status", store.Query{Order: store.ByStatus, Ascending: true}, "acdB"},
			{"by title", store.Query{Order: store.ByTitle, Ascending: true}, "aBcd"},
			{"by author", store.Query{Order: store.ByAuthor}, "Bdac"},
			{"by folder", store.Query{Order: store.ByFolderTitle, Ascending: true}, "cadB"},
			{"by folder id", store.Query{Order: store.ByFolderID}, "Bdac"},
			{"unread", store.Query{Filter: filter{Unread: new(true)}}, "Bcd"},
			{"read", store.Query{Filter: filter{Unread: new(false)}}, "a"},
			{"starred", store.Query{Filter: filter{Starred: new(true)}}, "d"},
			{"not starred", store.Query{Filter: filter{Starred: new(false)}}, "aBc"},
			{"subscription", store.Query{Filter: filter{Scope: store.Scope{SubscriptionID: notes}}}, "Bd"},
			{"folder", store.Query{Filter: filter{Scope: store.Scope{FolderID: folder.ID}}}, "ac"},
			{"subfolders", store.Query{Filter: filter{Scope: store.Scope{FolderPath: folder.Title}}}, "aBcd"},
			{"unmuted", store.Query{Filter: filter{Scope: store.Scope{Unmuted: true}}}, "ac"},
			{"dates", store.Query{Filter: filter{After: post("", 4).Published, Before: post("", 1).Published}}, "Bc"},
			{"arrived", store.Query{Filter: filter{CreatedAfter: start}}, "Bd"},
			{"changed", store.Query{Filter: filter{ChangedAfter: start.Add(time.Hour)}}, "ad"},
			{"ids", store.Query{Filter: filter{AfterID: w.item(w.desk, "c").ID, BeforeID: w.item(w.desk, "B").ID}}, "ad"},
		} {
			got := ""
			for _, item := range w.items(w.desk, tt.query) {
				got += item.Title
			}
			total, err := w.desk.Total(w.Context(), tt.query.Filter)
			if got != tt.want || total != len(tt.want) || err != nil {
				w.Errorf("%s: got %q with total %d, %v; want %q", tt.name, got, total, err, tt.want)
			}
		}
		w.same(w.items(w.desk, store.Query{Limit: 1, Offset: 2})[0].Title, "c")
	})
}

func TestPagingSkipsNothingWhileMarksChange(t *testing.T) {
	each(t, func(w *world) {
		w.publish(newsURL, numbered(20)...)
		q := store.Query{Filter: store.Filter{Unread: new(true)}, Limit: 5}
		seen := map[int64]bool{}
		for pages := 1; ; pages++ {
			page, err := w.desk.Items(w.Context(), q)
			w.check(err)
			for _, item := range page.Items {
				seen[item.ID] = true
			}
			w.mark(w.desk, page.Items[0].Title, store.MarkRead)
			if page.Next == (store.Cursor{}) {
				w.same([]int{pages, len(seen)}, []int{4, 20})
				return
			}
			q.From, err = store.ParseCursor(page.Next.String())
			w.check(err)
		}
	})
}

func TestMarkAllSparesLaterArrivalsAndCanBeUndone(t *testing.T) {
	each(t, func(w *world) {
		w.publish(newsURL, post("a", 1), post("b", 2))
		w.mark(w.desk, "b", store.MarkRead, store.ToggleStar)
		drawn, err := w.desk.LastItemID(w.Context())
		w.check(err)
		w.publish(newsURL, post("late", 3))
		changed, err := w.desk.MarkAll(w.Context(), store.Filter{BeforeID: drawn + 1}, store.MarkRead)
		w.check(err)
		w.shows(w.desk, "a", "b*", "late!")
		w.check(second(w.desk.Mark(w.Context(), changed, store.MarkUnread)))
		w.shows(w.desk, "a!", "b*", "late!")
		w.mark(w.desk, "a", store.Dismiss)
		w.shows(w.desk, "b*", "late!")
		w.check(second(w.desk.Mark(w.Context(), changed, store.Undismiss)))
		w.shows(w.desk, "a!", "b*", "late!")
	})
}

func TestConcurrentWritesKeepCountsAndTheirOwnErrors(t *testing.T) {
	each(t, func(w *world) {
		w.publish(newsURL, numbered(30)...)
		var group sync.WaitGroup
		for _, item := range w.items(w.desk, store.Query{}) {
			for range 2 {
				group.Go(func() {
					if _, err := w.desk.Mark(w.Context(), []int64{item.ID}, store.MarkRead); err != nil {
						w.Error(err)
					}
				})
			}
			group.Go(func() { w.fails(second(w.desk.CreateFolder(w.Context(), store.Folder{Title: "News"})), fault.Conflict) })
		}
		group.Wait()
		counts, err := w.desk.Counts(w.Context())
		w.check(err)
		w.same(counts, []store.SubscriptionCount{{SubscriptionID: w.news, Count: store.Count{Total: 30}}})
	})
}

func TestAccountsShareEntriesAndNothingElse(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.publish(newsURL, post("a", 1))
		other := storetest.Account(w, w.Store, "other")
		storetest.Subscribe(w, other, newsURL, "")
		mine, theirs := w.item(w.desk, "a"), w.item(other, "a")
		if mine.EntryID != theirs.EntryID || mine.ID == theirs.ID {
			w.Errorf("items %+v and %+v should share only their entry", mine, theirs)
		}
		sub, err := w.desk.Subscription(ctx, w.news)
		w.check(err)
		draft := storetest.Draft(w.Store, post("edited", 1))
		for _, err := range []error{
			second(other.Item(ctx, mine.ID)),
			second(other.Subscription(ctx, w.news)),
			second(other.About(ctx, w.news)),
			second(other.Folder(ctx, sub.Folder.ID)),
			second(other.UpdateFolder(ctx, sub.Folder)),
			second(other.AddImports(ctx, w.news, []store.Import{{Draft: draft}})),
			other.DeleteFolder(ctx, sub.Folder.ID),
			other.DissolveFolder(ctx, sub.Folder.ID),
			other.Unsubscribe(ctx, w.news),
			other.UpdateSubscription(ctx, w.news, func(*store.Plan) error { return nil }),
			other.ReplaceContent(ctx, mine.ID, draft),
			other.SetPlayed(ctx, mine.ID, "x", 1),
		} {
			w.fails(err, fault.NotFound)
		}
		w.check(second(other.Mark(ctx, []int64{mine.ID}, store.MarkRead)))
		for _, scope := range []store.Scope{{SubscriptionID: w.news}, {FolderID: sub.Folder.ID}} {
			w.check(second(other.MarkAll(ctx, store.Filter{Scope: scope}, store.Star)))
			w.same(w.items(other, store.Query{Filter: store.Filter{Scope: scope}}), []store.Item{})
			subs, err := other.Subscriptions(ctx, scope)
			w.check(err)
			w.same(len(subs), 0)
		}
		w.check(other.ReplaceContent(ctx, theirs.ID, draft))
		w.shows(other, "edited!")
		w.shows(w.desk, "a!")
	})
}
