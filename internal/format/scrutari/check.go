package scrutari

import (
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

type checker struct {
	*check.Checker
	// known has each corpus, thesaurus, fiche and keyword so far, by its target.
	known check.Set
	// ahead has the first reference to each target that has not come yet, and may never.
	ahead   []forward
	awaited check.Set
	fiches  int
}

// A target is a corpus or a thesaurus, or with an id one of its members.
type target struct {
	kind     *schema.Element
	name, id string
}

func (t target) key() string { return t.kind.Name + "\x00" + t.name + "\x00" + t.id }

type forward struct {
	target
	at check.Spot
}

// Check checks the document whose root c is at.
func Check(c *check.Checker, format feed.Format) {
	c.Growing = true // the format is whatever its one server reads
	c.RequireNamespace(ns.None, "")
	if format == feed.ScrutariHeader {
		table := header
		if schema.SameName(c.Name.Local, info.Name) {
			table = info
		}
		c.Root(table)
		c.Element(table)
		return
	}
	c.Root(base)
	(&checker{Checker: c}).checkBase()
}

func (p *checker) checkBase() {
	first := true
	for kind := range p.Children(base, 0) {
		switch kind {
		case baseMetadata:
			if !first {
				p.Report(feed.MisplacedElement, "<%s> is not the first child of the base", p.Name.Written).Hint("Move it to the top.")
			}
			p.checkMetadata()
		case corpus:
			p.checkCollection(corpus, corpusName, fiche, ficheID)
		case thesaurus:
			p.checkCollection(thesaurus, thesaurusName, motcle, motcleID)
		case indexationGroup:
			p.checkIndexations()
		}
		first = false
	}
	for _, f := range p.ahead {
		switch {
		case p.Cut, p.known.Has(f.key()):
		case f.kind == corpus, f.kind == thesaurus:
			p.Add(f.at, feed.DanglingReference, "there is no %s named %.80q", f.kind.Name, f.name)
		case f.kind == fiche && p.known.Has(target{corpus, f.name, ""}.key()):
			p.Add(f.at, feed.DanglingReference, "the corpus %.80q has no fiche %.80q", f.name, f.id)
		case f.kind == motcle && p.known.Has(target{thesaurus, f.name, ""}.key()):
			p.Add(f.at, feed.DanglingReference, "the thesaurus %.80q has no motcle %.80q", f.name, f.id)
		}
	}
}

func (p *checker) checkMetadata() {
	for kind := range p.Children(baseMetadata, 0) {
		switch kind {
		case authorityUUID:
			p.Report(feed.Deprecated, "<%s> is the old name of <%s>", p.Name.Written, authority.Name).Hint("Rename it.")
			fallthrough
		case authority, baseName:
			if text, ok := p.Leaf(kind); ok && text == "" {
				p.Report(feed.BadID, "<%s> is empty", p.Written()).Hint("It is part of every fiche's identity: give one that will never change.")
			}
		}
	}
	p.Require(authority, authorityUUID)
}

// checkCollection checks a corpus and its fiches, or a thesaurus and its keywords.
func (p *checker) checkCollection(collection *schema.Element, nameAttr *schema.Attr, member *schema.Element, idAttr *schema.Attr) {
	name, ok := p.identifier(nameAttr)
	if ok {
		p.declare(target{collection, name, ""}, nameAttr, name)
		p.checkSize()
	}
	for kind := range p.Children(collection, 0) {
		if kind != member {
			continue
		}
		if kind == fiche {
			p.fiches++
		}
		p.checkSize()
		if id, ok := p.identifier(idAttr); ok {
			p.declare(target{member, name, id}, idAttr, id)
		}
		p.Parent(kind, 0)
		if kind == fiche {
			p.Recommend(titre, "A result with no title shows only its address.")
			p.Recommend(href, "A result with no address leads nowhere.")
		} else {
			p.Recommend(lib, "A keyword with no label cannot be found.")
		}
	}
}

// checkSize ends the checking of a file that has more than the reader would take.
func (p *checker) checkSize() {
	switch doc := p.Doc(); {
	case p.fiches > doc.Limits.Fiches:
		doc.FailLimit(feed.ErrTooManyFiches, doc.Limits.Fiches)
	case (max(p.known.Len(), len(p.ahead))-p.fiches)/partsScale > doc.Limits.Parts:
		doc.FailLimit(feed.ErrTooManyParts, doc.Limits.Parts*partsScale)
	}
}

// identifier returns an attribute, unless it is too long to be part of every key under it.
func (p *checker) identifier(kind *schema.Attr) (string, bool) {
	value, ok := p.Attr(kind)
	if len(value) > input.MaxInherited {
		p.Report(feed.OverLimit, "the %s of <%s> is over %d bytes long", kind.Name, p.Name.Written, input.MaxInherited).Hint("Shorten it.")
		return "", false
	}
	return value, ok
}

func (p *checker) declare(t target, by *schema.Attr, value string) {
	switch {
	case value == "":
		p.Report(feed.BadID, "the %s of <%s> is empty", by.Name, p.Name.Written).Hint("Give one of letters, digits, _ and - that will never change.")
	case !p.known.Add(t.key()):
		p.Report(feed.RepeatedValue, "an earlier <%s> also has the %s %.80q", p.Name.Written, by.Name, value)
	}
}

func (p *checker) checkIndexations() {
	corpusNamed := p.refer(corpus, "", corpusPath)
	thesaurusNamed := p.refer(thesaurus, "", thesaurusPath)
	for kind := range p.Children(indexationGroup, 0) {
		if kind == indexation {
			p.refer(fiche, corpusNamed, ficheID)
			p.refer(motcle, thesaurusNamed, motcleID)
		}
	}
}

// refer notes that an attribute names something of the kind, in a collection or
// by itself, and returns the attribute's value.
func (p *checker) refer(kind *schema.Element, collection string, by *schema.Attr) string {
	value, ok := p.identifier(by)
	t := target{kind, collection, value}
	if kind == corpus || kind == thesaurus {
		t = target{kind, value, ""}
	}
	if key := t.key(); ok && !p.known.Has(key) && p.awaited.Add(key) {
		p.ahead = append(p.ahead, forward{t, p.Here()})
		p.checkSize()
	}
	return value
}
