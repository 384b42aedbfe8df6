package scrutari

import (
	"bytes"
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/xmlread"
)

// readHeader reads a header or an info file, and reports whether it is one.
func readHeader(r *xmlread.Reader, h *feed.Head) (found bool) {
	var pieces []feed.Piece
	for kind := range r.Children(anyHeader) {
		switch kind {
		case date:
			xmlread.First(&h.Updated, r.Date())
		case path, dataURL:
			if url := r.URL(); url != "" {
				h.Links = append(h.Links, feed.Link{Href: url, Rel: feed.RelData})
				pieces = append(pieces, feed.Piece{URL: url})
			}
		case fragment:
			// Not trimmed: a piece may end in the middle of a tag or a sentence.
			if text := r.Bytes(); len(text) != len(bytes.TrimSpace(r.Text)) {
				r.BadValue(string(text), "escaped text or CDATA")
			} else if !r.Cut {
				pieces = append(pieces, feed.Piece{Text: string(r.Text)})
			}
		}
		found = found || kind != nil
	}
	if len(pieces) > 1 || slices.ContainsFunc(pieces, func(p feed.Piece) bool { return p.URL == "" }) {
		h.Pieces = pieces
	}
	return found
}
