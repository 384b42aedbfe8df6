package miniflux_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

// A desk is an account with two feeds: news in the folder World, and sport in All.
type desk struct {
	webtest.Client
	server      *webtest.Server
	origin      *webtest.Origin
	news, sport store.Subscription
	ids         map[string]int64 // of entries, by title
}

func eachDesk(t *testing.T, test func(*testing.T, desk)) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		d := desk{server: webtest.Start(t, config), origin: webtest.NewOrigin(t), ids: map[string]int64{}}
		d.server.Harvest(t)
		u := d.server.Account(t, "desk")
		d.Client = d.server.ClientOf(t, u)
		d.news = webtest.Subscribe(t, u, d.origin.Publish("news", "tide", "gale", "fog"), "World")
		d.sport = webtest.Subscribe(t, u, d.origin.Publish("sport", "regatta"), "")
		for _, e := range webtest.JSON[page](d.Get("/v1/entries")).Entries {
			d.ids[e.Title] = e.ID
		}
		test(t, d)
	})
}

type page struct {
	Total   int
	Entries []struct {
		ID    int64
		Title string
	}
}

// list returns a page as "total: title title".
func (d desk) list(path string) string {
	p := webtest.JSON[page](d.Get(path))
	text := fmt.Sprint(p.Total, ":")
	for _, e := range p.Entries {
		text += " " + e.Title
	}
	return text
}

func (d desk) wantList(t *testing.T, path, want string) {
	t.Helper()
	if got := d.list(path); got != want {
		t.Errorf("%s = %q, want %q", path, got, want)
	}
}

var f = fmt.Sprintf

func TestFilters(t *testing.T) {
	eachDesk(t, func(t *testing.T, d desk) {
		d.Do("PUT /v1/entries", f(`{"entry_ids":[%d],"status":"read","starred":true}`, d.ids["gale"])).Want(http.StatusNoContent)
		d.Do(f("PUT /v1/feeds/%d", d.sport.ID), `{"hide_globally":true}`).Want(http.StatusCreated)
		gale := webtest.Date(1).Unix()
		for query, want := range map[string]string{
			"":                                 "4: tide regatta gale fog",
			"direction=desc&limit=2&offset=1":  "4: gale regatta",
			"limit=0&offset=-1":                "4: tide regatta gale fog",
			"offset=99999999999999":            "4:",
			"status=read":                      "1: gale",
			"status=unread&order=title":        "3: fog regatta tide",
			"status=read&status=unread&limit=": "4: tide regatta gale fog",
			"starred=1":                        "1: gale",
			"starred=false&globally_visible=1": "2: tide fog",
			"tags=Fog":                         "1: fog",
			"tags=fo":                          "0:",
			"tags=fog&tags=gale":               "0:",
			"search=gales":                     "1: gale",
			"search=about&status=unread&order=published_at&direction=desc&limit=1": "3: fog",
			"order=status&limit=1":                        "4: gale",
			"order=category_title&limit=1":                "4: regatta",
			"order=changed_at&direction=desc&limit=1":     "4: gale",
			"changed_before=1000":                         "0:",
			"changed_after=9000000000000000000":           "0:",
			f("published_after=%d", gale):                 "1: fog",
			f("before=%d", gale):                          "2: tide regatta",
			f("after_entry_id=%d", d.ids["fog"]):          "1: regatta",
			f("before_entry_id=%d", d.ids["gale"]):        "1: tide",
			f("feed_id=%d", d.sport.ID):                   "1: regatta",
			f("category_id=%d&limit=1", d.news.Folder.ID): "3: tide",
		} {
			d.wantList(t, "/v1/entries?"+query, want)
		}
		d.wantList(t, f("/v1/feeds/%d/entries?status=unread", d.news.ID), "2: tide fog")
		d.wantList(t, f("/v1/categories/%d/entries", d.sport.Folder.ID), "1: regatta")
		d.Get("/v1/entries?tags=none").Want(http.StatusOK, `"entries":[]`)
		d.Get("/v1/entries/ids?status=unread&limit=2").Want(http.StatusOK, f(`{"total":3,"entry_ids":[%d,%d]}`, d.ids["regatta"], d.ids["fog"]))
		d.Get("/v1/feeds/counters").Want(http.StatusOK, f(`{"reads":{"%[1]d":1},"unreads":{"%[1]d":2,"%[2]d":1}}`, d.news.ID, d.sport.ID))
		d.Get("/v1/categories?counts=true").Want(http.StatusOK, `"title":"World"`, `"feed_count":1,"total_unread":2`)
	})
}

func TestRefusals(t *testing.T) {
	eachDesk(t, func(_ *testing.T, d desk) {
		feed, entry := f("/v1/feeds/%d", d.news.ID), f("/v1/entries/%d", d.ids["fog"])
		for _, tt := range []struct {
			request, body string
			status        int
			message       string
		}{
			{"GET /v1/feeds/x", "", 400, "invalid feed ID"},
			{"GET /v1/feeds/999", "", 404, "resource not found"},
			{"GET /v1/feeds/999/entries", "", 400, "invalid feed ID"},
			{"GET /v1/entries?category_id=999", "", 400, "invalid category ID"},
			{"GET /v1/entries?status=removed", "", 400, "invalid entry status"},
			{"GET /v1/entries?order=url", "", 400, "invalid entry order"},
			{"GET /v1/entries?direction=up", "", 400, "invalid direction"},
			{"GET /v1/entries?limit=1001", "", 400, "limit value"},
			{"GET /v1/entries/ids?starred=maybe", "", 400, "invalid starred"},
			{f("GET /v1/feeds/%d/entries/%d", d.sport.ID, d.ids["fog"]), "", 404, "resource not found"},
			{"PUT /v1/entries", `{"status":"read"}`, 400, "the list of entries cannot be empty"},
			{"PUT /v1/entries", `{"entry_ids":[1]}`, 400, "a status or starred"},
			{"PUT /v1/entries", `{"entry_ids":`, 400, "the body is not the JSON"},
			{"PUT " + entry, `{"content":""}`, 400, "the entry content cannot be empty"},
			{"PUT " + entry, `{"title":"` + strings.Repeat("x", 1<<20) + `"}`, 413, "the request is larger than 1 MB"},
			{"POST " + entry + "/save", "", 400, "no third-party integration"},
			{"POST /v1/categories", `{"title":"World"}`, 400, "This category already exists."},
			{"POST /v1/categories", `{"title":" "}`, 400, "a folder needs a title"},
			{"POST /v1/feeds", `{}`, 400, "the feed URL cannot be empty"},
			{"POST /v1/feeds", `{"feed_url":"file:///feed.xml"}`, 400, ""},
			{"POST /v1/feeds", f(`{"feed_url":%q}`, d.news.Source.URL), 400, "This feed already exists."},
			{"POST /v1/feeds", f(`{"feed_url":"%s/a.xml","category_id":999}`, d.origin.URL), 400, "there is no folder"},
			{"POST /v1/feeds", f(`{"feed_url":"%s/missing.xml"}`, d.origin.URL), 500, ""},
			{"PUT " + feed, `{"blocklist_rules":"ads"}`, 400, "Sheaf does not take"},
			{"PUT " + feed, `{"site_url":"javascript:x"}`, 400, "the site URL"},
			{"POST /v1/import", `<rss version="2.0"><channel/></rss>`, 400, "this is rss-2.0"},
			{"POST /v1/import", "", 400, "the list cannot be read"},
			{f("GET /v1/enclosures/%d01", d.ids["fog"]), "", 404, "resource not found"},
			{"GET /v1/users", "", 403, "access forbidden"},
			{"POST /v1/users", "", 403, "access forbidden"},
			{"PUT /v1/users/1", `{"is_admin":true}`, 400, "only an administrator"},
			{"PUT /v1/users/1", `{"timezone":"Mars/Olympus"}`, 400, ""},
		} {
			d.Do(tt.request, tt.body).Want(tt.status, `{"error_message":"`+tt.message)
		}
	})
}

func TestEntries(t *testing.T) {
	eachDesk(t, func(t *testing.T, d desk) {
		fog := f("/v1/entries/%d", d.ids["fog"])
		d.Do("PUT /v1/users/1", `{"timezone":"Asia/Tokyo","theme":"ignored"}`).Want(http.StatusCreated)
		d.Get(fog).Want(http.StatusOK, `"status":"unread"`, `"published_at":"2025-01-01T11:00:00+09:00"`, `"content":"<p>About fog.</p>"`,
			`"author":"Harbour Desk"`, `"tags":["fog"]`, `"title":"Harbour news"`, `"title":"World"`, `"mime_type":"audio/mpeg"`)

		d.Do(f("PUT /v1/enclosures/%d00", d.ids["fog"]), `{"media_progression":42}`).Want(http.StatusNoContent)
		d.Do("PUT "+fog+"/bookmark", "").Want(http.StatusNoContent)
		d.Do("PUT "+fog, `{"content":"<b onclick='x()'>mine</b>"}`).Want(http.StatusCreated, `"content":"<b>mine</b>"`, `"starred":true`, `"media_progression":42`)
		d.Get(fog+"/fetch-content").Want(http.StatusOK, webtest.ArticleText, `"reading_time":1`)
		d.Get(fog).Want(http.StatusOK, "mine")
		d.Get(fog + "/fetch-content?update_content=true")
		d.Get(fog).Want(http.StatusOK, webtest.ArticleText)

		imported := `{"url":"https://example.org/old","title":"old","published_at":1000,"starred":true}`
		d.Do(f("POST /v1/feeds/%d/entries/import", d.sport.ID), imported).Want(http.StatusCreated)
		d.Do(f("POST /v1/feeds/%d/entries/import", d.sport.ID), imported).Want(http.StatusOK)

		d.Do(f("PUT /v1/categories/%d/mark-all-as-read", d.news.Folder.ID), "").Want(http.StatusNoContent)
		d.wantList(t, "/v1/entries?status=unread", "1: regatta")
		d.Do("DELETE /v1/flush-history", "").Want(http.StatusAccepted)
		d.origin.Publish("news", "calm")
		d.Do(f("PUT /v1/feeds/%d/refresh", d.news.ID), "").Want(http.StatusNoContent)
		d.wantList(t, "/v1/entries", "4: old regatta fog calm")
	})
}

func TestFeeds(t *testing.T) {
	eachDesk(t, func(t *testing.T, d desk) {
		news := f("/v1/feeds/%d", d.news.ID)
		d.Do("POST /v1/discover", f(`{"url":%q}`, d.origin.URL)).Want(http.StatusOK, d.news.Source.URL)
		webtest.Eventually(t, "the icon", func() bool { return d.Do("GET "+news+"/icon", "").Status == http.StatusOK })
		d.Get(news+"/icon").Want(http.StatusOK, `"data":"image/png;base64,`)
		name := webtest.JSON[struct {
			Icon struct {
				Name string `json:"external_icon_id"`
			}
		}](d.Get(news)).Icon.Name
		d.server.Client(t).Get("/feed-icon/"+name).Want(http.StatusOK, "PNG")
		d.server.Client(t).Do("GET /feed-icon/"+name[:len(name)-1], "").Want(http.StatusNotFound)
		d.Get("/reader/api/0/subscription/list").Want(http.StatusOK, d.server.URL+"/feed-icon/"+name)

		// A client that sends back what it was shown changes nothing.
		d.Do("PUT "+news, d.Get(news).Body).Want(http.StatusCreated)
		if sub, err := d.server.Store.Library(1).Subscription(t.Context(), d.news.ID); err != nil || sub.Settings != (store.Settings{}) {
			t.Errorf("settings = %+v, %v", sub.Settings, err)
		}

		d.Do("PUT "+news, f(`{"title":"Mine","scraper_rules":"main > article","password":"hunter2","username":"desk","category_id":%d}`, d.sport.Folder.ID)).
			Want(http.StatusCreated, `"title":"Mine"`, `"password":"hunter2"`, `"title":"All"`)
		if body := d.Get("/v1/entries").Body; strings.Contains(body, "hunter2") {
			t.Error("entries carry their feed's password")
		}

		d.Do("POST /v1/import", f(`<opml version="2.0"><body><outline text="Sea"><outline text="North">
			<outline text="Ferries" xmlUrl=%q/></outline></outline><outline xmlUrl=%q/><outline xmlUrl="ftp://example.org/feed"/></body></opml>`,
			d.origin.Publish("ferry", "crossing"), d.sport.Source.URL)).Want(http.StatusCreated, `"added":1,"existing":1,"refused":["ftp://example.org/feed`)
		d.Get("/v1/feeds").Want(http.StatusOK, `"title":"Ferries"`, `"title":"Sea/North"`)
		other := d.server.ClientOf(t, d.server.Account(t, "other"))
		exported := d.Get("/v1/export").Body
		other.Do("POST /v1/import", exported).Want(http.StatusCreated, `"added":3`)
		other.Do("POST /v1/import", exported[:len(exported)/2]).Want(http.StatusCreated, "the list is cut off")
		other.Get("/v1/feeds").Want(http.StatusOK, `"scraper_rules":"main > article"`, `"title":"Mine"`, `"title":"Ferries"`, `"title":"Sea/North"`)
		if strings.Contains(exported, "hunter2") {
			t.Error("the export has a feed's password")
		}
		d.Do("PUT "+news, f(`{"feed_url":"%s?all"}`, d.news.Source.URL)).Want(http.StatusCreated, `"password":"hunter2"`)
		d.Do("PUT "+news, `{"feed_url":"https://example.org/feed","disabled":true}`).Want(http.StatusCreated, `"username":""`, `"password":""`)
		webtest.Eventually(t, "the imported feed", func() bool { return d.list("/v1/entries?tags=crossing") == "1: crossing" })

		d.Do(f("DELETE /v1/categories/%d", d.sport.Folder.ID), "").Want(http.StatusNoContent)
		d.wantList(t, "/v1/entries", "1: crossing")
	})
}

func TestCredentials(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t, storetest.SQLite(t))
	server.Account(t, "admin")
	nobody := server.Client(t)
	admin := nobody.WithPassword("Admin", webtest.Password)
	if reply := nobody.Do("GET /v1/me", "").Want(http.StatusUnauthorized, "access unauthorized"); reply.Header.Get("WWW-Authenticate") == "" {
		t.Error("no challenge")
	}
	nobody.Get("/v1/openapi.yaml")
	nobody.Do("OPTIONS /v1/feeds", "").Want(http.StatusNoContent)

	admin.Do("POST /v1/users", `{"username":"desk","password":"first one"}`).Want(http.StatusCreated, `"id":2`)
	admin.Get("/v1/users/desk").Want(http.StatusOK, `"is_admin":false`)
	desk := nobody.WithPassword("desk", "first one")
	key := webtest.JSON[struct {
		ID    int64
		Token string
	}](desk.Do("POST /v1/api-keys", `{"description":"phone"}`).Want(http.StatusCreated))
	phone := nobody.With("X-Auth-Token", key.Token)
	phone.Get("/v1/api-keys").Want(http.StatusOK, `"token":""`, `"last_used_at":"`)
	nobody.With("Authorization", "Bearer "+key.Token).Get("/v1/me")
	nobody.WithPassword("desk", key.Token).Get("/v1/me")
	nobody.WithPassword("admin", key.Token).Do("GET /v1/me", "").Want(http.StatusUnauthorized)
	admin.Get("/v1/me").Want(http.StatusOK, `"last_login_at":"`)

	// A form on another site gets nothing from a password that the browser remembers; a web client does.
	foreign := desk.With("Sec-Fetch-Site", "cross-site")
	foreign.With("Content-Type", "text/plain").Do("POST /v1/categories", `{"title":"a"}`).Want(http.StatusForbidden)
	foreign.Do("POST /v1/categories", `{"title":"a"}`).Want(http.StatusCreated)

	admin.Do("PUT /v1/users/2", `{"password":"second one"}`).Want(http.StatusCreated)
	desk.Do("GET /v1/me", "").Want(http.StatusUnauthorized)
	phone.Do(f("DELETE /v1/api-keys/%d", key.ID), "").Want(http.StatusNoContent)
	phone.Do("GET /v1/me", "").Want(http.StatusUnauthorized)

	admin.Do("DELETE /v1/users/1", "").Want(http.StatusBadRequest)
	admin.Do("PUT /v1/users/1", `{"is_admin":false}`).Want(http.StatusBadRequest, "only administrator")
	admin.Do("DELETE /v1/users/2", "").Want(http.StatusNoContent)
	admin.Do("GET /v1/users/2", "").Want(http.StatusNotFound)
}
