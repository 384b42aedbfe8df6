package push_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/push"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

const day = 24 * time.Hour

// A rig is a server under a sub-path, with one account and a clock of its own,
// and a publisher on loopback. Nothing happens in it but in [rig.after].
type rig struct {
	testing.TB
	*node
	clock  *storetest.Clock
	config store.Config
	user   *app.User
	blog   *server
}

// A node is one process of the server.
type node struct {
	URL       string
	store     *store.Store
	app       *app.App
	harvester *harvest.Harvester
	listener  *push.Listener
}

func each(t *testing.T, test func(r *rig)) {
	t.Helper()
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) { test(newRig(t, config)) })
}

// once is each for what does not depend on the store.
func once(t *testing.T, test func(r *rig)) {
	t.Helper()
	t.Parallel()
	test(newRig(t, storetest.SQLite(t)))
}

func newRig(t testing.TB, config store.Config) *rig {
	r := &rig{TB: t, clock: storetest.NewClock(), config: config, blog: newServer(t)}
	r.config.Now = r.clock.Now
	r.node = r.newNode("", "127.0.0.0/8")
	account, err := r.store.CreateAccount(t.Context(), store.Account{Name: "desk"})
	r.check(err)
	r.user = r.app.As(account)
	return r
}

// newNode starts another process on the same database. Its public address is its own if none is given.
func (r *rig) newNode(public string, allowed ...string) *node {
	options := fetch.Options{Offline: true, Now: r.config.Now}
	for _, prefix := range allowed {
		options.AllowNets = append(options.AllowNets, netip.MustParsePrefix(prefix))
	}
	client, server := fetch.New(options), httptest.NewUnstartedServer(nil)
	n := &node{URL: "http://" + server.Listener.Addr().String() + "/sheaf", store: storetest.Open(r, r.config)}
	if public == "" {
		public = n.URL
	}
	address, err := url.Parse(public)
	r.check(err)
	log := slog.New(slog.NewTextHandler(r.Output(), &slog.HandlerOptions{Level: slog.LevelError}))
	n.app, n.harvester = app.New(n.store, client), harvest.New(n.store, client, harvest.Config{Log: log})
	n.listener = push.New(n.store, client, n.harvester, address, log)
	server.Config.Handler = web.New(&site.Site{App: n.app, Log: log, Listener: n.listener, Public: address})
	server.Start()
	r.Cleanup(func() { server.Close(); client.Close() })
	return n
}

// run has the node work in real time, until it is stopped.
func (n *node) run(tb testing.TB) (stop func()) {
	ctx, cancel := context.WithCancel(tb.Context())
	var running sync.WaitGroup
	running.Go(func() { n.listener.Run(ctx) })
	running.Go(func() { n.harvester.Run(ctx) })
	return func() { cancel(); running.Wait() }
}

// after moves the clock on, and does all that is then due.
func (r *rig) after(d time.Duration) {
	r.clock.Advance(d)
	r.listener.RunDue(r.Context())
	r.harvester.RunDue(r.Context())
	r.listener.RunDue(r.Context())
}

func (r *rig) subscribe(path string) int64 { return r.follow(store.Origin{URL: r.blog.URL + path}) }

func (r *rig) follow(origin store.Origin) int64 {
	r.Helper()
	added, err := r.user.AddSubscriptions(r.Context(), []store.Plan{{Origin: origin}})
	r.check(err)
	r.after(0)
	return added[0].ID
}

func (r *rig) source(subscription int64) store.Source {
	r.Helper()
	sub, err := r.user.Subscription(r.Context(), subscription)
	r.check(err)
	return sub.Source
}

// push is nil if the subscription's feed names no relay.
func (r *rig) push(subscription int64) *store.Push {
	r.Helper()
	source := r.source(subscription).ID
	pushes, err := r.store.PushesOf(r.Context(), []int64{source})
	r.check(err)
	return pushes[source]
}

// shows checks the titles of a subscription's items, in alphabetical order.
func (r *rig) shows(subscription int64, want ...string) {
	r.Helper()
	page, err := r.user.Items(r.Context(), store.Query{})
	r.check(err)
	var got []string
	for _, item := range page.Items {
		if item.SubscriptionID == subscription {
			got = append(got, item.Title)
		}
	}
	slices.Sort(got)
	r.same(got, want)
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
		r.Fatalf("(-want +got)\n%s", diff)
	}
}

func (r *rig) holds(text, part string) {
	r.Helper()
	if !strings.Contains(text, part) {
		r.Fatalf("no %q in %q", part, text)
	}
}

type answer struct {
	Status int
	Body   string
}

// transport is not the default one, which any test server hangs up as it closes.
var transport http.Transport

// send makes a GET, or a POST if there is a body. Headers are names and values.
func send(tb testing.TB, address, body string, headers ...string) answer {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(tb.Context(), method, address, strings.NewReader(body))
	if err != nil {
		tb.Error(err)
		return answer{}
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return answer{Body: err.Error()}
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body) // a short body fails the test that looks at it
	return answer{response.StatusCode, string(text)}
}

// A server is a site on loopback that counts what it is asked.
type server struct {
	URL      string
	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	counts   map[string]int
}

func newServer(tb testing.TB) *server {
	s := &server{handlers: map[string]http.HandlerFunc{}, counts: map[string]int{}}
	running := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		handler := s.handlers[r.URL.Path]
		s.counts[r.URL.Path]++
		s.mu.Unlock()
		if handler == nil {
			handler = http.NotFound
		}
		handler(w, r)
	}))
	tb.Cleanup(running.Close)
	s.URL = running.URL
	return s
}

func (s *server) handle(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[path] = handler
}

// serve serves a body, with each of the links as a Link header.
func (s *server) serve(path, body string, links ...string) {
	s.handle(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Link"] = links
		_, _ = io.WriteString(w, body) // the client may have hung up
	})
}

func (s *server) count(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts[path]
}

func atom(parts ...string) string {
	return `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0" xmlns:fh="http://purl.org/syndication/history/1.0">` +
		"<title>Harbour</title>" + strings.Join(parts, "") + "</feed>"
}

func link(rel, href string) string { return fmt.Sprintf(`<link rel="%s" href="%s"/>`, rel, href) }

// entry is dated as a rig's clock starts, which has its feed polled every half hour.
func entry(id string) string { return entryWith(id, id, "") }

func entryWith(id, title, more string) string {
	return fmt.Sprintf("<entry><id>%s</id><title>%s</title><updated>2026-03-02T12:00:00Z</updated>%s</entry>", id, title, more)
}
