package reader_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/chromedp"
)

// What a screen reader is told comes from the browser's accessibility tree.
func TestEveryControlHasAName(t *testing.T) {
	d := newDesk(t)
	d.follow("Samples", examples()...)
	b := d.signIn()
	needName := []string{"link", "button", "textbox", "searchbox", "combobox", "checkbox", "image", "navigation", "region", "article", "DisclosureTriangle"}
	for _, path := range []string{"/all?entry=1", "/all?q=the", "/feed/6?entry=15", "/subscribe", "/health", "/feed/1/settings",
		"/folder/settings?name=Samples", "/rules", "/transfer", "/settings", "/accounts"} {
		b.Open(d.URL + path)
		b.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			tree, err := chromedp.Call(ctx, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
			mains := 0
			for _, node := range tree.Nodes {
				if node.Ignored {
					continue
				}
				role := spoken(node.Role)
				if role == "main" {
					mains++
				}
				if slices.Contains(needName, role) && spoken(node.Name) == "" {
					t.Errorf("%s has a %s with no name", path, role)
				}
			}
			if mains != 1 {
				t.Errorf("%s has %d main landmarks", path, mains)
			}
			return err
		}))
	}
}

func spoken(value *accessibility.Value) string {
	if value == nil {
		return ""
	}
	return strings.Trim(string(value.Value), `" `)
}
