package scrutari

import (
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlwrite"
)

// usualName is that of a data file.
const usualName = "scrutari-data.xml"

type headerEncoder struct{ *xmlwrite.Writer }

// NewHeaderEncoder returns the encoder of a header or an info file. Either only
// points at the data, so the entries serve to date it and nothing is lost.
func NewHeaderEncoder(d *output.Doc) output.Encoder {
	d.Holds(output.All, output.All)
	return headerEncoder{xmlwrite.New(d, ns.None, "", 1)}
}

func (headerEncoder) Entry(*feed.Entry) bool { return true }

func (w headerEncoder) End() { w.Close() }

func (w headerEncoder) Begin() {
	root, address, pieces := header, path, w.Head.Pieces
	if w.Format == feed.ScrutariInfo {
		root, address = info, dataURL
	} else if len(pieces) > 0 {
		w.Change("pieces", "left out, but for the first address: a header holds one")
		pieces = nil
	}
	w.Root("", root, nil, func() {
		w.LeafAsIs(date, w.NeedUpdated().UTC().Format(time.DateOnly))
		found := false
		for _, p := range pieces {
			if p.URL == "" {
				w.LeafAsIs(fragment, p.Text)
			}
			found = w.Leaf(address, p.URL) || found
		}
		if !found && !w.Leaf(address, feed.FirstLink(w.Head.Links, feed.RelData)) {
			w.Derive("links.data", usualName)
			w.LeafAsIs(address, usualName)
		}
	})
}
