package xmlscan

import (
	"bytes"

	"github.com/sheaf-feeds/sheaf/feed"
)

func (s *Scanner) reportUnclosed(depth int) {
	s.doc.ReportMarked(feed.UnclosedElement, depth, "<%s> has no end tag", s.openName(depth))
}

func (s *Scanner) closeUnclosed() {
	s.reportUnclosed(len(s.open) - 1)
	s.pop(true)
}

// tooDeepForHTML reports whether the innermost element is one of a long run of
// raw HTML tags that need no end tag. Left open they would pass the depth limit.
func (s *Scanner) tooDeepForHTML() bool {
	const deep = 64
	if len(s.open) < deep {
		return false
	}
	switch string(bytes.ToLower(s.openName(len(s.open) - 1))) {
	case "br", "hr", "img", "p", "li", "dd", "dt", "td", "tr":
		return true
	}
	return false
}

// CloseUnclosed is for a start tag that looks like a sibling of the element
// around it. If that element turns out to have no end tag, CloseUnclosed makes
// the missing one the current tag, and returns true; the start tag comes again.
// Otherwise the current tag stays, though its bytes may have moved.
func (s *Scanner) CloseUnclosed() bool {
	const outer = 2 // the start tag's own element, and the one around it
	around := len(s.open) - outer
	if around < 1 || s.open[around].hasEnd || !s.mayPeek() {
		return false
	}
	s.isEmpty = false
	s.pop(false)
	s.doc.Rewind(s.tagStart)
	if s.open[around].hasEnd = s.findsEnd(s.openName(around), s.openName(around-1)); s.open[around].hasEnd {
		if !s.readStartTag() { // the document failed meanwhile
			s.cut()
			return true
		}
		return false
	}
	s.closeUnclosed()
	return true
}

// maxPeek is how far ahead to look for an end tag.
const maxPeek = 1 << 20

// mayPeek keeps all the looking ahead linear in the document's length.
func (s *Scanner) mayPeek() bool { return s.peeked <= 8*s.tagStart+4*maxPeek }

// findsEnd looks ahead for the end tag of the open element name. It gives up at
// the end of the parent, or once several namesakes show that they are siblings.
func (s *Scanner) findsEnd(name, parent []byte) bool {
	const siblings = 3
	nested, seen, i := 0, 0, 0
	defer func() { s.peeked += int64(i) }()
	for limit := min(maxPeek, s.doc.Limits.Token/2); i < limit && s.mayPeek(); i++ {
		next := s.doc.Index(i, "<")
		if next < 0 {
			return seen == 0
		}
		i = next
		end := s.doc.Index(i, ">")
		if end < 0 {
			return seen == 0
		}
		tag := s.doc.Window()[i+1 : end]
		// A bare "<" must not hide the tag after it.
		if inner := bytes.IndexByte(tag, '<'); inner >= 0 && tag[0] != '!' {
			s.peeked += int64(len(tag))
			i += inner
			continue
		}
		switch {
		case bytes.HasPrefix(tag, []byte("![CDATA[")):
			end = s.doc.Index(i, "]]>")
		case bytes.HasPrefix(tag, []byte("!--")):
			end = s.doc.Index(i, "-->")
		case isTag(tag, "/", name):
			if nested--; nested < 0 {
				return true
			}
		case isTag(tag, "/", parent):
			return false
		case isTag(tag, "", name) && tag[len(tag)-1] != '/':
			nested++
			if seen++; seen == siblings {
				return false
			}
		}
		if end < 0 {
			return seen == 0
		}
		i = end
	}
	return true
}

func isTag(tag []byte, slash string, name []byte) bool {
	tag, ok := bytes.CutPrefix(tag, []byte(slash))
	return ok && bytes.EqualFold(tag[:skipName(tag, 0)], name)
}
