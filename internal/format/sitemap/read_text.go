package sitemap

import (
	"bytes"
	"iter"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/stream"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// IsText reports whether what is left of doc is a list of web addresses. It
// starts with one, or has more of them than of headings among its first lines.
func IsText(doc *input.Doc) bool {
	const scheme, sample = len("https://"), 4096
	if doc.HasPrefix("<") {
		return false
	}
	if doc.Need(scheme) && uri.IsWeb(string(doc.Window()[:scheme])) {
		return true
	}
	doc.Need(sample)
	start, lead := string(doc.Window()[:min(len(doc.Window()), sample)]), 0
	for line := range strings.FieldsFuncSeq(start, func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch line = strings.Trim(line, padding+`",;`); {
		case uri.IsWeb(line):
			lead++
		case strings.ContainsAny(line, "<{"):
			return false
		case line != "" && line[0] != '#':
			lead--
		}
	}
	return lead > 0
}

// padding is space, with the byte order marks of files that were joined.
const padding = " \t\u00a0\u200b\ufeff"

// ReadText reads a document that has one address on each line, or a table whose
// first column has.
func ReadText(doc *input.Doc, out *stream.Stream) {
	out.Head().Format = feed.SitemapText
	// Commas and semicolons are legal in an address, so only a heading makes them separators.
	separators, started := "\t<", false
	for line := range lines(doc) {
		cell := firstCell(strings.Trim(line, padding), separators)
		if !uri.IsWeb(cell) {
			if i := strings.IndexAny(line, ",;"); i >= 0 && !started && line[0] != '#' {
				separators = "\t<" + line[i:i+1]
			}
			doc.Report(feed.BadValue, doc.Offset(), "%.80q is not a web address; left out", line)
			continue
		}
		if started = true; cell != line || strings.Contains(cell, " http") {
			doc.Report(feed.BadValue, doc.Offset(), "%.80q is not just one web address; only addresses are read", line)
		}
		for more := true; more; {
			end := len(cell)
			if i := strings.Index(cell, " http"); i >= 0 && uri.IsWeb(cell[i+1:]) {
				end = i
			}
			out.Entry(&feed.Entry{Link: strings.TrimSpace(cell[:end])})
			cell, more = strings.CutPrefix(cell[end:], " ")
		}
	}
}

// firstCell returns the start of a row, without any quotes around it.
func firstCell(row, separators string) string {
	if quoted, ok := strings.CutPrefix(row, `"`); ok {
		row, separators = quoted, `"`
	}
	if i := strings.IndexAny(row, separators); i >= 0 {
		row = row[:i]
	}
	return strings.TrimSpace(row)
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
