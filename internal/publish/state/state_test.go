package state_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf/internal/publish/state"
	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

const base survey.Base = "https://example.org/"

// day returns a day of one month, and for 0 no date.
func day(n int) time.Time {
	if n == 0 {
		return time.Time{}
	}
	return time.Date(2025, 3, n, 0, 0, 0, 0, time.UTC)
}

// A version is a page as one run finds it. With no digest, only its address is known.
type version struct {
	digest                                  uint64
	published, modified, lastmod, inherited int
}

func (v version) page(path string) *survey.Page {
	p := &survey.Page{URL: string(base) + path, Stated: survey.Stated{LastMod: day(v.lastmod), Inherited: day(v.inherited)}}
	if v.digest != 0 {
		p.Content = &survey.Content{Digest: v.digest, Published: day(v.published), Modified: day(v.modified)}
	}
	return p
}

func TestDates(t *testing.T) {
	// The runs are on the 10th and the 20th.
	for _, tt := range []struct {
		name          string
		first, second version
		want          [2]int
		changed       bool
	}{
		{"an undated page has no date to invent", version{digest: 1}, version{digest: 1}, [2]int{0, 0}, false},
		{"an edit dates it", version{digest: 1}, version{digest: 2}, [2]int{0, 20}, true},
		{"a page's own date counts", version{digest: 1, published: 2}, version{digest: 1, published: 2}, [2]int{2, 2}, false},
		{"an edit that the page does not own up to", version{digest: 1, modified: 3}, version{digest: 2, modified: 3}, [2]int{3, 20}, true},
		{"an edit that it dates", version{digest: 1, modified: 3}, version{digest: 2, modified: 15}, [2]int{3, 15}, true},
		{"a build's time stamped on the same content", version{digest: 1, modified: 9}, version{digest: 1, modified: 19}, [2]int{9, 9}, false},
		{"a date to come", version{digest: 1, published: 28}, version{digest: 1, published: 28}, [2]int{10, 10}, false},
		{"an old sitemap's date starts the history", version{digest: 1, inherited: 4}, version{digest: 1, inherited: 19}, [2]int{4, 4}, false},
		{"a list's word stands", version{digest: 1, modified: 3, lastmod: 5}, version{digest: 1, lastmod: 6}, [2]int{5, 6}, true},
		{"a bare address", version{}, version{}, [2]int{0, 0}, false},
		{"content that comes into view has not changed", version{}, version{digest: 1}, [2]int{0, 0}, false},
		{"content that leaves it has not either", version{digest: 1, published: 2}, version{}, [2]int{2, 2}, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			first, _ := new(state.State).Next(base, []*survey.Page{tt.first.page("a")}, day(10))
			second, changes := first.Next(base, []*survey.Page{tt.second.page("a")}, day(20))
			for i, s := range []*state.State{first, second} {
				if got := s.Pages[0].Modified; !got.Equal(day(tt.want[i])) {
					t.Errorf("run %d dates it %v; want day %d", i+1, got, tt.want[i])
				}
			}
			if got := len(changes.Changed) > 0; got != tt.changed {
				t.Errorf("changed = %t", got)
			}
		})
	}
}

func TestRemovalsWaitForEveryService(t *testing.T) {
	a, b := version{digest: 1}.page("a"), version{digest: 1}.page("b")
	s, _ := new(state.State).Next(base, []*survey.Page{a}, day(1))
	s.Due = map[string]state.Change{"slow": {Revision: 2}}
	s, changes := s.Next(base, []*survey.Page{b}, day(2))
	if want := (state.Changes{Added: []string{b.URL}, Removed: []string{a.URL}}); !cmp.Equal(want, changes) || !s.Pages[0].Modified.Equal(day(2)) {
		t.Errorf("changes = %v, dated %v", changes, s.Pages[0].Modified)
	}
	s, _ = s.Next(base, []*survey.Page{b}, day(3))
	if diff := cmp.Diff([]state.Change{{2, "a"}, {2, "b"}}, s.From(s.Due["slow"])); diff != "" {
		t.Error(diff)
	}
	s.Due["slow"] = state.Change{Revision: 4}
	if s, _ = s.Next(base, []*survey.Page{b}, day(4)); len(s.Gone) > 0 {
		t.Errorf("still kept: %v", s.Gone)
	}
}

func TestFile(t *testing.T) {
	want := &state.State{
		Base: base, Title: "Tea & toast", Since: day(1), Revision: 3, Inputs: 1 << 63,
		Pages: []*state.Page{{Revision: 1}, {Path: "a%20b?c", Digest: 7, Added: day(2), Modified: day(3), Revision: 3, Archive: 2}},
		Files: map[string]state.File{"my map.xml": {Sum: 9, Modified: day(3), Revision: 3}},
		Gone:  map[string]int{"old": 2},
		Due:   map[string]state.Change{"IndexNow https://example.net/": {Revision: 2, Path: "old"}},
	}
	load := func(text string) (*state.State, error) {
		file := filepath.Join(t.TempDir(), "state")
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return state.Load(file)
	}
	var file strings.Builder
	if err := want.Write(&file); err != nil {
		t.Fatal(err)
	}
	got, err := load("\ufeff" + strings.ReplaceAll(file.String(), "\n", "\r\n")) // as a checkout on Windows may give it
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	merged, err := load("page /b 2 - - 1 0\npage /a 1 - - 1 0\npage /b 3 - - 2 0\n")
	if err != nil || len(merged.Pages) != 2 || !merged.Has("a") || merged.Pages[1].Digest != 3 {
		t.Errorf("after a merge: %v, %v", merged, err)
	}
	for text, cause := range map[string]string{
		"version 2\n": "newer Sheaf", "version 1\n<<<<<<< HEAD\n": ":2: the state holds a merge conflict",
		"page /a 7 - 2025": "no line of a state", "<html>": "no line of a state",
	} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: error = %v; want %q", text, err, cause)
		}
	}
}
