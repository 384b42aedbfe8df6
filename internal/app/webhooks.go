package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/notify"
	"github.com/sheaf-feeds/sheaf/internal/queue"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// Webhooks returns the worker that makes the calls that rules ask for.
func (a *App) Webhooks() queue.Worker { return queue.Handle(16, a.callWebhook) }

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

func webhookBody(ctx context.Context, l *store.Library, rule store.Rule, itemID int64) ([]byte, error) {
	item, err := l.Item(ctx, itemID)
	if err != nil {
		return nil, err
	}
	sub, err := l.Subscription(ctx, item.SubscriptionID)
	if err != nil {
		return nil, err
	}
	var event webhookEvent
	event.Rule.ID, event.Rule.Query = rule.ID, rule.Query
	event.Feed.ID, event.Feed.Title, event.Feed.SiteURL = sub.ID, sub.Title(), sub.SiteURL()
	e := &event.Entry
	e.ID, e.Title, e.URL, e.Author, e.Date = item.ID, item.Title, item.Link, item.Author, item.Date
	e.Content, e.Keywords, e.Enclosures = item.HTML, item.Keywords, item.Enclosures
	return json.Marshal(event)
}

func (a *App) callWebhook(ctx context.Context, call store.WebhookCall) error {
	var body []byte
	rule, library, err := a.store.Rule(ctx, call.RuleID)
	if err == nil {
		body, err = webhookBody(ctx, library, rule, call.ItemID)
	}
	if err != nil {
		return queue.UnlessGone(err) // hidden or removed since
	}
	stamp := strconv.FormatInt(a.store.Now().Unix(), 10)
	header := http.Header{}
	header.Set("X-Sheaf-Delivery", strconv.FormatInt(call.Number, 10))
	header.Set("X-Sheaf-Timestamp", stamp)
	header.Set("X-Sheaf-Signature", notify.Sign(rule.Secret, append([]byte(stamp+"."), body...)))
	err = a.client.Deliver(ctx, fetch.Request{URL: rule.Argument, Body: body, ContentType: "application/json", Header: header})
	switch {
	case err == nil:
		return a.store.NoteWebhook(ctx, rule, "")
	case errors.Is(err, fetch.ErrBusy):
		return queue.Later(time.Minute)
	}
	return cmp.Or(a.store.NoteWebhook(ctx, rule, err.Error()), err)
}
