// Package markup converts between plain text and the small pieces of HTML that
// documents put in their fields.
package markup

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding/charmap"
)

// Escape returns plain text as HTML.
func Escape(text string) string {
	if !strings.Contains(text, "&") && !strings.Contains(text, "<") && !strings.Contains(text, ">") {
		return text
	}
	return string(AppendEscaped(make([]byte, 0, len(text)+len(text)/8), []byte(text)))
}

// AppendEscaped appends plain text as HTML.
func AppendEscaped(dst, text []byte) []byte { return appendEscaped(dst, text, '>') }

// AppendQuoted appends plain text as an attribute's value, with its quotes.
func AppendQuoted(dst, text []byte) []byte {
	return append(appendEscaped(append(dst, '"'), text, '"'), '"')
}

// appendEscaped escapes "&", "<" and the byte that could end the text's context.
func appendEscaped(dst, text []byte, closer byte) []byte {
	if bytes.IndexByte(text, '&') < 0 && bytes.IndexByte(text, '<') < 0 && bytes.IndexByte(text, closer) < 0 {
		return append(dst, text...)
	}
	done := 0
	for i, c := range text {
		if c != '&' && c != '<' && c != closer {
			continue
		}
		dst, done = append(dst, text[done:i]...), i+1
		switch c {
		case '&':
			dst = append(dst, "&amp;"...)
		case '<':
			dst = append(dst, "&lt;"...)
		case '>':
			dst = append(dst, "&gt;"...)
		default:
			dst = append(dst, "&quot;"...)
		}
	}
	return append(dst, text[done:]...)
}

// Unwrap removes the delimiters of a CDATA section that is the whole of s: a
// template escaped them, or put one section inside another.
func Unwrap(s string) string {
	if inner, ok := strings.CutPrefix(s, "<![CDATA["); ok && strings.HasSuffix(inner, "]]>") && strings.Count(inner, "]]>") == 1 {
		return strings.TrimSpace(strings.TrimSuffix(inner, "]]>"))
	}
	return s
}

// Plain returns the text of a title or a name that may be HTML, trimmed. Tags
// go, and complete references are decoded. What only resembles them stays:
// "1 < 2", "&copy=2", and "Vec<T>" where no end tag shows that it is markup.
func Plain(s string) string {
	if strings.IndexByte(s, '<') < 0 {
		return strings.TrimSpace(decode(s))
	}
	s = Unwrap(s)
	hasEndTag := strings.Contains(s, "</")
	var out strings.Builder
	apart, hidden := false, false
	for z := html.NewTokenizer(strings.NewReader(s)); ; {
		kind := z.Next()
		text := string(z.Raw())
		switch kind {
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			name, _ := z.TagName()
			traits := elementTraits(name)
			if hidden = traits&unseen != 0 && kind == html.StartTagToken && hasEndTag; !hidden {
				z.NextIsNotRawText()
			}
			if traits != 0 || hasEndTag {
				apart = apart || traits&block != 0
				continue
			}
		case html.CommentToken:
			if strings.HasPrefix(text, "<!--") && strings.HasSuffix(text, "-->") {
				continue
			}
		}
		if !hidden && text != "" {
			if apart && out.Len() > 0 && text[0] > ' ' && out.String()[out.Len()-1] > ' ' {
				out.WriteByte(' ')
			}
			apart = false
			out.WriteString(decode(text))
		}
		if kind == html.ErrorToken {
			return strings.TrimSpace(out.String())
		}
	}
}

// decode replaces the references that end with their semicolon.
func decode(s string) string {
	if strings.IndexByte(s, '&') < 0 {
		return s
	}
	const longestRef = len("&CounterClockwiseContourIntegral;")
	var out strings.Builder
	for {
		before, after, found := strings.Cut(s, "&")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		ref := s[len(before):]
		ref = ref[:strings.IndexByte(ref[:min(len(ref), longestRef)], ';')+1]
		if code, n := CharRef([]byte(ref)); n > 0 && (code >= ' ' || code == '\n' || code == '\t' || code == '\r') {
			out.WriteRune(Intended(code))
		} else if text, ok := Entity(ref); ok {
			out.WriteString(text)
		} else {
			out.WriteByte('&')
			ref = "&"
		}
		s = after[len(ref)-1:]
	}
}

// Entity returns the text of one whole HTML entity, such as "&eacute;".
func Entity(ref string) (string, bool) {
	if len(ref) < len("&lt;") || ref[1] == '#' {
		return "", false
	}
	// HTML also decodes the start of "&copy=2;", which leaves the semicolon behind.
	text := html.UnescapeString(ref)
	return text, text == ";" || !strings.HasSuffix(text, ";") && !strings.Contains(ref[1:], "&")
}

// CharRef returns the number in the "&#n;" or "&#xn;" at the start of b, and
// its length, which is 0 if there is none. The number may be no character.
func CharRef(b []byte) (code rune, length int) {
	if len(b) < len("&#0;") || b[0] != '&' || b[1] != '#' {
		return 0, 0
	}
	base, start := rune(10), len("&#")
	if b[start]|0x20 == 'x' {
		base, start = 16, start+1
	}
	for i := start; i < len(b); i++ {
		switch c := rune(b[i]); {
		case '0' <= c && c <= '9':
			code = code*base + c - '0'
		case base == 16 && 'a' <= c|0x20 && c|0x20 <= 'f':
			code = code*base + (c | 0x20) - 'a' + 10
		case c == ';' && i > start:
			return code, i + 1
		default:
			return 0, 0
		}
		code = min(code, utf8.MaxRune+1)
	}
	return 0, 0
}

// Intended returns the character that a reference's author meant: as in HTML,
// the numbers 128 to 159 are those of Windows-1252.
func Intended(code rune) rune {
	if 0x80 <= code && code <= 0x9F {
		if r := charmap.Windows1252.DecodeByte(byte(code)); r != utf8.RuneError {
			return r
		}
	}
	return code
}

// IsElement reports whether HTML has an element of the name.
func IsElement(name []byte) bool { return elementTraits(name) != 0 }

// IsVoid reports whether the HTML element of the name takes no end tag.
func IsVoid(name []byte) bool { return elementTraits(name)&void != 0 }

type traits uint8

const (
	inline traits = 1 << iota
	block
	void
	unseen
)

func elementTraits(name []byte) traits {
	var small [len("blockquote")]byte
	if len(name) > len(small) {
		return 0
	}
	for i, c := range name {
		small[i] = c | 0x20 // which leaves digits as they are
	}
	switch string(small[:len(name)]) {
	case "br", "hr":
		return block | void
	case "area", "base", "col", "embed", "img", "input", "link", "meta", "param", "source", "track", "wbr":
		return void
	case "script", "style":
		return unseen
	case "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog", "div",
		"dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "head",
		"header", "html", "legend", "li", "main", "menu", "nav", "ol", "p", "pre", "section", "summary", "table",
		"tbody", "td", "tfoot", "th", "thead", "title", "tr", "ul":
		return block
	case "a", "abbr", "acronym", "audio", "b", "bdi", "bdo", "big", "blink", "button", "canvas", "cite", "code",
		"del", "dfn", "em", "font", "i", "iframe", "ins", "kbd", "label", "mark", "marquee", "math", "nobr",
		"noscript", "object", "option", "picture", "q", "rp", "rt", "ruby", "s", "samp", "select", "small", "span",
		"strike", "strong", "sub", "sup", "svg", "textarea", "time", "tt", "u", "var", "video":
		return inline
	}
	return 0
}
