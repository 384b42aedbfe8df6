package store_test

import (
	"crypto/rand"
	"fmt"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

func planIn(folder, address string) store.Plan {
	return store.Plan{Origin: store.Origin{URL: address}, Folder: store.Placement{Title: folder}}
}

func TestManyPlansAtOnce(t *testing.T) {
	long := "https://example.org/?"
	for len(long) < 8000 { // more than a B-tree of PostgreSQL's takes
		long += rand.Text()
	}
	each(t, func(w *world) {
		ctx := w.Context()
		w.publish(newsURL, post("a", 1))
		private := planIn("News", notesURL)
		private.Cookie = "member=1"
		added, err := w.desk.AddSubscriptions(ctx, []store.Plan{
			planIn("Long", long), planIn("Unused", newsURL), private, planIn("Unused", long), planIn("Unused", notesURL), planIn("Long", "https://example.org/b"),
		})
		w.check(err)
		first := added[0].ID
		w.same(added, []store.Added{{ID: first}, {ID: w.news, Existed: true}, {ID: first + 1}, {ID: first, Existed: true}, {ID: first + 1, Existed: true}, {ID: first + 2}})
		for address, want := range map[string]string{long: "Long", notesURL: "News"} {
			sub, err := w.desk.SubscriptionTo(ctx, address)
			w.check(err)
			w.same(sub.Folder.Title, want)
		}
		folders, err := w.desk.Folders(ctx)
		w.check(err)
		w.same(len(folders), 3)

		other := storetest.Account(w, w.Store, "late")
		added, err = other.AddSubscriptions(ctx, []store.Plan{planIn("", long), planIn("", newsURL)})
		w.check(err)
		w.same(added, []store.Added{{ID: first + 3}, {ID: first + 4}})
		w.shows(other, "a!")
	})
}

// BenchmarkSubscribe imports 20,000 feeds, a thousand at a time, and then times one more.
func BenchmarkSubscribe(b *testing.B) {
	for name, config := range map[string]func(testing.TB) store.Config{"sqlite": storetest.SQLite, "postgres": storetest.Postgres} {
		l, feeds := storetest.Account(b, storetest.Open(b, config(b)), "desk"), 0
		add := func(b *testing.B, n int) {
			plans := make([]store.Plan, n)
			for i := range plans {
				feeds++
				plans[i] = planIn(fmt.Sprint("Folder ", feeds/100), fmt.Sprintf("https://%d.example.org/feed", feeds))
			}
			mustIn(b)(second(l.AddSubscriptions(b.Context(), plans)))
		}
		b.Run(name+"/import", func(b *testing.B) {
			for b.Loop() {
				for range 20 {
					add(b, 1000)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(feeds), "µs/feed")
		})
		b.Run(name+"/one", func(b *testing.B) {
			for b.Loop() {
				add(b, 1)
			}
		})
	}
}
