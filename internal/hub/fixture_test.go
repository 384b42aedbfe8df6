package hub_test

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

const (
	harbour, diary = "https://harbour.example.org/feed", "https://diary.example.org/feed"
	// never is a first retry that no test waits for.
	never = time.Hour
)

// TestMain has more tests run at once than there are cores, as they mostly wait for River's ticks.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "6") // the flag exists, and the command line still overrides it
	m.Run()
}

// A town is a server whose portal "news" has the member harbour, and not diary.
type town struct {
	*webtest.Server
	storetest.Jobs
	t      *testing.T
	clock  *storetest.Clock
	config store.Config
	owner  *app.User
	member int64
	// feed is the portal's Atom feed.
	feed     string
	visitors int
}

func newTown(t *testing.T, config store.Config) *town {
	t.Parallel()
	w := &town{t: t, clock: storetest.NewClock()}
	config.Now = w.clock.Now
	w.Server, w.config = webtest.Start(t, config), config
	w.Jobs, w.owner, w.feed = storetest.JobsOf(t, config), w.Account(t, "desk"), w.URL+"/p/news/feed.atom"
	w.member = storetest.Subscribe(t, w.owner.Library, harbour, "")
	storetest.Subscribe(t, w.owner.Library, diary, "")
	w.check(w.owner.PublishAs(t.Context(), "news", []int64{w.member}))
	w.publish(harbour, "Opening")
	return w
}

func each(t *testing.T, test func(*town)) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) { test(newTown(t, config)) })
}

func (w *town) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *town) publish(source, title string) {
	w.clock.Advance(time.Second)
	storetest.Publish(w.t, w.Store, source, store.Content{Title: title, Link: source + "/" + url.PathEscape(title)})
}

func (w *town) edit(change func(*store.Portal)) {
	folder, err := w.owner.FolderTitled(w.t.Context(), "news")
	w.check(err)
	w.check(w.owner.EditPortal(w.t.Context(), folder.ID, change))
}

// ask posts a request to subscribe, as a new visitor. More is further names and values.
func (w *town) ask(topic, callback string, more ...string) webtest.Reply {
	w.t.Helper()
	form := url.Values{"hub.mode": {"subscribe"}, "hub.topic": {topic}, "hub.callback": {callback}}
	for pair := range slices.Chunk(more, 2) {
		form.Set(pair[0], pair[1])
	}
	w.visitors++
	return w.Client(w.t).With("X-Forwarded-For", fmt.Sprintf("10.0.%d.%d", w.visitors/256, w.visitors%256)).Do("POST /p/news/hub", form.Encode())
}

// subscribe returns a subscriber whose request the hub has seen through.
func (w *town) subscribe(topic string, more ...string) *subscriber {
	w.t.Helper()
	s := newSubscriber(w.t)
	w.ask(topic, s.url, more...).Want(http.StatusAccepted)
	w.Settle()
	return s
}

// A subscriber confirms every request and takes every delivery, unless told otherwise.
type subscriber struct {
	t   *testing.T
	url string

	mu         sync.Mutex
	instead    http.HandlerFunc
	queries    []string
	deliveries []delivery
}

type delivery struct {
	header http.Header
	body   []byte
}

func newSubscriber(t *testing.T) *subscriber {
	s := &subscriber{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		if r.Method == http.MethodPost {
			s.deliveries = append(s.deliveries, delivery{r.Header, body})
		} else {
			s.queries = append(s.queries, r.URL.RawQuery)
		}
		instead := s.instead
		s.mu.Unlock()
		if instead != nil {
			instead(w, r)
		} else {
			fmt.Fprint(w, r.FormValue("hub.challenge"))
		}
	}))
	t.Cleanup(server.Close)
	s.url = server.URL + "/callback?id=7"
	return s
}

func (s *subscriber) answer(instead http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.instead = instead
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func (s *subscriber) asked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.queries)
}

func (s *subscriber) received() []delivery {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.deliveries)
}

func (s *subscriber) await(deliveries int) {
	s.t.Helper()
	webtest.Eventually(s.t, "a delivery", func() bool { return len(s.received()) >= deliveries })
}

// got checks the title of the newest entry in each delivery so far.
func (s *subscriber) got(want ...string) {
	s.t.Helper()
	var titles []string
	for _, d := range s.received() {
		doc, err := sheaf.Parse(bytes.NewReader(d.body))
		if err != nil {
			s.t.Fatal(err)
		}
		if titles = append(titles, ""); len(doc.Entries) > 0 {
			titles[len(titles)-1] = doc.Entries[0].Title
		}
	}
	if !slices.Equal(titles, want) {
		s.t.Errorf("the deliveries began with %q, want %q", titles, want)
	}
}
