package app

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// A Client is where a request comes from.
type Client struct {
	Address netip.Addr
	Agent   string
}

// maxDescription is the most characters in a key's description or a session's agent.
const maxDescription = 200

// WithPassword authenticates by name and password.
func (a *App) WithPassword(ctx context.Context, name, password string, client Client) (*User, error) {
	wrong := fault.Unauthorized.Errorf("wrong name or password")
	name, err := accountName(name)
	if err != nil {
		return nil, wrong
	}
	account, err := a.store.AccountNamed(ctx, name)
	if errors.Is(err, fault.NotFound) {
		account = store.Account{Name: name}
	} else if err != nil {
		return nil, err
	}
	switch err := a.passwords.check(ctx, account, password, client); {
	case errors.Is(err, errWrongPassword):
		return nil, wrong
	case err != nil:
		return nil, err
	}
	a.store.NoteSignIn(ctx, account)
	return a.As(account), nil
}

// WithToken authenticates by an API key or the token of a session.
func (a *App) WithToken(ctx context.Context, token string) (*User, error) {
	bearer, err := a.store.Bearer(ctx, strings.TrimSpace(token))
	if errors.Is(err, fault.NotFound) {
		return nil, fault.Unauthorized.Errorf("you are not signed in")
	} else if err != nil {
		return nil, err
	}
	u := a.As(bearer.Account)
	u.SessionID = bearer.SessionID
	return u, nil
}

// WithLink authenticates by the token of a sign-in link, and uses it up.
func (a *App) WithLink(ctx context.Context, token string) (*User, error) {
	id, err := a.store.SpendLink(ctx, token)
	if errors.Is(err, fault.NotFound) {
		return nil, fault.Unauthorized.Errorf(`this link has been used or replaced; restart the server for another, or set a password with "sheaf user password"`)
	} else if err != nil {
		return nil, err
	}
	account, err := a.store.Account(ctx, id)
	return a.As(account), err
}

// SignIn begins a session and returns its token.
func (u *User) SignIn(ctx context.Context, client Client) (token string, err error) {
	agent := []rune(client.Agent)
	return u.BeginSession(ctx, client.Address.String(), string(agent[:min(len(agent), maxDescription)]))
}

// WithKey authenticates by an API key given for a password, as by an app that has no field for one.
func (a *App) WithKey(ctx context.Context, typedName, key string) (*User, error) {
	u, err := a.WithToken(ctx, key)
	if name, _ := accountName(typedName); err == nil && (u.SessionID != 0 || u.Name != name) {
		return nil, fault.Unauthorized.Errorf("this is no key of that account's")
	}
	return u, err
}

// ChangePassword sets the account's own password and ends its other sessions.
// Current is not asked for while there is none.
func (u *User) ChangePassword(ctx context.Context, current, password string) error {
	if u.PasswordHash != "" {
		switch err := u.app.passwords.check(ctx, u.Account, current, Client{Address: netip.IPv4Unspecified()}); {
		case errors.Is(err, errWrongPassword):
			return fault.Invalid.Errorf("the current password is wrong")
		case err != nil:
			return err
		}
	}
	_, err := u.EditAccount(ctx, u.ID, AccountEdit{Password: &password})
	return err
}

// CreateKey makes an API key. Its token cannot be read again.
func (u *User) CreateKey(ctx context.Context, description string) (key store.Key, token string, err error) {
	description = strings.TrimSpace(description)
	if description == "" || utf8.RuneCountInString(description) > maxDescription {
		return key, "", fault.Invalid.Errorf("a key needs a description of up to %d characters", maxDescription)
	}
	return u.AddKey(ctx, description)
}
