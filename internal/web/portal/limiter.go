package portal

import (
	"maps"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// Each visitor's allowance, in the costs of requests.
const (
	burst      = 300
	eachSecond = 20
	// maxVisitors bounds the allowances that are remembered.
	maxVisitors = 100_000
)

type limiter struct {
	now func() time.Time

	mu       sync.Mutex
	visitors map[netip.Addr]*rate.Limiter
	sweptAt  time.Time
}

func newLimiter(now func() time.Time) *limiter {
	return &limiter{now: now, visitors: map[netip.Addr]*rate.Limiter{}}
}

func (l *limiter) admit(address netip.Addr, cost int) error {
	if address.Is6() { // one household has a whole /64
		address = netip.PrefixFrom(address, 64).Masked().Addr()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now()
	if now.Sub(l.sweptAt) > time.Minute {
		maps.DeleteFunc(l.visitors, func(_ netip.Addr, allowance *rate.Limiter) bool { return allowance.TokensAt(now) >= burst })
		l.sweptAt = now
	}
	if l.visitors[address] == nil {
		if len(l.visitors) >= maxVisitors {
			clear(l.visitors)
		}
		l.visitors[address] = rate.NewLimiter(eachSecond, burst)
	}
	if !l.visitors[address].AllowN(now, cost) {
		return fault.Throttled.Errorf("too many requests; try again in a few seconds")
	}
	return nil
}
