package app

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"strconv"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// IconNames gives icons names that cannot be guessed, for apps that load images without signing in.
// It is for one goroutine.
type IconNames struct {
	mac     hash.Hash // kept, as a list has an icon on each row
	account int64
}

// IconNames returns the names of the account's icons.
func (u *User) IconNames(ctx context.Context) (IconNames, error) {
	key, err := u.app.store.SigningKey(ctx, "icons")
	return IconNames{hmac.New(sha256.New, []byte(key)), u.ID}, err
}

// Of returns the name of the icon with the id.
func (n IconNames) Of(icon int64) string {
	name := strconv.AppendInt(make([]byte, 0, 80), n.account, 10)
	name = append(strconv.AppendInt(append(name, '-'), icon, 10), '-')
	n.mac.Reset()
	n.mac.Write(name)
	return string(hex.AppendEncode(name, n.mac.Sum(nil)[:16]))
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
