package xmlscan

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// maxJunk is how much may come before the root: enough for a script's warnings.
const maxJunk = 64 << 10

// findRoot reads the prolog, passing over the text and the HTML tags that
// failing scripts print before their document.
func (s *Scanner) findRoot() error {
	var failure error
	for junk := 0; junk <= maxJunk; {
		c, ok := s.doc.SkipSpace()
		if !ok {
			break
		}
		at := s.doc.Offset()
		name := string(s.peekTagName(c))
		switch {
		case strings.EqualFold(name, "html"), s.hasKeyword("<!DOCTYPE html"):
			if s.Dig() {
				return nil
			}
			return feed.ErrHTML
		case name != "" && (!markup.IsElement([]byte(name)) || name == "header" || name == "base"): // Scrutari's roots
			if s.readRoot() {
				return nil
			}
		case s.doc.HasPrefix("<!") || s.doc.HasPrefix("<?"):
			s.Text = s.Text[:0]
			if s.readSpecial(); len(s.Text) == 0 {
				continue
			}
		default:
			switch {
			case name != "":
				failure = feed.ErrHTML
			case errors.Is(failure, feed.ErrHTML):
			case s.doc.HasPrefix("＜"):
				failure = feed.ErrFullWidth
			case s.doc.HasPrefix("&lt;?xml"), junk == 0 && s.doc.HasPrefix("&lt;"):
				failure = fmt.Errorf(`%w: its markup is escaped, with &lt; in place of "<"`, feed.ErrUnknownFormat)
			}
			s.doc.Advance(1)
		}
		if junk++; junk == 1 {
			s.doc.Report(feed.JunkBeforeRoot, at, "text before the start of the document ignored")
		}
	}
	return cmp.Or(failure, fmt.Errorf("%w: it has no root element", feed.ErrUnknownFormat))
}

func (s *Scanner) readRoot() bool {
	s.doc.Decode("")
	ok := s.doc.Need(2) && s.readStartTag()
	s.rootBindings = len(s.bindings)
	return ok
}

// rooted reports whether the root has started.
func (s *Scanner) rooted() bool { return s.Name.Written != nil }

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
	position := s.doc.Position(at)
	if position != (input.Position{Line: 1, Column: 1}) {
		s.doc.Report(feed.MisplacedDeclaration, at, "the XML declaration must come first, with not even a space before it")
	}
	if len(s.open) > 0 {
		s.cutIfRestarted(position)
	}
	if s.rooted() || s.Declaration != "" {
		return
	}
	s.Declaration = string(body[len("xml"):])
	tag := []byte("<xml" + s.Declaration + " >")
	label, wellFormed := "", bytes.HasPrefix(body, []byte("xml"))
	lexed := &s.tag
	wellFormed = lexed.lex(tag, true, manyAttrs) == isStartTag && wellFormed
	for _, a := range lexed.attrs {
		a.valueEnd = max(a.valueEnd, a.value) // the last may have no end
		wellFormed = wellFormed && a.fault == ""
		if name := string(tag[a.name:a.nameEnd]); strings.EqualFold(name, "encoding") || name == "charset" {
			wellFormed = wellFormed && name != "charset"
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
