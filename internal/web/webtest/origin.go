package webtest

import (
	"fmt"
	"html"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/app"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// An Origin is a site on loopback, with feeds at /NAME.xml, a page for each
// entry, an icon, and a home page that names /news.xml.
type Origin struct {
	URL string

	mu    sync.Mutex
	feeds map[string][]string
}

// ArticleText is on every entry's page and in no feed.
const ArticleText = "The whole article goes on at some length, as articles do, and then ends."

// NewOrigin starts a site with no feeds.
func NewOrigin(tb testing.TB) *Origin {
	o := &Origin{feeds: map[string][]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<html><title>Harbour</title><link rel="alternate" type="application/rss+xml" title="News" href="/news.xml">`)
	})
	mux.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) {
		_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 16, 16)))
	})
	mux.HandleFunc("/articles/", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, "<html><article>%s</article>", strings.Repeat("<p>"+ArticleText+"</p>", 12))
	})
	mux.HandleFunc("/{file}", o.serveFeed)
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	o.URL = server.URL
	return o
}

// Publish adds entries to a feed and returns its address.
func (o *Origin) Publish(name string, titles ...string) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.feeds[name] = append(o.feeds[name], titles...)
	return o.URL + "/" + name + ".xml"
}

// Date is that of a feed's nth entry, from 0.
func Date(n int) time.Time { return time.Date(2025, 1, 1, n, 0, 0, 0, time.UTC) }

// Each entry has its title as its keyword, and one enclosure.
const itemXML = `<item><title>%[4]s</title><link>%[1]s/articles/%[2]s/%[3]d</link><guid>%[1]s/articles/%[2]s/%[3]d</guid><pubDate>%[5]s</pubDate>
<author>desk@example.org (Harbour Desk)</author><category>%[4]s</category><description><![CDATA[<p>About %[4]s.</p>]]></description>
<enclosure url="%[1]s/audio/%[2]s/%[3]d.mp3" type="audio/mpeg" length="1000"/></item>`

func (o *Origin) serveFeed(w http.ResponseWriter, r *http.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	name := strings.TrimSuffix(r.PathValue("file"), ".xml")
	titles, ok := o.feeds[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/rss+xml")
	_, _ = fmt.Fprintf(w, `<rss version="2.0"><channel><title>Harbour %s</title><link>%s/</link>`, name, o.URL)
	for n, title := range slices.Backward(titles) {
		_, _ = fmt.Fprintf(w, itemXML, o.URL, name, n, html.EscapeString(title), Date(n).Format(time.RFC1123Z))
	}
	_, _ = fmt.Fprint(w, "</channel></rss>")
}

// Subscribe subscribes a user and waits for the entries. A harvester must be running.
func Subscribe(tb testing.TB, u *app.User, address, folder string) store.Subscription {
	tb.Helper()
	sub, err := u.Subscribe(tb.Context(), store.Plan{Origin: store.Origin{URL: address}, Folder: store.Placement{Title: folder}})
	if err != nil {
		tb.Fatal(err)
	}
	return sub
}

// Eventually waits for something that the harvester does in the background.
func Eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting for %s", what)
		}
	}
}
