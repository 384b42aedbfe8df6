package atom

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
)

// A checker holds a document to RFC 4287, whose sections the comments name.
type checker struct {
	*check.Checker
	feedHasAuthor      bool
	ids, times, buried check.Set
}

// Check checks the document whose root c is at.
func Check(c *check.Checker, format feed.Format) {
	c.Modules = module.Vocabularies()
	if format == feed.Atom03 {
		check03(c)
		return
	}
	c.RequireNamespace(ns.Atom, ns.Atom.URI())
	if len(c.Name.Prefix()) > 0 {
		c.Report(feed.PoorlySupported, "Atom's elements have a prefix, which some readers do not expect").
			Hint(`Make Atom the default namespace: xmlns="` + ns.Atom.URI() + `".`)
	}
	c.Special = func(kind *schema.Element) {
		if kind == nil && c.Name.Space == ns.None {
			c.Report(feed.PoorlySupported, "<%s> is in no namespace, so no reader can know what it means", c.Name.Written).
				Hint("Put it in a namespace of your own.")
		}
		CheckElement(c, kind)
	}
	p := &checker{Checker: c}
	if schema.SameName(c.Name.Local, entry.Name) {
		c.Root(entry)
		p.checkEntry()
	} else {
		c.Root(feed10)
		p.checkFeed()
	}
}

// Borrowable returns the elements that another format's feeds and entries may borrow.
func Borrowable() *schema.Element {
	all := &schema.Element{Space: ns.Atom}
	for _, child := range slices.Concat(source.Children, entry.Children) {
		if all.Index(ns.Atom, []byte(child.Name)) >= 0 {
			continue
		}
		child.Required = false
		if source.Index(ns.Atom, []byte(child.Name)) >= 0 {
			child.Place |= schema.InHead
		}
		if entry.Index(ns.Atom, []byte(child.Name)) >= 0 {
			child.Place |= schema.InEntry
		}
		all.Children = append(all.Children, child)
	}
	return all
}

// CheckElement applies the rules of one element of Atom or of a module, wherever
// it stands. It is a [check.Checker.Special].
func CheckElement(c *check.Checker, kind *schema.Element) {
	switch kind {
	case id:
		checkID(c)
	case title, subtitle, summary, rights, comment:
		checkText(c)
	case content:
		checkContent(c)
	case link:
		checkRel(c)
	case source:
		checkSource(c)
	case name:
		if text, ok := c.Leaf(kind); ok && module.SplitPerson(text).Email != "" {
			c.Report(feed.PoorlySupported, "<%s> has an email address in it", c.Written()).Hint("Put that in <email>.")
		}
	default:
		module.Check(c, kind)
	}
}

// checkFeed is section 4.1.1.
func (p *checker) checkFeed() {
	var links links
	var history History
	inEntries := false
	for kind := range p.Children(feed10, schema.InHead) {
		if inEntries && kind != entry && kind.Space == ns.Atom {
			p.Report(feed.MisplacedElement, "the feed's <%s> comes after an entry", p.Name.Written).Hint("Move it before the first entry.")
		}
		history.Add(p.Checker, kind)
		switch kind {
		case entry:
			inEntries = true
			p.checkEntry()
		case author:
			p.feedHasAuthor = true
		case link:
			links.add(p.Checker)
			if IsSelf(p.Checker, kind) {
				links.hasSelf = true
				CheckSelf(p.Checker)
			}
		case deletedEntry:
			p.checkTombstone()
		}
	}
	history.Check(p.Checker)
	if !links.hasSelf && !p.Cut {
		p.Report(feed.MissingSelf, "<%s> has no link to itself", p.Written()).Hint(`Add <link rel="self" href="the feed's address"/>.`)
	}
}

// checkEntry is section 4.1.2.
func (p *checker) checkEntry() {
	var links links
	hasAuthor, needsSummary := p.feedHasAuthor, false
	for kind := range p.Children(entry, schema.InEntry) {
		switch kind {
		case id:
			if text, ok := checkID(p.Checker); ok && !p.ids.Add(text) {
				p.Report(feed.SharedValue, "an earlier entry also has the id %.80q", text).
					Hint("Readers take them for versions of one entry. If they are not, give each its own id.")
			}
		case updated:
			if text, ok := p.Leaf(kind); ok && !p.times.Add(text) {
				p.Report(feed.SharedValue, "an earlier entry was also updated at %s", text).
					Hint("Give the time of the entry's own last change, not that of the feed.")
			}
		case link:
			links.add(p.Checker)
		case author:
			hasAuthor = true
		case source:
			hasAuthor = checkSource(p.Checker) || hasAuthor
		case content:
			needsSummary = !checkContent(p.Checker)
		}
	}
	if p.Cut {
		return
	}
	hasContent, hasSummary := p.Count(content) > 0, p.Count(summary) > 0
	if !hasAuthor {
		p.Report(feed.MissingElement, "<%s> has no <author>, and neither has the feed", p.Written()).
			Hint("Add <author><name>...</name></author> to the feed, before its entries, or to every entry.")
	}
	switch {
	case !hasContent && links.alternates.Len() == 0:
		p.Report(feed.MissingElement, "<%s> has neither <content> nor an alternate link", p.Written()).
			Hint(`Add <link href="the entry's page"/>.`)
	case needsSummary && !hasSummary:
		p.Report(feed.MissingElement, "<%s> has no <summary>, though its content is elsewhere or in base64", p.Written())
	case !hasContent:
		p.Recommend(summary, "Add a summary or content, so that readers have something to show.")
	}
}

// checkSource is section 4.2.11. It reports whether the source has an author.
func checkSource(c *check.Checker) bool {
	var links links
	for kind := range c.Children(source, schema.InHead) {
		if kind == link {
			links.add(c)
		}
	}
	for _, kind := range [...]*schema.Element{id, title, updated} {
		c.Recommend(kind, "Copy it from the feed that the entry came from.")
	}
	return c.Count(author) > 0
}

// checkID is section 4.2.6.
func checkID(c *check.Checker) (text string, ok bool) {
	if text, ok = c.Leaf(id); ok {
		if canonical := norm.NFC.String(check.Canonical(text)); canonical != text {
			c.Report(feed.FragileID, "<%s> is %.80q, whose canonical form is %.80q", c.Written(), text, canonical)
		}
	}
	return text, ok
}

// checkTombstone is section 3 of RFC 6721.
func (p *checker) checkTombstone() {
	entryID, _ := p.Attr(ref)
	at, _ := p.Attr(when)
	if !p.buried.Add(entryID + " " + at) {
		p.Report(feed.RepeatedValue, "an earlier <%s> has the same ref and when", p.Name.Written).Hint("Keep one.")
	}
}

// links are those of one feed, entry or source.
type links struct {
	alternates check.Set
	hasSelf    bool
}

func (l *links) add(c *check.Checker) {
	if relation(c) != feed.RelAlternate {
		return
	}
	mediaType, _ := c.Attr(linkType)
	language, _ := c.Attr(hreflang)
	if !l.alternates.Add(strings.ToLower(mediaType + " " + language)) {
		c.Report(feed.RepeatedElement, "an earlier alternate <%s> has the same type and hreflang", c.Name.Written).
			Hint(`Keep one, and give the others rel="related", or their own type or hreflang.`)
	}
}
