package fetch

import (
	"context"
	"net/http"
	"sync"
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
	users int // requests that hold a turn or wait for one
}

// acquire waits for a turn at a host. It fails if the host has asked for a pause.
func (hs *hosts) acquire(ctx context.Context, name string, patience time.Duration, now func() time.Time) (release func(), err error) {
	if patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, patience, ErrBusy)
		defer cancel()
	}
	h := hs.join(name)
	select {
	case h.turns <- struct{}{}:
	case <-ctx.Done():
		hs.leave(name, h)
		return nil, context.Cause(ctx)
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

func (hs *hosts) join(name string) *host {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h := hs.active[name]
	if h == nil {
		h = &host{turns: make(chan struct{}, turnsPerHost)}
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
