package page

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sheaf-feeds/sheaf/feed"
)

func TestScan(t *testing.T) {
	day := func(d int) time.Time { return time.Date(2026, 3, d, 0, 0, 0, 0, time.UTC) }
	for _, tt := range []struct {
		name, markup string
		want         Meta
	}{
		{"plain markup", `<html lang="fr"><title>Les puits &amp; l'eau | Atelier</title><base href="/fr/">
			<meta name="Description" content=" Un  guide "><meta name="keywords" content="eau, puits,eau">
			<meta name="author" content="Bureau technique <bureau@example.org>">
			<link rel="canonical" href="puits"><link rel="shortcut icon" href="/i.png"><link rel="alternate" hreflang="en" href="/en/wells">
			<header><h1>Atelier</h1><img src="logo.png"><time datetime="2020-01-01"></time></header>
			<article><header><h1>Les puits &amp; l'eau</h1><time>2026-03-01</time></header><svg><title>icon</title></svg>
			<p>Texte<img src="p.jpg"><script>x</script><footer><time class="updated" datetime="2026-03-02"></time></footer></article><footer>©</footer>`,
			Meta{Title: "Les puits & l'eau", Description: "Un guide", Language: "fr", Published: day(1), Modified: day(2),
				Authors: []string{"Bureau technique"}, Keywords: []string{"eau", "puits"}, Canonical: site + "/fr/puits", Icon: site + "/i.png",
				Images: []string{site + "/fr/p.jpg"}, Translations: []feed.Link{{Href: site + "/en/wells", Rel: "alternate", Language: "en"}},
				Text: "Les puits & l'eau\n2026-03-01\nTexte"}},
		{"Open Graph", `<title>x</title><meta property="og:title" content="Tides - Harbour"><meta property="og:site_name" content="Harbour">
			<meta property="og:type" content="article"><meta property="og:locale" content="en_GB"><meta property="og:image" content="/t.jpg">
			<meta property="article:published_time" content="2026-03-03T01:00:00+01:00"><meta property="article:tag" content="sea">
			<meta property="article:author" content="https://social.example/desk">`,
			Meta{Title: "Tides", SiteName: "Harbour", IsArticle: true, Language: "en-GB", Image: site + "/t.jpg", Published: day(3), Keywords: []string{"sea"}}},
		{"JSON-LD", `<script type="application/ld+json">{broken</script><script type="application/ld+json">{"@graph":[
			{"@type":"WebPage","dateModified":"2026-03-05"},{"@type":"Organization","@id":"#d","name":"News desk"},
			{"@type":["BlogPosting"],"headline":"Fog &amp; rain","name":7,"datePublished":"2026-03-04","author":[{"@id":"#d"},"Photo desk"],
			"keywords":["fog","rain"],"image":{"url":"f.jpg"},"inLanguage":"en"}]}</script>`,
			Meta{Title: "Fog & rain", IsArticle: true, Language: "en", Published: day(4), Modified: day(5), Image: site + "/f.jpg",
				Authors: []string{"News desk", "Photo desk"}, Keywords: []string{"fog", "rain"}}},
		{"a list has no date of its own", `<article><time datetime="2026-03-01"></time></article><article></article>`, Meta{}},
		{"robots and refresh", `<meta name="ROBOTS" content="noindex"><meta name="otherbot" content="nofollow"><meta http-equiv="refresh" content="0; URL='/new?a=b'">`,
			Meta{NoIndex: true, Redirect: site + "/new?a=b"}},
		{"a declared charset", "<meta charset=windows-1251><title>\xc4\xe0</title>", Meta{Title: "Да"}},
		{"a charset declared late", "<!--" + strings.Repeat(" <meta charset=big5>", 99) + `--><script>"<meta charset=gbk>"</script>
			<META http-equiv=Content-Type content='text/html; Charset=windows-1251'>` + "<title>\xc4\xe0</title>", Meta{Title: "Да"}},
		{"a charset in the XML declaration", "<?xml version='1.0' encoding='koi8-r'?><title>\xe4\xc1</title>", Meta{Title: "Да"}},
		{"a meta element against the XML declaration", "<?xml version='1.0' encoding='utf-8'?><meta charset=koi8-r><title>\xe4\xc1</title>", Meta{Title: "Да"}},
		{"UTF-8 after a long ASCII start", "<!--" + strings.Repeat(" ", 2000) + "--><title>Été</title>", Meta{Title: "Été"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got := New([]byte(tt.markup), site+"/post", "").Scan()
			if diff := cmp.Diff(&tt.want, got, cmpopts.IgnoreUnexported(Meta{})); diff != "" {
				t.Error(diff)
			}
		})
	}
}

var articlePage = []byte(`<title>Wells</title><nav>` + strings.Repeat(`<a href="/section">A section</a>`, 30) + `</nav>
	<div class="post"><h1>Wells</h1>` + strings.Repeat(`<p>A well is dug by hand, lined with stone, and covered against leaves, dust and animals.</p>`, 40) +
	`<p><img src="w.jpg" onerror="x()"></p></div><div class="sidebar">Buy our calendar</div>`)

func TestArticle(t *testing.T) {
	p := New(articlePage, site+"/post", "")
	for _, selector := range []string{"", ".post p"} {
		got, err := p.Article(selector)
		if err != nil || strings.Count(got.Text, "A well is dug") != 40 || !strings.Contains(got.HTML, site+"/w.jpg") ||
			strings.Contains(got.Text, "section") || strings.Contains(got.Text, "calendar") || strings.Contains(got.HTML, "onerror") {
			t.Errorf("Article(%q) = %q, %v", selector, got.HTML, err)
		}
	}
	if _, err := p.Article(".absent"); !errors.Is(err, ErrNoArticle) {
		t.Errorf("a selector that matches nothing: %v", err)
	}
}

func BenchmarkScan(b *testing.B) {
	b.SetBytes(int64(len(articlePage)))
	for b.Loop() {
		New(articlePage, site, "").Scan()
	}
}

func BenchmarkArticle(b *testing.B) {
	b.SetBytes(int64(len(articlePage)))
	for b.Loop() {
		_, _ = New(articlePage, site, "").Article("")
	}
}
