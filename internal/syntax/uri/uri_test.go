package uri

import (
	"net/url"
	"testing"

	"pgregory.net/rapid"
)

func TestResolveKeepsTheSpelling(t *testing.T) {
	const base = "https://example.org/a/b/feed.xml?page=2#top"
	for _, tt := range []struct{ base, ref, want string }{
		{base, " café du port/%7e?q=a b ", "https://example.org/a/b/café du port/%7e?q=a b"},
		{base, "100%", "https://example.org/a/b/100%"},
		{base, "HTTP://Example.org/x/../y", "HTTP://Example.org/x/../y"},
		{base, "", "https://example.org/a/b/feed.xml?page=2"},
		{base, "//cdn.example.org/x", "https://cdn.example.org/x"},
		{"https://example.org", "x", "https://example.org/x"},
		{"", "../x", "../x"},
		{"diary/", "../x", "diary/../x"},
	} {
		if got := Resolve(tt.base, tt.ref); got != tt.want {
			t.Errorf("Resolve(%q, %q) = %q, want %q", tt.base, tt.ref, got, tt.want)
		}
	}
}

func TestResolveAgreesWithNetURL(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.StringMatching(`https://h(/[ab]{1,2}){0,3}/?(\?q)?`).Draw(t, "base")
		ref := rapid.StringMatching(`/?((x|\.|\.\.|\.y)/){0,4}(x|\.|\.\.)(\?r/\.\.)?(#f)?`).Draw(t, "ref")
		parsed, err := url.Parse(base)
		if err != nil {
			t.Fatal(err)
		}
		want, err := parsed.Parse(ref)
		if got := Resolve(base, ref); err != nil || got != want.String() {
			t.Fatalf("got %q; net/url gives %q, %v", got, want, err)
		}
	})
}
