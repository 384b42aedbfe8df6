package harvest_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

func TestARedirectPlantsNothingInAnotherHostsFeed(t *testing.T) {
	each(t, func(r *rig) {
		other := r.newSite()
		other.serve("/feed", rss(item("true", 1), item("both", 2)))
		r.site.serve("/feed", rss(item("both", 2), item("planted", 3)))
		id := r.subscribe("/feed")
		r.mark("both", store.MarkRead, store.Star)
		r.site.answer("/feed", http.StatusMovedPermanently, "", "Location", other.URL+"/feed")
		r.after(24 * time.Hour)
		r.same(r.source(id).URL, other.URL+"/feed")
		r.shows("true!", "both*", "planted!")

		r.user = r.newUser("later")
		r.add(r.user, store.Origin{URL: other.URL + "/feed"})
		r.after(0)
		r.shows("true!", "both!")
	})
}
