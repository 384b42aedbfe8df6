package tour

import (
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/bench/internal/rig"
)

// A site is a small one on loopback, with a thing of each kind that a server may fetch.
type site struct {
	*httptest.Server
	// subscriptions are the requests that its hub has had.
	subscriptions chan url.Values
}

const indexNowKey = "0123456789abcdef"

// siteFeed is given the site's address, and its entry's title.
const siteFeed = `<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"><channel><title>Harbour</title><link>%[1]s/</link>
<atom:link rel="hub" href="%[1]s/hub"/><atom:link rel="self" href="%[1]s/feed.xml"/>
<item><title>%[2]s</title><guid>%[2]s</guid><link>%[1]s/article?%[2]s</link><description>&lt;img src="%[1]s/favicon.ico"&gt;</description>
<enclosure url="%[1]s/tides.mp3" type="audio/mpeg" length="1"/></item></channel></rss>`

const siteCatalogue = `<base><base-metadata><authority>harbour.example</authority><base-name>library</base-name></base-metadata>
<corpus corpus-name="notes"><fiche fiche-id="1"><titre>Tides</titre><href>/article</href></fiche></corpus>
<thesaurus thesaurus-name="topics"><motcle motcle-id="w"><lib xml:lang="en">water</lib></motcle></thesaurus>
<indexation-group corpus-path="notes" thesaurus-path="topics"><indexation fiche-id="1" motcle-id="w"/></indexation-group></base>`

func newSite() *site {
	s, mux := &site{subscriptions: make(chan url.Values, 1)}, http.NewServeMux()
	s.Server = httptest.NewServer(mux)
	for path, text := range map[string]string{
		"/{$}":                     `<!doctype html><title>Harbour</title><link rel="alternate" type="application/rss+xml" href="/feed.xml">`,
		"/feed.xml":                s.feed("Tides"),
		"/catalogue.xml":           siteCatalogue,
		"/article":                 "<!doctype html><article>" + strings.Repeat("<p>The tide comes in twice a day, and as often goes out again.</p>", 100),
		"/" + indexNowKey + ".txt": indexNowKey,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) })
	}
	mux.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) {
		_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 16, 16)))
	})
	mux.HandleFunc("/subscriber", func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.FormValue("hub.challenge")) })
	mux.HandleFunc("/hub", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm() // a bad one shows in what is done with it
		select {
		case s.subscriptions <- r.PostForm:
		default:
		}
		w.WriteHeader(http.StatusAccepted)
	})
	return s
}

func (s *site) feed(title string) string { return fmt.Sprintf(siteFeed, s.URL, title) }

// open is a step that starts a site which the server has never fetched, and gives its address.
func (t *Tour) open(address *string) step {
	return step{"", func() {
		t.sites = append(t.sites, newSite())
		*address = t.latest().URL
	}}
}

func (t *Tour) latest() *site { return t.sites[len(t.sites)-1] }

// A member is a site that the account subscribes to, with the ids that it has there.
type member struct {
	*site
	feedID, entryID, iconID, iconName string
}

// join subscribes to a new site in a folder, and waits for its icon.
func (t *Tour) join(folder int) (m member) {
	var address string
	run(t.open(&address),
		t.send("", "POST /v1/feeds", fmt.Sprintf(`{"feed_url":"{}/feed.xml","category_id":%d}`, folder), &address), t.note(&m.feedID, number),
		t.send("", "GET /v1/feeds/{}/entries", "", &m.feedID), t.note(&m.entryID, `"entries":\[\{"id":(\d+)`))
	for began := time.Now(); !strings.Contains(t.answer, "icon_id"); time.Sleep(50 * time.Millisecond) {
		rig.Check(time.Since(began) < 2*time.Minute, "%s gets no icon", address)
		t.answer = t.Do("GET /v1/feeds/"+m.feedID, "")
	}
	run(t.note(&m.iconID, `"icon_id":(\d+)`), t.note(&m.iconName, `"external_icon_id":"(.*?)"`))
	m.site = t.latest()
	return m
}

// These are patterns for [Tour.note]: an answer's only number, and the id of the thing that it is.
const number, ownID = `(\d+)`, `^\{"id":(\d+)`
