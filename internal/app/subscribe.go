package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const (
	// patience is how long a user waits for a fetch, which goes on afterwards.
	patience = 45 * time.Second
	// maxField is the most bytes in an address, a credential or a title.
	maxField = 8000
)

// Subscribe adds a subscription and waits for its entries. If the source has
// never been read and cannot be now, it adds nothing and says why.
func (u *User) Subscribe(ctx context.Context, plan store.Plan) (store.Subscription, error) {
	subs, err := u.SubscribeEach(ctx, []store.Plan{plan})
	if err != nil {
		return store.Subscription{}, err
	}
	return subs[0], nil
}

// SubscribeEach is [User.Subscribe] for several plans. If one is refused, none is added.
func (u *User) SubscribeEach(ctx context.Context, plans []store.Plan) ([]store.Subscription, error) {
	folders, err := u.Folders(ctx)
	if err != nil {
		return nil, err
	}
	added, err := u.addNew(ctx, plans)
	if err != nil {
		return nil, err
	}
	subs := make([]store.Subscription, len(added))
	for i, a := range added {
		if subs[i], err = u.await(ctx, a.ID); err != nil {
			return nil, err
		}
		// A document that is cut off has failed, but has a format if it gave entries.
		if s := &subs[i]; !s.Disabled && !s.Source.Readable() && s.Source.Format == "" {
			return nil, cmp.Or(u.retract(ctx, added, folders), fault.Unreadable.Errorf("%s", s.Source.Failure))
		}
	}
	return subs, nil
}

func (u *User) addNew(ctx context.Context, plans []store.Plan) (added []store.Added, err error) {
	plans = slices.Clone(plans)
	for i := range plans {
		if err := vet(&plans[i]); err != nil {
			return nil, err
		}
	}
	err = u.Together(ctx, func(u *User) error {
		added, err = u.AddSubscriptions(ctx, plans)
		if i := slices.IndexFunc(added, func(a store.Added) bool { return a.Existed }); err == nil && i >= 0 {
			return fault.Conflict.Errorf("you already subscribe to %s", plans[i].URL)
		}
		return err
	})
	return added, err
}

// retract removes subscriptions, and the folders that were made for them.
func (u *User) retract(ctx context.Context, added []store.Added, older []store.Folder) error {
	return u.Together(ctx, func(u *User) error {
		made := map[int64]bool{}
		for _, a := range added {
			sub, err := u.Subscription(ctx, a.ID)
			if err := cmp.Or(err, u.Unsubscribe(ctx, a.ID)); err != nil {
				return err
			}
			made[sub.Folder.ID] = true
		}
		for _, f := range older {
			delete(made, f.ID)
		}
		folders, err := u.FolderSums(ctx)
		for _, f := range folders {
			if made[f.ID] && f.Subscriptions == 0 && err == nil {
				err = u.DeleteFolder(ctx, f.ID)
			}
		}
		return err
	})
}

// A Subscribed is the result of one plan among many.
type Subscribed struct {
	store.Added
	// Err says why the plan was passed over.
	Err error
}

// SubscribeAll adds many subscriptions, as an import does. They are fetched at
// once, but it does not wait for that.
func (u *User) SubscribeAll(ctx context.Context, plans []store.Plan) ([]Subscribed, error) {
	results := make([]Subscribed, len(plans))
	var valid []store.Plan
	for i, plan := range plans {
		if results[i].Err = vet(&plan); results[i].Err == nil {
			valid = append(valid, plan)
		}
	}
	added, err := u.AddSubscriptions(ctx, valid)
	if err != nil {
		return nil, err
	}
	for i := range results {
		if results[i].Err == nil {
			results[i].Added, added = added[0], added[1:]
		}
	}
	return results, nil
}

// Edit changes a subscription; edit may be called more than once. With a new
// address or credentials it keeps its entries, and is fetched at once.
func (u *User) Edit(ctx context.Context, id int64, edit func(*store.Plan)) (store.Subscription, error) {
	err := u.UpdateSubscription(ctx, id, func(plan *store.Plan) error {
		before := plan.Origin
		edit(plan)
		if before.Trusted && plan.URL == before.URL {
			plan.Trusted = true // the address is still the operator's
			return vetFields(plan)
		}
		return vet(plan)
	})
	if err != nil {
		return store.Subscription{}, err
	}
	return u.Subscription(ctx, id)
}

// Refresh has the subscriptions in a scope fetched as soon as manners allow.
func (u *User) Refresh(ctx context.Context, scope store.Scope) error {
	sources, err := u.ActiveSources(ctx, scope)
	if err != nil {
		return err
	}
	return u.app.store.Request(ctx, sources)
}

// RefreshNow refreshes one subscription, waits for that, and returns it. How
// the fetch went is in its source's Health.
func (u *User) RefreshNow(ctx context.Context, id int64) (store.Subscription, error) {
	if err := u.Refresh(ctx, store.Scope{SubscriptionID: id}); err != nil {
		return store.Subscription{}, err
	}
	return u.await(ctx, id)
}

// await returns a subscription once its pending fetch is stored, or patience runs out.
func (u *User) await(ctx context.Context, id int64) (store.Subscription, error) {
	waiting, stop := context.WithTimeout(ctx, patience)
	defer stop()
	// A redirect may hand the subscription on to another source.
	for awaited := int64(0); ; {
		sub, err := u.Subscription(ctx, id)
		if err != nil || sub.Disabled || sub.Source.ID == awaited || waiting.Err() != nil {
			return sub, err
		}
		awaited = sub.Source.ID
		if err := u.app.store.Await(waiting, awaited); err != nil && waiting.Err() == nil && !errors.Is(err, fault.NotFound) {
			return sub, err
		}
	}
}

// vet checks a plan that an account supplied, and completes its address.
func vet(plan *store.Plan) error {
	plan.Trusted = false
	if err := normalize(&plan.Origin); err != nil {
		return err
	}
	return vetFields(plan)
}

// normalize gives equal origins one spelling, and moves credentials out of the
// address, where they would be shown.
func normalize(o *store.Origin) error {
	u, err := fetch.ParseURL(fetch.Complete(o.URL))
	if err != nil {
		return fault.Invalid.Errorf("%w", err)
	}
	if u.User != nil && o.Username == "" && o.Password == "" {
		o.Username = u.User.Username()
		o.Password, _ = u.User.Password()
	}
	u.User, u.Host = nil, fetch.Host(u)
	o.URL = u.String()
	return nil
}

func vetFields(p *store.Plan) error {
	p.OwnTitle, p.OwnSiteURL = strings.TrimSpace(p.OwnTitle), page.SafeURL(p.OwnSiteURL)
	p.Cookie, p.UserAgent = strings.TrimSpace(p.Cookie), strings.TrimSpace(p.UserAgent)
	for _, field := range []string{p.URL, p.Username, p.Password, p.Cookie, p.UserAgent, p.OwnTitle, p.OwnSiteURL} {
		if len(field) > maxField {
			return fault.Invalid.Errorf("an address, a title or a credential may have at most %d bytes", maxField)
		}
	}
	if !httpguts.ValidHeaderFieldValue(p.Cookie) || !httpguts.ValidHeaderFieldValue(p.UserAgent) {
		return fault.Invalid.Errorf("a cookie or a user agent must be one line of text")
	}
	return cmp.Or(vetReach(&p.Reach), p.Folder.Check())
}
