package harvest

import (
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

// held is a node's leases, from when they are taken until their result is stored.
type held struct {
	mu sync.Mutex
	// ends has the time until which each is certainly this node's.
	ends map[*store.Lease]time.Time
	// freed receives when some have been dropped.
	freed chan struct{}
}

func newHeld() *held { return &held{ends: map[*store.Lease]time.Time{}, freed: make(chan struct{}, 1)} }

func (h *held) add(leases []*store.Lease, ends time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, lease := range leases {
		h.ends[lease] = ends
	}
}

// extend notes a renewal, which may have come too late for some.
func (h *held) extend(until time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	for lease, ends := range h.ends {
		if ends.After(now) && until.After(ends) {
			h.ends[lease] = until
		}
	}
}

func (h *held) lapsed(lease *store.Lease) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Now().After(h.ends[lease])
}

// drop stops renewing leases.
func (h *held) drop(leases ...*store.Lease) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, lease := range leases {
		delete(h.ends, lease)
	}
	nudge(h.freed)
}

func (h *held) sources() (ids []int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for lease := range h.ends {
		ids = append(ids, lease.ID)
	}
	return ids
}
