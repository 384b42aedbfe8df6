package sheaf

import (
	"bytes"
	"fmt"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/stream"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/format/atom"
	"github.com/sheaf-feeds/sheaf/internal/format/changes"
	"github.com/sheaf-feeds/sheaf/internal/format/jsonfeed"
	"github.com/sheaf-feeds/sheaf/internal/format/ocs"
	"github.com/sheaf-feeds/sheaf/internal/format/opml"
	"github.com/sheaf-feeds/sheaf/internal/format/rss"
	"github.com/sheaf-feeds/sheaf/internal/format/scrutari"
	"github.com/sheaf-feeds/sheaf/internal/format/sitemap"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/xmlscan"
)

type xmlFormat struct {
	detect func(*xmlread.Reader) feed.Format
	read   func(*xmlread.Reader, *stream.Stream)
	check  func(*check.Checker, feed.Format)
}

// xmlFormats are asked in turn whether a root element is theirs.
var xmlFormats = [...]xmlFormat{
	{ocs.Detect, ocs.Read, ocs.Check}, // before RSS, which takes any other RDF
	{rss.Detect, rss.Read, rss.Check},
	{atom.Detect, atom.Read, atom.Check},
	{sitemap.Detect, sitemap.Read, sitemap.Check},
	{opml.Detect, opml.Read, opml.Check},
	{scrutari.Detect, scrutari.Read, scrutari.Check},
	{changes.Detect, changes.Read, changes.Check},
}

// detectXML returns the format whose root r is at, or "".
func detectXML(r *xmlread.Reader) (xmlFormat, feed.Format) {
	for _, f := range xmlFormats {
		if format := f.detect(r); format != "" {
			return f, format
		}
	}
	return xmlFormat{}, ""
}

func unknownRoot(s *xmlscan.Scanner) error {
	return fmt.Errorf("%w: its root element is <%.80s>", feed.ErrUnknownFormat, s.Name.Written)
}

// foreignFiles are what people save, by mistake, in place of plain text.
var foreignFiles = [...]struct{ start, what string }{
	{"PK\x03\x04", "a zip archive, or a word processor's or a spreadsheet's file; unpack it, or save it as plain text"},
	{"\xd0\xcf\x11\xe0", "a Word or Excel file; save it as plain text"},
	{`{\rtf`, "rich text (RTF); save it as plain text"},
	{"%PDF-", "a PDF file"},
	{"BZh", "packed with bzip2; only gzip is unpacked"},
	{"\xfd7zXZ", "packed with xz; only gzip is unpacked"},
	{"\x28\xb5\x2f\xfd", "packed with zstd; only gzip is unpacked"},
	{"\x4c\x6f\xa7\x94", "in EBCDIC; convert it to UTF-8"},
}

type syntax uint8

const (
	noSyntax syntax = iota
	xmlSyntax
	jsonSyntax
	textSyntax
)

// syntaxOf starts the document and tells its syntax by its first character.
// With noSyntax the document has failed.
func syntaxOf(doc *input.Doc) syntax {
	doc.Start()
	for _, file := range foreignFiles {
		if doc.HasPrefix(file.start) {
			doc.Fail(fmt.Errorf("%w: it is %s", feed.ErrUnknownFormat, file.what))
		}
	}
	if doc.Need(2) && doc.Encoding == "" && bytes.IndexByte(doc.Window()[:2], 0) >= 0 {
		doc.Fail(fmt.Errorf("%w: it is binary, or UTF-16 without a byte order mark", feed.ErrUnknownFormat))
	}
	switch first, ok := doc.SkipSpace(); {
	case !ok:
		doc.Fail(feed.ErrEmpty)
		return noSyntax
	case first == '{':
		return jsonSyntax
	case sitemap.IsText(doc):
		return textSyntax
	case (first != '<' || doc.HasPrefix("<br") || doc.HasPrefix("<html")) && jsonfeed.SkipJunk(doc):
		return jsonSyntax
	}
	return xmlSyntax
}
