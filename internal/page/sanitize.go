// Package page reads HTML: it makes an entry's markup safe, and finds a page's
// links, its metadata, its article and its list of items.
package page

import (
	"bytes"
	"cmp"
	"net/url"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/sheaf-feeds/sheaf/internal/uri"
)

// EmbedClass marks the link that stands for an iframe. A reader may load its
// address in a sandboxed frame when the user asks.
const EmbedClass = "embed"

// idPrefix keeps an entry's anchors apart from those of the page that shows it.
const idPrefix = "entry-"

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
	lastImage string          // since the last text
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
			name, _ := s.z.TagName()
			if name, r := s.element(name); r&keep != 0 && r&void == 0 {
				s.close(name)
			}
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
	before := len(s.text)
	if s.text.write(text); len(s.text) > before {
		s.lastImage = ""
	}
}

// element returns the name under which a tag is written, and its rule. It
// breaks the text's line where the tag does.
func (s *sanitizer) element(name []byte) (string, rule) {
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
	if r&drop != 0 && !selfClosing {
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
		s.link(s.attrs.get("href"))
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

func (s *sanitizer) link(href string) {
	if id, ok := strings.CutPrefix(href, "#"); ok && s.isAnchor(id) {
		s.attr("href", "#"+idPrefix+strings.TrimPrefix(id, idPrefix))
	} else if address := SafeURL(s.resolve(href)); address != "" {
		s.attr("href", address)
		s.out = append(s.out, ` rel="noopener noreferrer"`...)
	}
}

// isAnchor reports whether the markup both has an id and links to it, as with a footnote.
func (s *sanitizer) isAnchor(id string) bool {
	if s.anchors == nil {
		s.anchors = findAnchors(s.markup)
	}
	return s.anchors[id]
}

func findAnchors(markup string) map[string]bool {
	anchors := map[string]bool{}
	if !strings.Contains(markup, `="#`) && !strings.Contains(markup, `='#`) {
		return anchors
	}
	var attrs attributes
	var ids []string
	linked := map[string]bool{}
	for z := html.NewTokenizer(strings.NewReader(markup)); z.Next() != html.ErrorToken; {
		_, hasAttrs := z.TagName()
		attrs.read(z, hasAttrs)
		if id, ok := strings.CutPrefix(attrs.get("href"), "#"); ok {
			linked[id] = true
		}
		if id := attrs.get("id"); id != "" {
			ids = append(ids, id)
		}
	}
	for _, id := range ids {
		anchors[id] = linked[id]
	}
	return anchors
}

// embed writes a link in place of an iframe.
func (s *sanitizer) embed() {
	address := cmp.Or(s.webURL(s.attrs.get("src")), s.webURL(s.attrs.get("data-src")))
	if address == "" || s.attrs.invisible() || !s.makeRoom("a", keep) {
		return
	}
	s.out = append(s.out, `<a class="`+EmbedClass+`"`...)
	s.link(address)
	s.out = appendEscaped(append(s.out, '>'), cmp.Or(s.attrs.get("title"), address))
	s.out = append(s.out, "</a>"...)
}

// imageSource returns an image's address, or "" for a tracking pixel.
func (s *sanitizer) imageSource() string {
	if s.attrs.invisible() {
		return ""
	}
	source := s.attrs.imageSource()
	for _, kind := range [...]string{"png", "jpeg", "gif", "webp", "avif"} {
		if rest, ok := strings.CutPrefix(source, "data:image/"); ok && strings.HasPrefix(rest, kind+";") {
			return source
		}
	}
	if source = s.webURL(source); isBeacon(source) {
		return ""
	}
	return source
}

func (s *sanitizer) webURL(ref string) string {
	if address := s.resolve(ref); uri.IsWeb(address) {
		return StripTracking(address)
	}
	return ""
}

func (s *sanitizer) resolve(ref string) string {
	if ref == "" {
		return ""
	}
	if s.rawBase != "" && !uri.IsWeb(ref) {
		s.base, s.rawBase = parseBase(s.rawBase), ""
	}
	return Resolve(s.base, ref)
}
