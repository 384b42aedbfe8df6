package page

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestAPageThatMultipliesItsElementsIsRefused(t *testing.T) {
	markup := []byte("<p>")
	for i := range 400 {
		markup = fmt.Appendf(markup, "<b id=%d>", i)
	}
	markup = append(markup, strings.Repeat("<p>x", 15_000)...)
	if _, err := New(markup, "https://example.org/", "").Article(""); !errors.Is(err, errTreeTooLarge) {
		t.Errorf("got %v", err)
	}
}
