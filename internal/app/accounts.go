package app

import (
	"context"
	"errors"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

const maxName = 100 // characters

// accountName returns the one spelling of a name: in lower case, as phones
// capitalize what is typed.
func accountName(typed string) (string, error) {
	name := strings.ToLower(norm.NFKC.String(strings.TrimSpace(typed)))
	odd := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) && !strings.ContainsRune("_-.@+", r)
	}
	if name == "" || utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, odd) {
		return "", fault.Invalid.Errorf("a name must have from 1 to %d letters, digits and _ - . @ +", maxName)
	}
	return name, nil
}

// Location returns the account's time zone, which is UTC until one is chosen.
func (u *User) Location() *time.Location {
	location, err := time.LoadLocation(u.TimeZone)
	if err != nil {
		return time.UTC
	}
	return location
}

// Console returns an administrator with no account of its own, for whoever has
// the command line and thus the database.
func (a *App) Console() *User { return a.As(store.Account{Admin: true}) }

// mayManage allows an account its own id, and an administrator any.
func (u *User) mayManage(id int64) error {
	if id == u.ID {
		return nil
	}
	return u.MustBeAdmin()
}

// MustBeAdmin fails for anyone but an administrator.
func (u *User) MustBeAdmin() error {
	if !u.Admin {
		return fault.Forbidden.Errorf("only an administrator may do this")
	}
	return nil
}

// Accounts lists every account, oldest first, for an administrator.
func (u *User) Accounts(ctx context.Context) ([]store.Account, error) {
	if err := u.MustBeAdmin(); err != nil {
		return nil, err
	}
	return u.app.store.Accounts(ctx)
}

// AccountWithID finds an account for an administrator.
func (u *User) AccountWithID(ctx context.Context, id int64) (store.Account, error) {
	if err := u.MustBeAdmin(); err != nil {
		return store.Account{}, err
	}
	return u.app.store.Account(ctx, id)
}

// AccountNamed finds an account for an administrator.
func (u *User) AccountNamed(ctx context.Context, typed string) (account store.Account, err error) {
	if err := u.MustBeAdmin(); err != nil {
		return account, err
	}
	name, _ := accountName(typed) // no account has a wrong name
	account, err = u.app.store.AccountNamed(ctx, name)
	if errors.Is(err, fault.NotFound) {
		err = fault.NotFound.Errorf("there is no account named %q", typed)
	}
	return account, err
}

// CreateAccount adds an account, for an administrator.
func (u *User) CreateAccount(ctx context.Context, name, password string, admin bool) (account store.Account, err error) {
	if err := u.MustBeAdmin(); err != nil {
		return account, err
	}
	if account.Name, err = accountName(name); err != nil {
		return account, err
	}
	if account.PasswordHash, err = hashPassword(password); err != nil {
		return account, err
	}
	account.Admin = admin
	return u.app.store.CreateAccount(ctx, account)
}

// An AccountEdit sets those of its fields that are not nil.
type AccountEdit struct {
	Name, Password, TimeZone *string
	Admin                    *bool
}

// EditAccount changes the user's own account or, for an administrator, any. A
// new password ends that account's sessions, except the one that sets it.
func (u *User) EditAccount(ctx context.Context, id int64, edit AccountEdit) (account store.Account, err error) {
	if err := u.mayManage(id); err != nil {
		return account, err
	}
	if edit.Admin != nil && *edit.Admin && !u.Admin {
		return account, fault.Invalid.Errorf("only an administrator may make another")
	}
	change := store.AccountChange{Admin: edit.Admin, KeepSession: u.SessionID}
	if change.Name, err = given(edit.Name, accountName); err != nil {
		return account, err
	}
	if change.TimeZone, err = given(edit.TimeZone, zoneName); err != nil {
		return account, err
	}
	if change.PasswordHash, err = given(edit.Password, hashPassword); err != nil {
		return account, err
	}
	return u.app.store.UpdateAccount(ctx, id, change)
}

// given converts a value unless it is absent.
func given(value *string, convert func(string) (string, error)) (*string, error) {
	if value == nil {
		return nil, nil
	}
	converted, err := convert(*value)
	return &converted, err
}

func zoneName(typed string) (string, error) {
	name := strings.TrimSpace(typed)
	if _, err := time.LoadLocation(name); err != nil || name == "Local" {
		return "", fault.Invalid.Errorf("%q is not a time zone like Europe/Paris", name)
	}
	return name, nil
}

// DeleteAccount removes another account with all its data, for an administrator.
func (u *User) DeleteAccount(ctx context.Context, id int64) error {
	if err := u.MustBeAdmin(); err != nil {
		return err
	}
	if id == u.ID {
		return fault.Invalid.Errorf("you cannot remove your own account")
	}
	return u.app.store.DeleteAccount(ctx, id)
}

// Census counts what the whole server holds, for an administrator.
func (u *User) Census(ctx context.Context) (store.Census, error) {
	if err := u.MustBeAdmin(); err != nil {
		return store.Census{}, err
	}
	return u.app.store.Census(ctx)
}
