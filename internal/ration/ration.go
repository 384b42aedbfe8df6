// Package ration bounds how often each of many parties may do something.
package ration

import (
	"maps"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// maxParties bounds the allowances that are remembered.
const maxParties = 100_000

// A Ration is an allowance for each party. It is safe for concurrent use.
type Ration[K comparable] struct {
	burst  int
	refill time.Duration
	now    func() time.Time

	mu      sync.Mutex
	parties map[K]*rate.Limiter
	sweptAt time.Time
}

// New returns a ration in which each party starts with burst, and regains one at each refill.
func New[K comparable](burst int, refill time.Duration, now func() time.Time) *Ration[K] {
	return &Ration[K]{burst: burst, refill: refill, now: now, parties: map[K]*rate.Limiter{}}
}

// Take reports whether a party can afford a cost, and if so charges it.
func (r *Ration[K]) Take(party K, cost int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := r.now()
	if now.Sub(r.sweptAt) > time.Minute {
		maps.DeleteFunc(r.parties, func(_ K, allowance *rate.Limiter) bool { return allowance.TokensAt(now) >= float64(r.burst) })
		r.sweptAt = now
	}
	if r.parties[party] == nil {
		if len(r.parties) >= maxParties {
			clear(r.parties)
		}
		r.parties[party] = rate.NewLimiter(rate.Every(r.refill), r.burst)
	}
	return r.parties[party].AllowN(now, cost)
}

// Household returns the party that a visitor's address belongs to. In IPv6 that has a whole /64.
func Household(address netip.Addr) netip.Addr {
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().Addr()
	}
	return address
}
