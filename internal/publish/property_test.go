package publish_test

import (
	"fmt"
	"html"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Publishing validates all that it writes, so one odd page could hold up a whole site.
func TestNoPageStopsARun(t *testing.T) {
	odd := []string{
		"", " ", "plain", "]]>", "<b>bold", "a & b &amp; c", "\x01\x7f\u0085\ufffe", "\xff\xfe", "-->", strings.Repeat("long é ", 500),
		"0001-01-01", "0987-06-05", "1899-12-31", "2024-03-18", "2024-02-30", "2999-01-01", "9999-12-31T23:59:59-12:00",
		"en", "en_US", "x-default", "EN-gb", "en, fr", "zz", "i-klingon", "und", "tlh-Latn-x-a",
		"/a b.png", "//example.net", "http://", "http://[bad", "http://a b/", "https://example.org:port/", "https://me:pw@example.org/", "http://a/",
		"javascript:x", "data:,x", "%", "?", "#", "é|[]", "../../..", "desk@example.org",
	}
	slots := []string{
		`<html lang="%s">`, `<title>%s</title>`, `<h1>%s</h1>`, `<p>%s</p>`, `<img src="%s">`, `<time datetime="%s"></time>`, `<link rel=icon href="%s">`,
		`<link rel=alternate hreflang="%s" href="/a">`, `<link rel=alternate hreflang=fr href="%s">`, `<link rel=alternate hreflang=fr href="%s">`,
	}
	for name := range strings.FieldsSeq("description author keywords og:image og:site_name article:published_time article:modified_time") {
		slots = append(slots, `<meta name=`+name+` content="%s">`)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 15 {
		s := newSite(t)
		s.HTML = true
		for name := range strings.SplitSeq("index.html|a.html|b c.html|[é]^{`}.html|%41%.html|d'&+=;.html", "|") {
			var page strings.Builder
			for _, slot := range slots {
				fmt.Fprintf(&page, slot, html.EscapeString(odd[random.IntN(len(odd))]))
			}
			s.write(name, page.String())
		}
		if report := s.publish(); report.Pages != 6 {
			t.Fatalf("%d pages are listed", report.Pages)
		}
		s.check(os.Remove(filepath.Join(s.Out, "sitemap.html"))) // so that all is made again
		if report := s.publish(); len(report.Written) != 1 || len(report.Changed) > 0 {
			t.Fatalf("a second run changes %v and writes %v", report.Changed, report.Written)
		}
	}
}
