// Package push serves the addresses at which publishers and their relays say
// that something has changed: pings, IndexNow, and the callbacks of WebSub and rssCloud.
package push

import (
	"errors"
	"maps"
	"net/http"
	"net/netip"
	"slices"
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
	for pattern, h := range srv.routes() {
		mux.Handle(pattern, h)
	}
}

// Routes lists the patterns that [Mount] adds.
func Routes() []string { return slices.Sorted(maps.Keys(new(server).routes())) }

func (s *server) routes() map[string]http.Handler {
	all := map[string]http.Handler{}
	for _, under := range []string{"", portal.Prefix + "{portal}"} {
		all["POST "+under+"/RPC2"] = s.limited(pingCost, s.rpc)
		all["GET "+under+"/ping"] = s.limited(pingCost, s.rest)
		all["POST "+under+"/ping"] = s.limited(pingCost, s.rest)
	}
	for _, method := range []string{"GET ", "POST "} {
		all[method+"/indexnow"] = s.limited(submissionCost, s.indexNow)
		all[method+push.CallbackPath+"{token}"] = s.limited(0, s.callback)
	}
	return all
}

func (s *server) limited(cost int, answer func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if cost > 0 && !s.senders.Take(ration.Household(s.site.Client(r).Address), cost) {
			s.fail(w, r, throttled())
		} else if err := answer(w, r); err != nil {
			s.fail(w, r, err)
		}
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
