package module

import (
	"testing"

	"github.com/sheaf-feeds/sheaf/feed"
)

func TestSplitPerson(t *testing.T) {
	both := feed.Person{Name: "News Desk", Email: "desk@example.org"}
	for in, want := range map[string]feed.Person{
		"desk@example.org (News Desk)":        both,
		"News Desk (desk@example.org)":        both,
		`"News Desk" <desk@example.org>`:      both,
		"News Desk (mailto:desk@example.org)": both,
		"News Desk, desk@example.org":         both,
		"desk@example.org":                    {Email: "desk@example.org"},
		"desk@example.org (Desk (nights))":    {Name: "Desk (nights)", Email: "desk@example.org"},
		"Desk (nights)":                       {Name: "Desk (nights)"},
		"@desk@example.org":                   {Name: "@desk@example.org"},
		"https://example.org/@desk":           {Name: "https://example.org/@desk"},
		`<a href="/desk">Port &amp; Sea</a>`:  {Name: "Port & Sea"},
	} {
		if got := SplitPerson(in); got != want {
			t.Errorf("SplitPerson(%q) = %+v, want %+v", in, got, want)
		}
	}
}
