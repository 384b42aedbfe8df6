package sheaf

import (
	"bytes"
	"fmt"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/format/atom"
	"github.com/sheaf-feeds/sheaf/internal/format/rss"
	"github.com/sheaf-feeds/sheaf/internal/input"
	"github.com/sheaf-feeds/sheaf/internal/stream"
	"github.com/sheaf-feeds/sheaf/internal/xmlread"
)

// xmlFormats are asked in turn whether a root element is theirs.
var xmlFormats = [...]struct {
	detect func(*xmlread.Reader) feed.Format
	read   func(*xmlread.Reader, *stream.Stream)
}{
	{rss.Detect, rss.Read},
	{atom.Detect, atom.Read},
}

type syntax uint8

const (
	noSyntax syntax = iota
	xmlSyntax
	jsonSyntax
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
	}
	return xmlSyntax
}
