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
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
)

var updateRead = flag.Bool("update-read", false, "rewrite the expected files of testdata/read")

// readSamples returns the documents of testdata/read by their paths.
func readSamples(tb testing.TB) map[string][]byte {
	tb.Helper()
	paths, err := filepath.Glob("testdata/read/*")
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no samples: %v", err)
	}
	samples := map[string][]byte{}
	for _, path := range paths {
		if !strings.HasSuffix(path, ".want.json") {
			if samples[path], err = os.ReadFile(path); err != nil {
				tb.Fatal(err)
			}
		}
	}
	return samples
}

// TestSamples compares each document with the .want.json file beside it.
func TestSamples(t *testing.T) {
	for path, data := range readSamples(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			f, err := sheaf.Parse(bytes.NewReader(data), sheaf.WithBase("https://example.org/news/feed"))
			if err != nil {
				t.Fatal(err)
			}
			var got bytes.Buffer
			enc := json.NewEncoder(&got)
			enc.SetEscapeHTML(false)
			enc.SetIndent("", " ")
			if err := enc.Encode(f); err != nil {
				t.Fatal(err)
			}
			wantPath := strings.TrimSuffix(path, filepath.Ext(path)) + ".want.json"
			if *updateRead {
				if err := os.WriteFile(wantPath, got.Bytes(), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(wantPath)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(string(want), got.String()); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

// trace spells a document's events, one word each.
func trace(r io.Reader, opts ...sheaf.Option) string {
	var words []string
	for ev, err := range sheaf.Events(r, opts...) {
		switch ev := ev.(type) {
		case *feed.Head:
			words = append(words, fmt.Sprintf("head(%s,%d)", ev.Title, ev.TTL))
		case *feed.Entry:
			words = append(words, fmt.Sprintf("entry(%s)", ev.Title))
		case *feed.Problem:
			words = append(words, fmt.Sprintf("%s@%d:%d", ev.Code, ev.Line, ev.Column))
		default:
			words = append(words, fmt.Sprintf("error(%v)", err))
		}
	}
	return strings.Join(words, " ")
}

func TestEventOrder(t *testing.T) {
	const item = "<item><title>a</title></item>"
	for _, tt := range []struct{ name, in, want string }{
		{"no entries", `<rss><channel><title>T</title></channel></rss>`, "head(T,0)"},
		{"one head", `<rss><channel><title>T</title>` + item + item + `</channel></rss>`, "head(T,0) entry(a) entry(a)"},
		{"late metadata ends the stream", `<rss><channel><title>T</title>` + item + `<ttl>5</ttl>` + item + "</channel></rss>\n!",
			"head(T,0) entry(a) entry(a) junk-after-root@2:1 head(T,5)"},
		{"late metadata in JSON", `{"items":[{"title":"a"}],"title":"T"}`, "head(,0) entry(a) head(T,0)"},
		{"an Atom entry alone", `<entry xmlns="http://www.w3.org/2005/Atom"><title>a</title></entry>`, "head(,0) entry(a)"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := trace(strings.NewReader(tt.in)); got != tt.want {
				t.Errorf("got  %s\nwant %s", got, tt.want)
			}
		})
	}
}

func TestReadErrorIsLast(t *testing.T) {
	r := io.MultiReader(strings.NewReader("<rss><channel><item><title>a</title></item><item><title>b"), iotest.ErrReader(errors.New("reset")))
	if got, want := trace(r), "head(,0) entry(a) error(reset)"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// forbidden fails the test when it is read.
type forbidden struct{ t *testing.T }

func (f forbidden) Read([]byte) (int, error) {
	f.t.Error("read past the entry at which the loop was left")
	return 0, io.EOF
}

func TestEntryArrivesBeforeMoreIsRead(t *testing.T) {
	for _, start := range []string{`<rss><channel><item><title>a</title></item>`, `{"items":[{"title":"a"}`} {
		var title string
		for ev, err := range sheaf.Events(io.MultiReader(strings.NewReader(start), forbidden{t})) {
			if err != nil {
				t.Fatal(err)
			}
			if e, ok := ev.(*feed.Entry); ok {
				title = e.Title
				break
			}
		}
		if title != "a" {
			t.Errorf("%s: no entry", start)
		}
	}
}

func TestCallerOwnsTheFirstHead(t *testing.T) {
	const doc = `<rss xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><category>a</category><dc:relation>a</dc:relation>
		<item/><category>b</category><dc:relation>b</dc:relation></channel></rss>`
	var heads []*feed.Head
	for ev, err := range sheaf.Events(strings.NewReader(doc)) {
		if err != nil {
			t.Fatal(err)
		}
		if h, ok := ev.(*feed.Head); ok {
			if heads = append(heads, h); len(heads) == 1 {
				h.Categories[0].Term, h.DublinCore.Relations[0] = "mine", "mine"
			}
		}
	}
	got := fmt.Sprint(heads[0].DublinCore.Relations, heads[1].DublinCore.Relations, heads[1].Categories[0].Term)
	if want := "[mine] [a b]a"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUnreadableNamesTheCause(t *testing.T) {
	for _, tt := range []struct {
		name, in string
		want     error
		says     string
	}{
		{"empty", "", feed.ErrEmpty, ""},
		{"only a byte order mark and space", "\ufeff \r\n", feed.ErrEmpty, ""},
		{"HTML page", "<!doctype html><title>404</title>", feed.ErrHTML, ""},
		{"XHTML page", `<?xml version="1.0"?><html><body><rdf:RDF/></body></html>`, feed.ErrHTML, ""},
		{"HTML fragment", "<h1>Bad gateway</h1>", feed.ErrHTML, ""},
		{"full-width brackets", "＜rss＞＜/rss＞", feed.ErrFullWidth, ""},
		{"other XML", "<recipe/>", feed.ErrUnknownFormat, "<recipe>"},
		{"other RDF", `<RDF xmlns="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><Description/></RDF>`, feed.ErrUnknownFormat, "RDF"},
		{"other JSON", `{"error": "denied"}`, feed.ErrUnknownFormat, "JSON"},
		{"prose", "Service unavailable", feed.ErrUnknownFormat, ""},
		{"UTF-16 with no mark", "{\x00}\x00", feed.ErrUnknownFormat, "UTF-16"},
		{"page with an example of a feed", `<html><title>How to</title><pre><rss version="2.0"><channel/></rss>`, feed.ErrHTML, ""},
		{"other XML with a feed's name in it", "<config><feed>a</feed></config>", feed.ErrUnknownFormat, "<config>"},
		{"escaped markup", "&lt;rss&gt;&lt;/rss&gt;", feed.ErrUnknownFormat, "escaped"},
		{"rich text", `{\rtf1 <rss/>}`, feed.ErrUnknownFormat, "save it as plain text"},
		{"workbook", "PK\x03\x04", feed.ErrUnknownFormat, "spreadsheet"},
		{"prose with an address", "Moved for good to\nhttps://example.org/\nSorry", feed.ErrUnknownFormat, ""},
		{"broken JSON", "{\"items\": [\n{\"id\": oops}]}", feed.ErrJSON, "line 2, column 8"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			_, err := sheaf.Parse(strings.NewReader(tt.in))
			if !errors.Is(err, tt.want) || !strings.Contains(err.Error(), tt.says) {
				t.Errorf("got %v; want %v, saying %q", err, tt.want, tt.says)
			}
		})
	}
}
