package clients

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	miniflux "miniflux.app/v2/client"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

func must[T any](value T, err error) T {
	succeed(err)
	return value
}

func succeed(err error) {
	if err != nil {
		panic(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func refused[T any](_ T, err error) error { return err }

// TestMinifluxClient makes every call that Miniflux's Go client has.
func TestMinifluxClient(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		server := webtest.Start(t, config)
		server.Harvest(t)
		server.Account(t, "admin")
		admin := miniflux.NewClient(server.URL, "admin", webtest.Password)
		succeed(admin.Healthcheck())
		equal(t, "version", must(admin.Version()).Version, "2.3.5")

		user := must(admin.CreateUser("desk", "first one", false))
		equal(t, "time zone", must(admin.UpdateUser(user.ID, &miniflux.UserModificationRequest{Timezone: new("Asia/Tokyo")})).Timezone, "Asia/Tokyo")
		equal(t, "users", len(must(admin.Users())), 2)
		equal(t, "user by name", must(admin.UserByUsername("desk")).ID, must(admin.UserByID(user.ID)).ID)
		key := must(miniflux.NewClient(server.URL, "desk", "first one").CreateAPIKey("test"))
		c := miniflux.NewClient(server.URL, key.Token)
		equal(t, "me", must(c.Me()).Username, "desk")
		equal(t, "keys", must(c.APIKeys())[0].Description, "test")
		equal(t, "integrations", must(c.IntegrationsStatus()), false)
		equal(t, "a list of users", refused(c.Users()), miniflux.ErrForbidden)

		feed := subscribe(t, c)
		readAndMark(t, c, feed)
		succeed(c.MarkAllAsRead(user.ID))
		succeed(c.FlushHistory())
		equal(t, "entries after a flush", must(c.Entries(nil)).Total, 1)

		list := must(c.Export())
		succeed(c.DeleteFeed(feed.ID))
		succeed(c.DeleteCategory(feed.Category.ID))
		equal(t, "a deleted feed", refused(c.Feed(feed.ID)), miniflux.ErrNotFound)
		succeed(c.Import(io.NopCloser(bytes.NewReader(list))))
		imported := must(c.Feeds())[0]
		equal(t, "imported", imported.Category.Title+": "+imported.Title, "News/World: Mine")

		succeed(c.DeleteAPIKey(key.ID))
		equal(t, "a revoked key", refused(c.Me()), miniflux.ErrNotAuthorized)
		succeed(admin.DeleteUser(user.ID))
	})
}

func subscribe(t *testing.T, c *miniflux.Client) *miniflux.Feed {
	origin := webtest.NewOrigin(t)
	origin.Publish("news", "tide", "gale")
	category := must(c.CreateCategory("World"))
	must(c.UpdateCategory(category.ID, "News/World"))
	hidden := must(c.CreateCategoryWithOptions(&miniflux.CategoryCreationRequest{Title: "Quiet", HideGlobally: true}))
	equal(t, "hidden", must(c.UpdateCategoryWithOptions(hidden.ID, &miniflux.CategoryModificationRequest{Title: new("Still")})).HideGlobally, true)
	equal(t, "categories", len(must(c.Categories())), 3)

	request := &miniflux.FeedCreationRequest{FeedURL: must(c.Discover(origin.URL))[0].URL, CategoryID: category.ID}
	id := must(c.CreateFeed(request))
	equal(t, "a second subscription is a bad request", errors.Is(refused(c.CreateFeed(request)), miniflux.ErrBadRequest), true)
	equal(t, "title", must(c.CategoryFeeds(category.ID))[0].Title, "Harbour news")
	must(c.UpdateFeed(id, &miniflux.FeedModificationRequest{Title: new("Mine")}))

	origin.Publish("news", "fog")
	succeed(c.RefreshFeed(id))
	equal(t, "unread", *must(c.CategoriesWithCounters())[1].TotalUnread, 3)
	succeed(errors.Join(c.ForceRefreshFeed(id), c.RefreshCategory(category.ID), c.RefreshAllFeeds()))
	webtest.Eventually(t, "the icon", func() bool { return must(c.Feed(id)).Icon != nil })
	equal(t, "icon", must(c.Icon(must(c.FeedIcon(id)).ID)).MimeType, "image/png")
	return must(c.Feed(id))
}

func readAndMark(t *testing.T, c *miniflux.Client, feed *miniflux.Feed) {
	page := must(c.Entries(&miniflux.Filter{Status: miniflux.EntryStatusUnread, Order: "published_at", Direction: "desc", Limit: 2}))
	equal(t, "total", page.Total, 3)
	e := must(c.FeedEntry(feed.ID, page.Entries[0].ID))
	equal(t, "entry", e.Feed.Title+": "+e.Title+": "+e.Content, "Mine: fog: <p>About fog.</p>")
	equal(t, "date", e.Date.UTC(), webtest.Date(2))
	equal(t, "article", strings.Contains(must(c.FetchEntryOriginalContent(e.ID)), webtest.ArticleText), true)
	equal(t, "saving is a bad request", errors.Is(c.SaveEntry(e.ID), miniflux.ErrBadRequest), true)

	succeed(c.UpdateEntries([]int64{e.ID}, miniflux.EntryStatusRead))
	succeed(c.UpdateEntriesStarred([]int64{e.ID, page.Entries[1].ID}, true))
	succeed(c.ToggleStarred(page.Entries[1].ID))
	succeed(c.UpdateEnclosure(e.Enclosures[0].ID, &miniflux.EnclosureUpdateRequest{MediaProgression: 42}))
	must(c.UpdateEntry(e.ID, &miniflux.EntryModificationRequest{Title: new("mist")}))
	equal(t, "status", must(c.Entry(e.ID)).Status, miniflux.EntryStatusRead)
	equal(t, "starred", must(c.CategoryEntry(feed.Category.ID, e.ID)).Starred, true)
	equal(t, "played", must(c.Enclosure(e.Enclosures[0].ID)).MediaProgression, 42)
	equal(t, "starred ids", must(c.EntryIDs(&miniflux.EntryIDsFilter{Starred: new(true)})).Total, 1)
	equal(t, "search", must(c.FeedEntries(feed.ID, &miniflux.Filter{Search: "mist"})).Entries[0].ID, e.ID)
	equal(t, "unread count", must(c.FetchCounters()).UnreadCounters[feed.ID], 2)

	must(c.ImportFeedEntry(feed.ID, map[string]string{"url": "https://example.org/old", "status": "unread"}))
	equal(t, "entries of the category", must(c.CategoryEntries(feed.Category.ID, nil)).Total, 4)
	succeed(errors.Join(c.MarkFeedAsRead(feed.ID), c.MarkCategoryAsRead(feed.Category.ID)))
	equal(t, "read count", must(c.FetchCounters()).ReadCounters[feed.ID], 4)
}
