package app

import (
	"context"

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
