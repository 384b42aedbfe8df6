package fetch

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const turnsPerHost = 2

// hosts shares out the turns at each host. It remembers a host only while it
// is in use or paused.
type hosts struct {
	mu     sync.Mutex
	active map[string]*host
	paused map[string]time.Time
}

type host struct {
	turns chan struct{}
	users int                       // requests that hold a turn or wait for one
	began atomic.Pointer[time.Time] // the latest turn
}

// acquire waits for a turn at a host. It fails if the host has asked for a pause.
func (hs *hosts) acquire(ctx context.Context, name string, patience time.Duration, now func() time.Time) (release func(), err error) {
	h := hs.join(name)
	if err := h.take(ctx, patience); err != nil {
		hs.leave(name, h)
		return nil, err
	}
	release = func() {
		<-h.turns
		hs.leave(name, h)
	}
	if until := hs.pausedUntil(name, now()); !until.IsZero() {
		if release(); patience > 0 {
			return nil, ErrBusy
		}
		return nil, &StatusError{Host: name, Status: http.StatusTooManyRequests, RetryAt: until}
	}
	return release, nil
}

// take counts patience from the latest turn, so that of many requests to a host
// that hangs, only the first wait to find that out.
func (h *host) take(ctx context.Context, patience time.Duration) error {
	select {
	case h.turns <- struct{}{}:
	default:
		if patience > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadlineCause(ctx, h.began.Load().Add(patience), ErrBusy)
			defer cancel()
		}
		select {
		case h.turns <- struct{}{}:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	h.began.Store(new(time.Now()))
	return nil
}

func (hs *hosts) join(name string) *host {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h := hs.active[name]
	if h == nil {
		h = &host{turns: make(chan struct{}, turnsPerHost)}
		h.began.Store(new(time.Now()))
		hs.active[name] = h
	}
	h.users++
	return h
}

func (hs *hosts) leave(name string, h *host) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if h.users--; h.users == 0 {
		delete(hs.active, name)
	}
}

func (hs *hosts) pause(name string, until time.Time) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if until.After(hs.paused[name]) {
		hs.paused[name] = until
	}
}

// pausedUntil returns the zero time if the host is not paused.
func (hs *hosts) pausedUntil(name string, now time.Time) time.Time {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if until := hs.paused[name]; until.After(now) {
		return until
	}
	delete(hs.paused, name)
	return time.Time{}
}
