package main

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mmcdole/gofeed"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
	"github.com/sheaf-feeds/sheaf/internal/testenv"
)

// TestGofeedReadsOurFeeds writes each feed of the corpus in each format that gofeed knows.
func TestGofeedReadsOurFeeds(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, "corpus/feeds"), "*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("%d feeds, %v", len(paths), err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		source, err := sheaf.Parse(bytes.NewReader(data), sheaf.WithBase("https://example.org/feed"))
		if err != nil {
			t.Fatal(err)
		}
		for _, format := range []feed.Format{
			feed.RSS090, feed.RSS091, feed.RSS092, feed.RSS093, feed.RSS094, feed.RSS10, feed.RSS20,
			feed.Atom03, feed.Atom10, feed.JSONFeed1, feed.JSONFeed11,
		} {
			var out bytes.Buffer
			if _, err := sheaf.Write(&out, format, source.Events()); errors.Is(err, feed.ErrNoEntries) && len(source.Entries) == 0 {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			name, want := filepath.Base(path)+" as "+string(format), source.Entries
			if format == feed.RSS090 || format == feed.RSS091 {
				want = want[:min(len(want), 15)]
			}
			got, err := gofeed.NewParser().Parse(&out)
			switch {
			case err != nil:
				t.Errorf("%s: %v", name, err)
			case len(got.Items) != len(want):
				t.Errorf("%s: %d items, want %d", name, len(got.Items), len(want))
			case format == feed.RSS20 || format == feed.Atom10 || format == feed.JSONFeed11:
				compare(t, name, got.Items, want)
			}
		}
	}
}

func compare(t *testing.T, name string, items []*gofeed.Item, entries []*feed.Entry) {
	t.Helper()
	for i, e := range entries {
		item := items[i]
		date := cmp.Or(item.PublishedParsed, item.UpdatedParsed, new(time.Time))
		switch {
		case item.Title != e.Title && item.Title != markup.Escape(e.Title):
			t.Errorf("%s: title %q, want %q", name, item.Title, e.Title)
		case e.Link != "" && uri.Encode(item.Link) != uri.Encode(e.Link):
			t.Errorf("%s: link %q, want %q", name, item.Link, e.Link)
		case !e.Published.IsZero() && !date.Equal(e.Published):
			t.Errorf("%s: date %v, want %v", name, date, e.Published)
		case e.Base == "" && cmp.Or(item.Content, item.Description) != cmp.Or(e.Content, e.Summary): // gofeed applies xml:base
			t.Errorf("%s: content %.200q, want %.200q", name, cmp.Or(item.Content, item.Description), cmp.Or(e.Content, e.Summary))
		case len(item.Enclosures) != len(e.Enclosures):
			t.Errorf("%s: %d enclosures, want %d", name, len(item.Enclosures), len(e.Enclosures))
		default:
			continue
		}
		return
	}
}
