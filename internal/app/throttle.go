package app

import (
	"net/netip"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/ration"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// allowances are those that a guess at a name's password draws on. One address
// runs out long before the name does, so it cannot lock the account's owner out.
func allowances(name string, address netip.Addr) []store.Allowance {
	address = ration.Household(address)
	name = signature("sheaf guess", name) // people type passwords there too
	return []store.Allowance{
		{Key: name + " " + address.String(), Burst: 10, Interval: time.Minute},
		{Key: name, Burst: 100, Interval: 10 * time.Second},
		{Key: address.String(), Burst: 100, Interval: 10 * time.Second},
	}
}

// orThrottled turns the refusal of an allowance into an error.
func orThrottled(allowed bool, err error) error {
	if err == nil && !allowed {
		return fault.Throttled.Errorf("too many wrong passwords; try again in a minute")
	}
	return err
}
