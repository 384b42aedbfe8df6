package hub

import (
	"sync"
	"time"
)

const (
	// A laggard is a subscriber whose last delivery took longer than lag.
	lag = 3 * time.Second
	// laggardsAtOnce leaves most workers to the others.
	laggardsAtOnce = deliveriesAtOnce / 4
	// keptLaggards bounds the memory of those whose leases have ended.
	keptLaggards = 100_000
)

// laggards keeps subscribers that hang from holding every worker. The zero value is ready.
type laggards struct {
	mu      sync.Mutex
	known   map[int64]bool
	running int
}

// admit reports whether a delivery to a subscriber may begin now.
func (l *laggards) admit(subscriber int64) (done func(), ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case !l.known[subscriber]:
		return func() {}, true
	case l.running == laggardsAtOnce:
		return nil, false
	}
	l.running++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.running--
	}, true
}

// note takes how long a delivery took.
func (l *laggards) note(subscriber int64, took time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if took <= lag {
		delete(l.known, subscriber)
		return
	}
	if l.known == nil || len(l.known) == keptLaggards {
		l.known = map[int64]bool{}
	}
	l.known[subscriber] = true
}
