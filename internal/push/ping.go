package push

import (
	"context"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

const (
	// maxWaiting is how many pings may wait to be matched.
	maxWaiting = 1000
	// maxAddress is the most bytes in an address that a ping names.
	maxAddress = 2048
)

// A ping says that the documents or the sites at some addresses have changed.
type ping struct {
	addresses []string
	// host, if set, is an address whose whole host the sender has proved to be its own.
	host string
}

// Addresses returns those of a ping's values that are web addresses. If there
// is none, the last may be one as people type it.
func Addresses(values []string) (addresses []string, err error) {
	for i, value := range values {
		if value = strings.TrimSpace(value); i == len(values)-1 && addresses == nil {
			value = fetch.Complete(value)
		}
		if _, err := fetch.ParseURL(value); err == nil && len(value) <= maxAddress {
			addresses = append(addresses, value)
		}
	}
	if addresses == nil {
		return nil, fault.Invalid.Errorf("a ping needs the web address of a site or a feed, of at most %d bytes", maxAddress)
	}
	return addresses, nil
}

// Ping has the sources fetched whose address, or whose site's, is one of these.
// It returns before it looks for them, so that not even its speed tells whether
// there are any.
func (l *Listener) Ping(addresses []string) error { return l.queue(ping{addresses: addresses}) }

func (l *Listener) queue(p ping) error {
	select {
	case l.pings <- p:
		return nil
	default:
		return fault.Throttled.Errorf("too many pings are waiting; try again in a minute")
	}
}

// noteWaiting is notePings for any that wait.
func (l *Listener) noteWaiting(ctx context.Context) {
	if len(l.pings) > 0 {
		l.notePings(ctx, <-l.pings)
	}
}

// notePings matches a ping, and those that wait behind it, to sources.
func (l *Listener) notePings(ctx context.Context, first ping) {
	pings := []ping{first}
	for range len(l.pings) {
		pings = append(pings, <-l.pings)
	}
	var addresses, hosts []string
	for _, p := range pings {
		addresses, hosts = append(addresses, p.addresses...), append(hosts, p.host)
	}
	var sources []int64
	match := func(find func(context.Context, string) ([]int64, error), all []string) {
		slices.Sort(all)
		for _, address := range slices.Compact(all) {
			found, err := find(ctx, address)
			if l.report(ctx, "matching pings", err); err != nil {
				return
			}
			sources = append(sources, found...)
		}
	}
	match(l.store.SourcesAt, addresses)
	match(l.store.SourcesBeside, hosts)
	l.report(ctx, "noting pings", l.store.NotePings(ctx, sources))
}
