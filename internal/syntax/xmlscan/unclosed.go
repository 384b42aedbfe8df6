package xmlscan

import (
	"bytes"
	"math"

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
// raw HTML tags that often have no end tag. Left open they would pass the depth limit.
func (s *Scanner) tooDeepForHTML() bool {
	const deep = 64
	if len(s.open) < deep {
		return false
	}
	switch string(bytes.ToLower(s.openName(len(s.open) - 1))) {
	case "br", "hr", "img", "wbr", "input", "source", "p", "li", "dd", "dt", "td", "th", "tr", "option", "font", "span":
		return true
	}
	return false
}

// CloseUnclosed is for a start tag that looks like a sibling of the element
// around it. If that element turns out to have no end tag, CloseUnclosed makes
// the missing one the current tag, and returns true; the start tag comes again.
// Otherwise the current tag stays, though its bytes may have moved.
func (s *Scanner) CloseUnclosed() bool {
	const siblings = 3
	around := len(s.open) - 2
	return around > 0 && !s.open[around].hasEnd && s.mayPeek() && s.closeOuter(func() bool {
		if s.open[around].hasEnd = s.findsEnds(s.openName(around), s.openName(around-1), 1, siblings); !s.open[around].hasEnd {
			s.reportUnclosed(around)
		}
		return !s.open[around].hasEnd
	})
}

// CloseNamesake is CloseUnclosed for an element that holds others and cannot
// hold its like. It closes the outer one, whether or not an end tag follows.
func (s *Scanner) CloseNamesake() bool {
	return !s.isEmpty && s.closeOuter(func() bool {
		nested := s.opensWithTag(s.tag.length)
		if nested {
			s.doc.ReportMarked(feed.MisplacedElement, len(s.open), "<%s> is inside another; read as the next one", s.openName(len(s.open)-1))
		}
		return nested
	})
}

// closeOuter takes back the current start tag, and closes the element around it
// if should, which may look ahead from that tag, says so.
func (s *Scanner) closeOuter(should func() bool) bool {
	s.isEmpty = false
	s.pop(false)
	s.doc.Rewind(s.tagStart)
	switch {
	case should():
		s.pop(true)
	case !s.readStartTag(): // the document failed meanwhile
		s.cut()
	default:
		return false
	}
	return true
}

// HoldsElements reports whether a start tag follows the current one, with only
// space between. It must not be followed by [Scanner.CloseUnclosed] at the same tag.
func (s *Scanner) HoldsElements() bool {
	if s.isEmpty {
		return false
	}
	s.Name.detach() // looking ahead may move the window
	for i := range s.Attrs {
		s.Attrs[i].detach()
		s.Attrs[i].Value = bytes.Clone(s.Attrs[i].Value)
	}
	return s.opensWithTag(0)
}

func (n *Name) detach() {
	n.Written = bytes.Clone(n.Written)
	n.Local = n.Written[len(n.Written)-len(n.Local):]
}

func (s *Scanner) opensWithTag(i int) bool {
	for s.doc.Need(i+2) && class[s.doc.Window()[i]]&space != 0 {
		i++
	}
	return s.doc.Need(i+2) && s.doc.Window()[i] == '<' && isNameStart(s.doc.Window()[i+1])
}

// MendSlash is for the start tag of an element that is usually empty, but may
// nest. If the elements of its name, this one and those around it, turn out to
// have too few end tags, it is taken to lack the slash of "/>". The tag's bytes
// are invalid afterwards.
func (s *Scanner) MendSlash() {
	if s.isEmpty || !s.lacksSlashes && !s.opensWithTag(0) {
		return
	}
	top := len(s.open) - 1
	outer := top
	for outer > 0 && bytes.EqualFold(s.openName(outer), s.openName(top)) {
		outer--
	}
	if s.mayPeek() { // after that, the document is taken to keep its habit
		s.lacksSlashes = !s.findsEnds(s.openName(top), s.openName(outer), top-outer, math.MaxInt)
	}
	if s.lacksSlashes {
		s.reportUnclosed(top)
		s.isEmpty = true
	}
}

// maxPeek is how far ahead to look for an end tag.
const maxPeek = 1 << 20

// mayPeek keeps all the looking ahead linear in the document's length.
func (s *Scanner) mayPeek() bool { return s.peeked <= 8*s.tagStart+4*maxPeek }

// peekLimit keeps a look ahead from failing as a token that is too large.
func (s *Scanner) peekLimit() int { return min(maxPeek, s.doc.Limits.Token/2) }

// findsEnds looks ahead for the end tags of so many open elements of the name. It
// gives up at the end of their parent, or once it has met siblings namesakes.
func (s *Scanner) findsEnds(name, parent []byte, open, siblings int) bool {
	seen, i := 0, 0
	defer func() { s.peeked += int64(i) }()
	for ; i < s.peekLimit() && s.mayPeek(); i++ {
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
			if open--; open == 0 {
				return true
			}
		case isTag(tag, "/", parent):
			return false
		case isTag(tag, "", name) && tag[len(tag)-1] != '/':
			open++
			if seen++; seen == siblings {
				return false
			}
		}
		if end < 0 {
			return seen == 0
		}
		i = end
	}
	return open < s.doc.Limits.Depth
}

func isTag(tag []byte, slash string, name []byte) bool {
	tag, ok := bytes.CutPrefix(tag, []byte(slash))
	return ok && bytes.EqualFold(tag[:skipName(tag, 0)], name)
}
