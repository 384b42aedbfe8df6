package app

import (
	"maps"
	"net/netip"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
)

// A guess is who tries a password, and for which name. As a key of the
// throttle, a zero field stands for all.
type guess struct {
	name    string
	address netip.Addr
}

// An allowance grants some wrong guesses in a row, and then one each interval.
type allowance struct {
	key      guess
	burst    time.Duration
	interval time.Duration
}

// allowances are those that a guess draws on. One address runs out long before
// the name does, so it cannot lock the account's owner out.
func (g guess) allowances() [3]allowance {
	if g.address.Is6() { // one household has a whole /64
		g.address = netip.PrefixFrom(g.address, 64).Masked().Addr()
	}
	return [...]allowance{
		{g, 10, time.Minute},
		{guess{name: g.name}, 100, 10 * time.Second},
		{guess{address: g.address}, 100, 10 * time.Second},
	}
}

// A throttle limits wrong passwords. Unlike a rate.Limiter, it can take a charge back.
type throttle struct {
	now func() time.Time

	mu        sync.Mutex
	forgotten map[guess]time.Time // when each allowance will be whole again
	sweptAt   time.Time
}

func newThrottle(now func() time.Time) *throttle {
	return &throttle{now: now, forgotten: map[guess]time.Time{}}
}

// admit refuses a guess for which an allowance has run out, and otherwise charges it n times.
func (t *throttle) admit(g guess, n time.Duration) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.now()
	for _, a := range g.allowances() {
		if t.forgotten[a.key].After(now.Add((a.burst - 1) * a.interval)) {
			return fault.Throttled.Errorf("too many wrong passwords; try again in a minute")
		}
	}
	if n > 0 {
		t.charge(g, n, now)
	}
	return nil
}

// refund takes back the charge for a guess that was right.
func (t *throttle) refund(g guess) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.charge(g, -1, t.now())
}

func (t *throttle) charge(g guess, n time.Duration, now time.Time) {
	if now.Sub(t.sweptAt) > time.Minute {
		maps.DeleteFunc(t.forgotten, func(_ guess, at time.Time) bool { return at.Before(now) })
		t.sweptAt = now
	}
	for _, a := range g.allowances() {
		t.forgotten[a.key] = now.Add(max(t.forgotten[a.key].Sub(now), 0) + n*a.interval)
	}
}
