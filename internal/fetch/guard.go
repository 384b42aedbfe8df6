package fetch

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

// A guard is the rule on which addresses strangers may make Sheaf contact.
type guard struct {
	public  *ssrf.Guardian
	allowed []netip.Prefix
	lookUp  func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

func newGuard(allowed []netip.Prefix) guard {
	return guard{ssrf.New(), allowed, net.DefaultResolver.LookupNetIP}
}

// permits reports whether addr is public or in an allowed range. An IPv4
// address written as IPv6, mapped or through NAT64, is judged as itself.
func (g *guard) permits(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	if ssrf.IPv6NAT64Prefix.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	return addr.IsValid() && g.public.SafeAddr(addr) == nil ||
		slices.ContainsFunc(g.allowed, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// control runs once a name is resolved, so a name cannot change its address
// between the check and the connection.
func (g *guard) control(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !g.permits(to.Addr()) {
		return ErrPrivate
	}
	return nil
}

// loopbackOnly returns what an offline client dials in place of a host and
// port. It knows "localhost" without looking it up.
func loopbackOnly(address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrBadURL, err)
	}
	if strings.EqualFold(host, "localhost") {
		return net.JoinHostPort("127.0.0.1", port), nil
	}
	if addr, err := netip.ParseAddr(host); err != nil || !addr.IsLoopback() {
		return "", ErrOffline
	}
	return address, nil
}

func (c *Client) newTransport(guarded bool) *http.Transport {
	// A dial outlives the request that began it, so it has time-outs of its own.
	dialer := &net.Dialer{Timeout: c.opts.Timeout}
	t := &http.Transport{
		DialContext:            dialer.DialContext,
		TLSHandshakeTimeout:    c.opts.Timeout,
		ForceAttemptHTTP2:      true,
		DisableCompression:     true,
		MaxIdleConns:           512,
		MaxIdleConnsPerHost:    turnsPerHost,
		IdleConnTimeout:        time.Minute,
		MaxResponseHeaderBytes: 256 << 10,
		// A request that times out does not end an HTTP/2 connection, so one that died silently would get every later one.
		HTTP2: &http.HTTP2Config{SendPingTimeout: c.opts.Timeout, PingTimeout: c.opts.Timeout},
	}
	switch proxy := c.opts.Proxy; {
	case proxy != nil && guarded:
		t.DialContext = c.guard.through(proxy, dialer)
	case proxy != nil:
		t.Proxy = http.ProxyURL(proxy)
	case guarded:
		dialer.Control = c.guard.control
	case c.opts.Unguarded && !c.opts.Offline:
		t.Proxy = http.ProxyFromEnvironment
	}
	if c.opts.Offline {
		t.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			address, err := loopbackOnly(address)
			if err != nil {
				return nil, err
			}
			return dialer.DialContext(ctx, network, address)
		}
	}
	return t
}
