package store_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

func (w *world) lease(node int64, limit int) []*store.Lease {
	w.Helper()
	leases, _, err := w.Lease(w.Context(), store.Claim{Node: node, Limit: limit, PerHost: 3, Term: time.Minute})
	w.check(err)
	return leases
}

func TestAHostIsLeasedToOneNode(t *testing.T) {
	each(t, func(w *world) {
		for i := range 4 {
			storetest.Subscribe(w, w.desk, fmt.Sprint(newsURL, i), "")
		}
		w.same(len(w.lease(1, 1)), 1)
		storetest.Subscribe(w, w.desk, notesURL, "")
		others := w.lease(2, 10)
		w.same([]any{len(others), others[0].URL}, []any{1, notesURL})
		w.same(len(w.lease(1, 10)), 2) // up to its share of the host
		w.check(w.Resign(w.Context(), 1))
		w.check(w.PauseHost(w.Context(), "news.example.org", w.Now().Add(time.Second)))
		w.same(len(w.lease(2, 10)), 0)
		w.clock.Advance(time.Second)
		w.same(len(w.lease(2, 10)), 3)
	})
}

func TestADeadNodeIsReplacedAndCanWriteNoMore(t *testing.T) {
	each(t, func(w *world) {
		first := w.lease(1, 1)[0]
		w.clock.Advance(50 * time.Second)
		w.check(w.Renew(w.Context(), 1, []int64{first.ID}, time.Minute))
		w.clock.Advance(50 * time.Second)
		w.same(len(w.lease(2, 1)), 0)
		w.clock.Advance(10 * time.Second)
		drafts := []*store.Draft{storetest.Draft(w.Store, post("a", 1))}
		late, heir := &store.Update{Lease: first, Drafts: drafts}, &store.Update{Lease: w.lease(2, 1)[0], Drafts: drafts}
		w.check(w.Save(w.Context(), []*store.Update{heir}))
		w.check(w.Save(w.Context(), []*store.Update{late}))
		w.same([]bool{late.Lost, heir.Lost}, []bool{true, false})
		w.shows(w.desk, "a!")
	})
}

func TestASourceThatNobodyWantsIsNotLeased(t *testing.T) {
	each(t, func(w *world) {
		w.edit(w.news, func(p *store.Plan) { p.Disabled = true })
		w.same(len(w.lease(1, 1)), 0)
		w.edit(w.news, func(p *store.Plan) { p.Disabled = false })
		w.same(len(w.lease(1, 1)), 1)
	})
}

func TestARequestJoinsOnlyAFetchThatIsNotYetAnswered(t *testing.T) {
	each(t, func(w *world) {
		for _, tt := range []struct {
			answered time.Duration // after the request
			again    int
		}{{time.Second, 0}, {-time.Second, 1}} {
			w.clock.Advance(time.Hour)
			lease := w.lease(1, 1)[0]
			w.check(w.Request(w.Context(), []int64{lease.ID}))
			outcome := &store.Outcome{AnsweredAt: w.Now().Add(tt.answered), DueAt: w.Now().Add(time.Hour)}
			w.check(w.Save(w.Context(), []*store.Update{{Lease: lease, Outcome: outcome}}))
			w.same(len(w.lease(1, 1)), tt.again)
		}
	})
}
