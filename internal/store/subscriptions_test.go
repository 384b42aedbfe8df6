package store_test

import (
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

func (w *world) edit(id int64, edit func(*store.Plan)) {
	w.Helper()
	w.check(w.desk.UpdateSubscription(w.Context(), id, func(p *store.Plan) error { edit(p); return nil }))
}

func TestLateSubscriberGetsHistoryAsRead(t *testing.T) {
	each(t, func(w *world) {
		w.publish(newsURL, post("current", 1), post("old", 2), post("withdrawn", 4))
		archived := storetest.Draft(w.Store, post("archived", 3))
		archived.Backlog = true
		gone := w.item(w.desk, "withdrawn").EntryID
		storetest.Apply(w, w.Store, newsURL, &store.Update{
			Drafts: []*store.Draft{archived}, Unlisted: []int64{w.item(w.desk, "old").EntryID}, Withdrawn: []int64{gone},
		})
		late := storetest.Account(w, w.Store, "late")
		storetest.Subscribe(w, late, newsURL, "")
		w.shows(w.desk, "current!", "old!", "archived")
		w.shows(late, "current!", "old", "archived")
		storetest.Apply(w, w.Store, newsURL, &store.Update{Listed: []int64{gone}})
		w.shows(late, "current!", "old", "archived", "withdrawn")
	})
}

func TestCredentialsMakeASourcePrivate(t *testing.T) {
	each(t, func(w *world) {
		w.publish(newsURL, post("a", 1))
		other := storetest.Account(w, w.Store, "other")
		plan := store.Plan{Origin: store.Origin{URL: newsURL, Options: store.Options{Cookie: "member=1"}}}
		added, err := other.AddSubscriptions(w.Context(), []store.Plan{plan, plan})
		w.check(err)
		w.same(added[1], store.Added{ID: added[0].ID, Existed: true})
		w.shows(other)
	})
}

func TestDisabledSubscriptionCatchesUp(t *testing.T) {
	each(t, func(w *world) {
		storetest.Subscribe(w, storetest.Account(w, w.Store, "other"), newsURL, "")
		w.publish(newsURL, post("a", 2))
		w.edit(w.news, func(p *store.Plan) { p.Disabled = true })
		w.publish(newsURL, post("b", 1))
		w.shows(w.desk, "a!")
		w.edit(w.news, func(p *store.Plan) { p.Disabled = false })
		w.shows(w.desk, "b!", "a!")
	})
}

func TestNewAddressKeepsItemsAndRepeatsNone(t *testing.T) {
	each(t, func(w *world) {
		other := storetest.Account(w, w.Store, "other")
		storetest.Subscribe(w, other, notesURL, "")
		w.publish(notesURL, post("both", 2), post("theirs", 1))
		w.publish(newsURL, post("both", 2), post("later", 3), post("mine", 4))
		w.mark(w.desk, "both", store.MarkRead, store.Star)
		w.mark(w.desk, "later", store.MarkRead)

		w.edit(w.news, func(p *store.Plan) { p.URL = notesURL })
		renamed := post("later", 3)
		renamed.GUID = "another id"
		w.publish(notesURL, renamed)
		w.shows(w.desk, "theirs!", "both*", "later", "mine!")
		w.shows(other, "theirs!", "both!", "later!")

		id := storetest.Subscribe(w, w.desk, newsURL, "")
		w.fails(w.desk.UpdateSubscription(w.Context(), id, func(p *store.Plan) error { p.URL = notesURL; return nil }), fault.Conflict)
	})
}

func TestImportsArePrivateAndNotRepeated(t *testing.T) {
	each(t, func(w *world) {
		other := storetest.Account(w, w.Store, "other")
		storetest.Subscribe(w, other, newsURL, "")
		w.publish(newsURL, post("known", 1))
		imported := func(c store.Content) store.Import {
			c.GUID = ""
			return store.Import{Draft: storetest.Draft(w.Store, c), Starred: true}
		}
		added, err := w.desk.AddImports(w.Context(), w.news, []store.Import{imported(post("known", 1)), imported(post("early", 2)), imported(post("early", 2))})
		w.check(err)
		early := w.item(w.desk, "early").ID
		w.same(added, []store.Added{{ID: w.item(w.desk, "known").ID, Existed: true}, {ID: early}, {ID: early, Existed: true}})
		w.shows(other, "known!")
		w.publish(newsURL, post("early", 2))
		w.shows(w.desk, "known*", "early*")
		w.shows(other, "known!", "early!")
	})
}

func TestFolders(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.publish(newsURL, post("a", 1))
		lastID := w.item(w.desk, "a").ID
		w.fails(second(w.desk.CreateFolder(ctx, store.Folder{Title: " "})), fault.Invalid)
		folders, err := w.desk.Folders(ctx)
		w.check(err)
		all, news := folders[0], folders[1]
		w.fails(second(w.desk.UpdateFolder(ctx, store.Folder{ID: all.ID, Title: "News"})), fault.Conflict)
		w.check(w.desk.DissolveFolder(ctx, news.ID))
		sub, err := w.desk.Subscription(ctx, w.news)
		w.check(err)
		w.same(sub.Folder, store.Folder{ID: all.ID, Title: store.DefaultFolder})
		w.fails(w.desk.DissolveFolder(ctx, all.ID), fault.Invalid)
		w.check(w.desk.DeleteFolder(ctx, all.ID))
		w.shows(w.desk)

		storetest.Subscribe(w, w.desk, newsURL, "")
		if id := w.item(w.desk, "a").ID; id <= lastID {
			w.Errorf("id %d follows the deleted %d", id, lastID)
		}
	})
}
