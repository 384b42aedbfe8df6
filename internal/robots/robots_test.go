package robots

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAllows(t *testing.T) {
	for _, tt := range []struct{ name, text, allowed, forbidden string }{
		{"no rules", "<html>Not found</html>", "/ /a", ""},
		{"an empty Disallow", "User-agent: *\nDisallow:", "/a", ""},
		{"everything but the file itself", "\ufeffuser-AGENT : * # all\rDISALLOW: /", "/robots.txt", "/ /a"},
		{"our groups merge, and replace the general one", "User-agent: *\nDisallow: /\nUser-agent: Sheaf/1\nUser-agent: x\nDisallow: /a\n\nUser-agent: sheaf\nDisallow: /b", "/c", "/a /b"},
		{"an empty group of ours", "User-agent: *\nDisallow: /\nUser-agent: sheaf", "/a", ""},
		{"a longer name is another agent", "User-agent: sheafbot\nUser-agent: she\nDisallow: /", "/a", ""},
		{"rules before any group", "Disallow: /a\nUser-agent: *\nDisallow: /b", "/a", "/b"},
		{"Sitemap does not end a group", "User-agent: *\nSitemap: /s.xml\nUser-agent: x\nDisallow: /a", "/b", "/a"},
		{"longest wins, Allow on a tie", "User-agent: *\nDisallow: /a\nAllow: /a\nDisallow: /a/b\nAllow: /a/*/d", "/a /A/b /a/b/d", "/a/b/c"},
		{"wildcards", "User-agent: *\nDisallow: /*.pdf$\nDisallow: /*?*sort=\nDisallow: /x$", "/a.pdf?x /x/y /?a", "/a.pdf /a.pdf.pdf /l?a&sort=1 /x"},
		{"Crawl-delay does not end a group", "User-agent: *\nCrawl-delay: 1\nUser-agent: x\nDisallow: /a", "/b", "/a"},
		{"a remark after our name", "User-agent: Sheaf (the reader)\nDisallow: /a", "/b", "/a"},
		{"* and $ as themselves", "User-agent: *\nDisallow: /a-%2A.html\nDisallow: /b-%24\nDisallow: /c$d", "/a-x.html /b- /c", "/a-*.html /b-$ /b-$x /c$d /c%24d"},
		{"what a URI cannot hold", "User-agent: *\nDisallow: /a|b\nDisallow: /?c=%7B", "/a", "/a|b /a%7cb /?c={"},
		{"an address in the query", "User-agent: *\nDisallow: /a?to=https://x\nDisallow: /b?to=%2Fx\nDisallow: /*%2Fy", "/a?to=x /c/y", "/a?to=https%3A%2F%2Fx /b?to=/x /c?to=%2Fy"},
		{"a rule that the limit cuts", "User-agent: *\nDisallow: /\n" + strings.Repeat("\n", MaxBytes-len("User-agent: *\nDisallow: /\nAllow: /p")) + "Allow: /public", "", "/private"},
		{"escapes", "User-agent: *\nDisallow: /é\nDisallow: /%7ejo\nDisallow: /a%2fb", "/a/b", "/%c3%a9 /é /~jo /a%2Fb"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			rules := Parse([]byte(tt.text), Agent)
			for want, paths := range map[bool]string{true: tt.allowed, false: tt.forbidden} {
				for path := range strings.FieldsSeq(paths) {
					if u, _ := url.Parse("https://example.org" + path); rules.Allows(u) != want {
						t.Errorf("Allows(%s) = %t", path, !want)
					}
				}
			}
		})
	}
}

func TestDelayAndSitemaps(t *testing.T) {
	rules := Parse([]byte("Sitemap: https://example.org/s.xml\nUser-agent: x\nCrawl-delay: 9\nUser-agent: *\nCrawl-delay: 1.5\nUser-agent: y\nCrawl-delay: 60"), Agent)
	if rules.Delay != 1500*time.Millisecond || !slices.Equal(rules.Sitemaps, []string{"https://example.org/s.xml"}) {
		t.Errorf("got %+v", rules)
	}
}

func TestDirectives(t *testing.T) {
	for value, want := range map[string][2]bool{
		"NOINDEX, follow":                    {true, false},
		"none":                               {true, true},
		"max-image-preview:none, nofollow":   {false, true},
		"otherbot: noindex, nofollow":        {false, false},
		"otherbot: nofollow, sheaf: noindex": {true, false},
	} {
		if noIndex, noFollow := Directives(value); [2]bool{noIndex, noFollow} != want {
			t.Errorf("Directives(%q) = %t, %t", value, noIndex, noFollow)
		}
	}
}
