package xmlscan

import (
	"bytes"
	"math"
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

// This file finds what belongs to a document, but lies outside its first element.

// Dig looks inside a root of no known format, or inside bare HTML, for the root
// of a document that a proxy or a web service has wrapped, and makes that the
// current tag. A page has a title, and so its examples of feeds are not taken.
func (s *Scanner) Dig() bool {
	if s.doc.Strict {
		return false
	}
	s.open, s.names, s.Name.Written, s.isEmpty = s.open[:0], s.names[:0], nil, false
	s.unbind(0)
	found := s.seek(func(tag []byte) bool {
		name, rest := tag[:skipName(tag, 0)], tag[skipSpace(tag, skipName(tag, 0)):]
		isRoot := slices.Contains([]string{"rss", "rdf:RDF", "feed", "urlset", "sitemapindex", "opml"}, string(name))
		return isRoot && (hasPrefixFold(rest, "version") || hasPrefixFold(rest, "xml")) || hasPrefixFold(name, "title")
	})
	if !found || s.hasKeyword("<title") {
		return false
	}
	s.doc.Report(feed.JunkBeforeRoot, s.doc.Offset(), "the tags around the document ignored")
	return s.readRoot()
}

// cutIfRestarted is for an XML declaration inside the root. If neither the innermost
// element nor the root has an end tag of its own, the writer was interrupted and
// began again, so the rest lies outside. Otherwise it is an example of markup.
func (s *Scanner) cutIfRestarted(at input.Position) {
	root, inner, outer := s.openName(0), s.openName(len(s.open)-1), s.openName(max(len(s.open)-2, 0))
	if !s.doc.Strict && !s.findsEnds(inner, outer, 1, math.MaxInt) && !s.findsEnds(root, nil, 1, math.MaxInt) {
		s.doc.ReportAt(feed.UnclosedElement, at, "the document breaks off inside <%s>, and starts again", inner)
		s.closing, s.Cut = len(s.open), true
	}
}

// Finish reads what follows the root, where only comments and instructions belong.
func (s *Scanner) Finish() {
	for len(s.open) > 0 {
		s.Next()
	}
	for !s.finished {
		switch _, ok := s.doc.SkipSpace(); {
		case s.doc.HasPrefix("<!--"), s.doc.HasPrefix("<?"):
			s.readSpecial()
		case ok:
			s.doc.Report(feed.JunkAfterRoot, s.doc.Offset(), "text stands after the end of the document; only its entries are read")
			fallthrough
		default:
			s.finished = true
		}
	}
}

// Resume is called after [Scanner.Finish]. It moves to the next element of the
// name, as if that were a root with the namespaces of the real one. Half of such
// an element is what is left of an older, longer file, and ends the search.
func (s *Scanner) Resume(name string) bool {
	s.Cut = false
	found := s.seek(func(tag []byte) bool {
		tag = bytes.TrimPrefix(tag, []byte("/"))
		written := tag[:skipName(tag, 0)]
		return bytes.EqualFold(written[bytes.IndexByte(written, ':')+1:], []byte(name))
	})
	return found && !s.doc.HasPrefix("</") && s.readStartTag()
}

// seek passes text and comments up to the "<" of a tag that stop accepts, given
// the first bytes after it. It reports whether one came within maxJunk.
func (s *Scanner) seek(stop func(tag []byte) bool) bool {
	const enough = 64
	for limit := s.doc.Offset() + maxJunk; s.doc.Offset() < limit && s.doc.Need(1); {
		n := bytes.IndexByte(s.doc.Window(), '<')
		switch {
		case n < 0:
			s.doc.Advance(len(s.doc.Window()))
		case n > 0:
			s.doc.Advance(n)
		case s.doc.HasPrefix("<!--"):
			if n = s.doc.Index(0, "-->"); n < 0 {
				return false
			}
			s.doc.Advance(n)
		case !s.rooted() && s.doc.HasPrefix("<?xml "):
			s.readInstruction()
		default:
			s.doc.Need(enough)
			if w := s.doc.Window(); len(w) > 0 && stop(w[1:min(len(w), enough)]) {
				return true
			}
			s.doc.Advance(1)
		}
	}
	return false
}
