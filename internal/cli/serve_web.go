package cli

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/web"
	"github.com/sheaf-feeds/sheaf/internal/web/portal"
	website "github.com/sheaf-feeds/sheaf/internal/web/site"
)

// webFlags are those of serve that only its web side needs.
type webFlags struct {
	TrustProxy []netRange `env:"SHEAF_TRUST_PROXY" placeholder:"CIDR" help:"Reverse proxy whose X-Forwarded-For is believed, besides loopback."`
	LogFormat  string     `env:"SHEAF_LOG_FORMAT" enum:"text,json" default:"text" help:"text or json."`
}

func (c *serveCmd) newLog(con *console) *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(con.err, options))
	}
	return slog.New(slog.NewTextHandler(con.err, options))
}

// firstAccount returns the operator's account, which the environment may set up.
func firstAccount(ctx context.Context, a *app.App) (*app.User, error) {
	// A file of variables or secrets may leave its line end on, which nobody could type.
	password := strings.TrimRight(os.Getenv("SHEAF_ADMIN_PASSWORD"), "\r\n")
	operator, err := a.SetUp(ctx, os.Getenv("SHEAF_ADMIN_USER"), password)
	if err != nil {
		return nil, fmt.Errorf("setting up the first account: %w", err)
	}
	return operator, nil
}

func (c *serveCmd) newSite(a *app.App, harvester *harvest.Harvester, log *slog.Logger) *website.Site {
	s := &website.Site{App: a, Log: log, Harvester: harvester}
	if isSet(c.PublicURL) {
		s.Public = c.PublicURL
	}
	for _, r := range c.TrustProxy {
		s.Proxies = append(s.Proxies, netip.Prefix(r))
	}
	return s
}

// welcome says where the server is and, while the operator has no password,
// how to get in. The link is a result and not a log line, as it is a secret.
func (c *serveCmd) welcome(ctx context.Context, con *console, log *slog.Logger, listener net.Listener, operator *app.User) error {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	base := "http://" + address.String()
	log.Info("listening", "url", base)
	if isSet(c.PublicURL) {
		base = strings.TrimRight(c.PublicURL.String(), "/")
	}
	if c.Portal != "" {
		log.Info("published", "portal", base+portal.Prefix+c.Portal+"/")
	}
	if operator.PasswordHash != "" {
		return nil
	}
	token, err := operator.AddLink(ctx)
	if err == nil {
		_, err = fmt.Fprintf(con.out, "Sign in as %s with this link, which works once:\n\n    %s\n\n", operator.Name, web.SignInLink(base, token))
	}
	return err
}
