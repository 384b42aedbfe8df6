package rss

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlwrite"
	"github.com/sheaf-feeds/sheaf/internal/format/atom"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

type encoder struct {
	*xmlwrite.Writer
	dialect
	// atom and modules say what RSS's own elements cannot, where namespaces are allowed.
	atom    atom.Writer
	modules *module.Writer
	// abouts are the items' identities, for the table of contents of RSS 1.0.
	abouts []string
	// contact is the last person written, with the line that stands for them, if any can.
	contact struct {
		feed.Person
		line string
	}
}

// NewEncoder returns the encoder of any version of RSS.
func NewEncoder(d *output.Doc) output.Encoder {
	v := dialectOf(d.Format)
	d.Holds(v.ofHead, v.ofItems)
	outer := 2
	if v.rdf != ns.None {
		outer = 1
		d.HoldAll()
	}
	if d.Format == feed.RSS090 {
		d.NeedEntry()
	}
	w := xmlwrite.New(d, ns.None, v.rdf.URI(), outer)
	return &encoder{Writer: w, dialect: v, atom: atom.Writer{Writer: w}, modules: module.NewWriter(w, moduleRules(d.Format))}
}

func moduleRules(format feed.Format) xmlwrite.Rules {
	return func(c *check.Checker) {
		p := &checker{Checker: c, format: format}
		if c.Modules, c.Special = modules(), p.checkExtension; format == feed.RSS10 {
			c.Adopt(ns.RSS10.URI(), ns.None)
			c.Special, c.Nested = p.checkRDFElement, p.checkNode
		}
	}
}

func (w *encoder) Begin() {
	if w.rdf != ns.None {
		w.Root("", rdfRoot, nil, w.writeRDFHead)
		return
	}
	w.Root(w.doctype, root, w.likely(), func() {
		w.AttrAsIs(version, strings.TrimPrefix(string(w.Format), "rss-"))
		w.Open(channel)
		w.writeChannel()
	})
}

func (w *encoder) likely() []ns.Space {
	if !w.hasModules() {
		return nil
	}
	return []ns.Space{ns.Atom, ns.Content, ns.DublinCore, ns.Media}
}

func (w *encoder) End() { w.Close() }

// writeBasics writes the three elements that every channel requires.
func (w *encoder) writeBasics() (home string) {
	h := w.Head
	w.LeafAsIs(title, w.short("title", w.NeedTitle(), w.limits.title))
	home = w.address(link, w.NeedLink())
	w.LeafAsIs(link, cmp.Or(home, "about:blank"))
	html := h.Description
	if html == "" {
		w.Derive("description", "the title")
		html = markup.Escape(w.Name())
	}
	w.writeDescription("description", html, "")
	return home
}

func (w *encoder) writeChannel() {
	h, has := w.Head, w.ofHead.Has
	w.modules.PrepareHead(h)
	home := w.writeBasics()
	if !w.Leaf(language, h.Language) && w.Format == feed.RSS091 {
		w.Derive("language", "und, for undetermined")
		w.LeafAsIs(language, "und")
	}
	w.Leaf(copyright, w.short("copyright", h.Copyright, w.limits.label))
	if !module.GivesAuthors(&h.Modules, h.Authors) || !w.hasModules() {
		w.writeAuthors("authors", managingEditor, h.Authors)
	}
	if h.WebMaster != nil && !w.writeContact(webMaster, *h.WebMaster) {
		w.Change("web_master", needsEmail)
	}
	w.Date(pubDate, h.Published)
	w.Date(lastBuildDate, h.Updated)
	if has(output.Categories) {
		w.writeCategories(h.Categories)
	}
	if has(output.Generator) {
		w.Leaf(generator, output.Shield(h.Generator))
	}
	w.Leaf(docs, w.address(docs, h.Docs))
	w.Leaf(rating, output.Clip(h.Rating, cmp.Or(w.limits.text, len(h.Rating))))
	w.writePolling()
	if h.Image != nil && (!module.GivesImage(h) || !w.hasModules()) {
		w.writeImage(home)
	}
	w.writeTextInput()
	if w.hasModules() {
		w.writeBorrowed()
		w.modules.WriteHead(h)
	}
}

// writeBorrowed writes what a channel can only say in other vocabularies.
func (w *encoder) writeBorrowed() {
	h := w.Head
	w.atom.Links(withoutPage(w.HeadLinks()))
	if w.rdf == ns.None {
		w.atom.ID(h.ID)
		w.atom.Tombstones(h.Tombstones)
	}
	w.atom.Icon(h.Icon)
	w.modules.DC.Contributors = module.AppendPeople(w.modules.DC.Contributors, h.Contributors)
}

// withoutPage removes the first alternate, which RSS's own link gives.
func withoutPage(links []feed.Link) []feed.Link {
	if i := slices.IndexFunc(links, func(l feed.Link) bool { return l.Rel == feed.RelAlternate }); i >= 0 {
		return slices.Delete(links, i, i+1)
	}
	return links
}

func (w *encoder) writePolling() {
	h := w.Head
	if c := h.Cloud; c != nil && w.ofHead.Has(output.Cloud) {
		w.Start(cloud)
		w.Attr(domain, c.Domain)
		w.Attr(port, strconv.Itoa(c.Port))
		w.Attr(path, c.Path)
		w.AttrAsIs(procedure, c.Procedure) // empty for http-post
		w.Attr(protocol, c.Protocol)
		w.Writer.End()
	}
	if w.ofHead.Has(output.TTL) {
		w.Int(ttl, h.TTL)
	}
	if len(h.SkipHours) > 0 {
		w.Open(skipHours)
		for _, n := range slices.Compact(slices.Sorted(slices.Values(h.SkipHours))) {
			w.Leaf(hour, strconv.Itoa(n))
		}
		w.Writer.End()
	}
	if len(h.SkipDays) > 0 {
		w.Open(skipDays)
		for _, name := range h.SkipDays {
			w.Leaf(day, name)
		}
		w.Writer.End()
	}
}

func (w *encoder) writeImage(home string) {
	img := w.Head.Image
	w.Start(image)
	if w.Format == feed.RSS10 {
		w.Attr(about, img.URL)
	}
	w.Leaf(url, w.address(url, img.URL))
	w.Leaf(title, w.short("image.title", cmp.Or(img.Title, w.Name()), w.limits.title))
	w.Leaf(link, cmp.Or(w.address(link, img.Link), home, "about:blank"))
	if w.rdf == ns.None {
		w.Int(width, img.Width)
		w.Int(height, img.Height)
		w.Leaf(description, w.short("image.description", img.Description, w.limits.label))
	}
	w.Writer.End()
}

func (w *encoder) writeTextInput() {
	in := w.Head.TextInput
	if in == nil {
		return
	}
	w.Start(w.textInput)
	if w.Format == feed.RSS10 {
		w.Attr(about, in.Link)
	}
	w.Leaf(title, w.short("text_input.title", in.Title, w.limits.title))
	w.Leaf(description, w.short("text_input.description", in.Description, w.limits.prompt))
	if isFieldName(in.Name) && (w.limits.name == 0 || len(in.Name) <= w.limits.name) {
		w.Leaf(name, in.Name)
	}
	w.Leaf(link, w.address(link, in.Link))
	w.Writer.End()
}

const needsEmail = "left out: the format holds one person, who must have an email address"

// writeAuthors uses RSS's own element if it can. That takes one email address;
// Dublin Core takes any names, and only Atom a person's page.
func (w *encoder) writeAuthors(field string, kind *schema.Element, people []feed.Person) {
	dc := &w.modules.DC
	switch hasPage := slices.ContainsFunc(people, func(p feed.Person) bool { return p.URL != "" }); {
	case len(people) == 0:
	case !w.hasModules():
		if !w.writeContact(kind, people[0]) || len(people) > 1 {
			w.Change(field, needsEmail)
		}
	case w.rdf == ns.None && len(people) == 1 && !hasPage && w.writeContact(kind, people[0]):
	case len(dc.Creators) > 0:
		w.atom.Authors(people)
	default:
		if dc.Creators = module.AppendPeople(nil, people); hasPage {
			w.atom.Authors(people)
		}
	}
}

func (w *encoder) writeContact(kind *schema.Element, p feed.Person) bool {
	if p != w.contact.Person { // most feeds repeat one
		w.contact.Person, w.contact.line = p, ""
		if line := module.JoinPerson(p); p.Email != "" && (w.limits.label == 0 || len(line) <= w.limits.label) {
			w.contact.line = xmlwrite.Fit(kind, line)
		}
	}
	if w.contact.line != "" {
		w.LeafAsIs(kind, w.contact.line)
	}
	return w.contact.line != ""
}

func (w *encoder) writeCategories(categories []feed.Category) {
	for _, c := range categories {
		if text := cmp.Or(c.Term, c.Label); text != "" {
			w.Open(category)
			w.Attr(categoryDomain, c.Scheme)
			w.Text(output.Shield(text))
			w.Writer.End()
		}
	}
}

func (w *encoder) writeDescription(field, html, base string) {
	w.Open(description)
	if w.limits.text > 0 {
		w.PlainText(w.short(field, w.Plain(field, html), w.limits.text))
	} else {
		w.Attr(xmlwrite.Base, base)
		w.HTML(html)
	}
	w.Writer.End()
}

// short returns plain text as it is written in at most limit characters, or in
// any number if limit is 0.
func (w *encoder) short(field, text string, limit int) string {
	written := output.Shield(text)
	if limit == 0 || utf8.RuneCountInString(written) <= limit {
		return written
	}
	w.Change(field, "shortened to "+strconv.Itoa(limit)+" characters")
	for n := limit; utf8.RuneCountInString(written) > limit; n-- {
		text = output.Clip(text, n)
		written = output.Shield(text)
	}
	return written
}

// address returns a URL as the kind of element holds it, or "" if it cannot.
func (w *encoder) address(kind *schema.Element, url string) string {
	url = w.Mend(kind, url)
	if limit := w.limits.text; limit > 0 && len(url) > limit {
		w.Change("<"+kind.Name+">", "left out: it is over "+strconv.Itoa(limit)+" characters long")
		return ""
	}
	return url
}
