package greader_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

const (
	api         = "/reader/api/0/"
	readingList = "user/-/state/com.google/reading-list"
	read        = "user/-/state/com.google/read"
	starred     = "user/-/state/com.google/starred"
)

var f = fmt.Sprintf

// A phone is an app that has signed in.
type phone struct {
	webtest.Client
	t      *testing.T
	server *webtest.Server
	origin *webtest.Origin
	user   *app.User
	clock  *storetest.Clock
	token  string
}

func eachPhone(t *testing.T, test func(*phone)) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		p := &phone{t: t, clock: storetest.NewClock(), origin: webtest.NewOrigin(t)}
		config.Now = p.clock.Now
		p.server = webtest.Start(t, config)
		p.server.Harvest(t)
		p.user = p.server.Account(t, "desk")
		p.Client = p.server.Client(t).With("Authorization", "GoogleLogin auth="+p.login("desk", webtest.Password))
		p.token = p.Get(api + "token").Body
		test(p)
	})
}

func (p *phone) login(name, secret string) string {
	reply := p.server.Client(p.t).Do("POST /accounts/ClientLogin", url.Values{"Email": {name}, "Passwd": {secret}}.Encode()).Want(http.StatusOK)
	for line := range strings.Lines(reply.Body) {
		if parts := strings.Split(strings.TrimSpace(line), "="); len(parts) == 2 && parts[0] == "Auth" {
			return parts[1]
		}
	}
	p.t.Fatalf("no token in %q", reply.Body)
	return ""
}

func (p *phone) post(path, form string) webtest.Reply {
	p.t.Helper()
	return p.Do("POST "+api+path, "T="+p.token+"&"+form).Want(http.StatusOK)
}

func (p *phone) write(path, form string) {
	p.t.Helper()
	if body := p.post(path, form).Body; body != "OK" {
		p.t.Errorf("%s answers %q", path, body)
	}
}

// ids follows continuations, calls between with each page, and returns the time of the last reply too.
func (p *phone) ids(query string, between func(page []int64)) (all []int64, date time.Time) {
	p.t.Helper()
	for continuation := ""; ; {
		reply := p.Get(api + "stream/items/ids?output=json&" + query + "&c=" + url.QueryEscape(continuation))
		page := webtest.JSON[struct {
			ItemRefs []struct {
				ID int64 `json:"id,string"`
			}
			Continuation string
		}](reply.Want(http.StatusOK, `"itemRefs":[`))
		before := len(all)
		for _, ref := range page.ItemRefs {
			all = append(all, ref.ID)
		}
		if between != nil {
			between(all[before:])
		}
		if continuation = page.Continuation; continuation == "" {
			date, _ = http.ParseTime(reply.Header.Get("Date"))
			return all, date
		}
	}
}

func (p *phone) wantCount(query string, want int) []int64 {
	p.t.Helper()
	ids, _ := p.ids(query, nil)
	if len(ids) != want {
		p.t.Fatalf("%s: %d ids, want %d", query, len(ids), want)
	}
	return ids
}

func longIDs(ids []int64) string {
	var form []string
	for _, id := range ids {
		form = append(form, f("i=tag:google.com,2005:reader/item/%016x", id))
	}
	return strings.Join(form, "&")
}

// contents has the types that NetNewsWire insists on.
type contents struct {
	ID      *string
	Updated *int64
	Items   []struct {
		ID, Title, CrawlTimeMsec, TimestampUsec string
		Published                               int64
		Summary                                 *struct{ Content string }
		Alternate                               []struct{ Href string }
		Categories                              []string
		Origin                                  *struct{ StreamID string }
	}
}

func (p *phone) titles(reply webtest.Reply) string {
	var titles []string
	for _, item := range webtest.JSON[contents](reply).Items {
		titles = append(titles, item.Title)
	}
	return strings.Join(titles, " ")
}

func (p *phone) refresh(sub store.Subscription) {
	if _, err := p.user.RefreshNow(p.t.Context(), sub.ID); err != nil {
		p.t.Fatal(err)
	}
}

func numbered(n int) (titles []string) {
	for i := range n {
		titles = append(titles, strconv.Itoa(i))
	}
	return titles
}

func TestNetNewsWireSync(t *testing.T) {
	eachPhone(t, func(p *phone) {
		const entries = 1100
		added := webtest.JSON[struct{ StreamID string }](p.post("subscription/quickadd", "quickadd="+p.origin.Publish("news", numbered(entries)...)))
		p.write("subscription/edit", "ac=edit&s="+added.StreamID+"&a=user/-/label/World&t=Harbour")
		p.Get(api+"tag/list?output=json").Want(http.StatusOK, `{"id":"`+starred+`"}`, `"id":"user/-/label/World"`)
		p.Get(api+"subscription/list?output=json").Want(http.StatusOK, f(`"id":%q,"title":"Harbour"`, added.StreamID), `"categories":[{"id":"user/-/label/World","label":"World"`)
		sport := webtest.Subscribe(p.t, p.user, p.origin.Publish("sport"), "")

		p.clock.Advance(time.Minute)
		ids, date := p.ids(f("n=1000&s=%s&ot=%d", readingList, p.clock.Now().AddDate(0, -3, 0).Unix()), nil)
		p.wantCount("n=1000&s="+readingList+"&xt="+read, entries)
		p.wantCount("n=1000&s="+starred, 0)
		seen := map[string]bool{}
		for batch := range slices.Chunk(ids, 150) {
			got := webtest.JSON[contents](p.post("stream/items/contents", "output=json&"+longIDs(batch)))
			if got.ID == nil || got.Updated == nil || len(got.Items) != len(batch) {
				p.t.Fatalf("%d items for %d ids, in an envelope with %v and %v", len(got.Items), len(batch), got.ID, got.Updated)
			}
			for i, item := range got.Items {
				n, _ := strconv.Atoi(item.Title)
				if "i="+item.ID != longIDs(batch[i:i+1]) || item.Summary.Content != f("<p>About %d.</p>", n) || item.Published != webtest.Date(n).Unix() ||
					item.Origin.StreamID != added.StreamID || !slices.Equal(item.Categories, []string{readingList, "user/-/label/World"}) {
					p.t.Fatalf("item %+v", item)
				}
				seen[item.Alternate[0].Href] = true
			}
		}
		if len(seen) != entries {
			p.t.Fatalf("%d entries were synced, want %d", len(seen), entries)
		}

		// The next sync sends the marks, and gets an entry that arrived since but is dated long ago.
		p.clock.Advance(time.Hour)
		p.origin.Publish("sport", "backdated")
		p.refresh(sport)
		p.write("edit-tag", longIDs(ids[:1000])+"&a="+read)
		p.write("edit-tag", longIDs(ids[:2])+"&a="+starred)
		p.write("edit-tag", longIDs(ids[:1])+"&r="+read)
		fresh := p.wantCount(f("n=1000&s=%s&ot=%d", readingList, date.Unix()), 1)
		p.wantCount("n=1000&s="+readingList+"&xt="+read, entries-999+1)
		p.wantCount("n=1000&s="+starred, 2)
		p.post("stream/items/contents", longIDs(append(fresh, ids[1]))).Want(http.StatusOK, `"title":"backdated"`, f(`%q,%q]`, read, starred))
	})
}

func TestMarkingBetweenPagesSkipsNothing(t *testing.T) {
	eachPhone(t, func(p *phone) {
		webtest.Subscribe(p.t, p.user, p.origin.Publish("news", numbered(25)...), "")
		for _, tt := range []struct{ query, change string }{{"xt=" + read, "&a=" + read}, {"r=o&it=" + read, "&r=" + read}, {"ot=1&xt=" + read, "&a=" + read}} {
			ids, _ := p.ids("n=4&"+tt.query, func(page []int64) { p.write("edit-tag", longIDs(page)+tt.change) })
			if slices.Sort(ids); len(slices.Compact(ids)) != 25 {
				p.t.Errorf("%s gave %v", tt.query, ids)
			}
		}
	})
}

func TestStreams(t *testing.T) {
	eachPhone(t, func(p *phone) {
		news := webtest.Subscribe(p.t, p.user, p.origin.Publish("news", numbered(30)...), "Sea/North")
		first := p.clock.Now()
		p.clock.Advance(time.Hour)
		sport := webtest.Subscribe(p.t, p.user, p.origin.Publish("sport", "regatta"), "")

		id := p.wantCount(f("s=feed/%d", news.ID), 30)[0]
		for _, form := range []string{"tag:google.com,2005:reader/item/%016x", "tag:google.com,2005:reader/item/%x", "%016x", "%d"} {
			if got := p.titles(p.post("stream/items/contents", "i="+f(form, id))); got != "29" {
				p.t.Errorf("an id like %s gives %q", form, got)
			}
		}
		// As newsboat marks read, and unread again.
		p.write("edit-tag", f("i=%d&a=user/1/state/com.google/read&r=user/-/state/com.google/kept-unread&a=user/-/state/com.google/broadcast", id))
		for path, want := range map[string]string{
			f("/feed%%2F%d?n=2", news.ID):                     "29 28",
			f("/feed/%d?n=2&r=o", news.ID):                    "0 1",
			"/" + url.PathEscape("feed/"+sport.Source.URL):    "regatta",
			"/user/-/label/Sea/North?n=1&xt=" + read:          "28",
			"?s=" + read:                                      "29",
			"?s=" + read + "&xt=" + read:                      "",
			f("/?ot=%d", first.Unix()+1):                      "regatta",
			f("/%s?r=o&n=2&nt=%d", readingList, first.Unix()): "0 1",
			"/user/-/label/Gone":                              "",
			"/user/-/state/com.google/broadcast":              "",
		} {
			if got := p.titles(p.Get(api+"stream/contents"+path).Want(http.StatusOK, `"items":[`)); got != want {
				p.t.Errorf("%s = %q, want %q", path, got, want)
			}
		}
		p.Get(api+"stream/contents").Want(http.StatusOK, `"continuation":"`, `"canonical":[{"href":"http`, `.mp3","type":"audio/mpeg","length":1000}]`)
		p.write("edit-tag", f("i=%d&r=%s&a=user/-/state/com.google/kept-unread&a=user/-/state/com.google/tracking-kept-unread", id, read))
		p.Get(api+"unread-count?output=json").Want(http.StatusOK, `"max":31`,
			f(`{"id":"user/-/label/Sea/North","count":30,"newestItemTimestampUsec":"%d"}`, first.UnixMicro()), f(`{"id":"feed/%d","count":1,`, sport.ID))

		p.write("mark-all-as-read", "s=user/-/label/Gone")
		p.write("mark-all-as-read", f("s=%s&ts=%d", readingList, first.Unix()-1))
		p.wantCount("xt="+read, 31)
		p.write("mark-all-as-read", f("s=%s&ts=%d", readingList, first.UnixMicro()))
		p.wantCount("xt="+read, 1)
		p.write("mark-all-as-read", f("s=feed/%d", sport.ID))
		p.wantCount("xt="+read, 0)
	})
}

func TestSubscriptions(t *testing.T) {
	eachPhone(t, func(p *phone) {
		list := func(texts ...string) { p.Get(api+"subscription/list?output=json").Want(http.StatusOK, texts...) }
		list(`{"subscriptions":[]}`)
		p.post("subscription/quickadd", "quickadd="+p.origin.URL+"/missing.xml").Want(http.StatusOK, `"numResults":0`)
		news := p.origin.Publish("news", "tide")
		p.write("subscription/edit", "ac=subscribe&s=feed/"+news+"&t=Mine&a=user/-/label/Sea")
		p.write("rename-tag", "s=user/-/label/Sea&dest=user/-/label/Ocean")
		list(`"title":"Mine"`, `"label":"Ocean"`)
		p.write("subscription/edit", "ac=edit&s=feed/"+news+"&r=user/-/label/Ocean")
		list(`"title":"Mine"`, `"label":"All"`)
		p.write("subscription/edit", "ac=unsubscribe&s=feed/"+news)
		p.Do("POST "+api+"subscription/import", f(`<opml><body><outline text="Sea"><outline xmlUrl=%q/></outline></body></opml>`, news)).Want(http.StatusOK, "OK")
		p.Get(api+"subscription/export").Want(http.StatusOK, `<outline text="Sea"`, news)
		p.write("disable-tag", "s=user/-/label/Sea")
		list(news, `"label":"All"`)
	})
}

func TestTagsAreLabels(t *testing.T) {
	eachPhone(t, func(p *phone) {
		webtest.Subscribe(p.t, p.user, p.origin.Publish("news", "tide", "gale", "fog"), "")
		ids := p.wantCount("s=user/-/label/All", 3)
		p.write("edit-tag", longIDs(ids)+"&a=user/-/label/later")
		p.write("edit-tag", longIDs(ids[:1])+"&r=user/-/label/later")
		p.write("rename-tag", "s=user/-/label/later&dest=user/-/label/soon")
		p.Get(api+"tag/list").Want(http.StatusOK, `{"id":"user/-/label/soon","label":"soon","type":"tag"}]`)
		p.Get(api+"stream/contents").Want(http.StatusOK, `"user/-/label/All","user/-/label/soon"]`)
		p.wantCount("s=user/-/label/soon", 2)
		p.write("disable-tag", "s=user/-/label/soon")
		p.wantCount("s=user/-/label/soon", 0)
	})
}

func TestTokens(t *testing.T) {
	eachPhone(t, func(p *phone) {
		ctx, nobody := p.t.Context(), p.server.Client(p.t)
		nobody.Do("POST /accounts/ClientLogin", "Email=desk&Passwd=wrong").Want(http.StatusUnauthorized)
		p.Do("POST "+api+"mark-all-as-read", "T=x&s="+readingList).Want(http.StatusOK)
		nobody.Do("POST "+api+"mark-all-as-read", "T="+p.token+"&s="+readingList).Want(http.StatusOK)

		key, secret, err := p.user.CreateKey(ctx, "phone")
		if err != nil {
			p.t.Fatal(err)
		}
		nobody.Do("POST /accounts/ClientLogin", "Email=other&Passwd="+secret).Want(http.StatusUnauthorized)
		byKey := nobody.With("Authorization", "GoogleLogin auth="+p.login("Desk", secret))
		byKey.Get(api+"user-info").Want(http.StatusOK, `"userId":"1"`, `"userName":"desk"`)

		if err := cmp.Or(p.user.DeleteKey(ctx, key.ID), p.user.ChangePassword(ctx, webtest.Password, "another one")); err != nil {
			p.t.Fatal(err)
		}
		for _, revoked := range []webtest.Client{byKey, p.Client} {
			if revoked.Do("GET "+api+"token", "").Want(http.StatusUnauthorized).Header.Get("Google-Bad-Token") != "true" {
				p.t.Error("the app is not told to sign in again")
			}
		}
	})
}
