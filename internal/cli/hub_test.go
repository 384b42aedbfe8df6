package cli

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

// A staticSite is a folder that "sheaf publish" keeps, on the web.
type staticSite struct {
	t        *testing.T
	dir, url string
	// feedReads counts the requests for its Atom feed.
	feedReads atomic.Int32
}

func newStaticSite(t *testing.T) *staticSite {
	s := &staticSite{t: t, dir: t.TempDir()}
	files := http.FileServer(http.Dir(filepath.Join(s.dir, "public")))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/feed.atom" {
			s.feedReads.Add(1)
		}
		r.Header.Del("If-Modified-Since") // which knows only whole seconds
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	s.publish("Opening")
	return s
}

// publish adds a page, and runs "sheaf publish".
func (s *staticSite) publish(title string, flags ...string) {
	s.t.Helper()
	page := fmt.Sprintf(`<!doctype html><title>%s</title><meta property="article:published_time" content="%s"><article><p>News from the quay.</article>`,
		title, time.Now().UTC().Format(time.RFC3339))
	if err := errors.Join(os.MkdirAll(filepath.Join(s.dir, "public"), 0o755), os.WriteFile(filepath.Join(s.dir, "public", title+".html"), []byte(page), 0o644)); err != nil {
		s.t.Fatal(err)
	}
	publish := exec.Command("sheaf", append([]string{"publish", "public", "--base-url", s.url}, flags...)...)
	publish.Dir = s.dir
	if out, err := publish.CombinedOutput(); err != nil {
		s.t.Fatalf("%v\n%s", err, out)
	}
}

// shows reports whether one of the node's addresses has a text.
func (n *node) shows(path, text string) bool {
	response, err := http.Get(strings.Replace(n.url, "//", "//desk:"+url.PathEscape(nodePassword)+"@", 1) + path)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return strings.Contains(string(body), text)
}

// A front is a reverse proxy that is a node's public address, and counts requests by method and path.
type front struct {
	url  string
	node atomic.Pointer[node]

	mu   sync.Mutex
	seen map[string]int
}

func newFront(t *testing.T) *front { return newFrontOn(t, httptest.NewServer) }

func newFrontOn(t *testing.T, serve func(http.Handler) *httptest.Server) *front {
	f := &front{seen: map[string]int{}}
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		to, _ := url.Parse(f.node.Load().url)
		r.SetURL(to)
		f.mu.Lock()
		defer f.mu.Unlock()
		f.seen[r.In.Method+" "+r.In.URL.Path]++
	}}
	server := serve(proxy)
	t.Cleanup(server.Close)
	f.url = server.URL
	return f
}

func (f *front) start(t *testing.T, config store.Config, flags ...string) *node {
	f.node.Store(startNode(t, config, append(flags, "--public-url", f.url)...))
	return f.node.Load()
}

func (f *front) count(request string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.seen[request]
}

func TestAPageReachesASecondSheafWithNoPoll(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		t.Parallel()
		const key, portalFeed = "a-key-for-tests", "/p/coast/feed.atom"
		pinging, submitting, toPortal, toReader := newStaticSite(t), newStaticSite(t), newFront(t), newFront(t)
		portal := toPortal.start(t, config, "--portal=coast", pinging.url+"/feed.atom", submitting.url+"/feed.atom")
		eventually(t, "the portal has both sites", func() bool { return portal.shows("/p/coast/search.json", `"total":2`) })
		reader := toReader.start(t, storetest.SQLite(t), toPortal.url+portalFeed)
		eventually(t, "the reader has asked the hub", func() bool { return toPortal.count("POST /p/coast/hub") > 0 })
		eventually(t, "the reader has the portal", func() bool { return reader.shows("/v1/entries", `"total":2`) })
		storetest.JobsOf(t, config).Settle()

		pinging.publish("Fog", "--announce", "--ping", toPortal.url+"/RPC2")
		eventually(t, "the pinged page arrives", func() bool { return reader.shows("/v1/entries", pinging.url+"/Fog.html") })
		submitting.publish("Gale", "--announce", "--indexnow", toPortal.url+"/indexnow", "--indexnow-key", key)
		eventually(t, "the submitted page arrives", func() bool { return reader.shows("/v1/entries", submitting.url+"/Gale.html") })

		if n := toPortal.count("GET " + portalFeed); n != 1 {
			t.Errorf("the reader fetched the portal's feed %d times, want only the first", n)
		}
		if a, b := pinging.feedReads.Load(), submitting.feedReads.Load(); a != 2 || b != 2 {
			t.Errorf("the portal fetched the sites' feeds %d and %d times, want the first and the announced", a, b)
		}
	})
}

func TestAPushGoesOverTLS(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE is not read here")
	}
	overTLS := func(h http.Handler) *httptest.Server {
		server := httptest.NewUnstartedServer(h)
		server.EnableHTTP2 = true
		server.StartTLS()
		roots := filepath.Join(t.TempDir(), "roots.pem")
		if err := os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
			t.Fatal(err)
		}
		t.Setenv("SSL_CERT_FILE", roots) // all test servers have the same certificate
		return server
	}
	config, site, toPortal, toReader := storetest.SQLite(t), newStaticSite(t), newFrontOn(t, overTLS), newFrontOn(t, overTLS)
	portal := toPortal.start(t, config, "--portal=coast", site.url+"/feed.atom")
	eventually(t, "the portal is up", func() bool { return portal.shows("/p/coast/feed.atom", "Opening") })
	reader := toReader.start(t, storetest.SQLite(t), toPortal.url+"/p/coast/feed.atom")
	eventually(t, "the reader has asked the hub", func() bool { return toPortal.count("POST /p/coast/hub") > 0 })

	site.publish("Fog", "--announce", "--ping", toPortal.url+"/RPC2")
	eventually(t, "the page arrives", func() bool { return reader.shows("/v1/entries", site.url+"/Fog.html") })
	if n := toPortal.count("GET /p/coast/feed.atom"); n != 1 {
		t.Errorf("the reader fetched the portal's feed %d times, want only the first", n)
	}
}

func TestKillLosesNoDelivery(t *testing.T) {
	t.Parallel()
	const subscribers, hosts, kills = 60, 6, 3
	config, site, toPortal := storetest.SQLite(t), newStaticSite(t), newFront(t)
	n := toPortal.start(t, config, "--portal=coast", site.url+"/feed.atom")
	eventually(t, "the portal is up", func() bool { return n.shows("/p/coast/feed.atom", "Opening") })

	var allowed, answered atomic.Int32
	var reached sync.Map
	callback := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case r.Method == http.MethodGet:
			fmt.Fprint(w, r.FormValue("hub.challenge"))
		case answered.Add(1) > allowed.Load():
			<-r.Context().Done()
		case strings.Contains(string(body), "Fog"):
			reached.Store(r.URL.Path, true)
		}
	})
	for h := range hosts {
		host := httptest.NewServer(callback)
		t.Cleanup(host.Close)
		for i := range subscribers / hosts {
			response, err := http.PostForm(n.url+"/p/coast/hub", url.Values{
				"hub.mode": {"subscribe"}, "hub.topic": {toPortal.url + "/p/coast/feed.atom"}, "hub.callback": {fmt.Sprint(host.URL, "/", h, "/", i)},
			})
			if err != nil || response.StatusCode != http.StatusAccepted {
				t.Fatal(response, err)
			}
			response.Body.Close()
		}
	}
	jobs := storetest.JobsOf(t, config)
	jobs.Settle()

	// Each time, some deliveries are done, some are under way and some wait.
	allowed.Store(10)
	site.publish("Fog", "--announce", "--ping", toPortal.url+"/RPC2")
	for range kills {
		eventually(t, "a delivery hangs", func() bool { return answered.Load() > allowed.Load() })
		n.kill()
		answered.Store(0)
		n = toPortal.start(t, config)
	}
	n.kill()
	allowed.Store(1 << 30)
	toPortal.start(t, config)
	jobs.Settle()
	got := 0
	for range reached.Range {
		got++
	}
	if got != subscribers {
		t.Errorf("%d of %d subscribers were reached", got, subscribers)
	}
}
