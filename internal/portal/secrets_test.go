package portal

import "testing"

func TestScrub(t *testing.T) {
	const origin = "https://example.org/"
	for _, tt := range []struct{ name, path, in, want string }{
		{"the address in a sentence", "mine", "See https://example.org/mine. Bye", "See https://example.org/. Bye"},
		{"the address in HTML", "f?a=1&b=2", `<a href="https://example.org/f?a=1&amp;b=2">`, `<a href="https://example.org/">`},
		{"longer paths stay", "news", "https://example.org/news/1 https://example.org/newsletter", "https://example.org/news/1 https://example.org/newsletter"},
		{"a value of the query", "f?key=opensesame", "https://example.net/a.mp3?k=opensesame", "https://example.net/a.mp3?k="},
		{"a key in the path", "p/9f3k2m8x7q1z/feed.xml", "https://example.net/9f3k2m8x7q1z/a.mp3", "https://example.net//a.mp3"},
		{"a key that ends the path", "p/9f3k2m8x7q1z", "https://example.org/p/9f3k2m8x7q1z/a.mp3", "https://example.org/p//a.mp3"},
		{"a snippet that starts at a key", "f?key=9f3k2m8x7q1z", "…9f3k2m8x7q1z is yours", "… is yours"},
		{"words are no key", "harbour-notes-2025/feed", "https://example.org/harbour-notes-2025/1", "https://example.org/harbour-notes-2025/1"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := secretsOf(origin+tt.path, origin)
			if got := s.scrub(tt.in); got != tt.want {
				t.Errorf("scrub(%q) = %q; want %q", tt.in, got, tt.want)
			}
		})
	}
}
