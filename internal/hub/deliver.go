package hub

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/notify"
	"github.com/sheaf-feeds/sheaf/internal/queue"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	// deliveriesAtOnce is high because a delivery mostly waits, and may for ten seconds.
	deliveriesAtOnce = 2000
	// keptEditions bounds the documents that a courier has in hand.
	keptEditions = 16
)

// A courier takes editions to subscribers.
type courier struct {
	*Hub
	log *slog.Logger
	// subscribers keeps an edition from overtaking the one before.
	subscribers gates
	laggards    laggards

	mu       sync.Mutex
	editions map[store.Topic]store.Edition
}

func (c *courier) deliver(ctx context.Context, d store.HubDelivery) error {
	leave, ok := c.subscribers.enter(d.Subscriber)
	if !ok {
		return queue.Later(fetch.CallbackTimeout)
	}
	defer leave()
	to, err := c.store.Recipient(ctx, d)
	if err != nil {
		return queue.UnlessGone(err)
	}
	edition, err := c.edition(ctx, to.Topic)
	if err != nil {
		return queue.UnlessGone(err)
	}
	done, ok := c.laggards.admit(d.Subscriber)
	if !ok {
		return queue.Later(time.Minute)
	}
	defer done()
	header := http.Header{"Link": {Links(to.URL)}}
	if len(to.Secret) > 0 {
		header.Set(notify.SignatureHeader, notify.Sign(string(to.Secret), edition.Body))
	}
	began := time.Now()
	err = c.client.Deliver(ctx, fetch.Request{URL: to.Callback, Body: edition.Body, ContentType: edition.MediaType, Header: header, NoRedirects: true})
	if errors.Is(err, fetch.ErrBusy) {
		return queue.Later(30 * time.Second)
	}
	c.laggards.note(d.Subscriber, time.Since(began))
	switch {
	case fetch.Status(err) == http.StatusGone:
		return c.store.DropHubSubscriber(ctx, d.Subscriber)
	case err != nil:
		c.log.Debug("a delivery from the hub failed", "portal", to.Portal, "error", err)
	}
	return err
}

// edition reads a topic's document once for all its subscribers.
func (c *courier) edition(ctx context.Context, t store.Topic) (store.Edition, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e, ok := c.editions[t]; ok {
		return e, nil
	}
	e, err := c.store.Edition(ctx, t)
	if err != nil {
		return e, err
	}
	if c.editions == nil || len(c.editions) == keptEditions {
		c.editions = map[store.Topic]store.Edition{}
	}
	c.editions[t] = e
	return e, nil
}
