package portal_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/store/storetest"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

// TestPortal shares one network between its parts, which leave it as they found it.
func TestPortal(t *testing.T) {
	storetest.Each(t, func(t *testing.T, config store.Config) {
		n := newNetwork(t, config)
		for _, part := range []struct {
			name string
			test func(*testing.T, *network)
		}{
			{"search", testSearch}, {"weights", testWeights}, {"feeds", testFeeds}, {"sources", testSources}, {"CSV", testCSV},
			{"languages", testLanguages}, {"nothing leaks", testNothingLeaks}, {"ETags", testETags}, {"rate", testRate},
			{"shares", testShares}, {"second Sheaf", testSecondSheaf},
			{"Scrutari describes", testScrutariDescribes}, {"Scrutari searches", testScrutariSearches}, {"Scrutari pages", testScrutariPages},
			{"missing pages", testMissingPages}, {"withdrawal", testWithdrawal},
		} {
			t.Run(part.name, func(t *testing.T) {
				n.t = t
				part.test(t, n)
			})
		}
	})
}

func testSearch(t *testing.T, n *network) {
	rain := n.search("q=cistern")
	same(t, "copies", []any{rain.Total, len(rain.Hits[0].Members), rain.Facets["site"][0].Count}, []any{1, 2, 1})
	same(t, "snippet", rain.Hits[0].SnippetHTML, "A <mark>cistern</mark> now collects the water.")
	same(t, "no full text", rain.Hits[0].Content, "")

	water := n.search("q=water")
	same(t, "total", water.Total, 30)
	same(t, "a title first", water.Hits[0].Title, "Keeping water in the soil")
	handbooks := water.Facets["corpus"][0]
	same(t, "corpus", []any{handbooks.Label, handbooks.Count}, []any{"Handbooks", 2})
	for query, want := range map[string]int{
		"q=water&corpus=" + string(handbooks.Value): 2, "q=water&lang=fr": 2, "q=water&year=2014": 2, "keyword=Tides": 25,
		"site=eau.example": 3, fmt.Sprint("member=", n.members["/digest.rss"]): 2, "member=x": 0, "year=x": 0, "q=%00%ff%22(": 0,
	} {
		same(t, query, n.search(query).Total, want)
	}
	same(t, "by date", n.search("q=water&order=date&limit=2&page=2").titles(), []string{"Tide table 24", "Tide table 23"})
	same(t, "near", n.search("q=cisterm").Near, []string{"cistern"})
}

func testMissingPages(t *testing.T, n *network) {
	browser := n.Client(t).With("Accept", "text/html")
	browser.Do("GET /p/net/members/999", "").Want(http.StatusNotFound, "There is no such page", `role="search"`)
	browser.Do("GET /p/net/a/b?ui=fr", "").Want(http.StatusNotFound, "Cette page")
}

func testWeights(t *testing.T, n *network) {
	n.edit(func(p *store.Portal) {
		p.Members = map[int64]store.MemberSettings{n.members["/eau.xml"]: {Weight: 10}, n.members["/digest.rss"]: {Weight: 2}}
	})
	defer n.edit(func(p *store.Portal) { p.Members = nil })
	same(t, "the heavy member first", strings.HasPrefix(n.search("q=water").Hits[0].Link, "https://eau.example/"), true)
	same(t, "the heavier copy", n.search("q=cistern").Hits[0].Members[0].Title, "Coast Digest")
}

// valid reads one of the portal's documents, in which the validator must find no error.
func (n *network) valid(path string) *feed.Feed {
	n.t.Helper()
	body := n.get(path)
	report, err := sheaf.Validate(strings.NewReader(body))
	if err != nil || !report.Valid() {
		n.t.Errorf("%s: %v %+v", path, err, report)
	}
	return must(sheaf.Parse(strings.NewReader(body)))
}

func testFeeds(t *testing.T, n *network) {
	for _, file := range []string{"feed.atom", "feed.rss", "feed.json"} {
		ids := map[string]bool{}
		for next := n.URL + "/p/net/" + file + "?limit=10"; next != ""; {
			page := n.valid(strings.TrimPrefix(next, n.URL))
			for _, e := range page.Entries {
				ids[e.ID] = true
			}
			next = feed.FirstLink(page.Links, feed.RelNext)
		}
		same(t, file+" pages", len(ids), entries)
		same(t, file+" of nothing", len(n.valid(file+"?q=nowhere").Entries), 0)
	}
	for _, file := range []string{"feed.atom", "feed.rss"} {
		found := n.valid(file + "?q=puits").Entries
		same(t, file+" source", []any{len(found), found[0].Source.Title}, []any{1, "Réseau de l’eau"})
	}
	same(t, "the info file", feed.FirstLink(n.valid("scrutari-info.xml").Links, feed.RelData), n.URL+"/p/net/scrutari-data.xml")
	same(t, "OpenSearch", strings.Contains(n.get("opensearch.xml"), n.URL+"/p/net/search?q={searchTerms}"), true)
}

func testSources(t *testing.T, n *network) {
	addresses := func() map[string]string {
		byTitle := map[string]string{}
		for _, e := range n.valid("sources.opml").Entries {
			byTitle[e.Title] = e.Feed
		}
		return byTitle
	}
	got := addresses()
	same(t, "members", len(got), 5)
	same(t, "advertised", got["Harbour Notes"], n.origin+"/harbour.rss")
	same(t, "hidden", got["Sols vivants"], fmt.Sprint(n.URL, "/p/net/feed.atom?member=", n.members["/sols.xml"]))

	n.edit(func(p *store.Portal) {
		p.Members = map[int64]store.MemberSettings{
			n.members["/sols.xml"]:   {Address: n.origin + "/sols.xml"},
			n.members["/digest.rss"]: {Address: n.origin + "/an-earlier-address"},
		}
	})
	defer n.edit(func(p *store.Portal) { p.Members = nil })
	got = addresses()
	same(t, "allowed", got["Sols vivants"], n.origin+"/sols.xml")
	same(t, "allowed, but since changed", strings.Contains(got["Coast Digest"], token), false)
}

func testCSV(t *testing.T, n *network) {
	rows := must(csv.NewReader(strings.NewReader(strings.TrimPrefix(n.get("search.csv"), "\ufeff"))).ReadAll())
	same(t, "rows", len(rows), 1+entries)
	sums := must(csv.NewReader(strings.NewReader(n.get(fmt.Sprint("search.csv?member=", n.members["/digest.rss"]))[len("\ufeff"):])).ReadAll())[1]
	same(t, "formulas", sums[0], "'=1+1;'=2+2 <img src=x onerror=alert(1)>")
}

func testLanguages(t *testing.T, n *network) {
	for accept, want := range map[string]string{"": "30 results", "de": "30 results", "de, fr-CA;q=0.8, en;q=0.5": "30 résultats"} {
		same(t, accept, strings.Contains(n.get("search?q=water", "Accept-Language", accept), want), true)
	}
}

// paths returns an address of every kind that the portal has.
func (n *network) paths() []string {
	paths := []string{
		"", "?view=sites", "?page=2", "members", "widget", "embed", "embed?show=excerpts&limit=50", "embed.js", "style.css", "opensearch.xml", "sources.opml",
		"scrutari-data.xml", "scrutari-info.xml", "feed/fiches_fr.atom", "export/result_Q_fr.csv",
	}
	for _, query := range []string{"", "sums", "water", "feed", url.QueryEscape(markup), unlisted[:len(unlisted)-1] + "x", "is:starred"} {
		for _, file := range []string{"search", "search.json", "search.csv", "feed.atom", "feed.rss", "feed.json"} {
			paths = append(paths, file+"?limit=100&q="+query)
		}
	}
	links := regexp.MustCompile(`href="/p/net/((?:members|thesauri)/\d+)"`)
	for i := slices.Index(paths, "members"); i < len(paths); i++ {
		if strings.HasPrefix(paths[i], "members") {
			for _, link := range links.FindAllStringSubmatch(n.get(paths[i]), -1) {
				if !slices.Contains(paths, link[1]) {
					paths = append(paths, link[1])
				}
			}
		}
	}
	return paths
}

func testNothingLeaks(t *testing.T, n *network) {
	must(n.owner.MarkAll(t.Context(), store.Filter{}, store.Star))
	defer func() { must(n.owner.MarkAll(t.Context(), store.Filter{}, store.Unstar)) }()
	n.edit(func(p *store.Portal) { p.FullText, p.Description = true, markup })
	defer n.edit(func(p *store.Portal) { p.FullText, p.Description = false, "" })

	paths := n.paths()
	for _, kind := range []string{"engine&info=all", "base", "corpus", "thesaurus", "motcle", "fiche&insert=motclearray", "geojson", "q-fiche&q=sums",
		"q-fiche&q=burkina", "q-fiche&q=" + unlisted[:len(unlisted)-1] + "x", "fiche&warnings=1&fichelist=" + url.QueryEscape(markup)} {
		paths = append(paths, "json?version=3&type="+kind)
	}
	for _, path := range paths {
		for _, language := range []string{"en", "fr"} {
			a := n.ask(path, "Accept-Language", language)
			if a.status != http.StatusOK {
				t.Fatalf("%s: %d %s", path, a.status, a.body)
			}
			banned := []string{token, email, unlisted, "Members Only"}
			if strings.HasPrefix(a.header.Get("Content-Type"), "text/html") || strings.HasPrefix(path, "json") {
				banned = append(banned, "<img src=x", `\u003cimg`)
			}
			for _, secret := range banned {
				if at := strings.Index(a.body, secret); at >= 0 {
					t.Errorf("%s shows %q: %.200s", path, secret, a.body[max(at-80, 0):])
				}
			}
		}
	}
	same(t, "probing for the token", n.search("q="+token[:4]+"*").Total, 0)
	same(t, "probing by Scrutari", n.scrutari("q-fiche", "q", token[:4]).found(), "")
	same(t, "marks", n.search("q=is:starred").Total+n.search("q=is:unread").Total, 0)
	same(t, "full text, now chosen", strings.Contains(n.get(""), "Lanterns at dusk"), true)
	for _, path := range []string{"/members.rss", "/diary.rss"} {
		same(t, path, n.ask(fmt.Sprint("members/", n.members[path])).status, http.StatusNotFound)
		same(t, path, n.search(fmt.Sprint("member=", n.members[path])).Total, 0)
	}
}

func testETags(t *testing.T, n *network) {
	tags := map[string]string{}
	for _, path := range append(n.paths(), "json?type=q-fiche&q=puits") {
		tags[path] = n.ask(path).header.Get("ETag")
		same(t, path, n.ask(path, "If-None-Match", tags[path]).status, http.StatusNotModified)
	}
	for _, path := range []string{"json?type=fiche&random=1", "json?type=fiche&flt=add:d-5"} {
		same(t, path, n.ask(path).header.Get("ETag"), "")
	}
	first := must(n.owner.Items(t.Context(), store.Query{Filter: store.Filter{Scope: store.Scope{SubscriptionID: n.members["/sols.xml"]}}})).Items[0]
	must(n.owner.Rewrite(t.Context(), first.ID, nil, new("<p>Mulch.</p>")))
	for path, tag := range tags {
		same(t, path+", after an edit", n.ask(path, "If-None-Match", tag).status, http.StatusOK)
	}
}

func testRate(t *testing.T, n *network) {
	var last answer
	for range 100 {
		if last = n.ask("search.csv?q=puits", "X-Forwarded-For", "198.19.0.1"); last.status != http.StatusOK {
			break
		}
	}
	same(t, "a flood", []any{last.status, last.header.Get("Retry-After")}, []any{http.StatusTooManyRequests, "2"})
	same(t, "another visitor", n.ask("search.csv?q=puits").status, http.StatusOK)
}

func testShares(t *testing.T, n *network) {
	ctx := t.Context()
	stars := "/s/" + must(n.owner.AddShare(ctx, 0)) + "/feed.atom"
	same(t, "no stars", len(n.valid(stars).Entries), 0)
	tag := n.ask(stars).header.Get("ETag")
	same(t, "unchanged", n.ask(stars, "If-None-Match", tag).status, http.StatusNotModified)
	for _, path := range []string{"/diary.rss", "/members.rss"} {
		must(n.owner.MarkAll(ctx, store.Filter{Scope: store.Scope{SubscriptionID: n.members[path]}}, store.Star))
	}
	starred := n.valid(stars).Entries
	same(t, "stars, but none with a password", []any{len(starred), starred[0].Link}, []any{1, "https://diary.example/1"})

	saved := must(n.owner.SaveSearch(ctx, store.SavedSearch{Title: "Wells", Query: "puits"}))
	token := must(n.owner.AddShare(ctx, saved.ID))
	wells := n.valid("/s/" + token + "/feed.json")
	same(t, "saved search", []any{wells.Title, len(wells.Entries)}, []any{"Wells", 1})
	if _, err := n.Account(t, "stranger").AddShare(ctx, saved.ID); err == nil {
		t.Error("another account shared the search")
	}
	if err := n.owner.DeleteShare(ctx, token); err != nil {
		t.Fatal(err)
	}
	for _, gone := range []string{token, "%00%ff"} {
		same(t, "ended", n.ask("/s/"+gone+"/feed.json").status, http.StatusNotFound)
	}
}

func testSecondSheaf(t *testing.T, n *network) {
	same(t, "fiches", len(n.valid("scrutari-data.xml").Entries), entries+1)
	second := webtest.Start(t, storetest.SQLite(t))
	second.Harvest(t)
	u := second.Account(t, "second")
	must(u.Subscribe(t.Context(), store.Plan{Origin: store.Origin{URL: n.URL + "/p/net/scrutari-info.xml"}}))
	same(t, "harvested", must(u.Total(t.Context(), store.Filter{})), entries+1)
	wells := must(u.Search(t.Context(), store.Search{Text: "puits"})).Items[0]
	same(t, "a fiche, whole", []any{wells.Excerpt, wells.Author, wells.Fiche.Date, wells.Fiche.Complements, *wells.Fiche.Place, wells.Fiche.Keywords[0].Labels.In("en")},
		[]any{"Creuser & entretenir", "Atelier Exemple", "2014-06", []string{"Burkina"}, feed.Place{Latitude: 12.5, Longitude: -1.5}, "Water"})
	same(t, "a feed's keywords", must(u.Search(t.Context(), store.Search{Text: "tag:tides"})).Total, 25)
}

func testWithdrawal(t *testing.T, n *network) {
	publish := func(name string) int {
		request := must(http.NewRequestWithContext(t.Context(), http.MethodPut, fmt.Sprint(n.URL, "/v1/categories/", n.folder), strings.NewReader(`{"portal":"`+name+`"}`)))
		request.SetBasicAuth("owner", webtest.Password)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode
	}
	paths := n.paths()
	same(t, "withdrawing", publish(""), http.StatusCreated)
	for _, path := range append(paths, "json?type=base") {
		same(t, path, n.ask(path).status, http.StatusNotFound)
	}
	same(t, "a bad name", publish("a/b"), http.StatusBadRequest)
	same(t, "publishing again", publish("Net"), http.StatusCreated)
	same(t, "its settings are kept", strings.Contains(n.get(""), "Water Network"), true)

	other := n.Account(t, "other")
	if err := other.EditPortal(t.Context(), n.folder, func(p *store.Portal) { p.Name = "" }); err == nil {
		t.Error("another account withdrew the portal")
	}
	if err := other.PublishAs(t.Context(), "net", nil); err == nil {
		t.Error("another account took the portal's name")
	}
}
