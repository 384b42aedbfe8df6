package web_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/notify"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

const (
	soakSubscribers = 8
	soakSecret      = "a secret"
)

// A relay is the soak's other end of WebSub: the hub of its feeds, and the subscribers of its portal.
type relay struct {
	// requests holds each topic's latest, as url.Values.
	requests          sync.Map
	pushed, delivered atomic.Int64
}

// serveHub verifies before it answers. The server's clock may have ended the request meanwhile.
func (s *soak) serveHub(w http.ResponseWriter, r *http.Request) {
	_ = r.ParseForm() // a bad form is never pushed to, which fails the soak
	query := url.Values{"hub.mode": r.Form["hub.mode"], "hub.topic": r.Form["hub.topic"], "hub.challenge": {"1"}, "hub.lease_seconds": {"864000"}}
	if answer, err := http.Get(r.Form.Get("hub.callback") + "?" + query.Encode()); err == nil {
		answer.Body.Close()
		s.requests.Store(r.Form.Get("hub.topic"), r.Form)
	}
	w.WriteHeader(http.StatusAccepted)
}

// pushFeeds delivers each feed that has asked, as it is now.
func (s *soak) pushFeeds(t *testing.T) {
	for topic, request := range s.requests.Range {
		form, document := request.(url.Values), httptest.NewRecorder()
		s.serveFeed(document, httptest.NewRequest(http.MethodGet, topic.(string), nil))
		callback := strings.TrimPrefix(form.Get("hub.callback"), s.URL)
		signed := s.Client(t).With(notify.SignatureHeader, notify.Sign(form.Get("hub.secret"), document.Body.Bytes()))
		switch reply := signed.Do("POST "+callback, document.Body.String()); reply.Status {
		case http.StatusOK:
			s.pushed.Add(1)
		case http.StatusGone, http.StatusNotFound, http.StatusTooManyRequests: // between two leases, or rounds are too quick
		default:
			t.Errorf("a delivery is answered with %d %s", reply.Status, reply.Body)
		}
	}
}

// joinPortal subscribes to the portal's feed and to searches of it, or renews.
func (s *soak) joinPortal(c webtest.Client) {
	for i := range soakSubscribers {
		form := url.Values{
			"hub.mode": {"subscribe"}, "hub.secret": {soakSecret}, "hub.callback": {fmt.Sprint(s.sites[i%soakSites], "/subscriber/", i)},
			"hub.topic": {s.URL + "/p/news/" + []string{"feed.atom", "feed.json", "feed.rss?q=kelp"}[i%3]},
		}
		c.Do("POST /p/news/hub", form.Encode()).Want(http.StatusAccepted)
	}
}

func (s *soak) subscriber(t *testing.T) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.URL.Query().Get("hub.challenge"))
		if body, err := io.ReadAll(r.Body); err == nil && r.Method == http.MethodPost {
			if s.delivered.Add(1); !notify.Verify(soakSecret, r.Header.Get(notify.SignatureHeader), body) {
				t.Error("a delivery is wrongly signed")
			}
		}
	}
}
