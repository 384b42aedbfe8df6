package store_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
)

const (
	newsURL  = "https://news.example.org/feed"
	notesURL = "https://notes.example.org/feed"
)

// A world is a store with one account, which subscribes to newsURL.
type world struct {
	*testing.T
	*store.Store
	config store.Config
	clock  *storetest.Clock
	desk   *store.Library
	news   int64
}

func each(t *testing.T, test func(w *world)) {
	t.Helper()
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) { test(newWorld(t, config)) })
}

func newWorld(t *testing.T, config store.Config) *world {
	w := &world{T: t, clock: storetest.NewClock()}
	config.Now = w.clock.Now
	w.config, w.Store = config, storetest.Open(t, config)
	w.desk = storetest.Account(t, w.Store, "desk")
	w.news = storetest.Subscribe(t, w.desk, newsURL, "News")
	return w
}

// post returns an entry published some days before the clock's start.
func post(title string, daysAgo int) store.Content {
	return store.Content{
		GUID: title, Title: title, Link: "https://example.org/" + title, HTML: "<p>About " + title + "</p>",
		Published: storetest.NewClock().Now().Add(-time.Duration(daysAgo) * 24 * time.Hour),
	}
}

func (w *world) publish(url string, entries ...store.Content) {
	w.Helper()
	storetest.Publish(w, w.Store, url, entries...)
}

func (w *world) items(l *store.Library, q store.Query) []store.Item {
	w.Helper()
	page, err := l.Items(w.Context(), q)
	w.check(err)
	return page.Items
}

func (w *world) item(l *store.Library, title string) store.Item {
	w.Helper()
	for _, item := range w.items(l, store.Query{}) {
		if item.Title == title {
			return item
		}
	}
	w.Fatalf("no item is titled %q", title)
	return store.Item{}
}

// shows checks a library's items, newest first: a title, then "!" if unread and
// "*" if starred. It checks the kept counts against them.
func (w *world) shows(l *store.Library, want ...string) {
	w.Helper()
	var got []string
	var count store.Count
	for _, item := range w.items(l, store.Query{}) {
		count.Total++
		if item.Unread {
			item.Title += "!"
			count.Unread++
		}
		if item.Starred {
			item.Title += "*"
		}
		got = append(got, item.Title)
	}
	w.same(got, want)
	kept, err := l.CountIn(w.Context(), store.Scope{})
	w.check(err)
	w.same(kept, count)
}

func (w *world) mark(l *store.Library, title string, marks ...store.Mark) {
	w.Helper()
	_, err := l.Mark(w.Context(), []int64{w.item(l, title).ID}, marks...)
	w.check(err)
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) fails(err, kind error) {
	w.Helper()
	if !errors.Is(err, kind) {
		w.Errorf("got error %v, want %v", err, kind)
	}
}

func (w *world) same(got, want any) {
	w.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		w.Errorf("(-want +got)\n%s", diff)
	}
}

func second[T any](_ T, err error) error { return err }

func numbered(n int) []store.Content {
	posts := make([]store.Content, n)
	for i := range posts {
		posts[i] = post(fmt.Sprint("post", i), i/3) // dates are shared
	}
	return posts
}
