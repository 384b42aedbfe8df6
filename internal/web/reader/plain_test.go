package reader

import (
	"strings"
	"testing"
)

func TestPlainBodies(t *testing.T) {
	link := func(address string) string {
		return `<a href="` + address + `" rel="noreferrer" target="_blank">` + address + "</a>"
	}
	for body, want := range map[string]string{
		"Chapters:\n\n00:00 Tide\n02:10 Gale":           "Chapters: <br><br>00:00 Tide <br>02:10 Gale",
		"A line that was\n  wrapped":                    "A line that was wrapped",
		"See\nhttps://example.org/?a=1&amp;b.":          "See <br>" + link("https://example.org/?a=1&amp;b") + ".",
		"(https://example.org/a), https://a.test/b_(c)": "(" + link("https://example.org/a") + "), " + link("https://a.test/b_(c)"),
		"见https://example.org/。完":                       "见" + link("https://example.org/") + "。完",
		`https://example.org/"&gt;&lt;b&gt; httpd`:      link("https://example.org/") + "&#34;&gt;&lt;b&gt; httpd",
		"<p>Marked\nUp https://example.org/</p>":        "<p>Marked\nUp https://example.org/</p>",
	} {
		if got := strings.TrimSpace(string(shown(body, nil))); got != want {
			t.Errorf("%q gives\n%s, want\n%s", body, got, want)
		}
	}
}
