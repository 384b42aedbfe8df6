package audit

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
)

func newAuditor() *Auditor {
	return &Auditor{Client: sync.OnceValue(func() *fetch.Client { return fetch.New(fetch.Options{Unguarded: true, Offline: true}) })}
}

func codes(r *Result) string {
	var all []string
	for _, f := range r.Findings {
		all = append(all, string(f.Code))
	}
	return strings.Join(all, " ")
}

// rss returns a faultless feed at the path. SITE stands for the server's address.
func rss(path string, links ...string) string {
	items := ""
	for _, link := range links {
		items += fmt.Sprintf("<item><title>T</title><link>%s</link><guid>%[1]s</guid></item>", link)
	}
	return `<?xml version="1.0" encoding="UTF-8"?><rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"><channel><title>T</title>` +
		`<link>SITE/</link><description>D</description><atom:link rel="self" href="SITE` + path + `"/>` + items + `</channel></rss>`
}

func listOf(root, member string, paths ...string) string {
	body := ""
	for _, path := range paths {
		body += fmt.Sprintf("<%s><loc>SITE%s</loc></%[1]s>", member, path)
	}
	return fmt.Sprintf(`<%s xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">%s</%[1]s>`, root, body)
}

func filled(r *http.Request, body string) *strings.Reader {
	return strings.NewReader(strings.ReplaceAll(body, "SITE", "http://"+r.Host))
}

// file serves a body as a good server does.
func file(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", contentType)
		http.ServeContent(w, r, "", time.Date(2025, 3, 4, 9, 0, 0, 0, time.UTC), filled(r, body))
	}
}

func serve(t *testing.T, handlers map[string]http.Handler) string {
	mux := http.NewServeMux()
	for pattern, h := range handlers {
		mux.Handle(pattern, h)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func TestURL(t *testing.T) {
	const rssType = "application/rss+xml"
	unconditional := func(etag func() string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", rssType)
			w.Header().Set("ETag", etag())
			_, _ = io.Copy(w, filled(r, rss(r.URL.Path)))
		}
	}
	var requests atomic.Int32
	site := serve(t, map[string]http.Handler{
		"/good":      file(rssType+"; charset=utf-8", rss("/good")),
		"/as-html":   file("text/html", rss("/as-html")),
		"/as-latin1": file(rssType+"; charset=iso-8859-1", rss("/as-latin1")),
		"/copy":      file(rssType, rss("/good")),
		"/bare":      unconditional(func() string { return "" }),
		"/deaf":      unconditional(func() string { return `"1"` }),
		"/restless":  unconditional(func() string { return fmt.Sprintf(`"%d"`, requests.Add(1)) }),
		"/old":       http.RedirectHandler("/good", http.StatusMovedPermanently),
		"/front":     http.RedirectHandler("/cdn", http.StatusFound),
		"/cdn":       file(rssType, rss("/front")),
		"/maps/a":    file("text/xml", listOf("urlset", "url", "/maps/1", "/2")),
		"/page":      file("text/html", "<html></html>"),
	})
	for path, want := range map[string]string{
		"/good": "", "/front": "", "/as-html": "wrong-content-type", "/as-latin1": "charset-conflict", "/copy": "wrong-self",
		"/bare": "no-conditional-get", "/deaf": "no-conditional-get", "/restless": "no-conditional-get",
		"/old": "moved", "/maps/a": "doubtful-scope", "/page": "unknown-format", "/absent": "unreachable",
	} {
		if result := newAuditor().URL(t.Context(), site+path); codes(result) != want {
			t.Errorf("%s: got %+v, want %q", path, result.Findings, want)
		}
	}
}

func auditSite(t *testing.T, handlers map[string]http.Handler) (got []string) {
	site := serve(t, handlers)
	for result := range newAuditor().Site(t.Context(), site+"/") {
		got = append(got, strings.TrimSpace(strings.TrimPrefix(result.Name, site)+" "+codes(result)))
	}
	return got
}

func TestSite(t *testing.T) {
	handlers := map[string]http.Handler{
		"/{$}": file("text/html", `<html><link rel="alternate" type="application/rss+xml" href="/news">
			<link rel="alternate" type="application/atom+xml" href="/gone">`),
		"/robots.txt": file("text/plain", "User-agent: *\nDisallow: /private\nSitemap: SITE/maps/index\n"),
		"/maps/index": file("text/xml", listOf("sitemapindex", "sitemap", "/maps/a", "/maps/b", "/maps/index")),
		"/maps/a":     file("text/xml", listOf("urlset", "url", "/1", "/private/2")),
		"/maps/b":     file("text/xml", listOf("urlset", "url", "/3")),
		"/news":       file("text/xml", rss("/news", "SITE/1#top", "SITE/3?from=feed", "SITE/4", "https://example.org/5")),

		"/scrutari-info.xml": file("text/xml", "<info><date>2025-03-04</date><scrutaridata-url>data</scrutaridata-url></info>"),
	}
	want := []string{"/maps/index", "/maps/a disallowed", "/maps/b", "/news not-in-sitemap", "/gone unreachable", "/scrutari-info.xml", "/data unreachable"}
	if diff := cmp.Diff(want, auditSite(t, handlers)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	// The entry may be in the sitemap that cannot be read.
	delete(handlers, "/maps/b")
	want[2], want[3] = "/maps/b unreachable", "/news"
	if diff := cmp.Diff(want, auditSite(t, handlers)); diff != "" {
		t.Errorf("without a sitemap (-want +got):\n%s", diff)
	}
}

func TestSiteWithNothing(t *testing.T) {
	got := auditSite(t, map[string]http.Handler{"/{$}": file("text/html", "<html></html>")})
	if diff := cmp.Diff([]string{"/ unknown-format"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestExcerptsAreOfTheDecodedText(t *testing.T) {
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	filler := strings.Repeat(`<outline text="x"/>`, 10_000)
	fmt.Fprint(z, "<?xml version='1.0' encoding='windows-1252'?>\r\n<opml version='2.0'><head/>\r\n<body>", filler,
		"<outline text='caf\xe9 & th\xe9'/>\r\n<outline/>", filler, "</body></opml>")
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	want := map[int]Excerpt{
		0: {`…><outline text="x"/><outline text='café `, "& thé'/>"},
		1: {"", "<outline/>" + filler[:60] + "…"},
	}
	if diff := cmp.Diff(want, (&Auditor{Quote: true}).Stream("-", &packed).Excerpts); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
