package app

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// AddRule adds a rule for new entries. With existing, any but a webhook also
// acts on those that the account has.
func (u *User) AddRule(ctx context.Context, r store.Rule, existing bool) (_ store.Rule, err error) {
	var items []int64
	if r.Action == store.WebhookAction {
		address, err := fetch.ParseURL(fetch.Complete(r.Argument))
		if err != nil || len(r.Argument) > maxField {
			return r, fault.Invalid.Errorf("a webhook needs a web address, such as https://example.org/hook")
		}
		r.Argument = address.String()
	} else if existing {
		if items, err = u.idsOf(ctx, r.Query, store.Filter{Scope: store.Scope{SubscriptionID: r.SubscriptionID}}); err != nil {
			return r, err
		}
	}
	return u.InsertRule(ctx, r, items)
}

const (
	// webhookWorkers is how many calls are made at a time, each for another rule.
	webhookWorkers = 16
	webhookTimeout = 10 * time.Second
	// A failed call is tried again after 1, 2, 4 ... minutes: for 17 hours in all.
	webhookAttempts = 11
	// webhookPatrol is how often to look for retries, and for calls that other nodes have left.
	webhookPatrol = 5 * time.Second
)

// CallWebhooks makes the calls that rules ask for, until ctx ends. Each is made at least once.
func (a *App) CallWebhooks(ctx context.Context, log *slog.Logger) {
	for ctx.Err() == nil {
		saved := a.store.Saved()
		made, err := a.CallDueWebhooks(ctx)
		if err != nil && ctx.Err() == nil {
			log.Error("calling webhooks", "error", err)
		} else if made > 0 {
			continue
		}
		select {
		case <-saved:
		case <-time.After(webhookPatrol):
		case <-ctx.Done():
		}
	}
}

// CallDueWebhooks is one round of [App.CallWebhooks]. It returns how many calls it tried.
func (a *App) CallDueWebhooks(ctx context.Context) (int, error) {
	calls, err := a.store.LeaseWebhookCalls(ctx, webhookWorkers, time.Minute)
	if err != nil {
		return 0, err
	}
	var group errgroup.Group
	for _, call := range calls {
		group.Go(func() error { return a.callWebhook(ctx, call) })
	}
	return len(calls), group.Wait()
}

// A webhookEvent is the body of a call. Its names are those of the API.
type webhookEvent struct {
	Rule struct {
		ID    int64  `json:"id"`
		Query string `json:"query"`
	} `json:"rule"`
	Feed struct {
		ID      int64  `json:"id"`
		Title   string `json:"title"`
		SiteURL string `json:"site_url"`
	} `json:"feed"`
	Entry struct {
		ID         int64            `json:"id"`
		Title      string           `json:"title"`
		URL        string           `json:"url"`
		Author     string           `json:"author"`
		Date       time.Time        `json:"published_at"`
		Content    string           `json:"content"`
		Keywords   []string         `json:"tags,omitempty"`
		Enclosures []feed.Enclosure `json:"enclosures,omitempty"`
	} `json:"entry"`
}

func webhookBody(ctx context.Context, call store.WebhookCall) ([]byte, error) {
	item, err := call.Library.Item(ctx, call.ItemID)
	if err != nil {
		return nil, err
	}
	sub, err := call.Library.Subscription(ctx, item.SubscriptionID)
	if err != nil {
		return nil, err
	}
	var event webhookEvent
	event.Rule.ID, event.Rule.Query = call.Rule.ID, call.Rule.Query
	event.Feed.ID, event.Feed.Title, event.Feed.SiteURL = sub.ID, sub.Title(), sub.SiteURL()
	e := &event.Entry
	e.ID, e.Title, e.URL, e.Author, e.Date = item.ID, item.Title, item.Link, item.Author, item.Date
	e.Content, e.Keywords, e.Enclosures = item.HTML, item.Keywords, item.Enclosures
	return json.Marshal(event)
}

func (a *App) callWebhook(ctx context.Context, call store.WebhookCall) error {
	body, err := webhookBody(ctx, call)
	if errors.Is(err, fault.NotFound) { // hidden or removed since
		return a.store.EndWebhookCall(ctx, call, call.Rule.Failure, time.Time{})
	} else if err != nil {
		return err
	}
	stamp := strconv.FormatInt(a.store.Now().Unix(), 10)
	header := http.Header{}
	header.Set("X-Sheaf-Delivery", strconv.FormatInt(call.ID, 10))
	header.Set("X-Sheaf-Timestamp", stamp)
	header.Set("X-Sheaf-Signature", "sha256="+signature(call.Rule.Secret, stamp+"."+string(body)))
	response, err := a.client.Do(ctx, fetch.Request{URL: call.Rule.Argument, Method: http.MethodPost, Body: body,
		ContentType: "application/json", Accept: "*/*", Header: header, Timeout: webhookTimeout})
	if err == nil {
		response.Close()
		return a.store.EndWebhookCall(ctx, call, "", time.Time{})
	}
	var retryAt time.Time
	if call.Attempts < webhookAttempts {
		retryAt = a.store.Now().Add(time.Minute << (call.Attempts - 1))
	}
	return a.store.EndWebhookCall(ctx, call, err.Error(), retryAt)
}

// signature returns a text's HMAC-SHA256 in hexadecimal.
func signature(key, text string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}
