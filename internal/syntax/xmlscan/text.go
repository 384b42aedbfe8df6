package xmlscan

import (
	"bytes"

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

// Leaf is a short cut from a start tag to its end tag, for an element that is
// already read and holds just text or just one CDATA section. It returns that,
// mostly without copying it, or else does nothing.
func (s *Scanner) Leaf() (text []byte, ok bool) {
	w := s.doc.Window()
	n := bytes.IndexByte(w, '<')
	if s.isEmpty || n < 0 || len(w) > s.doc.Limits.Token {
		return nil, false
	}
	text, rest := w[:n], w[n:]
	body, isSection := bytes.CutPrefix(rest, []byte("<![CDATA["))
	if isSection {
		if text, rest, ok = bytes.Cut(body, []byte("]]>")); !ok || skipSpace(w, 0) < n || bytes.Contains(text, []byte("[CDATA[")) {
			return nil, false
		}
		rest = rest[skipSpace(rest, 0):]
	}
	end := s.lexOwnEnd(rest)
	if end == 0 {
		return nil, false
	}
	if !isSection && bytes.IndexByte(text, '&') >= 0 {
		s.Text = s.appendDecoded(s.Text[:0], text, s.doc.Offset())
		if text = s.Text; len(text) > s.doc.Limits.Token {
			s.doc.FailTooLarge()
		}
		if s.doc.Err() != nil {
			return nil, false
		}
	}
	s.doc.Advance(len(w) - len(rest) + end)
	s.pop(false)
	return text, true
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
