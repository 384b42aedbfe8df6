package atom

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlwrite"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

type encoder struct {
	Writer
	modules *module.Writer
	// anonymous is set once an entry has no author, and credited if the feed has one.
	anonymous, credited bool
}

// NewEncoder returns the encoder of Atom 1.0 or 0.3.
func NewEncoder(d *output.Doc) output.Encoder {
	const (
		shared = output.ID | output.Title | output.Link | output.Links | output.Language | output.Authors |
			output.Contributors | output.Published | output.Updated | output.Copyright | output.Categories | output.Modules
		ofHead    = shared | output.Description | output.Self | output.Generator | output.Schedule | output.Complete | output.Archive
		ofEntries = shared | output.Summary | output.Content | output.Base | output.Image | output.Enclosures | output.Comments
	)
	old, space := d.Format == feed.Atom03, ns.Atom
	d.Holds(ofHead|output.Icon|output.Image|output.Tombstones, ofEntries|output.Source)
	if old {
		space = ns.Atom03
		d.Holds(ofHead, ofEntries)
	}
	w := xmlwrite.New(d, ns.Atom, space.URI(), 1)
	return &encoder{Writer: Writer{Writer: w, old: old}, modules: module.NewWriter(w, moduleRules)}
}

func moduleRules(c *check.Checker) {
	c.Modules, c.Special = module.Vocabularies(), func(kind *schema.Element) { CheckElement(c, kind) }
}

func (w *encoder) Begin() {
	h := w.Head
	w.Root("", feed10, []ns.Space{ns.DublinCore, ns.Media}, func() {
		if w.old {
			w.AttrAsIs(version, "0.3")
		}
		w.Attr(xmlread.Lang, h.Language)
		w.modules.PrepareHead(h)
		w.LeafAsIs(id, w.feedID())
		w.LeafAsIs(title, w.NeedTitle())
		w.writeHTML(w.either(subtitle, tagline), h.Description, "")
		w.Date(w.either(updated, modified), w.NeedUpdated())
		w.writeLinks(w.HeadLinks())
		w.credited = w.Authors(h.Authors)
		if !w.credited && (w.anonymous || w.Count == 0) {
			w.credited = w.writeStandIn("authors")
		}
		w.Contributors(h.Contributors)
		w.writeCategories(h.Categories)
		w.Leaf(w.either(rights, copyright), h.Copyright)
		w.Leaf(generator, h.Generator)
		if !w.old {
			w.Icon(h.Icon)
			if h.Image != nil && !module.GivesImage(h) {
				w.Leaf(logo, h.Image.URL)
			}
			w.Tombstones(h.Tombstones)
		}
		module.SetDate(&w.modules.DC.Issued, h.Published)
		w.modules.WriteHead(h)
	})
}

func (w *encoder) feedID() string {
	h := w.Head
	if IsID(h.ID) {
		return h.ID
	}
	standIn := cmp.Or(h.ID, h.Self, h.Link)
	if !IsID(standIn) {
		standIn = output.URN(standIn, w.Name())
	}
	w.Derive("id", standIn)
	return standIn
}

// IsID reports whether Atom can have a text as an id, unchanged.
func IsID(text string) bool { return uri.Scheme(text) != "" && xmlwrite.Fit(id, text) == text }

func (w *encoder) writeStandIn(field string) bool {
	w.Derive(field, strconv.Quote(w.Name()))
	return w.Authors([]feed.Person{{Name: w.Name()}})
}

func (w *encoder) Entry(e *feed.Entry) bool {
	w.Open(entry)
	w.Attr(xmlread.Lang, e.Language)
	w.modules.PrepareEntry(e)
	w.LeafAsIs(id, w.NeedID(e, IsID))
	w.LeafAsIs(title, w.EntryTitle(e))
	changed := w.NeedEntryUpdated(e)
	w.Date(w.either(updated, modified), changed)
	if w.old && e.Published.IsZero() {
		w.Date(issued, changed)
	}
	w.Date(w.either(published, issued), e.Published)

	links := w.EntryLinks(e)
	if comments := (feed.Link{Href: e.Comments, Rel: feed.RelReplies, Type: "text/html"}); e.Comments != "" &&
		!slices.ContainsFunc(links, func(l feed.Link) bool {
			return l.Href == comments.Href && l.Rel == comments.Rel && l.Type == comments.Type
		}) {
		links = append(links, comments)
	}
	hasPage := w.writeLinks(links)
	if !w.Authors(e.Authors) && !w.credited {
		if w.anonymous = true; w.Begun {
			w.writeStandIn("entries.authors")
		}
	}
	w.Contributors(e.Contributors)
	w.writeCategories(e.Categories)
	if w.old {
		w.modules.DC.Rights = cmp.Or(output.Shield(e.Copyright), w.modules.DC.Rights)
	} else {
		w.Leaf(rights, e.Copyright)
		w.writeSource(e.Source)
	}
	w.writeHTML(summary, e.Summary, e.Base)
	w.writeHTML(content, e.Content, e.Base)
	if e.Content == "" && !hasPage { // an entry needs one or the other
		w.LeafAsIs(content, "")
	}
	w.modules.WriteEntry(e)
	w.Writer.End()
	return true
}

func (w *encoder) End() { w.Close() }

func (w *encoder) writeHTML(kind *schema.Element, html, base string) {
	if html == "" {
		return
	}
	w.Open(kind)
	if w.old {
		w.AttrAsIs(textType, "text/html")
		w.AttrAsIs(mode, "escaped")
	} else {
		w.AttrAsIs(textType, "html")
	}
	w.Attr(xmlwrite.Base, base)
	w.HTML(html)
	w.Writer.End()
}

// writeLinks reports whether it wrote an alternate, which Atom 0.3 requires.
func (w *encoder) writeLinks(links []feed.Link) bool {
	hasPage := w.Links(links)
	if w.old && !hasPage {
		w.Derive("link", w.Home())
		return w.Link(&feed.Link{Href: w.Home(), Rel: feed.RelAlternate})
	}
	return hasPage
}

func (w *encoder) writeCategories(categories []feed.Category) {
	if w.old {
		w.modules.AddSubjects(categories)
		return
	}
	for _, c := range categories {
		w.Start(category)
		w.Attr(term, cmp.Or(c.Term, c.Label))
		w.Attr(scheme, c.Scheme)
		w.Attr(label, c.Label)
		w.Writer.End()
	}
}

func (w *encoder) writeSource(s *feed.Source) {
	if s == nil {
		return
	}
	w.Open(source)
	w.Leaf(title, s.Title)
	if s.URL != "" {
		w.Link(&feed.Link{Href: s.URL, Rel: feed.RelSelf})
	}
	w.Writer.End()
}
