package check

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// judgePlain looks for what a reader that takes text for HTML would change.
func judgePlain(text string) fault {
	for i := range len(text) - 1 {
		switch next := text[i+1]; text[i] {
		case '<':
			if isLetter(next) || next == '/' {
				return fault{code: feed.MarkupInText, says: "has what looks like an HTML tag"}
			}
		case '&':
			end := i + 2
			for end < len(text) && (isLetter(text[end]) || isDigit(text[end])) {
				end++
			}
			if _, named := markup.Entity(text[i:end] + ";"); named || next == '#' && end > i+2 {
				return fault{code: feed.MarkupInText, says: "has what looks like the HTML reference %s", detail: text[i:end] + ";"}
			}
		}
	}
	return fault{}
}

// HTML checks an element whose text is HTML. It makes no copy of that text,
// which is long, unless the facets need one.
func (c *Checker) HTML(facets *schema.Facets) {
	switch text, ok := c.Bytes(); {
	case !ok:
	case facets.MaxLength > 0 || isBlank(text):
		c.Check("", Value{schema.HTML, facets}, string(text))
	default:
		c.reportFault("", judgeHTML(text, c.XMLBase() != ""), "")
	}
}

// judgeHTML returns the first fault in a piece of HTML. It reads the tags by
// hand: HTML is most of a feed, and the tokenizer of x/net/html would take
// several times as long as all the rest of validation.
func judgeHTML(html []byte, hasBase bool) fault {
	if f := judgeHTMLTags(html, hasBase); f.code != "" {
		return f
	}
	return judgeHTMLReferences(html)
}

func judgeHTMLTags(html []byte, hasBase bool) fault {
	var room [16][]byte
	open := openElements(room[:0])
	var nesting fault // what is unsafe matters more
	foreign := false  // SVG and MathML have names of their own
	for {
		i := bytes.IndexByte(html, '<')
		if i < 0 || i+1 == len(html) {
			return cmp.Or(nesting, open.unclosed())
		}
		var name []byte
		var f fault
		switch html = html[i+1:]; {
		case isLetter(html[0]):
			name, html = cutHTMLName(html)
			foreign = foreign || string(name) == "svg" || string(name) == "math"
			if f = judgeHTMLElement(name, foreign); f.code != "" {
				return f
			}
			tag := html
			if html, f = judgeHTMLAttrs(name, html, hasBase); f.code != "" {
				return f
			}
			if isEmpty := bytes.HasSuffix(tag[:len(tag)-len(html)], []byte("/")); !isEmpty && !markup.IsVoid(name) {
				open = append(open, name)
			}
		case html[0] == '/' && len(html) > 1 && isLetter(html[1]):
			if name, html = cutHTMLName(html[1:]); nesting.code == "" {
				open, nesting = open.close(name)
			}
		case bytes.HasPrefix(html, []byte("!--")):
			var closed bool
			if _, html, closed = bytes.Cut(html, []byte("-->")); !closed {
				return fault{code: feed.BadHTML, says: "has an HTML comment that never ends", ofWhole: true}
			}
		}
	}
}

// judgeHTMLAttrs reads a start tag from its name's end, and returns the text from its ">".
func judgeHTMLAttrs(name, html []byte, hasBase bool) (rest []byte, f fault) {
	for {
		for len(html) > 0 && (html[0] == '/' || input.IsSpace(html[0])) {
			html = html[1:]
		}
		if len(html) == 0 {
			return nil, fault{code: feed.BadHTML, says: "has an HTML tag, <%s, that never ends", detail: string(name), ofWhole: true}
		}
		if html[0] == '>' {
			return html, fault{}
		}
		var attr, value []byte
		attr, html = cutHTMLName(html)
		value, html = cutHTMLValue(html)
		if f = judgeHTMLAttr(attr, value, hasBase); f.code != "" {
			return nil, f
		}
	}
}

// openElements are the names in the start tags whose end tags have not come.
type openElements [][]byte

func (open openElements) close(name []byte) (openElements, fault) {
	for i, candidate := range slices.Backward(open) {
		if bytes.Equal(candidate, name) || bytes.EqualFold(candidate, name) {
			return open[:i], open[i+1:].unclosed()
		}
	}
	return open, fault{code: feed.BadHTML, says: "has the HTML end tag %s, which closes nothing", detail: quote("</" + string(name) + ">"), ofWhole: true}
}

// unclosed reports the innermost element whose end tag HTML does not let be left out.
func (open openElements) unclosed() fault {
	for _, name := range slices.Backward(open) {
		switch string(lower(name)) {
		case "p", "li", "dd", "dt", "rp", "rt", "option", "optgroup", "caption", "colgroup", "thead", "tbody", "tfoot", "tr", "td", "th":
		default:
			return fault{code: feed.BadHTML, says: "has the HTML tag %s, which is not closed", detail: quote("<" + string(name) + ">"), ofWhole: true}
		}
	}
	return fault{}
}

// judgeHTMLReferences looks at each "&name;" and "&#n;". A bare "&" is proper HTML.
func judgeHTMLReferences(html []byte) fault {
	for {
		i := bytes.IndexByte(html, '&')
		if i < 0 {
			return fault{}
		}
		end := i + 1
		for end < len(html) && (isLetter(html[end]) || isDigit(html[end]) || html[end] == '#') {
			end++
		}
		ref := html[i:min(end+1, len(html))]
		html = html[end:]
		if len(ref) < len("&a;") || ref[len(ref)-1] != ';' {
			continue
		}
		switch code, n := markup.CharRef(ref); {
		case string(ref) == "&amp;", string(ref) == "&quot;", string(ref) == "&lt;", string(ref) == "&gt;", string(ref) == "&nbsp;":
		case n == 0:
			if _, known := markup.Entity(string(ref)); !known {
				return fault{code: feed.BadHTML, says: "holds %s, which is no reference of HTML", detail: quote(string(ref)), hint: "Write the character itself, or the & as &amp;.", ofWhole: true}
			}
		case 0x80 <= code && code <= 0x9F:
			return fault{code: feed.OddCharacter, says: "holds %s, which is a control character", detail: string(ref), hint: "Write the character itself: this is its number in Windows-1252.", ofWhole: true}
		case !utf8.ValidRune(code), code < ' ' && !input.IsSpace(byte(code)):
			return fault{code: feed.BadHTML, says: "holds %s, which is no character", detail: quote(string(ref)), hint: "Write the character itself.", ofWhole: true}
		}
	}
}

func cutHTMLName(html []byte) (name, rest []byte) {
	for i := 1; i < len(html); i++ {
		if c := html[i]; c <= '>' && (c == '>' || c == '=' || c == '/' || c <= ' ') {
			return html[:i], html[i:]
		}
	}
	return html, nil
}

func cutHTMLValue(html []byte) (value, rest []byte) {
	if html = skipSpace(html); len(html) == 0 || html[0] != '=' {
		return nil, html
	}
	if html = skipSpace(html[1:]); len(html) > 0 && (html[0] == '"' || html[0] == '\'') {
		if end := bytes.IndexByte(html[1:], html[0]); end >= 0 {
			return html[1 : end+1], html[end+2:]
		}
	} else if end := bytes.IndexAny(html, "> \t\n"); end >= 0 {
		return html[:end], html[end:]
	}
	return nil, nil
}

func skipSpace(b []byte) []byte {
	for len(b) > 0 && input.IsSpace(b[0]) {
		b = b[1:]
	}
	return b
}

func lower(name []byte) []byte {
	for _, c := range name {
		if 'A' <= c && c <= 'Z' {
			return bytes.ToLower(name)
		}
	}
	return name
}

func judgeHTMLElement(name []byte, foreign bool) fault {
	switch name = lower(name); string(name) {
	case "p", "a", "br", "li", "span", "div", "img", "code", "em", "strong", "td": // most tags are one of these
	case "script", "style", "iframe", "frame", "frameset", "object", "embed", "applet", "meta", "link", "base":
		return fault{code: feed.UnsafeHTML, says: "holds the HTML element <%s>", detail: string(name), ofWhole: true}
	case "html", "head", "body":
		return fault{code: feed.BadHTML, says: "holds the tag <%s>, which belongs to a whole page", detail: string(name), hint: "Give only what could stand in a <div>.", ofWhole: true}
	case "colgroup", "data", "datalist", "dir", "hgroup", "map", "meter", "optgroup", "output", "progress", "search", "template":
	default:
		if !foreign && !markup.IsElement(name) && bytes.IndexByte(name, '-') < 0 {
			return fault{code: feed.BadHTML, says: "holds the tag %s, which HTML does not have", detail: quote("<" + string(name) + ">"), ofWhole: true}
		}
	}
	return fault{}
}

func judgeHTMLAttr(name, value []byte, hasBase bool) fault {
	const longestScheme = 24
	switch name = lower(name); string(name) {
	case "href", "src", "poster", "cite", "longdesc":
		value = skipSpace(value)
		if bytes.HasPrefix(value, []byte("https:")) || bytes.HasPrefix(value, []byte("http:")) || len(value) == 0 || value[0] == '#' {
			break
		}
		if scheme := uri.Scheme(string(value[:min(len(value), longestScheme)])); strings.EqualFold(scheme, "javascript") || strings.EqualFold(scheme, "vbscript") {
			return fault{code: feed.UnsafeHTML, says: "holds a %s: address", detail: scheme, ofWhole: true}
		} else if scheme == "" && !hasBase {
			return fault{code: feed.RelativeInHTML, says: "holds the relative address %s", detail: quote(string(value)), ofWhole: true}
		}
	case "style":
		style := lower(value)
		for _, risky := range [...]string{"url(", "expression(", "position", `\`, "&#"} {
			if bytes.Contains(style, []byte(risky)) {
				return fault{code: feed.UnsafeHTML, says: "holds the style %s", detail: quote(string(value)), ofWhole: true}
			}
		}
	default:
		if len(name) > len("on") && name[0] == 'o' && name[1] == 'n' && len(value) > 0 {
			return fault{code: feed.UnsafeHTML, says: "holds the script attribute %s", detail: quote(string(name)), ofWhole: true}
		}
	}
	return fault{}
}
