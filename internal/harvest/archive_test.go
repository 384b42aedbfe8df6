package harvest_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/store"
)

func archived() store.Reach { return store.Reach{Archive: true} }

func link(rel, href string) string { return fmt.Sprintf(`<link rel=%q href=%q/>`, rel, href) }

func tombstone(id string, hoursAgo int) string {
	return fmt.Sprintf(`<at:deleted-entry ref=%q when=%q/>`, id, ago(hoursAgo))
}

func TestArchiveByLinks(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/feed", atom(link("prev-archive", "3"), entry("e", 1), entry("d", 2)))
		r.site.serve("/3", atom(link("prev-archive", "2"), entry("d", 2))) // only repeats the feed
		r.site.serve("/2", atom(link("prev-archive", "1"), entry("c", 3), entry("b", 4)))
		r.site.serve("/1", atom(link("prev-archive", "2"), entry("a", 5))) // loops
		id := r.follow("/feed", archived())
		r.shows("e!", "d!", "c", "b", "a")
		r.wasAsked("/feed", "/robots.txt", "/3", "/2", "/1")
		r.same(r.progress(id), store.Progress{Done: 3, Total: 3})

		r.refresh()
		r.wasAsked("/feed")

		r.site.serve("/feed", atom(link("prev-archive", "3"), entry("f", 0), entry("e", 1)))
		r.refresh()
		r.shows("f!", "e!", "d!", "c", "b", "a")
		r.wasAsked("/feed")
	}, unpaced)
}

func TestArchiveFillsAGap(t *testing.T) {
	each(t, func(r *rig) {
		jsonFeed := func(title string, hoursAgo int, next string) string {
			return fmt.Sprintf(`{"version":"https://jsonfeed.org/version/1.1","title":"Site","next_url":%q,
				"items":[{"id":%q,"title":%[2]q,"date_published":%q}]}`, next, title, ago(hoursAgo))
		}
		r.site.serve("/feed", jsonFeed("b", 3, "/2"))
		r.site.serve("/2", jsonFeed("a", 4, ""))
		r.follow("/feed", archived())
		r.wasAsked("/feed", "/robots.txt", "/2")

		r.site.serve("/feed", jsonFeed("d", 1, "/2"))
		r.site.serve("/2", jsonFeed("c", 2, "/3"))
		r.site.serve("/3", jsonFeed("b", 3, "/4"))
		r.after(time.Minute)
		r.refresh()
		r.shows("d!", "c!", "b!", "a")
		r.wasAsked("/feed", "/2", "/3")
	}, unpaced)
}

func TestArchiveHeedsTombstones(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/feed", atom(link("next", "3"), tombstone("d", 1), entry("e", 1)))
		r.site.serve("/3", atom(link("next", "2"), tombstone("b", 2), tombstone("c", 9), entry("d", 2)))
		r.site.serve("/2", atom(entry("c", 3), entry("b", 4), entry("a", 5))) // c was published again
		r.follow("/feed", archived())
		r.shows("e!", "c", "a")
	}, unpaced)
}

func TestArchiveEndsAtTooManyTombstones(t *testing.T) {
	each(t, func(r *rig) {
		page := func(title, next string) string { // one alone cannot hold so many
			parts := []string{link("next", next), entry(title, 2)}
			for i := range 25_001 {
				parts = append(parts, tombstone(title+strconv.Itoa(i), 1))
			}
			return atom(parts...)
		}
		r.site.serve("/feed", atom(link("next", "3"), entry("c", 1)))
		r.site.serve("/3", page("b", "2"))
		r.site.serve("/2", page("a", "1"))
		id := r.follow("/feed", archived())
		r.wasAsked("/feed", "/robots.txt", "/3", "/2")
		if p := r.progress(id); !strings.Contains(p.Reason, "50000 tombstones") {
			r.Errorf("progress: %+v", p)
		}
	}, unpaced)
}

func TestArchiveEndsWhereAGuessIsIgnored(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/feed", atom("<generator>WordPress</generator>", tombstone("a", 1), entry("b", 1), entry("a", 2)))
		r.follow("/feed", archived())
		r.shows("b!")
		r.same(r.site.count("/feed"), 2)
	}, unpaced)
}

func TestArchiveBringsTheChangesInAGap(t *testing.T) {
	each(t, func(r *rig) {
		retitled := func(id string, hoursAgo int) string {
			return strings.Replace(entry(id, hoursAgo), "</title>", " again</title>", 1)
		}
		r.site.serve("/feed", atom(link("next", "1"), entry("c", 5), entry("b", 6), entry("a", 7)))
		r.site.serve("/1", atom())
		r.follow("/feed", archived())

		r.site.serve("/feed", atom(link("next", "2"), entry("d", 1)))
		r.site.serve("/2", atom(tombstone("b", 3), retitled("c", 2), retitled("a", 8)))
		r.after(time.Minute)
		r.refresh()
		r.shows("d!", "c again!", "a!")
	}, unpaced)
}

func TestArchiveOfAHundredPosts(t *testing.T) {
	for generator, first := range map[string]func(*http.Request) int{
		"https://wordpress.org/?v=6.8": func(r *http.Request) int { n, _ := strconv.Atoi(r.FormValue("paged")); return 10 * max(n-1, 0) },
		"Blogger":                      func(r *http.Request) int { n, _ := strconv.Atoi(r.FormValue("start-index")); return max(n-1, 0) },
	} {
		t.Run(strings.TrimPrefix(generator, "https://")[:7], func(t *testing.T) {
			each(t, func(r *rig) {
				r.site.handle("/posts.xml", func(w http.ResponseWriter, req *http.Request) {
					parts := []string{"<generator>" + generator + "</generator>"}
					for i := first(req); i < min(first(req)+10, 100); i++ {
						parts = append(parts, item(strconv.Itoa(i), i+1))
					}
					if len(parts) == 1 && generator != "Blogger" {
						w.WriteHeader(http.StatusNotFound)
					}
					fmt.Fprint(w, rss(parts...))
				})
				id := r.follow("/posts.xml", archived())
				sub, err := r.user.Subscription(r.Context(), id)
				r.check(err)
				r.same([]int{sub.Total, sub.Unread, r.site.count("/posts.xml")}, []int{100, 10, 11})
				r.same(r.progress(id), store.Progress{Done: 10, Total: 10})
				r.after(40 * 24 * time.Hour)
				r.same(r.site.count("/posts.xml"), 12)
			}, unpaced)
		})
	}
}

func TestArchiveReportsAGapAndRetriesAFault(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/feed", atom(link("next", "2"), entry("b", 1)))
		r.site.answer("/2", http.StatusBadGateway, "")
		id := r.follow("/feed", archived())
		r.site.serve("/2", atom(link("next", "3"), entry("a", 2)))
		r.after(5 * time.Minute)
		r.shows("b!", "a")
		r.wasAsked("/feed", "/robots.txt", "/2", "/2", "/3")
		if p := r.progress(id); p.LeftOut != 1 || !strings.Contains(p.Reason, "/3") || !strings.Contains(p.Reason, "404") {
			r.Errorf("progress: %+v", p)
		}
		r.failsWith(id, "")
	}, unpaced)
}

func TestFullText(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/robots.txt", "User-agent: *\nDisallow: /c")
		r.site.serve("/feed", rss(r.postItem("a", 1), r.postItem("b", 2), r.postItem("c", 3)))
		r.post("a", 1)
		r.post("b", 2, `<meta name="robots" content="noindex">`)
		r.follow("/feed", store.Reach{FullText: true})
		r.wasAsked("/feed", "/robots.txt", "/a", "/b")
		bodies := func() []string {
			return []string{r.itemTitled("a").Excerpt[:7], r.itemTitled("b").Excerpt, r.itemTitled("c").Excerpt}
		}
		r.same(bodies(), []string{"The who", "Excerpt", "Excerpt"})

		r.post("d", 0)
		r.site.serve("/feed", rss(r.postItem("d", 0), r.postItem("a", 1), r.postItem("b", 2), r.postItem("c", 3)))
		r.refresh()
		r.wasAsked("/feed", "/d")
		r.same(bodies(), []string{"The who", "Excerpt", "Excerpt"})
		r.shows("d!", "a!", "b!", "c!")
	}, unpaced)
}

func TestFullTextOnDemandIsPrivate(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/feed", rss(r.postItem("a", 1)))
		r.post("a", 1)
		reach := store.Reach{ArticleSelector: "nav"}
		other := r.newUser("other")
		r.add(other, store.Origin{URL: r.site.URL + "/feed", Options: store.Options{Reach: reach}})
		r.follow("/feed", reach)
		item, err := r.user.FullText(r.Context(), r.itemTitled("a").ID)
		r.check(err)
		r.same([]string{item.Excerpt, r.items(other)[0].Excerpt}, []string{"Start page", "Excerpt"})
	}, unpaced)
}

func TestFullTextGoesOnPastADeadHost(t *testing.T) {
	each(t, func(r *rig) {
		parts := []string{r.postItem("a", 1)}
		for i, status := range []int{http.StatusBadGateway, http.StatusTooManyRequests} {
			other := r.newSite()
			other.answer("/robots.txt", status, "")
			parts = append(parts, itemWith(other.URL, other.URL+"/x", "x", 2+i))
		}
		r.site.serve("/feed", rss(parts...))
		r.post("a", 1)
		p := r.progress(r.follow("/feed", store.Reach{FullText: true}))
		r.same([]any{r.itemTitled("a").Excerpt[:9], p.Done, p.LeftOut, p.Pause}, []any{"The whole", 3, 2, ""})
	}, unpaced)
}

func TestArchiveFindsTheSitemap(t *testing.T) {
	each(t, func(r *rig) {
		urls := r.posts("ab")
		r.site.serve("/rss.xml", rss(r.postItem("b", 1)))
		r.site.serve("/sitemap.xml", urlset(urls...))
		r.follow("/rss.xml", archived())
		r.wasAsked("/rss.xml", "/robots.txt", "/sitemap.xml", "/a")
		r.shows("b!", "a")

		r.site = r.newSite()
		r.site.serve("/", homePage()+`<link rel="sitemap" href="/map">`)
		r.site.serve("/rss.xml", rss())
		r.site.serve("/map", urlset(r.posts("c")...))
		r.follow("/rss.xml", archived())
		r.shows("b!", "c", "a")
	}, unpaced)
}
