package hub_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/queue"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

func (d delivery) isSignedWith(secret string) bool {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(d.body)
	return d.header.Get("X-Hub-Signature") == fmt.Sprintf("sha256=%x", mac.Sum(nil))
}

func TestADeliveryIsWhatAVisitorGets(t *testing.T) {
	each(t, func(w *town) {
		w.Work(w.t, never)
		const secret = "any \x00\xff bytes"
		paths, subscribers := []string{"feed.atom", "feed.rss", "feed.json", "feed.atom?limit=1&q=tide"}, []*subscriber{}
		for _, path := range paths {
			subscribers = append(subscribers, w.subscribe(w.URL+"/p/news/"+path, "hub.secret", secret))
		}
		w.publish(harbour, "Spring tide")
		w.Settle()
		for i, path := range paths {
			subscribers[i].got("Spring tide")
			d, visit := subscribers[i].received()[0], w.Client(w.t).Get("/p/news/"+path)
			hub, self := w.URL+"/p/news/hub", w.URL+"/p/news/"+path
			links := `<` + hub + `>; rel="hub", <` + self + `>; rel="self"`
			if string(d.body) != visit.Body || d.header.Get("Content-Type") != visit.Header.Get("Content-Type") || !d.isSignedWith(secret) ||
				d.header.Get("Link") != links || visit.Header.Get("Link") != links {
				w.t.Errorf("%s: delivered %v\n%s\nand served %v\n%s", path, d.header, d.body, visit.Header, visit.Body)
			}
			doc, err := sheaf.Parse(strings.NewReader(visit.Body))
			w.check(err)
			if doc.Self != self || !slices.ContainsFunc(doc.Links, func(l feed.Link) bool { return l.Rel == "hub" && l.Href == hub }) {
				w.t.Errorf("%s names itself %s, and has the links %v", path, doc.Self, doc.Links)
			}
		}
		if later := w.Client(w.t).Get("/p/news/feed.atom?limit=1&page=2"); strings.Contains(later.Body+later.Header.Get("Link"), "/hub") {
			w.t.Errorf("a later page names the hub: %v\n%s", later.Header, later.Body)
		}
	})
}

func TestOnlyWhatChangesAFeedIsDelivered(t *testing.T) {
	each(t, func(w *town) {
		w.Work(w.t, never)
		ctx, all, tides := w.t.Context(), w.subscribe(w.feed), w.subscribe(w.feed+"?q=tide")
		for _, change := range []func(){
			func() { w.publish(diary, "A private tide") },
			func() { w.publish(harbour, "Spring tide") },
			func() { w.publish(harbour, "Fog") },
			func() { w.edit(func(p *store.Portal) { p.Accent = "#123456" }) },
			func() { w.edit(func(p *store.Portal) { p.Title = "The coast" }) },
			func() {
				w.check(w.owner.UpdateSubscription(ctx, w.member, func(p *store.Plan) error { p.Folder = store.Placement{}; return nil }))
			},
			func() { w.check(w.owner.PublishAs(ctx, "news", []int64{w.member})) },
			func() { w.check(w.owner.Unsubscribe(ctx, w.member)) },
		} {
			change()
			w.Settle()
		}
		all.got("Spring tide", "Fog", "Fog", "", "Fog", "")
		tides.got("Spring tide", "Spring tide", "", "Spring tide", "")
	})
}

func TestAFailedDeliveryIsRetriedAtLongerPausesAcrossRestarts(t *testing.T) {
	each(t, func(w *town) {
		stop := w.Work(w.t, never)
		s, elsewhere := w.subscribe(w.feed), newSubscriber(w.t)
		s.answer(status(http.StatusServiceUnavailable))
		w.publish(harbour, "Fog")
		for i, next := range []http.HandlerFunc{http.RedirectHandler(elsewhere.url, http.StatusTemporaryRedirect).ServeHTTP, nil} {
			if pause := w.Failed(); pause.Round(never/4) != never<<i || len(s.received()) != i+1 {
				w.t.Fatalf("after %d tries it waits %v", len(s.received()), pause)
			}
			stop()
			w.Hasten()
			s.answer(next)
			stop = webtest.Start(w.t, w.config).Work(w.t, never)
		}
		w.Settle()
		s.got("Fog", "Fog", "Fog")
		elsewhere.got()
	})
}

func TestARetryGivesWayToALaterEditionAnd410Leaves(t *testing.T) {
	each(t, func(w *town) {
		stop := w.Work(w.t, never)
		failing, gone := w.subscribe(w.feed), w.subscribe(w.feed)
		failing.answer(status(http.StatusNotFound))
		gone.answer(status(http.StatusGone))
		w.publish(harbour, "Fog")
		w.Failed()
		failing.answer(nil)
		w.publish(harbour, "Sun")
		w.Failed()
		stop()
		w.Hasten()
		w.Work(w.t, never)
		w.Settle()
		failing.got("Fog", "Sun")
		gone.got("Fog")
	})
}

func TestAWithdrawnPortalSendsNothing(t *testing.T) {
	each(t, func(w *town) {
		stop := w.Work(w.t, never)
		s := w.subscribe(w.feed)
		s.answer(status(http.StatusServiceUnavailable))
		w.publish(harbour, "Fog")
		w.Failed()
		stop()
		w.Hasten()
		s.answer(nil)
		w.edit(func(p *store.Portal) { p.Name = "" })
		w.publish(harbour, "While withdrawn")
		w.Work(w.t, never)
		w.Settle()
		s.got("Fog")
		withdrawn, unknown := w.ask(w.feed, s.url), w.Client(w.t).Do("POST /p/unknown/hub", "hub.mode=subscribe")
		if withdrawn.Want(http.StatusNotFound).Body != unknown.Body {
			w.t.Errorf("a withdrawn portal answers %q, and an unknown one %q", withdrawn.Body, unknown.Body)
		}

		// Whoever takes the name does not get the subscribers, and a new name does not keep them.
		other := w.Account(w.t, "other")
		w.check(other.PublishAs(w.t.Context(), "news", []int64{storetest.Subscribe(w.t, other.Library, diary, "")}))
		w.edit(func(p *store.Portal) { p.Name = "unlisted" })
		w.publish(diary, "Another's")
		w.publish(harbour, "Under another name")
		w.Settle()
		s.got("Fog")

		folder, err := other.FolderTitled(w.t.Context(), "news")
		w.check(err)
		w.check(other.DeleteFolder(w.t.Context(), folder.ID))
		w.edit(func(p *store.Portal) { p.Name = "news" })
		w.Settle()
		s.got("Fog", "Under another name")
	})
}

func TestAHostThatHangsHoldsUpNoOther(t *testing.T) {
	w := newTown(t, storetest.SQLite(t))
	w.Work(t, never)
	slow, hang := newSubscriber(t), make(chan struct{})
	defer close(hang)
	for i := range 200 {
		w.ask(w.feed, fmt.Sprint(slow.url, i)).Want(http.StatusAccepted)
	}
	w.Settle()
	slow.answer(func(http.ResponseWriter, *http.Request) { <-hang })
	quick := w.subscribe(w.feed)
	w.publish(harbour, "Fog")
	quick.await(1)
	if n := len(slow.received()); n > 2 { // as there would be once the first two had timed out
		t.Errorf("it came after %d calls to the slow host", n)
	}
}

func TestManyHostsThatHangHoldUpNoOther(t *testing.T) {
	w := newTown(t, storetest.SQLite(t))
	w.Work(t, never)
	const hosts = 200
	var waiting atomic.Int32
	for range hosts {
		s := newSubscriber(t)
		s.answer(func(w http.ResponseWriter, r *http.Request) {
			if fmt.Fprint(w, r.FormValue("hub.challenge")); r.Method == http.MethodPost {
				waiting.Add(1)
				defer waiting.Add(-1)
				select {
				case <-r.Context().Done():
				case <-t.Context().Done():
				}
			}
		})
		w.ask(w.feed, s.url).Want(http.StatusAccepted)
	}
	quick := w.subscribe(w.feed)
	w.publish(harbour, "Fog")
	quick.await(1)
	webtest.Eventually(t, "all to hang at once", func() bool { return waiting.Load() == hosts })
}

func TestEachNodeDeliversItsOwnChangesAtOnce(t *testing.T) {
	w := newTown(t, storetest.Postgres(t))
	nodes := []*webtest.Server{w.Server, webtest.Start(t, w.config)}
	for _, node := range nodes {
		node.Work(t, never, func(c *queue.Config) { c.Patrol = never })
	}
	s := w.subscribe(w.feed)
	var titles []string
	for i := range 6 {
		w.Server, titles = nodes[i%2], append(titles, fmt.Sprint("Tide ", i))
		w.publish(harbour, titles[i])
		w.Settle()
	}
	s.got(titles...)
}
