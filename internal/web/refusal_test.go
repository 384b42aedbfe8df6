package web_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/greader"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

// In each request a change that is allowed comes before the one that is refused.
func TestARefusedRequestChangesNothing(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		server := webtest.Start(t, config)
		server.Harvest(t)
		origin, user, other := webtest.NewOrigin(t), server.Account(t, "desk"), server.Account(t, "other")
		news, notes := origin.Publish("news", "tide"), origin.Publish("notes", "gale")
		own := idsOf(t, user, webtest.Subscribe(t, user, news, "Coast"))
		must(0, user.SetTags(t.Context(), own["entry"], []string{"later"}))
		must(0, other.PublishAs(t.Context(), "taken", nil))
		client := server.ClientOf(t, user)
		client.Get("/v1/me") // which notes the key's use
		before := holdingsOf(t, server.Store, user)

		const api, label = "POST " + greader.Prefix, "user/-/label/"
		category, feed := fmt.Sprint("PUT /v1/categories/", own["category"]), fmt.Sprint("&s=feed/", own["feed"])
		for _, tt := range [][2]string{
			{"POST /v1/categories", `{"title":"New","portal":"no spaces"}`},
			{"POST /v1/categories", `{"title":"New","portal":"taken"}`},
			{category, `{"title":"Renamed","hide_globally":true,"portal":"no spaces"}`},
			{category, `{"title":"Renamed","portal":"coast","registration":"sometimes"}`},
			{api + "edit-tag", fmt.Sprint("i=", own["entry"], "&r="+label+"later&a="+label+"new&a="+label+"a,b")},
			{api + "disable-tag", "s=" + label + "later&s=" + label + "Coast&s=" + label + "All"},
			{api + "subscription/edit", "ac=edit&t=Renamed&a=" + label + "New" + feed + "&s=feed/999"},
			{api + "subscription/edit", "ac=unsubscribe" + feed + "&s=feed/999"},
			{api + "subscription/edit", "ac=subscribe&s=feed/" + notes + "&s=feed/" + news},
			{api + "subscription/edit", "ac=subscribe&a=" + label + "New&s=feed/" + notes + "&s=feed/" + origin.URL + "/gone.xml"},
		} {
			if reply := client.Do(tt[0], tt[1]); reply.Status < http.StatusBadRequest {
				t.Fatalf("%s is not refused", tt)
			}
			if diff := cmp.Diff(before, holdingsOf(t, server.Store, user), cmpopts.IgnoreTypes(store.Health{}), cmpopts.IgnoreFields(store.Subscription{}, "IconID")); diff != "" {
				t.Fatalf("%s is refused, and yet:\n%s", tt, diff)
			}
		}
	})
}
