package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/greader"
	"github.com/sheaf-feeds/sheaf/internal/web/miniflux"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

// secret is in all that is the owner's alone, and in no request.
const secret = "confidential"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ids are some of an account's, by the name that routes have for each.
type ids map[string]int64

func idsOf(t *testing.T, u *app.User, sub store.Subscription) ids {
	item := must(u.Items(t.Context(), store.Query{Filter: store.Filter{Scope: store.Scope{SubscriptionID: sub.ID}}})).Items[0]
	return ids{"user": u.ID, "category": sub.Folder.ID, "feed": sub.ID, "entry": item.ID, "enclosure": item.ID * 100, "icon": sub.IconID}
}

// furnish gives the owner a private feed, and things of its own in a shared one.
func furnish(t *testing.T, owner *app.User, shared string) ids {
	ctx := t.Context()
	private := webtest.Subscribe(t, owner, webtest.NewOrigin(t).Publish(secret, secret), secret)
	webtest.Eventually(t, "the icon", func() bool { return must(owner.Subscription(ctx, private.ID)).IconID != 0 })
	sub := webtest.Subscribe(t, owner, shared, secret)
	must(owner.Edit(ctx, sub.ID, func(p *store.Plan) { p.OwnTitle, p.OwnDescription = secret, secret }))

	own := idsOf(t, owner, sub)
	own["icon"] = must(owner.Subscription(ctx, private.ID)).IconID
	must(owner.Rewrite(ctx, own["entry"], new(secret), new(secret)))
	must(owner.ImportEntries(ctx, sub.ID, []app.MarkedEntry{{Entry: feed.Entry{ID: secret, Title: secret}, Unread: true, Starred: true}}))
	must(0, owner.SetTags(ctx, own["entry"], []string{secret, "later"}))
	key, _, err := owner.CreateKey(ctx, secret)
	own["key"] = must(key, err).ID
	return own
}

// holdings is all that an account has.
type holdings struct {
	Account       store.Account
	Folders       []store.Folder
	Subscriptions []store.Subscription
	Items         []store.Item
	Keys          []store.Key
	Tags          []store.Tag
}

func holdingsOf(t *testing.T, s *store.Store, u *app.User) holdings {
	ctx := t.Context()
	return holdings{must(s.Account(ctx, u.ID)), must(u.Folders(ctx)), must(u.Subscriptions(ctx, store.Scope{})),
		must(u.Items(ctx, store.Query{})).Items, must(u.Keys(ctx)), must(u.Tags(ctx))}
}

// attempts returns requests on a route, as a path and a body each, that name
// the ids in every way that either API reads them.
func attempts(route string, inPath, in ids, shared string) (all [][2]string) {
	path := regexp.MustCompile(`\{(\w+)[.]*\}`).ReplaceAllStringFunc(route, func(wildcard string) string {
		if wildcard == "{stream...}" {
			return fmt.Sprint("feed/", inPath["feed"])
		}
		return fmt.Sprint(inPath[strings.Trim(wildcard, "{}")])
	})
	add := func(query, body string) { all = append(all, [2]string{path + "?" + query, body}) }
	if strings.HasSuffix(route, "/import") {
		add("", fmt.Sprintf(`<opml><body><outline text="changed" xmlUrl=%q/></body></opml>`, shared))
	}
	if !strings.Contains(route, greader.Prefix) {
		body := fmt.Sprintf(`{"entry_ids":[%d],"category_id":%d,"status":"read","starred":true,"title":"changed","content":"changed","description":"changed",
			"url":%[3]q,"feed_url":%[3]q,"username":"changed","timezone":"Asia/Tokyo","media_progression":7,"disabled":true,"hide_globally":true,"portal":"changed"}`, in["entry"], in["category"], shared)
		for _, query := range []string{"counts=true&update_content=true", "search=confid*", fmt.Sprint("feed_id=", in["feed"]), fmt.Sprint("category_id=", in["category"])} {
			add(query, body)
		}
		return all
	}
	actions := []string{""}
	if strings.HasSuffix(route, "/edit") {
		actions = []string{"edit", "subscribe", "unsubscribe"}
	}
	for _, action := range actions {
		for _, stream := range []string{fmt.Sprint("feed/", in["feed"]), "feed/" + shared, "user/-/label/Shared", "user/1/label/later", "user/1/state/com.google/reading-list", "user/1/state/com.google/starred"} {
			add(url.Values{"ac": {action}, "s": {stream}, "i": {fmt.Sprint(in["entry"])}, "t": {"changed"}, "dest": {"user/-/label/changed"}, "quickadd": {shared},
				"a": {"user/1/state/com.google/read", "user/1/state/com.google/starred", "user/1/label/changed"}, "r": {"user/1/label/later"}}.Encode(), "")
		}
	}
	return all
}

// TestAccountsAreIsolated has a neighbour call every route of both APIs, with
// the owner's ids and with its own in a source that the two share.
func TestAccountsAreIsolated(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		clock := storetest.NewClock()
		config.Now = clock.Now
		server := webtest.Start(t, config)
		server.Harvest(t)
		shared := webtest.NewOrigin(t).Publish("news", "tide", "gale")
		owner, neighbour := server.Account(t, secret), server.Account(t, "neighbour")
		theirs := furnish(t, owner, shared)
		must(owner.CreateFolder(t.Context(), store.Folder{Title: "Shared"}))
		before := holdingsOf(t, server.Store, owner)
		client := server.ClientOf(t, neighbour)

		for _, route := range slices.Concat(miniflux.Routes(), greader.Routes()) {
			clock.Advance(2 * time.Minute) // which allows another refresh
			for _, folder := range must(neighbour.Folders(t.Context())) {
				must(0, neighbour.DeleteFolder(t.Context(), folder.ID))
			}
			own := idsOf(t, neighbour, webtest.Subscribe(t, neighbour, shared, "Shared"))
			call := func(attempt [2]string) webtest.Reply {
				clock.Advance(time.Minute)
				reply := client.Do(attempt[0], attempt[1])
				if strings.Contains(reply.Body, secret) || reply.Status >= http.StatusInternalServerError || reply.Status == http.StatusUnauthorized {
					t.Errorf("%s: %d %.300s", attempt[0], reply.Status, reply.Body)
				}
				return reply
			}
			for _, attempt := range attempts(route, theirs, theirs, shared) {
				if reply := call(attempt); strings.Contains(route, "/v1/") && strings.Contains(route, "{") && reply.Status < http.StatusBadRequest {
					t.Errorf("%s is not refused: %d", attempt[0], reply.Status)
				}
			}
			for _, attempt := range slices.Concat(attempts(route, own, theirs, shared), attempts(route, own, own, shared)) {
				call(attempt)
			}
			if diff := cmp.Diff(before, holdingsOf(t, server.Store, owner), cmpopts.IgnoreTypes(store.Health{}), cmpopts.IgnoreFields(store.Subscription{}, "IconID")); diff != "" {
				t.Fatalf("%s changed the owner's data:\n%s", route, diff)
			}
		}
	})
}

func TestEveryRouteNeedsAnAccount(t *testing.T) {
	t.Parallel()
	nobody := webtest.Start(t, storetest.SQLite(t)).Client(t)
	for _, route := range slices.Concat(miniflux.Routes(), greader.Routes()) {
		attempt := attempts(route, ids{}, ids{}, "")[0]
		nobody.Do(attempt[0], attempt[1]).Want(http.StatusUnauthorized)
	}
}
