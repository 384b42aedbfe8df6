package rss

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlwrite"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

func (w *encoder) Entry(e *feed.Entry) bool {
	if limit := w.limits.items; limit > 0 && w.Count == limit {
		w.Change("entries", "left out: the format holds "+strconv.Itoa(limit))
		return false
	}
	w.modules.PrepareEntry(e)
	w.Open(item)
	if w.Format == feed.RSS10 {
		w.abouts = append(w.abouts, w.NeedID(e, isAbout))
		w.AttrAsIs(about, w.abouts[w.Count])
	}
	links := w.EntryLinks(e)
	page := feed.FirstLink(links, feed.RelAlternate)
	written := w.writeTitleAndLink(e, page)
	if w.rdf == ns.None {
		w.writeDetails(e, written)
	}
	if w.ofItems.Has(output.Enclosures) {
		links = w.writeEnclosures(links)
	}
	if w.hasModules() {
		if written == page {
			links = withoutPage(links)
		} // else Atom's link keeps it as it was
		w.writeItemModules(e, links)
	}
	w.Writer.End()
	return true
}

// writeTitleAndLink also writes the description, and returns the link as written.
func (w *encoder) writeTitleAndLink(e *feed.Entry, page string) (written string) {
	text, html := w.EntryTitle(e), e.Summary
	if !w.hasModules() && html == "" {
		html = e.Content
	} else if !w.hasModules() && e.Content != "" {
		w.Lose(output.Content)
	}
	if w.hasModules() && page != "" && uri.Scheme(page) == "" {
		w.Change("entries.link", "written as <atom:link>: the address is relative, and no base was given")
	} else {
		written = w.address(link, page)
	}
	if w.needsBoth && written == "" {
		w.Derive("entries.link", "the site's address")
		written = cmp.Or(w.address(link, w.Home()), "about:blank")
	}
	if w.needsBoth && text == "" {
		const length = 80
		w.Derive("entries.title", "the start of the text, or else the link")
		text = output.Clip(cmp.Or(markup.Plain(cmp.Or(html, e.Content)), written), length)
	}
	if text != "" || html == "" { // an item needs one or the other
		w.LeafAsIs(title, w.short("entries.title", text, w.limits.itemTitle))
	}
	if written != "" {
		w.LeafAsIs(link, written)
	}
	if html != "" && w.ofItems.Has(output.Summary) {
		base := ""
		if w.hasModules() {
			base = e.Base
		}
		w.writeDescription("entries.summary", html, base)
	}
	return written
}

func (w *encoder) writeDetails(e *feed.Entry, page string) {
	has := w.ofItems.Has
	if has(output.ID) && e.ID != "" {
		w.writeGUID(e.ID, page)
	}
	if has(output.Published) {
		w.Date(pubDate, output.FirstSeen(e))
	}
	if has(output.Expires) {
		w.Date(expirationDate, e.Expires)
	}
	if has(output.Authors) && (!w.hasModules() || !module.GivesAuthors(&e.Modules, e.Authors)) {
		w.writeAuthors("entries.authors", author, e.Authors)
	}
	if has(output.Categories) {
		w.writeCategories(e.Categories)
	}
	if has(output.Comments) {
		w.Leaf(comments, e.Comments)
	}
	if s := e.Source; s != nil && has(output.Source) {
		w.Start(source)
		w.Attr(urlAttr, s.URL)
		w.Text(output.Shield(s.Title))
		w.Writer.End()
	}
}

func (w *encoder) writeGUID(id, page string) {
	if w.Uses(id) > 0 {
		w.Change("entries.id", "left out: an earlier entry has the same")
		return
	}
	w.Open(guid)
	if id != page || !uri.IsWeb(id) {
		w.AttrAsIs(isPermaLink, "false")
	}
	w.PlainText(id)
	w.Writer.End()
}

// writeEnclosures returns the links that it leaves for Atom's element.
func (w *encoder) writeEnclosures(links []feed.Link) []feed.Link {
	count := 0
	return slices.DeleteFunc(links, func(l feed.Link) bool {
		if l.Rel != feed.RelEnclosure || w.rdf != ns.None || w.hasModules() && !uri.IsWeb(l.Href) {
			return false
		}
		if uri.Scheme(l.Href) != "" && !uri.IsWeb(l.Href) {
			w.Change("entries.enclosures", "left out: the format needs an http or https address")
			return true
		}
		if count++; count > 1 && w.Format == feed.RSS092 {
			w.Change("entries.enclosures", "left out: the format holds one in each entry")
			return true
		}
		w.Start(enclosure)
		w.Attr(urlAttr, l.Href)
		w.AttrAsIs(length, strconv.FormatInt(max(l.Length, 0), 10))
		w.Attr(mediaType, w.NeedType(&l))
		w.Writer.End()
		return true
	})
}

func (w *encoder) writeItemModules(e *feed.Entry, links []feed.Link) {
	dc := &w.modules.DC
	if e.Content != "" {
		w.Open(module.Encoded)
		w.Attr(xmlwrite.Base, e.Base)
		w.HTML(e.Content)
		w.Writer.End()
	}
	if len(links) > 0 {
		w.atom.Links(links)
	}
	if w.rdf == ns.None {
		w.atom.Updated(e.Updated)
	} else {
		w.describeItem(e)
	}
	dc.Language, dc.Rights = cmp.Or(e.Language, dc.Language), cmp.Or(output.Shield(e.Copyright), dc.Rights)
	dc.Contributors = module.AppendPeople(dc.Contributors, e.Contributors)
	w.modules.WriteEntry(e)
}
