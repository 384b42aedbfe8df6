package harvest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/fault"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

func homePage(feeds ...string) string {
	home := "<!doctype html><title>Home</title>"
	for _, address := range feeds {
		home += `<link rel="alternate" type="application/rss+xml" href="` + address + `">`
	}
	return home
}

func listPage(titles ...string) string {
	var items strings.Builder
	for _, title := range titles {
		fmt.Fprintf(&items, `<li><h2><a href="/%s">%[1]s</a></h2><time datetime="%s"></time>`, title, ago(int('z'-title[0])))
	}
	return homePage() + "<ul>" + items.String() + "</ul>"
}

func TestSiteLeadsToItsFeed(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/", homePage("/comments/feed", "/dead", "/posts"))
		r.site.serve("/posts", rss(item("a", 1)))
		id := r.subscribe("/")
		r.shows("a!")
		r.same(r.source(id).URL, r.site.URL+"/posts")
		r.wasAsked("/", "/dead", "/posts")
		r.refresh()
		r.wasAsked("/posts")

		other := r.newUser("other")
		sub, err := other.Subscription(r.Context(), r.add(other, store.Origin{URL: r.site.URL}))
		r.check(err)
		r.after(0)
		sub, err = other.Subscription(r.Context(), sub.ID)
		r.check(err)
		r.same([]int64{sub.Source.ID, int64(sub.Unread)}, []int64{r.source(id).ID, 1})
	})
}

func TestSitePasswordStaysOnItsHost(t *testing.T) {
	each(t, func(r *rig) {
		elsewhere := r.newSite()
		elsewhere.serve("/posts", rss(item("a", 1)))
		r.site.serve("/", homePage(elsewhere.URL+"/posts"))
		r.add(r.user, store.Origin{URL: r.site.URL, Options: store.Options{Username: "desk", Password: "secret"}})
		r.after(0)
		r.refresh()
		r.shows("a!")
		r.same(elsewhere.count("/posts"), 2)
		for _, header := range elsewhere.asked("/posts") {
			r.same(header.Get("Authorization"), "")
		}
	})
}

func TestPageWithNoFeed(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/news", listPage("b", "a"))
		id := r.subscribe("/news")
		r.shows("b!", "a!")
		r.same(r.source(id).Format, harvest.Scraped)
		r.mark("b", store.MarkRead)
		clear(r.site.requests)

		r.refresh()
		r.wasAsked("/news")
		r.site.serve("/news", listPage("c", "b"))
		r.refresh()
		r.wasAsked("/news")
		r.shows("c!", "b", "a!")

		r.site.serve("/news", homePage())
		r.refresh()
		r.failsWith(id, "no list of items")
	}, unpaced)
}

func TestWhatIsNotScraped(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/robots.txt", "User-agent: sheaf\nDisallow: /forbidden")
		r.site.serve("/forbidden", listPage("b", "a"))
		r.site.serve("/feed.xml", listPage("b", "a"))
		r.site.serve("/hidden", listPage("b", "a"), "X-Robots-Tag", "noindex")
		r.failsWith(r.subscribe("/forbidden"), "robots.txt")
		r.failsWith(r.subscribe("/feed.xml"), "HTML page")
		r.failsWith(r.follow("/hidden", store.Reach{Scrape: true}), "not to be indexed")
		r.shows()
	}, unpaced)
}

func TestPreview(t *testing.T) {
	each(t, func(r *rig) {
		r.site.serve("/", strings.Replace(listPage("b", "a"), "<ul>", `<link rel="alternate" type="application/rss+xml" href="/posts"><ul>`, 1))
		r.site.serve("/posts", rss(item("from the feed", 1)))
		look := func(path string, reach store.Reach) (string, error) {
			p, err := r.user.Preview(r.Context(), store.Origin{URL: r.site.URL + path, Options: store.Options{Reach: reach}})
			if err != nil {
				return "", err
			}
			return fmt.Sprintf("%d offers; %s %q: %d from %q", len(p.Offers), p.Chosen.Kind, p.Title, p.Total, p.Samples[0].Title), nil
		}
		for _, tt := range []struct {
			path  string
			reach store.Reach
			want  string
		}{
			{"/posts", store.Reach{}, `1 offers; feed "Site": 1 from "from the feed"`},
			{"/", store.Reach{}, `2 offers; feed "Site": 1 from "from the feed"`},
			{"/", store.Reach{Selectors: page.Selectors{Item: "li + li"}}, `1 offers; page "Home": 1 from "a"`},
		} {
			got, err := look(tt.path, tt.reach)
			r.check(err)
			r.same(got, tt.want)
		}
		if _, err := look("/", store.Reach{Selectors: page.Selectors{Item: "li["}}); !errors.Is(err, fault.Invalid) {
			r.Errorf("a bad selector: %v", err)
		}
		if _, err := look("/absent", store.Reach{}); !errors.Is(err, fault.Unreadable) {
			r.Errorf("a missing page: %v", err)
		}
		r.shows()
	}, unpaced)
}
