package sheaf_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
)

// stutter gives its data in reads of the sizes, over and over.
type stutter struct {
	data  []byte
	sizes []int
	turn  int
}

func (s *stutter) Read(p []byte) (int, error) {
	n := copy(p, s.data[:min(len(s.data), s.sizes[s.turn%len(s.sizes)])])
	s.data, s.turn = s.data[n:], s.turn+1
	if len(s.data) == 0 {
		return n, io.EOF
	}
	return n, nil
}

// transcript spells every event in full.
func transcript(r io.Reader) (string, error) {
	var out strings.Builder
	for ev, failure := range sheaf.Events(r, sheaf.WithBase("https://example.org/a/")) {
		text, err := json.Marshal(ev)
		if err != nil {
			return "", err
		}
		if e, ok := ev.(*feed.Entry); ok && !utf8.ValidString(e.ID+e.Title+e.Summary+e.Content+e.Link) {
			return "", fmt.Errorf("invalid UTF-8 in %#v", e)
		}
		fmt.Fprintf(&out, "%s %v\n", text, failure)
	}
	return out.String(), nil
}

func sameInChunks(data []byte, sizes []int) error {
	whole, err := transcript(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if chunked, err := transcript(&stutter{data: data, sizes: sizes}); err != nil || chunked != whole {
		return fmt.Errorf("%q\nwhole:\n%s\nin reads of %v:\n%s%w", data, whole, sizes, chunked, err)
	}
	return nil
}

func seedDocuments(tb testing.TB) [][]byte {
	samples := readSamples(tb)
	var docs [][]byte
	for _, path := range slices.Sorted(maps.Keys(samples)) {
		docs = append(docs, samples[path])
	}
	for _, tt := range repairs {
		docs = append(docs, []byte(tt.in))
	}
	return docs
}

func TestResultDoesNotDependOnChunks(t *testing.T) {
	docs := seedDocuments(t)
	slips := strings.Split("< > & \" ' = / \r \x00 \xff é ” \\ , ]]> <![CDATA[ <!-- <item> </item> <title> <?", " ")
	rapid.Check(t, func(t *rapid.T) {
		doc := slices.Clone(rapid.SampledFrom(docs).Draw(t, "document"))
		for range rapid.IntRange(0, 4).Draw(t, "slips") {
			at := rapid.IntRange(0, len(doc)).Draw(t, "at")
			end := min(len(doc), at+rapid.IntRange(0, 2).Draw(t, "lost"))
			doc = slices.Replace(doc, at, end, []byte(rapid.SampledFrom(slips).Draw(t, "slip"))...)
		}
		if err := sameInChunks(doc, rapid.SliceOfN(rapid.IntRange(1, 40), 1, 5).Draw(t, "sizes")); err != nil {
			t.Fatal(err)
		}
	})
}

// Whatever is cut off, the entries that come are those of the whole document.
func TestTruncationKeepsOnlyWholeEntries(t *testing.T) {
	for path, data := range readSamples(t) {
		whole, err := sheaf.Parse(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		for n := range len(bytes.TrimSpace(data)) {
			part, err := sheaf.Parse(bytes.NewReader(data[:n]))
			if err == nil && !slices.ContainsFunc(part.Problems, func(p *feed.Problem) bool { return p.Code == feed.Truncated }) {
				t.Fatalf("%s cut at %d is not reported as truncated", path, n)
			}
			same := func(a, b *feed.Entry) bool {
				// A fiche's keywords and its base's name may lie in what is cut off.
				return reflect.DeepEqual(a, b) || a.Fiche != nil && a.Title == b.Title && a.Fiche.Date == b.Fiche.Date
			}
			if !slices.EqualFunc(part.Entries, whole.Entries[:len(part.Entries)], same) {
				t.Fatalf("%s cut at %d gives other entries", path, n)
			}
		}
	}
}

// FuzzEvents checks that no input panics or depends on its chunks, and that
// the scanner finds no unbalanced tags where encoding/xml finds none.
func FuzzEvents(f *testing.F) {
	for _, doc := range seedDocuments(f) {
		f.Add(doc)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := sameInChunks(data, []int{1}); err != nil {
			t.Fatal(err)
		}
		parsed, err := sheaf.Parse(bytes.NewReader(data))
		if err != nil || !bytes.HasPrefix(data, []byte("<rss>")) || !isBalanced(data) {
			return
		}
		for _, p := range parsed.Problems {
			if p.Code == feed.MisplacedElement || p.Code == feed.BadMarkup || p.Code == feed.BareLessThan { // tags are then paired otherwise, on purpose
				return
			}
			if p.Code == feed.UnclosedElement || p.Code == feed.StrayEndTag {
				t.Fatalf("%q is well-formed, but: %+v", data, p)
			}
		}
	})
}

func isBalanced(data []byte) bool {
	for d := xml.NewDecoder(bytes.NewReader(data)); ; {
		token, err := d.Token()
		if _, isDirective := token.(xml.Directive); err != nil || isDirective {
			return errors.Is(err, io.EOF)
		}
	}
}
