package push

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/notify"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// The modes of WebSub. A registration at a cloud counts as subscribing.
const (
	subscribe   = "subscribe"
	unsubscribe = "unsubscribe"
)

// The bounds on one node's requests to relays.
const (
	requestsAtOnce     = 32
	requestsEachSecond = 50
	dueAtOnce          = 100
	// requestPatience includes the wait for a turn at the host, so that one dead hub cannot hold up the others for long.
	requestPatience = 20 * time.Second
)

const (
	// verifyWithin is how long a relay has to verify a request.
	verifyWithin = 10 * time.Minute
	// A failed attempt is repeated after firstRetry, then four times as late each time.
	firstRetry, lastRetry = time.Minute, 24 * time.Hour
	// A cloud's registration has no stated term, but lasts this long by custom.
	cloudTerm, cloudRenewal = 25 * time.Hour, 24 * time.Hour
)

var errNotDue = errors.New("another node has seen to it")

func newRequests() *errgroup.Group {
	requests := new(errgroup.Group)
	requests.SetLimit(requestsAtOnce)
	return requests
}

// attendDue takes the next step of due pushes, starts the requests that those
// need, and returns how many it took.
func (l *Listener) attendDue(ctx context.Context, requests *errgroup.Group) (taken int) {
	due, err := l.store.DuePushes(ctx, dueAtOnce)
	l.report(ctx, "finding due subscriptions", err)
	for _, source := range due {
		if l.pace.Wait(ctx) != nil {
			break
		}
		p, err := l.store.EditPush(ctx, source, func(p *store.Push) error {
			now := l.store.Now()
			if p.DueAt.After(now) {
				return errNotDue
			}
			advance(p, l.base, now)
			return nil
		})
		switch {
		case errors.Is(err, errNotDue), errors.Is(err, fault.NotFound):
		case err != nil:
			l.report(ctx, "subscribing", err)
			return 0
		case p.Asked != "":
			requests.Go(func() error { l.request(ctx, p); return nil })
		}
		taken++
	}
	return taken
}

// advance moves a due push on. If it leaves Asked set, that is to be sent.
func advance(p *store.Push, base string, now time.Time) {
	if !p.Wanted {
		// A cloud cannot be left: it drops a callback that refuses its notices.
		held := p.Relay.Protocol == store.WebSub && (p.Live(now) || p.Asked == subscribe)
		p.Asked, p.DueAt, p.EndsAt, p.Failures, p.Failure = "", store.Never(), time.Time{}, 0, ""
		if held {
			p.Asked, p.DueAt = unsubscribe, now.Add(verifyWithin)
		}
		return
	}
	current := slices.Index(p.Relays, p.Relay)
	switch stands := current >= 0 && p.Base == base; {
	case stands && p.Asked == subscribe:
		fail(p, "it did not verify the request: can it reach this server's --public-url?", now)
		return
	case !stands || !p.Live(now):
		// A fresh callback, so that no relay knows another's.
		if current < 0 || p.Failures > 0 {
			current = (current + 1) % len(p.Relays)
		}
		p.Relay, p.Base, p.Token, p.Secret, p.EndsAt = p.Relays[current], base, rand.Text(), "", time.Time{}
		// A secret that travels in the clear proves no more than a feed that does.
		if p.Relay.Protocol == store.WebSub && (isHTTPS(p.Relay.URL) || !isHTTPS(p.Origin.URL)) {
			p.Secret = rand.Text()
		}
	}
	p.Asked, p.DueAt = subscribe, now.Add(verifyWithin)
}

func isHTTPS(address string) bool { return strings.HasPrefix(strings.ToLower(address), "https:") }

// fail notes why an attempt came to nothing, and when to make the next: at once
// if another relay has yet to be tried, and before a lease that holds has ended.
func fail(p *store.Push, why string, now time.Time) {
	const lastDoubling = 12 // past lastRetry
	p.Asked, p.Failure = "", why
	p.Failures++
	wait := min(firstRetry<<min(2*(p.Failures-1), lastDoubling), lastRetry)
	switch {
	case p.Live(now):
		wait = min(wait, max(p.EndsAt.Sub(now)/2, firstRetry))
	case p.Failures < len(p.Relays):
		wait = 0
	}
	p.DueAt = now.Add(wait)
}

// grant notes a relay's promise.
func grant(p *store.Push, term, renewal time.Duration, now time.Time) {
	p.Asked, p.EndsAt, p.DueAt, p.Failures, p.Failure = "", now.Add(term), now.Add(renewal), 0, ""
}

// request sends what a push asks for, and notes how that went. A hub's verdict
// comes to the callback, perhaps before its answer does.
func (l *Listener) request(ctx context.Context, sent store.Push) {
	sending, stop := context.WithTimeout(ctx, requestPatience)
	defer stop()
	failure := l.send(sending, sent)
	if failure != nil && sending.Err() != nil {
		failure = fetch.ErrTimeout
	}
	if sent.Asked != subscribe || failure == nil && sent.Relay.Protocol == store.WebSub {
		return
	}
	stopping, ctx := ctx.Err() != nil, context.WithoutCancel(ctx)
	if failure != nil && !stopping {
		l.log.Warn("subscribing failed", "source", sent.SourceID, "relay", sent.Relay.Host(), "error", failure)
	}
	_, err := l.store.EditPush(ctx, sent.SourceID, func(p *store.Push) error {
		switch now := l.store.Now(); {
		case p.Token != sent.Token || p.Asked != subscribe:
			return errNotDue
		case failure == nil:
			grant(p, cloudTerm, cloudRenewal, now)
		case stopping:
			p.Asked, p.DueAt = "", now
		default:
			fail(p, failure.Error(), now)
		}
		return nil
	})
	if !errors.Is(err, errNotDue) && !errors.Is(err, fault.NotFound) {
		l.report(ctx, "subscribing", err)
	}
}

func (l *Listener) send(ctx context.Context, p store.Push) error {
	callback, err := url.Parse(p.Base + p.Token)
	if err != nil {
		return fetch.ErrBadURL
	}
	// The operator's trust in a source reaches a relay on its own host and port.
	speaker, r := notify.Speaker{Client: l.client, Trust: harvest.Request(p.Origin, p.Relay.URL).Trust}, p.Relay
	switch {
	case r.Protocol == store.CloudPost:
		return speaker.PleaseNotify(ctx, r.URL, r.Topic, callback)
	case r.Protocol == store.CloudRPC:
		return speaker.PleaseNotifyRPC(ctx, r.URL, r.Procedure, r.Topic, callback)
	case p.Asked == unsubscribe:
		p.Secret = ""
	}
	return speaker.AskHub(ctx, r.URL, p.Asked, r.Topic, callback.String(), p.Secret)
}
