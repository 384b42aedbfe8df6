package page

import (
	"bytes"
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/robots"
)

// Scan reads the page's metadata, links and text in one pass, without building a tree.
func (p *Page) Scan() *Meta {
	s := &scan{z: html.NewTokenizer(bytes.NewReader(p.markup)), named: map[string][]string{}}
	for {
		switch token := s.z.Next(); token {
		case html.ErrorToken:
			s.endAnchor()
			return s.meta(p.baseFrom(s.baseHref))
		case html.TextToken:
			s.characters(s.z.Text())
		case html.StartTagToken, html.SelfClosingTagToken:
			s.startTag(token == html.SelfClosingTagToken)
		case html.EndTagToken:
			name, _ := s.z.TagName()
			s.endTag(name)
		}
	}
}

// A scan gathers a page's claims about itself, as written.
type scan struct {
	Meta
	z     *html.Tokenizer
	attrs attributes

	baseHref       string
	named          map[string][]string // meta elements, by name in lower case
	linked         linkedData
	title, heading string
	times          [2]string // the first time elements: published, modified
	awaitedTime    *string   // the one that the next text gives
	articles       int

	inMain, inChrome    int // how many such elements are open
	mainText, otherText plainText
	// These collect the text of the open anchor and of the first h1.
	inAnchor, inHeading     bool
	anchorText, headingText plainText
}

// content returns where the text at this point belongs, or nil in the site's navigation.
func (s *scan) content() *plainText {
	switch {
	case s.inChrome > 0:
		return nil
	case s.inMain > 0:
		return &s.mainText
	}
	return &s.otherText
}

func (s *scan) characters(text []byte) {
	if content := s.content(); content != nil {
		content.write(text)
	}
	if s.awaitedTime != nil {
		*s.awaitedTime, s.awaitedTime = squeeze(string(text)), nil
	}
	if s.inAnchor {
		s.anchorText.write(text)
	}
	if s.inHeading {
		s.headingText.write(text)
	}
}

// region counts the elements that tell content from navigation, as one opens or closes.
func (s *scan) region(name []byte, step int) {
	switch string(name) {
	case "main", "article":
		s.inMain = max(s.inMain+step, 0)
	case "header":
		if s.inMain > 0 {
			break
		}
		fallthrough
	case "nav", "aside", "footer":
		s.inChrome = max(s.inChrome+step, 0)
	}
	if ruleFor(name)&breaks != 0 || isSection(name) {
		if content := s.content(); content != nil {
			content.breakLine()
		}
		s.characters([]byte(" "))
	}
}

func (s *scan) startTag(selfClosing bool) {
	name, hasAttrs := s.z.TagName()
	s.region(name, +1)
	tag := atom.Lookup(name)
	switch tag {
	case atom.A, atom.Area, atom.Link, atom.Meta, atom.Img, atom.Time, atom.Html, atom.Base, atom.Script:
		s.attrs.read(s.z, hasAttrs)
	}
	if selfClosing || tag == atom.Noscript {
		s.z.NextIsNotRawText()
	}
	switch tag {
	case atom.A, atom.Area, atom.Link:
		s.link(tag)
	case atom.Meta:
		s.metaElement()
	case atom.Img:
		s.image()
	case atom.Time:
		s.time()
	case atom.Html:
		s.Language = cmp.Or(s.Language, s.attrs.get("lang"), s.attrs.get("xml:lang"))
	case atom.Base:
		s.baseHref = cmp.Or(s.baseHref, s.attrs.get("href"))
	case atom.Article:
		s.articles++
	case atom.H1:
		s.inHeading = s.heading == "" && s.inChrome == 0
	case atom.Title:
		if !selfClosing && s.z.Next() == html.TextToken {
			s.title = cmp.Or(s.title, squeeze(string(s.z.Text())))
		}
	case atom.Script:
		isData := strings.EqualFold(s.attrs.get("type"), "application/ld+json")
		if !selfClosing && s.z.Next() == html.TextToken && isData {
			s.linked.read(s.z.Text())
		}
	case atom.Style, atom.Svg, atom.Template, atom.Iframe, atom.Select, atom.Textarea:
		if !selfClosing {
			skipElement(s.z, tag.String())
		}
	}
}

func (s *scan) endTag(name []byte) {
	s.region(name, -1)
	switch string(name) {
	case "a":
		s.endAnchor()
	case "h1":
		if s.inHeading {
			s.heading, s.inHeading = s.headingText.String(), false
		}
	}
}

func (s *scan) link(tag atom.Atom) {
	s.endAnchor()
	l := Link{
		URL:      s.attrs.get("href"),
		Rel:      strings.ToLower(s.attrs.get("rel")),
		Type:     strings.ToLower(s.attrs.get("type")),
		Title:    cmp.Or(s.attrs.get("title"), s.attrs.get("aria-label"), s.attrs.get("alt")),
		IsAnchor: tag != atom.Link,
	}
	if l.URL == "" {
		return
	}
	s.links = append(s.links, l)
	switch {
	case l.IsAnchor:
		s.inAnchor = tag == atom.A
	case l.Is("canonical"):
		s.Canonical = cmp.Or(s.Canonical, l.URL)
	case l.Is("icon"):
		s.Icon = cmp.Or(s.Icon, l.URL)
	case l.Is("alternate") && (l.Type == "" || l.Type == "text/html") && s.attrs.get("hreflang") != "":
		s.Translations = append(s.Translations, feed.Link{Href: l.URL, Rel: feed.RelAlternate, Language: s.attrs.get("hreflang")})
	}
}

func (s *scan) endAnchor() {
	if s.inAnchor {
		l := &s.links[len(s.links)-1]
		l.Title = cmp.Or(s.anchorText.String(), l.Title)
		s.inAnchor, s.anchorText = false, s.anchorText[:0]
	}
}

func (s *scan) metaElement() {
	name := strings.ToLower(cmp.Or(s.attrs.get("property"), s.attrs.get("name"), s.attrs.get("http-equiv"), s.attrs.get("itemprop")))
	content := squeeze(s.attrs.get("content"))
	if name == "robots" || name == robots.Agent {
		noIndex, noFollow := robots.Directives(content)
		s.NoIndex, s.NoFollow = s.NoIndex || noIndex, s.NoFollow || noFollow
	} else if content != "" {
		s.named[name] = append(s.named[name], content)
	}
}

func (s *scan) image() {
	if s.inAnchor {
		l := &s.links[len(s.links)-1]
		l.Title = cmp.Or(l.Title, s.attrs.get("alt"))
	}
	if source := s.attrs.imageSource(); s.inChrome == 0 && !strings.HasPrefix(source, "data:") && !s.attrs.invisible() && !isBeacon(source) {
		s.Images = append(s.Images, source)
	}
}

func (s *scan) time() {
	if s.inChrome > 0 && s.inMain == 0 {
		return
	}
	role := strings.ToLower(s.attrs.get("itemprop") + " " + s.attrs.get("class"))
	slot := &s.times[0]
	if !strings.Contains(role, "published") && (strings.Contains(role, "modified") || strings.Contains(role, "updated")) {
		slot = &s.times[1]
	}
	if *slot = cmp.Or(*slot, s.attrs.get("datetime")); *slot == "" {
		s.awaitedTime = slot
	}
}
