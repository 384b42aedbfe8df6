package portal_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/testenv/browser"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

func TestChangesListsMembersByTheirLatestEntry(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		d := newDirectory(t, config)
		blogs := webtest.NewOrigin(t)
		news := blogs.Publish("news", "tide") // which the home page advertises
		hidden := webtest.Subscribe(t, d.owner, blogs.Publish("hidden", "gale")+"?key="+token, "Network")
		webtest.Subscribe(t, d.owner, blogs.Publish("empty"), "Network")
		must(d.owner.Subscribe(t.Context(), store.Plan{Folder: store.Placement{ID: d.folder},
			Origin: store.Origin{URL: blogs.Publish(unlisted, "fog"), Options: store.Options{Cookie: "member=1"}}}))
		d.clock.Advance(90 * time.Second)
		webtest.Subscribe(t, d.owner, news, "Network")
		webtest.Eventually(t, "the icon, which is part of the ETag", func() bool { return must(d.owner.Subscription(t.Context(), hidden.ID)).IconID != 0 })

		list := d.Client(t).Get("/p/net/changes.xml").Want(http.StatusOK, `rssUrl="`+news+`" when="0"`, fmt.Sprintf(`feed.atom?member=%d" when="90"`, hidden.ID))
		list.Want(http.StatusOK, fmt.Sprintf(`count="%d"`, d.clock.Now().Unix()))
		same(t, "findings", len(must(sheaf.Validate(strings.NewReader(list.Body))).Findings), 0)
		titles := func(body string) (all []string) {
			for _, e := range must(sheaf.Parse(strings.NewReader(body))).Entries {
				all = append(all, e.Title)
			}
			return all
		}
		same(t, "members", titles(list.Body), []string{"Harbour news", "Harbour hidden"})
		same(t, "a secret is shown", strings.Contains(list.Body, token), false)
		unchanged := d.Client(t).With("If-None-Match", list.Header.Get("ETag"))
		unchanged.Do("GET /p/net/changes.xml", "").Want(http.StatusNotModified)

		d.clock.Advance(time.Minute)
		blogs.Publish("hidden", "calm")
		must(d.owner.RefreshNow(t.Context(), hidden.ID))
		same(t, "members", titles(unchanged.Get("/p/net/changes.xml").Body), []string{"Harbour hidden", "Harbour news"})
	})
}

// A directory is a server with an empty portal "net", and a clock of its own.
type directory struct {
	*webtest.Server
	t      *testing.T
	clock  *storetest.Clock
	owner  *app.User
	api    webtest.Client
	folder int64
}

func newDirectory(t *testing.T, config store.Config) *directory {
	d := &directory{t: t, clock: storetest.NewClock()}
	config.Now = d.clock.Now
	d.Server = webtest.Start(t, config)
	d.Harvest(t)
	d.owner = d.Account(t, "owner")
	d.api = d.ClientOf(t, d.owner)
	d.folder = webtest.JSON[struct{ ID int64 }](d.api.Do("POST /v1/categories", `{"title":"Network","portal":"net"}`)).ID
	return d
}

func (d *directory) open(registration string) {
	d.t.Helper()
	d.api.Do(fmt.Sprint("PUT /v1/categories/", d.folder), `{"registration":"`+registration+`"}`).Want(http.StatusCreated, `"portal":"net"`, registration)
}

func (d *directory) apply(address string) webtest.Reply {
	return d.Client(d.t).Do("POST /p/net/join", "url="+url.QueryEscape(address))
}

func (d *directory) ping(path, site, feed string) webtest.Reply {
	return d.Client(d.t).Do("POST "+path, `<methodCall><methodName>weblogUpdates.extendedPing</methodName><params>
		<param><value>Harbour</value></param><param><value>`+site+`</value></param><param><value>`+feed+`</value></param></params></methodCall>`)
}

type applicant struct {
	ID      int64
	FeedURL string `json:"feed_url"`
	Title   string
	Errors  int
}

func (d *directory) applicants(rest ...any) string {
	return fmt.Sprint(append([]any{"/v1/categories/", d.folder, "/applicants"}, rest...)...)
}

func (d *directory) waiting() []applicant {
	return webtest.JSON[[]applicant](d.api.Get(d.applicants()))
}

// faulty serves a feed with an error and with markup in its title, and a list of feeds.
func faulty(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/feed.rss":
			_, _ = io.WriteString(w, rss("Quay &amp;lt;img src=x onerror=alert(1)&amp;gt; Notes", "https://quay.example/", item("Moorings", "https://quay.example/1", "last Tuesday", "")))
		case "/list.opml":
			_, _ = io.WriteString(w, `<opml version="2.0"><head/><body><outline text="Quay" xmlUrl="/feed.rss"/></body></opml>`)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestRegistrationIsOffByDefault(t *testing.T) {
	t.Parallel()
	d := newDirectory(t, storetest.SQLite(t))
	blog := webtest.NewOrigin(t)
	feed := blog.Publish("news", "tide")
	d.Client(t).Do("GET /p/net/join", "").Want(http.StatusNotFound)
	d.apply(feed).Want(http.StatusNotFound)
	d.ping("/p/net/RPC2", blog.URL, feed).Want(http.StatusOK, "Thanks for the ping.<")
	d.open("form")
	d.ping("/p/net/RPC2", blog.URL, feed).Want(http.StatusOK, "Thanks for the ping.<")
	d.open("ping")
	d.ping("/RPC2", blog.URL, feed).Want(http.StatusOK, "Thanks for the ping.<")
	same(t, "applicants", len(d.waiting()), 0)
	d.api.Do(fmt.Sprint("PUT /v1/categories/", d.folder), `{"registration":"yes"}`).Want(http.StatusBadRequest)
}

func TestASiteJoinsOnceItIsApproved(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		d, blog, quay := newDirectory(t, config), webtest.NewOrigin(t), faulty(t)
		news := blog.Publish("news", "tide")
		d.open("form")
		for range 2 {
			d.apply(" "+blog.URL+"\n").Want(http.StatusOK, "waits for the owner", news)
		}
		page := d.apply(quay+"/feed.rss").Want(http.StatusOK, "waits for the owner", "last Tuesday")
		same(t, "markup passes", strings.Contains(page.Body, "<img src=x"), false)
		waiting := d.waiting()
		same(t, "applicants", []any{len(waiting), waiting[0].FeedURL, waiting[0].Title, waiting[1].Errors > 0}, []any{2, news, "Harbour news", true})
		d.Client(t).Get("/p/net/members").Want(http.StatusOK, "0 members")

		stranger := d.ClientOf(t, d.Account(t, "stranger"))
		for _, request := range []string{"GET " + d.applicants(), "POST " + d.applicants("/", waiting[0].ID, "/approve"), "DELETE " + d.applicants("/", waiting[0].ID)} {
			stranger.Do(request, "").Want(http.StatusNotFound)
		}
		d.api.Do("POST "+d.applicants("/", waiting[0].ID, "/approve"), "").Want(http.StatusCreated, "feed_id")
		d.api.Do("DELETE "+d.applicants("/", waiting[1].ID), "").Want(http.StatusNoContent)
		d.api.Do("POST "+d.applicants("/", waiting[1].ID, "/approve"), "").Want(http.StatusNotFound)
		webtest.Eventually(t, "its entry", func() bool { return strings.Contains(d.Client(t).Get("/p/net/").Body, "About tide") })

		d.apply(news).Want(http.StatusOK, "already a member")
		d.apply(quay+"/feed.rss").Want(http.StatusOK, "has declined")
		same(t, "applicants", len(d.waiting()), 0)
		d.clock.Advance(91 * 24 * time.Hour)
		d.apply(quay+"/feed.rss").Want(http.StatusOK, "waits for the owner")
	})
}

func TestAFirstPingAsksToJoin(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		d, quay := newDirectory(t, config), faulty(t)
		d.open("ping")
		// What the owner reads in another folder makes no difference.
		own := webtest.Subscribe(t, d.owner, quay+"/feed.rss", "Diary")
		d.ping("/p/net/RPC2", "https://quay.example", quay+"/feed.rss").Want(http.StatusOK, "<boolean>0", "waits for the approval", "last Tuesday")
		d.Client(t).Get("/p/net/ping?url=https://quay.example").Want(http.StatusOK, "Thanks for the ping.\n")
		d.ping("/p/net/RPC2", "", quay+"/missing.rss").Want(http.StatusOK, "<boolean>1", "404")
		d.ping("/p/none/RPC2", "", quay+"/feed.rss").Want(http.StatusOK, "<boolean>1", "no such portal")

		waiting := d.waiting()
		same(t, "applicants", len(waiting), 1)
		d.api.Do("POST "+d.applicants("/", waiting[0].ID, "/approve"), "").Want(http.StatusCreated, fmt.Sprint(own.ID))
		same(t, "its folder", must(d.owner.Subscription(t.Context(), own.ID)).Folder.ID, d.folder)
		d.ping("/p/net/RPC2", "", quay+"/feed.rss").Want(http.StatusOK, "Thanks for the ping.<")
	})
}

func TestRegistrationIsBounded(t *testing.T) {
	t.Parallel()
	d, quay := newDirectory(t, storetest.SQLite(t)), faulty(t)
	d.open("form")
	d.apply("").Want(http.StatusBadRequest, "not a web address")
	d.apply("file:///feed.rss").Want(http.StatusBadRequest, "not a web address")
	d.apply(strings.Replace(quay, "//", "//desk:sample@", 1)).Want(http.StatusBadRequest, "password")
	d.apply(quay+"/"+strings.Repeat("a", 2000)).Want(http.StatusBadRequest, "at most")
	d.apply(quay+"/list.opml").Want(http.StatusUnprocessableEntity, "no feed")
	for i := range 9 {
		d.apply(fmt.Sprint(quay, "/feed.rss?", i)).Want(http.StatusOK)
	}
	d.apply(faulty(t)+"/feed.rss").Want(http.StatusTooManyRequests, "in a minute")
	d.Client(t).With("X-Forwarded-For", "198.18.0.1").Do("POST /p/net/join", "url="+quay+"/feed.rss").Want(http.StatusTooManyRequests)

	for i := len(d.waiting()); i < store.MaxApplicants; i++ {
		must(d.owner.AddApplicant(t.Context(), store.Applicant{Folder: d.folder, URL: fmt.Sprint("https://example.org/", i)}))
	}
	d.clock.Advance(time.Hour)
	d.apply(quay+"/feed.rss").Want(http.StatusTooManyRequests, "too many sites are waiting")
	must(0, d.owner.Decline(t.Context(), d.folder, 0))
	d.apply(quay + "/feed.rss").Want(http.StatusOK)

	// A server that may not reach loopback.
	guarded := app.New(d.Store, fetch.New(fetch.Options{Offline: true}))
	_, err := must(guarded.Portals.Open(t.Context(), "net")).Apply(t.Context(), netip.IPv6Loopback(), quay+"/feed.rss")
	same(t, "the guard refuses", errors.Is(err, fetch.ErrPrivate), true)
}

func TestJoiningInABrowser(t *testing.T) {
	d, blog, quay := newDirectory(t, storetest.SQLite(t)), webtest.NewOrigin(t), faulty(t)
	b := browser.Start(t)
	blog.Publish("news", "tide")
	settings := fmt.Sprint(d.URL, "/portal/", d.folder)
	b.Open(settings)
	b.Until(`document.activeElement.name === "name"`)
	b.Press("owner" + kb.Tab + webtest.Password + kb.Enter)
	b.See("h1", "Portal: Network")
	b.Until(`document.querySelector("[name=registration]").value = "ping"`)
	b.Fill("[name=title]", "The Water Network"+kb.Enter)
	b.See("body", "The portal is published")

	b.Open(d.URL + "/p/net/")
	b.Click(`nav a[href$="/join"]`)
	b.See("code", "/p/net/RPC2")
	b.Shot("join")
	b.Expect("422")
	b.Fill("[name=url]", quay+"/missing.rss"+kb.Enter)
	b.See("[role=alert]", "404")
	b.Shot("join-refused")
	b.Fill("[name=url]", blog.URL+kb.Enter)
	b.See("[role=status]", "Harbour news")
	b.Fill("[name=url]", quay+"/feed.rss"+kb.Enter)
	b.See(".findings", "last Tuesday")
	b.Shot("join-findings")

	b.Open(d.URL + "/publishing")
	b.See(".records", "2 sites ask to join")
	b.Shot("join-publishing")
	b.Open(settings)
	b.Shot("join-applicants")
	b.Phone()
	b.Dark(true)
	b.Until(`document.querySelector(".page").scrollWidth <= innerWidth`)
	b.Shot("join-applicants-phone")
	b.Click("#applicants .primary")
	b.See("#applicants h2", "1 site asks")
	b.Click("#applicants [formaction]")
	b.Gone("#applicants")
	b.Click("#members summary")
	b.See("legend", "Harbour news")

	b.Open(d.URL + "/p/net/join?ui=fr")
	b.Fill("[name=url]", quay+"/feed.rss"+kb.Enter)
	b.See("[role=status]", "a refusé")
	b.Until(`document.documentElement.scrollWidth <= innerWidth`)
	b.Shot("join-phone")
}
