package reader

import (
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

func signInPage(v *visit) error {
	next := localPath(v.value("next"))
	if _, err := v.site.User(v.r); err == nil && v.problem == "" {
		return v.redirect(next)
	}
	return v.bare("sign-in", "Sign in", next)
}

func signIn(v *visit) error {
	if err := v.site.SignIn(v.w, v.r, v.value("name"), v.value("password")); err != nil {
		return err
	}
	return v.redirect(localPath(v.value("next")))
}

func signOut(v *visit) error {
	if err := v.site.SignOut(v.w, v.r); err != nil {
		return err
	}
	return v.redirect("/sign-in")
}

type settings struct {
	Keys     []store.Key
	Sessions []store.Session
	// Token is that of a key that has just been made, which is shown this once.
	Token string
	// Server is the address to give to an app.
	Server string
}

func settingsPage(v *visit) error { return showSettings(v, "") }

func showSettings(v *visit, token string) (err error) {
	s := settings{Token: token, Server: v.site.URL(v.r, "")}
	if s.Keys, err = v.user.Keys(v.ctx); err != nil {
		return err
	}
	if s.Sessions, err = v.user.Sessions(v.ctx); err != nil {
		return err
	}
	return v.besideSources(v.view("settings", "Settings", s), "/settings")
}

// Browser names a session's browser and system, as far as its User-Agent tells.
func (settings) Browser(agent string) string {
	first := func(pairs ...string) string {
		for i := 0; i < len(pairs); i += 2 {
			if strings.Contains(agent, pairs[i]) {
				return pairs[i+1]
			}
		}
		return ""
	}
	browser := first("Firefox/", "Firefox", "Edg/", "Edge", "Chrome/", "Chrome", "Safari/", "Safari")
	system := first("Android", "Android", "iPhone", "iPhone", "iPad", "iPad", "Windows", "Windows", "Mac OS", "macOS", "Linux", "Linux")
	if browser == "" || system == "" {
		return agent
	}
	return browser + " on " + system
}

func changePassword(v *visit) error {
	if v.value("new") != v.value("again") {
		return fault.Invalid.Errorf("the new password was typed in two different ways")
	}
	if err := v.user.ChangePassword(v.ctx, v.value("current"), v.value("new")); err != nil {
		return err
	}
	return v.done("/settings", notice{Text: "The password is saved. Other sessions are signed out."})
}

func setZone(v *visit) error {
	if _, err := v.user.EditAccount(v.ctx, v.user.ID, app.AccountEdit{TimeZone: new(v.value("zone"))}); err != nil {
		return err
	}
	return v.done("/settings", notice{Text: "The time zone is saved."})
}

func createKey(v *visit) error {
	_, token, err := v.user.CreateKey(v.ctx, v.value("description"))
	if err != nil {
		return err
	}
	return showSettings(v, token)
}

func deleteKey(v *visit) error {
	if err := v.user.DeleteKey(v.ctx, v.id()); err != nil {
		return err
	}
	return v.done("/settings", notice{Text: "The key is revoked."})
}

func endSession(v *visit) error {
	if err := v.user.EndSession(v.ctx, v.id()); err != nil {
		return err
	}
	return v.done("/settings", notice{Text: "The session is ended."})
}

func accountsPage(v *visit) error {
	accounts, err := v.user.Accounts(v.ctx)
	if err != nil {
		return err
	}
	return v.besideSources(v.view("accounts", "Accounts", accounts), "/settings")
}

func createAccount(v *visit) error {
	if _, err := v.user.CreateAccount(v.ctx, v.value("name"), v.value("password"), v.checked("admin")); err != nil {
		return err
	}
	return v.done("/accounts", notice{Text: "The account is made."})
}

func editAccount(v *visit) error {
	if err := v.user.MustBeAdmin(); err != nil { // others must give their current password
		return err
	}
	edit := app.AccountEdit{Name: new(v.value("rename")), Admin: new(v.checked("is-admin"))}
	if v.checked("password") {
		edit.Password = new(v.value("password"))
	}
	if _, err := v.user.EditAccount(v.ctx, v.id(), edit); err != nil {
		return err
	}
	return v.done("/accounts", notice{Text: "The account is saved."})
}

func deleteAccount(v *visit) error {
	if err := v.user.DeleteAccount(v.ctx, v.id()); err != nil {
		return err
	}
	return v.done("/accounts", notice{Text: "The account is deleted."})
}
