// Package app is what an account can do, each thing written once. The reader
// and the APIs are translations onto it. Errors that a user should see have a
// kind from package fault.
package app

import (
	"context"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/hub"
	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// An App serves every account of one store.
type App struct {
	// Portals is what accounts have made public.
	Portals *portal.Directory
	// Hub sends their feeds to subscribers.
	Hub *hub.Hub

	store     *store.Store
	client    *fetch.Client
	passwords *passwords
}

// New returns an App. Its client must be the harvester's, so that manners hold across both.
func New(s *store.Store, client *fetch.Client) *App {
	portals := portal.NewDirectory(s, client)
	return &App{Portals: portals, Hub: hub.New(s, client, portals), store: s, client: client, passwords: newPasswords(s)}
}

// Now returns the time by the store's clock.
func (a *App) Now() time.Time { return a.store.Now() }

// Ping reports whether the database answers.
func (a *App) Ping(ctx context.Context) error { return a.store.Ping(ctx) }

// A User is an account at work. What needs only the store, such as folders,
// lists, marks and counts, is done by its Library.
type User struct {
	store.Account
	*store.Library
	// SessionID is the session through which it acts, if any.
	SessionID int64
	app       *App
}

// As acts for an account that the caller has authenticated.
func (a *App) As(account store.Account) *User {
	return &User{Account: account, Library: a.store.Library(account.ID), app: a}
}

// Together is [store.Library.Together] for a user. Fn must fetch nothing.
func (u *User) Together(ctx context.Context, fn func(*User) error) error {
	return u.Library.Together(ctx, func(l *store.Library) error {
		within := *u
		within.Library = l
		return fn(&within)
	})
}
