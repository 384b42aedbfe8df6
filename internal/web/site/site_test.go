package site_test

import (
	"net/http"
	"net/netip"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

func TestClientIsBelievedOnlyFromProxies(t *testing.T) {
	s := &site.Site{Proxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}
	for _, tt := range []struct{ name, peer, forwarded, want string }{
		{"direct", "192.0.2.1:1", "", "192.0.2.1"},
		{"a stranger's claim", "192.0.2.1:1", "198.51.100.1", "192.0.2.1"},
		{"through two proxies", "[::1]:1", "203.0.113.9, 198.51.100.1, 10.0.0.2", "198.51.100.1"},
		{"a proxy that says nothing", "10.0.0.2:1", "", "10.0.0.2"},
		{"nonsense", "127.0.0.1:1", "198.51.100.1, unknown", "127.0.0.1"},
	} {
		r := &http.Request{RemoteAddr: tt.peer, Header: http.Header{"X-Forwarded-For": {tt.forwarded}}}
		if got := s.Client(r).Address.String(); got != tt.want {
			t.Errorf("%s: %s, want %s", tt.name, got, tt.want)
		}
	}
}
