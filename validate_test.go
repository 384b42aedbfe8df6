package sheaf_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

func mustValidate(tb testing.TB, doc string, opts ...sheaf.Option) *feed.Report {
	tb.Helper()
	report, err := sheaf.Validate(strings.NewReader(doc), opts...)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

var wantMarker = regexp.MustCompile(`(?m) (?:<!--|//) want: (.*?)(?: -->)?$`)

// faultyDocuments returns the files of testdata/validate by name.
func faultyDocuments(tb testing.TB) map[string]string {
	paths, err := filepath.Glob("testdata/validate/[a-z]*")
	if err != nil || len(paths) == 0 {
		tb.Fatal("no documents", err)
	}
	docs := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		docs[filepath.Base(path)] = string(data)
	}
	return docs
}

func TestValidateFindsWhatEachLineWants(t *testing.T) {
	for name, doc := range faultyDocuments(t) {
		t.Run(name, func(t *testing.T) {
			var want, got []string
			for i, line := range strings.Split(doc, "\n") {
				if m := wantMarker.FindStringSubmatch(line); m != nil {
					for finding := range strings.SplitSeq(m[1], ", ") {
						want = append(want, fmt.Sprintf("%02d %s", i+1, finding))
					}
				}
			}
			for _, f := range mustValidate(t, wantMarker.ReplaceAllString(doc, ""), sheaf.WithBase("https://example.org/a/"+name)).Findings {
				got = append(got, strings.TrimSpace(fmt.Sprintf("%02d %s %s", f.Line, f.Code, f.Element)))
				if f.Hint == "" || strings.Contains(f.Message, "%!") {
					t.Errorf("badly worded: %+v", f)
				}
			}
			slices.Sort(want)
			slices.Sort(got)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestValidateWholeDocuments(t *testing.T) {
	const list = `<opml version="2.0"><head/><body><outline text="é"/></body></opml>`
	const urlset = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`
	var full strings.Builder
	for i := range 50_001 {
		fmt.Fprintf(&full, "https://example.org/%d\n", i)
	}
	for _, tt := range []struct {
		name, doc, charset string
		want               feed.Code
	}{
		{"nothing wrong", list, "", ""},
		{"empty", " ", "", feed.UnknownFormat},
		{"a page", "<!DOCTYPE html><html>&nbsp;", "", feed.UnknownFormat},
		{"another root", "<book>&</book>", "", feed.UnknownFormat},
		{"other JSON", `{"a": 1}`, "", feed.UnknownFormat},
		{"broken JSON", `{"version": "https://jsonfeed.org/version/1.1", items}`, "", feed.BadJSON},
		{"cut short, and nothing is said to be missing", urlset + "<url><loc>https://exa", "", feed.Truncated},
		{"too deep", `<opml version="2.0"><head/><body>` + strings.Repeat(`<outline text="a">`, 300), "", feed.OverLimit},
		{"no character", strings.Replace(list, "é", "\uFFFE", 1), "", feed.ControlCharacter},
		{"mark against declaration", "\uFEFF" + `<?xml version="1.0" encoding="iso-8859-1"?>` + list, "", feed.WrongCharset},
		{"header against declaration", `<?xml version="1.0" encoding="iso-8859-1"?>` + list, "utf-8", feed.CharsetConflict},
		{"Windows-1252 declared as Latin-1", `<?xml version="1.0" encoding="iso-8859-1"?>` + strings.Replace(list, "é", "\x93", 1), "", feed.OddCharacter},
		{"a sitemap not in UTF-8", `<?xml version="1.0" encoding="koi8-r"?>` + urlset + "<url><loc>https://example.org/</loc></url></urlset>", "", feed.WrongCharset},
		{"a sitemap over its count", full.String(), "", feed.TooMany},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var got feed.Code
			for _, f := range mustValidate(t, tt.doc, sheaf.WithCharset(tt.charset)).Findings {
				got += f.Code
			}
			if got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestValidateFoldsRepeats(t *testing.T) {
	doc := `<opml version="2.0"><head/><body>` + strings.Repeat(`<outline text="A & B" isComment="no"/>`, 500) + `<outline/></body></opml>`
	report := mustValidate(t, doc, sheaf.WithLimits(feed.Limits{Repeats: 2}))
	var got []string
	for _, f := range report.Findings {
		got = append(got, fmt.Sprint(f.Code, "+", f.More))
	}
	want := []string{"bad-value+0", "bare-ampersand+0", "bad-value+498", "bare-ampersand+498", "missing-attribute+0"}
	if !slices.Equal(got, want) || report.Count(feed.Error) != 1001 {
		t.Errorf("got %v and %d errors, want %v and 1001", got, report.Count(feed.Error), want)
	}
}

func TestValidateListsFewFindingsForEndlessNames(t *testing.T) {
	var doc strings.Builder
	doc.WriteString(`<opml version="2.0"><head>`)
	for i := range 20_000 {
		fmt.Fprintf(&doc, "<e%d/>", i)
	}
	report := mustValidate(t, doc.String()+`</head><body><outline text="a"/></body></opml>`)
	if len(report.Findings) > 1100 || report.Count(feed.Error) != 20_000 {
		t.Errorf("%d findings stand for %d errors", len(report.Findings), report.Count(feed.Error))
	}
}

func TestValidateReturnsReadErrors(t *testing.T) {
	broken := errors.New("connection reset")
	report, err := sheaf.Validate(io.MultiReader(strings.NewReader(`<rss version="2.0"><channel><ttl>x</ttl>`), iotest.ErrReader(broken)))
	if !errors.Is(err, broken) || len(report.Findings) != 1 || report.Findings[0].Code != feed.BadNumber {
		t.Errorf("got %+v, %v", report, err)
	}
}

// TestValidateAgreesWithW3C runs the cases of the W3C Feed Validator.
func TestValidateAgreesWithW3C(t *testing.T) {
	dir := testenv.Shared(t, "suites/validate")
	expectations, err := os.ReadFile(filepath.Join(dir, "expect.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	local := func(name string) string { return name[strings.IndexByte(name, ':')+1:] }
	for line := range bytes.Lines(expectations) {
		var want struct {
			File, Element string
			Valid, Warns  bool
		}
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		doc, err := os.ReadFile(filepath.Join(dir, want.File))
		if err != nil {
			t.Fatal(err)
		}
		got := mustValidate(t, string(doc))
		named := slices.ContainsFunc(got.Findings, func(f feed.Finding) bool { return local(f.Element) == local(want.Element) })
		if got.Valid() != want.Valid || want.Warns && got.Count(feed.Warning) == 0 || want.Element != "" && !named {
			t.Errorf("want %+v, got %+v", want, got.Findings)
		}
	}
}

var updateManual = flag.Bool("update-manual", false, "rewrite the codes in docs/validate.md")

func TestManualListsEveryCode(t *testing.T) {
	const path, heading = "docs/validate.md", "\n### Errors\n"
	manual, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(manual), heading)
	var want strings.Builder
	want.WriteString(prose)
	literal := strings.NewReplacer("&", "&amp;", "<", "&lt;")
	for i, severity := range []feed.Severity{feed.Error, feed.Warning} {
		want.WriteString([]string{heading, "\n### Warnings\n"}[i] + "\n| code | meaning | usual remedy |\n| --- | --- | --- |\n")
		for _, r := range feed.Rules() {
			if r.Severity == severity {
				fmt.Fprintf(&want, "| `%s` | %s | %s |\n", r.Code, literal.Replace(r.Summary), literal.Replace(r.Hint))
			}
		}
	}
	if *updateManual {
		if err := os.WriteFile(path, []byte(want.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want.String(), string(manual)); diff != "" {
		t.Errorf("run go test -run Manual . -update-manual (-want +got):\n%s", diff)
	}
}

func ExampleValidate() {
	const doc = `<rss version="2.0"><channel>
<title>Harbour Notes</title>
<link>https://example.org/</link>
<description>Tides and ferries</description>
<pubDate>2025-03-04</pubDate>
</channel></rss>`
	report, err := sheaf.Validate(strings.NewReader(doc))
	if err != nil {
		fmt.Println(err)
	}
	fmt.Println(report.Format, report.Valid())
	for _, f := range report.Findings {
		fmt.Printf("%d:%d: %s: %s\n", f.Line, f.Column, f.Severity, f.Message)
	}
	// Output:
	// rss-2.0 false
	// 1:20: warning: <channel> has no link to the feed itself
	// 5:1: error: <pubDate> is "2025-03-04", which is not an RFC 822 date
}

func TestDoctypeSyntax(t *testing.T) {
	const body = `<rss version="2.0"><channel><title>t</title><link>https://example.org/</link><description>d</description></channel></rss>`
	for doctype, valid := range map[string]bool{
		`<!DOCTYPE rss>`:                 true,
		`<!DOCTYPE rss SYSTEM 'a.dtd' >`: true,
		`<!DOCTYPE rss[<!ENTITY % p PUBLIC "-//A//EN" "b"> %p; <!-- c --><?d e?><!ENTITY é "&#233;<b>'">]>`:                true,
		`<!DOCTYPE rss [<!ELEMENT a (b, (c | d)*, e?)+><!ELEMENT b (#PCDATA | c)*><!ELEMENT c EMPTY>] >`:                   true,
		`<!DOCTYPE rss [<!ATTLIST a b CDATA #IMPLIED c (x|y) "x"><!NOTATION n PUBLIC "n"><!ENTITY e SYSTEM "e" NDATA n>]>`: true,
		`<!doctype rss>`:                           false,
		`<!DOCTYPE>`:                               false,
		`<!DOCTYPE rss><!DOCTYPE rss>`:             false,
		`<!DOCTYPE rss PUBLIC "-//A//EN">`:         false,
		`<!DOCTYPE rss PUBLIC "{" "a">`:            false,
		`<!DOCTYPE rss "a.dtd">`:                   false,
		`<!DOCTYPE rss SYSTEM “a.dtd”>`:            false,
		`<!DOCTYPE rss [<!ENTITY a b>]>`:           false,
		`<!DOCTYPE rss [<!ENTITY a "B&B">]>`:       false,
		`<!DOCTYPE rss [<!ELEMENT a (b, c | d)>]>`: false,
		`<!DOCTYPE rss [<!ATTLIST a b CDATA>]>`:    false,
		`<!DOCTYPE rss [words]>`:                   false,
		`<!DOCTYPE rss [] more>`:                   false,
		`<!DOCTYPE rss [<!ENTITY a "b">`:           false,
	} {
		if report := mustValidate(t, doctype+body); report.Valid() != valid || report.Format != feed.RSS20 {
			t.Errorf("%s: %q with %+v; want valid = %v", doctype, report.Format, report.Findings, valid)
		}
	}
}

func TestEmbeddedHTML(t *testing.T) {
	for html, want := range map[string]string{
		`<ul><li>a<li><P>b<br></UL><svg><path/></svg> B&B &eacute; &#233; <a href="https://example.org/?a&b=1">c</a>`: "",
		"<p>a</div>":      `"</div>", which closes nothing`,
		"a</br>":          `"</br>", which closes nothing`,
		"<p><b>a":         `"<b>", which is not closed`,
		"<b><i>a</b></i>": `"<i>", which is not closed`,
		"</b><script>":    "<script>",
		"&eacute;&ecute;": `"&ecute;", which is no reference`,
		"&#x;":            `"&#x;", which is no reference`,
		"&#55357;":        "no character",
		"it&#146;s":       "control character",
	} {
		var got string
		for _, f := range mustValidate(t, inItem("<description><![CDATA["+html+"]]></description>")).Findings {
			if f.Element == "description" {
				got = f.Message
			}
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", html, got, want)
		}
	}
}
