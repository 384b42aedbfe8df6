package sitemap

import (
	"bytes"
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
		if line := string(bytes.TrimSpace(doc.Window()[:end])); uri.IsWeb(line) && !strings.ContainsAny(line, "\t<>") {
			out.Entry(&feed.Entry{Link: line})
		} else {
			doc.Report(feed.BadValue, doc.Offset(), "%.80q is not one web address; left out", line)
		}
		doc.Advance(end)
	}
}
