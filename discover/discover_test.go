package discover

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

// outline gives each result as "kind address", without the site's own prefix.
func outline(results []Result, site string) (lines []string) {
	for _, r := range results {
		lines = append(lines, string(r.Kind)+" "+strings.TrimPrefix(r.URL, site))
	}
	return lines
}

func TestPage(t *testing.T) {
	const site = "https://example.org"
	for _, tt := range []struct {
		name, address, markup string
		want                  []string
	}{
		{"link elements, comments last", site + "/blog/", `
			<link rel="sitemap" href="/s.xml"><link rel="blogroll" type="text/xml" href="/roll.opml">
			<link rel="alternate" type="application/rss+xml" title="Flux des commentaires" href="c">
			<link rel="alternate" type="application/rss+xml" href="comments/feed/">
			<LINK REL="Home Alternate" TYPE="Application/Atom+XML; charset=utf-8" HREF=" a?x=1&amp;y=2 ">
			<link rel="alternate" type="application/feed+json" href="f.json"><link rel="alternate" type="application/feed+json" href="f.json">
			<link rel="alternate" type="application/xml" title="ScrutariData" href="/info.xml">`,
			[]string{"feed /blog/a?x=1&y=2", "feed /blog/f.json", "feed /blog/c", "feed /blog/comments/feed/", "scrutari /info.xml", "sitemap /s.xml", "list /roll.opml"}},
		{"links that are no feeds", site, `
			<link rel="alternate" type="application/json" href="/wp-json/wp/v2/posts/1"><link rel="alternate" type="text/xml+oembed" href="/o">
			<link rel="service.post" type="application/atom+xml" href="/post"><link rel="alternate" hreflang="fr" href="/fr/">
			<link rel="alternate" type="application/rss+xml" href="javascript:x()"><!-- <link rel="alternate" type="application/rss+xml" href="/old"> -->
			<a href="/what-is-rss.html">RSS</a><a href="/feedback">Feedback</a><a href="https://other.example/feed.xml">A friend</a>`, nil},
		{"anchors", site, `<a href="https://feeds.example/x.xml"><img alt="RSS"></a><a href="/index.xml">Subscribe</a>
			<a href="feed://example.org/b">B</a><a href="/sitemap.xml">Map</a>`,
			[]string{"feed http://example.org/b", "feed /index.xml", "feed https://feeds.example/x.xml", "sitemap /sitemap.xml"}},
		{"JSON, with no other feed", site, `<link rel="alternate" type="application/json" href="/posts.json">`, []string{"feed /posts.json"}},
		{"JSON, beside a feed", site, `<link rel="alternate" type="application/json" href="/posts.json"><link rel="alternate" type="application/atom+xml" href="/a">`, []string{"feed /a"}},
		{"a base element", site + "/a/b", `<link rel="alternate" type="application/rss+xml" href="rss"><base href="../news/">`, []string{"feed /news/rss"}},
		{"no address", "", `<link rel="alternate" type="application/rss+xml" href="rss.xml">`, []string{"feed rss.xml"}},
		{"WordPress in a folder", site + "/blog/2026/post/", `<link rel="https://api.w.org/" href="/blog/wp-json/">`, []string{"feed /blog/feed/"}},
		{"WordPress", site + "/post", `<meta name="generator" content="WordPress 6.8">`, []string{"feed /feed/"}},
		{"Blogger", site + "/2026/01/post.html", `<meta name="generator" content="blogger">`, []string{"feed /feeds/posts/default"}},
		{"Mastodon", site + "/@desk/110", ``, []string{"feed /@desk.rss"}},
		{"a YouTube channel", "https://m.youtube.com/channel/UC1/videos", ``, []string{"feed https://www.youtube.com/feeds/videos.xml?channel_id=UC1"}},
		{"a YouTube playlist", "https://www.youtube.com/playlist?list=PL1", ``, []string{"feed https://www.youtube.com/feeds/videos.xml?playlist_id=PL1"}},
		{"a GitHub repository", "https://github.com/team/tool/tags", ``, []string{"feed https://github.com/team/tool/tags.atom",
			"feed https://github.com/team/tool/releases.atom", "feed https://github.com/team/tool/commits.atom"}},
		{"Reddit", "https://old.reddit.com/r/gardening/", ``, []string{"feed https://www.reddit.com/r/gardening/.rss"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got, err := Page(strings.NewReader(tt.markup), tt.address)
			if diff := cmp.Diff(tt.want, outline(got, site)); diff != "" || err != nil {
				t.Error(diff, err)
			}
		})
	}
}

func TestLinks(t *testing.T) {
	got, err := Links(strings.NewReader(`<base href="/docs/"><link rel=stylesheet href=s.css><a href="a b.html"> The <b>first</b> </a>
		<a href="a%20b.html">again</a><a name=x></a><a href="javascript:x()">no</a><area href="//other.example" alt="Map"><a href="mailto:desk@example.org">Write</a>`),
		"https://user:secret@example.org/page")
	want := []Result{
		{"https://example.org/docs/s.css", Link, ""}, {"https://example.org/docs/a%20b.html", Link, "The first"},
		{"https://other.example", Link, "Map"}, {"mailto:desk@example.org", Link, "Write"},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

const (
	rss     = `<rss version="2.0"><channel><title>News</title><item><title>One</title></item></channel></rss>`
	sitemap = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>https://example.org/</loc></url></urlset>`
	home    = `<!doctype html><title>Home</title>`
)

func TestSite(t *testing.T) {
	for _, tt := range []struct {
		name, start string
		files       map[string]string
		kinds       []Kind
		want        []string
		requests    int
	}{
		{"a feed is itself", "/rss", map[string]string{"/rss": rss}, nil, []string{"feed /rss"}, 1},
		{"what is declared is not fetched", "/", map[string]string{"/": home + `<link rel=alternate type=application/rss+xml href=/gone>`}, []Kind{Feed}, []string{"feed /gone"}, 1},
		{"a Link header and robots.txt", "/linked", map[string]string{"/linked": home, "/robots.txt": "Sitemap: /maps/1.xml"}, []Kind{Feed, Sitemap},
			[]string{"feed /by,header", "sitemap /maps/1.xml"}, 2},
		{"anchors are checked", "/", map[string]string{"/": home + `<a href=/dead.rss>x</a><a href=/follow>RSS</a>`, "/follow": rss}, []Kind{Feed}, []string{"feed /follow"}, 3},
		{"usual paths, beside the page first", "/blog", map[string]string{"/blog": home, "/blog/feed": home, "/blog/rss.xml": rss, "/feed": rss}, []Kind{Feed},
			[]string{"feed /blog/rss.xml"}, 4},
		{"a comment feed does not end the search", "/", map[string]string{"/": home + `<link rel=alternate type=application/rss+xml href=/comments/feed>`, "/feed": rss},
			[]Kind{Feed}, []string{"feed /feed", "feed /comments/feed"}, 2},
		{"no home page", "/", map[string]string{"/feed": rss}, []Kind{Feed}, []string{"feed /feed"}, 2},
		{"nothing", "/", map[string]string{"/": home}, nil, nil, 15},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var mu sync.Mutex
			var asked []string
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				mu.Lock()
				defer mu.Unlock()
				asked = append(asked, r.URL.Path)
				if r.URL.Path == "/linked" {
					w.Header().Set("Link", `</s.css>; rel=preload, </by,header>; title="a, b; c"; rel=alternate; type=application/atom+xml`)
				}
				if _, ok := tt.files[r.URL.Path]; !ok {
					w.WriteHeader(http.StatusNotFound)
				}
				fmt.Fprint(w, tt.files[r.URL.Path])
			}))
			defer server.Close()
			guarded := fetch.New(fetch.Options{Offline: true}).Session(fetch.Request{URL: server.URL, Trust: server.URL})
			for _, client := range []Client{server.Client(), guarded} {
				got, err := Site(t.Context(), client, server.URL+tt.start, tt.kinds...)
				if diff := cmp.Diff(tt.want, outline(got, server.URL)); diff != "" || err != nil {
					t.Error(diff, err)
				}
			}
			if len(asked) != 2*tt.requests || !slices.Equal(asked[:tt.requests], asked[tt.requests:]) {
				t.Errorf("asked for %v, want %d requests by each client", asked, tt.requests)
			}
		})
	}
}

func TestSiteReportsAMissingPage(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	if _, err := Site(t.Context(), server.Client(), server.URL+"/typo"); fetch.Status(err) != http.StatusNotFound {
		t.Error(err)
	}
}

func TestMistypedLinksAreFound(t *testing.T) {
	for attrs, want := range map[string]int{
		`rel="alternate" type="text/rss+xml"`:             1,
		`rel="alternate" type="application/rss"`:          1,
		`rel="alternate" type="application/atom xml"`:     1,
		`rel="alternative" type="application/rss+xml"`:    1,
		`rel="alternate,feed" type="application/rss+xml"`: 1,
		`rel="alternate" type="application/atomsvc+xml"`:  0,
		`rel="alternate" type="text/html"`:                0,
	} {
		found, err := Page(strings.NewReader(`<link href="/a" `+attrs+">"), "https://example.org/")
		if err != nil || len(found) != want {
			t.Errorf("%s: got %v, %v", attrs, found, err)
		}
	}
}
