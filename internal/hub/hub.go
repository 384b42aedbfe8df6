// Package hub is the WebSub hub of Sheaf's own portals. It takes requests to
// subscribe, confirms them, and sends a feed to its subscribers when it changes.
// Each step is a job in the store's queue:
//
//	a request         -> HubRequest: the subscriber confirms, and gets a lease
//	a portal's commit -> PortalChange: each feed that now differs is a new edition
//	an edition        -> HubDelivery, for each subscriber
//
// It never fetches a topic, and takes no pings: the store knows what has changed.
package hub

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/portal"
	"github.com/sheaf-feeds/sheaf/internal/queue"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// A Hub serves every portal of one store.
type Hub struct {
	store   *store.Store
	client  *fetch.Client
	portals *portal.Directory
}

// New returns a Hub. Callbacks are reached through client, and so through its guard.
func New(s *store.Store, client *fetch.Client, portals *portal.Directory) *Hub {
	return &Hub{s, client, portals}
}

// A Render returns what a visitor to one of a portal's feeds would get.
type Render func(ctx context.Context, p *portal.Portal, topic string) (store.Edition, error)

// Workers returns those that do the hub's jobs.
func (h *Hub) Workers(render Render, log *slog.Logger) []queue.Worker {
	return []queue.Worker{
		queue.Handle(128, verifier{h, log}.verify), // more than one visitor can tie up with callbacks that hang
		queue.Handle(4, (&editor{Hub: h, render: render}).revise),
		queue.Handle(deliveriesAtOnce, (&courier{Hub: h, log: log}).deliver),
	}
}

func digestOf(e store.Edition) string {
	sum := sha256.Sum256(e.Body)
	return hex.EncodeToString(sum[:16])
}
