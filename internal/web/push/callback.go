package push

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/notify"
	"github.com/sheaf-feeds/sheaf/internal/push"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
	"github.com/sheaf-feeds/sheaf/internal/xmlrpc"
)

// maxChallenge is the most bytes that a relay may have echoed.
const maxChallenge = 2048

func (s *server) callback(w http.ResponseWriter, r *http.Request) error {
	token, posted := r.PathValue("token"), r.Method == http.MethodPost
	c, err := s.site.Listener.Callback(r.Context(), token)
	switch {
	case posted && errors.Is(err, fault.NotFound):
		return push.ErrGone
	case err != nil:
		return err
	case !s.callbacks.Take(token, 1):
		return throttled()
	case c.Protocol() != store.WebSub && posted:
		return takeNotice(w, r, c)
	case c.Protocol() != store.WebSub:
		query := r.URL.Query()
		return echo(w, query.Get("challenge"), func() error { return c.Challenged(query.Get("url")) })
	case posted:
		return takeDelivery(w, r, c)
	}
	return verify(w, r, c, r.URL.Query())
}

// echo answers a challenge, if confirm agrees.
func echo(w http.ResponseWriter, challenge string, confirm func() error) error {
	if challenge == "" || len(challenge) > maxChallenge {
		return fault.Invalid.Errorf("a challenge has from 1 to %d bytes", maxChallenge)
	}
	if err := confirm(); err != nil {
		return err
	}
	return reply(w, "text/plain", []byte(challenge))
}

func verify(w http.ResponseWriter, r *http.Request, c *push.Callback, query url.Values) error {
	mode, topic := query.Get("hub.mode"), query.Get("hub.topic")
	if mode == "denied" {
		return c.Deny(r.Context(), topic, query.Get("hub.reason"))
	}
	seconds, _ := strconv.ParseUint(query.Get("hub.lease_seconds"), 10, 31) // 0 if it is none, the greatest if too great
	return echo(w, query.Get("hub.challenge"), func() error { return c.Verify(r.Context(), mode, topic, time.Duration(seconds)*time.Second) })
}

func takeDelivery(w http.ResponseWriter, r *http.Request, c *push.Callback) error {
	if err := c.CheckLive(); err != nil {
		return err
	}
	site.AllowUpload(w, r)
	body, err := io.ReadAll(io.LimitReader(r.Body, push.MaxDelivery+1))
	if err != nil {
		return invalid(err)
	}
	return c.Deliver(r.Context(), body, fetch.Charset(r.Header), r.Header.Get(notify.SignatureHeader))
}

// takeNotice takes a cloud's notice, by the protocol that was registered.
func takeNotice(w http.ResponseWriter, r *http.Request, c *push.Callback) error {
	site.Limit(w, r, maxCall)
	if c.Protocol() == store.CloudPost {
		return c.Notify(r.Context(), r.FormValue("url"))
	}
	call, err := xmlrpc.ReadCall(r.Body)
	if err != nil {
		return invalid(err)
	}
	if err := c.Notify(r.Context(), call.Param(0).Text); err != nil {
		return err
	}
	return reply(w, xmlrpc.MediaType, xmlrpc.Response(xmlrpc.Bool(true)))
}
