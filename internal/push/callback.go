package push

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/notify"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// MaxDelivery is the most bytes of a delivery that are read. A longer one causes a fetch.
const MaxDelivery = 8 << 20

const (
	// A hub of the older drafts may state no lease, and any may state one too long to believe.
	unstatedLease = 24 * time.Hour
	longestLease  = 90 * 24 * time.Hour
)

// ErrGone says that a relay is to send nothing more to a callback.
var ErrGone = errors.New("this subscription has ended")

// A Callback is the address at which one relay speaks of one source. Whoever
// knows it can touch that source, and no other.
type Callback struct {
	listener *Listener
	push     store.Push
}

// Callback returns the one with the token, or fails with [fault.NotFound].
func (l *Listener) Callback(ctx context.Context, token string) (*Callback, error) {
	p, err := l.store.PushAt(ctx, token)
	return &Callback{l, p}, err
}

// Protocol is the one that the callback's relay speaks.
func (c *Callback) Protocol() store.RelayProtocol { return c.push.Relay.Protocol }

func notAsked() error { return fault.NotFound.Errorf("no such request is pending") }

// edit changes the push, if it still has this callback and a hub's topic.
func (c *Callback) edit(ctx context.Context, topic string, edit func(*store.Push, time.Time) error) error {
	if topic != c.push.Relay.Topic {
		return notAsked()
	}
	_, err := c.listener.store.EditPush(ctx, c.push.SourceID, func(p *store.Push) error {
		if p.Token != c.push.Token {
			return notAsked()
		}
		return edit(p, c.listener.store.Now())
	})
	return err
}

// Verify confirms a request to a hub if it is pending, and else fails with [fault.NotFound].
func (c *Callback) Verify(ctx context.Context, mode, topic string, lease time.Duration) error {
	if lease <= 0 {
		lease = unstatedLease
	}
	lease = min(lease, longestLease)
	return c.edit(ctx, topic, func(p *store.Push, now time.Time) error {
		switch {
		case mode == "" || mode != p.Asked:
			return notAsked()
		case mode == subscribe:
			grant(p, lease, lease*3/4, now)
		default:
			p.Asked, p.Token, p.Secret = "", "", ""
		}
		if p.Wanted != (mode == subscribe) { // it has changed since the request
			p.DueAt = now
		}
		return nil
	})
}

// Deny takes a hub's word that it will not serve the subscription, or no longer.
func (c *Callback) Deny(ctx context.Context, topic, reason string) error {
	return c.edit(ctx, topic, func(p *store.Push, now time.Time) error {
		p.Token, p.Secret, p.EndsAt = "", "", time.Time{}
		fail(p, strings.TrimSuffix("it denied the subscription: "+notify.Quotable(reason), ": "), now)
		return nil
	})
}

// CheckLive returns an error unless the callback's relay may send news.
func (c *Callback) CheckLive() error {
	switch p := c.push; {
	case p.Wanted && p.Live(c.listener.store.Now()):
		return nil
	case p.Wanted && p.Asked == subscribe:
		// ErrGone would end the subscription that is about to begin.
		return fault.NotFound.Errorf("this subscription has yet to be verified")
	}
	return ErrGone
}

// Deliver takes what a hub has posted. A body longer than [MaxDelivery] may be cut after that.
func (c *Callback) Deliver(ctx context.Context, body []byte, charset, signature string) error {
	if err := c.CheckLive(); err != nil {
		return err
	}
	p := c.push
	switch {
	case p.Secret == "" || len(body) > MaxDelivery:
	case !notify.Verify(p.Secret, signature, body):
		return fault.Forbidden.Errorf("the signature is missing or wrong")
	case isTopic(p):
		return c.listener.harvester.Accept(ctx, p.SourceID, body, charset)
	}
	return c.listener.store.Notify(ctx, p.SourceID)
}

// isTopic reports whether a hub's topic is the very document that the source
// is. A filtered or personal feed often gives the site's main one as its own.
func isTopic(p store.Push) bool {
	return identity.SameLink(p.Relay.Topic, p.Origin.URL) && p.Origin.UserAgent == ""
}

// Challenged confirms a registration at a cloud if it is pending, and else
// fails with [fault.NotFound].
func (c *Callback) Challenged(feedURL string) error {
	if c.push.Asked != subscribe || !identity.SameLink(feedURL, c.push.Relay.Topic) {
		return notAsked()
	}
	return nil
}

// Notify takes a cloud's word that a feed has changed.
func (c *Callback) Notify(ctx context.Context, feedURL string) error {
	if !identity.SameLink(feedURL, c.push.Relay.Topic) {
		return fault.NotFound.Errorf("this callback is for another feed")
	}
	if err := c.CheckLive(); errors.Is(err, fault.NotFound) {
		return nil // it is testing the callback
	} else if err != nil {
		return err
	}
	return c.listener.store.Notify(ctx, c.push.SourceID)
}
