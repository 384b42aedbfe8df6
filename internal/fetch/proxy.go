package fetch

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/proxy"
)

// errNoTunnel says that a host has passed the guard, and is to be asked for
// through the HTTP proxy in the ordinary way.
var errNoTunnel = errors.New("the proxy opens no tunnel")

// through has a proxy connect to the address that was checked. The transport
// would give it the name, which may have another address by then.
func (g *guard) through(via *url.URL, direct *net.Dialer) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (conn net.Conn, err error) {
		ctx, cancel := context.WithTimeout(ctx, direct.Timeout)
		defer cancel()
		target := url.URL{Host: address}
		addrs, err := g.resolve(ctx, target.Hostname())
		if err != nil {
			return nil, err
		}
		connect := tunnel{via, direct}.dial
		if strings.HasPrefix(via.Scheme, "socks") {
			socks, err := proxy.FromURL(via, direct)
			if err != nil {
				return nil, err
			}
			connect = socks.(proxy.ContextDialer).DialContext
		} else if _, err := netip.ParseAddr(target.Hostname()); err == nil {
			return nil, errNoTunnel // a number cannot change
		}
		for _, addr := range addrs {
			conn, err = connect(ctx, network, net.JoinHostPort(addr.Unmap().String(), target.Port()))
			if err == nil || errors.Is(err, errNoTunnel) {
				break
			}
		}
		return conn, err
	}
}

// resolve returns a host's addresses, for a proxy that does the dialling. All must be permitted.
func (g *guard) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	addrs, err := g.lookUp(ctx, "ip", asciiName(host))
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

// A tunnel connects through an HTTP proxy. Plain HTTP needs one too, since a
// proxy that is asked for an address in place of a name replaces the Host
// header with it (RFC 9112, 3.2.2).
type tunnel struct {
	proxy  *url.URL
	direct *net.Dialer
}

func (t tunnel) dial(ctx context.Context, network, address string) (net.Conn, error) {
	reach := t.direct.DialContext
	if t.proxy.Scheme == "https" {
		reach = (&tls.Dialer{NetDialer: t.direct}).DialContext
	}
	conn, err := reach(ctx, network, net.JoinHostPort(t.proxy.Hostname(), cmp.Or(t.proxy.Port(), usualPort(t.proxy))))
	if err != nil {
		return nil, &net.OpError{Op: "proxyconnect", Net: network, Err: err} // as the transport has it
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := t.open(conn, address); err != nil {
		conn.Close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return conn, nil
}

func (t tunnel) open(conn net.Conn, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user := t.proxy.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	// The buffer takes nothing of the host's, which speaks second.
	answer, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // the body is the connection
	if err != nil {
		return err
	}
	switch answer.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusForbidden, http.StatusMethodNotAllowed, http.StatusNotImplemented:
		return errNoTunnel // by its own rules, which then apply to the name
	}
	return fmt.Errorf("the proxy answered %s", answer.Status)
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
