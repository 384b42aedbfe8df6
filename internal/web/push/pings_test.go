package push_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

// call is an XML-RPC call whose values have no type, as real clients send them.
func call(method string, params ...string) string {
	body := `<?xml version="1.0"?>` + "\n<methodCall>\n<methodName>" + method + "</methodName>\n<params>\n"
	for _, param := range params {
		body += "<param><value>" + param + "</value></param>\n"
	}
	return body + "</params></methodCall>"
}

func (r *rig) rpc(method string, params ...string) answer {
	return send(r, r.URL+"/RPC2", call(method, params...), "Content-Type", "text/xml")
}

func (r *rig) ping(address string) answer {
	return send(r, r.URL+"/ping?url="+url.QueryEscape(address), "")
}

const (
	home     = "https://www.example.org/harbour/"
	accepted = "<name>flerror</name><value><boolean>0</boolean>"
	refused  = "<name>flerror</name><value><boolean>1</boolean>"
)

func TestEachKindOfPingBringsAFetchForward(t *testing.T) {
	each(t, func(r *rig) {
		r.blog.serve("/feed", atom(link("alternate", home)))
		r.blog.serve("/other", atom(link("alternate", home+"other/")))
		r.subscribe("/feed")
		r.subscribe("/other")
		feed, elsewhere := r.blog.URL+"/feed", "https://example.net/"
		for i, ping := range []func(){
			func() { r.holds(r.rpc("weblogUpdates.ping", "Harbour &amp; Quay&nbsp;", home).Body, accepted) },
			func() { r.holds(r.rpc("weblogUpdates.extendedPing", "WordPress", elsewhere, feed).Body, accepted) },
			func() {
				r.holds(r.rpc("weblogUpdates.extendedPing", "Harbour", elsewhere, "", feed, "news|boats").Body, accepted)
			},
			func() { r.holds(r.rpc("rssCloud.ping", feed).Body, "<boolean>1</boolean>") },
			func() { r.holds(r.ping(feed+"/").Body, "Thanks for the ping") },
			func() { r.holds(r.ping("http://EXAMPLE.org/harbour").Body, "Thanks for the ping") },
			func() { r.holds(r.ping(" example.org/harbour/").Body, "Thanks for the ping") },
			func() {
				r.holds(send(r, r.URL+"/ping?name=Harbour&url="+elsewhere+"&changesURL="+feed, "").Body, "Thanks for the ping")
			},
			func() { r.holds(send(r, r.URL+"/ping", "url="+url.QueryEscape(feed)).Body, `<result success="true"`) },
		} {
			r.clock.Advance(time.Minute)
			ping()
			r.after(0)
			r.same([]int{i, r.blog.count("/feed"), r.blog.count("/other")}, []int{i, i + 2, 1})
		}
	})
}

func TestAFloodOfPingsCausesOneFetchAMinute(t *testing.T) {
	each(t, func(r *rig) {
		r.blog.serve("/feed", atom())
		id := r.subscribe("/feed")
		for range 15 { // two minutes and a half
			for range 10 {
				r.ping(r.blog.URL + "/feed")
			}
			r.after(0)
			r.clock.Advance(10 * time.Second)
		}
		r.same(r.blog.count("/feed"), 1+3)
		// The last of them is not lost, even to a restart.
		r.blog.serve("/feed", atom(entry("last")))
		r.node = r.newNode("", "127.0.0.0/8")
		r.after(30 * time.Second)
		r.shows(id, "last")
		r.after(5 * time.Minute)
		r.same(r.blog.count("/feed"), 1+4)
	})
}

func TestAPingKeepsManners(t *testing.T) {
	each(t, func(r *rig) {
		r.blog.handle("/busy", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusServiceUnavailable)
		})
		r.blog.handle("/gone", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) })
		for _, path := range []string{"/busy", "/gone"} {
			r.subscribe(path)
			before := r.blog.count(path)
			r.ping(r.blog.URL + path)
			r.after(time.Minute)
			r.same(r.blog.count(path), before)
		}
		r.ping(r.blog.URL + "/unknown")
		r.after(0)
		r.same(r.blog.count("/unknown"), 0)
	})
}

const key = "0123-harbour-key"

func (r *rig) submit(host, key, keyLocation string, pages ...string) int {
	body := fmt.Sprintf(`{"host":%q,"key":%q,"keyLocation":%q,"urlList":["%s"]}`, host, key, keyLocation, strings.Join(pages, `","`))
	return send(r, r.URL+"/indexnow", body, "Content-Type", "application/json").Status
}

func TestNoAnswerTellsWhatIsSubscribedTo(t *testing.T) {
	once(t, func(r *rig) {
		r.blog.serve("/feed", atom())
		r.blog.serve("/"+key+".txt", key)
		feed := r.blog.URL + "/feed"
		ask := func() []answer {
			return []answer{
				r.ping(feed), r.rpc("weblogUpdates.ping", "Harbour", feed), r.rpc("rssCloud.ping", feed),
				send(r, r.URL+"/indexnow?key="+key+"&url="+feed, ""), send(r, r.URL+"/indexnow?key=wrong-key&url="+feed, ""),
			}
		}
		before := ask()
		r.follow(store.Origin{URL: feed})
		r.same(ask(), before)
	})
}

func TestBadPingsAreRefused(t *testing.T) {
	once(t, func(r *rig) {
		r.holds(r.rpc("weblogUpdates.ping", "Harbour").Body, refused)
		r.holds(r.rpc("weblogUpdates.ping", "Harbour", "ftp://example.org/").Body, refused)
		r.holds(r.rpc("weblogUpdates.ping", "Harbour", home+strings.Repeat("a", 3000)).Body, refused)
		r.holds(r.rpc("pingback.ping", home, home).Body, "<int>-32601</int>")
		r.holds(r.rpc("weblogUpdates.ping", strings.Repeat("<value><array><data>", 5000), home).Body, "<int>-32700</int>")
		r.holds(send(r, r.URL+"/RPC2", "{}").Body, "<int>-32700</int>")
		r.same(r.ping("").Status, http.StatusBadRequest)
		r.same(send(r, r.URL+"/ping", "name="+strings.Repeat("a", 70<<10)), answer{http.StatusRequestEntityTooLarge, "the request is larger than 64 KB\n"})

		sent := 0
		for r.ping(home).Status == http.StatusOK && sent < 2000 {
			sent++
		}
		r.same(sent, 1000-8)
		r.same(r.ping(home).Status, http.StatusTooManyRequests)
		r.after(time.Second)
		r.same(r.ping(home).Status, http.StatusOK)
	})
}

func TestIndexNowFetchesASitesSources(t *testing.T) {
	each(t, func(r *rig) {
		mirror := newServer(r)
		r.blog.serve("/"+key+".txt", "\ufeff"+key+"\r\n")
		r.blog.serve("/feed", atom())
		mirror.serve("/news", atom(link("alternate", r.blog.URL+"/news/")))
		mirror.serve("/shop", atom(link("alternate", r.blog.URL+"/shop/")))
		r.subscribe("/feed")
		r.follow(store.Origin{URL: mirror.URL + "/news"})
		r.follow(store.Origin{URL: mirror.URL + "/shop"})
		fetches := func() []int { return []int{r.blog.count("/feed"), mirror.count("/news"), mirror.count("/shop")} }

		r.same(send(r, r.URL+"/indexnow?key="+key+"&url="+url.QueryEscape(r.blog.URL+"/news/2026/tide.html"), "").Status, http.StatusOK)
		r.after(0)
		r.same(fetches(), []int{2, 2, 1})

		pages := make([]string, 10_000)
		for i := range pages {
			pages[i] = fmt.Sprint(r.blog.URL, "/shop/", strings.Repeat("long-", 20), i)
		}
		r.same(r.submit("127.0.0.1", key, "", pages...), http.StatusOK)
		r.after(time.Minute)
		r.same(fetches(), []int{3, 2, 2})
		r.same(r.blog.count("/"+key+".txt"), 1)
		r.same(r.submit("127.0.0.1", key, "", append(pages, pages[0])...), http.StatusBadRequest)
	})
}

func TestIndexNowStatuses(t *testing.T) {
	once(t, func(r *rig) {
		r.blog.serve("/feed", atom())
		r.subscribe("/feed")
		r.blog.serve("/news/key.txt", key)
		host, page, keyFile := strings.TrimPrefix(r.blog.URL, "http://"), r.blog.URL+"/news/tide", r.blog.URL+"/news/key.txt"
		for name, got := range map[string][2]int{
			"not JSON":              {send(r, r.URL+"/indexnow", "url="+page).Status, http.StatusBadRequest},
			"no address":            {send(r, r.URL+"/indexnow?key="+key, "").Status, http.StatusBadRequest},
			"no key":                {r.submit(host, "", keyFile, page), http.StatusBadRequest},
			"any address as a file": {r.submit(host, key, r.blog.URL+"/feed?do=this", page), http.StatusBadRequest},
			"no key file":           {r.submit(host, key, "", page), http.StatusForbidden},
			"another key":           {r.submit(host, key+"2", keyFile, page), http.StatusForbidden},
			"ill-formed key":        {r.submit(host, "short", keyFile, page), http.StatusUnprocessableEntity},
			"foreign address":       {r.submit(host, key, keyFile, page, home), http.StatusUnprocessableEntity},
			"foreign host":          {r.submit("example.org", key, keyFile, page), http.StatusUnprocessableEntity},
			"outside the folder":    {r.submit(host, key, keyFile, r.blog.URL+"/newsletter"), http.StatusUnprocessableEntity},
		} {
			if got[0] != got[1] {
				r.Errorf("%s: status %d, want %d", name, got[0], got[1])
			}
		}
		r.after(0)
		r.same(r.blog.count("/feed"), 1)
		r.same(r.submit(host, key, keyFile, page), http.StatusOK)
		for _, want := range []int{http.StatusForbidden, http.StatusForbidden, http.StatusTooManyRequests} {
			r.same(r.submit(host, "guessed-key", keyFile, page), want)
		}
		r.same(r.submit(host, key, keyFile, page), http.StatusOK)

		// The key's file is behind the address guard.
		r.node = r.newNode("")
		asked := r.blog.count("/news/key.txt")
		r.same([]int{r.submit(host, key, keyFile, page), r.blog.count("/news/key.txt")}, []int{http.StatusForbidden, asked})
	})
}

func TestAPingThatWasAnsweredOutlastsAShutdown(t *testing.T) {
	once(t, func(r *rig) {
		r.blog.serve("/feed", atom())
		r.subscribe("/feed")
		r.ping(r.blog.URL + "/feed")
		stopped, stop := context.WithCancel(r.Context())
		stop()
		r.listener.Run(stopped)
		r.node = r.newNode("", "127.0.0.0/8")
		r.after(0)
		r.same(r.blog.count("/feed"), 2)
	})
}
