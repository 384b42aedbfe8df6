package cli

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

// A node is a real "sheaf serve" process.
type node struct {
	url string
	cmd *exec.Cmd
	log bytes.Buffer
}

// startNode starts one that reaches loopback and nothing else.
func startNode(t *testing.T, config store.Config, flags ...string) *node {
	t.Helper()
	return startOpenNode(t, config, append([]string{"--offline", "--allow-net=127.0.0.0/8"}, flags...)...)
}

func startOpenNode(t *testing.T, config store.Config, flags ...string) *node {
	t.Helper()
	port, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port.Close()
	n := &node{url: "http://" + port.Addr().String()}
	where := "--data=" + config.Dir
	if config.URL != "" {
		where = "--database=" + config.URL
	}
	n.cmd = exec.Command("sheaf", "serve", where, "--listen", port.Addr().String(), "--lease=2s", "--workers=16")
	n.cmd.Args = append(n.cmd.Args, flags...)
	n.cmd.Env = append(n.cmd.Environ(), "SHEAF_ADMIN_USER=desk", "SHEAF_ADMIN_PASSWORD="+nodePassword)
	n.cmd.Stderr = &n.log
	if err := n.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if n.kill(); t.Failed() {
			t.Logf("%s said:\n%s", n.url, &n.log)
		}
	})
	return n
}

const nodePassword = "a test's password"

// kill is kill -9. A node may be killed twice.
func (n *node) kill() {
	_ = n.cmd.Process.Kill()
	_ = n.cmd.Wait()
}

// health returns the status of /healthcheck, or 0.
func (n *node) health() int {
	response, err := http.Get(n.url + "/healthcheck")
	if err != nil {
		return 0
	}
	response.Body.Close()
	return response.StatusCode
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting until", what)
		}
	}
}

// A publishers is many sites of feeds, which answer only as many requests as they are allowed.
type publishers struct {
	plans                     []store.Plan
	entries                   int
	allowed, served, crowding atomic.Int64
}

func newPublishers(t *testing.T, hosts, feedsEach, entriesEach int) *publishers {
	p := &publishers{entries: hosts * feedsEach * entriesEach}
	for range hosts {
		var active atomic.Int64
		mux := http.NewServeMux()
		mux.HandleFunc("/feed/", func(w http.ResponseWriter, r *http.Request) {
			if active.Add(1) > 2 {
				p.crowding.Add(1)
			}
			for p.served.Load() >= p.allowed.Load() && r.Context().Err() == nil {
				time.Sleep(time.Millisecond)
			}
			p.served.Add(1)
			time.Sleep(2 * time.Millisecond)
			active.Add(-1)
			w.Header().Set("ETag", `"1"`)
			if r.Header.Get("If-None-Match") != "" {
				w.WriteHeader(http.StatusNotModified)
				return
			}
			fmt.Fprint(w, "<rss><channel><title>Site</title>")
			for i := range entriesEach {
				fmt.Fprintf(w, "<item><link>http://%s%s/%d</link><title>Post</title><description>findable</description></item>", r.Host, r.URL.Path, i)
			}
			fmt.Fprint(w, "</channel></rss>")
		})
		site := httptest.NewServer(mux)
		t.Cleanup(site.Close)
		for i := range feedsEach {
			p.plans = append(p.plans, store.Plan{Origin: store.Origin{URL: fmt.Sprint(site.URL, "/feed/", i)}})
		}
	}
	return p
}

// allow answers requests until n have been served, and waits for that.
func (p *publishers) allow(t *testing.T, n int) {
	t.Helper()
	p.allowed.Store(int64(n))
	eventually(t, fmt.Sprint(n, " feeds are served"), func() bool { return p.served.Load() >= int64(n) })
}

func (p *publishers) subscribe(t *testing.T, s *store.Store) *store.Library {
	t.Helper()
	account, err := s.AccountNamed(t.Context(), "desk")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.Library(account.ID).AddSubscriptions(t.Context(), p.plans); err != nil {
		t.Fatal(err)
	}
	return s.Library(account.ID)
}

// finish waits for every entry, and checks that each is there once.
func (p *publishers) finish(t *testing.T, l *store.Library) {
	t.Helper()
	p.allowed.Store(1 << 40)
	eventually(t, "every source has been stored", func() bool {
		subs, err := l.Subscriptions(t.Context(), store.Scope{})
		return err == nil && !slices.ContainsFunc(subs, func(s store.Subscription) bool { return s.Source.SucceededAt.IsZero() })
	})
	if got := len(wholeItems(t, l)); got != p.entries {
		t.Errorf("%d entries, want %d", got, p.entries)
	}
}

// wholeItems returns the items, having checked that each is there once, has its
// content, is counted and can be found.
func wholeItems(t *testing.T, l *store.Library) []store.Item {
	t.Helper()
	page, err := l.Items(t.Context(), store.Query{})
	count, countErr := l.CountIn(t.Context(), store.Scope{})
	found, searchErr := l.Search(t.Context(), store.Search{Text: "findable", Query: store.Query{Limit: 1}})
	if err := errors.Join(err, countErr, searchErr); err != nil {
		t.Fatal(err)
	}
	links := map[string]bool{}
	for _, item := range page.Items {
		links[item.Link] = true
	}
	if n := len(page.Items); len(links) != n || count.Total != n || found.Total != n {
		t.Fatalf("%d items, %d different, %d counted, %d found", n, len(links), count.Total, found.Total)
	}
	return page.Items
}

func TestThreeNodesOutliveOneOfThemAndTheDatabase(t *testing.T) {
	t.Parallel()
	cluster := testenv.OwnCluster(t)
	config := store.Config{URL: cluster.Database(t)}
	sites := newPublishers(t, 50, 20, 5)
	nodes := []*node{startNode(t, config), startNode(t, config), startNode(t, config)}
	for _, n := range nodes {
		eventually(t, "a node is up", func() bool { return n.health() == http.StatusOK })
	}
	library := sites.subscribe(t, storetest.Open(t, config))

	sites.allow(t, 300)
	nodes[0].kill()
	sites.allow(t, 600)
	if err := cluster.Crash(); err != nil {
		t.Fatal(err)
	}
	sites.allowed.Add(50) // these have nowhere to be stored
	if status := nodes[1].health(); status != http.StatusServiceUnavailable {
		t.Errorf("without its database, /healthcheck answers %d", status)
	}
	if err := cluster.Start(); err != nil {
		t.Fatal(err)
	}
	sites.finish(t, library)
	if nodes[1].health() != http.StatusOK || nodes[2].health() != http.StatusOK {
		t.Error("a node has not recovered")
	}
	t.Logf("%d requests for %d sources", sites.served.Load(), len(sites.plans))
}

func TestNodesFetchEachSourceOnceAndShareNoHost(t *testing.T) {
	t.Parallel()
	config := storetest.Postgres(t)
	sites := newPublishers(t, 10, 30, 1)
	for _, n := range []*node{startNode(t, config, "--lease=1m"), startNode(t, config, "--lease=1m"), startNode(t, config, "--lease=1m")} {
		eventually(t, "a node is up", func() bool { return n.health() == http.StatusOK })
	}
	library := sites.subscribe(t, storetest.Open(t, config))
	time.Sleep(1500 * time.Millisecond) // until each node has looked for work
	sites.finish(t, library)
	if served, crowding := sites.served.Load(), sites.crowding.Load(); served != int64(len(sites.plans)) || crowding > 0 {
		t.Errorf("%d requests for %d sources; %d found two others at their host", served, len(sites.plans), crowding)
	}
}

func TestKillLosesNoMarkAndLeavesNoHalfEntry(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		t.Parallel()
		sites := newPublishers(t, 6, 2, 2100) // each feed takes two commits
		n := startNode(t, config)
		eventually(t, "the node is up", func() bool { return n.health() == http.StatusOK })
		library := sites.subscribe(t, storetest.Open(t, config))
		moments := rand.New(rand.NewPCG(1, 2))
		var acknowledged []int64
		for round := range 4 {
			sites.allowed.Store(sites.served.Load() + 3)
			var last int64
			eventually(t, "there is something to mark", func() bool {
				last, _ = library.LastItemID(t.Context())
				return last > 0 && n.health() == http.StatusOK
			})
			var marking sync.WaitGroup
			marked := make(chan struct{})
			marking.Go(func() {
				once := sync.OnceFunc(func() { close(marked) })
				defer once()
				for id := int64(round*200 + 1); id <= int64(round*200+200) && n.markRead(id); id++ {
					acknowledged = append(acknowledged, id)
					once()
				}
			})
			<-marked
			sites.allowed.Add(1)
			time.Sleep(time.Duration(moments.IntN(200)) * time.Millisecond)
			n.kill()
			marking.Wait()
			n = startNode(t, config)
		}
		sites.finish(t, library)
		items, err := library.ItemsByID(t.Context(), acknowledged, true)
		if err != nil || len(items) < 4 || slices.ContainsFunc(items, func(i store.Item) bool { return i.Unread }) {
			t.Errorf("some of %d marks are lost; %v", len(items), err)
		}
	})
}

func (n *node) markRead(id int64) bool {
	request, err := http.NewRequest(http.MethodPut, n.url+"/v1/entries", strings.NewReader(fmt.Sprintf(`{"entry_ids":[%d],"status":"read"}`, id)))
	if err != nil {
		return false
	}
	request.SetBasicAuth("desk", nodePassword)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode == http.StatusNoContent
}
