package page

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

const site = "https://example.org"

func sample(t *testing.T, name string) *Page {
	t.Helper()
	data, err := os.ReadFile("testdata/lists/" + name + ".html")
	if err != nil {
		t.Fatal(err)
	}
	return New(data, site+"/", "")
}

// outline gives each entry as "title | link | day".
func outline(f *feed.Feed) (lines []string) {
	for _, e := range f.Entries {
		line := e.Title + " | " + strings.TrimPrefix(e.Link, site)
		if !e.Published.IsZero() {
			line += " | " + e.Published.Format(time.DateOnly)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestFeedFindsTheList(t *testing.T) {
	for name, want := range map[string][]string{
		"articles":    {"Broad beans are in | /broad-beans/ | 2026-03-04", "Turning the compost | /compost/ | 2026-02-20", "A new handle for the spade | /spade/ | 2026-02-01"},
		"years":       {"Reading a tide table | /notes/tides.html | 2026-03-09", "Knots | /notes/knots.html | 2026-01-12", "What to do in fog | /notes/fog.html | 2025-11-30"},
		"table":       {"Resurfacing of the quay | /notice?id=31 | 2026-05-02", "School meals for next year | /notice?id=30 | 2026-04-18", "Street lamps in the old town | /notice?id=29 | 2026-04-03"},
		"cards":       {"Leek soup | /recipes/soup", "Soda bread | /recipes/bread", "Onion tart | /recipes/tart", "Plum crumble | /recipes/crumble"},
		"flat":        {"Regatta results | /regatta.html | 2026-06-14", "The slipway is closed | /slipway.html | 2026-05-02", "Annual meeting | /agm.html | 2026-03-20"},
		"definitions": {"Lichens as clocks on stone walls | /abs/3", "Counting moths by lamplight | /abs/2", "Why ponds turn green | /abs/1"},
		"lines":       {"Sortie dans les gorges | /sortie.htm | 2026-02-03", "La galette du club | /galette.htm | 2026-01-18", "Bilan de la saison | /bilan.htm | 2025-12-05"},
		"readmore":    {"A second ferry from July | /press/ferry | 2026-06-03", "Fares stay the same | /press/fares | 2026-04-21", "Work starts on the pier | /press/pier | 2026-03-02"},
		"changelog":   {"2.1 (2026-08-01) | /#v2-1 | 2026-08-01", "2.0 (2026-05-11) | /#v2-0 | 2026-05-11", "1.9 (2026-01-30) | /#v1-9 | 2026-01-30"},
		"chinese":     {"图书馆春节期间开放时间 | /zh/t103.html | 2026-02-10", "少儿阅览室暂停开放通知 | /zh/t102.html | 2026-01-22", "新书推荐活动开始报名 | /zh/t101.html | 2026-01-05"},
		"forum":       {"Drawing a coastline from old charts | https://maps.example/1", "A receiver in a biscuit tin | https://radio.example/2", "How ligatures came to be | https://type.example/3"},
	} {
		t.Run(name, func(t *testing.T) {
			f, err := sample(t, name).Feed(Selectors{})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, outline(f)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestFeedFindsNoListInProse(t *testing.T) {
	const prose = `<nav><a href="/a">A first section of the site</a><a href="/b">A second section of the site</a></nav>
		<h2>Who we are</h2><p>We have run the workshop for years, together with <a href="/c">the town's library service</a>.
		<h2>Where we are</h2><p>You will find us behind the station, next to <a href="/d">the old goods yard</a>.`
	if f, err := New([]byte(prose), site, "").Feed(Selectors{}); !errors.Is(err, ErrNoItems) {
		t.Errorf("got %v, %v", outline(f), err)
	}
}

func TestFeedBySelectors(t *testing.T) {
	f, err := sample(t, "table").Feed(Selectors{Item: "tr:has(td)", Title: "td:nth-child(2)", Link: "td:last-child", Date: "td", Summary: "td:nth-child(3)"})
	if err != nil {
		t.Fatal(err)
	}
	if got := outline(f)[0]; got != "Resurfacing of the quay | /files/31.pdf | 2026-05-02" || Text(f.Entries[0].Summary) != "Roads" {
		t.Errorf("got %q with %q", got, f.Entries[0].Summary)
	}
	if f, err = sample(t, "flat").Feed(Selectors{Item: "h3"}); err != nil || Text(f.Entries[1].Summary) != "2 May 2026\nUse the north ramp for now." {
		t.Errorf("headings take what follows them: %+v, %v", f, err)
	}
	for selector, want := range map[string]string{"li[": "not a CSS selector", ".absent": "nothing with any text matches"} {
		if _, err := sample(t, "flat").Feed(Selectors{Item: selector}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", selector, err)
		}
	}
}

func TestFeedIDsSurviveANewItem(t *testing.T) {
	const old = `<li>Closed on Monday<li><a href="/x">Two</a><li><a href="/y">Three</a><li>Open late`
	ids := func(markup string) (ids []string) {
		f, err := New([]byte(markup), site, "").Feed(Selectors{Item: "li"})
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range f.Entries {
			ids = append(ids, e.ID)
		}
		return ids
	}
	if before, after := ids(old), ids("<li>News"+old); len(before) != 4 || !cmp.Equal(before, after[1:]) {
		t.Errorf("%v became %v", before, after)
	}
}

func FuzzPage(f *testing.F) {
	f.Add(`<ul><li><a href="/a"><h2>A long enough title</h2></a><time>2026-01-02</time><li><a href="/b"><h2>Another long title</h2></a></ul>`)
	f.Add(`<script type="application/ld+json">{"@type":"Article","author":[{"@id":"a"}]}</script><dl><dt><a href=#a>x</a><dd>y<dt><a href=b>z</a>`)
	f.Fuzz(func(t *testing.T, markup string) {
		p := New([]byte(markup), site, "")
		_, _ = p.Article("")
		for _, selectors := range []Selectors{{}, {Item: "li, h2, a"}} {
			if f, err := p.Feed(selectors); err == nil && (f.Entries[0].ID == "" || !uri.IsWeb(f.Entries[0].Link)) {
				t.Errorf("entry %+v", f.Entries[0])
			}
		}
	})
}
