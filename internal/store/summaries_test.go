package store_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

// What is kept of folders and subscriptions, and for searches, must be what their items and sources say, after any changes.
func TestSummariesFollowEveryChange(t *testing.T) {
	each(t, func(w *world) {
		d := dice{rand.New(rand.NewPCG(3, 4))}
		other := storetest.Account(w, w.Store, "other")
		for step := range 240 {
			w.clock.Advance(time.Hour)
			w.changeAtRandom(d, pick(d, w.desk, w.desk, w.desk, other), step)
			if step%12 == 11 {
				w.checkSummaries(d, w.desk)
			}
		}
		w.checkSummaries(d, other)
	})
}

func (w *world) changeAtRandom(d dice, l *store.Library, step int) {
	ctx, address := w.Context(), fmt.Sprintf("https://site%d.example.org/", d.IntN(40))
	folder := pick(d, "News", "News", "News/World", "Newsletters")
	subs, err := l.Subscriptions(ctx, store.Scope{})
	w.check(err)
	if len(subs) < 12 {
		storetest.Subscribe(w, l, address, folder)
		return
	}
	s := pick(d, subs...)
	switch n := d.IntN(40); {
	case n < 22 && !s.Disabled && s.Source.DueAt.Before(store.Never()):
		update := &store.Update{Outcome: &store.Outcome{DueAt: w.clock.Now(), Failure: pick(d, "", "", "", "gone")}}
		for i := range d.IntN(5) {
			update.Drafts = append(update.Drafts, storetest.Draft(w.Store, post(fmt.Sprint(step, "-", i), pick(d, d.IntN(30), 100+d.IntN(200)))))
		}
		if n < 8 {
			update.Outcome.Description = &store.Description{Profile: store.Profile{Title: pick(d, "", "Alpha", "beta", "Gamma")}}
		} else if n == 8 && address != s.Source.URL {
			update.Outcome.MovedTo = address
		}
		storetest.Apply(w, w.Store, s.Source.URL, update)
	case n < 28:
		var ids []int64
		for _, item := range w.items(l, store.Query{}) {
			if d.IntN(6) == 0 {
				ids = append(ids, item.ID)
			}
		}
		w.check(second(l.Mark(ctx, ids, pick(d, store.MarkRead, store.MarkUnread))))
		w.check(l.AddTag(ctx, ids, pick(d, "kept", "later")))
	case n < 35:
		w.check(l.UpdateSubscription(ctx, s.ID, func(p *store.Plan) error {
			p.Folder, p.Muted, p.OwnTitle = store.Placement{Title: folder}, d.IntN(3) == 0, pick(d, "", "", "delta", "Zeta")
			if n == 28 {
				p.URL = fmt.Sprint(address, step)
			}
			return nil
		}))
	case n < 37:
		w.check(l.Unsubscribe(ctx, s.ID))
	case n == 37:
		s.Folder.Muted = !s.Folder.Muted
		w.check(second(l.UpdateFolder(ctx, s.Folder)))
	case s.Folder.Title != store.DefaultFolder:
		w.check(l.DissolveFolder(ctx, s.Folder.ID))
	}
}

func (w *world) checkSummaries(d dice, l *store.Library) {
	ctx, items := w.Context(), w.items(l, store.Query{})
	subs, err := l.Subscriptions(ctx, store.Scope{})
	w.check(err)
	byID, checkups, backlogs := map[int64]*store.Subscription{}, []store.Checkup{}, []store.Backlog{}
	var outlines []store.Outline
	for i, s := range subs {
		byID[s.ID] = &subs[i]
		c, b := store.Checkup{Subscription: s}, store.Backlog{SubscriptionID: s.ID, FolderID: s.Folder.ID, Unread: s.Unread}
		for _, item := range slices.Backward(items) {
			if item.SubscriptionID == s.ID {
				c.Latest, b.ArrivedAt = item.Date, item.CreatedAt
				if age := int(w.clock.Now().Sub(item.Date) / (7 * 24 * time.Hour)); age < len(c.Weeks) {
					c.Weeks[len(c.Weeks)-1-age]++
				}
			}
		}
		checkups, backlogs = append(checkups, c), append(backlogs, b)
		outlines = append(outlines, store.Outline{ID: s.ID, FolderID: s.Folder.ID, Title: s.Title(), URL: s.Source.URL, SiteURL: s.SiteURL()})
		w.same(result(w)(l.SubscriptionTo(ctx, s.Source.URL)), s)
	}
	slices.SortFunc(backlogs, func(a, b store.Backlog) int { return cmp.Compare(a.SubscriptionID, b.SubscriptionID) })
	w.same(result(w)(l.Backlogs(ctx)), backlogs)
	w.same(result(w)(l.Outlines(ctx)), outlines)

	keep := func(test func(c *store.Checkup) bool) []store.Checkup {
		return slices.DeleteFunc(slices.Clone(checkups), func(c store.Checkup) bool { return !test(&c) })
	}
	failing := keep(func(c *store.Checkup) bool { return c.Source.Failure != "" })
	quiet := keep(func(c *store.Checkup) bool { return c.Quiet(w.clock.Now()) })
	all := slices.Concat(failing, keep(func(c *store.Checkup) bool { return c.Source.Failure == "" }))
	w.same(result(w)(l.Conditions(ctx)), store.Conditions{All: len(all), Failing: len(failing), Quiet: len(quiet)})
	for condition, want := range map[store.Condition][]store.Checkup{store.AnyCondition: all, store.Failing: failing, store.Quiet: quiet} {
		w.same(result(w)(l.Checkups(ctx, condition, 0, 100)), want)
	}

	sums, err := l.FolderSums(ctx)
	w.check(err)
	scopes := []store.Scope{{}, {FolderPath: "News"}, {SubscriptionID: subs[0].ID}}
	for _, f := range sums {
		w.same(f.Subscriptions, len(keep(func(c *store.Checkup) bool { return c.Folder.ID == f.ID })))
		scopes = append(scopes, store.Scope{FolderID: f.ID})
	}
	for _, scope := range scopes {
		scope.Unmuted = d.IntN(2) == 0
		q := store.Query{Filter: store.Filter{Scope: scope, Unread: pick(d, nil, new(true), new(false))}, Limit: 1 + d.IntN(4), Ascending: d.IntN(4) == 0}
		var want, got []int64
		recent, since := q.Filter, 0
		recent.After = post("", 20).Published
		for _, item := range items {
			s := byID[item.SubscriptionID]
			if cmp.Or(scope.FolderID, s.Folder.ID) == s.Folder.ID && cmp.Or(scope.SubscriptionID, s.ID) == s.ID &&
				(scope.FolderPath == "" || strings.HasPrefix(s.Folder.Title+"/", "News/")) &&
				(!scope.Unmuted || !s.Muted && !s.Folder.Muted) && (q.Unread == nil || *q.Unread == item.Unread) {
				if want = append(want, item.ID); item.Date.After(recent.After) {
					since++
				}
			}
		}
		if w.same(result(w)(l.Total(ctx, q.Filter)), len(want)); q.Ascending {
			slices.Reverse(want)
		}
		hits, err := l.Rank(ctx, store.Search{Text: "about", Ordered: true, Query: store.Query{Filter: q.Filter, Ascending: q.Ascending}})
		w.check(err)
		w.same(slices.Equal(hits.IDs, want), true)
		w.same(result(w)(l.Total(ctx, recent)), since)
		for more := true; more; {
			page, next, err := l.ItemIDs(ctx, q)
			w.check(err)
			got, more, q.Offset = append(got, page...), next != (store.Cursor{}), q.Offset+q.Limit
			if d.IntN(2) == 0 {
				q.From, q.Offset = next, 0
			}
		}
		w.same(got, want)
	}
}

func result(w *world) func(value any, err error) any {
	return func(value any, err error) any {
		w.Helper()
		w.check(err)
		return value
	}
}

func TestATagCountsItsVisibleItems(t *testing.T) {
	each(t, func(w *world) {
		w.publish(newsURL, post("a", 1), post("b", 2), post("c", 3))
		a, b, c := w.item(w.desk, "a"), w.item(w.desk, "b"), w.item(w.desk, "c")
		w.mark(w.desk, "a", store.Dismiss)
		w.check(w.desk.AddTag(w.Context(), []int64{a.ID, b.ID, c.ID}, "kept"))
		storetest.Apply(w, w.Store, newsURL, &store.Update{Withdrawn: []int64{a.EntryID, b.EntryID}})
		w.same(result(w)(w.desk.Tags(w.Context())), []store.Tag{{Name: "kept", Items: 1}})
		storetest.Apply(w, w.Store, newsURL, &store.Update{Listed: []int64{a.EntryID, b.EntryID}})
		w.check(w.desk.RenameTag(w.Context(), "kept", "later"))
		w.same(result(w)(w.desk.Tags(w.Context())), []store.Tag{{Name: "later", Items: 2}})
		w.check(second(w.desk.Mark(w.Context(), []int64{a.ID}, store.Undismiss)))
		w.same(result(w)(w.desk.Tags(w.Context())), []store.Tag{{Name: "later", Items: 3}})
	})
}
