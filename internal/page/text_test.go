package page

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPlainTextHasSingleSpaces(t *testing.T) {
	piece := rapid.StringOf(rapid.RuneFrom([]rune("abcdefgh!é\u00a0   \n\t\x1f")))
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(piece).Draw(t, "pieces")
		var text plainText
		for _, p := range pieces {
			text.write([]byte(p))
		}
		want := strings.Join(strings.FieldsFunc(strings.Join(pieces, ""), func(r rune) bool { return r <= ' ' }), " ")
		if got := text.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
