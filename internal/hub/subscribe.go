package hub

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/queue"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	usualLease, longestLease = 10 * 24 * time.Hour, 30 * 24 * time.Hour
	maxAddress, maxSecret    = 2000, 199 // bytes
	// requestLife is how long a request may wait for its turn at a busy host.
	requestLife = 10 * time.Minute
)

// A Topic is one of a portal's feeds, as it stands.
type Topic struct {
	// Portal is a name, and URL the feed's self address.
	Portal, URL string
	store.Edition
}

// Request takes the form of a request to subscribe to a topic or to leave it.
// Nothing changes until the subscriber has confirmed it.
func (h *Hub) Request(ctx context.Context, topic Topic, form url.Values) error {
	r := store.HubRequest{
		Portal: topic.Portal, Topic: topic.URL, Spelling: form.Get("hub.topic"), Secret: []byte(form.Get("hub.secret")),
		Digest: digestOf(topic.Edition), Received: h.store.Now(),
	}
	callback, err := fetch.ParseURL(form.Get("hub.callback"))
	if err != nil || !utf8.ValidString(callback.String()) {
		return fault.Invalid.Errorf("hub.callback is %w", fetch.ErrBadURL)
	}
	r.Callback, r.Host = callback.String(), strings.ToLower(callback.Hostname())
	switch mode := form.Get("hub.mode"); {
	case max(len(r.Callback), len(r.Topic), len(r.Spelling)) > maxAddress:
		return fault.Invalid.Errorf("hub.callback and hub.topic may have at most %d bytes each", maxAddress)
	case len(r.Secret) > maxSecret:
		return fault.Invalid.Errorf("hub.secret may have at most %d bytes", maxSecret)
	case mode == "subscribe":
		if r.Lease, err = leaseFor(form.Get("hub.lease_seconds")); err != nil {
			return err
		}
	case mode != "unsubscribe":
		return fault.Invalid.Errorf("hub.mode must be subscribe or unsubscribe")
	}
	return h.store.QueueHubRequest(ctx, r)
}

// leaseFor returns the lease that is granted to whoever asks for so many seconds.
func leaseFor(asked string) (time.Duration, error) {
	seconds, err := strconv.ParseUint(asked, 10, 32) // past the range, it gives the greatest
	switch {
	case asked != "" && errors.Is(err, strconv.ErrSyntax):
		return 0, fault.Invalid.Errorf("hub.lease_seconds must be a whole number")
	case seconds == 0:
		return usualLease, nil
	}
	return min(time.Duration(seconds)*time.Second, longestLease), nil
}

type verifier struct {
	*Hub
	log *slog.Logger
}

// verify asks a subscriber once: anyone may have named its address.
func (v verifier) verify(ctx context.Context, r store.HubRequest) error {
	asked, challenge := v.store.Now(), rand.Text()
	if asked.Sub(r.Received) > requestLife {
		return nil
	}
	query := url.Values{"hub.mode": {"unsubscribe"}, "hub.challenge": {challenge}}
	if r.Lease > 0 {
		query.Set("hub.mode", "subscribe")
		query.Set("hub.lease_seconds", strconv.Itoa(int(r.Lease/time.Second)))
	}
	answer, err := v.ask(ctx, r, query)
	if err == nil && answer != challenge {
		err = errors.New("it did not answer with the challenge")
	}
	switch {
	case errors.Is(err, fetch.ErrBusy):
		return queue.Later(10 * time.Second)
	case err != nil:
		v.log.Info("a request to the hub was not confirmed", "portal", r.Portal, "host", r.Host, "error", err)
		return ctx.Err()
	}
	err = v.store.GrantHubRequest(ctx, r, asked)
	if errors.Is(err, fault.Forbidden) || errors.Is(err, fault.NotFound) { // since the request was taken
		_, _ = v.ask(ctx, r, url.Values{"hub.mode": {"denied"}, "hub.reason": {err.Error()}}) // it needs no answer
		return nil
	}
	return err
}

// ask sends a query about a request to its callback, after the callback's own.
func (v verifier) ask(ctx context.Context, r store.HubRequest, query url.Values) (answer string, err error) {
	query.Set("hub.topic", r.Spelling)
	joint := "?"
	if strings.Contains(r.Callback, "?") {
		joint = "&"
	}
	response, err := v.client.Do(ctx, fetch.Request{
		URL: r.Callback + joint + query.Encode(), Accept: "*/*", NoRedirects: true,
		Timeout: fetch.CallbackTimeout, Patience: fetch.CallbackPatience, MaxBytes: 4 << 10,
	})
	if err != nil {
		return "", err
	}
	body, err := response.Bytes()
	return string(body), err
}
