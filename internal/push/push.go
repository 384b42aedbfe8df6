// Package push lets publishers say that a source has changed, so that it need
// not be polled.
//
// A [Listener] keeps a subscription at the WebSub hub or the rssCloud that a
// source names (subscribe.go), and answers what that relay sends to its callback
// (callback.go). It also takes pings (ping.go) and IndexNow submissions
// (indexnow.go) from anyone, and believes nothing but that a fetch is worthwhile.
package push

import (
	"cmp"
	"context"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// CallbackPath is where callbacks are, under the server's public address.
const CallbackPath = "/push/"

const (
	// tick is how often to look for what time or another node has made due.
	tick = time.Second
	// reviewRest is how many times as long as it took a review waits for the
	// next, since it reads every push.
	reviewRest = 200
	// stopTime is how long the last pings may hold up a shutdown.
	stopTime = 5 * time.Second
)

// A Listener is one node's share of the listening. It is safe for concurrent use.
type Listener struct {
	store     *store.Store
	client    *fetch.Client
	harvester *harvest.Harvester
	log       *slog.Logger
	// base is the start of every callback's address, or "" if there can be none.
	base string

	pace  *rate.Limiter
	pings chan ping
	keys  *keys
}

// New returns a listener. Without the server's public address it takes pings,
// but subscribes nowhere.
func New(s *store.Store, client *fetch.Client, harvester *harvest.Harvester, public *url.URL, log *slog.Logger) *Listener {
	l := &Listener{
		store: s, client: client, harvester: harvester, log: cmp.Or(log, slog.New(slog.DiscardHandler)),
		pace: rate.NewLimiter(requestsEachSecond, requestsEachSecond), pings: make(chan ping, maxWaiting), keys: newKeys(s.Now),
	}
	if public != nil {
		l.base = public.Scheme + "://" + public.Host + strings.TrimRight(public.EscapedPath(), "/") + CallbackPath
	}
	return l
}

// Subscribes reports whether the listener has an address to give to relays.
func (l *Listener) Subscribes() bool { return l.base != "" }

// Run works until ctx ends, outlasting any failure of the database.
func (l *Listener) Run(ctx context.Context) {
	var chores sync.WaitGroup
	defer chores.Wait()
	if l.Subscribes() {
		chores.Go(func() { l.keepSubscribed(ctx) })
	}
	// A ping that has been answered is stored, even if the server is stopping.
	noting, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	context.AfterFunc(ctx, func() { time.AfterFunc(stopTime, giveUp) })
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			l.noteWaiting(noting)
			return
		case first := <-l.pings:
			l.notePings(noting, first)
		case <-ticker.C:
			l.report(ctx, "releasing pings", l.store.ReleasePings(ctx))
		}
	}
}

// RunDue does all that is due, and returns. It must not overlap another run.
func (l *Listener) RunDue(ctx context.Context) {
	l.noteWaiting(ctx)
	l.report(ctx, "releasing pings", l.store.ReleasePings(ctx))
	if !l.Subscribes() {
		return
	}
	l.report(ctx, "moving callbacks", l.store.RebasePushes(ctx, l.base))
	l.report(ctx, "reviewing subscriptions", l.store.ReviewPushes(ctx))
	for requests := newRequests(); l.attendDue(ctx, requests) > 0; {
		_ = requests.Wait() // they record their own failures
	}
}

func (l *Listener) keepSubscribed(ctx context.Context) {
	requests := newRequests()
	defer requests.Wait() //nolint:errcheck // they record their own failures
	// Only once, or nodes with different addresses would take a callback in turns.
	l.report(ctx, "moving callbacks", l.store.RebasePushes(ctx, l.base))
	for review := time.Now(); ctx.Err() == nil; {
		if began := time.Now(); !began.Before(review) {
			l.report(ctx, "reviewing subscriptions", l.store.ReviewPushes(ctx))
			review = began.Add(min(reviewRest*time.Since(began), time.Hour))
		}
		if l.attendDue(ctx, requests) == dueAtOnce {
			continue
		}
		select {
		case <-ctx.Done():
		case <-time.After(tick):
		}
	}
}

// report logs a failure that nobody waits for, unless stopping caused it.
func (l *Listener) report(ctx context.Context, doing string, err error) {
	if err != nil && ctx.Err() == nil {
		l.log.Error("listening failed", "while", doing, "error", err)
	}
}
