package store_test

import (
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

func TestExpireSparesStarsAndTheCurrentDocument(t *testing.T) {
	each(t, func(w *world) {
		other := storetest.Account(w, w.Store, "other")
		storetest.Subscribe(w, other, newsURL, "")
		w.publish(newsURL, post("listed", 1), post("starred", 2), post("old", 3))
		w.clock.Advance(time.Hour)
		cutoff := w.Now()
		w.publish(newsURL, post("recently seen", 4))
		w.mark(w.desk, "starred", store.Star)
		update := new(store.Update)
		for _, title := range []string{"starred", "old", "recently seen"} {
			update.Unlisted = append(update.Unlisted, w.item(w.desk, title).EntryID)
		}
		storetest.Apply(w, w.Store, newsURL, update)

		w.check(w.Expire(w.Context(), cutoff))
		w.shows(w.desk, "listed!", "starred!*", "recently seen!")
		w.shows(other, "listed!", "recently seen!")
		w.mark(w.desk, "starred", store.Unstar)
		w.check(w.Expire(w.Context(), cutoff))
		w.shows(w.desk, "listed!", "recently seen!")
	})
}

func TestSweepRemovesOnlyWhatNobodyHas(t *testing.T) {
	each(t, func(w *world) {
		w.publish(newsURL, post("a", 1), post("b", 2))
		old, err := w.desk.Subscription(w.Context(), w.news)
		w.check(err)
		w.check(w.desk.ReplaceContent(w.Context(), w.item(w.desk, "b").ID, storetest.Draft(w.Store, post("edited", 2))))
		w.edit(w.news, func(p *store.Plan) { p.URL = notesURL })
		w.check(w.Sweep(w.Context()))
		w.shows(w.desk, "a!", "edited!")

		w.check(w.desk.Unsubscribe(w.Context(), w.news))
		w.check(w.Sweep(w.Context()))
		w.fails(second(w.Source(w.Context(), old.Source.ID)), fault.NotFound)
	})
}
