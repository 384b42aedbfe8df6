package sheaf_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
)

func parsedSample(t *testing.T, name string) *feed.Feed {
	t.Helper()
	data, err := os.ReadFile("testdata/read/" + name)
	if err != nil {
		t.Fatal(err)
	}
	f, err := sheaf.Parse(bytes.NewReader(data), sheaf.WithBase("https://example.org/news/feed"))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestSamplesValidateInEveryFormat(t *testing.T) {
	for path := range readSamples(t) {
		f := parsedSample(t, strings.TrimPrefix(path, "testdata/read/"))
		for _, format := range sheaf.Formats() {
			if fault := firstError(t, format, f); fault != "" {
				t.Errorf("%s as %s: %s", path, format, fault)
			}
		}
	}
}

func TestEntriesReadBackWholeFromTheirOwnFormat(t *testing.T) {
	for _, name := range []string{"sitemap-every-extension.xml", "opml-folders.xml", "changes.xml", "scrutari-any-order.xml"} {
		f := parsedSample(t, name)
		if diff := gocmp.Diff(f.Entries, rewritten(t, f.Format, f).Entries); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	info := parsedSample(t, "scrutari-info-pieces.xml")
	if diff := gocmp.Diff(info.Head, rewritten(t, feed.ScrutariInfo, info).Head); diff != "" {
		t.Errorf("info (-want +got):\n%s", diff)
	}
}

func mustParse(t *testing.T, text string) *feed.Feed {
	t.Helper()
	f, err := sheaf.Parse(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestModulesSurvive(t *testing.T) {
	f := mustParse(t, `<rss xmlns:x="urn:example:x"><channel><title>Show</title>
		<itunes:category text="Arts"><itunes:category text="Books"/></itunes:category><itunes:image href="https://example.org/a.png"/>
		<podcast:funding url="https://example.org/give">Give</podcast:funding><x:head a="1"/>
		<item><title>One</title><itunes:author>Radio Desk</itunes:author><itunes:duration>1:02</itunes:duration>
		<podcast:transcript url="https://example.org/1.vtt" type="text/vtt"/><slash:comments>3</slash:comments>
		<media:group><media:content url="https://example.org/1.mp4" height="720"/><media:content url="https://example.org/1.webm"/>
		<media:thumbnail url="https://example.org/1.jpg"/><media:community><media:statistics views="4"/></media:community></media:group>
		<x:tree x:a="1" b="&lt;">text<x:leaf>é</x:leaf><bare/></x:tree></item></channel></rss>`)
	for _, format := range []feed.Format{feed.RSS20, feed.Atom10} {
		back := rewritten(t, format, f)
		if diff := gocmp.Diff([]feed.Modules{f.Modules, f.Entries[0].Modules}, []feed.Modules{back.Modules, back.Entries[0].Modules}); diff != "" {
			t.Errorf("%s (-want +got):\n%s", format, diff)
		}
	}
}

func TestOutput(t *testing.T) {
	item := func(body string) string {
		return `<rss><channel><title>T</title><link>https://example.org/</link><item>` + body + `</item></channel></rss>`
	}
	long := item(strings.Repeat("<title>t</title><description>&lt;p>"+strings.Repeat("é", 600)+"</description></item><item>", 20))
	for _, tt := range []struct {
		name, source string
		format       feed.Format
		has          string
		count        int
		loss         string
	}{
		{"a creator is written once", item(`<dc:creator>Desk</dc:creator>`), feed.RSS20, "Desk", 1, ""},
		{"so is a subject", item(`<dc:subject>boats</dc:subject>`), feed.Atom10, "boats", 1, ""},
		{"and a date", item(`<dc:date>2025-03-04</dc:date>`), feed.RSS20, "2025", 1, ""},
		{"and a thumbnail", item(`<media:thumbnail url="https://example.org/a.png"/>`), feed.RSS20, "a.png", 1, ""},
		{"a plain title is escaped once", item(`<title>AT&amp;T &lt; 3</title>`), feed.RSS20, "AT&amp;T &lt; 3", 1, ""},
		{"a title like markup is escaped twice", item(`<title>&amp;lt;b&amp;gt;</title>`), feed.RSS20, "&amp;lt;b&amp;gt;", 1, ""},
		{"0.91 holds 15 items", long, feed.RSS091, "<item>", 15, "entries: left out: the format holds 15 (6 times)"},
		{"of 500 characters", long, feed.RSS091, ">" + strings.Repeat("é", 499) + "…<", 15, "entries.summary: shortened to 500"},
		{"without HTML", long, feed.RSS091, "p>", 0, "entries.summary: written without its markup"},
		{"a repeated guid", item(`<guid>x1</guid></item><item><guid>x1</guid>`), feed.RSS20, "x1", 1, "entries.id: left out"},
		{"an id that is no URI", item(`<guid>1</guid>`), feed.Atom10, "<id>urn:uuid:", 1, "entries.id: replaced by a URN"},
		{"a missing author", item(``), feed.Atom10, "<name>T</name>", 1, "authors: required but missing"},
		{"metadata after the entries", `<rss><channel><item/><title>Late</title></channel></rss>`, feed.JSONFeed11, "Late", 1, ""},
		{"a link outside ASCII", item(`<link>https://café.example/é</link>`), feed.Sitemap, "https://xn--caf-dma.example/%C3%A9", 1, "percent-encoded"},
		{"a relative link", item(`<link>/a</link></item><item><link>https://example.org/b</link>`), feed.Sitemap, "<url>", 1, "no base was given"},
		{"a page that follows itself", `{"items": [], "feed_url": "https://example.org/a", "next_url": "https://example.org/a"}`, feed.JSONFeed11, "next_url", 0, ""},
		{"an enclosure that is not on the web", item(`<enclosure url="ftp://example.org/a"/>`), feed.RSS092, "ftp:", 0, "entries.enclosures: left out"},
		{"a site with no host", `<rss><link>https://</link></rss>`, feed.Atom03, `href="about:blank"`, 1, "link: required but missing"},
		{"a list of no feeds", "<opml/>", feed.OPML, `<outline text="No feeds" isComment="true"/>`, 1, "entries: required but missing"},
		{"a feed with no scheme", `<opml><outline xmlUrl="example.org/feed"/></opml>`, feed.OPML, `xmlUrl="https://example.org/feed"`, 1, "entries.feed"},
		{"a feed beyond repair", `<opml><outline xmlUrl="feed.xml"/></opml>`, feed.OPML, `text="" brokenUrl="feed.xml"/>`, 1, "entries.feed"},
		{"a group of one", item(`<media:group><media:content url="https://example.org/v"/></media:group>`), feed.Atom10, "<media:", 1, "<media:group>"},
		{"an invalid element", item(`<slash:comments>many</slash:comments><slash:section>s</slash:section>`), feed.RSS20, "<slash:", 1, "<slash:comments>: left out"},
		{"an element in no namespace", item(`<mood>calm</mood>`), feed.RSS20, "calm", 0, "<mood>: left out"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var out strings.Builder
			losses, err := sheaf.Write(&out, tt.format, sheaf.Events(strings.NewReader(tt.source)))
			if n := strings.Count(out.String(), tt.has); err != nil || n != tt.count {
				t.Errorf("%q is there %d times, want %d; error %v\n%s", tt.has, n, tt.count, err, &out)
			}
			if !strings.Contains(fmt.Sprint(losses), tt.loss) {
				t.Errorf("losses = %v; want %q", losses, tt.loss)
			}
		})
	}
}

func TestLinkOutsideASCIIReadsBackFromRSS(t *testing.T) {
	f := &feed.Feed{Entries: []*feed.Entry{{Title: "t", Link: "https://example.org/é"}}}
	data := written(t, feed.RSS20, f)
	if got := rewritten(t, feed.RSS20, f).Entries[0].Link; got != f.Entries[0].Link || !bytes.Contains(data, []byte("<link>https://example.org/%C3%A9<")) {
		t.Errorf("link = %q from\n%s", got, data)
	}
}

func TestAControlCharacterCannotCompleteATag(t *testing.T) {
	f := &feed.Feed{Entries: []*feed.Entry{{Title: "a <\x01b>b<\x01/b> &\x00amp;", Content: "<p>]]\x02>"}}}
	if got := rewritten(t, feed.RSS20, f).Entries[0]; got.Title != "a <b>b</b> &amp;" || got.Content != "<p>]]>" {
		t.Errorf("got %q, %q", got.Title, got.Content)
	}
}

// pages yields a head, and then n entries in one value that it reuses.
func pages(n int, fill func(i int, e *feed.Entry)) iter.Seq2[feed.Event, error] {
	return func(yield func(feed.Event, error) bool) {
		var e feed.Entry
		for i, more := 0, yield(&feed.Head{Title: "T"}, nil); more && i < n; i++ {
			e = feed.Entry{Link: fmt.Sprintf("https://example.org/%d", i)}
			fill(i, &e)
			more = yield(&e, nil)
		}
	}
}

func TestAFullSitemapIsWhole(t *testing.T) {
	for _, tt := range []struct {
		format           feed.Format
		padding, maxSize int
		limit            string
	}{
		{feed.Sitemap, 0, 50 << 20, "50000 URLs"},
		{feed.SitemapText, 0, 50 << 20, "50000 URLs"},
		{feed.Sitemap, 2000, 50 << 20, "50 MiB"},
		{feed.Sitemap084, 2000, 10 << 20, "10 MiB"},
	} {
		var out bytes.Buffer
		_, err := sheaf.Write(&out, tt.format, pages(60_000, func(_ int, e *feed.Entry) { e.Link += strings.Repeat("x", tt.padding) }))
		full, ok := errors.AsType[*feed.FullError](err)
		if !ok || full.Limit != tt.limit || out.Len() > tt.maxSize {
			t.Fatalf("%s: %d bytes, %v", tt.format, out.Len(), err)
		}
		if back, err := sheaf.Parse(&out); err != nil || len(back.Problems) > 0 || len(back.Entries) != full.Written || full.Written > 50_000 {
			t.Errorf("%s: read %d of %d entries: %v, %v", tt.format, len(back.Entries), full.Written, back.Problems, err)
		}
	}
}

func TestALongDocumentIsSentAsItComes(t *testing.T) {
	const n = 3000
	content := strings.Repeat("calm ", 400)
	for _, format := range []feed.Format{feed.RSS20, feed.Atom10, feed.JSONFeed11, feed.OPML, feed.ScrutariData} {
		var out bytes.Buffer
		sentEarly := 0
		_, err := sheaf.Write(&out, format, pages(n, func(i int, e *feed.Entry) {
			e.Summary, e.Feed, e.Categories, sentEarly = content, e.Link, []feed.Category{{Term: "News/World"}}, out.Len()
			if i < n-1 {
				e.Authors = []feed.Person{{Name: "Desk"}}
			} else { // the root is long gone, and has no declaration for these
				e.ITunes, e.Extensions = &feed.ITunes{Seconds: 9}, []feed.Element{{Space: "urn:example:late", Name: "a"}}
			}
		}))
		if err != nil || sentEarly < out.Len()*9/10 {
			t.Errorf("%s: %d of %d bytes were sent before the last entry; %v", format, sentEarly, out.Len(), err)
		}
		if report, err := sheaf.Validate(bytes.NewReader(out.Bytes())); err != nil || !report.Valid() {
			t.Errorf("%s: %v, %.500v", format, err, report.Findings)
		}
		if back, err := sheaf.Parse(&out); err != nil || len(back.Entries) != n {
			t.Errorf("%s: read %d entries: %v", format, len(back.Entries), err)
		}
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestWriteErrors(t *testing.T) {
	if _, err := sheaf.Write(brokenWriter{}, feed.Atom10, new(feed.Feed).Events()); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a broken writer gives %v", err)
	}
	var out bytes.Buffer
	if _, err := sheaf.Write(&out, feed.Atom10, sheaf.Events(strings.NewReader("<html>"))); !errors.Is(err, feed.ErrHTML) || out.Len() > 0 {
		t.Errorf("an unreadable source gives %v and %q", err, &out)
	}
	if _, err := sheaf.Write(&out, "rss-3", new(feed.Feed).Events()); err == nil {
		t.Error("an unknown format gives no error")
	}
}

func TestScrutariGroupsTheFichesOfEachCorpus(t *testing.T) {
	f := new(feed.Feed)
	for i, corpus := range []string{"a", "b", "a", "b"} {
		f.Entries = append(f.Entries, &feed.Entry{Title: fmt.Sprint(i), Fiche: &feed.Fiche{Corpus: corpus, ID: fmt.Sprint(i)}})
	}
	var got []string
	for _, e := range rewritten(t, feed.ScrutariData, f).Entries {
		got = append(got, e.Fiche.Corpus+e.Title)
	}
	if want := []string{"a0", "a2", "b1", "b3"}; !slices.Equal(got, want) {
		t.Errorf("fiches = %v, want %v", got, want)
	}
}

func TestFormatThatCannotBeEmptyIsNotWritten(t *testing.T) {
	for _, format := range []feed.Format{feed.Sitemap, feed.Sitemap084, feed.SitemapIndex, feed.SitemapText, feed.RSS090} {
		var out bytes.Buffer
		if _, err := sheaf.Write(&out, format, new(feed.Feed).Events()); !errors.Is(err, feed.ErrNoEntries) || out.Len() > 0 {
			t.Errorf("%s: got %v and %q", format, err, &out)
		}
	}
}

func TestFeedBeyondRepairReadsBackFromOPML(t *testing.T) {
	f := &feed.Feed{Entries: []*feed.Entry{{Title: "t", Feed: "http://[oops"}}}
	if got := rewritten(t, feed.OPML, f).Entries; len(got) != 1 || got[0].Feed != f.Entries[0].Feed || firstError(t, feed.OPML, f) != "" {
		t.Errorf("got %+v, and the finding %q", got, firstError(t, feed.OPML, f))
	}
}
