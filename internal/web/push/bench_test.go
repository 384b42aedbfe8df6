package push_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

// BenchmarkDelay times a new entry from its ping, or its delivery, until it is stored.
func BenchmarkDelay(b *testing.B) {
	for name, config := range map[string]func(testing.TB) store.Config{"sqlite": storetest.SQLite, "postgres": storetest.Postgres} {
		b.Run(name+"/ping", func(b *testing.B) {
			r := newRig(b, config(b))
			r.blog.serve("/feed", atom())
			r.subscribe("/feed")
			defer r.run(b)()
			for n := int64(1); b.Loop(); n++ {
				r.clock.Advance(time.Minute)
				r.blog.serve("/feed", atom(entry(fmt.Sprint(n))))
				for r.ping(r.blog.URL + "/feed"); r.harvester.Stats.Entries.Load() < n; {
					time.Sleep(50 * time.Microsecond)
				}
			}
		})
		b.Run(name+"/delivery", func(b *testing.B) {
			r := newRig(b, config(b))
			h, _ := r.pushed()
			for n := int64(1); b.Loop(); n++ {
				r.clock.Advance(time.Second)
				r.same([]any{h.deliver(h.feed(entry(fmt.Sprint(n)))), r.harvester.Stats.Entries.Load()}, []any{http.StatusOK, n})
			}
		})
	}
}
