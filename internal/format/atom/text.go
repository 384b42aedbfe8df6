package atom

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// A construct says what a text construct or a content element holds.
type construct struct {
	holds  holding
	base64 bool
}

type holding uint8

const (
	plainText holding = iota
	escapedHTML
	inlineXML
	alternatives // Atom 0.3's multipart/alternative
	binary
)

// constructOf reads the type attribute, and the mode of Atom 0.3.
func constructOf(r *xmlread.Reader) construct {
	written, _ := r.LookupAttr(textType)
	how, _ := r.LookupAttr(mode)
	mediaType, _, _ := strings.Cut(strings.ToLower(string(written)), ";")
	c := construct{base64: string(how) == "base64"}
	switch isXML := mediaType == "xhtml" || strings.HasSuffix(mediaType, "/xml") || strings.HasSuffix(mediaType, "+xml"); {
	case mediaType == "html", mediaType == "text/html", isXML && (c.base64 || string(how) == "escaped"):
		c.holds = escapedHTML
	case mediaType == "" && r.Space() == ns.None: // in RSS's own namespace, where text is HTML
		c.holds = escapedHTML
	case isXML:
		c.holds = inlineXML
	case mediaType == alternativesType:
		c.holds = alternatives
	case mediaType == "application/octet-stream": // in practice, text
		c.base64 = c.base64 || len(how) == 0
	case strings.Contains(mediaType, "/") && !strings.HasPrefix(mediaType, "text/"):
		c.holds = binary
	}
	return c
}

// isReadable reports whether the current content element can be given as HTML.
// One that is elsewhere, or is a picture or the like, is kept as an extension.
func isReadable(r *xmlread.Reader) bool {
	_, elsewhere := r.LookupAttr(src)
	return !elsewhere && constructOf(r).holds != binary
}

func readPlain(r *xmlread.Reader) string {
	c := constructOf(r)
	if c == (construct{holds: plainText}) {
		return r.Literal()
	}
	return markup.Plain(c.readHTML(r))
}

func readHTML(r *xmlread.Reader) string { return constructOf(r).readHTML(r) }

func (c construct) readHTML(r *xmlread.Reader) string {
	switch {
	case c.base64:
		encoded := r.Literal()
		decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(encoded), ""), "="))
		if err != nil || !utf8.Valid(decoded) {
			r.BadValue(encoded, "text in base64")
			return ""
		}
		if c.holds == escapedHTML {
			return strings.TrimSpace(string(decoded))
		}
		return markup.Escape(strings.TrimSpace(string(decoded)))
	case c.holds == escapedHTML:
		return r.HTML()
	case c.holds == alternatives:
		return readAlternatives(r)
	}
	return r.XHTML() // which escapes plain text
}

// readAlternatives returns the first version in HTML, or else the first in text.
func readAlternatives(r *xmlread.Reader) string {
	var html, plain string
	for kind := range r.Children(multipart) {
		switch {
		case kind == nil || !isReadable(r):
		case constructOf(r).holds == plainText:
			xmlread.First(&plain, readHTML(r))
		default:
			xmlread.First(&html, readHTML(r))
		}
	}
	xmlread.First(&html, plain)
	return html
}
