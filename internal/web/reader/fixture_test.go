package reader_test

import (
	"path/filepath"
	"testing"
	"time"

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

// await waits until the account has so many items that pass a filter.
func (d desk) await(f store.Filter, want int) {
	d.t.Helper()
	var got int
	if !eventually(func() bool { got = must(d.user.Total(d.t.Context(), f)); return got == want }) {
		d.t.Fatalf("%d items pass the filter, want %d", got, want)
	}
}

func eventually(holds func() bool) bool {
	for began := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > 15*time.Second {
			return false
		}
	}
	return true
}

func unread() store.Filter  { return store.Filter{Unread: new(true)} }
func starred() store.Filter { return store.Filter{Starred: new(true)} }
