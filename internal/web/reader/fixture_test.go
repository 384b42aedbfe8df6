package reader_test

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/testenv"
	"github.com/sheaf-feeds/sheaf/internal/testenv/browser"
	"github.com/sheaf-feeds/sheaf/internal/web/site"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

// A desk is a harvesting server with one administrator.
type desk struct {
	*webtest.Server
	t    *testing.T
	user *app.User
}

func newDesk(t *testing.T, options ...func(*site.Site)) desk {
	t.Helper()
	server := webtest.Start(t, storetest.SQLite(t), options...)
	server.Harvest(t)
	return desk{server, t, server.Account(t, "admin")}
}

// must returns a value, and panics at an error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// follow subscribes to files, as `sheaf serve` does, and waits for their entries.
func (d desk) follow(folder string, files ...string) {
	var plans []store.Plan
	for _, file := range files {
		plans = append(plans, store.Plan{Origin: store.Origin{URL: must(harvest.FileURL(file))}, Folder: store.Placement{Title: folder}})
	}
	for _, id := range must(d.user.Follow(d.t.Context(), plans)) {
		if err := d.Store.Await(d.t.Context(), must(d.user.Subscription(d.t.Context(), id)).Source.ID); err != nil {
			d.t.Fatal(err)
		}
	}
}

func examples() []string { return must(filepath.Glob(filepath.Join(testenv.Root(), "examples", "*"))) }

// signIn opens a browser, and signs in by the keyboard.
func (d desk) signIn() *browser.Browser {
	d.t.Helper()
	b := browser.Start(d.t)
	b.Open(d.URL)
	b.Until(`document.activeElement.name === "name"`)
	b.Press("admin" + kb.Tab + webtest.Password + kb.Enter)
	b.See("#list-title", "Unread")
	return b
}

// session returns a client that has signed in, and runs no script.
func (d desk) session(name string) webtest.Client {
	d.t.Helper()
	reply := d.Client(d.t).Do("POST /sign-in", url.Values{"name": {name}, "password": {webtest.Password}}.Encode()).Want(http.StatusSeeOther)
	cookie, _, _ := strings.Cut(reply.Header.Get("Set-Cookie"), ";")
	return d.Client(d.t).With("Cookie", cookie)
}

// await waits until the account has so many items that pass a filter.
func (d desk) await(f store.Filter, want int) {
	d.t.Helper()
	webtest.Eventually(d.t, fmt.Sprint(want, " items"), func() bool { return must(d.user.Total(d.t.Context(), f)) == want })
}

func unread() store.Filter  { return store.Filter{Unread: new(true)} }
func starred() store.Filter { return store.Filter{Starred: new(true)} }
