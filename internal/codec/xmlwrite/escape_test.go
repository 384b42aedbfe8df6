package xmlwrite

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// The scans that test eight bytes at once must find each byte at each place.
func TestScansMissNothing(t *testing.T) {
	probes := []string{"é", "港港", "\uFFFD", "\uFFFE", "\uFFFF", "]]>"}
	for c := range 256 {
		probes = append(probes, string([]byte{byte(c)}))
	}
	for _, probe := range probes {
		r, size := utf8.DecodeRuneInString(probe)
		fits := probe != "]]>" && (r >= ' ' || r == '\n' || r == '\t') && r != 0xFFFE && r != 0xFFFF && (r != utf8.RuneError || size > 1)
		for before := range 36 {
			for _, after := range []int{0, 3, 20} {
				text := strings.Repeat("a", before) + probe + strings.Repeat("b", after)
				if suitsCDATA(text) != fits {
					t.Fatalf("suitsCDATA(%q) = %v", text, !fits)
				}
				for _, in := range []context{inText, inURL, inAttr} {
					want := 0
					for want < len(text) && special[text[want]]&in == 0 {
						want++
					}
					if got := skipPlain(text, 0, in); got != want {
						t.Fatalf("skipPlain(%q, %d) = %d, want %d", text, in, got, want)
					}
				}
			}
		}
	}
}

func TestSkipLettersPassesOnlyUTF8(t *testing.T) {
	for n := range 1 << 16 {
		for _, last := range []byte{'a', 0xBE} {
			text := string([]byte{byte(n >> 8), byte(n), last})
			if passed := text[:skipLetters(text, 0)]; !utf8.ValidString(passed) || strings.ContainsRune(passed, 0xFFFE) {
				t.Fatalf("passed %q", passed)
			}
		}
	}
}
