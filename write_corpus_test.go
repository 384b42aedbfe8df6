package sheaf_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

// sharedDocuments reads the shared files that match the patterns, by their names.
func sharedDocuments(t *testing.T, patterns ...string) map[string]*feed.Feed {
	t.Helper()
	docs := map[string]*feed.Feed{}
	for _, pattern := range patterns {
		paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, filepath.Dir(pattern)), filepath.Base(pattern)))
		if err != nil || len(paths) == 0 {
			t.Fatalf("%s: %d files, %v", pattern, len(paths), err)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if f, err := sheaf.Parse(bytes.NewReader(data)); err == nil {
				docs[filepath.Base(path)] = f
			}
		}
	}
	return docs
}

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// written returns no data for a format that requires an entry, and can hold none of f.
func written(t fataler, format feed.Format, f *feed.Feed) []byte {
	t.Helper()
	var out bytes.Buffer
	_, err := sheaf.Write(&out, format, f.Events())
	if err != nil && (!errors.Is(err, feed.ErrNoEntries) || out.Len() > 0) {
		t.Fatalf("Write(%s): %v", format, err)
	}
	return out.Bytes()
}

// rewritten returns f as it reads back from a format, which must need no repair.
func rewritten(t fataler, format feed.Format, f *feed.Feed) *feed.Feed {
	t.Helper()
	data := written(t, format, f)
	if len(data) == 0 {
		return new(feed.Feed)
	}
	back, err := sheaf.Parse(bytes.NewReader(data))
	if err != nil {
		t.Fatalf("reading %s back: %v\n%s", format, err, data)
	}
	if len(back.Problems) > 0 {
		t.Fatalf("reading %s back: %+v\n%.4000s", format, *back.Problems[0], data)
	}
	return back
}

// An essence is what every feed format must keep of an entry.
type essence struct {
	Title, Link, Content string
	Published, Updated   time.Time
	Enclosures           []feed.Enclosure
}

// essenceOf takes from e the fields that the original has: a format may have to derive the others.
func essenceOf(e, original *feed.Entry) essence {
	s := essence{Title: e.Title, Link: e.Link, Content: cmp.Or(e.Content, e.Summary)}
	if !original.Published.IsZero() {
		s.Published = e.Published
	}
	if !original.Updated.IsZero() {
		s.Updated = e.Updated
	}
	for i, file := range e.Enclosures {
		if i < len(original.Enclosures) && original.Enclosures[i].Type == "" {
			file.Type = ""
		}
		s.Enclosures = append(s.Enclosures, file)
	}
	return s
}

func TestCorpusFeedsReadBackTheSame(t *testing.T) {
	for name, f := range sharedDocuments(t, "corpus/feeds/*") {
		for _, format := range []feed.Format{feed.RSS20, feed.Atom10, feed.JSONFeed11} {
			back := rewritten(t, format, f)
			if back.Title != f.Title || len(back.Entries) != len(f.Entries) {
				t.Errorf("%s as %s: %q with %d entries; want %q with %d", name, format, back.Title, len(back.Entries), f.Title, len(f.Entries))
				continue
			}
			for i, e := range f.Entries {
				if diff := gocmp.Diff(essenceOf(e, e), essenceOf(back.Entries[i], e)); diff != "" {
					t.Errorf("%s as %s, entry %d (-want +got):\n%s", name, format, i, diff)
					break
				}
			}
		}
	}
}

func TestCorpusListsAndCataloguesReadBackWhole(t *testing.T) {
	for name, f := range sharedDocuments(t, "corpus/sitemaps/*", "corpus/opml/*", "cases/catalogs/*.xml") {
		// The one's schedules have no spelling in 0.5, and the other's videos lack what they require.
		if name == "ocs-0.4.xml" || name == "advertools-video_sitemap.xml" {
			continue
		}
		if diff := gocmp.Diff(f.Entries, rewritten(t, f.Format, f).Entries); diff != "" {
			t.Errorf("%s (-want +got):\n%.2000s", name, diff)
		}
	}
}

func TestXmllintAcceptsTheCorpusInEveryFormat(t *testing.T) {
	xmllint, schemas := testenv.Program(t, "xmllint"), testenv.Shared(t, "specs/schemas")
	docs := sharedDocuments(t, "corpus/feeds/*", "corpus/opml/*", "cases/catalogs/*.xml")
	against := map[feed.Format][]string{
		feed.Atom10:       {"--relaxng", filepath.Join(schemas, "atom.rng")},
		feed.RSS091:       {"--dtdvalid", filepath.Join(schemas, "rss-0.91.dtd")},
		feed.Sitemap:      {"--schema", filepath.Join(schemas, "sitemap.xsd")},
		feed.SitemapIndex: {"--schema", filepath.Join(schemas, "siteindex.xsd")},
		feed.RSS10:        nil, feed.RSS20: nil, feed.OPML: nil, feed.OCS: nil, feed.ScrutariData: nil,
	}
	for format, flags := range against {
		dir, args := t.TempDir(), append([]string{"--nonet", "--noout", "--quiet"}, flags...)
		for name, f := range docs {
			data := written(t, format, f)
			if len(data) == 0 {
				continue
			}
			args = append(args, filepath.Join(dir, name))
			if err := os.WriteFile(args[len(args)-1], data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if out, err := exec.Command(xmllint, args...).CombinedOutput(); err != nil || bytes.Contains(out, []byte("namespace error")) {
			t.Errorf("%s: %v\n%.3000s", format, err, out)
		}
	}
}

// firstError returns the first error that the validator finds in what Write
// makes of f, or "".
func firstError(t fataler, format feed.Format, f *feed.Feed) string {
	t.Helper()
	data := written(t, format, f)
	if len(data) == 0 {
		return ""
	}
	report, err := sheaf.Validate(bytes.NewReader(data))
	if err != nil {
		t.Fatalf("Validate: %v", err)
	}
	for _, finding := range report.Findings {
		if finding.Severity == feed.Error {
			return fmt.Sprintf("%s: %s: %.200s", finding.Code, finding.Message, bytes.TrimSpace(bytes.Split(data, []byte("\n"))[max(finding.Line-1, 0)]))
		}
	}
	return ""
}

func TestAllThatIsWrittenValidates(t *testing.T) {
	docs := sharedDocuments(t, "corpus/feeds/*", "corpus/sitemaps/*", "corpus/opml/*", "cases/catalogs/*", "cases/reports/*", "cases/typed/*")
	for _, format := range sheaf.Formats() {
		t.Run(string(format), func(t *testing.T) {
			t.Parallel()
			for name, f := range docs {
				if fault := firstError(t, format, f); fault != "" {
					t.Errorf("%s: %s", name, fault)
				}
			}
		})
	}
}
