package xmlscan

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/input"
	"github.com/sheaf-feeds/sheaf/internal/markup"
)

// maxJunk is how much may come before the root: enough for a script's warnings.
const maxJunk = 64 << 10

// findRoot reads the prolog, passing over the text and the HTML tags that
// failing scripts print before their document.
func (s *Scanner) findRoot() bool {
	junk, sawHTML, sawFullWidth := 0, false, false
	for junk <= maxJunk {
		c, ok := s.doc.SkipSpace()
		if !ok {
			break
		}
		at := s.doc.Offset()
		name := s.peekTagName(c)
		switch {
		case bytes.EqualFold(name, []byte("html")):
			s.doc.Fail(feed.ErrHTML)
			return false
		case len(name) > 0 && (!markup.IsElement(name) || string(name) == "header" || string(name) == "base"): // Scrutari's roots
			s.doc.Decode("")
			if s.doc.Need(2) && s.readStartTag() {
				return true
			}
		case s.doc.HasPrefix("<!") || s.doc.HasPrefix("<?"):
			s.Text = s.Text[:0]
			if s.readSpecial(); len(s.Text) == 0 {
				continue
			}
		default:
			sawHTML = sawHTML || len(name) > 0
			sawFullWidth = sawFullWidth || s.doc.HasPrefix("＜")
			s.doc.Advance(1)
		}
		if junk == 0 {
			s.doc.Report(feed.JunkBeforeRoot, at, "text before the start of the document ignored")
		}
		junk++
	}
	switch {
	case sawHTML:
		s.doc.Fail(feed.ErrHTML)
	case sawFullWidth:
		s.doc.Fail(feed.ErrFullWidth)
	default:
		s.doc.Fail(fmt.Errorf("%w: it has no root element", feed.ErrUnknownFormat))
	}
	return false
}

// peekTagName returns the name in the start tag at the window's start, if any.
func (s *Scanner) peekTagName(first byte) []byte {
	if first != '<' || !s.doc.Need(2) || !isNameStart(s.doc.Window()[1]) {
		return nil
	}
	for skipName(s.doc.Window(), 1) == len(s.doc.Window()) {
		if !s.widen() {
			return nil
		}
	}
	return s.doc.Window()[1:skipName(s.doc.Window(), 1)]
}

// readDeclaration takes the character set from an XML declaration at offset at.
func (s *Scanner) readDeclaration(body []byte, at int64) {
	if s.doc.Position(at) != (input.Position{Line: 1, Column: 1}) {
		s.doc.Report(feed.MisplacedDeclaration, at, "the XML declaration must come first, with not even a space before it")
	}
	if s.rooted() || s.Declaration != "" {
		return
	}
	s.Declaration = string(body[len("xml"):])
	tag := []byte("<xml" + s.Declaration + " >")
	label, wellFormed := "", bytes.HasPrefix(body, []byte("xml"))
	lexed := &s.tag
	wellFormed = lexed.lex(tag, true) == isStartTag && wellFormed
	for _, a := range lexed.attrs {
		wellFormed = wellFormed && a.fault == ""
		if strings.EqualFold(string(tag[a.name:a.nameEnd]), "encoding") {
			// In a one-byte character set, curly quotes are bytes that are not UTF-8.
			label = strings.TrimFunc(string(tag[a.value:a.valueEnd]), func(r rune) bool { return r == utf8.RuneError })
		}
	}
	if !wellFormed || lexed.fault != "" || !strings.HasPrefix(strings.TrimSpace(s.Declaration), "version") {
		s.doc.Report(feed.BadMarkup, at, `the XML declaration is mistyped; write <?xml version="1.0" encoding="..."?> with straight quotes`)
	}
	s.Encoding = label
	s.doc.Decode(label)
}

// readDoctype notes the public identifier and the entities of a DOCTYPE.
func (s *Scanner) readDoctype() {
	s.doc.Decode("")
	s.doc.Advance(len("<!DOCTYPE"))
	words, end := s.readWords(true)
	if len(words) > 0 && strings.EqualFold(words[0], "html") && !s.rooted() {
		s.doc.Fail(feed.ErrHTML)
	}
	if len(words) > 2 && words[1] == "PUBLIC" {
		s.Doctype = unquote(words[2])
	}
	if end != '[' {
		return
	}
	for {
		switch c, ok := s.doc.SkipSpace(); {
		case !ok:
			return
		case c == ']':
			s.readWords(true)
			return
		case s.doc.HasPrefix("<!--"):
			s.enclosed("<!--", "-->")
		case s.doc.HasPrefix("<!ENTITY"):
			s.doc.Advance(len("<!ENTITY"))
			words, _ := s.readWords(false)
			s.declare(words)
		case c == '<':
			s.readWords(false)
		default:
			s.doc.Advance(1)
		}
	}
}

// readWords consumes a declaration up to its ">" or "[", which it returns with
// the first few words. A literal is one word, with its quotes. The DOCTYPE's own
// words hold no "<", so there one shows that a quote or the ">" is missing.
func (s *Scanner) readWords(ofDoctype bool) (words []string, end byte) {
	const wanted = 3
	for {
		c, ok := s.doc.SkipSpace()
		if !ok || c == '>' || c == '[' {
			s.doc.Advance(1)
			return words, c
		}
		if ofDoctype && c == '<' {
			s.doc.Report(feed.BadMarkup, s.doc.Offset(), `the DOCTYPE lacks a closing quote or its ">"`)
			return words, c
		}
		n := 1
		if c == '"' || c == '\'' {
			n = s.doc.Index(1, string(c)) + 1
			if tag := bytes.IndexByte(s.doc.Window()[:cmp.Or(n, len(s.doc.Window()))], '<'); ofDoctype && tag > 0 {
				n = tag
			} else if n == 0 {
				s.doc.Drain()
				return words, 0
			}
		} else {
			for s.doc.Need(n+1) && class[s.doc.Window()[n]]&nameByte != 0 {
				n++
			}
		}
		if len(words) < wanted && s.doc.Err() == nil {
			words = append(words, string(s.doc.Window()[:n]))
		}
		s.doc.Advance(n)
	}
}

func unquote(literal string) string {
	if len(literal) >= 2 && (literal[0] == '"' || literal[0] == '\'') {
		return literal[1 : len(literal)-1]
	}
	return literal
}

// declare notes a general entity. The first declaration of a name counts.
func (s *Scanner) declare(words []string) {
	if len(words) < 2 || words[0] == "%" {
		return
	}
	if s.expanded += len(words[0]) + len(words[1]); s.expanded > s.doc.Limits.Expansion {
		s.doc.FailLimit(feed.ErrExpansion, s.doc.Limits.Expansion)
	}
	if s.declared == nil {
		s.declared = map[string]entity{}
	}
	if _, ok := s.declared[words[0]]; !ok {
		// XML decodes "&#38;" when it reads the declaration, and again on each use.
		text := strings.ReplaceAll(unquote(words[1]), "&#38;", "&")
		s.declared[words[0]] = entity{text: []byte(text), external: words[1] == "SYSTEM" || words[1] == "PUBLIC"}
	}
}
