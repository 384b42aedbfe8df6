package check

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
	"github.com/sheaf-feeds/sheaf/internal/syntax/xmlscan"
)

// This file has the rules of XML that the scanner need not look at to read.

var (
	xmlBase = Value{schema.URL, &schema.Facets{Traits: schema.Relative | schema.Unicode | schema.Exact}}
	xmlLang = Value{schema.Language, &schema.Facets{}}
)

func (c *Checker) checkProlog() {
	start := Spot{Position: input.Position{Line: 1, Column: 1}}
	if c.Declaration == "" {
		return
	}
	rest := strings.Fields(strings.NewReplacer("=", " ", `"`, " ", "'", " ").Replace(c.Declaration))
	take := func(name string) (value string) {
		if len(rest) >= 2 && rest[0] == name {
			value, rest = rest[1], rest[2:]
		}
		return value
	}
	version, _, standalone := take("version"), take("encoding"), take("standalone")
	switch {
	case slices.ContainsFunc(c.problems, func(p *feed.Problem) bool { return p.Code == feed.BadMarkup }): // the scanner has said it
	case len(rest) > 0, standalone != "" && standalone != "yes" && standalone != "no":
		c.Add(start, feed.BadMarkup, "the XML declaration may have only version, encoding and standalone, in that order").
			Hint(`Write <?xml version="1.0" encoding="UTF-8"?>.`)
	case version != "1.0":
		c.Add(start, feed.BadVersion, "the XML version is %s, but readers accept only 1.0", quote(version)).
			Hint(`Write <?xml version="1.0". This is the version of XML, not that of the format.`)
	}
	if _, declared := charset.Lookup(c.Encoding); declared != "" {
		switch family := strings.TrimRight(declared, "lbe"); {
		case strings.HasPrefix(c.doc.Encoding, family), strings.EqualFold(c.doc.Encoding, c.Encoding):
		case c.doc.BOM != "":
			c.Add(start, feed.WrongCharset, "the declaration says %s, but the byte order mark says %s", c.Encoding, c.doc.BOM)
		case c.doc.Charset != "":
			c.Add(start, feed.CharsetConflict, "the declaration says %s, but the document is served as %s", c.Encoding, c.doc.Charset)
		}
	}
}

// checkTag checks what any start tag may have.
func (c *Checker) checkTag() {
	c.checkName(&c.Name)
	for prefix, address := range c.Namespaces {
		c.checkNamespace(prefix, address)
	}
	for i := range c.Attrs {
		a := &c.Attrs[i]
		c.checkName(&a.Name)
		c.checkCharacters(a.Value)
		if len(a.Written) > len(a.Local) && c.repeatsAttr(i) {
			c.Report(feed.BadAttribute, "<%s> has the attribute %s twice, under two prefixes", c.Name.Written, a.Local)
		}
		if a.Space != ns.XML {
			continue
		}
		switch value := string(a.Value); string(a.Local) {
		case "lang":
			if value != "" {
				c.Check("xml:lang", xmlLang, value)
			}
		case "base":
			l := &c.levels[c.at]
			if base := uri.Resolve(l.base, value); c.Check("xml:base", xmlBase, value) && len(base) <= input.MaxInherited {
				l.base = base
			}
		}
	}
}

// repeatsAttr reports whether one of the few attributes before the ith has its
// namespace and its local name.
func (c *Checker) repeatsAttr(i int) bool {
	const few = 32
	return slices.ContainsFunc(c.Attrs[max(i-few, 0):i], func(a xmlscan.Attr) bool {
		return a.URI != "" && a.URI == c.Attrs[i].URI && bytes.Equal(a.Local, c.Attrs[i].Local)
	})
}

func (c *Checker) checkNamespace(prefix, address string) {
	space := ns.Lookup(address)
	switch f := judgeURL(address, schema.Relative|schema.Unicode); {
	case address == "":
	case f.isError():
		c.reportFault(strings.TrimSuffix("xmlns:"+prefix, ":"), f, address)
	case prefix == "xmlns", (prefix == "xml") != (space == ns.XML):
		c.Report(feed.BadMarkup, "the prefix %s cannot be declared as %s", quote(prefix), quote(address)).Hint("Remove the declaration.")
	case prefix == "", space == ns.RSS090, space == ns.Atom03, space == ns.OCS:
	case space == ns.Podcast && strings.HasSuffix(address, ".md"): // its specification gives it two
	case space != ns.Unknown && address != space.URI():
		c.reportOn(c.at, prefix, feed.PoorlySupported, "the namespace %s is not spelled as its specification has it", quote(address)).
			Hint("Write xmlns:" + prefix + `="` + space.URI() + `".`)
	}
}

func (c *Checker) checkName(n *xmlscan.Name) {
	if !IsName(string(n.Local)) || len(n.Local) < len(n.Written) && !IsName(string(n.Prefix())) {
		c.Report(feed.BadMarkup, "%s is not a name that XML allows", quote(string(n.Written))).
			Hint("Use letters, digits, hyphens and one colon at most. Look for a no-break space in the tag.")
	}
}

// IsName reports whether s is an XML name without a colon.
func IsName(s string) bool {
	for i, r := range s {
		if 'a' <= r && r <= 'z' { // most are
			continue
		}
		if r == utf8.RuneError || !isNameStart(r) && (i == 0 || !isNameMark(r)) {
			return false
		}
	}
	return s != ""
}

// isNameStart and isNameMark are the productions 4 and 4a of XML 1.0.
func isNameStart(r rune) bool {
	switch {
	case r < 0xC0:
		return r == '_' || r < utf8.RuneSelf && isLetter(byte(r))
	case r < 0x2000:
		return r != 0xD7 && r != 0xF7 && r != 0x37E && (r < 0x300 || r > 0x36F)
	case r <= 0x3000:
		return r == 0x200C || r == 0x200D || 0x2070 <= r && r <= 0x218F || 0x2C00 <= r && r <= 0x2FEF
	}
	return r <= 0xD7FF || 0xF900 <= r && r <= 0xFDCF || 0xFDF0 <= r && r <= 0xFFFD || 0x10000 <= r && r <= 0xEFFFF
}

func isNameMark(r rune) bool {
	return r == '-' || r == '.' || '0' <= r && r <= '9' || r == 0xB7 || 0x300 <= r && r <= 0x36F || r == 0x203F || r == 0x2040
}

// checkCharacters looks for what is no character, and for the C1 controls, which
// are what a wrong conversion makes of curly quotes and dashes.
func (c *Checker) checkCharacters(text []byte) {
	if r, ok := findRune(text, 0xEF, 0xFFFE, 0xFFFF); ok {
		c.Report(feed.ControlCharacter, "<%s> holds U+%04X, which is no character", c.Written(), r)
	}
	if r, ok := findRune(text, 0xC2, 0x80, 0x9F); ok {
		c.Report(feed.OddCharacter, "<%s> holds the control character U+%04X", c.Written(), r).
			Hint("Windows-1252 text was read as ISO-8859-1, or encoded twice. Convert it to UTF-8, and declare that.")
	}
}

// findRune returns the first character from low to high, all of which start with lead.
func findRune(text []byte, lead byte, low, high rune) (rune, bool) {
	for {
		i := bytes.IndexByte(text, lead)
		if i < 0 {
			return 0, false
		}
		r, size := utf8.DecodeRune(text[i:])
		if low <= r && r <= high {
			return r, true
		}
		text = text[i+size:]
	}
}
