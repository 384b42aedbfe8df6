package atom

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlwrite"
)

// A Writer writes the elements of Atom that RSS also borrows.
type Writer struct {
	*xmlwrite.Writer
	old bool // Atom 0.3
}

func (w Writer) either(current, old *schema.Element) *schema.Element {
	if w.old {
		return old
	}
	return current
}

// Links writes links, and reports whether one is an alternate. There may be only
// one alternate for each type and language, so a repeat becomes a related link.
func (w Writer) Links(links []feed.Link) (hasAlternate bool) {
	seen := map[string]bool{}
	for _, l := range links {
		if len(links) > 1 && l.Rel == feed.RelAlternate {
			key := xmlwrite.FitAttr(linkType, w.typeOf(&l))
			if !w.old {
				key += " " + xmlwrite.FitAttr(hreflang, l.Language)
			}
			if key = strings.ToLower(key); seen[key] {
				l.Rel = feed.RelRelated
			}
			seen[key] = true
		}
		hasAlternate = w.Link(&l) && l.Rel == feed.RelAlternate || hasAlternate
	}
	return hasAlternate
}

// typeOf returns a link's media type. Atom 0.3 requires one.
func (w Writer) typeOf(l *feed.Link) string {
	switch {
	case !w.old || xmlwrite.FitAttr(linkType, l.Type) != "":
		return l.Type
	case l.Rel == feed.RelEnclosure:
		return w.NeedType(l)
	}
	return "text/html"
}

// isRelation reports whether text is one word, or an IRI (RFC 4287, section 4.2.7.2).
func isRelation(text string) bool {
	if strings.ContainsAny(text, ":/?#") {
		return IsID(text)
	}
	return text == feed.RelAlternate || xmlwrite.FitAttr(href, text) == text
}

// Link writes one link, and reports whether it could.
func (w Writer) Link(l *feed.Link) bool {
	before := len(w.Buf)
	w.Start(link)
	if isRelation(l.Rel) {
		w.AttrAsIs(rel, l.Rel)
	} else {
		w.Change("links.rel", "written as related: a relation is one word or a URI")
		w.AttrAsIs(rel, feed.RelRelated)
	}
	w.Attr(href, l.Href)
	w.Attr(linkType, w.typeOf(l))
	w.Attr(linkTitle, l.Title)
	if !w.old {
		w.Attr(hreflang, l.Language)
		if l.Length > 0 {
			w.AttrAsIs(length, strconv.FormatInt(l.Length, 10))
		}
	}
	w.End()
	return len(w.Buf) > before
}

// Authors writes people as authors, and reports whether there were any.
func (w Writer) Authors(people []feed.Person) bool {
	if w.old && len(people) > 1 {
		w.Change("authors", "written as contributors, but for the first: the format holds one")
		defer w.Contributors(people[1:])
		people = people[:1]
	}
	return w.people(author, people)
}

// Contributors writes people as contributors.
func (w Writer) Contributors(people []feed.Person) { w.people(contributor, people) }

func (w Writer) people(kind *schema.Element, people []feed.Person) (wrote bool) {
	for _, p := range people {
		if p == (feed.Person{}) {
			continue
		}
		if p.Name == "" {
			w.Derive("authors.name", "the person's address")
		}
		w.Open(kind)
		w.LeafAsIs(name, cmp.Or(p.Name, p.Email, p.URL))
		w.Leaf(email, p.Email)
		w.Leaf(w.either(personURI, personURL), p.URL)
		w.End()
		wrote = true
	}
	return wrote
}

// Updated writes the date of the last change, unless it is zero.
func (w Writer) Updated(t time.Time) { w.Date(updated, t) }

// ID writes a feed's id, if it has one.
func (w Writer) ID(text string) {
	if IsID(text) {
		w.LeafAsIs(id, text)
	} else if text != "" {
		w.Change("id", "left out: the format needs a URI")
	}
}

// Icon writes the address of an icon, if there is one.
func (w Writer) Icon(url string) { w.Leaf(icon, url) }

// Tombstones writes the marks of deleted entries.
func (w Writer) Tombstones(all []feed.Tombstone) {
	for _, t := range all {
		w.Start(deletedEntry)
		w.Attr(ref, t.Ref)
		w.DateAttr(when, t.When)
		if t.By != nil {
			w.people(by, []feed.Person{*t.By})
		}
		w.Leaf(comment, t.Comment)
		w.End()
	}
}
