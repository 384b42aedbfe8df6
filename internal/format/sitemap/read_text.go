package sitemap

import (
	"bytes"
	"iter"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/input"
	"github.com/sheaf-feeds/sheaf/internal/stream"
	"github.com/sheaf-feeds/sheaf/internal/uri"
)

// IsText reports whether what is left of doc starts with a web address.
func IsText(doc *input.Doc) bool {
	const n = len("https://")
	return doc.Need(n) && uri.IsWeb(string(doc.Window()[:n]))
}

// ReadText reads a document that has one address on each line.
func ReadText(doc *input.Doc, out *stream.Stream) {
	out.Head().Format = feed.SitemapText
	for line := range lines(doc) {
		if uri.IsWeb(line) && !strings.ContainsAny(line, "\t<>") {
			out.Entry(&feed.Entry{Link: line})
		} else {
			doc.Report(feed.BadValue, doc.Offset(), "%.80q is not one web address; left out", line)
		}
	}
}

// lines yields each line that is not blank, trimmed, while doc is at its start.
func lines(doc *input.Doc) iter.Seq[string] {
	return func(yield func(string) bool) {
		doc.Decode("")
		for {
			if _, ok := doc.SkipSpace(); !ok {
				return
			}
			end := doc.Index(0, "\n")
			if end < 0 {
				if doc.Err() != nil || doc.Truncated() { // the last address may be only part of one
					return
				}
				end = len(doc.Window())
			}
			if !yield(string(bytes.TrimSpace(doc.Window()[:end]))) {
				return
			}
			doc.Advance(end)
		}
	}
}
