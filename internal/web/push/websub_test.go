package push_test

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha1" //nolint:gosec // hubs sign with it
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"hash"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/push"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

// A hub stands in for a WebSub hub. It notes requests, and verifies when told to.
type hub struct {
	*server
	r        *rig
	requests []url.Values
}

func (r *rig) newHub() *hub {
	h := &hub{server: newServer(r), r: r}
	h.handle("/", func(w http.ResponseWriter, req *http.Request) {
		h.note(req)
		w.WriteHeader(http.StatusAccepted)
	})
	return h
}

func (h *hub) note(req *http.Request) {
	_ = req.ParseForm() // what is missing fails the test
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests = append(h.requests, req.PostForm)
}

func (h *hub) asked() int { return h.count("/") }

// last returns a parameter of the latest request.
func (h *hub) last(name string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.requests) == 0 {
		return "(the hub was never asked)"
	}
	return h.requests[len(h.requests)-1].Get("hub." + name)
}

// verify returns the status with which a verification is answered.
func (h *hub) verify(mode, topic string, lease time.Duration) int {
	challenge := rand.Text() + " <&>"
	query := url.Values{"hub.mode": {mode}, "hub.topic": {topic}, "hub.challenge": {challenge}, "hub.lease_seconds": {fmt.Sprint(int(lease.Seconds()))}}
	got := send(h.r, h.last("callback")+"?"+query.Encode(), "")
	if (got.Status == http.StatusOK) != (got.Body == challenge) {
		h.r.Errorf("the verification is answered with %v", got)
	}
	return got.Status
}

// confirm verifies the latest request, which must be of the mode.
func (h *hub) confirm(mode string, lease time.Duration) {
	h.r.Helper()
	h.r.same(h.verify(mode, h.last("topic"), lease), http.StatusOK)
}

func sign(method, secret, body string) string {
	mac := hmac.New(map[string]func() hash.Hash{"sha1": sha1.New, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New}[method], []byte(secret))
	mac.Write([]byte(body))
	return fmt.Sprintf("%s=%x", method, mac.Sum(nil))
}

func (h *hub) deliver(body string) int { return h.post(body, sign("sha256", h.last("secret"), body)) }

func (h *hub) post(body, signature string) int {
	return send(h.r, h.last("callback"), body, "Content-Type", "application/atom+xml", "X-Hub-Signature", signature).Status
}

// feed is the blog's /feed, naming the hub.
func (h *hub) feed(entries ...string) string {
	return atom(link("self", h.r.blog.URL+"/feed"), link("hub", h.URL+"/"), strings.Join(entries, ""))
}

// pushed subscribes to a feed with the entries, and has its hub grant ten days.
func (r *rig) pushed(entries ...string) (*hub, int64) {
	r.Helper()
	h := r.newHub()
	r.blog.serve("/feed", h.feed(entries...))
	id := r.subscribe("/feed")
	h.confirm("subscribe", 10*day)
	return h, id
}

func TestDeliveriesAreStoredWithoutAFetch(t *testing.T) {
	each(t, func(r *rig) {
		h, id := r.pushed(entry("first"))
		r.same(h.last("topic"), r.blog.URL+"/feed")
		token, ok := strings.CutPrefix(h.last("callback"), r.URL+"/push/")
		r.same(ok && len(token) >= 26 && len(h.last("secret")) >= 26 && token != h.last("secret"), true)
		for _, method := range []string{"sha1", "sha256", "sha384", "sha512"} {
			body := h.feed(entry(method))
			r.same(h.post(body, sign(method, h.last("secret"), body)), http.StatusOK)
		}
		r.shows(id, "first", "sha1", "sha256", "sha384", "sha512")
		r.after(0)
		r.same(r.blog.count("/feed"), 1)
	})
}

func TestBadSignaturesAreRefused(t *testing.T) {
	once(t, func(r *rig) {
		h, id := r.pushed(entry("first"))
		body := h.feed(entry("forged"))
		for _, signature := range []string{"", "sha256=", "md5=00", sign("sha256", "", body), sign("sha1", "guess", body), sign("sha256", h.last("secret"), body+" ")} {
			r.same(h.post(body, signature), http.StatusForbidden)
		}
		r.same(send(r, r.URL+"/push/"+rand.Text(), body).Status, http.StatusGone)
		r.after(0)
		r.shows(id, "first")
		r.same(r.blog.count("/feed"), 1)
	})
}

func TestOnlyThePendingRequestIsVerified(t *testing.T) {
	each(t, func(r *rig) {
		h := r.newHub()
		r.blog.serve("/feed", h.feed())
		id, topic := r.subscribe("/feed"), r.blog.URL+"/feed"
		r.same(h.deliver(h.feed(entry("early"))), http.StatusNotFound)
		r.same(h.verify("subscribe", topic+"/other", day), http.StatusNotFound)
		r.same(h.verify("unsubscribe", topic, day), http.StatusNotFound)
		r.same(h.verify("subscribe", topic, day), http.StatusOK)
		for _, mode := range []string{"subscribe", "unsubscribe", ""} {
			r.same(h.verify(mode, topic, 2*day), http.StatusNotFound)
		}
		r.same(r.push(id).EndsAt, r.clock.Now().Add(day))
		r.shows(id)
	})
}

func TestAHubMayVerifyBeforeItAnswersAndMayRedirect(t *testing.T) {
	each(t, func(r *rig) {
		h := r.newHub()
		h.handle("/", http.RedirectHandler("/moved", http.StatusTemporaryRedirect).ServeHTTP)
		h.handle("/moved", func(w http.ResponseWriter, req *http.Request) {
			h.note(req)
			h.verify("subscribe", h.last("topic"), day)
			w.WriteHeader(http.StatusNoContent)
		})
		r.blog.serve("/feed", h.feed())
		r.same(r.push(r.subscribe("/feed")).Live(r.clock.Now()), true)
	})
}

func TestDiscovery(t *testing.T) {
	once(t, func(r *rig) {
		inHeader, inDocument := r.newHub(), r.newHub()
		r.blog.serve("/both", inDocument.feed(), "<"+inHeader.URL+`/>; rel="hub", </canonical>; rel=self`)
		r.subscribe("/both")
		r.same([]any{inHeader.last("topic"), inDocument.asked()}, []any{r.blog.URL + "/canonical", 0})

		r.blog.serve("/feed.json", fmt.Sprintf(`{"version":"https://jsonfeed.org/version/1.1","title":"Harbour","feed_url":"%s/feed.json",
			"hubs":[{"type":"WebSub","url":"%s/"}],"items":[]}`, r.blog.URL, inDocument.URL))
		id := r.subscribe("/feed.json")
		r.same(inDocument.last("topic"), r.blog.URL+"/feed.json")
		inDocument.confirm("subscribe", day)
		inDocument.deliver(`{"version":"https://jsonfeed.org/version/1.1","items":[{"id":"1","title":"in JSON"}]}`)
		r.shows(id, "in JSON")

		r.blog.serve("/rss", `<rss version="2.0" xmlns:a="http://www.w3.org/2005/Atom"><channel><a:link rel="hub" href="`+inDocument.URL+`/"/></channel></rss>`)
		r.subscribe("/rss")
		r.same(inDocument.last("topic"), r.blog.URL+"/rss")
	})
}

func TestPrivateFeedsAreKeptFromHubs(t *testing.T) {
	once(t, func(r *rig) {
		h := r.newHub()
		for i, origin := range []store.Origin{
			{URL: "/basic", Options: store.Options{Username: "desk", Password: "sample"}},
			{URL: "/cookie", Options: store.Options{Cookie: "member=1"}},
			{URL: "/query?key=lighthouse"},
			{URL: "/path/4f9a1c77e0b2d3a8"},
		} {
			path, _, _ := strings.Cut(origin.URL, "?")
			origin.URL = r.blog.URL + origin.URL
			r.blog.serve(path, atom(link("self", origin.URL), link("hub", h.URL+"/"), entry(fmt.Sprint(i))))
			r.shows(r.follow(origin), fmt.Sprint(i))
		}
		r.same(h.asked(), 0)
	})
}

func TestAHubReachesOnlyTheSourceThatNamesIt(t *testing.T) {
	each(t, func(r *rig) {
		h := r.newHub()
		r.blog.serve("/feed", atom(entry("true")))
		victim := r.subscribe("/feed")
		r.blog.serve("/impostor", h.feed(entry("own")))
		impostor := r.subscribe("/impostor")
		h.confirm("subscribe", day)
		r.same(h.deliver(h.feed(entry("forged"))), http.StatusOK)
		r.after(0)
		r.shows(victim, "true")
		// Its topic is another document, so the delivery only caused a fetch.
		r.shows(impostor, "own")
		r.same([]int{r.blog.count("/feed"), r.blog.count("/impostor")}, []int{1, 2})
	})
}

func TestAHubIsDroppedWhenItsFeedMovesToAnotherAddress(t *testing.T) {
	each(t, func(r *rig) {
		h := r.newHub()
		r.blog.serve("/impostor", h.feed())
		id := r.subscribe("/impostor")
		h.confirm("subscribe", day)
		r.blog.serve("/feed", h.feed()) // the same bytes, which are not read again
		r.blog.handle("/impostor", http.RedirectHandler("/feed", http.StatusMovedPermanently).ServeHTTP)
		r.after(7 * time.Hour)
		r.same(r.source(id).URL, r.blog.URL+"/feed")
		r.same(h.deliver(h.feed(entry("forged"))), http.StatusGone)
		r.shows(id)
	})
}

func TestADeliveryMayHoldPartOfAFeed(t *testing.T) {
	each(t, func(r *rig) {
		page := link("alternate", "https://example.org/notices")
		h, id := r.pushed("<fh:complete/>", entry("kept"), entry("edited"), entry("deleted"), entryWith("notice-1", "notice 1", page))
		h.deliver(h.feed("<fh:complete/>", entry("new"), entryWith("edited", "edited again", ""), `<at:deleted-entry ref="deleted" when="2026-03-02T13:00:00Z"/>`))
		r.after(0)
		r.shows(id, "edited again", "kept", "new", "notice 1")
		r.same(r.blog.count("/feed"), 1)

		// Alone, this would pass for a new version of the other notice.
		second := entryWith("notice-2", "notice 2", page)
		r.blog.serve("/feed", h.feed(second, entryWith("notice-1", "notice 1", page)))
		h.deliver(h.feed(second))
		r.after(0)
		r.shows(id, "edited again", "kept", "new", "notice 1", "notice 2")
	})
}

func TestADeliveryThatCannotBeUsedCausesAFetch(t *testing.T) {
	once(t, func(r *rig) {
		h, id := r.pushed()
		var want []string
		for i, body := range []string{"<p>updated", h.feed(), strings.TrimSuffix(h.feed(entry("cut"), "<entry>"), "</feed>"), h.feed(entry("long"), strings.Repeat(" ", push.MaxDelivery))} {
			want = append(want, fmt.Sprint(i))
			r.blog.serve("/feed", h.feed(entry(want[i])))
			r.same(h.deliver(body), http.StatusOK)
			r.after(0)
			r.shows(id, want...)
		}
	})
}

func TestTheFeedHasTheLastWord(t *testing.T) {
	each(t, func(r *rig) {
		h, id := r.pushed(entry("first"))
		due := r.source(id).DueAt
		h.deliver(h.feed(entryWith("first", "stale", "")))
		r.shows(id, "stale")
		r.same(r.source(id).DueAt, due)
		r.after(time.Hour)
		r.shows(id, "first")
	})
}

func TestPollingIsSlowWhilePushWorks(t *testing.T) {
	each(t, func(r *rig) {
		h, id := r.pushed(entry("first"))
		isSlow := func(want bool, reason string) {
			r.Helper()
			r.same(r.source(id).DueAt.Sub(r.clock.Now()) > 20*time.Hour, want)
			r.holds(r.source(id).Reason, reason)
		}
		r.after(time.Hour)
		isSlow(true, "it is pushed")

		r.blog.serve("/feed", h.feed(entry("unannounced")))
		r.after(day)
		isSlow(false, "was not pushed")
		r.after(12 * time.Hour)
		isSlow(false, "was not pushed")

		h.deliver(h.feed(entry("announced")))
		r.after(12 * time.Hour)
		isSlow(true, "it is pushed")

		r.same(send(r, h.last("callback")+"?hub.mode=denied&hub.topic=other", "").Status, http.StatusNotFound)
		r.same(send(r, h.last("callback")+"?hub.mode=denied&hub.reason=over+quota&hub.topic="+url.QueryEscape(h.last("topic")), "").Status, http.StatusOK)
		isSlow(false, "no longer pushed")
		r.same(r.push(id).Failure, "it denied the subscription: over quota")
		r.same(h.deliver(h.feed(entry("late"))), http.StatusGone)
	})
}

func TestLeasesAreRenewedAcrossRestartsAndExpire(t *testing.T) {
	each(t, func(r *rig) {
		h, id := r.pushed(entry("first"))
		callback := h.last("callback")
		r.after(7 * day)
		r.same(h.asked(), 1)
		r.node = r.newNode(r.URL, "127.0.0.0/8")
		r.after(day)
		r.same([]any{h.asked(), h.last("callback")}, []any{2, callback})
		r.same(h.deliver(h.feed(entry("meanwhile"))), http.StatusOK)
		h.confirm("subscribe", 4*day)

		h.handle("/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
		r.after(3 * day)
		r.holds(r.push(id).Failure, "502")
		r.same(h.deliver(h.feed(entry("in time"))), http.StatusOK)
		r.after(time.Hour)
		r.same(h.asked(), 4)
		r.same(r.source(id).DueAt.After(r.push(id).EndsAt), false)
		r.clock.Advance(day)
		r.same(h.deliver(h.feed(entry("too late"))), http.StatusGone)
		r.shows(id, "first", "in time", "meanwhile")
	})
}

func TestANewPublicAddressGetsANewCallback(t *testing.T) {
	each(t, func(r *rig) {
		h, _ := r.pushed()
		r.node = r.newNode("", "127.0.0.0/8")
		r.after(0)
		r.holds(h.last("callback"), r.URL)
		h.confirm("subscribe", day)
	})
}

func TestTheNextRelayIsTriedAndRetriesGrowRarer(t *testing.T) {
	each(t, func(r *rig) {
		silent, second := r.newHub(), r.newHub()
		r.blog.serve("/feed", silent.feed(link("hub", second.URL+"/")))
		id := r.subscribe("/feed")
		r.after(10 * time.Minute)
		r.holds(r.push(id).Failure, "did not verify")
		r.same(silent.verify("subscribe", silent.last("topic"), day), http.StatusNotFound)
		r.same(second.asked() == 1 && second.last("secret") != silent.last("secret"), true)
		for range 24 {
			r.after(2 * time.Hour)
		}
		r.same(silent.asked()+second.asked(), 7)
	})
}

func TestAFeedMayChangeItsHubOrDropIt(t *testing.T) {
	each(t, func(r *rig) {
		old, id := r.pushed()
		next := r.newHub()
		r.blog.serve("/feed", next.feed())
		r.after(day)
		next.confirm("subscribe", 10*day)
		r.same([]int{old.deliver(old.feed(entry("old"))), next.deliver(next.feed(entry("next")))}, []int{http.StatusGone, http.StatusOK})

		r.blog.serve("/feed", atom(entry("next")))
		r.after(day)
		r.same(next.deliver(next.feed(entry("dropped"))), http.StatusGone)
		r.shows(id, "next")
		r.same(strings.Contains(r.source(id).Reason, "pushed"), false)
	})
}

func TestTheHubIsLeftWithTheLastSubscriber(t *testing.T) {
	each(t, func(r *rig) {
		h, id := r.pushed()
		other := storetest.Account(r, r.store, "other")
		others := storetest.Subscribe(r, other, r.blog.URL+"/feed", "")
		pause := func(paused bool) {
			r.check(r.user.UpdateSubscription(r.Context(), id, func(p *store.Plan) error { p.Disabled = paused; return nil }))
			r.after(time.Second)
		}
		pause(true)
		r.same(h.asked(), 1)
		r.check(other.Unsubscribe(r.Context(), others))
		r.same(h.deliver(h.feed(entry("unwanted"))), http.StatusGone)
		r.after(time.Second)
		h.confirm("unsubscribe", 0)
		r.after(30 * day)
		r.same(h.asked(), 2)

		pause(false)
		h.confirm("subscribe", day)
		// The source goes only once its hub has been told.
		r.check(r.user.Unsubscribe(r.Context(), id))
		r.check(r.store.Sweep(r.Context()))
		r.after(time.Second)
		h.confirm("unsubscribe", 0)
	})
}

func TestRelaysObeyTheAddressGuard(t *testing.T) {
	once(t, func(r *rig) {
		r.node = r.newNode("")
		operators := func(path string) store.Origin {
			return store.Origin{URL: r.blog.URL + path, Options: store.Options{Trusted: true}}
		}
		h := r.newHub()
		r.blog.serve("/feed", h.feed())
		r.holds(r.push(r.follow(operators("/feed"))).Failure, "--allow-net")
		r.same(h.asked(), 0)

		r.blog.serve("/hub", "")
		r.blog.serve("/own", atom(link("hub", "/hub")))
		r.follow(operators("/own"))
		r.same(r.blog.count("/hub"), 1)
	})
}

func TestNodesShareTheWork(t *testing.T) {
	t.Parallel()
	r := newRig(t, storetest.Postgres(t))
	nodes := []*node{r.node, r.newNode(r.URL, "127.0.0.0/8"), r.newNode(r.URL, "127.0.0.0/8")}
	h, id := r.pushed()
	r.clock.Advance(8 * day)
	for _, n := range nodes {
		defer n.run(t)()
	}
	webtest.Eventually(t, "the renewal", func() bool { return h.last("mode") == "subscribe" && h.asked() > 1 })
	h.confirm("subscribe", 10*day)
	r.check(r.store.Await(t.Context(), r.source(id).ID)) // or a slow poll might turn every delivery into a fetch

	var want, entries []string
	var delivering sync.WaitGroup
	for i := range 9 {
		want, entries = append(want, fmt.Sprint(i)), append(entries, entry(fmt.Sprint(i)))
	}
	body := h.feed(entries...)
	r.blog.serve("/feed", body)
	for _, n := range nodes {
		callback := strings.Replace(h.last("callback"), r.URL, n.URL, 1)
		delivering.Go(func() {
			if got := send(t, callback, body, "X-Hub-Signature", sign("sha1", h.last("secret"), body)); got.Status != http.StatusOK {
				t.Errorf("a delivery is answered with %v", got)
			}
		})
	}
	delivering.Wait()
	r.shows(id, want...)
	r.same(h.asked(), 2)
}

func TestALateDeliveryUndoesNoEdit(t *testing.T) {
	each(t, func(r *rig) {
		edited := strings.Replace(entryWith("first", "corrected", ""), "T12:", "T13:", 1)
		h, id := r.pushed(entry("first"))
		r.blog.serve("/feed", h.feed(edited))
		h.deliver(h.feed(edited))
		h.deliver(h.feed(entry("first"), entry("second")))
		r.shows(id, "corrected", "second")
	})
}

func TestNewsDuringAFetchCausesAnother(t *testing.T) {
	each(t, func(r *rig) {
		h, id := r.pushed()
		r.clock.Advance(time.Hour)
		for title, tell := range map[string]func(){
			"pinged":    func() { r.ping(r.blog.URL + "/feed"); r.listener.RunDue(r.Context()) },
			"delivered": func() { r.check(r.store.Notify(r.Context(), r.source(id).ID)) },
		} {
			// The server has made its answer when the change comes, and is slow to send it.
			r.blog.handle("/feed", func(w http.ResponseWriter, _ *http.Request) {
				r.blog.serve("/feed", h.feed(entryWith("only", title, "")))
				tell()
				r.clock.Advance(time.Second)
				fmt.Fprint(w, h.feed())
			})
			r.check(r.store.Request(r.Context(), []int64{r.source(id).ID}))
			r.after(0)
			r.after(0)
			r.shows(id, title)
		}
	})
}

func TestADeliveryLeavesNoGapInAnArchive(t *testing.T) {
	once(t, func(r *rig) {
		h := r.newHub()
		r.blog.serve("/feed", h.feed(entry("1")))
		id := r.follow(store.Origin{URL: r.blog.URL + "/feed", Options: store.Options{Reach: store.Reach{Archive: true}}})
		h.confirm("subscribe", day)

		newest := h.feed(link("next", r.blog.URL+"/older"), entry("4"), entry("3"))
		r.blog.serve("/feed", newest)
		r.blog.serve("/older", h.feed(entry("2"), entry("1")))
		h.deliver(newest)
		for range 3 {
			r.after(time.Minute)
		}
		r.shows(id, "1", "2", "3", "4")
	})
}
