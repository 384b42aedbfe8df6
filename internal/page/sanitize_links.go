package page

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"

	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// EmbedClass marks the link that stands for an iframe. A reader may load its
// address in a sandboxed frame when the user asks.
const EmbedClass = "embed"

// idPrefix keeps an entry's anchors apart from those of the page that shows it.
const idPrefix = "entry-"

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
