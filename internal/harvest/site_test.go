package harvest_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/harvest"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// unpaced lifts the wait between pages, which runs on the real clock.
func unpaced(o *fetch.Options, _ *harvest.Config) { o.PageInterval = 1 }

// follow subscribes to a path of the site with a reach, and harvests.
func (r *rig) follow(path string, reach store.Reach) int64 {
	r.Helper()
	id := r.add(r.user, store.Origin{URL: r.site.URL + path, Options: store.Options{Reach: reach}})
	r.after(0)
	return id
}

// wasAsked checks every request that the site has had since the last check,
// but for those that look for its icon.
func (r *rig) wasAsked(want ...string) {
	r.Helper()
	r.site.mu.Lock()
	defer r.site.mu.Unlock()
	var got []string
	for path, requests := range r.site.requests {
		for _, header := range requests {
			if header.Get("Accept") != "image/*" {
				got = append(got, path)
			}
		}
	}
	clear(r.site.requests)
	r.same(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
}

// post serves a page at /title, which says so and was published some hours ago.
func (r *rig) post(title string, hoursAgo int, head ...string) {
	r.site.serve("/"+title, fmt.Sprintf(`<!doctype html><html lang="en"><title>%s</title>%s
		<meta name="author" content="News desk"><meta name="keywords" content="wells, water"><nav><a href="/">Start page</a></nav>
		<article><time datetime="%s"></time><p>The whole text of %[1]s, which goes on for a while, as articles do.</p></article>`,
		title, strings.Join(head, ""), ago(hoursAgo)))
}

// postItem is the RSS item of a post, with an excerpt.
func (r *rig) postItem(title string, hoursAgo int) string {
	return strings.Replace(itemWith("id-"+title, r.site.URL+"/"+title, title, hoursAgo), "</item>", "<description>Excerpt</description></item>", 1)
}

func (r *rig) itemTitled(title string) store.Item {
	r.Helper()
	items := r.items(r.user)
	i := slices.IndexFunc(items, func(item store.Item) bool { return item.Title == title })
	if i < 0 {
		r.Fatalf("no item is titled %q", title)
	}
	return items[i]
}

func (r *rig) progress(subscription int64) store.Progress {
	r.Helper()
	p, err := r.user.Progress(r.Context(), subscription)
	r.check(err)
	return p
}

func (r *rig) hits(text string) int {
	r.Helper()
	found, err := r.user.Search(r.Context(), store.Search{Text: text})
	r.check(err)
	return found.Total
}
