package hub_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/queue"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

func TestBadRequestsAreRefused(t *testing.T) {
	w := newTown(t, storetest.SQLite(t))
	w.Work(t, never)
	s := newSubscriber(t)
	for _, topic := range []string{
		"", harbour, "https://elsewhere.example.org/p/news/feed.atom", w.URL + "/p/other/feed.atom", w.URL + "/p/news/",
		w.URL + "/p/news/sources.opml", w.URL + "/s/token/feed.atom", w.URL + "/p/news/../news/feed.atom", w.feed + "?page=2",
		w.feed + "?q=%", w.feed + "?x=\x00",
	} {
		w.ask(topic, s.url).Want(http.StatusNotFound, "serves only")
	}
	for _, bad := range [][2]string{
		{"hub.mode", "publish"}, {"hub.callback", ""}, {"hub.callback", "ftp://example.org/"}, {"hub.callback", s.url + "\xff"},
		{"hub.callback", s.url + strings.Repeat("x", 2000)}, {"hub.secret", strings.Repeat("x", 200)},
		{"hub.lease_seconds", "-1"}, {"hub.lease_seconds", "a week"},
	} {
		w.ask(w.feed, s.url, bad[:]...).Want(http.StatusBadRequest, bad[0])
	}
	w.Client(t).Do("POST /p/news/hub", "hub.mode=publish&hub.url="+w.feed).Want(http.StatusBadRequest, "no pings")
	w.Client(t).Do("POST /p/news/hub", "x="+strings.Repeat("x", 2<<20)).Want(http.StatusRequestEntityTooLarge)
	if w.Settle(); len(s.asked()) > 0 {
		t.Errorf("the callback was asked %q", s.asked())
	}
}

func TestOnlyTheChallengeConfirms(t *testing.T) {
	each(t, func(w *town) {
		w.Work(w.t, never)
		willing := newSubscriber(w.t)
		var unwilling []*subscriber
		for _, answer := range []http.HandlerFunc{
			status(http.StatusOK), status(http.StatusNotFound),
			func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "Not found: ", r.URL) },
			func(w http.ResponseWriter, r *http.Request) {
				http.Redirect(w, r, willing.url+"&"+r.URL.RawQuery, http.StatusTemporaryRedirect)
			},
		} {
			s := newSubscriber(w.t)
			s.answer(answer)
			unwilling = append(unwilling, s)
			w.ask(w.feed, s.url).Want(http.StatusAccepted)
		}
		spelling := strings.NewReplacer("http:", "HTTPS:", "news", "%6eews").Replace(w.feed) + "?unknown=1&q=spring%20tide"
		w.ask(spelling, willing.url, "hub.verify", "sync").Want(http.StatusAccepted)
		w.Settle()
		w.publish(harbour, "Spring tide")
		w.Settle()

		willing.got("Spring tide")
		if links := willing.received()[0].header.Get("Link"); !strings.Contains(links, "<"+w.feed+"?q=spring+tide>") {
			w.t.Errorf("the delivery has the links %s", links)
		}
		for _, s := range unwilling {
			s.got()
		}
		asked := willing.asked()
		query, _ := url.ParseQuery(asked[0])
		if len(asked) != 1 || !strings.HasPrefix(asked[0], "id=7&") ||
			query.Get("hub.mode") != "subscribe" || query.Get("hub.topic") != spelling || query.Get("hub.lease_seconds") != "864000" {
			w.t.Errorf("it was asked %q", asked)
		}
	})
}

func TestLeasesEndUnlessRenewed(t *testing.T) {
	each(t, func(w *town) {
		w.Work(w.t, never)
		lapsing, renewing := w.subscribe(w.feed, "hub.lease_seconds", "60"), w.subscribe(w.feed, "hub.lease_seconds", "60")
		w.clock.Advance(50 * time.Second)
		w.ask(w.feed, renewing.url, "hub.lease_seconds", "99999999999999999999").Want(http.StatusAccepted)
		w.Settle()
		for _, step := range []struct {
			wait  time.Duration
			title string
		}{{0, "In time"}, {10 * time.Second, "Late"}, {30 * 24 * time.Hour, "Too late"}} {
			w.clock.Advance(step.wait)
			w.publish(harbour, step.title)
			w.Settle()
		}
		lapsing.got("In time")
		renewing.got("In time", "Late")
		if asked := renewing.asked()[1]; !strings.Contains(asked, "hub.lease_seconds=2592000&") {
			w.t.Errorf("it was asked %s", asked)
		}
	})
}

func TestOnlyTheSubscriberCanLeaveOrChangeItsSecret(t *testing.T) {
	each(t, func(w *town) {
		w.Work(w.t, never)
		s := w.subscribe(w.feed, "hub.secret", "first")
		round := func(title string, answer http.HandlerFunc, request ...string) {
			s.answer(answer)
			w.ask(w.feed, s.url, request...).Want(http.StatusAccepted)
			w.Settle()
			s.answer(nil)
			w.publish(harbour, title)
			w.Settle()
		}
		round("One", status(http.StatusNotFound), "hub.secret", "forged")
		round("Two", status(http.StatusNotFound), "hub.mode", "unsubscribe")
		round("Three", nil)
		round("Four", nil, "hub.mode", "unsubscribe")
		s.got("One", "Two", "Three")
		if got := s.received(); !got[0].isSignedWith("first") || got[2].header.Get("X-Hub-Signature") != "" {
			w.t.Errorf("the headers were %v and %v", got[0].header, got[2].header)
		}
	})
}

func TestAChangeDuringVerificationIsDelivered(t *testing.T) {
	each(t, func(w *town) {
		w.Work(w.t, never)
		for _, title := range []string{"For a new topic", "For one that has subscribers"} {
			s, confirm := newSubscriber(w.t), make(chan struct{})
			s.answer(func(w http.ResponseWriter, r *http.Request) {
				<-confirm
				fmt.Fprint(w, r.FormValue("hub.challenge"))
			})
			w.ask(w.feed, s.url).Want(http.StatusAccepted)
			w.publish(harbour, title)
			w.SettleBut(1) // so that the change is issued first
			close(confirm)
			w.Settle()
			s.got(title)
		}
	})
}

func TestLimits(t *testing.T) {
	each(t, func(w *town) {
		ctx := w.t.Context()
		grant := func(topic, host string, i int) {
			r := store.HubRequest{Portal: "news", Topic: topic, Host: host, Callback: fmt.Sprint("http://", host, "/", i), Lease: time.Minute}
			w.check(w.Store.GrantHubRequest(ctx, r, w.clock.Now()))
		}
		for i := range store.MaxHubSearches {
			grant(fmt.Sprint(w.feed, "?q=", i), fmt.Sprint("127.0.0.", 2+i/store.MaxHubPerHost), i)
		}
		w.ask(w.feed, "http://127.0.0.2:1/").Want(http.StatusForbidden, "limit of 250")
		w.ask(w.feed+"?q=0", "http://127.0.0.2/0").Want(http.StatusAccepted)
		w.ask(w.feed+"?q=new", "http://127.0.0.9/").Want(http.StatusForbidden, "500 different searches")
		w.ask(w.feed+"?q=1", "http://127.0.0.9/").Want(http.StatusAccepted)
		w.ask(w.feed, "http://127.0.0.9/").Want(http.StatusAccepted)
		w.clock.Advance(time.Minute)
		w.ask(w.feed+"?q=new", "http://127.0.0.2:1/").Want(http.StatusAccepted)
	})
}

func TestARequestThatIsOvertakenIsDenied(t *testing.T) {
	w := newTown(t, storetest.SQLite(t))
	s := newSubscriber(t)
	w.ask(w.feed, s.url).Want(http.StatusAccepted)
	w.edit(func(p *store.Portal) { p.Name = "" })
	w.Work(t, never)
	if w.Settle(); !slices.ContainsFunc(s.asked(), func(query string) bool { return strings.Contains(query, "hub.mode=denied") }) {
		t.Errorf("it was asked %q", s.asked())
	}
}

func TestCallbacksObeyTheGuard(t *testing.T) {
	w := newTown(t, storetest.SQLite(t))
	stop := w.Work(t, never)
	known, stranger := w.subscribe(w.feed), newSubscriber(t)
	stop()
	w.ask(w.feed, stranger.url).Want(http.StatusAccepted)
	w.publish(harbour, "Behind the guard")

	// The same store, served without --allow-net.
	closed := app.New(w.Store, fetch.New(fetch.Options{Offline: true}))
	ctx, cancel := context.WithCancel(t.Context())
	var working sync.WaitGroup
	defer working.Wait()
	defer cancel()
	working.Go(func() {
		served := &site.Site{App: closed, Log: slog.New(slog.DiscardHandler)}
		w.Store.Work(ctx, queue.Config{Workers: web.Workers(served), Log: served.Log, FirstRetry: time.Millisecond})
	})
	w.Settle() // once every attempt is spent
	if known.got(); len(stranger.asked()) > 0 {
		t.Errorf("the callback was asked %q", stranger.asked())
	}
}

func TestAForgedHostMakesOnlyAFewTopicsOfItsOwn(t *testing.T) {
	w := newTown(t, storetest.SQLite(t))
	w.Work(t, never)
	honest, forger := w.subscribe(w.feed), newSubscriber(t)
	forge := func(i int) webtest.Reply {
		host := fmt.Sprint("forged", i, ".example.net")
		form := url.Values{"hub.mode": {"subscribe"}, "hub.topic": {"http://" + host + "/p/news/feed.atom"}, "hub.callback": {forger.url}}
		return w.Client(t).With("Host", host).Do("POST /p/news/hub", form.Encode())
	}
	for i := 1; i < store.MaxHubFeeds; i++ {
		forge(i).Want(http.StatusAccepted)
	}
	w.Settle()
	forge(0).Want(http.StatusForbidden, "60 different addresses")
	w.publish(harbour, "Fog")
	w.Settle()
	if honest.got("Fog"); strings.Contains(string(honest.received()[0].body), "forged") {
		t.Errorf("the delivery is %s", honest.received()[0].body)
	}
}
