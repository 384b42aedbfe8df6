package sheaf_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
)

// generatedSite returns n entries with what a sitemap holds, and with full what a feed does.
func generatedSite(n int, full bool) *feed.Feed {
	f := &feed.Feed{Head: feed.Head{Title: "Harbour notes", Link: "https://example.org/", Description: "News of the harbour"}}
	for i := range n {
		e := &feed.Entry{
			Link:    fmt.Sprintf("https://example.org/notes/%d/tides-and-weather-%d", 2000+i%25, i),
			Updated: time.Date(2025, 3, 4, 9, 0, i*61, 0, time.UTC),
		}
		if full {
			e.ID, e.Title, e.Published = e.Link, fmt.Sprintf("Tides & weather, week %d", i), e.Updated
			e.Authors = []feed.Person{{Name: "Harbour Desk", Email: "desk@example.org"}}
			e.Summary = "High water comes early this week, and the ferry leaves with it."
			e.Content = strings.Repeat(`<p>The <a href="https://example.org/ferry">ferry</a> waits for the tide at the café.</p>`+"\n", 8)
		} else {
			e.ChangeFreq, e.Priority = "weekly", new(0.5)
		}
		f.Entries = append(f.Entries, e)
	}
	return f
}

func BenchmarkWrite(b *testing.B) {
	for _, format := range []feed.Format{feed.Sitemap, feed.RSS20, feed.Atom10, feed.JSONFeed11, feed.ScrutariData} {
		b.Run(string(format), func(b *testing.B) {
			f := generatedSite(10_000, format != feed.Sitemap)
			data := written(b, format, f)
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := sheaf.Write(io.Discard, format, f.Events()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkReadSite(b *testing.B) {
	for _, format := range []feed.Format{feed.Sitemap, feed.ScrutariData} {
		b.Run(string(format), func(b *testing.B) {
			data := written(b, format, generatedSite(50_000, format != feed.Sitemap))
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := sheaf.Parse(bytes.NewReader(data)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
