package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/push"
	"github.com/sheaf-feeds/sheaf/internal/queue"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/web"
)

type serveCmd struct {
	Sources []string `arg:"" optional:"" name:"source" help:"Feeds and sites for the first account to follow: URLs, files and folders."`
	storeFlags
	Listen     string        `env:"SHEAF_LISTEN" default:"127.0.0.1:8080" placeholder:"ADDR" help:"Address to listen on (default: ${default})."`
	PublicURL  *url.URL      `env:"SHEAF_PUBLIC_URL" placeholder:"URL" help:"Address at which others reach this server, which lets hubs push feeds to it."`
	AllowNet   []netRange    `env:"SHEAF_ALLOW_NET" placeholder:"CIDR" help:"Private range that subscriptions may reach."`
	Offline    bool          `env:"SHEAF_OFFLINE" help:"Look up no name and contact nothing beyond loopback."`
	Archive    bool          `env:"SHEAF_ARCHIVE" help:"Also gather the older entries of the sources named here."`
	Portal     string        `env:"SHEAF_PORTAL" placeholder:"NAME" help:"Publish the sources named here at /p/NAME/."`
	Proxy      *url.URL      `env:"SHEAF_PROXY" placeholder:"URL" help:"HTTP or SOCKS5 proxy for all fetching."`
	RetainDays uint16        `env:"SHEAF_RETAIN_DAYS" placeholder:"N" help:"Remove unstarred entries that have left their feed, N days after they arrived (default: keep everything)."`
	Workers    uint16        `env:"SHEAF_WORKERS" placeholder:"N" help:"Sources to fetch at a time (default: 64)."`
	Lease      time.Duration `env:"SHEAF_LEASE" default:"15s" placeholder:"TIME" help:"How long a node that has died keeps its sources (default: ${default})."`
	Language   string        `env:"SHEAF_LANGUAGE" placeholder:"TAG" help:"Language of entries that declare none, for search (default: en)."`
	LogLevel   slog.Level    `env:"SHEAF_LOG_LEVEL" default:"info" placeholder:"LEVEL" help:"debug, info, warn or error."`
	webFlags
}

// A netRange is a range of addresses, or a single one.
type netRange netip.Prefix

func (r *netRange) UnmarshalText(text []byte) error {
	spelled := strings.TrimSpace(string(text))
	if addr, err := netip.ParseAddr(spelled); err == nil {
		*r = netRange(netip.PrefixFrom(addr, addr.BitLen()))
		return nil
	}
	prefix, err := netip.ParsePrefix(spelled)
	if err != nil {
		return fmt.Errorf("%q is not a range like 192.168.1.0/24", spelled)
	}
	*r = netRange(prefix)
	return nil
}

// Validate is called by the flag parser.
func (c *serveCmd) Validate() error {
	if isSet(c.PublicURL) && !fetch.IsURL(c.PublicURL.String()) {
		return errors.New("--public-url must begin with http:// or https://")
	}
	if isSet(c.Proxy) && !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, c.Proxy.Scheme) {
		return errors.New("--proxy must begin with http://, https:// or socks5://")
	}
	if c.Lease < time.Second {
		return errors.New("--lease must be at least 1s")
	}
	return store.CheckPortalName(c.Portal)
}

// isSet is false of an empty variable too.
func isSet(u *url.URL) bool { return u != nil && *u != url.URL{} }

func (c *serveCmd) Run(ctx context.Context, con *console) error {
	log := c.newLog(con)
	plans, err := sourcePlans(con, c.Sources, store.Reach{Archive: c.Archive})
	if err != nil {
		return err
	}
	db, err := c.open(ctx, func(config *store.Config) { config.Serving, config.Language = true, c.Language })
	if err != nil {
		return err
	}
	defer db.Close()
	tightenCollector(db.CommitSize())
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()

	client := c.newClient()
	defer client.Close()
	a := app.New(db, client)
	operator, err := firstAccount(ctx, a)
	if err != nil {
		return err
	}
	followed, err := operator.Follow(ctx, plans)
	if err == nil && c.Portal != "" {
		err = operator.PublishAs(ctx, c.Portal, followed)
	}
	if err != nil {
		return err
	}

	harvester := harvest.New(db, client, harvest.Config{Workers: int(c.Workers), Retain: time.Duration(c.RetainDays) * 24 * time.Hour, Term: c.Lease, Log: log})
	served := c.newSite(a, harvester, log)
	served.Listener = push.New(db, client, harvester, served.Public, log)
	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()
	background.Go(func() { harvester.Run(ctx) })
	background.Go(func() { served.Listener.Run(ctx) })
	background.Go(func() { db.Work(ctx, queue.Config{Workers: web.Workers(served), Log: log}) })

	if err := c.welcome(ctx, con, log, listener, operator); err != nil {
		return err
	}
	return web.Serve(ctx, listener, web.New(served), log)
}

func (c *serveCmd) newClient() *fetch.Client {
	options := fetch.Options{Offline: c.Offline}
	for _, r := range c.AllowNet {
		options.AllowNets = append(options.AllowNets, netip.Prefix(r))
	}
	if isSet(c.Proxy) {
		options.Proxy = c.Proxy
	}
	return fetch.New(options)
}
