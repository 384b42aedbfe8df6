package rss

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/format/atom"
	"github.com/sheaf-feeds/sheaf/internal/format/module"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// A checker holds a document to its version's specification. What the RSS Best
// Practices Profile only advises is a warning.
type checker struct {
	*check.Checker
	format feed.Format
	ids    check.Set
	items  int
	// bodies counts the current item's xhtml:body and inline atom:content.
	bodies int
	// commentCount is the first slash:comments.
	commentCount *check.Spot
}

// itemDepth is that of an <item> in <rss>.
const itemDepth = 3

var modules = sync.OnceValue(func() check.Modules {
	all := maps.Clone(module.Vocabularies())
	all[ns.Atom] = atom.Borrowable()
	return all
})

// Only an item's description is HTML.
var plainDescription = leaf(description.Name, schema.Text).Where(plain)

// Check checks the document whose root c is at.
func Check(c *check.Checker, format feed.Format) {
	p := &checker{Checker: c, format: format}
	c.Modules = modules()
	if format != feed.RSS20 && format != feed.RSS10 {
		c.Report(feed.ObsoleteVersion, "RSS %s is obsolete", number(format)).Hint("Convert it: sheaf convert --to rss.")
	}
	if p.isNetscapes() && format != feed.RSS091 {
		c.Report(feed.BadVersion, "the DOCTYPE is that of RSS 0.91, but the document is RSS %s", number(format)).Hint("Remove the DOCTYPE.")
	}
	if format == feed.RSS10 || format == feed.RSS090 {
		p.checkRDF()
		return
	}
	c.Special = p.checkExtension
	c.RequireNamespace(ns.None, "")
	c.Root(root)
	if v, ok := c.Attr(version); ok && v != number(format) {
		c.Report(feed.BadVersion, "there is no <rss> of version %.20q", v).Hint(`Write version="2.0".`)
	}
	p.checkForeignAttrs()
	if schema.SameName(c.Name.Local, channel.Name) {
		p.checkChannel()
		return
	}
	for kind := range c.Children(root, 0) {
		if kind == channel {
			p.checkChannel()
		}
	}
}

func number(format feed.Format) string { return strings.TrimPrefix(string(format), "rss-") }

func (p *checker) checkExtension(kind *schema.Element) {
	if kind != nil && kind.Space == ns.Podcast && kind.Name == module.LiveItem {
		p.Parent(item, schema.InEntry)
		return
	}
	if kind == nil && p.Name.Space == ns.XHTML && p.Depth() == itemDepth+1 && string(p.Name.Local) == "body" {
		p.bodies++
	}
	atom.CheckElement(p.Checker, kind)
}

func (p *checker) checkForeignAttrs() {
	for i := range p.Attrs {
		if a := &p.Attrs[i]; a.Space != ns.None && a.Space != ns.XML {
			p.Report(feed.PoorlySupported, "<%s> has the attribute %s, but RSS provides only for elements to be added", p.Name.Written, a.Written).
				Hint("Remove it, or make it an element.")
		}
	}
}

// A said is a value, with its spot for a later finding.
type said struct {
	text string
	at   check.Spot
}

// read checks a leaf of parent, and returns its value unless that is faulty.
func (p *checker) read(parent, kind *schema.Element) said {
	if text, ok := p.Leaf(p.limited(parent, kind)); ok {
		return said{text, p.Here()}
	}
	return said{}
}

func (p *checker) checkChannel() {
	var own, pictured struct{ title, link said }
	var history atom.History
	hasSelf, inItems := false, false
	for kind := range p.Children(p.channelTable(), schema.InHead) {
		p.checkAge(channel, kind)
		history.Add(p.Checker, kind)
		if inItems && kind != item {
			inItems = false
			p.Report(feed.ElementOrder, "the channel's <%s> comes after an item", p.Name.Written).Hint("Put the items last.")
		}
		switch kind {
		case item:
			inItems = true
			p.checkItem()
		case title:
			own.title = p.read(channel, kind)
		case link:
			own.link = p.read(channel, kind)
		case description:
			p.read(channel, plainDescription)
		case image:
			pictured.title, pictured.link = p.checkImage(kind)
		case textInput, netscapeInput:
			p.checkInputName(kind)
			p.checkTextInput(kind)
		case skipHours, skipDays:
			p.checkSkips(kind)
		case rating:
			if label := p.read(channel, kind).text; label != "" && !strings.HasPrefix(strings.ToUpper(label), "(PICS-") {
				p.Report(feed.PoorlySupported, "<%s> is %.80q, which is not a PICS label", p.Written(), label).Hint("Remove it, or use <media:rating>.")
			}
		case cloud:
			if how, ok := p.Attr(protocol); ok && !slices.Contains([]string{"xml-rpc", "soap", "http-post"}, strings.ToLower(how)) {
				p.Report(feed.Unregistered, "the protocol of <%s> is %.80q", p.Name.Written, how).Hint("Write xml-rpc, soap or http-post.")
			}
		default:
			if atom.IsSelf(p.Checker, kind) {
				hasSelf = true
				atom.CheckSelf(p.Checker)
			} else if limited := p.limited(channel, kind); limited != kind {
				p.Leaf(limited)
			}
		}
	}
	p.checkSame(pictured.title, own.title)
	p.checkSame(pictured.link, own.link)
	p.checkRedundancy(channelSynonyms)
	history.Check(p.Checker)
	if p.commentCount != nil && p.Count(lastBuildDate) == 0 && !p.Cut {
		p.Add(*p.commentCount, feed.MissingRecommended, "comments are counted, but the channel has no <lastBuildDate> to say when")
	}
	module.CheckPodcastHead(p.Checker, language)
	if p.format == feed.RSS091 {
		p.Recommend(language, "RSS 0.91 asks for it.")
	}
	if p.format == feed.RSS20 && !hasSelf && !p.Cut {
		p.Report(feed.MissingSelf, "<%s> has no link to the feed itself", p.Written()).
			Hint(`Add <atom:link rel="self" href="the feed's address"/>, and xmlns:atom="` + ns.Atom.URI() + `" on <rss>.`)
	}
}

func (p *checker) checkSame(pictured, own said) {
	if pictured.text != "" && own.text != "" && check.Canonical(pictured.text) != check.Canonical(own.text) {
		p.Add(pictured.at, feed.Mismatch, "the image's <%s> is %.80q, but the channel's is %.80q", pictured.at.Element, pictured.text, own.text)
	}
}

func (p *checker) checkImage(table *schema.Element) (itsTitle, itsLink said) {
	for kind := range p.Children(table, 0) {
		switch kind {
		case title:
			itsTitle = p.read(image, kind)
		case link:
			itsLink = p.read(image, kind)
		case description:
			p.read(image, plainDescription)
		case url:
			if address := p.read(image, kind).text; module.IsOtherPicture(address, ".gif", ".jpg", ".jpeg", ".png") {
				p.Report(feed.PoorlySupported, "<%s> is %.80q, which is not a GIF, JPEG or PNG file", p.Written(), address).
					Hint("RSS provides only for those three.")
			}
		}
	}
	return itsTitle, itsLink
}

func (p *checker) checkTextInput(table *schema.Element) {
	p.Report(feed.PoorlySupported, "hardly any reader shows <%s>", p.Name.Written).Hint("Remove it.")
	for kind := range p.Children(table, 0) {
		switch kind {
		case title, link:
			p.read(textInput, kind)
		case description:
			p.read(textInput, plainDescription)
		case name:
			if text, ok := p.Leaf(p.limited(textInput, kind)); ok && !isFieldName(text) {
				p.Report(feed.BadValue, "<%s> is %.80q, which is not the name of a form's field", p.Written(), text).
					Hint("Start with a letter, and go on with letters, digits and : - . _ only.")
			}
		}
	}
}

func isFieldName(text string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	text = strings.ToLower(text)
	return text != "" && strings.Contains(letters, text[:1]) && strings.Trim(text, letters+"0123456789:-._") == ""
}

func (p *checker) checkSkips(list *schema.Element) {
	var skipped check.Set
	for kind := range p.Children(list, 0) {
		if kind != hour && kind != day {
			continue
		}
		text, ok := p.Leaf(kind)
		if n, err := strconv.Atoi(text); err == nil {
			text = strconv.Itoa(n % 24)
			p.checkMidnight(n)
		}
		if ok && !skipped.Add(text) {
			p.Report(feed.RepeatedValue, "the %s %s is listed twice", kind.Name, text).Hint("Keep one.")
		}
	}
	p.Recommend(list.Children[0].Element, "List one at least, or leave the list out.")
}

func (p *checker) checkItem() {
	p.countItem()
	hasDescription, enclosures := false, 0
	p.bodies = 0
	for kind := range p.Children(p.itemTable(), schema.InEntry) {
		p.checkAge(item, kind)
		switch kind {
		case guid:
			p.checkGUID()
		case enclosure:
			enclosures++
			p.checkEnclosure(enclosures)
		case description, typedDescription:
			if hasDescription = true; p.format == feed.RSS091 {
				p.read(item, plainDescription)
			}
		case module.Encoded:
			if !hasDescription {
				p.Report(feed.ElementOrder, "<%s> has no <description> before it", p.Name.Written).
					Hint("Give a summary in <description> first: some readers show only that.")
			}
		case title, link:
			p.Leaf(p.limited(item, kind))
		default:
			if kind.Space == ns.Slash && kind.Name == comments.Name && p.commentCount == nil {
				p.commentCount = new(p.Here())
			} else if atom.IsInline(p.Checker, kind) {
				p.bodies++
			}
		}
	}
	if p.bodies > 0 && p.bodies+p.Count(description)+p.Count(module.Encoded) > 1 {
		p.Report(feed.Redundant, "<%s> has <atom:content> or <xhtml:body> beside another text, and readers differ on which to show", p.Written()).
			Hint("Put the summary in <description>, and the whole text in <content:encoded>.")
	}
	if p.CountNamed(ns.ITunes, "duration") > 0 {
		p.Recommend(enclosure, "Apple Podcasts lists no episode without it.")
	}
	p.checkRedundancy(itemSynonyms)
	switch p.format {
	case feed.RSS091:
		p.Require(title)
		p.Require(link)
	case feed.RSS20:
		p.Require(title, description)
		p.Recommend(guid, "Without an id that never changes, readers show an edited item as a new one.")
	}
}

func (p *checker) checkEnclosure(nth int) {
	if address, _ := p.Attr(urlAttr); !uri.IsWeb(strings.TrimSpace(address)) && check.Accepts(urlAttr.Type, &urlAttr.Facets, address) {
		p.Check(urlAttr.Name, check.Is(schema.URL, schema.Web), address)
	}
	if nth == 2 && p.format != feed.RSS093 && p.format != feed.RSS094 {
		p.Report(feed.PoorlySupported, "the item has more than one <%s>", p.Name.Written).Hint("Most readers take only one. Make an item for each.")
	}
}

func (p *checker) checkGUID() {
	says, _ := p.Attr(isPermaLink)
	id, ok := p.Leaf(guid)
	if !ok {
		return
	}
	switch scheme := strings.ToLower(uri.Scheme(id)); {
	case strings.EqualFold(strings.TrimSpace(says), "false"):
		const fewDigits = 9
		if _, err := strconv.Atoi(id); err == nil && len(id) < fewDigits {
			p.Report(feed.FragileID, "<%s> is %s, a number that other feeds are sure to use too", p.Written(), id)
		}
	case scheme == "" || !strings.HasPrefix(id[len(scheme):], "://"):
		p.Report(feed.BadID, "<%s> is %.80q, which is no page's address, yet counts as a permalink", p.Written(), id).
			Hint(`Add isPermaLink="false".`)
	default:
		p.Check("", check.Is(schema.URL, 0), id)
	}
	if id != "" && !p.ids.Add(id) {
		p.Report(feed.RepeatedValue, "an earlier item also has the guid %.80q", id)
	}
}

// A synonym is a module's element that says what one of RSS's own does.
type synonym struct {
	own   *schema.Element
	space ns.Space
	name  string
}

var (
	channelSynonyms = []synonym{
		{managingEditor, ns.DublinCore, "creator"}, {webMaster, ns.DublinCore, "publisher"}, {language, ns.DublinCore, "language"},
		{copyright, ns.DublinCore, "rights"}, {pubDate, ns.DublinCore, "date"}, {lastBuildDate, ns.DCTerms, "modified"},
		{generator, ns.Admin, "generatorAgent"}, {webMaster, ns.DublinCore, "creator"}, {category, ns.DublinCore, "subject"},
	}
	itemSynonyms = []synonym{
		{author, ns.DublinCore, "creator"}, {pubDate, ns.DublinCore, "date"}, {category, ns.DublinCore, "subject"},
		{source, ns.DublinCore, "source"}, {guid, ns.Atom, "id"}, {pubDate, ns.Atom, "published"},
		{author, ns.Atom, "author"}, {category, ns.Atom, "category"}, {title, ns.Atom, "title"},
	}
)

func (p *checker) checkRedundancy(synonyms []synonym) {
	for _, s := range synonyms {
		if p.CountNamed(s.space, s.name) > 0 && p.Count(s.own) > 0 {
			p.Report(feed.Redundant, "<%s> has both <"+s.own.Name+"> and <%s:%s>", p.Written(), s.space.Prefix(), s.name)
		}
	}
}
