package ocs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlwrite"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
)

type encoder struct {
	*xmlwrite.Writer
	// abouts are the identities of the channels so far. The last is still open,
	// with the given site, title and number of editions.
	abouts      []string
	site, title string
	editions    int
}

// NewEncoder returns the encoder of OCS 0.5. Entries in a row that share a site
// and a title become one channel.
func NewEncoder(d *output.Doc) output.Encoder {
	d.HoldAll()
	d.Holds(output.Title|output.Description|output.Self|output.Authors,
		output.Title|output.Link|output.Feed|output.Summary|output.Language|output.Authors|output.Categories|output.Image|output.Listing)
	return &encoder{Writer: xmlwrite.New(d, ns.OCS, ns.OCS.URI(), 1)}
}

func (w *encoder) Begin() {
	h := w.Head
	w.Root("", root, nil, func() {
		w.Open(directory)
		w.AttrAsIs(about, cmp.Or(xmlwrite.FitAttr(about, cmp.Or(h.Self, h.Link)), output.URN(w.Name())))
		w.describe(w.NeedTitle(), h.Description, h.Authors)
		w.Open(channels)
		w.Open(bag)
		for _, id := range w.abouts {
			w.writePointer(member, id)
		}
		w.end(3)
	})
}

func (w *encoder) End() { w.Close() }

func (w *encoder) end(elements int) {
	for range elements {
		w.Writer.End()
	}
}

func (w *encoder) Entry(e *feed.Entry) bool {
	address := xmlwrite.FitAttr(about, e.Feed)
	site := cmp.Or(xmlwrite.FitAttr(about, e.Link), address)
	if site == "" || address == "" && e.Feed != "" {
		w.Change("entries", "left out: a channel needs an absolute address")
		return false
	}
	if e.Link == "" {
		w.Derive("entries.link", "the feed's address")
	}
	if w.editions == 0 || w.editions == maxEditions || address == "" || site != w.site || e.Title != w.title {
		w.startChannel(e, site, address)
	}
	if address == "" {
		w.end(1)
	} else {
		w.writeEdition(e, address)
	}
	return true
}

func (w *encoder) startChannel(e *feed.Entry, site, address string) {
	if w.editions > 0 {
		w.end(3)
	}
	id := site
	if n := w.Uses(site); n > 0 { // in RDF the two channels would be one
		w.Change("entries.link", "written with a fragment of its own: an earlier channel has the same")
		page, _, _ := strings.Cut(site, "#")
		id = page + "#" + strings.TrimPrefix(output.URN(site, address, strconv.Itoa(n)), "urn:uuid:")[:13]
	}
	w.abouts, w.site, w.title, w.editions = append(w.abouts, id), site, e.Title, 0
	w.Open(channel)
	w.AttrAsIs(about, id)
	w.describe(e.Title, e.Summary, e.Authors)
	for _, c := range e.Categories {
		w.Leaf(subject, c.Term)
	}
	w.Leaf(image, e.Image)
}

func (w *encoder) describe(name, html string, authors []feed.Person) {
	w.Leaf(title, output.Shield(name))
	w.Leaf(description, html)
	for _, line := range module.AppendPeople(nil, authors) {
		w.Leaf(creator, line)
	}
}

func (w *encoder) writeEdition(e *feed.Entry, address string) {
	if w.editions++; w.editions == 1 {
		w.Open(formats)
		w.Open(alt)
	}
	w.Open(alternative)
	w.Open(edition)
	w.AttrAsIs(about, address)
	w.Leaf(language, e.Language)
	if l := e.Listing; l != nil {
		if l.Format != "" {
			w.writePointer(format, l.Format)
		}
		if s := l.Schedule; s != nil {
			w.writeSchedule(s)
		}
		if l.Type != "" || len(l.Attrs) > 0 {
			w.Change("entries.listing", "written without its media type and attributes: the format has no place for them")
		}
	}
	w.end(2)
}

// writeSchedule writes a standard schedule: how to define others is not known.
func (w *encoder) writeSchedule(s *feed.Schedule) {
	if period := cmp.Or(strings.ToLower(s.Period), "daily"); slices.Contains(periods[:], period) {
		w.writePointer(schedule, standardSchedule+period)
	}
	if s.Frequency > 1 || !s.Base.IsZero() {
		w.Change("entries.listing.schedule", "written as once in its period")
	}
}

func (w *encoder) writePointer(kind *schema.Element, url string) {
	w.Start(kind)
	w.Attr(module.Resource, url)
	w.Writer.End()
}
