package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"
)

func TestAddressRule(t *testing.T) {
	g := newGuard([]netip.Prefix{netip.MustParsePrefix("10.1.0.0/16")})
	for want, addresses := range map[bool]string{
		true: "93.184.215.14 2606:2800::1 ::ffff:93.184.215.14 64:ff9b::5db8:d70e 10.1.2.3 ::ffff:10.1.2.3",
		false: "127.0.0.1 0.0.0.0 10.2.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255 " +
			":: ::1 fe80::1%eth0 fd00::1 ::ffff:127.0.0.1 64:ff9b::7f00:1 2002:7f00:1::",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if g.permits(netip.MustParseAddr(address)) != want {
				t.Errorf("permits(%s) = %t", address, !want)
			}
		}
	}
}

func TestOfflineRule(t *testing.T) {
	for address, want := range map[string]string{
		"LocalHost:80": "127.0.0.1:80", "127.0.0.9:80": "127.0.0.9:80", "[::1]:80": "[::1]:80",
		"example.org:80": "", "192.0.2.1:80": "",
	} {
		if got, err := loopbackOnly(address); got != want || errors.Is(err, ErrOffline) != (want == "") {
			t.Errorf("loopbackOnly(%q) = %q, %v", address, got, err)
		}
	}
}

func TestGuardOnLoopback(t *testing.T) {
	own := serve(t, redirector)
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the guard let a request through") })
	for _, opts := range []Options{{}, {Offline: true}} {
		c := New(opts)
		if _, err := read(c.Do(t.Context(), Request{URL: own + "/302?to=/feed", Trust: own + "/feed"})); err != nil {
			t.Errorf("the operator's own source: %v", err)
		}
		for name, req := range map[string]Request{
			"by number":                        {URL: other},
			"by name":                          {URL: strings.Replace(other, "127.0.0.1", "localhost", 1)},
			"by a redirect to another port":    {URL: own + "/302?to=" + other, Trust: own},
			"on the operator's old connection": {URL: own},
		} {
			if _, err := c.Do(t.Context(), req); !errors.Is(err, ErrPrivate) {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestProxyIsGuardedToo(t *testing.T) {
	site := serve(t, redirector)
	proxy, _ := url.Parse(serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "proxied ", r.RequestURI) }))
	if _, err := New(Options{Proxy: proxy}).Get(t.Context(), site); !errors.Is(err, ErrPrivate) {
		t.Errorf("a private host through the proxy: %v", err)
	}
	open := New(Options{Proxy: proxy, AllowNets: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}})
	if got, err := read(open.Get(t.Context(), site+"/feed")); got != "proxied "+site+"/feed" {
		t.Errorf("got %q, %v", got, err)
	}
}
