// Package site is what every part of the web server shares: where it is, who is
// asking, and how an error becomes a status.
package site

import (
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/push"
)

// A Site is one server as its visitors see it.
type Site struct {
	App *app.App
	Log *slog.Logger
	// Harvester, if set, is the one whose work the metrics report.
	Harvester *harvest.Harvester
	// Listener, if set, takes pings and what relays send.
	Listener *push.Listener
	// Public, if set, is the address at which others reach the server.
	Public *url.URL
	// Proxies may say for whom they ask. Loopback always may.
	Proxies []netip.Prefix
}

// Path returns the address of one of the server's paths, for a link or a
// redirect. Handlers see paths without the sub-path that this adds.
func (s *Site) Path(path string) string {
	if s.Public == nil {
		return path
	}
	return strings.TrimRight(s.Public.EscapedPath(), "/") + path
}

// URL is [Site.Path] with a scheme and a host.
func (s *Site) URL(r *http.Request, path string) string {
	if s.Public != nil {
		return s.Public.Scheme + "://" + s.Public.Host + s.Path(path)
	}
	if s.secure(r) {
		return "https://" + r.Host + path
	}
	return "http://" + r.Host + path
}

// secure reports whether the visitor came by HTTPS, which a proxy provides.
func (s *Site) secure(r *http.Request) bool {
	if s.Public != nil && s.Public.Scheme == "https" {
		return true
	}
	return s.isProxy(peer(r)) && r.Header.Get("X-Forwarded-Proto") == "https"
}

// Client returns who is asking. Each proxy adds its own peer to the end of
// X-Forwarded-For; what comes before the first stranger may be invented.
func (s *Site) Client(r *http.Request) app.Client {
	address := peer(r)
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		forwarded, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !s.isProxy(address) {
			break
		}
		address = forwarded.Unmap().WithZone("")
	}
	return app.Client{Address: address, Agent: r.UserAgent()}
}

func peer(r *http.Request) netip.Addr {
	remote, _ := netip.ParseAddrPort(r.RemoteAddr) // the server sets it
	return remote.Addr().Unmap().WithZone("")
}

func (s *Site) isProxy(address netip.Addr) bool {
	return address.IsLoopback() || slices.ContainsFunc(s.Proxies, func(p netip.Prefix) bool { return p.Contains(address) })
}

// SameOrigin returns the guard against changes that another site's page asks for.
func (s *Site) SameOrigin() *http.CrossOriginProtection {
	guard := http.NewCrossOriginProtection()
	if s.Public != nil {
		// A proxy may not pass on the Host with which Origin is compared.
		_ = guard.AddTrustedOrigin(s.Public.Scheme + "://" + s.Public.Host) // which is well formed
	}
	return guard
}
