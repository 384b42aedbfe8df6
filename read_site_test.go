package sheaf_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
)

func linksOf(f *feed.Feed) (links []string) {
	for _, e := range f.Entries {
		links = append(links, e.Link)
	}
	return links
}

func TestTextSitemap(t *testing.T) {
	const text = "\uFEFFhttps://example.org/a\r\n\r\n  HTTP://example.org/b?x=1&y=2 \rnot an address\nhttps://example.org/last"
	want := []string{"https://example.org/a", "HTTP://example.org/b?x=1&y=2", "https://example.org/last"}
	f := mustParse(t, text)
	if got := linksOf(f); f.Format != feed.SitemapText || !slices.Equal(got, want) || len(f.Problems) != 1 || f.Problems[0].Line != 4 {
		t.Errorf("%s: %q, %d problems", f.Format, got, len(f.Problems))
	}

	packed := gzipped(t, text)
	cut, err := sheaf.Parse(bytes.NewReader(packed[:len(packed)-16]))
	if got := linksOf(cut); err != nil || !slices.Equal(got, want[:2]) {
		t.Errorf("cut short: %q, %v; want no part of an address", got, err)
	}
}

func TestHTMLFragmentsAreNoScrutariFiles(t *testing.T) {
	for _, text := range []string{`<header><h1>News</h1></header>`, `<base href="/"/>`, `<info><name>x</name></info>`} {
		if _, err := sheaf.Parse(strings.NewReader(text)); !errors.Is(err, feed.ErrUnknownFormat) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

// What many entries repeat is bounded, or a small file could fill the memory.
func TestRepeatedValuesAreBounded(t *testing.T) {
	const n = 300
	long := strings.Repeat("x", 100_000)
	for name, text := range map[string]string{
		"a folder": `<opml><body><outline text="` + long + `">` + strings.Repeat(`<outline xmlUrl="https://example.org/"/>`, n) + `</outline></body></opml>`,
		"a keyword": `<base><thesaurus thesaurus-name="t"><motcle motcle-id="k"><lib>` + long + `</lib></motcle></thesaurus>` +
			numbered(n, `<corpus corpus-name="c"><fiche fiche-id="%[1]d"/></corpus>`+
				`<indexation-group corpus-path="c" thesaurus-path="t"><indexation fiche-id="%[1]d" motcle-id="k"/></indexation-group>`) + `</base>`,
		"an authority": `<base><base-metadata><authority>` + long + `</authority></base-metadata><corpus>` + numbered(n, `<fiche fiche-id="%d"/>`) + `</corpus></base>`,
	} {
		f := mustParse(t, text)
		if size := len(dump(t, f)); len(f.Entries) != n || len(f.Problems) != 1 || size > len(text) {
			t.Errorf("%s: %d entries, %d problems, %d bytes from %d", name, len(f.Entries), len(f.Problems), size, len(text))
		}
	}
}

func numbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}
