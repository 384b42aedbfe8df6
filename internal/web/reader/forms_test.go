package reader_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/web/reader"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

// request turns a route into a request about the first of everything.
func request(route string) string {
	return strings.NewReplacer("{id}", "1", "{$}", "").Replace(route) + "?name=Secret&entry=1&feed=1"
}

func TestStrangersAndOtherSitesAreTurnedAway(t *testing.T) {
	d := newDesk(t)
	elsewhere := d.session("admin").With("Sec-Fetch-Site", "cross-site")
	for _, route := range reader.Routes() {
		reply := d.Client(t).Do(request(route), "").Want(http.StatusSeeOther)
		if to := reply.Header.Get("Location"); !strings.HasPrefix(to, "/sign-in") {
			t.Errorf("%s leads to %s", route, to)
		}
		if strings.HasPrefix(route, "POST") {
			elsewhere.Do(request(route), "").Want(http.StatusForbidden)
		}
	}
	header := d.Client(t).Get("/sign-in").Header
	if policy := header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	d.Client(t).Do("POST /sign-in", "name=admin&password=wrong").Want(http.StatusUnauthorized, `value="admin"`, `role="alert"`)
	for next, want := range map[string]string{"/feed/1?entry=2": "/feed/1?entry=2", "//example.org": "/", `/\example.org`: "/", `/./\example.org`: "/", "https://example.org": "/"} {
		reply := d.Client(t).Do("POST /sign-in", url.Values{"name": {"admin"}, "password": {webtest.Password}, "next": {next}}.Encode())
		if got := reply.Header.Get("Location"); got != want {
			t.Errorf("next=%s leads to %s", next, got)
		}
	}
}

func TestNoRouteShowsOrChangesAnotherAccount(t *testing.T) {
	d, origin, ctx := newDesk(t), webtest.NewOrigin(t), t.Context()
	webtest.Subscribe(t, d.user, origin.Publish("hidden", "Confidential"), "Secret")
	owner := d.session("admin")
	for _, form := range [][2]string{{"/entry/1/tags", "tags=Secret"}, {"/saved", "q=confidential"}, {"/rules", "q=confidential&action=star"}} {
		owner.Do("POST "+form[0], form[1]).Want(http.StatusSeeOther)
	}
	owner.Do("POST /keys", "description=Confidential").Want(http.StatusOK)
	state := func() string {
		sub := must(d.user.Subscription(ctx, 1))
		return fmt.Sprint(sub.Plan(), sub.Folder, must(d.user.Item(ctx, 1)), must(d.user.Tags(ctx)), must(d.user.SavedSearches(ctx)), must(d.user.Rules(ctx)),
			must(d.user.Keys(ctx)), len(must(d.user.Sessions(ctx))), must(d.user.AccountWithID(ctx, 1)))
	}
	before := state()

	d.Account(t, "guest")
	guest := d.session("guest")
	const fields = "mark=read&tags=x&before=99&title=x&q=x&action=hide&existing=on&seconds=9&rename=x&password=new+password&muted=on"
	for _, route := range reader.Routes() {
		reply := guest.Do(request(route), fields)
		if text := strings.ToLower(reply.Body); reply.Status >= 500 || strings.Contains(text, "confidential") || strings.Contains(text, "hidden.xml") {
			t.Errorf("%s: %d %.300s", route, reply.Status, reply.Body)
		}
	}
	if after := state(); after != before {
		t.Errorf("the account was\n%s\nand is\n%s", before, after)
	}
}

func TestAFeedsSettingsKeepItsSecrets(t *testing.T) {
	d, origin := newDesk(t), webtest.NewOrigin(t)
	client, address := d.session("admin"), origin.Publish("news", "Ferry returns")
	client.Do("POST /subscribe", "url="+origin.URL+"/missing.xml&title=Typed").Want(http.StatusUnprocessableEntity, "404", `value="Typed"`)
	id := strings.TrimPrefix(client.Do("POST /subscribe", "url="+address+"&username=desk&secret=rosebud").Want(http.StatusSeeOther).Header.Get("Location"), "/feed/")
	settings := "/feed/" + id + "/settings"
	if strings.Contains(client.Get(settings).Body, "rosebud") {
		t.Error("the page shows the password")
	}
	only := func() store.Subscription { return must(d.user.Subscriptions(t.Context(), store.Scope{}))[0] }

	client.Do("POST "+settings, "url="+address+"&username=desk&title=Ours&folder=A/B&muted=on").Want(http.StatusSeeOther)
	if s := only(); s.Title() != "Ours" || s.Folder.Title != "A/B" || !s.Muted || s.Source.Password != "rosebud" {
		t.Errorf("the subscription is %+v", s)
	}
	client.Get("/unread").Want(http.StatusOK, "All caught up")
	client.Do("POST /folder/settings?name=A", "title=C&muted=on").Want(http.StatusSeeOther)
	client.Get("/folder/settings?name=C").Want(http.StatusOK, `name="muted" checked`)
	client.Get("/folder?name=C").Want(http.StatusOK, "Ferry returns")

	client.Do("POST "+settings, "url="+webtest.NewOrigin(t).Publish("news")+"&username=desk").Want(http.StatusSeeOther)
	if s := only(); s.Source.Password != "" {
		t.Error("the password went along to another host")
	}
	client.Do("POST /feed/"+id+"/delete", "").Want(http.StatusSeeOther)
	client.With("Accept", "text/html").Do("GET /feed/"+id, "").Want(http.StatusNotFound, "Back to the reader")
}

func TestHealthNamesTheFailingAndTheQuiet(t *testing.T) {
	d := newDesk(t)
	broken := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<rss version=\"2.0\"><channel><title>Torn</title>\n<item><title>Whole</title></item>\n<item><title>Hal")
	}))
	defer broken.Close()
	webtest.Subscribe(t, d.user, webtest.NewOrigin(t).Publish("news", "Long ago"), "")
	added := must(d.user.SubscribeAll(t.Context(), []store.Plan{{Origin: store.Origin{URL: broken.URL}}}))
	must(d.user.RefreshNow(t.Context(), added[0].ID))

	client := d.session("admin")
	client.Get("/health?show=failing").Want(http.StatusOK, "Failing <small>1", "Quiet <small>1", "cut off", "1 entry in 26 weeks")
	client.Get("/health?show=quiet").Want(http.StatusOK, "Last entry", "0 entries in 26 weeks")
	client.Do(fmt.Sprintf("POST /feed/%d/check", added[0].ID), "").Want(http.StatusOK, "What the validator finds", "Line 3: ")
}

func TestSettings(t *testing.T) {
	d := newDesk(t)
	d.follow("", examples()...)
	client, other := d.session("admin"), d.session("admin")
	client.Do("POST /settings/zone", "zone=Middle/Earth").Want(http.StatusBadRequest, `value="Middle/Earth"`)
	client.Do("POST /settings/zone", "zone=Asia/Tokyo").Want(http.StatusSeeOther)
	newest := must(d.user.Items(t.Context(), store.Query{Limit: 1})).Items[0]
	client.Get(fmt.Sprint("/all?entry=", newest.ID)).Want(http.StatusOK, "21 September 2026, 17:00")

	token := regexp.MustCompile(`id="token">([^<]+)`).FindStringSubmatch(client.Do("POST /keys", "description=Phone").Want(http.StatusOK).Body)[1]
	api := d.Client(t).With("X-Auth-Token", token)
	api.Get("/v1/me")
	client.Do(fmt.Sprintf("POST /keys/%d/delete", must(d.user.Keys(t.Context()))[0].ID), "").Want(http.StatusSeeOther)
	api.Do("GET /v1/me", "").Want(http.StatusUnauthorized)

	current := "current=" + url.QueryEscape(webtest.Password)
	client.Do("POST /settings/password", current+"&new=barley+straw&again=barley+stew").Want(http.StatusBadRequest, "two different ways")
	client.Do("POST /settings/password", current+"&new=barley+straw&again=barley+straw").Want(http.StatusSeeOther)
	other.Do("GET /settings", "").Want(http.StatusSeeOther)

	client.Do("POST /accounts", "name=guest&password="+url.QueryEscape(webtest.Password)).Want(http.StatusSeeOther)
	guest := d.session("guest")
	guest.Do("GET /accounts", "").Want(http.StatusForbidden)
	guest.Do("POST /accounts/2/edit", "rename=guest&is-admin=on").Want(http.StatusForbidden)
	client.Do("POST /accounts/2/edit", "rename=visitor&is-admin=on").Want(http.StatusSeeOther)
	guest.Get("/accounts").Want(http.StatusOK, "visitor")
	client.Do("POST /accounts/2/delete", "").Want(http.StatusSeeOther)
	guest.Do("GET /", "").Want(http.StatusSeeOther)

	client.Do("POST /sign-out", "").Want(http.StatusSeeOther)
	client.Do("GET /", "").Want(http.StatusSeeOther)
}

func upload(client webtest.Client, path, content string) webtest.Reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	fmt.Fprint(must(form.CreateFormFile("file", "upload")), content)
	form.Close()
	return client.With("Content-Type", form.FormDataContentType()).Do("POST "+path, body.String())
}

func TestExportsCanBeImportedElsewhere(t *testing.T) {
	from, to, origin := newDesk(t), newDesk(t), webtest.NewOrigin(t)
	webtest.Subscribe(t, from.user, origin.Publish("news", "Read", "Starred", "Untouched"), "Town/Harbour")
	source, target := from.session("admin"), to.session("admin")
	source.Do("POST /entry/1/mark", "mark=read").Want(http.StatusSeeOther)
	source.Do("POST /entry/2/mark", "mark=star").Want(http.StatusSeeOther)
	source.Do("POST /entry/2/tags", "tags=boats").Want(http.StatusSeeOther)
	list, marks := source.Get("/transfer/feeds.opml").Body, source.Get("/transfer/marks.jsonl.gz").Body

	upload(target, "/transfer/marks", list).Want(http.StatusBadRequest, "Line 1 is not an entry")
	upload(target, "/transfer/marks", marks[:len(marks)/2]).Want(http.StatusBadRequest, "The file is cut off")
	upload(target, "/transfer/marks", `{"feed": {"url": "`+origin.URL+`"}, "entry": {"title": "`+"Caf\xe9"+`"}}`).Want(http.StatusBadRequest, "Line 1 is not in UTF-8")
	for range 2 { // a second time changes nothing
		upload(target, "/transfer/marks", marks).Want(http.StatusOK, "Imported 3 entries: 1 read, 1 starred.")
	}
	upload(target, "/transfer/feeds", list).Want(http.StatusOK, "you already had 1")
	must(to.user.RefreshNow(t.Context(), 1))
	to.await(store.Filter{Scope: store.Scope{FolderPath: "Town"}}, 3)
	to.await(unread(), 2)
	target.Get("/tag?name=boats").Want(http.StatusOK, `data-starred="true"`, "About Starred.")
	upload(target, "/transfer/marks", source.Get("/transfer/marks.jsonl.gz?only=starred").Body).Want(http.StatusOK, "Imported 1 entry")
}
