// Package page reads HTML: it makes an entry's markup safe, and finds a page's
// links, its metadata, its article and its list of items.
package page

import (
	"bytes"
	"net/url"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// cutNotice ends what passes [MaxBytes], before or after it is made safe.
const cutNotice = "<p>[The rest is left out: it is past the limit of 16 MiB.]</p>"

// Content is an entry's body, made safe.
type Content struct {
	// HTML holds only harmless elements, all closed. Every address in it is
	// absolute, but for links to its own footnotes. Only img[src] and
	// video[poster] load by themselves.
	HTML string
	// Text is what a person would read, with a line for each block.
	Text string
}

// Sanitize makes HTML safe to show, and gives its text, in one pass. Addresses
// are resolved against base; those that stay relative are dropped.
//
// It shares bluemonday's tokenizer, but that library leaves tags unbalanced, so
// that an entry could close the page around it, and neither resolves addresses
// nor gives text. Its pass alone is slower than this one (bench/sanitize).
func Sanitize(markup, base string) Content {
	if markup == "" {
		return Content{}
	}
	cut := len(markup) > MaxBytes
	if markup = markup[:min(len(markup), MaxBytes)]; !utf8.ValidString(markup) {
		markup = strings.ToValidUTF8(markup, "\uFFFD")
	}
	markup = strings.ReplaceAll(markup, "\x00", "")

	s := sanitizers.Get().(*sanitizer)
	defer sanitizers.Put(s)
	*s = sanitizer{
		nesting: nesting{out: s.out[:0], open: s.open[:0]},
		text:    s.text[:0],
		attrs:   s.attrs[:0],
		z:       html.NewTokenizer(strings.NewReader(markup)),
		markup:  markup,
		rawBase: base,
	}
	cut = !s.run() || cut
	if s.closeFrom(0); cut {
		s.out = append(s.out, cutNotice...)
	}
	return Content{HTML: string(bytes.TrimSpace(s.out)), Text: s.text.String()}
}

// Text returns the plain text of HTML.
func Text(markup string) string { return Sanitize(markup, "").Text }

// sanitizers spares each entry the allocation of its buffers.
var sanitizers = sync.Pool{New: func() any { return new(sanitizer) }}

type sanitizer struct {
	nesting
	text  plainText
	z     *html.Tokenizer
	attrs attributes

	markup    string
	rawBase   string
	base      *url.URL        // parsed when first needed
	anchors   map[string]bool // found when first needed
	endTags   map[string]int  // how many are left of each dropped element
	lastImage string          // since the last text
	inEmbed   bool            // whose label is no part of the text
}

// run reports whether it reached the end.
func (s *sanitizer) run() bool {
	for len(s.out) <= MaxBytes {
		switch token := s.z.Next(); token {
		case html.ErrorToken:
			return true
		case html.TextToken:
			s.characters()
		case html.StartTagToken, html.SelfClosingTagToken:
			s.startTag(token == html.SelfClosingTagToken)
		case html.EndTagToken:
			s.endTag()
		}
	}
	return false
}

func (s *sanitizer) characters() {
	text := s.z.Raw()
	if bytes.IndexByte(text, '&') < 0 && bytes.IndexByte(text, '<') < 0 {
		s.out = append(s.out, text...)
	} else {
		text = s.z.Text()
		s.out = appendEscaped(s.out, text)
	}
	if s.inEmbed {
		return
	}
	before := len(s.text)
	if s.text.write(text); len(s.text) > before {
		s.lastImage = ""
	}
}

// element returns the name under which a tag is written, and its rule. It
// breaks the text's line where the tag does.
func (s *sanitizer) element(name []byte) (string, rule) {
	s.inEmbed = false
	r := ruleFor(name)
	if r == 0 && isSection(name) {
		name, r = []byte("div"), keep|block|breaks
	}
	if r&breaks != 0 {
		s.text.breakLine()
	}
	return atom.String(name), r
}

func (s *sanitizer) startTag(selfClosing bool) {
	tag, hasAttrs := s.z.TagName()
	name, r := s.element(tag)
	s.attrs.read(s.z, hasAttrs)
	if name == "title" && len(s.text) == 0 { // of a whole page, not a tag named in a sentence
		r = drop
	}
	if name == "iframe" {
		s.embed()
	}
	if r&drop != 0 && !selfClosing && (r&raw != 0 || s.isClosed(name)) {
		skipElement(s.z, name)
		return
	}
	s.z.NextIsNotRawText()
	if r&keep == 0 {
		return
	}
	var source string
	if name == "img" {
		// A lazy image is often repeated inside noscript.
		if source = s.imageSource(); source == "" || source == s.lastImage {
			return
		}
		s.lastImage = source
	}
	if !s.makeRoom(name, r) {
		return
	}
	s.out = append(append(s.out, '<'), name...)
	s.writeAttrs(name, source)
	s.out = append(s.out, '>')
	if r&void == 0 {
		s.open = append(s.open, name)
		if selfClosing {
			s.closeFrom(len(s.open) - 1)
		}
	}
}

func (s *sanitizer) endTag() {
	inLine := s.text.inLine()
	tag, _ := s.z.TagName()
	name, r := s.element(tag)
	closed := r&keep != 0 && r&void == 0 && s.close(name)
	if name == "br" || name == "p" && !closed && inLine { // a browser breaks the line at both
		s.out = append(s.out, "<br>"...)
	}
}

// isClosed reports whether an end tag is left for an element that is to be
// dropped. Without one it is a tag named in a sentence, or a slip, and must not
// take the rest of the entry with it.
func (s *sanitizer) isClosed(name string) bool {
	if s.endTags == nil {
		s.endTags = map[string]int{}
	}
	left, counted := s.endTags[name]
	if !counted {
		left = strings.Count(strings.ToLower(s.markup), "</"+name)
	}
	s.endTags[name] = left - 1
	return left > 0
}

// skipElement reads past the end of the element whose start tag was just read.
func skipElement(z *html.Tokenizer, name string) {
	for depth := 1; depth > 0; {
		switch token := z.Next(); token {
		case html.ErrorToken:
			return
		case html.SelfClosingTagToken:
			z.NextIsNotRawText()
		case html.StartTagToken:
			if tag, _ := z.TagName(); string(tag) == name {
				depth++
			} else if name == "svg" { // in which no element holds raw text
				z.NextIsNotRawText()
			}
		case html.EndTagToken:
			if tag, _ := z.TagName(); string(tag) == name {
				depth--
			}
		}
	}
}

func (s *sanitizer) writeAttrs(name, imageSource string) {
	switch name {
	case "a":
		href := s.attrs.get("href")
		// Stored HTML is read again, for a rebuilt index or an import, and must give the same.
		if s.inEmbed = s.attrs.get("class") == EmbedClass && s.webURL(href) != ""; s.inEmbed {
			s.attr("class", EmbedClass)
		}
		s.link(href)
	case "img":
		s.attr("src", imageSource)
		s.out = append(s.out, ` loading="lazy"`...)
	case "source":
		s.attr("src", s.webURL(s.attrs.get("src")))
	case "audio", "video":
		s.attr("src", s.webURL(s.attrs.get("src")))
		s.attr("poster", s.webURL(s.attrs.get("poster")))
		s.out = append(s.out, ` controls preload="none"`...)
	}
	for _, a := range s.attrs {
		switch {
		case isPlainAttr(name, a.name):
			s.out = append(append(append(s.out, ' '), a.name...), `="`...)
			s.out = append(appendEscaped(s.out, a.value), '"')
		case string(a.name) == "id" && s.isAnchor(string(a.value)):
			s.attr("id", idPrefix+strings.TrimPrefix(string(a.value), idPrefix))
		}
	}
}

func (s *sanitizer) attr(name, value string) {
	if value != "" {
		s.out = append(append(append(s.out, ' '), name...), `="`...)
		s.out = append(appendEscaped(s.out, value), '"')
	}
}
