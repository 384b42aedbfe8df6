package fetch

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/proxy"
)

// resolve returns a host's addresses, for a proxy that does the dialling. All must be permitted.
func (g guard) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", asciiName(host))
	if slices.ContainsFunc(addrs, func(addr netip.Addr) bool { return !g.permits(addr) }) {
		return nil, ErrPrivate
	}
	return addrs, err
}

// asciiName spells a host as the transport sends it.
func asciiName(host string) string {
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

// via checks a request's host before handing it to an HTTP proxy. That must be
// given the name, which it looks up again.
func (g guard) via(through *url.URL) func(*http.Request) (*url.URL, error) {
	return func(r *http.Request) (*url.URL, error) {
		_, err := g.resolve(r.Context(), r.URL.Hostname())
		return through, err
	}
}

// throughSOCKS gives a SOCKS proxy the address that was checked. The transport
// would give it the name, which may have another address by then.
func (g guard) throughSOCKS(through *url.URL, direct *net.Dialer) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (conn net.Conn, err error) {
		ctx, cancel := context.WithTimeout(ctx, direct.Timeout)
		defer cancel()
		target := url.URL{Host: address}
		addrs, err := g.resolve(ctx, target.Hostname())
		if err != nil {
			return nil, err
		}
		socks, err := proxy.FromURL(through, direct)
		if err != nil {
			return nil, err
		}
		for _, addr := range addrs {
			if conn, err = socks.(proxy.ContextDialer).DialContext(ctx, network, net.JoinHostPort(addr.Unmap().String(), target.Port())); err == nil {
				break
			}
		}
		return conn, err
	}
}

// isProxyDown reports whether err is a failure to connect to a proxy.
func isProxyDown(err error) bool {
	outer, ok := errors.AsType[*net.OpError](err)
	if !ok {
		return false
	}
	inner, ok := errors.AsType[*net.OpError](outer.Err)
	return outer.Op == "proxyconnect" || strings.HasPrefix(outer.Op, "socks") && ok && inner.Op == "dial"
}
