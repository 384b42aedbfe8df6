package survey_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

// fuzzInput checks that whatever a file holds, only addresses on the site come of it.
func fuzzInput(f *testing.F, input func(file string) survey.Input, seeds ...string) {
	for i, seed := range seeds {
		f.Add(seed, i%2 == 0, i%3 == 0)
	}
	file := filepath.Join(f.TempDir(), "input")
	f.Fuzz(func(t *testing.T, text string, verbatim, keepQueries bool) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		pages, _, _ := take(t, survey.Options{Verbatim: verbatim, KeepQueries: keepQueries}, input(file))
		for _, p := range pages {
			_, err := url.Parse(p.URL)
			if err != nil || !base.Holds(p.URL) || strings.ContainsFunc(p.URL, func(r rune) bool { return r <= ' ' || r > '~' }) {
				t.Errorf("%q is listed: %v", p.URL, err)
			}
			path, _, _ := strings.Cut(base.Relative(p.URL), "?")
			if _, isLog := input(file).(survey.Log); isLog && strings.Contains("/"+path, "/.") {
				t.Errorf("the hidden %q is listed", p.URL)
			}
		}
	})
}

func FuzzLog(f *testing.F) {
	fuzzInput(f, func(file string) survey.Input { return survey.Log{Glob: file} },
		`192.0.2.1 - - [18/Mar/2024:10:00:00 +0000] "GET /caf\xc3\xa9;jsessionid=1?a=b&cfid=2 HTTP/1.1" 200 5 "-" "Browser [en]"`,
		`example.org:443 [2001:db8::1] - - [18/Mar/2024:10:00:00 +0000] "GET https://example.org/a/../.git/%2e HTTP/2" 200 5`,
		"#Fields: date cs-host cs-method cs-uri-stem cs-uri-query cs-username sc-status\n2024-03-18 example.org GET /a.aspx id=7 - 200\n",
	)
}

func FuzzList(f *testing.F) {
	fuzzInput(f, func(file string) survey.Input { return survey.List{Glob: file} },
		"https://example.org/a b lastmod=2024-03-18 priority=0.5 # note\n/c 0.8 weekly",
		"sep=;\nloc;lastmod;priority\n\"https://example.org/a;b\";18.03.2024;50%\n",
	)
}
