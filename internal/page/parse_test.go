package page

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/net/html"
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

func TestOtherWorkDoesNotRefuseAPage(t *testing.T) {
	want := "<html><head></head><body>" + strings.Repeat("<p>one <b>two</b></p>", 500) + "</body></html>"
	var total uint64
	busy := func() uint64 { total += suspectBytes; return total }
	root, err := parseTree([]byte(want), busy)
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	if err := html.Render(&got, root); err != nil || got.String() != want {
		t.Errorf("got %d bytes of %d, %v", got.Len(), len(want), err)
	}
}
