// Package push serves the addresses at which publishers and their relays say
// that something has changed: pings, IndexNow, and the callbacks of WebSub and rssCloud.
package push

import (
	"errors"
	"net/http"
	"net/netip"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/push"
	"github.com/sheaf-feeds/sheaf/internal/ration"
	"github.com/sheaf-feeds/sheaf/internal/web/portal"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// A sender's allowance, and what requests cost of it.
const (
	senderBurst, senderRefill = 1000, time.Second / 50
	pingCost, submissionCost  = 1, 10
)

// A callback has an allowance of its own, since one hub may serve any number.
const callbackBurst, callbackRefill = 200, time.Second / 2

// maxCall is the most bytes in a ping or a cloud's notice.
const maxCall = 64 << 10

type server struct {
	site      *site.Site
	senders   *ration.Ration[netip.Addr]
	callbacks *ration.Ration[string]
}

// Mount adds the addresses to a server's.
func Mount(mux *http.ServeMux, s *site.Site) {
	srv := &server{
		site:      s,
		senders:   ration.New[netip.Addr](senderBurst, senderRefill, s.App.Now),
		callbacks: ration.New[string](callbackBurst, callbackRefill, s.App.Now),
	}
	route := func(pattern string, cost int, answer func(http.ResponseWriter, *http.Request) error) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "no-store")
			var err error
			if cost > 0 && !srv.senders.Take(ration.Household(s.Client(r).Address), cost) {
				err = throttled()
			} else {
				err = answer(w, r)
			}
			if err != nil {
				srv.fail(w, r, err)
			}
		})
	}
	for _, under := range []string{"", portal.Prefix + "{portal}"} {
		route("POST "+under+"/RPC2", pingCost, srv.rpc)
		route("GET "+under+"/ping", pingCost, srv.rest)
		route("POST "+under+"/ping", pingCost, srv.rest)
	}
	for _, method := range []string{"GET ", "POST "} {
		route(method+"/indexnow", submissionCost, srv.indexNow)
		route(method+push.CallbackPath+"{token}", 0, srv.callback)
	}
}

func throttled() error { return fault.Throttled.Errorf("too many requests; try again in a minute") }

func (s *server) fail(w http.ResponseWriter, r *http.Request, err error) {
	switch {
	case errors.Is(err, push.ErrGone):
		http.Error(w, err.Error(), http.StatusGone)
		return
	case errors.Is(err, fault.Throttled):
		w.Header().Set("Retry-After", "60")
	}
	s.site.Fail(w, r, err)
}

// reply sends a whole answer. A failure to send it concerns only the client.
func reply(w http.ResponseWriter, mediaType string, body []byte) error {
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	_, _ = w.Write(body)
	return nil
}

// invalid words a failure to read a request. One that was too large keeps its own status.
func invalid(err error) error { return fault.Invalid.Errorf("%w", err) }
