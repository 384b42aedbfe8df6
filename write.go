package sheaf

import (
	"fmt"
	"io"
	"iter"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/format/atom"
	"github.com/sheaf-feeds/sheaf/internal/format/changes"
	"github.com/sheaf-feeds/sheaf/internal/format/jsonfeed"
	"github.com/sheaf-feeds/sheaf/internal/format/ocs"
	"github.com/sheaf-feeds/sheaf/internal/format/opml"
	"github.com/sheaf-feeds/sheaf/internal/format/rss"
	"github.com/sheaf-feeds/sheaf/internal/format/scrutari"
	"github.com/sheaf-feeds/sheaf/internal/format/sitemap"
)

// Write writes a document in a format, in UTF-8. Its events come from [Events],
// from [feed.Feed.Events], or from any sequence that yields a Head and then
// entries. It changes none of them, and keeps no entry.
//
// The output obeys the format's rules. The losses say what the format could not
// hold, and what it required that had to be derived; the same events always give
// the same bytes.
//
// Up to 4 MiB of output waits for the end of the events, so that a second Head
// still counts; the rest is written as it comes. Write stops at the first error
// of events or of w, and leaves the document unfinished. The exception is a
// *[feed.FullError], after which a sitemap is whole. A sitemap and RSS 0.90 cannot
// be empty: with no entry nothing is written, and the error is [feed.ErrNoEntries].
func Write(w io.Writer, format feed.Format, events iter.Seq2[feed.Event, error]) ([]feed.Loss, error) {
	for _, e := range encoders {
		if e.format == format {
			return output.Write(w, format, events, e.start)
		}
	}
	return nil, fmt.Errorf("there is no format %q", format)
}

// Formats returns all the formats that [Write] takes.
func Formats() []feed.Format {
	formats := make([]feed.Format, len(encoders))
	for i, e := range encoders {
		formats[i] = e.format
	}
	return formats
}

var encoders = [...]struct {
	format feed.Format
	start  func(*output.Doc) output.Encoder
}{
	{feed.RSS090, rss.NewEncoder},
	{feed.RSS091, rss.NewEncoder},
	{feed.RSS092, rss.NewEncoder},
	{feed.RSS093, rss.NewEncoder},
	{feed.RSS094, rss.NewEncoder},
	{feed.RSS10, rss.NewEncoder},
	{feed.RSS20, rss.NewEncoder},
	{feed.Atom03, atom.NewEncoder},
	{feed.Atom10, atom.NewEncoder},
	{feed.JSONFeed1, jsonfeed.NewEncoder},
	{feed.JSONFeed11, jsonfeed.NewEncoder},
	{feed.Sitemap, sitemap.NewEncoder},
	{feed.Sitemap084, sitemap.NewEncoder},
	{feed.SitemapIndex, sitemap.NewEncoder},
	{feed.SitemapText, sitemap.NewEncoder},
	{feed.ScrutariData, scrutari.NewEncoder},
	{feed.ScrutariHeader, scrutari.NewHeaderEncoder},
	{feed.ScrutariInfo, scrutari.NewHeaderEncoder},
	{feed.OPML, opml.NewEncoder},
	{feed.OCS, ocs.NewEncoder},
	{feed.WeblogChanges, changes.NewEncoder},
}
