package reader_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

// wholeSite serves a site with no feed: a page of notices, and a sitemap of two
// posts and a tag. The post "slow" waits until release is closed.
func wholeSite(t *testing.T, release <-chan struct{}) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/notices":
			fmt.Fprint(w, `<!doctype html><title>Notices</title>
				<article><h2><a href="/ferry">A second ferry from July</a></h2><p>3 June 2026</p></article>
				<article><h2><a href="/pier">Work starts on the pier</a></h2><p>2 March 2026</p></article>
				<aside><p class="closure">Closed on Monday<p class="closure">Closed at Easter</aside>`)
		case "/sitemap.xml":
			fmt.Fprintf(w, `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
				<url><loc>http://%s/quick</loc><lastmod>2020-02-02</lastmod></url><url><loc>http://%[1]s/slow</loc></url>
				<url><loc>http://%[1]s/tag/boats</loc></url></urlset>`, r.Host)
		case "/slow":
			select {
			case <-release:
			case <-r.Context().Done():
			}
			fallthrough
		case "/quick":
			fmt.Fprintf(w, `<!doctype html><title>The %s post</title><p>Its text.`, r.URL.Path[1:])
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestFollowAPageBySelectorsAndASitemapByPatterns(t *testing.T) {
	release := make(chan struct{})
	address := wholeSite(t, release)
	d := newDesk(t)
	b := d.signIn()

	b.Open(d.URL + "/subscribe?url=" + address + "/notices")
	b.Click(".inline .button")
	b.See(".preview", "A second ferry from July")
	b.Click("details.more summary")
	b.Fill("[name=item]", ".closure")
	b.Click(".inline .button")
	b.See(".preview", "Closed at Easter")
	b.Shot("selectors")
	b.Click("#confirm")
	b.See("#list-title", "Notices")
	d.await(unread(), 2)

	b.Open(d.URL + "/subscribe?url=" + address)
	b.Click("details.more summary")
	b.Fill("[name=exclude]", "/tag/*")
	b.Click(".inline .button")
	b.See(".preview", "2 entries")
	b.Shot("patterns")
	b.Click("#confirm")
	b.See(".note", "of 2 pages fetched")
	b.Shot("progress")
	close(release)
	d.await(store.Filter{}, 4)
	d.await(unread(), 2)
}
