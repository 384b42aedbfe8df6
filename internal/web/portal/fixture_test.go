package portal_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/web/webtest"
)

// What must never be seen outside.
const (
	token    = "s3cr3tt0k3n"
	email    = "desk@example.org"
	unlisted = "zanzibar" // a word of a feed with a password, and of another folder
)

// markup is in every text that a member or an owner controls.
const markup = `<img src=x onerror=alert(1)>"'`

func item(title, link, date, rest string) string {
	return fmt.Sprintf("<item><title>%s</title><link>%s</link><pubDate>%s</pubDate>%s</item>", title, link, date, rest)
}

func rss(title, site string, items ...string) string {
	return fmt.Sprintf(`<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>%s</title><link>%s</link>
		<description>About %[1]s.</description><language>en</language>%[3]s</channel></rss>`, title, site, strings.Join(items, ""))
}

func documents(origin string) map[string]string {
	var tides []string
	for day := 1; day <= 25; day++ {
		tides = append(tides, item(fmt.Sprint("Tide table ", day), fmt.Sprint("https://harbour.example/tides/", day), fmt.Sprint(day, " Mar 2025"),
			"<category>Tides</category><description>High water comes early, so moor with a long line. "+strings.Repeat("The wind is westerly. ", 12)+"Lanterns at dusk.</description>"))
	}
	shared := item("Rainwater for the quay", "https://harbour.example/rain", "2 Apr 2025", "<description>A cistern now collects the water.</description>")
	const catalogue = `<base><base-metadata><authority>%s</authority><base-name>docs</base-name><intitule-short><lib xml:lang="fr">%s</lib></intitule-short></base-metadata>%s</base>`
	return map[string]string{
		"/":            `<!doctype html><link rel="alternate" type="application/rss+xml" href="/harbour.rss">`,
		"/harbour.rss": rss("Harbour Notes", origin+"/", append(tides, shared)...),
		"/digest.rss": rss("Coast Digest", origin+"/digest.rss?key="+token, shared,
			item("=1+1;=2+2 &amp;lt;img src=x onerror=alert(1)&amp;gt;", "https://digest.example/sum", "3 Apr 2025",
				"<guid>"+origin+"/digest.rss?key="+token+"#1</guid><dc:creator>Desk</dc:creator><author><name>Night Desk, "+email+"</name></author>"+
					`<category>&amp;lt;img src=x onerror=alert(1)&amp;gt;</category><enclosure type="audio/mpeg" length="1" url="https://digest.example/a.mp3?key=`+token+`"/>`+
					"<description>Your own feed is at "+origin+"/digest.rss?key="+token+" for sums.</description>")),
		"/members.rss": rss("Members Only", "https://club.example/", item("Water of "+unlisted, "https://club.example/1", "5 Apr 2025", "")),
		"/diary.rss":   rss("Diary", "https://diary.example/", item("Water and "+unlisted, "https://diary.example/1", "6 Apr 2025", "")),
		"/sitemap.xml": `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>` + origin + `/pumps.html</loc><lastmod>2024-05-01</lastmod></url></urlset>`,
		"/pumps.html":  `<!doctype html><html lang="en"><title>Mending a hand pump</title><article><p>Drain the water first, then lift out the rod.</p></article>`,
		"/eau.xml": fmt.Sprintf(catalogue, "eau.example", "Réseau de l’eau", `
			<corpus corpus-name="guides"><corpus-metadata><intitule-corpus><lib xml:lang="fr">Guides</lib><lib xml:lang="en">Handbooks</lib></intitule-corpus>
				<complement-metadata><lib xml:lang="fr">Pays</lib></complement-metadata></corpus-metadata>
			<fiche fiche-id="1"><titre>Les puits du Sahel</titre><soustitre>Creuser &amp; entretenir</soustitre><href>https://eau.example/puits</href><lang>fr</lang><date>2014-06</date>
				<complement>Burkina</complement><attr ns="sct" key="authors"><val>Atelier Exemple</val><val>`+email+`</val></attr>
				<attr ns="doc" key="format"><val>Livret illustré</val></attr><geoloc><lat>12.5</lat><lon>-1.5</lon></geoloc></fiche>
			<fiche fiche-id="2"><titre>Irrigation et eau potable</titre><href>https://eau.example/irrigation?a='b'</href><lang>fr</lang><date>2019</date></fiche></corpus>
			<corpus corpus-name="notes"><fiche fiche-id="1"><titre>Agriculture &lt;img src=x onerror=alert(1)&gt; au Burkina</titre><href>https://eau.example/agri</href><lang>fr</lang></fiche></corpus>
			<thesaurus thesaurus-name="themes"><thesaurus-metadata><intitule-thesaurus><lib xml:lang="fr">Thèmes</lib></intitule-thesaurus></thesaurus-metadata>
			<motcle motcle-id="w"><lib xml:lang="fr">Eau</lib><lib xml:lang="en">Water</lib></motcle><motcle motcle-id="z"><lib xml:lang="fr">Zone aride</lib></motcle></thesaurus>
			<indexation-group corpus-path="guides" thesaurus-path="themes"><indexation fiche-id="1" motcle-id="w"/><indexation fiche-id="2" motcle-id="w"/></indexation-group>`),
		"/sols.xml": fmt.Sprintf(catalogue, "sols.example", "Sols vivants", `
			<corpus corpus-name="fiches"><fiche fiche-id="a"><titre>Keeping water in the soil</titre><href>https://sols.example/a</href><lang>en</lang><date>2014-01-20</date></fiche></corpus>`),
	}
}

// entries is how many the portal has, with the one that two members carry counted once.
const entries = 25 + 1 + 1 + 1 + 3 + 1

// A network is a server whose portal "net" has two feeds, a sitemap and two
// catalogues, and beside them a feed with a password.
type network struct {
	*webtest.Server
	t       *testing.T
	owner   *app.User
	origin  string
	folder  int64
	members map[string]int64 // by path
	visitor atomic.Int32
}

func newNetwork(t *testing.T, config store.Config) *network {
	t.Helper()
	n := &network{Server: webtest.Start(t, config), t: t, members: map[string]int64{}}
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if document, ok := documents("http://" + r.Host)[r.URL.Path]; ok {
			_, _ = io.WriteString(w, document)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(origin.Close)
	n.Harvest(t)
	n.origin, n.owner = origin.URL, n.Account(t, "owner")
	for _, path := range []string{"/harbour.rss", "/digest.rss?key=" + token, "/sitemap.xml", "/eau.xml", "/sols.xml", "/members.rss", "/diary.rss"} {
		plan := store.Plan{Origin: store.Origin{URL: origin.URL + path}, Folder: store.Placement{Title: "Network"}}
		switch path {
		case "/members.rss":
			plan.Username, plan.Password = "member", token
		case "/diary.rss":
			plan.Folder.Title = "Network/Private"
		}
		n.members[strings.Split(path, "?")[0]] = must(n.owner.Subscribe(t.Context(), plan)).ID
	}
	n.folder = must(n.owner.FolderTitled(t.Context(), "Network")).ID
	n.edit(func(p *store.Portal) {
		p.Name, p.Title, p.Description = "net", "Water Network", "Five sites on wells, tides and soil"
	})
	webtest.Eventually(t, "the sitemap's page arrives", func() bool { return n.search("").Total == entries })
	return n
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (n *network) edit(change func(*store.Portal)) {
	n.t.Helper()
	if err := n.owner.EditPortal(n.t.Context(), n.folder, change); err != nil {
		n.t.Fatal(err)
	}
}

type answer struct {
	status int
	header http.Header
	body   string
}

// ask gets a path of the portal, or from "/" of the server, as a new visitor.
func (n *network) ask(path string, header ...string) answer {
	if !strings.HasPrefix(path, "/") {
		path = "/p/net/" + path
	}
	request := must(http.NewRequestWithContext(n.t.Context(), http.MethodGet, n.URL+path, nil))
	visitor := n.visitor.Add(1)
	request.Header.Set("X-Forwarded-For", fmt.Sprintf("198.18.%d.%d", visitor>>8, visitor&255))
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		n.t.Fatal(err)
	}
	defer response.Body.Close()
	return answer{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
}

func (n *network) get(path string, header ...string) string {
	n.t.Helper()
	a := n.ask(path, header...)
	if a.status != http.StatusOK {
		n.t.Fatalf("%s: %d %s", path, a.status, a.body)
	}
	return a.body
}

func decode[T any](n *network, path string) (reply T) {
	n.t.Helper()
	if err := json.Unmarshal([]byte(n.get(path)), &reply); err != nil {
		n.t.Fatalf("%s: %v", path, err)
	}
	return reply
}

type results struct {
	Total int
	Hits  []struct {
		Title, Link, Snippet, Content string
		SnippetHTML                   string `json:"snippet_html"`
		Members                       []struct{ Title string }
	}
	Facets map[string][]struct {
		Value json.RawMessage
		Label string
		Count int
	}
	Near []string
}

func (n *network) search(query string) results {
	n.t.Helper()
	return decode[results](n, "search.json?"+query)
}

func (r results) titles() (titles []string) {
	for _, h := range r.Hits {
		titles = append(titles, h.Title)
	}
	return titles
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s: -want +got:\n%s", what, diff)
	}
}
