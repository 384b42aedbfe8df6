// Package webtest runs a whole server on loopback for a test.
package webtest

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/push"
	"github.com/sheaf-feeds/sheaf/internal/queue"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// Password is that of every account made by [Server.Account].
const Password = "sheaves of wheat"

// passwordHash is its hash at the lowest cost, which keeps tests quick.
const passwordHash = "$2a$04$V9GehtPrxjq2DZoOhvSgUulQ8o92U2v/oSS6/l51AvhbG68Y3CHw6"

// A Server runs until its test ends. It can reach nothing but loopback.
type Server struct {
	// URL has no final slash.
	URL   string
	Store *store.Store
	App   *app.App

	site      *site.Site
	harvester *harvest.Harvester
	transport http.RoundTripper
}

// Start serves an empty store. Each option may change the site first.
func Start(tb testing.TB, config store.Config, options ...func(*site.Site)) *Server {
	tb.Helper()
	db := storetest.Open(tb, config)
	client := fetch.New(fetch.Options{Offline: true, AllowNets: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}, Now: config.Now})
	tb.Cleanup(client.Close)
	log := slog.New(slog.NewTextHandler(tb.Output(), &slog.HandlerOptions{Level: slog.LevelError}))
	s := &Server{Store: db, App: app.New(db, client), harvester: harvest.New(db, client, harvest.Config{Log: log})}
	served := &site.Site{App: s.App, Log: log, Harvester: s.harvester}
	server := httptest.NewUnstartedServer(nil)
	for _, set := range options {
		set(served)
	}
	if served.Public != nil && served.Public.Host == "" {
		served.Public.Host = server.Listener.Addr().String()
	}
	served.Listener = push.New(db, client, s.harvester, served.Public, log)
	server.Config.Handler = web.New(served)
	server.Start()
	tb.Cleanup(server.Close)
	s.URL, s.site, s.transport = server.URL, served, server.Client().Transport
	return s
}

// Public is the option that makes a server's own address its public one, at which hubs can reach it.
func Public(s *site.Site) { s.Public = &url.URL{Scheme: "http"} }

// Account adds an account. It is an administrator if its name is "admin".
func (s *Server) Account(tb testing.TB, name string) *app.User {
	tb.Helper()
	account, err := s.Store.CreateAccount(tb.Context(), store.Account{Name: name, PasswordHash: passwordHash, Admin: name == "admin"})
	if err != nil {
		tb.Fatal(err)
	}
	return s.App.As(account)
}

// Harvest starts fetching what is subscribed to, and listening for its changes.
func (s *Server) Harvest(tb testing.TB) {
	background(tb, s.harvester.Run)
	background(tb, s.site.Listener.Run)
}

// Work starts doing jobs, with retries that begin after firstRetry. Each option may change more.
func (s *Server) Work(tb testing.TB, firstRetry time.Duration, options ...func(*queue.Config)) (stop func()) {
	config := queue.Config{Workers: web.Workers(s.site), Log: s.site.Log, FirstRetry: firstRetry}
	for _, set := range options {
		set(&config)
	}
	return background(tb, func(ctx context.Context) { s.Store.Work(ctx, config) })
}

// background runs work until it is stopped or the test ends.
func background(tb testing.TB, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(tb.Context())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	tb.Cleanup(stop)
	return stop
}
