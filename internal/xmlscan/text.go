package xmlscan

import (
	"bytes"
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
)

// readText adds the text before the next "<" to s.Text. It returns false if
// the document ends first, and otherwise leaves two bytes or more in the window.
func (s *Scanner) readText() bool {
	w := s.doc.Window()
	// Most text is nothing, or the indentation before a tag.
	n := skipSpace(w, 0)
	if n+1 < len(w) && w[n] == '<' {
		s.Text = append(s.Text, w[:n]...)
	} else {
		if i := bytes.IndexByte(w[n:], '<'); i >= 0 && n+i+1 < len(w) {
			n += i
		} else if n = s.doc.Index(n, "<"); n < 0 || !s.doc.Need(n+2) {
			return false
		}
		if s.doc.Strict {
			s.reportSectionEnd(s.doc.Window()[:n])
		}
		s.Text = s.appendDecoded(s.Text, s.doc.Window()[:n], s.doc.Offset())
	}
	if len(s.Text) > s.doc.Limits.Token {
		s.doc.FailTooLarge()
	}
	s.doc.Advance(n)
	return s.doc.Err() == nil
}

// reportSectionEnd reports "]]>" in the text at the window's start.
func (s *Scanner) reportSectionEnd(text []byte) {
	if i := bytes.Index(text, []byte("]]>")); i >= 0 {
		s.doc.Report(feed.BadMarkup, s.doc.Offset()+int64(i), `"]]>" ends no CDATA section; write it as ]]&gt;`)
	}
}

func (s *Scanner) bareLessThan() {
	if len(s.doc.Window()) == 0 {
		return
	}
	s.doc.Report(feed.BareLessThan, s.doc.Offset(), `"<" that starts no tag read as text; write it as &lt;`)
	s.Text = append(s.Text, '<')
	s.doc.Advance(1)
}

// readSpecial reads what starts with "<!" or "<?".
func (s *Scanner) readSpecial() {
	const cdata, doctype = "<![CDATA[", "<!DOCTYPE"
	at := s.doc.Offset()
	switch {
	case s.doc.HasPrefix("<!--"):
		if body, ok := s.enclosed("<!--", "-->"); ok && (bytes.Contains(body, []byte("--")) || bytes.HasSuffix(body, []byte("-"))) {
			s.doc.Report(feed.BadMarkup, at, `a comment holds "--"`)
		}
	case s.doc.HasPrefix("<?"):
		s.readInstruction()
	case s.hasKeyword(cdata):
		body, _ := s.enclosed(cdata, "]]>")
		s.Text = append(s.Text, body...)
	case s.hasKeyword(doctype):
		if s.rooted() {
			s.doc.Report(feed.MisplacedDeclaration, at, "the DOCTYPE belongs before the root element")
		}
		s.readDoctype()
	default:
		s.bareLessThan()
	}
}

// rooted reports whether the root has started.
func (s *Scanner) rooted() bool { return s.Name.Written != nil }

// hasKeyword reports whether the text goes on with keyword in any letter case.
func (s *Scanner) hasKeyword(keyword string) bool {
	if s.doc.HasPrefix(keyword) {
		return true
	}
	w := s.doc.Window()
	if len(w) < len(keyword) || !bytes.EqualFold(w[:len(keyword)], []byte(keyword)) {
		return false
	}
	s.doc.Report(feed.BadMarkup, s.doc.Offset(), "%s must be in capitals", keyword)
	return true
}

// enclosed consumes and returns the text from opener, at the window's start,
// to closer. With no closer the document is cut short, unless it ends properly.
func (s *Scanner) enclosed(opener, closer string) (body []byte, ok bool) {
	end := -1
	if !slices.Contains(s.absent, closer) {
		if end = s.doc.Index(len(opener), closer); end < 0 && s.endsProperly() {
			s.absent = append(s.absent, closer)
		}
	}
	if end < 0 && slices.Contains(s.absent, closer) && s.doc.Err() == nil {
		return s.unenclosed(opener, closer), false
	}
	if end < 0 {
		s.doc.Truncate(opener + " has no " + closer)
		s.doc.Drain()
		return nil, false
	}
	body = s.doc.Window()[len(opener):end]
	s.doc.Advance(end + len(closer))
	return body, true
}

// endsProperly reports whether the window, which has all that is left of the
// document, ends with the root's end tag.
func (s *Scanner) endsProperly() bool {
	w := s.doc.Window()
	last := bytes.LastIndex(w, []byte("</"))
	return len(s.open) > 0 && last >= 0 && isTag(w[last+1:], "/", s.openName(0))
}

// unenclosed reads what lacks its closer. A CDATA section ends with its element,
// and any other opener is text.
func (s *Scanner) unenclosed(opener, closer string) (body []byte) {
	if closer != "]]>" {
		s.bareLessThan()
		return nil
	}
	s.doc.Report(feed.BadMarkup, s.doc.Offset(), "%s has no %s; closed with its element", opener, closer)
	body = s.doc.Window()[len(opener):]
	for end := 0; ; end++ {
		n := bytes.Index(body[end:], []byte("</"))
		if n < 0 {
			break
		}
		if end += n; isTag(body[end+1:], "/", s.openName(len(s.open)-1)) || isTag(body[end+1:], "/", s.openName(max(len(s.open)-2, 0))) {
			body = body[:end]
			break
		}
	}
	s.doc.Advance(len(opener) + len(body))
	for _, mistyped := range [...]string{"]]", "]>", "]] >", "]]&gt;"} {
		if text, ok := bytes.CutSuffix(bytes.TrimRight(body, " \n\t"), []byte(mistyped)); ok {
			return text
		}
	}
	return body
}

func (s *Scanner) readInstruction() {
	const opener = "<?"
	if !s.rooted() && s.doc.HasPrefix("<? xml") {
		s.doc.Report(feed.BadMarkup, s.doc.Offset(), `no space belongs between "<?" and "xml"`)
	} else if !s.doc.Need(len(opener)+1) || !isNameStart(s.doc.Window()[len(opener)]) || slices.Contains(s.absent, "?>") {
		s.bareLessThan()
		return
	}
	// Instructions in feeds hold no ">", so stopping there forgives a missing "?".
	at := s.doc.Offset()
	end := s.doc.Index(0, ">")
	isXML := end >= 0 && bytes.HasPrefix(bytes.ToLower(s.doc.Window()[:min(end, len("<?xml"))]), []byte("<?xml"))
	closer := "?>"
	if isXML && s.doc.Window()[end-1] != '?' && bytes.Count(s.doc.Window()[:end], []byte(`"`))%2 == 0 {
		s.doc.Report(feed.BadMarkup, at, `"<?" must end with "?>"`)
		closer = ">"
	}
	body, ok := s.enclosed(opener, closer)
	body = bytes.TrimPrefix(body, []byte(" "))
	end = skipName(body, 0)
	switch target := body[:end]; {
	case ok && bytes.EqualFold(target, []byte("xml")):
		s.readDeclaration(body, at)
	case s.doc.Strict && (end < len(body) && class[body[end]]&space == 0 || bytes.ContainsAny(target, ":\u00a0")):
		s.doc.Report(feed.BadMarkup, at, `"<?" must be followed by a name and then a plain space, as in <?xml version="1.0"?>`)
	}
}
