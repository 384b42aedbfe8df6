package app

import (
	"context"
	"crypto/hmac"
	"fmt"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// IconNames gives icons names that cannot be guessed, for apps that load images without signing in.
type IconNames struct {
	key     string
	account int64
}

// IconNames returns the names of the account's icons.
func (u *User) IconNames(ctx context.Context) (IconNames, error) {
	key, err := u.app.store.SigningKey(ctx, "icons")
	return IconNames{key, u.ID}, err
}

// Of returns the name of the icon with the id.
func (n IconNames) Of(icon int64) string {
	name := fmt.Sprintf("%d-%d-", n.account, icon)
	return name + signature(n.key, name)[:32]
}

// IconNamed returns the icon that has a name from [IconNames].
func (a *App) IconNamed(ctx context.Context, name string) (store.Icon, error) {
	var account, icon int64
	_, _ = fmt.Sscanf(name, "%d-%d-", &account, &icon) // the comparison refuses any other form
	owner := a.As(store.Account{ID: account})
	names, err := owner.IconNames(ctx)
	if err != nil {
		return store.Icon{}, err
	}
	if !hmac.Equal([]byte(name), []byte(names.Of(icon))) {
		return store.Icon{}, fault.NotFound.Errorf("no such icon")
	}
	return owner.Icon(ctx, icon)
}
