package sheaf_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
)

func TestReadLimits(t *testing.T) {
	laughs := `<!DOCTYPE rss [<!ENTITY e0 "">`
	for i := range 12 {
		laughs += fmt.Sprintf(`<!ENTITY e%d "%s">`, i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
	}
	long := strings.Repeat("x", 2000)
	small, few := feed.Limits{Token: 1000}, feed.Limits{Parts: 10}
	items := strings.Repeat(titled("a"), 11)
	for _, tt := range []struct {
		name, in string
		limits   feed.Limits
		want     error
	}{
		{"deep XML", inItem(strings.Repeat("<x>", 300)), feed.Limits{}, feed.ErrTooDeep},
		{"deep XML allowed", inItem(strings.Repeat("<x>", 300)), feed.Limits{Depth: 400}, nil},
		{"deep JSON", `{"items":[],"x":` + strings.Repeat("[", 1<<20), feed.Limits{}, feed.ErrTooDeep},
		{"long text", inItem("<title>" + long + "</title>"), small, feed.ErrTokenTooLarge},
		{"long text in pieces", inItem("<title>" + strings.Repeat("<![CDATA[xx]]>", 1000) + "</title>"), small, feed.ErrTokenTooLarge},
		{"long markup", inItem("<description>" + strings.Repeat("<b>x</b>", 1000) + "</description>"), small, feed.ErrTokenTooLarge},
		{"long tag", inItem(`<link href="` + long + `"/>`), small, feed.ErrTokenTooLarge},
		{"long JSON string", `{"items":[{"id":"` + long + `"}]}`, small, feed.ErrTokenTooLarge},
		{"many attributes", inItem("<a" + strings.Repeat(" b=''", 11) + "/>"), few, feed.ErrTooManyParts},
		{"many fields", inItem(strings.Repeat("<a/>", 11)), few, feed.ErrTooManyParts},
		{"many fields in an extension", inItem("<a>" + strings.Repeat("<a/>", 11) + "</a>"), few, feed.ErrTooManyParts},
		{"many fields among the entries", inChannel(strings.Repeat("<a/><item/>", 11)), few, feed.ErrTooManyParts},
		{"many tags in JSON", `{"items":[{"tags":[` + strings.Repeat(`"a",`, 11) + "]}]}", few, feed.ErrTooManyParts},
		{"many entries, wherever they stand", inChannel(items+"<a>"+items+"</a>") + items, few, nil},
		{"many feeds", "<opml><outline>" + strings.Repeat(`<outline xmlUrl="a"/>`, 20) + "</outline></opml>", few, nil},
		{"much markup", inItem("<description>" + strings.Repeat("<br/>", 11) + "</description>"), few, nil},
		{"entities that multiply", laughs + "]>" + inItem("<title>&e12;</title>"), feed.Limits{}, feed.ErrExpansion},
		{"an entity that holds itself", `<!DOCTYPE rss [<!ENTITY a "&a;">]>` + inItem("<title>&a;</title>"), feed.Limits{}, feed.ErrExpansion},
		{"as many fiches as allowed", "<base><corpus><fiche/><fiche/></corpus></base>", feed.Limits{Fiches: 2}, nil},
		{"one fiche more", "<base><corpus><fiche/><fiche/><fiche/></corpus></base>", feed.Limits{Fiches: 2}, feed.ErrTooManyFiches},
		{"gzip that unpacks too far", string(gzipped(t, inChannel(strings.Repeat("<item/>", 1e4)))), feed.Limits{Decompressed: 5e4}, feed.ErrDecompressed},
	} {
		t.Run(tt.name, func(t *testing.T) {
			_, err := sheaf.Parse(strings.NewReader(tt.in), sheaf.WithLimits(tt.limits))
			if !errors.Is(err, tt.want) || err != nil && !strings.Contains(err.Error(), "limit") {
				t.Errorf("got %v, want %v with its limit", err, tt.want)
			}
		})
	}
}

// endless gives its byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(e)}, len(p))), nil
}

func TestEndlessTokenIsRefused(t *testing.T) {
	for _, start := range []string{"<rss><title>", "<rss><a b='", "<rss><!--", "<rss><a", "<rss></a", `{"title":"`, "<!DOCTYPE "} {
		_, err := sheaf.Parse(io.MultiReader(strings.NewReader(start), endless('x')), sheaf.WithLimits(feed.Limits{Token: 1 << 18}))
		if !errors.Is(err, feed.ErrTokenTooLarge) {
			t.Errorf("%s: got %v", start, err)
		}
	}
}

func TestRepeatsAreCounted(t *testing.T) {
	f, err := sheaf.Parse(strings.NewReader(inItem("<title>"+strings.Repeat("&\x01", 500)+"</title>")), sheaf.WithLimits(feed.Limits{Repeats: 2}))
	if err != nil || len(f.Problems) != 6 {
		t.Fatalf("got %s, %v", outline(f), err)
	}
	for _, p := range f.Problems[4:] {
		if p.Count != 498 || p.Line != 3 {
			t.Errorf("got %+v, want a count of 498 on line 3", p)
		}
	}
}

// Each bad byte becomes three, which must not make the buffer grow with the document.
func TestBadBytesAreReadInFlatMemory(t *testing.T) {
	in := strings.NewReader("<opml>" + strings.Repeat("<x>"+strings.Repeat("\xff", 1000)+"</x>", 4000) + "</opml>")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if _, err := sheaf.Parse(in); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	if got := after.TotalAlloc - before.TotalAlloc; got > 3*uint64(in.Size()) {
		t.Errorf("%d bytes allocated for %d", got, in.Size())
	}
}

// BenchmarkHostile shows that time is linear: each input has two sizes, whose
// MB/s should be alike.
func BenchmarkHostile(b *testing.B) {
	for _, tt := range []struct{ name, start, unit string }{
		{"bare less-than", "<rss><title>", "<a "},
		{"bare ampersand", "<rss><title>", "&a"},
		{"open quotes", "<rss><title>", `<a b="`},
		{"inner quotes", "<rss><a ", `b="1" x `},
		{"curly quotes", "<rss><title>", "<a b=”"},
		{"attributes", "<rss><a ", `a%d="" `},
		{"prefixes", "<rss><a ", `xmlns:p%d="u" q:a="" `},
		{"stray end tags", "<rss>" + strings.Repeat("<a>", 250), "</b>"},
		{"unclosed items", "<rss><channel>", "<item><title>"},
		{"unclosed strangers", "<rss><channel><item>", "<a%d><link/>"},
		{"instructions", "<rss>", "<?a?>"},
		{"declarations", "<rss>", "<?xml?>"},
		{"control characters", "<rss><title>", "\x01\xff\r"},
		{"backslashes", `{"items":[],"title":"`, `\\\"`},
		{"unclosed sections", "<rss>", "<title><![CDATA[a</title>"},
		{"nested comments", "<rss>", "<!-- a "},
		{"unclosed instructions", "<rss><title>", "<?xml "},
		{"wrapped items", "<rss><a>", "<item><title/></item>"},
		{"late items", "<rss/>", "<item><title>%d</title></item>"},
		{"unclosed outlines", "<opml><body>", `<outline xmlUrl="a">`},
		{"nested outlines", "<opml><body>", `<outline xmlUrl="a"><outline/></outline>`},
		{"nested links", "<rss><channel>", "<link>x</link><a:link href='y'/>"},
	} {
		for _, count := range []int{2e4, 2e5} {
			in := []byte(tt.start)
			for i := range count {
				in = append(in, strings.ReplaceAll(tt.unit, "%d", strconv.Itoa(i))...)
			}
			in = append(in, "></title>]]>-->?></rss>"...)
			b.Run(fmt.Sprint(tt.name, "/", count), func(b *testing.B) {
				b.SetBytes(int64(len(in)))
				for b.Loop() {
					_, _ = sheaf.Parse(bytes.NewReader(in)) // a refusal is as good as a result
				}
			})
		}
	}
}
