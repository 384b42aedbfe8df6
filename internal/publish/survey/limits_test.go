package survey_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

func TestRefusals(t *testing.T) {
	endless := regexp2.MustCompile("(a+)+$")
	endless.MatchTimeout = time.Millisecond
	for want, input := range map[string]survey.Input{
		"input: line 2 is longer than 1 MiB": survey.Log{Glob: file(t, gzipped("\n"+strings.Repeat("b", 8<<20)))},
		"save it as CSV":                     survey.List{Glob: filepath.Join(folder(t, map[string]string{"pages.XLSX": "PK"}), "*")},
		"the filter (a+)+$ takes more than":  survey.Address{Ref: strings.Repeat("a", 60) + "b"},
	} {
		if _, _, err := take(t, survey.Options{Filters: []survey.Filter{{Pattern: endless}}}, input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v; want %q", err, want)
		}
	}
}

func TestALongTableKeepsItsLayout(t *testing.T) {
	rows := "priority;url\n" + strings.Repeat("0,5;/a\n", 2500) + "0,8;/b\n"
	expect(t, []string{"/a 0.5", "/b 0.8"}, survey.Options{}, survey.List{Glob: file(t, rows)})
}

func TestAPageCannotSwellTheFeeds(t *testing.T) {
	var page strings.Builder
	fmt.Fprintf(&page, `<title>%s</title><meta name=description content="%[1]s">`, strings.Repeat("word ", 5000))
	for i := range 1500 {
		fmt.Fprintf(&page, `<meta name=author content=a%d><meta name=keywords content=k%[1]d><img src=%[1]d.png><link rel=alternate hreflang=fr href=%[1]d>`, i)
	}
	pages, _, err := take(t, survey.Options{}, survey.Folder{Path: folder(t, map[string]string{"a.html": page.String()})})
	if err != nil {
		t.Fatal(err)
	}
	c := pages[0].Content
	if got := fmt.Sprint(len(strings.Fields(c.Title)), len(strings.Fields(c.Summary)), len(c.Authors), len(c.Keywords), len(c.Images), len(c.Translations)); got != "399 399 100 100 1000 1000" {
		t.Errorf("sizes = %s", got)
	}
}
