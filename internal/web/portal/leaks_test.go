package portal_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

func TestAKeyInKeywordsAndAttributesStaysPrivate(t *testing.T) {
	t.Parallel()
	const key = "K3y9f8e7d6c5B4"
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/feed":
			fmt.Fprint(w, rss("Quay", "https://quay.example/", item("Moorings", "https://quay.example/1", "3 Apr 2025",
				"<category>boats</category><category>"+key+"</category><category>for "+key+"</category>")))
		case "/data":
			fmt.Fprintf(w, `<base><base-metadata><attr ns="site" key="home"><val>https://quay.example/?key=%[1]s</val></attr></base-metadata>
				<corpus corpus-name="c"><fiche fiche-id="1"><titre>Charts</titre><complement>%[1]s</complement>
				<attr ns="sct" key="thumbnail"><val>https://quay.example/1.png?key=%[1]s</val></attr></fiche></corpus></base>`, key)
		}
	}))
	defer site.Close()
	d := newDirectory(t, storetest.SQLite(t))
	for _, path := range []string{"/feed", "/data"} {
		webtest.Subscribe(t, d.owner, site.URL+path+"?key="+key, "Network")
	}
	visitor := d.Client(t)
	visitor.Get("/p/net/search.json").Want(http.StatusOK, `"total":2`, `"value":"boats"`)
	for _, path := range []string{"search", "search.json", "search.csv", "feed.atom", "scrutari-data.xml", "json?type=fiche", "json?type=base", "json?type=motcle"} {
		body := strings.ToLower(visitor.Get("/p/net/" + path).Body)
		same(t, path+" shows the key", strings.Contains(body, strings.ToLower(key)), false)
	}
	visitor.Get("/p/net/search.json?q="+key[:4]+"*").Want(http.StatusOK, `"total":0`)
}

func TestNoFeedFallsIntoAPortal(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		d, blogs := newDirectory(t, config), webtest.NewOrigin(t)
		remove := func(folder string) webtest.Reply {
			return d.api.Do("POST /reader/api/0/disable-tag", "s=user/-/label/"+folder)
		}
		webtest.Subscribe(t, d.owner, blogs.Publish("diary", "a secret"), store.DefaultFolder)
		remove(store.DefaultFolder).Want(http.StatusBadRequest, "no unpublished one")
		webtest.Subscribe(t, d.owner, blogs.Publish("notes", "another"), "Notes")
		// Each makes the portal's folder the oldest, or finds it so.
		remove(store.DefaultFolder).Want(http.StatusOK)
		webtest.Subscribe(t, d.owner, blogs.Publish("loose", "a third"), "")
		remove("Notes").Want(http.StatusOK)
		d.Client(t).Get("/p/net/search.json").Want(http.StatusOK, `"total":0`)
		d.api.Get("/v1/entries").Want(http.StatusOK, `"total":3`)
	})
}

func TestReadingFichesForASearchIsCharged(t *testing.T) {
	t.Parallel()
	d, titles := newDirectory(t, storetest.SQLite(t)), make([]string, 1200)
	for i := range titles {
		titles[i] = fmt.Sprint("tide ", i)
	}
	webtest.Subscribe(t, d.owner, webtest.NewOrigin(t).Publish("news", titles...), "Network")
	const search = "GET /p/net/json?type=q-fiche&limit=1&q-mode=operation&q=supplement:tide"
	d.Client(t).Do(search, "").Want(http.StatusOK)
	d.Client(t).Do(search+strings.Repeat("||supplement:tide", 60), "").Want(http.StatusTooManyRequests)
}
