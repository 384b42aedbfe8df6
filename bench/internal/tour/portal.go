package tour

import (
	"fmt"
	"net/http"
)

// Portal publishes a folder with so many entries, and times its pages and its Scrutari API.
func (t *Tour) Portal(folder, entries int) {
	t.part = "A portal"
	t.Call("PUT", fmt.Sprint("/v1/categories/", folder), `{"portal":"net"}`, nil)
	const at, hit = "/p/net/", "<article"
	t.get("the page, as a river", at, hit, 20)
	t.get("the page, half way", at+fmt.Sprint("?page=", entries/40), hit, 20)
	t.get("the page, as boxes", at+"?view=sites", "<li", 20)
	t.get("members", at+"members", "members/", 1)
	t.get("a member", at+fmt.Sprint("members/", t.Feed), "<li", 1)
	t.get("embed", at+"embed", "<li", 1)
	t.get("feed.atom", at+"feed.atom", "<entry", 50)
	t.get("feed.rss", at+"feed.rss", "<item", 50)
	t.get("feed.json", at+"feed.json", `"date_published"`, 50)
	for _, path := range []string{"widget", "embed.js", "frame.js", "style.css", "opensearch.xml", "changes.xml", "scrutari-info.xml"} {
		t.get(path, at+path, "", 1)
	}
	t.time("a page that is missing", func() { t.Refused("GET "+at+"missing", http.StatusNotFound) }, nil)
	t.get("sources.opml", at+"sources.opml", "xmlUrl", 1)
	t.searches(at+"search?q=", hit, 20)
	t.search("search.json", at+"search.json?q=", t.Words.Middling, `"snippet"`, 20)
	t.search("search.csv", at+"search.csv?q=", t.Words.Uncommon, "\n", 20)
	t.get("scrutari-data.xml", at+"scrutari-data.xml", "<fiche ", entries/2).rows = entries

	t.part = "Its Scrutari API"
	const json = at + "json?version=3&limit=20&type="
	t.get("engine", json+"engine&info=all", "engineInfo", 1)
	for _, kind := range []string{"base", "corpus", "thesaurus", "motcle"} {
		t.get(kind, json+kind, kind+"Array", 1)
	}
	t.get("fiche", json+"fiche", "codefiche", 20)
	t.search("q-fiche, a rare word", json+"q-fiche&q=", t.Words.Rare, "codefiche", 1)
	t.search("q-fiche, a common word", json+"q-fiche&q=", t.Words.Common, "codefiche", 20)
	t.search("geojson", json+"geojson&q=", t.Words.Middling, "features", 1)
	var id string
	run(t.send("", "GET "+json+"q-fiche&q="+t.Words.Uncommon[0], ""), t.note(&id, `"qId":"(.*?)"`))
	t.get("a search as CSV", at+"export/result_"+id+"_en.csv", "\n", 1)
	t.get("a search as a spreadsheet", at+"export/result_"+id+"_en.ods", "PK", 1)
	t.get("fiches_en.atom", at+"feed/fiches_en.atom", "<entry", 50)
}
