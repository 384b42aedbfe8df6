package uri

import "testing"

func TestEncode(t *testing.T) {
	for in, want := range map[string]string{
		"https://example.org/a%20b?c=d&e#f": "https://example.org/a%20b?c=d&e#f",
		"https://example.org/a b/100%":      "https://example.org/a%20b/100%25",
		"https://café.example:8080/é":       "https://xn--caf-dma.example:8080/%C3%A9",
		"http://[::1]/?a[]=1#b#c":           "http://[::1]/?a%5B%5D=1#b%23c",
		"../é":                              "../%C3%A9",
	} {
		if got := Encode(in); got != want {
			t.Errorf("Encode(%q) = %q, want %q", in, got, want)
		}
	}
}
