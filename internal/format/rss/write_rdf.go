package rss

import (
	"cmp"
	"slices"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlwrite"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// writeRDFHead writes the channel, the image and the text input of RSS 0.90 or
// 1.0, which are siblings of the items.
func (w *encoder) writeRDFHead() {
	h := w.Head
	w.modules.PrepareHead(h)
	w.Open(channel)
	if w.hasModules() {
		w.AttrAsIs(about, w.channelAbout())
	}
	home := w.writeBasics()
	var logo, form []byte
	w.Beside(&logo, func() {
		if h.Image != nil && (!module.GivesImage(h) || !w.hasModules()) {
			w.writeImage(home)
		}
	})
	w.Beside(&form, w.writeTextInput)
	if w.hasModules() {
		if len(logo) > 0 {
			w.writePointer(image, h.Image.URL)
		}
		if len(form) > 0 {
			w.writePointer(w.textInput, h.TextInput.Link)
		}
		w.writeContents()
		w.describeChannel()
	}
	w.Writer.End()
	w.Raw(logo)
	w.Raw(form)
}

func isAbout(text string) bool {
	return uri.Scheme(text) != "" && xmlwrite.FitAttr(about, text) == text
}

func (w *encoder) channelAbout() string {
	h := w.Head
	if isAbout(h.ID) {
		return h.ID
	}
	standIn := cmp.Or(h.Self, h.Link)
	if !isAbout(standIn) || slices.Contains(w.abouts, standIn) {
		standIn = output.URN(h.ID, standIn, w.Name())
	}
	w.Derive("id", standIn)
	return standIn
}

func (w *encoder) writePointer(kind *schema.Element, url string) {
	w.Open(kind)
	w.Attr(module.Resource, url)
	w.Writer.End()
}

func (w *encoder) writeContents() {
	w.Open(items)
	w.Open(seq)
	for _, id := range w.abouts {
		w.Open(member)
		w.AttrAsIs(module.Resource, id)
		w.Writer.End()
	}
	w.Writer.End()
	w.Writer.End()
}

// describeChannel says in Dublin Core what RSS 1.0 has no elements for; so does describeItem.
func (w *encoder) describeChannel() {
	h, dc := w.Head, &w.modules.DC
	dc.Language, dc.Rights = cmp.Or(h.Language, dc.Language), cmp.Or(output.Shield(h.Copyright), dc.Rights)
	setDate(&dc.Date, &dc.Modified, h.Updated)
	module.SetDate(&dc.Issued, h.Published)
	w.describe(&h.Modules, h.Authors, h.Categories)
	w.writeBorrowed()
	w.modules.WriteHead(h)
}

func (w *encoder) describeItem(e *feed.Entry) {
	dc := &w.modules.DC
	setDate(&dc.Date, &dc.Issued, output.FirstSeen(e))
	module.SetDate(&dc.Modified, e.Updated)
	w.describe(&e.Modules, e.Authors, e.Categories)
}

// setDate puts t in dc:date or, if that says something else, in the term that outranks it.
func setDate(date, term *time.Time, t time.Time) {
	if !date.IsZero() {
		date = term
	}
	module.SetDate(date, t)
}

func (w *encoder) describe(m *feed.Modules, authors []feed.Person, categories []feed.Category) {
	if !module.GivesAuthors(m, authors) {
		w.writeAuthors("authors", nil, authors)
	}
	w.modules.AddSubjects(categories)
}
