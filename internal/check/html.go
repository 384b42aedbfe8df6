package check

import (
	"bytes"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/input"
	"github.com/sheaf-feeds/sheaf/internal/markup"
	"github.com/sheaf-feeds/sheaf/internal/ns"
	"github.com/sheaf-feeds/sheaf/internal/schema"
	"github.com/sheaf-feeds/sheaf/internal/uri"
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

// judgeHTML returns the first fault in a piece of HTML. It looks only at start
// tags, by hand: HTML is most of a feed, and the tokenizer of x/net/html would
// take several times as long as all the rest of validation.
func judgeHTML(html []byte, hasBase bool) fault {
	foreign := false // SVG and MathML have names of their own
	for {
		i := bytes.IndexByte(html, '<')
		if i < 0 || i+1 == len(html) {
			return fault{}
		}
		if html = html[i+1:]; bytes.HasPrefix(html, []byte("!--")) {
			var closed bool
			if _, html, closed = bytes.Cut(html, []byte("-->")); !closed {
				return fault{code: feed.BadHTML, says: "has an HTML comment that never ends", ofWhole: true}
			}
			continue
		}
		if !isLetter(html[0]) {
			continue
		}
		var name []byte
		name, html = cutHTMLName(html)
		foreign = foreign || string(name) == "svg" || string(name) == "math"
		if f := judgeHTMLElement(name, foreign); f.code != "" {
			return f
		}
		for {
			for len(html) > 0 && (html[0] == '/' || input.IsSpace(html[0])) {
				html = html[1:]
			}
			if len(html) == 0 {
				return fault{code: feed.BadHTML, says: "has an HTML tag, <%s, that never ends", detail: string(name), ofWhole: true}
			}
			if html[0] == '>' {
				break
			}
			var attr, value []byte
			attr, html = cutHTMLName(html)
			value, html = cutHTMLValue(html)
			if f := judgeHTMLAttr(attr, value, hasBase); f.code != "" {
				return f
			}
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

// XHTML checks the content of an element of XHTML. Its faults are reported on the
// element around it, which is the one that a feed's author knows.
func (c *Checker) XHTML() {
	first := c.judgeXHTMLTag()
	depth, hasTags := c.Depth(), false
	for c.Depth() >= depth {
		if !c.Next() {
			continue
		}
		hasTags = true
		if c.Name.Space == ns.None {
			c.Report(feed.WrongNamespace, "<%s> is in XHTML text, but in no namespace", c.Name.Written).Hint(`Remove xmlns="", or add the prefix.`)
		}
		if first.code == "" && c.Name.Space == ns.XHTML {
			first = c.judgeXHTMLTag()
		}
	}
	switch {
	case hasTags, c.Cut:
	case isBlank(c.Text):
		first = fault{code: feed.Blank, says: "is empty", ofWhole: true}
	case bytes.Contains(c.Text, []byte("</")):
		first = fault{code: feed.MarkupInText, says: "holds XHTML whose tags are all escaped", hint: `Write the tags unescaped, or say type="html".`, ofWhole: true}
	}
	c.at--
	c.reportFault("", first, "")
	c.at++
}

func (c *Checker) judgeXHTMLTag() fault {
	f := judgeHTMLElement(c.Name.Local, false)
	for i := 0; i < len(c.Attrs) && f.code == ""; i++ {
		f = judgeHTMLAttr(c.Attrs[i].Written, c.Attrs[i].Value, c.XMLBase() != "")
	}
	return f
}
