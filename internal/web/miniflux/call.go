package miniflux

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
)

// A call is one authenticated request.
type call struct {
	site  *site.Site
	w     http.ResponseWriter
	r     *http.Request
	ctx   context.Context
	query url.Values
	user  *app.User
	view  view
}

// reply answers with a value as JSON.
func (c *call) reply(status int, body any) error {
	site.WriteJSON(c.w, status, body)
	return nil
}

// done answers with no content, unless the work failed.
func (c *call) done(err error) error {
	if err == nil {
		c.w.WriteHeader(http.StatusNoContent)
	}
	return err
}

type failure struct {
	Message string `json:"error_message"`
}

// fail answers an error with Miniflux's status, and its words where they are fixed.
func (c *call) fail(status int, message string) {
	switch status {
	case http.StatusUnauthorized:
		if c.r.Header.Get("X-Auth-Token") == "" {
			c.w.Header().Set("WWW-Authenticate", `Basic realm="Sheaf", charset="UTF-8"`)
		}
		message = "access unauthorized"
	case http.StatusForbidden:
		message = "access forbidden"
	case http.StatusNotFound:
		message = "resource not found"
	case http.StatusConflict:
		status = http.StatusBadRequest
	case http.StatusUnprocessableEntity:
		status = http.StatusInternalServerError
	}
	site.WriteJSON(c.w, status, failure{message})
}

// ifTaken words a conflict as clients know it.
func ifTaken(err error, what string) error {
	if errors.Is(err, fault.Conflict) {
		return fault.Conflict.Errorf("This %s already exists.", what)
	}
	return err
}

// decode reads the request's JSON.
func (c *call) decode(into any) error {
	if err := json.NewDecoder(c.r.Body).Decode(into); err != nil {
		return fault.Invalid.Errorf("the body is not the JSON that this call takes: %w", err)
	}
	return nil
}

// id returns one of the path's ids, or 0 if the route has none of that name.
func (c *call) id(name string) (int64, error) {
	text := c.r.PathValue(name)
	id, err := strconv.ParseInt(text, 10, 64)
	if text != "" && (err != nil || id <= 0) {
		return 0, invalidID(name)
	}
	return id, nil
}

func invalidID(name string) error { return fault.Invalid.Errorf("invalid %s ID", name) }

// scope returns the feed or the category that the path names, which must exist.
func (c *call) scope() (s store.Scope, err error) {
	if s.SubscriptionID, err = c.id("feed"); err != nil {
		return s, err
	}
	if s.FolderID, err = c.id("category"); err != nil {
		return s, err
	}
	if s.SubscriptionID != 0 {
		_, err = c.user.Subscription(c.ctx, s.SubscriptionID)
	} else if s.FolderID != 0 {
		_, err = c.user.Folder(c.ctx, s.FolderID)
	}
	return s, err
}

// number returns a parameter, or the fallback if it is missing, negative or no number.
func (c *call) number(name string, fallback int64) int64 {
	if n, err := strconv.ParseInt(c.query.Get(name), 10, 64); err == nil && n >= 0 {
		return n
	}
	return fallback
}

// flag returns a parameter, or nil if it is neither true nor false.
func (c *call) flag(name string) *bool {
	if b, err := strconv.ParseBool(c.query.Get(name)); err == nil {
		return &b
	}
	return nil
}

func (c *call) isSet(name string) bool {
	b := c.flag(name)
	return b != nil && *b
}

// A view turns the store's values into the API's, for one account.
type view struct {
	account int64
	zone    *time.Location
	icons   app.IconNames
}

func newView(ctx context.Context, u *app.User) (view, error) {
	icons, err := u.IconNames(ctx)
	return view{u.ID, u.Location(), icons}, err
}

// time gives a zero time in UTC, as the year 1 has odd offsets or none that JSON allows.
func (v view) time(t time.Time) time.Time {
	if t.IsZero() {
		return t
	}
	return t.In(v.zone)
}

func (v view) timeOrNull(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.In(v.zone))
}

// each converts a list into one that is never null.
func each[T, V any](all []T, convert func(*T) V) []V {
	converted := make([]V, len(all))
	for i := range all {
		converted[i] = convert(&all[i])
	}
	return converted
}
