package scrutari

import (
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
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
			if text, ok := r.Verbatim(); ok {
				pieces = append(pieces, feed.Piece{Text: text})
			} else if !r.Cut {
				r.Report(feed.BadValue, "<%s> may hold only escaped text or CDATA; left out", fragment.Name)
			}
		}
		found = found || kind != nil
	}
	if len(pieces) > 1 || slices.ContainsFunc(pieces, func(p feed.Piece) bool { return p.URL == "" }) {
		h.Pieces = pieces
	}
	return found
}
