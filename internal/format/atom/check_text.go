package atom

import (
	"bytes"
	"encoding/base64"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
)

// checkText is section 3.1.
func checkText(c *check.Checker) {
	if holds, _ := c.Attr(textType); !checkConstruct(c) {
		c.Report(feed.BadValue, "the type of <%s> is %.80q, which is not allowed", c.Name.Written, holds).Hint("Write text, html or xhtml.")
		c.Skip()
	}
}

// checkConstruct checks the element if it is of one of the three types of text.
func checkConstruct(c *check.Checker) bool {
	switch holds, ok := c.Attr(textType); {
	case !ok, holds == "text":
		checkPlain(c)
	case holds == "html":
		c.HTML(&words)
	case holds == "xhtml":
		checkXHTML(c)
	default:
		return false
	}
	return true
}

// checkPlain lets "a<b" and "R&D" pass: Atom's text is literal, and only an end
// tag or a whole reference suggests that HTML was meant.
func checkPlain(c *check.Checker) {
	text, ok := c.Bytes()
	if ok && (len(bytes.TrimSpace(text)) == 0 || bytes.Contains(text, []byte("</")) || bytes.Contains(text, []byte("/>")) ||
		bytes.IndexByte(text, '&') >= 0 && bytes.IndexByte(text, ';') >= 0) {
		c.Check("", check.Value{Type: schema.Text, Facets: &words}, string(text))
	}
}

// checkXHTML is section 3.1.1.3.
func checkXHTML(c *check.Checker) {
	divs, others := 0, 0
	for {
		isStart := c.Next()
		if len(bytes.TrimSpace(c.Text)) > 0 {
			others++
		}
		if !isStart {
			break
		}
		if c.Name.Space == ns.XHTML && string(c.Name.Local) == "div" {
			divs++
			c.XHTML()
		} else {
			others++
			c.Skip()
		}
	}
	if (divs != 1 || others > 0) && !c.Cut {
		c.Report(feed.BadXHTML, `<%s> has type="xhtml", but what it holds is not one XHTML <div>`, c.Written())
	}
}

// IsInline reports whether the current start tag, of the kind, is content that holds its own text.
func IsInline(c *check.Checker, kind *schema.Element) bool { return kind == content && !c.HasAttr(src) }

// checkContent is section 4.1.3. It reports whether the content is there to be
// read, and so needs no summary.
func checkContent(c *check.Checker) (readable bool) {
	isElsewhere := c.HasAttr(src)
	if !isElsewhere && checkConstruct(c) {
		return true
	}
	written, hasType := c.Attr(textType)
	mediaType, _, _ := strings.Cut(strings.ToLower(written), ";")
	mediaType = strings.TrimSpace(mediaType)
	isMediaType := hasType && c.Check(textType.Name, check.Is(schema.MediaType, 0), written)
	if strings.HasPrefix(mediaType, "multipart/") || strings.HasPrefix(mediaType, "message/") {
		isMediaType = false
		c.Report(feed.BadMediaType, "the type of <%s> is %.80q, which is composite", c.Name.Written, written).Hint("Give one version of the content.")
	}
	switch {
	case isElsewhere:
		if !hasType {
			c.Report(feed.MissingRecommended, "<%s> has a src but no type", c.Name.Written).Hint("Give the media type of what is at that address.")
		}
		if text, ok := c.Bytes(); ok && len(bytes.TrimSpace(text)) > 0 {
			c.Report(feed.StrayText, "<%s> has a src, so it must be empty", c.Written())
		}
		return false
	case !isMediaType:
		c.Skip()
	case mediaType == "text/html", mediaType == "application/xhtml+xml":
		if !readPage(c, mediaType == "text/html") {
			c.Report(feed.PoorlySupported, "the type of <%s> is %s, which means a whole page", c.Written(), mediaType).
				Hint(`For a piece of a page, write type="html" or type="xhtml".`)
		}
	case strings.HasSuffix(mediaType, "/xml"), strings.HasSuffix(mediaType, "+xml"), strings.Contains(mediaType, "/xml-"):
		checkXML(c, mediaType)
	case strings.HasPrefix(mediaType, "text/"):
		c.Leaf(content.Where(schema.Is(schema.Filled)))
	default:
		checkBase64(c)
		return false
	}
	return true
}

// checkXML asks inline XML for a root element, which a DTD or an entity need not have.
func checkXML(c *check.Checker, mediaType string) {
	roots := 0
	for ; c.Next(); roots++ {
		c.Skip()
	}
	if roots != 1 && !strings.Contains(mediaType, "/xml-") && !c.Cut {
		c.Report(feed.Mismatch, "the type of <%s> is %.80s, but what it holds is not one XML element", c.Written(), mediaType).
			Hint("Write the document's root element here, unescaped.")
	}
}

// readPage consumes the element, and reports whether it has an html element.
func readPage(c *check.Checker, escaped bool) (isWhole bool) {
	if escaped {
		text, _ := c.Bytes()
		return bytes.Contains(bytes.ToLower(text), []byte("<html"))
	}
	for c.Next() {
		isWhole = isWhole || string(c.Name.Local) == "html"
		c.Skip()
	}
	return isWhole
}

func checkBase64(c *check.Checker) {
	text, ok := c.Bytes()
	if _, err := base64.StdEncoding.AppendDecode(nil, bytes.Join(bytes.Fields(text), nil)); ok && err != nil {
		c.Report(feed.BadValue, "<%s> is not in base64, as its type requires", c.Written()).Hint(`Encode it, or write type="text" or type="html".`)
	}
}
