// Package greader serves the Google Reader API as FreshRSS does, which is how
// NetNewsWire, Reeder and many other apps sync.
package greader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// The paths at which the handler is mounted.
const (
	LoginPath = "/accounts/ClientLogin"
	Prefix    = "/reader/api/0/"
)

// A handler answers a call, unless it returns an error.
type handler func(*call) error

// importRoute is the one whose body is a file and not a form.
const importRoute = "POST " + Prefix + "subscription/import"

// routes is the whole API, but for signing in.
func routes() map[string]handler {
	const get, post = "GET " + Prefix, "POST " + Prefix
	return map[string]handler{
		get + "token":                       writeToken,
		get + "user-info":                   userInfo,
		get + "tag/list":                    listLabels,
		post + "rename-tag":                 renameLabel,
		post + "disable-tag":                removeLabels,
		get + "subscription/list":           listSubscriptions,
		post + "subscription/quickadd":      quickAdd,
		post + "subscription/edit":          editSubscriptions,
		get + "subscription/export":         exportList,
		importRoute:                         importList,
		get + "unread-count":                countUnread,
		get + "stream/items/ids":            listItemIDs,
		get + "stream/items/contents":       listItemsByID,
		post + "stream/items/contents":      listItemsByID,
		get + "stream/contents":             listItems,
		get + "stream/contents/{stream...}": listItems,
		post + "edit-tag":                   editTags,
		post + "mark-all-as-read":           markAllRead,
	}
}

// Routes lists the patterns of the calls that need an account.
func Routes() []string { return slices.Sorted(maps.Keys(routes())) }

// New returns the handler of [LoginPath] and [Prefix].
func New(s *site.Site) http.Handler {
	mux := http.NewServeMux()
	mux.Handle(LoginPath, login(s))
	for pattern, handle := range routes() {
		mux.Handle(pattern, authenticated(s, handle))
	}
	return site.AnyOrigin(mux)
}

// login answers with a token: a new session's for a password, and an API key as it is.
func login(s *site.Site) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		token, err := tokenFor(s, r, r.FormValue("Email"), r.FormValue("Passwd"))
		switch {
		case errors.Is(err, fault.Unauthorized):
			http.Error(w, "Error=BadAuthentication", http.StatusUnauthorized)
		case err != nil:
			s.Fail(w, r, err)
		case r.FormValue("output") == "json":
			site.WriteJSON(w, http.StatusOK, map[string]string{"SID": token, "LSID": token, "Auth": token})
		default:
			writeText(w, fmt.Sprintf("SID=%[1]s\nLSID=%[1]s\nAuth=%[1]s\n", token))
		}
	}
}

func tokenFor(s *site.Site, r *http.Request, name, secret string) (string, error) {
	if _, err := s.App.WithKey(r.Context(), name, secret); err == nil {
		return strings.TrimSpace(secret), nil
	}
	u, err := s.WithPassword(r, name, secret)
	if err != nil {
		return "", err
	}
	return u.SignIn(r.Context(), s.Client(r))
}

// A call is one authenticated request.
type call struct {
	site  *site.Site
	w     http.ResponseWriter
	r     *http.Request
	ctx   context.Context
	form  url.Values // from the query and the body
	now   time.Time
	token string
	user  *app.User
}

func authenticated(s *site.Site, handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		c, err := newCall(s, w, r)
		if err == nil {
			err = handle(c)
		}
		if errors.Is(err, fault.Unauthorized) {
			w.Header().Set("Google-Bad-Token", "true")
			w.Header().Set("X-Reader-Google-Bad-Token", "true")
		}
		if err != nil {
			s.Fail(w, r, err)
		}
	}
}

// newCall takes the token from the header or else from T, as apps send either.
func newCall(s *site.Site, w http.ResponseWriter, r *http.Request) (c *call, err error) {
	if r.Pattern != importRoute {
		if err := r.ParseForm(); err != nil {
			return nil, fault.Invalid.Errorf("the parameters cannot be read: %w", err)
		}
	}
	c = &call{site: s, w: w, r: r, ctx: r.Context(), form: r.Form, now: s.App.Now()}
	// Apps ask next for what has arrived since this, so it must precede the reading.
	w.Header().Set("Date", c.now.Format(http.TimeFormat))
	_, c.token, _ = strings.Cut(r.Header.Get("Authorization"), "auth=")
	if c.token == "" && r.Method == http.MethodPost {
		c.token = c.form.Get("T")
	}
	c.user, err = s.App.WithToken(c.ctx, c.token)
	return c, err
}

func writeText(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, text)
}

// reply answers with a value as JSON.
func (c *call) reply(body any) error {
	site.WriteJSON(c.w, http.StatusOK, body)
	return nil
}

// done answers with exactly OK, unless the work failed.
func (c *call) done(err error) error {
	if err == nil {
		writeText(c.w, "OK")
	}
	return err
}

// together answers a call that makes several changes: all, or if one is refused none.
func (c *call) together(change func(*call) error) error {
	return c.done(c.user.Together(c.ctx, func(u *app.User) error {
		within := *c
		within.user = u
		return change(&within)
	}))
}

// streams returns those given as s, for a call that changes each.
func (c *call) streams() ([]string, error) {
	const most = 1000
	if len(c.form["s"]) > most {
		return nil, fault.Invalid.Errorf("at most %d streams can be changed at once", most)
	}
	return c.form["s"], nil
}

// number returns a parameter, or 0 if it is missing, negative or no number.
func (c *call) number(name string) int64 {
	n, _ := strconv.ParseInt(c.form.Get(name), 10, 64)
	return max(n, 0)
}

func writeToken(c *call) error {
	writeText(c.w, c.token)
	return nil
}

func userInfo(c *call) error {
	id := strconv.FormatInt(c.user.ID, 10)
	return c.reply(map[string]string{"userId": id, "userName": c.user.Name, "userProfileId": id, "userEmail": c.user.Name})
}
