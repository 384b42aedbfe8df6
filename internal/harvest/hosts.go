package harvest

import (
	"sync"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	// workersPerHost matches the requests that the client allows a host at a
	// time, so that a slow host ties up no more workers than that.
	workersPerHost = 2
	// leasesPerHost is how many of a host's sources a node takes at a time.
	leasesPerHost = 16
)

// hosts queues the leased sources of each host for its workers.
type hosts struct {
	mu      sync.Mutex
	queues  map[string]*queue
	workers int
}

type queue struct {
	leases  []*store.Lease
	workers int
}

// push queues a lease, and reports whether the caller must start a worker for its host.
func (hs *hosts) push(host string, lease *store.Lease) bool {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	q := hs.queues[host]
	if q == nil {
		q = new(queue)
		hs.queues[host] = q
	}
	q.leases = append(q.leases, lease)
	if q.workers == workersPerHost {
		return false
	}
	q.workers++
	hs.workers++
	return true
}

// pop returns a worker's next lease, or nil, after which the worker must end.
func (hs *hosts) pop(host string) *store.Lease {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	q := hs.queues[host]
	if len(q.leases) > 0 {
		lease := q.leases[0]
		q.leases = q.leases[1:]
		return lease
	}
	hs.workers--
	if q.workers--; q.workers == 0 {
		delete(hs.queues, host)
	}
	return nil
}

// clear empties a host's queue, and returns what was in it.
func (hs *hosts) clear(host string) (leases []*store.Lease) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if q := hs.queues[host]; q != nil {
		leases, q.leases = q.leases, nil
	}
	return leases
}

func (hs *hosts) running() int {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	return hs.workers
}
