package xmlscan

import (
	"bytes"
	"math"

	"github.com/sheaf-feeds/sheaf/feed"
)

// An enclosure is a kind of markup whose content is not parsed. One that lacks
// its closer must not swallow the document up to the closer of a later one.
type enclosure uint8

const (
	comment enclosure = iota
	section
	instruction
)

var delimiters = [...]struct{ opener, closer string }{
	comment:     {"<!--", "-->"},
	section:     {"<![CDATA[", "]]>"},
	instruction: {"<?", "?>"},
}

// nowhere is the offset of a closer that the rest of the document lacks.
const nowhere = math.MaxInt64

// readSpecial reads what starts with "<!" or "<?".
func (s *Scanner) readSpecial() {
	switch {
	case s.doc.HasPrefix("<![CDATA["):
		s.readSection(len("<![CDATA["))
	case s.doc.HasPrefix("<!--"):
		s.readComment()
	case s.doc.HasPrefix("<?"):
		s.readInstruction()
	case s.hasKeyword("<!DOCTYPE"):
		s.readDoctype()
	default:
		if n := s.lexMistypedSection(); n > 0 {
			s.doc.Report(feed.BadMarkup, s.doc.Offset(), "%q read as <![CDATA[", s.doc.Window()[:n])
			s.readSection(n)
		} else {
			s.bareLessThan()
		}
	}
}

// hasKeyword reports whether the text goes on with keyword in any letter case.
func (s *Scanner) hasKeyword(keyword string) bool {
	return s.doc.Need(len(keyword)) && hasPrefixFold(s.doc.Window(), keyword)
}

func hasPrefixFold(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && bytes.EqualFold(text[:len(prefix)], []byte(prefix))
}

// lexMistypedSection returns the length of a CDATA opener that has spaces or
// small letters or lacks a bracket, or 0.
func (s *Scanner) lexMistypedSection() int {
	const longest = len("<! [ CDATA [")
	s.doc.Need(longest)
	w := s.doc.Window()
	w = w[:min(len(w), longest)]
	rest := bytes.TrimLeft(w[min(len(w), len("<!")):], " [")
	if !hasPrefixFold(rest, "CDATA") {
		return 0
	}
	rest = rest[len("CDATA"):]
	if after, ok := bytes.CutPrefix(bytes.TrimLeft(rest, " "), []byte("[")); ok {
		rest = after
	}
	return len(w) - len(rest)
}

// findCloser returns the place in the window of the first closer from start on,
// or -1. If there is none the document is cut short, unless it ends properly.
// The answer is kept, so that many openers do not each search for one closer.
func (s *Scanner) findCloser(kind enclosure, start int) int {
	known, d := &s.closers[kind], &delimiters[kind]
	if *known < s.doc.Offset()+int64(start) {
		if end := s.doc.Index(start, d.closer); end >= 0 {
			*known = s.doc.Offset() + int64(end)
		} else if *known = nowhere; !s.endsProperly() {
			s.doc.Truncate(d.opener + " has no " + d.closer)
			s.doc.Drain()
		}
	}
	if *known == nowhere || s.doc.Err() != nil {
		return -1
	}
	return int(*known - s.doc.Offset())
}

// endsProperly reports whether the window, which has all that is left of the
// document, ends with the root's end tag, or lies outside the root.
func (s *Scanner) endsProperly() bool {
	w := s.doc.Window()
	last := bytes.LastIndex(w, []byte("</"))
	return len(s.open) == 0 || last >= 0 && isTag(w[last+1:], "/", s.openName(0))
}

// outerCloser is for an enclosure that holds openers of its kind. It returns the
// place of the closer that would be its own if they nested, or -1.
func (s *Scanner) outerCloser(kind enclosure, start int) int {
	d, depth, i := &delimiters[kind], 1, start
	defer func() { s.peeked += int64(i) }()
	for ; i < s.peekLimit() && s.mayPeek() && s.doc.Need(i+len(d.closer)); i++ {
		switch {
		case s.doc.HasAt(i, d.closer):
			if depth--; depth == 0 {
				return i
			}
		case s.doc.Window()[i] != '<':
		case s.doc.HasAt(i, d.opener):
			depth++
		case kind == section && len(s.open) > 0 && s.doc.HasAt(i, "</"+string(s.openName(len(s.open)-1))+">"):
			return -1
		}
	}
	return -1
}

// indexOwnEnd returns the place in text of the end tag of the innermost element
// or of its parent, and that element's name; or -1.
func (s *Scanner) indexOwnEnd(text []byte) (at int, name []byte) {
	for len(s.open) > 0 {
		n := bytes.Index(text[at:], []byte("</"))
		if n < 0 {
			break
		}
		at += n
		for _, depth := range [...]int{len(s.open) - 1, max(len(s.open)-2, 0)} {
			if isTag(text[at+1:], "/", s.openName(depth)) {
				return at, s.openName(depth)
			}
		}
		at++
	}
	return -1, nil
}

// overruns reports whether text goes past the end of its element. An end tag
// that follows its own start tag is only an example of markup.
func (s *Scanner) overruns(text []byte) bool {
	at, name := s.indexOwnEnd(text)
	return at >= 0 && !bytes.Contains(text[:at], append([]byte("<"), name...))
}

// readSection reads a CDATA section whose opener is start bytes long.
func (s *Scanner) readSection(start int) {
	end := s.findCloser(section, start)
	if end >= 0 {
		switch before, _, hasInner := bytes.Cut(s.doc.Window()[start:end], []byte("[CDATA[")); {
		case !hasInner:
		case s.overruns(before):
			end = -1
		default:
			if outer := s.outerCloser(section, start); outer > end {
				s.doc.Report(feed.BadMarkup, s.doc.Offset(), "CDATA sections cannot nest; the inner one is read as text")
				end = outer
			}
		}
	}
	switch w := s.doc.Window(); {
	case len(w) == 0: // the document has ended
	case end < 0 && s.current == len(s.open): // among elements, which it must not swallow
		s.bareLessThan()
	case end < 0:
		s.readUnclosedSection(start)
	default:
		s.Text = append(s.Text, w[start:end]...)
		s.doc.Advance(end + len("]]>"))
	}
}

func (s *Scanner) readUnclosedSection(start int) {
	s.doc.Report(feed.BadMarkup, s.doc.Offset(), "<![CDATA[ has no ]]>; closed with its element")
	w := s.doc.Window()
	body := w[min(start, len(w)):]
	if end, _ := s.indexOwnEnd(body); end >= 0 {
		body = body[:end]
	}
	s.doc.Advance(start + len(body))
	for _, mistyped := range [...]string{"]]", "]>", "]] >", "] ]>", "]]&gt;"} {
		if text, ok := bytes.CutSuffix(bytes.TrimRight(body, " \n\t"), []byte(mistyped)); ok {
			body = text
			break
		}
	}
	s.Text = append(s.Text, body...)
}

// readComment takes the opener of a comment that has no closer as text.
func (s *Scanner) readComment() {
	const start = len("<!--")
	end := s.findCloser(comment, start)
	if end >= 0 && bytes.Contains(s.doc.Window()[start:end], []byte("<!--")) {
		end = s.outerCloser(comment, start)
	}
	if end < 0 || s.doc.Err() != nil {
		s.bareLessThan()
		return
	}
	if bytes.Contains(s.doc.Window()[start:end+1], []byte("--")) {
		s.doc.Report(feed.BadMarkup, s.doc.Offset(), `a comment holds "--"`)
	}
	s.doc.Advance(end + len("-->"))
}

func (s *Scanner) readInstruction() {
	const start = len("<?")
	at := s.doc.Offset()
	if !s.rooted() && s.doc.HasPrefix("<? xml") {
		s.doc.Report(feed.BadMarkup, at, `no space belongs between "<?" and "xml"`)
	} else if !s.doc.Need(start+1) || !isNameStart(s.doc.Window()[start]) {
		s.bareLessThan()
		return
	}
	end, closer := s.findBareEnd(), ">"
	if end >= 0 {
		s.doc.Report(feed.BadMarkup, at, `"<?" must end with "?>"`)
	} else if end, closer = s.findCloser(instruction, start), "?>"; end >= 0 && s.mayPeek() {
		if s.peeked += int64(end); s.overruns(s.doc.Window()[:end]) {
			end = -1
		}
	}
	if end < 0 {
		s.bareLessThan()
		return
	}
	body := bytes.TrimPrefix(s.doc.Window()[start:end], []byte(" "))
	s.doc.Advance(end + len(closer))
	n := skipName(body, 0)
	switch target := body[:n]; {
	case bytes.EqualFold(target, []byte("xml")):
		s.readDeclaration(body, at)
	case s.doc.Strict && (n < len(body) && class[body[n]]&space == 0 || bytes.ContainsAny(target, ":\u00a0")):
		s.doc.Report(feed.BadMarkup, at, `"<?" must be followed by a name and then a plain space, as in <?xml version="1.0"?>`)
	}
}

// findBareEnd returns the place of a ">" that lacks its "?", or -1. The
// instructions that start with "<?xml" hold no ">" outside their quotes.
func (s *Scanner) findBareEnd() int {
	if !s.mayPeek() || !s.hasKeyword("<?xml") {
		return -1
	}
	end := s.doc.Index(0, ">")
	s.peeked += int64(max(end, 0))
	if w := s.doc.Window(); end < 0 || w[end-1] == '?' || bytes.Count(w[:end], []byte(`"`))%2 == 1 {
		return -1
	}
	return end
}
