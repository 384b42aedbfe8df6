package tour

import (
	"fmt"
	"net/http"

	web "github.com/sheaf-feeds/sheaf/internal/web/site"
)

// Managing times the routes that fetch or administer. The server must have a
// public address, and the folder must be the one that [Tour.Portal] published.
func (t *Tour) Managing(portal int) {
	m := t.join(portal)
	t.feedCalls(m, portal)
	t.accountCalls()
	t.feedForms(m)
	t.listForms()
	t.accountForms()
	t.ownRoutes(m)
	t.portalCalls(m, portal)
	t.pushes(m)
}

// Close stops the sites that [Tour.Managing] has started, and has left subscribed to.
func (t *Tour) Close() {
	for _, s := range t.sites {
		s.Close()
	}
}

func (t *Tour) feedCalls(m member, folderID int) {
	t.part = "The Miniflux API, managing"
	var address, id string
	t.round(t.open(&address),
		t.send("discover", "POST /v1/discover", `{"url":"{}"}`, &address),
		t.send("subscribe", "POST /v1/feeds", `{"feed_url":"{}/feed.xml"}`, &address), t.note(&id, number),
		t.send("refresh a feed", "PUT /v1/feeds/{}/refresh", "", &id),
		t.send("mark a short feed read", "PUT /v1/feeds/{}/mark-all-as-read", "", &id),
		t.send("import an entry", "POST /v1/feeds/{}/entries/import", `{"url":"{}/older","content":"Tides"}`, &id, &address),
		t.send("unsubscribe", "DELETE /v1/feeds/{}", "", &id))
	t.round(t.send("make a category", "POST /v1/categories", `{"title":"New"}`), t.note(&id, ownID),
		t.send("rename and publish it", "PUT /v1/categories/{}", `{"title":"Newer","portal":"newer"}`, &id),
		t.send("delete it", "DELETE /v1/categories/{}", "", &id))
	t.round(t.send("edit a long feed", fmt.Sprint("PUT /v1/feeds/", t.Feed), `{"title":"Retitled"}`))

	feed, folder, entry := "/v1/feeds/"+m.feedID, fmt.Sprint("/v1/categories/", folderID), "/entries/"+m.entryID
	t.get("export", "/v1/export", "xmlUrl", t.Feeds).rows = t.Feeds
	t.get("a category's feeds", fmt.Sprint("/v1/categories/", t.Folder, "/feeds"), "feed_url", 1)
	t.get("a category's entry", folder+entry, "Tides", 1)
	t.get("a feed's entry", feed+entry, "Tides", 1)
	t.get("a feed's icon", feed+"/icon", "base64", 1)
	t.get("an icon", "/v1/icons/"+m.iconID, "base64", 1)
	t.get("fetch-content", "/v1"+entry+"/fetch-content", "twice a day", 1)
	t.get("an enclosure", "/v1/enclosures/"+m.entryID+"00", "tides.mp3", 1)
	t.round(t.send("note its progress", "PUT /v1/enclosures/"+m.entryID+"00", `{"media_progression":7}`))
	t.round(t.send("retitle an entry", "PUT /v1"+entry, `{"title":"Tides again"}`))
	t.time("save an entry, which is refused", func() { t.Refused("POST /v1"+entry+"/save", http.StatusBadRequest) }, nil)
}

func (t *Tour) accountCalls() {
	for _, path := range []string{"users/1", "version", "integrations/status", "openapi.yaml"} {
		t.get(path, "/v1/"+path, "", 1)
	}
	var id string
	t.round(t.send("make a user", "POST /v1/users", `{"username":"guest","password":"sheaves of wheat"}`), t.note(&id, ownID),
		t.send("edit a user", "PUT /v1/users/{}", `{"timezone":"Europe/Paris"}`, &id),
		t.send("delete a user", "DELETE /v1/users/{}", "", &id))
	t.round(t.send("make a key", "POST /v1/api-keys", `{"description":"phone"}`), t.note(&id, ownID),
		t.send("delete a key", "DELETE /v1/api-keys/{}", "", &id))
}

func (t *Tour) ownRoutes(m member) {
	t.part = "The server"
	for _, path := range []string{"healthcheck", "metrics", "manifest.webmanifest", "favicon.ico", "sign-in"} {
		t.get(path, "/"+path, "", 1)
	}
	t.get("a link that is spent", "/enter?token=spent", "", 1)
	t.get("an icon by its name", web.IconPath+m.iconName, "PNG", 1)
	var asset string
	run(t.send("", "GET /unread", ""), t.note(&asset, `"(/assets/[^"]+css)"`))
	t.get("the style sheet", asset, "{", 1)
	t.time("a page that is missing", func() { t.Refused("GET /missing", http.StatusNotFound) }, nil)
}
