package harvest_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// lastmod is a date some hours before a rig's clock starts.
func lastmod(hoursAgo int) string {
	return "<lastmod>" + strings.Replace(ago(hoursAgo), "00Z", "01Z", 1) + "</lastmod>"
}

// loc is an address on the site, with what else its sitemap says of it.
func (r *rig) loc(path string, more ...string) string {
	return "<loc>" + r.site.URL + path + "</loc>" + strings.Join(more, "")
}

func urlset(urls ...string) string { return sitemapOf("urlset", "url", urls) }

func index(sitemaps ...string) string { return sitemapOf("sitemapindex", "sitemap", sitemaps) }

func sitemapOf(root, element string, members []string) string {
	var text strings.Builder
	for _, member := range members {
		fmt.Fprintf(&text, "<%s>%s</%[1]s>", element, member)
	}
	return fmt.Sprintf(`<%s xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">%s</%[1]s>`, root, text.String())
}

// posts serves a page for each letter, the last the newest, and returns their sitemap entries.
func (r *rig) posts(letters string) (urls []string) {
	for _, letter := range letters {
		r.post(string(letter), int('z'-letter)+10)
		urls = append(urls, r.loc("/"+string(letter), lastmod(9)))
	}
	return urls
}

func TestSitemapIndex(t *testing.T) {
	each(t, func(r *rig) {
		urls := r.posts("abcd")
		r.site.serve("/index.xml", index(r.loc("/1.xml", lastmod(9)), r.loc("/2.xml", lastmod(9))))
		r.site.serve("/1.xml", urlset(urls[0], urls[1]))
		r.site.serve("/2.xml", urlset(urls[1], urls[2]))
		id := r.subscribe("/index.xml")
		r.shows("c", "b", "a")
		r.wasAsked("/index.xml", "/robots.txt", "/1.xml", "/2.xml", "/a", "/b", "/c")
		r.same(r.progress(id), store.Progress{Done: 5, Total: 5})
		r.same([]int{r.hits("articles"), r.hits("start")}, []int{3, 0})
		a := r.itemTitled("a")
		r.same([]string{a.Link, a.Author, a.Language, strings.Join(a.Keywords, "+"), a.Published.Format(time.RFC3339), a.Excerpt[:19]},
			[]string{r.site.URL + "/a", "News desk", "en", "wells+water", ago(35), "The whole text of a"})

		r.refresh()
		r.wasAsked("/index.xml")

		// One page changes.
		r.site.serve("/a", `<title>a2</title><time datetime="`+ago(35)+`"></time>`)
		r.site.serve("/1.xml", urlset(r.loc("/a", lastmod(2)), urls[1]))
		r.site.serve("/index.xml", index(r.loc("/1.xml", lastmod(2)), r.loc("/2.xml", lastmod(9))))
		r.refresh()
		r.wasAsked("/index.xml", "/1.xml", "/a")
		r.shows("c", "b", "a2")

		// One arrives, one leaves, and one leaves only one of its two sitemaps.
		r.site.serve("/2.xml", urlset(urls[3]))
		r.site.serve("/index.xml", index(r.loc("/1.xml", lastmod(2)), r.loc("/2.xml", lastmod(1))))
		r.refresh()
		r.wasAsked("/index.xml", "/2.xml", "/d")
		r.shows("d!", "b", "a2")

		// It returns as it was.
		r.site.serve("/2.xml", urlset(urls[2], urls[3]))
		r.site.serve("/index.xml", index(r.loc("/1.xml", lastmod(2)), r.loc("/2.xml", lastmod(0))))
		r.refresh()
		r.shows("d!", "c", "b", "a2")
		r.failsWith(id, "")
	}, unpaced)
}

func TestSitemapLeavesOut(t *testing.T) {
	each(t, func(r *rig) {
		elsewhere := r.newSite()
		r.site.serve("/robots.txt", "User-agent: *\nDisallow: /b")
		urls := r.posts("abcdefx")
		r.post("c", 1, `<meta name="robots" content="noindex">`)
		r.post("d", 1, `<link rel="canonical" href="/a">`)
		r.site.answer("/e", http.StatusFound, "", "Location", elsewhere.URL+"/e")
		r.site.serve("/f", "%PDF", "Content-Type", "application/pdf")
		r.site.serve("/map", urlset(append(urls, "<loc>"+elsewhere.URL+"/g</loc>", r.loc("/missing"), r.loc("/tag/y"))...))
		id := r.follow("/map", store.Reach{Include: "re:/[a-z]$\n/miss*g", Exclude: "/x\n/tag/"})
		r.wasAsked("/map", "/robots.txt", "/a", "/c", "/d", "/e", "/f", "/missing")
		r.shows("f", "a")
		r.same([]int{len(elsewhere.requests), r.progress(id).LeftOut}, []int{0, 4})

		r.post("a", 1, `<meta name="robots" content="noindex">`)
		r.site.serve("/map", urlset(append(urls[1:], r.loc("/a", lastmod(1)))...))
		r.refresh()
		r.shows("f")
	}, unpaced)
}

func TestSitemapWithoutDates(t *testing.T) {
	each(t, func(r *rig) {
		r.posts("abcd")
		r.site.serve("/index.xml", index(r.loc("/1.xml")))
		r.site.serve("/1.xml", urlset(r.loc("/a", "<changefreq>daily</changefreq>"), r.loc("/b", "<changefreq>weekly</changefreq><priority>1</priority>"),
			r.loc("/c", "<changefreq>weekly</changefreq>"), r.loc("/d", "<changefreq>never</changefreq>")), "ETag", `"1"`)
		r.subscribe("/index.xml")
		clear(r.site.requests)
		r.refresh()
		r.same(r.site.last("/1.xml").Get("If-None-Match"), `"1"`)
		r.wasAsked("/index.xml", "/1.xml")
		r.after(4 * 24 * time.Hour)
		r.wasAsked("/index.xml", "/robots.txt", "/1.xml", "/a", "/b")
		r.shows("d", "c", "b", "a")
	}, unpaced)
}

func TestSitemapWithdrawsNothingInDoubt(t *testing.T) {
	each(t, func(r *rig) {
		urls := r.posts("abcdef")
		whole := urlset(urls...)
		r.site.serve("/map", whole)
		id := r.subscribe("/map")
		for document, words := range map[string]string{
			whole[:len(whole)/2]: "cut off",
			urlset(urls[0]):      "suddenly lists 1 ",
			urlset():             "suddenly lists 0 ",
			homePage():           "HTML page",
		} {
			r.site.serve("/map", document)
			r.after(13 * time.Hour)
			r.refresh()
			r.failsWith(id, words)
			r.shows("f", "e", "d", "c", "b", "a")
		}
		r.site.serve("/map", whole)
		r.after(24 * time.Hour)
		r.failsWith(id, "")
		r.same(r.site.count("/f"), 1)

		r.site.serve("/map", urlset(urls[0]))
		r.after(24 * time.Hour)
		r.after(7 * 24 * time.Hour)
		r.failsWith(id, "")
		r.shows("a")
	}, unpaced)
}

func TestSitemapChildThatFails(t *testing.T) {
	each(t, func(r *rig) {
		urls := r.posts("abc")
		r.site.serve("/index.xml", index(r.loc("/1.xml", lastmod(9)), r.loc("/2.xml", lastmod(9))))
		r.site.serve("/1.xml", urlset(urls[0], urls[1]))
		r.site.serve("/2.xml", urlset(urls[2]))
		id := r.subscribe("/index.xml")

		// b moves to a sitemap that cannot be read, and c leaves.
		r.site.serve("/index.xml", index(r.loc("/1.xml", lastmod(1)), r.loc("/2.xml", lastmod(1))))
		r.site.serve("/1.xml", urlset(urls[0]))
		r.site.answer("/2.xml", http.StatusInternalServerError, "")
		r.refresh()
		r.failsWith(id, "/2.xml")
		r.shows("c", "b", "a")

		r.site.serve("/2.xml", urlset(urls[1]))
		r.refresh()
		r.failsWith(id, "")
		r.shows("b", "a")
		r.same(r.site.count("/b"), 1)
	}, unpaced)
}

func TestArchiveBySitemap(t *testing.T) {
	each(t, func(r *rig) {
		urls := r.posts("abc")
		r.site.serve("/robots.txt", "Sitemap: "+r.site.URL+"/map")
		r.site.serve("/map", urlset(append(urls[:2:2], r.loc("/c/"), r.loc("/"), r.loc("/tag/wells/"))...))
		r.site.serve("/feed", rss(r.postItem("c", 1)))
		r.follow("/feed", archived())
		r.wasAsked("/feed", "/robots.txt", "/feed", "/map", "/a", "/b") // the second is WordPress's ?paged=2
		r.shows("c!", "b", "a")

		r.refresh()
		r.wasAsked("/feed")

		// The feed takes over the entry that the page gave.
		r.mark("a", store.Star)
		r.site.serve("/feed", rss(r.postItem("c", 1), r.postItem("a", 35)))
		r.refresh()
		r.wasAsked("/feed")
		r.shows("c!", "b", "a*")

		// A post that the sitemap shows first is news all the same.
		r.post("d", 0)
		r.site.serve("/map", urlset(append(urls, r.loc("/d"))...))
		r.after(24 * time.Hour)
		r.publish(rss(r.postItem("d", 0), r.postItem("c", 1)))
		r.shows("d!", "c!", "b", "a*")
	}, unpaced)
}

func TestSiteLeadsToItsSitemap(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/", homePage())
		r.site.serve("/sitemap.xml", urlset(r.posts("ab")...))
		r.same(r.source(r.subscribe("/")).URL, r.site.URL+"/sitemap.xml")
		r.shows("b", "a")
	}, unpaced)
}

func TestCrawlResumesAfterARestart(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/map", urlset(r.posts("abc")...))
		running, stop := context.WithCancel(r.Context())
		defer stop()
		pages := 0
		for _, path := range []string{"/a", "/b", "/c"} {
			serve := r.site.handlers[path]
			r.site.handle(path, func(w http.ResponseWriter, req *http.Request) {
				if pages++; pages == 3 {
					stop()
					<-req.Context().Done()
				}
				serve(w, req)
			})
		}
		id := r.add(r.user, store.Origin{URL: r.site.URL + "/map"})
		r.harvester.RunDue(running)
		r.same(r.progress(id), store.Progress{Done: 2, Total: 3})

		r.harvester = harvest.New(r.store, fetch.New(r.options), harvest.Config{})
		r.after(time.Minute)
		r.shows("c", "b", "a")
		r.same([]int{r.site.count("/map"), r.site.count("/a") + r.site.count("/b") + r.site.count("/c")}, []int{1, 4})
	}, unpaced)
}

func TestCrawlDelaysNoPoll(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/robots.txt", "Sitemap: "+r.site.URL+"/map")
		r.site.serve("/map", urlset(r.posts("a")...))
		r.site.serve("/feed", rss(r.postItem("b", 1)))
		asked, polled, serve := make(chan struct{}), make(chan struct{}), r.site.handlers["/a"]
		r.site.handle("/a", func(w http.ResponseWriter, req *http.Request) {
			close(asked)
			<-polled
			serve(w, req)
		})
		id := r.add(r.user, store.Origin{URL: r.site.URL + "/feed", Options: store.Options{Reach: archived()}})
		running, stop := context.WithCancel(r.Context())
		stopped := make(chan struct{})
		go func() { r.harvester.Run(running); close(stopped) }()
		defer func() { stop(); <-stopped }()

		// While the page is on its way, the feed comes to list it.
		<-asked
		r.site.serve("/feed", rss(r.postItem("b", 1), r.postItem("a", 2)))
		r.clock.Advance(time.Second)
		_, err := r.user.RefreshNow(r.Context(), id)
		close(polled)
		r.check(err)
		r.shows("b!", "a!")
		for r.progress(id).Working() {
			time.Sleep(10 * time.Millisecond)
		}
		r.shows("b!", "a!")
	}, unpaced)
}

func TestCrawlWaitsForItsHost(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/map", urlset(r.posts("ab")...))
		r.site.answer("/robots.txt", http.StatusServiceUnavailable, "")
		id := r.subscribe("/map")
		r.wasAsked("/map", "/robots.txt")
		r.same(strings.Contains(r.progress(id).Pause, "robots.txt cannot be read"), true)

		r.site.serve("/robots.txt", "User-agent: *\nCrawl-delay: 3600")
		r.after(30 * time.Minute)
		p := r.progress(id)
		r.same([]any{p.Done, strings.Contains(p.Pause, "Crawl-delay"), p.ResumesAt.Sub(r.clock.Now()).Round(time.Minute)}, []any{1, true, time.Hour})
	}, unpaced)
}
