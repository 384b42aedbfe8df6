package changes

import (
	"cmp"
	"strconv"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlwrite"
)

type encoder struct {
	*xmlwrite.Writer
	// sites wait for the end, since each is dated from the newest of all.
	sites []site
	now   time.Time
}

type site struct {
	name, url, feed string
	changed         time.Time
}

// NewEncoder returns the encoder of changes.xml.
func NewEncoder(d *output.Doc) output.Encoder {
	d.Holds(output.Updated, output.Title|output.Link|output.Feed|output.Updated|output.Published)
	return &encoder{Writer: xmlwrite.New(d, ns.None, "", 1)}
}

func (w *encoder) Entry(e *feed.Entry) bool {
	s := site{e.Title, cmp.Or(e.Link, e.Feed), e.Feed, output.LastChange(e)}
	if s.changed.After(w.now) {
		w.now = s.changed
	}
	w.sites = append(w.sites, s)
	return true
}

func (w *encoder) Begin() {
	if t := w.NeedUpdated(); t.After(w.now) {
		w.now = t
	}
	w.Root("", root, nil, func() {
		w.AttrAsIs(version, "2")
		w.DateAttr(updated, w.now)
		// A serial number that rises with each change, and needs no state.
		w.AttrAsIs(count, strconv.FormatInt(max(w.now.Unix(), 0), 10))
	})
}

func (w *encoder) End() {
	for _, s := range w.sites {
		w.Start(weblog)
		w.Attr(name, output.Shield(cmp.Or(s.name, s.url)))
		w.Attr(url, s.url)
		w.Attr(rssURL, s.feed)
		if !s.changed.IsZero() {
			w.AttrAsIs(when, strconv.FormatInt(w.now.Unix()-s.changed.Unix(), 10))
		}
		w.Writer.End()
	}
	w.Close()
}
