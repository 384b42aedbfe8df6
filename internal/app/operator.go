package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	_ "time/tzdata" // Windows and small containers have no zones of their own

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// Follow subscribes an account to the sources on the operator's command line,
// and has those that it already had fetched again. Only these may be local
// files, or reach a private host. It returns the subscriptions' ids.
func (u *User) Follow(ctx context.Context, plans []store.Plan) ([]int64, error) {
	plans = slices.Clone(plans)
	for i := range plans {
		plan := &plans[i]
		if plan.Trusted = true; fetch.IsURL(plan.URL) {
			if err := normalize(&plan.Origin); err != nil {
				return nil, fmt.Errorf("%s: %w", fetch.Redact(plan.URL), err)
			}
		}
	}
	added, err := u.AddSubscriptions(ctx, plans)
	if err != nil {
		return nil, err
	}
	ids := make([]int64, len(added))
	var again []int64
	for i, a := range added {
		if ids[i] = a.ID; !a.Existed {
			continue
		}
		// The command line has the last word on whatever it says.
		err := u.UpdateSubscription(ctx, a.ID, func(p *store.Plan) error {
			p.Archive = p.Archive || plans[i].Archive
			if p.URL == plans[i].URL {
				given := plans[i].Options
				given.Username, given.Password = cmp.Or(given.Username, p.Username), cmp.Or(given.Password, p.Password)
				given.Cookie, given.UserAgent, given.Reach = p.Cookie, p.UserAgent, p.Reach
				p.Options = given
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		sources, err := u.ActiveSources(ctx, store.Scope{SubscriptionID: a.ID})
		if err != nil {
			return nil, err
		}
		again = append(again, sources...)
	}
	return ids, u.app.store.Request(ctx, again)
}

// firstAccount is the name of the account that a new server makes for itself.
const firstAccount = "admin"

// SetUp returns the oldest administrator, making one if there is none. While that has no
// password, it takes the name and the password that are given; afterwards they change nothing.
func (a *App) SetUp(ctx context.Context, name, password string) (*User, error) {
	// Nodes that start together all make this name, so only one succeeds.
	first, err := accountName(cmp.Or(name, firstAccount))
	if err != nil {
		return nil, err
	}
	operator, err := a.operator(ctx, first)
	if err != nil || operator.PasswordHash != "" {
		return operator, err
	}
	var edit AccountEdit
	if name != "" {
		edit.Name = &name
	}
	if password != "" {
		edit.Password = &password
	}
	operator.Account, err = operator.EditAccount(ctx, operator.ID, edit)
	return operator, err
}

// operator returns the oldest administrator or, if there is none, makes one with the name.
func (a *App) operator(ctx context.Context, name string) (*User, error) {
	accounts, err := a.store.Accounts(ctx)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(accounts, func(a store.Account) bool { return a.Admin }); i >= 0 {
		return a.As(accounts[i]), nil
	}
	account, err := a.store.CreateAccount(ctx, store.Account{Name: name, Admin: true})
	if errors.Is(err, fault.Conflict) { // another node was first
		account, err = a.store.AccountNamed(ctx, name)
	}
	return a.As(account), err
}
