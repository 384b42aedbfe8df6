package tour

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
	"github.com/sheaf-feeds/sheaf/internal/notify"
)

func (t *Tour) portalCalls(m member, folder int) {
	t.part = "A portal's members"
	var address, id string
	form, applicants := fmt.Sprint("/portal/", folder), fmt.Sprint("/v1/categories/", folder, "/applicants")
	t.get("its settings", form, "<form", 1)
	t.round(t.send("save them", "POST "+form, "published=on&name=net&registration=ping"))
	t.get("the page to join", "/p/net/join", "<form", 1)
	t.get("a member's icon", "/p/net/members/"+m.feedID+"/icon", "PNG", 1)
	for _, decision := range []step{
		t.send("approve, by the API", "POST "+applicants+"/{}/approve", "", &id),
		t.send("decline, by the API", "DELETE "+applicants+"/{}", "", &id),
		t.send("approve, by the form", "POST "+form+"/approve", "applicant={}", &id),
		t.send("decline, by the form", "POST "+form+"/decline", "applicant={}", &id),
	} {
		t.round(t.open(&address), t.send("", "POST /p/net/join", "url={}", &address), t.send("", "GET "+applicants, ""), t.note(&id, `"id":(\d+)`), decision)
	}
	t.round(t.open(&address), t.send("ask to join", "POST /p/net/join", "url={}", &address))
	t.get("those that wait", applicants, "feed_url", 1)

	run(t.send("", "POST /v1/feeds", fmt.Sprintf(`{"feed_url":"%s/catalogue.xml","category_id":%d}`, m.URL, folder)),
		t.send("", "GET /p/net/json?version=3&type=thesaurus", ""), t.note(&id, `"codethesaurus":(\d+)`))
	t.get("a thesaurus", "/p/net/thesauri/"+id, "<li", 1)
}

func (t *Tour) pushes(m member) {
	t.part = "Push"
	call := "<methodCall><methodName>weblogUpdates.ping</methodName><params><param><value>Harbour</value></param><param><value>" + m.URL + "/</value></param></params></methodCall>"
	for _, under := range []string{"", "/p/net"} {
		t.round(t.send(under+"/RPC2", "POST "+under+"/RPC2", call),
			t.send(under+"/ping, in a query", "GET "+under+"/ping?url="+m.URL+"/", ""),
			t.send(under+"/ping, in a form", "POST "+under+"/ping", "url="+m.URL+"/"))
	}
	t.round(t.send("IndexNow, one address", "GET /indexnow?key="+indexNowKey+"&url="+m.URL+"/article", ""),
		t.send("IndexNow, a thousand", "POST /indexnow", fmt.Sprintf(`{"host":%q,"key":%q,"urlList":[%s%q]}`,
			m.Listener.Addr(), indexNowKey, strings.Repeat(`"`+m.URL+`/article",`, 999), m.URL+"/")))
	t.round(t.send("subscribe at a portal's hub", "POST /p/net/hub", "hub.mode=subscribe&hub.callback="+m.URL+"/subscriber&hub.topic="+t.URL()+"/p/net/feed.atom"))

	var address, feed, callback string
	var asked url.Values
	t.round(t.open(&address), t.send("", "POST /v1/feeds", `{"feed_url":"{}/feed.xml"}`, &address), t.note(&feed, number),
		step{"", func() {
			select {
			case asked = <-t.latest().subscriptions:
				callback = strings.TrimPrefix(asked.Get("hub.callback"), t.URL())
			case <-time.After(time.Minute):
				rig.Check(false, "the server has not subscribed at the hub of %s", address)
			}
		}},
		t.send("a hub's challenge", "GET {}?hub.mode=subscribe&hub.challenge=echo&hub.lease_seconds=86400&hub.topic={}/feed.xml", "", &callback, &address),
		step{"a hub's delivery of an entry", func() {
			body := t.latest().feed("Gales")
			t.Header.Set(notify.SignatureHeader, notify.Sign(asked.Get("hub.secret"), []byte(body)))
			defer t.Header.Del(notify.SignatureHeader)
			t.Do("POST "+callback, body)
		}},
		t.send("", "GET /v1/feeds/{}/entries", "", &feed), t.note(new(string), "(Gales)"))
}
