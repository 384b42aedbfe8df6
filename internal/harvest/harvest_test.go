package harvest_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

// A rig is a server with one account and a clock of its own, and a site on loopback.
type rig struct {
	*testing.T
	clock     *storetest.Clock
	store     *store.Store
	options   fetch.Options
	harvester *harvest.Harvester
	app       *app.App
	user      *app.User
	site      *site
}

// A setting changes a rig before it is built.
type setting func(*fetch.Options, *harvest.Config)

// each runs a test on both stores.
func each(t *testing.T, test func(r *rig), settings ...setting) {
	t.Helper()
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) { test(newRig(t, config, settings...)) })
}

func newRig(t *testing.T, config store.Config, settings ...setting) *rig {
	r := &rig{T: t, clock: storetest.NewClock()}
	config.Now = r.clock.Now
	r.store = storetest.Open(t, config)
	r.options = fetch.Options{Offline: true, AllowNets: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}, Now: r.clock.Now}
	var tuning harvest.Config
	for _, set := range settings {
		set(&r.options, &tuning)
	}
	client := fetch.New(r.options)
	t.Cleanup(client.Close)
	r.harvester, r.app = harvest.New(r.store, client, tuning), app.New(r.store, client)
	r.user, r.site = r.newUser("desk"), r.newSite()
	r.site.serve("/favicon.ico", "GIF89a") // which ends the search for an icon
	return r
}

func (r *rig) newUser(name string) *app.User {
	account, err := r.store.CreateAccount(r.Context(), store.Account{Name: name})
	r.check(err)
	return r.app.As(account)
}

// add subscribes without fetching.
func (r *rig) add(u *app.User, origin store.Origin) int64 {
	r.Helper()
	added, err := u.SubscribeAll(r.Context(), []store.Plan{{Origin: origin}})
	r.check(err)
	r.check(added[0].Err)
	return added[0].ID
}

// subscribe subscribes to a path of the site, and harvests.
func (r *rig) subscribe(path string) int64 {
	r.Helper()
	id := r.add(r.user, store.Origin{URL: r.site.URL + path})
	r.after(0)
	return id
}

// after moves the clock on and harvests what is then due.
func (r *rig) after(d time.Duration) {
	r.clock.Advance(d)
	r.harvester.RunDue(r.Context())
}

// refresh asks for everything to be fetched, and harvests.
func (r *rig) refresh() {
	r.Helper()
	r.check(r.user.Refresh(r.Context(), store.Scope{}))
	r.after(0)
}

// publish replaces the site's /feed, and lets a day pass.
func (r *rig) publish(document string) {
	r.site.serve("/feed", document)
	r.after(24 * time.Hour)
}

func (r *rig) source(subscription int64) store.Source {
	r.Helper()
	sub, err := r.user.Subscription(r.Context(), subscription)
	r.check(err)
	return sub.Source
}

func (r *rig) items(u *app.User) []store.Item {
	r.Helper()
	page, err := u.Items(r.Context(), store.Query{})
	r.check(err)
	return page.Items
}

func (r *rig) mark(title string, marks ...store.Mark) {
	r.Helper()
	for _, item := range r.items(r.user) {
		if item.Title == title {
			_, err := r.user.Mark(r.Context(), []int64{item.ID}, marks...)
			r.check(err)
			return
		}
	}
	r.Fatalf("no item is titled %q", title)
}

// shows checks the account's items, newest first: a title, then "!" if unread and "*" if starred.
func (r *rig) shows(want ...string) {
	r.Helper()
	var got []string
	for _, item := range r.items(r.user) {
		got = append(got, item.Title+map[bool]string{true: "!"}[item.Unread]+map[bool]string{true: "*"}[item.Starred])
	}
	r.same(got, want)
}

func (r *rig) failsWith(subscription int64, words string) {
	r.Helper()
	if failure := r.source(subscription).Failure; !strings.Contains(failure, words) || words == "" && failure != "" {
		r.Errorf("the failure is %q, want %q", failure, words)
	}
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) same(got, want any) {
	r.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		r.Errorf("(-want +got)\n%s", diff)
	}
}

// A site is an origin that remembers what it was asked.
type site struct {
	*httptest.Server
	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	requests map[string][]http.Header
}

func (r *rig) newSite() *site {
	s := &site{handlers: map[string]http.HandlerFunc{}, requests: map[string][]http.Header{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		s.mu.Lock()
		handler := s.handlers[req.URL.Path]
		s.requests[req.URL.Path] = append(s.requests[req.URL.Path], req.Header)
		s.mu.Unlock()
		w.Header().Set("Date", r.clock.Now().Format(http.TimeFormat))
		if handler == nil {
			handler = http.NotFound
		}
		handler(w, req)
	}))
	r.Cleanup(s.Close)
	return s
}

func (s *site) handle(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[path] = handler
}

// answer serves a status and a body, with headers given as names and values.
func (s *site) answer(path string, status int, body string, headers ...string) {
	s.handle(path, func(w http.ResponseWriter, req *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		if etag := w.Header().Get("ETag"); etag != "" && etag == req.Header.Get("If-None-Match") {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body) // the client may have hung up
	})
}

func (s *site) serve(path, body string, headers ...string) {
	s.answer(path, http.StatusOK, body, headers...)
}

func (s *site) asked(path string) []http.Header {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[path]
}

func (s *site) count(path string) int { return len(s.asked(path)) }

func (s *site) last(path string) http.Header { return s.asked(path)[s.count(path)-1] }

func rss(parts ...string) string {
	return `<rss version="2.0" xmlns:sy="http://purl.org/rss/1.0/modules/syndication/"><channel><title>Site</title>` + strings.Join(parts, "") + "</channel></rss>"
}

func atom(parts ...string) string {
	return `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0" xmlns:fh="http://purl.org/syndication/history/1.0"><title>Site</title>` +
		strings.Join(parts, "") + "</feed>"
}

// ago is a time before a rig's clock starts.
func ago(hours int) string {
	return storetest.NewClock().Now().Add(-time.Duration(hours) * time.Hour).Format(time.RFC3339)
}

// item is an RSS item whose id and link come from its title.
func item(title string, hoursAgo int) string {
	return itemWith(title, "https://example.org/"+title, title, hoursAgo)
}

func itemWith(id, link, title string, hoursAgo int) string {
	return fmt.Sprintf(`<item><guid isPermaLink="false">%s</guid><link>%s</link><title>%s</title><pubDate>%s</pubDate></item>`, id, link, title, ago(hoursAgo))
}

func entry(title string, hoursAgo int) string {
	return fmt.Sprintf("<entry><id>%s</id><title>%[1]s</title><updated>%s</updated></entry>", title, ago(hoursAgo))
}
