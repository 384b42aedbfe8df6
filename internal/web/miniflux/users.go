package miniflux

import (
	"cmp"
	"net/http"
	"runtime"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/version"
)

type user struct {
	ID          int64      `json:"id"`
	Username    string     `json:"username"`
	IsAdmin     bool       `json:"is_admin"`
	Timezone    string     `json:"timezone"`
	LastLoginAt *time.Time `json:"last_login_at"`
	// Clients read these display preferences, which Sheaf does not keep.
	Theme          string `json:"theme"`
	Language       string `json:"language"`
	EntryOrder     string `json:"entry_sorting_order"`
	EntryDirection string `json:"entry_sorting_direction"`
	EntriesPerPage int    `json:"entries_per_page"`
}

func (v view) user(a *store.Account) user {
	return user{a.ID, a.Name, a.Admin, cmp.Or(a.TimeZone, "UTC"), v.timeOrNull(a.SignedInAt), "system_sans_serif", "en_US", "published_at", "asc", defaultLimit}
}

func getMe(c *call) error { return c.reply(http.StatusOK, c.view.user(&c.user.Account)) }

func listUsers(c *call) error {
	accounts, err := c.user.Accounts(c.ctx)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, each(accounts, c.view.user))
}

// getUser takes an id or a name.
func getUser(c *call) error {
	var account store.Account
	id, err := c.id("user")
	if err == nil {
		account, err = c.user.AccountWithID(c.ctx, id)
	} else {
		account, err = c.user.AccountNamed(c.ctx, c.r.PathValue("user"))
	}
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, c.view.user(&account))
}

type userCreation struct {
	Username string `json:"username"`
	Password string `json:"password"`
	IsAdmin  bool   `json:"is_admin"`
}

func createUser(c *call) error {
	var body userCreation
	if err := cmp.Or(c.user.MustBeAdmin(), c.decode(&body)); err != nil {
		return err
	}
	account, err := c.user.CreateAccount(c.ctx, body.Username, body.Password, body.IsAdmin)
	if err != nil {
		return ifTaken(err, "user")
	}
	return c.reply(http.StatusCreated, c.view.user(&account))
}

// A userChange has the fields of [app.AccountEdit].
type userChange struct {
	Name     *string `json:"username"`
	Password *string `json:"password"`
	TimeZone *string `json:"timezone"`
	Admin    *bool   `json:"is_admin"`
}

func updateUser(c *call) error {
	var body userChange
	id, err := c.id("user")
	if err := cmp.Or(err, c.decode(&body)); err != nil {
		return err
	}
	account, err := c.user.EditAccount(c.ctx, id, app.AccountEdit(body))
	if err != nil {
		return ifTaken(err, "user")
	}
	return c.reply(http.StatusCreated, c.view.user(&account))
}

func deleteUser(c *call) error {
	id, err := c.id("user")
	if err != nil {
		return err
	}
	return c.done(c.user.DeleteAccount(c.ctx, id))
}

func markUserRead(c *call) error {
	id, err := c.id("user")
	if err != nil {
		return err
	}
	if id != c.user.ID {
		return fault.Forbidden.Errorf("an account marks only its own entries")
	}
	return markScopeRead(c)
}

type apiKey struct {
	ID     int64 `json:"id"`
	UserID int64 `json:"user_id"`
	// Token is empty, except in the reply to its creation.
	Token       string     `json:"token"`
	Description string     `json:"description"`
	LastUsedAt  *time.Time `json:"last_used_at"`
	CreatedAt   time.Time  `json:"created_at"`
}

func (v view) apiKey(k *store.Key) apiKey {
	return apiKey{k.ID, v.account, "", k.Description, v.timeOrNull(k.UsedAt), v.time(k.CreatedAt)}
}

func listKeys(c *call) error {
	keys, err := c.user.Keys(c.ctx)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, each(keys, c.view.apiKey))
}

type apiKeyCreation struct {
	Description string `json:"description"`
}

func createKey(c *call) error {
	var body apiKeyCreation
	if err := c.decode(&body); err != nil {
		return err
	}
	key, token, err := c.user.CreateKey(c.ctx, body.Description)
	if err != nil {
		return ifTaken(err, "API Key")
	}
	created := c.view.apiKey(&key)
	created.Token = token
	return c.reply(http.StatusCreated, created)
}

func deleteKey(c *call) error {
	id, err := c.id("key")
	if err != nil {
		return err
	}
	return c.done(c.user.DeleteKey(c.ctx, id))
}

func getIntegrations(c *call) error {
	return c.reply(http.StatusOK, map[string]bool{"has_integrations": false})
}

type build struct {
	// Version is that of the API, by which clients decide what they may call.
	Version      string `json:"version"`
	SheafVersion string `json:"sheaf_version"`
	Commit       string `json:"commit"`
	BuildDate    string `json:"build_date"`
	GoVersion    string `json:"go_version"`
	Compiler     string `json:"compiler"`
	Arch         string `json:"arch"`
	OS           string `json:"os"`
}

func getVersion(c *call) error {
	b := version.Current()
	return c.reply(http.StatusOK, build{"2.3.5", b.Version, cmp.Or(b.Commit, "unknown"), cmp.Or(b.Date, "unknown"),
		runtime.Version(), runtime.Compiler, runtime.GOARCH, runtime.GOOS})
}
