package sheaf

import (
	"bytes"
	"fmt"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/check"
	"github.com/sheaf-feeds/sheaf/internal/format/atom"
	"github.com/sheaf-feeds/sheaf/internal/format/changes"
	"github.com/sheaf-feeds/sheaf/internal/format/jsonfeed"
	"github.com/sheaf-feeds/sheaf/internal/format/ocs"
	"github.com/sheaf-feeds/sheaf/internal/format/opml"
	"github.com/sheaf-feeds/sheaf/internal/format/rss"
	"github.com/sheaf-feeds/sheaf/internal/format/scrutari"
	"github.com/sheaf-feeds/sheaf/internal/format/sitemap"
	"github.com/sheaf-feeds/sheaf/internal/input"
	"github.com/sheaf-feeds/sheaf/internal/stream"
	"github.com/sheaf-feeds/sheaf/internal/xmlread"
)

// xmlFormats are asked in turn whether a root element is theirs.
var xmlFormats = [...]struct {
	detect func(*xmlread.Reader) feed.Format
	read   func(*xmlread.Reader, *stream.Stream)
	check  func(*check.Checker, feed.Format)
}{
	{ocs.Detect, ocs.Read, ocs.Check}, // before RSS, which takes any other RDF
	{rss.Detect, rss.Read, rss.Check},
	{atom.Detect, atom.Read, atom.Check},
	{sitemap.Detect, sitemap.Read, sitemap.Check},
	{opml.Detect, opml.Read, opml.Check},
	{scrutari.Detect, scrutari.Read, scrutari.Check},
	{changes.Detect, changes.Read, changes.Check},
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
	case (first != '<' || doc.HasPrefix("<br")) && jsonfeed.SkipJunk(doc):
		return jsonSyntax
	}
	return xmlSyntax
}
