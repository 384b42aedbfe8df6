package survey_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/pattern"
	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

const base survey.Base = "https://example.org/"

// A witness keeps the warnings.
type witness struct {
	survey.Silent
	warnings []string
}

func (w *witness) Warn(message string) { w.warnings = append(w.warnings, message) }

// folder writes files into a new folder.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func file(t *testing.T, text string) string {
	return filepath.Join(folder(t, map[string]string{"input": text}), "input")
}

func take(t *testing.T, opts survey.Options, inputs ...survey.Input) ([]*survey.Page, []string, error) {
	if opts.Inputs = inputs; opts.Base == "" {
		opts.Base = base
	}
	var w witness
	s, err := survey.Take(t.Context(), opts, &w)
	if err == nil {
		err = s.Read(t.Context())
	}
	if err != nil {
		return nil, w.warnings, err
	}
	return s.Pages(), w.warnings, nil
}

// expect checks the pages, each as its path and its stated fields.
func expect(t *testing.T, want []string, opts survey.Options, inputs ...survey.Input) (warnings []string) {
	t.Helper()
	pages, warnings, err := take(t, opts, inputs...)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range pages {
		line := "/" + strings.SplitN(p.URL, "/", 4)[3]
		if !p.LastMod.IsZero() {
			line += " " + p.LastMod.Format(time.DateOnly)
		}
		if line = strings.TrimSpace(line + " " + p.ChangeFreq); p.Priority != nil {
			line += fmt.Sprint(" ", *p.Priority)
		}
		got = append(got, line)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("pages (-want +got):\n%s", diff)
	}
	return warnings
}

func TestAddresses(t *testing.T) {
	for ref, want := range map[string]string{
		"HTTPS://Example.ORG:443":      "https://example.org/",
		"a b/été.html#top":             "https://example.org/a%20b/%C3%A9t%C3%A9.html",
		"/100%/50%25?q=a b&r=[1]":      "https://example.org/100%25/50%25?q=a%20b&r=%5B1%5D",
		"https://example.org/a/../b":   "https://example.org/b",
		"https://example.org//a":       "https://example.org//a",
		"https://example.org?p=1":      "https://example.org/?p=1",
		"https://example.org.example/": "",
		"https://me:pw@example.org/":   "",
		"http://example.org/":          "",
		"mailto:desk@example.org":      "",
	} {
		if got, onSite := base.Resolve(ref); onSite != (want != "") || onSite && got != want {
			t.Errorf("Resolve(%q) = %q, %t; want %q", ref, got, onSite, want)
		}
	}
	for typed, want := range map[string]survey.Base{
		"example.org":                         "https://example.org/",
		"https://Bücher.example/mon blog":     "https://xn--bcher-kva.example/mon%20blog/",
		"http://example.org:8080/index.html ": "http://example.org:8080/",
		"https://me:pw@example.org/":          "",
		"ftp://example.org/":                  "",
	} {
		if got, err := survey.ParseBase(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("ParseBase(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestFolderKeepsPrivateFilesPrivate(t *testing.T) {
	files := map[string]string{
		"robots.txt":          "User-agent: *\nDisallow: /staff/\n\nUser-agent: sheaf\nDisallow: /not-for-sheaf",
		"noindex.html":        `<meta name="ROBOTS" content="NOINDEX, follow">`,
		"print.html":          `<link rel="canonical" href="/old-times.html">`,
		"syndicated.html":     `<link rel="canonical" href="https://example.net/original">`,
		"pretty.html":         `<link rel="canonical" href="/pretty">`,
		"moved.html":          `<meta http-equiv="refresh" content="0; url=/">`,
		"unbuilt.html":        "---\nlayout: post\n---\n",
		"notepad.html":        "\ufeff\r\n--- \r\nlayout: post\r\n---\r\n",
		"office/.htaccess":    "\ufeffDeny from all\rAllow from 192.0.2.1\r",
		"office/index.html":   "",
		".htaccess":           "<Limit GET POST>\ndeny from all\nallow from all\n</Limit>\n<Limit PUT>\nrequire user desk\n</Limit>\n",
		"members/.htaccess":   "AuthType Basic\nRequire  valid-user\n",
		"guides/.htaccess":    "<Files secret.txt>\nRequire all denied\n</Files>\n",
		"Q&A, été #1 5%.html": "",
	}
	for name := range strings.SplitSeq("index.html|old-times.html|report.PDF|guides/backup/index.htm|"+
		".env|.git/index.html|.draft.html|index.html~|index.html.bak|index.old.html|#index.html#|index - Copy (2).html|Copy of index.html|~$plan.docx|"+
		"backup/index.html|site.bak/index.html|node_modules/a/index.html|_drafts/a.html|notes.md|notes.txt|config.php|dump.sql|site.zip|style.css|click.mp3|"+
		"404.html|staff/index.html|not-for-sheaf.html|members/index.html", "|") {
		files[name] = ""
	}
	dir := folder(t, files)
	for link, target := range map[string]string{"outside.html": file(t, ""), "inside.html": "index.html", "hidden.html": ".draft.html", "loop": ".", "broken.html": "none"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	// No other input brings back what the pages or robots.txt withhold.
	list := survey.List{Glob: file(t, "/noindex.html\n/staff/\n/print.html\n/index.html\n/Q%26A,%20%c3%a9t%c3%a9%20%231%205%25.html\n")}
	expect(t, []string{"/", "/Q&A,%20%C3%A9t%C3%A9%20%231%205%25.html", "/guides/backup/", "/inside.html", "/old-times.html", "/pretty", "/report.PDF"},
		survey.Options{}, survey.Folder{Path: dir}, list)
}

func TestVerbatimKeepsSecrets(t *testing.T) {
	files := map[string]string{"members/.htaccess": "Require valid-user"}
	for name := range strings.FieldsSeq("a.html a.old.html a.html~ notes.md dump.sql .env .git/x.html .well-known/a.txt backup/a.html members/a.html") {
		files[name] = ""
	}
	var log strings.Builder
	for _, target := range []string{"/.svn/entries", "/b.html.bak?x=1", "/find?PHPSESSID=1&q=.a"} {
		fmt.Fprintf(&log, "192.0.2.1 - - [18/Mar/2024:10:00:00 +0000] \"GET %s HTTP/1.1\" 200 5\n", target)
	}
	inputs := []survey.Input{survey.Address{Ref: "/.named"}, survey.Folder{Path: folder(t, files)}, survey.Log{Glob: file(t, log.String())}}
	public := []string{"/", "/.named", "/a.html", "/find?q=.a", "/notes.md"}
	for passed, also := range map[string][]string{
		"none": nil, ".*": nil, `\.html$`: nil,
		`\.sql$`: {"/dump.sql"}, `/\.well-known/`: {"/.well-known/", "/.well-known/a.txt"}, "/backup/a": {"/backup/a.html"},
	} {
		var want []string
		for _, path := range slices.Sorted(slices.Values(slices.Concat(public, also))) {
			want = append(want, path+" 0.5")
		}
		expect(t, want, survey.Options{Verbatim: true, Filters: []survey.Filter{{Pattern: regexp2.MustCompile(passed), Pass: true}}}, inputs...)
	}
}

func TestContent(t *testing.T) {
	page := func(footer, text string) *survey.Content {
		pages, _, err := take(t, survey.Options{}, survey.Folder{Path: folder(t, map[string]string{
			"de.html": `<meta name=robots content=noindex>`,
			"a.html": `<title>Tea</title><meta name=author content="Tea Desk <desk@example.org>"><link rel=stylesheet href="s.css?` + footer + `">` +
				`<link rel=alternate hreflang=fr href=fr.html><link rel=alternate hreflang=de href=de.html>` +
				`<main><h1>Tea</h1><p>By desk@example.org ` + text + `</p><img src="é.png?` + footer + `"></main><footer>` + footer + `</footer>`,
		})})
		if err != nil || len(pages) != 1 {
			t.Fatal(pages, err)
		}
		return pages[0].Content
	}
	c := page("1", "on leaves")
	if got := fmt.Sprint(c.Summary, c.Authors, c.Images, len(c.Translations)); got != "By on leaves[Tea Desk] [https://example.org/%C3%A9.png?1] 1" {
		t.Errorf("content = %s", got)
	}
	if page("2", "on  leaves").Digest != c.Digest {
		t.Error("a new build stamp changes the digest")
	}
	if page("1", "on pots").Digest == c.Digest {
		t.Error("new text leaves the digest")
	}
}

func TestListsAsPeopleSaveThem(t *testing.T) {
	want := []string{"/", "/a,b;c?x=1&y=2 2024-03-18 weekly 0.5", "/caf%C3%A9%20noir.html 0.8"}
	clean := "# pages\nhttps://example.org/\n\nhttps://example.org/a,b;c?x=1&y=2 lastmod=2024-03-18 changefreq=weekly priority=0.5\nhttps://example.org/café noir.html priority=0.8\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":         clean,
		"gzip":          gzipped(clean),
		"Notepad":       "\ufeff" + strings.ReplaceAll(strings.TrimSpace(clean), "\n", " \r\n"),
		"PowerShell":    utf16,
		"old Mac":       strings.ReplaceAll(clean, "\n", "\r"),
		"one column":    "URL\n\"" + strings.ReplaceAll(strings.TrimSpace(clean), "\n", "\"\n\"") + "\"\n",
		"named cells":   "https://example.org/\t\t\t\n/a,b;c?x=1&y=2\tlastmod=2024-03-18\tchangefreq=Weekly\tpriority=0.5\nexample.org/café noir.html\tpriority=0.8\t\t\n",
		"CSV":           "Our pages,,,\n,,,\nNotes,Priority,URL,Last modified,changefreq\nhome,,https://example.org/,,\n,50%,\"https://example.org/a,b;c?x=1&y=2\",3/18/2024,weekly\n,0.8,café noir.html,,\n",
		"European CSV":  "sep=;\nloc;lastmod;changefreq;priority\nhttps://example.org/;;;\n\"https://example.org/a,b;c?x=1&y=2\";18.03.2024;weekly;0,5\nhttps://example.org/café noir.html;;;0,8\n;;;\n",
		"serial dates":  "url\tlastmod\tchangefreq\tpriority\n/\n/a,b;c?x=1&y=2\t45369\tweekly\t0.5\n/café noir.html\t\t\t0.8\n",
		"no header":     "https://example.org/,,,\n\"https://example.org/a,b;c?x=1&y=2\",2024-03-18 10:00,weekly,0.5\nhttps://example.org/café noir.html,,,0.8\n",
		"unnamed words": "https://example.org\nhttps://example.org/a,b;c?x=1&y=2  2024-03-18  weekly  0.5\nhttps://example.org/café noir.html 0.8 # the menu\n",
	} {
		t.Run(name, func(t *testing.T) {
			if warnings := expect(t, want, survey.Options{}, survey.List{Glob: file(t, text)}); warnings != nil {
				t.Error(warnings)
			}
		})
	}
	t.Run("Windows-1252", func(t *testing.T) {
		list := survey.List{Glob: file(t, strings.ReplaceAll(clean, "é", "\xe9"))}
		if _, _, err := take(t, survey.Options{}, list); err == nil || !strings.Contains(err.Error(), "input: line 5: the address is not in UTF-8") {
			t.Errorf("error = %v", err)
		}
		list.Charset = "windows-1252"
		expect(t, want, survey.Options{}, list)
	})
	t.Run("a row of totals", func(t *testing.T) {
		expect(t, []string{"/a"}, survey.Options{}, survey.List{Glob: file(t, "url,visits\n/a,3\nTotal,3\n")})
	})
	t.Run("bad fields", func(t *testing.T) {
		warnings := expect(t, []string{"/a"}, survey.Options{}, survey.List{Glob: file(t, "/a lastmod=01/02/2024 priority=NaN colour=red\nwords\nhttps://example.net/\n")})
		if got := strings.Join(warnings, "\n"); !regexp.MustCompile(`(?s):1: lastmod "01/02/2024".*either way.*:1: priority.*:1: colour.*:2: "words".*:3: .* is not under`).MatchString(got) {
			t.Error(got)
		}
	})
}

func gzipped(text string) string {
	var buf bytes.Buffer
	z := gzip.NewWriter(&buf)
	_, _ = z.Write([]byte(text))
	_ = z.Close()
	return buf.String()
}

func TestLogs(t *testing.T) {
	var apache strings.Builder
	for _, request := range []string{
		`"GET / HTTP/1.1" 200 5`, `"GET /index.html HTTP/1.0" 200 5`, `"GET /a?PHPSESSID=1&cfid=2&token=secret&utm_source=x HTTP/2" 200 5 "-" "Browser [en]"`,
		`"GET /caf\xc3\xa9;jsessionid=1 HTTP/1.1" 200 5`, `"HEAD /head HTTP/1.1" 200 0`, `"POST /form HTTP/1.1" 200 5`, `"GET /gone HTTP/1.1" 404 200`,
		`"GET /moved HTTP/1.1" 301 5`, `"-" 408 0 "GET /forged HTTP/1.1" 200 5`, `"GET /a" 404 0 "x HTTP/1.1" 200`, `"GET /.git/config HTTP/1.1" 200 5`,
		`"GET /s.css HTTP/1.1" 200 5`, `"GET /wp-admin/edit.php HTTP/1.1" 200 5`, `"GET http://example.net/ HTTP/1.1" 200 5`,
	} {
		apache.WriteString("2001:db8::1 - - [18/Mar/2024:10:00:00 +0000] " + request + "\r\n")
	}
	apache.WriteString(`192.0.2.1 - editor [18/Mar/2024:10:00:00 +0000] "GET /members HTTP/1.1" 200 5
intranet.example.org:443 192.0.2.1 - - [18/Mar/2024:10:00:00 +0000] "GET /payroll HTTP/1.1" 200 5
www.example.org:443 192.0.2.1 - - [18/Mar/2024:10:00:00 +0000] "GET /vhost HTTP/1.1" 200 5
"192.0.2.1 - - [18/Mar/2024:10:00:00 +0000] ""GET /spreadsheet HTTP/1.1"" 200 5"`)
	dir := folder(t, map[string]string{
		"access.log":   apache.String(),
		"access.log.1": "",
		"access.log.2.gz": gzipped("#Software: IIS\n#Fields: date cs-method cs-uri-stem cs-uri-query cs-username sc-status\n" +
			"2024-03-18 GET /iis.aspx id=7 - 200\n2024-03-18 GET /failed - - 500\n2024-03-18 GET /mine - editor 200\n" +
			"#Fields: sc-status cs-uri\n200 /restarted\n"),
	})
	logs := survey.Log{Glob: filepath.Join(dir, "access.log*")}
	expect(t, []string{"/", "/a", "/caf%c3%a9", "/iis.aspx", "/restarted", "/spreadsheet", "/vhost"}, survey.Options{}, logs)
	expect(t, []string{"/", "/a?token=secret", "/caf%c3%a9", "/iis.aspx?id=7", "/restarted", "/spreadsheet", "/vhost"}, survey.Options{KeepQueries: true}, logs)

	for glob, want := range map[string]string{file(t, "not a log\n"): "no line is in", filepath.Join(dir, "none*"): "does not exist", dir: "is a directory"} {
		if _, _, err := take(t, survey.Options{}, survey.Log{Glob: glob}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v; want %q", glob, err, want)
		}
	}
}

func TestCrawl(t *testing.T) {
	var mu sync.Mutex
	asked := map[string]int{}
	pages := map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /staff",
		"/": `<a href=a#top></a><a href="a;jsessionid=1?PHPSESSID=2"></a><a href=/old></a><a href=/staff></a><a href=/hidden></a><a href=/header></a><a href=/none></a><a href=/down></a>` +
			`<a href=/paid rel=nofollow></a><a href=/skip></a><a href=/s.png></a><a href=/r.pdf></a><a href=/admin/></a><a href="mailto:desk@example.org"></a>` +
			`<a href="/list?page=2&utm_source=x"></a><a href="/a?sort=up"></a><a href="/calendar?day=1"></a>`,
		"/a": "<p>A", "/new": "<p>New", "/header": "<p>Header", "/r.pdf": "%PDF-1.4", "/deep": "<p>Deep", "/deeper": "<p>Deeper", "/orphan": "<p>Orphan",
		"/hidden":      `<meta name=robots content=noindex><a href=/></a>`,
		"/list?page=2": `<a href=/deep>2</a><a href="?page=3"></a>`, "/list?page=3": `<a href=/deeper>3</a>`, "/a?sort=up": "<p>A",
		"/calendar?day=1": `<a href="?day=2">1</a>`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		asked[r.RequestURI]++
		switch text, ok := pages[r.RequestURI]; {
		case r.RequestURI == "/old":
			http.Redirect(w, r, "/new", http.StatusMovedPermanently)
		case r.RequestURI == "/down":
			w.WriteHeader(http.StatusBadGateway)
		case !ok:
			http.NotFound(w, r)
		default:
			if r.RequestURI == "/header" {
				w.Header().Set("X-Robots-Tag", "noindex")
			}
			if text[0] == '<' {
				w.Header().Set("Content-Type", "text/html")
			}
			_, _ = w.Write([]byte(text))
		}
	}))
	defer server.Close()
	crawl := survey.Crawl{Client: fetch.New(fetch.Options{Unguarded: true, PageInterval: time.Nanosecond}), MaxPages: 100}
	opts := survey.Options{
		Base: survey.Base(server.URL + "/"), Listed: func(string) bool { return false },
		Patterns: pattern.Set{Exclude: []*regexp.Regexp{regexp.MustCompile("/skip")}},
	}
	expect(t, []string{"/", "/a", "/calendar?day=1", "/deep", "/deeper", "/list?page=2", "/list?page=3", "/new", "/orphan", "/r.pdf"},
		opts, survey.List{Glob: file(t, "/orphan\n/vanished\n")}, crawl)
	want := map[string]int{"/old": 1, "/none": 1, "/vanished": 1, "/down": 2}
	for _, address := range slices.Collect(maps.Keys(pages)) {
		want[address] = 1
	}
	if diff := cmp.Diff(want, asked); diff != "" {
		t.Errorf("requests (-want +got):\n%s", diff)
	}

	crawl.MaxPages = 3
	if _, _, err := take(t, opts, crawl); err == nil || !strings.Contains(err.Error(), "--max-pages") {
		t.Errorf("past the limit: %v", err)
	}
	crawl.MaxPages, opts.Listed = 100, func(string) bool { return true }
	if _, _, err := take(t, opts, crawl); fetch.Status(err) != http.StatusBadGateway {
		t.Errorf("with a listed page down: %v", err)
	}
}

func TestSitemapOnTheWeb(t *testing.T) {
	local := file(t, "https://example.org/local\n")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if member := r.FormValue("member"); member != "" {
			_, _ = fmt.Fprintf(w, "<sitemapindex><sitemap><loc>%s</loc></sitemap></sitemapindex>", member)
		} else {
			_, _ = fmt.Fprint(w, "<urlset><url><loc>https://example.org/a</loc><priority>7</priority></url></urlset>")
		}
	}))
	defer server.Close()
	index := func(member string) survey.Input {
		return survey.Sitemap{Source: server.URL + "/?member=" + member, Client: fetch.New(fetch.Options{Unguarded: true})}
	}
	expect(t, []string{"/a"}, survey.Options{}, index(server.URL))
	if pages, _, err := take(t, survey.Options{}, index(local)); err == nil {
		t.Errorf("an index on the web had a local file read: %v", pages)
	}
}

func TestEpisodes(t *testing.T) {
	frame := func(name, text string) string {
		return name + "\x00\x00\x00" + string(rune(len(text)+1)) + "\x00\x00\x03" + text
	}
	frames := frame("TIT2", "Première") + frame("TALB", "Tea Time") + frame("TRCK", "3/9") + frame("TDRC", "2024-03-18") + strings.Repeat("\x00", 16)
	pages, _, err := take(t, survey.Options{}, survey.Folder{Path: folder(t, map[string]string{
		"a.mp3":                 "ID3\x04\x00\x00\x00\x00\x00" + string(rune(len(frames))) + frames,
		"b 2024-04-01 talk.m4a": "ID3\x04 and then nonsense",
	})})
	var got []string
	for _, p := range pages {
		c := p.Content
		got = append(got, fmt.Sprint(c.Title, "|", c.SiteName, "|", c.Track, "|", c.Published.Format(time.DateOnly), "|", c.MediaType))
	}
	if want := []string{"Première|Tea Time|3|2024-03-18|audio/mpeg", "||0|2024-04-01|audio/x-m4a"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("episodes = %q, %v; want %q", got, err, want)
	}
}
