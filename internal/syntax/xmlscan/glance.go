package xmlscan

import "bytes"

// A Glance looks ahead, without consuming, through markup that needs neither
// decoding nor repair: tags with no attributes, whose names are known, around
// plain text. A reader can take such a run of tags at once, and leave anything
// else to [Scanner.Next].
type Glance struct {
	rest   []byte
	length int // of the window
}

// Glance starts a look at what follows the current end tag. It goes no further
// than what is already read, and two elements deep.
func (s *Scanner) Glance() Glance {
	if s.closing > 0 || s.doc.Strict || len(s.open)+2 > s.doc.Limits.Depth {
		return Glance{}
	}
	w := s.doc.Window()
	w = w[:min(len(w), s.doc.Limits.Token)]
	return Glance{w, len(w)}
}

// Pass consumes what g has been through, which must be whole elements.
func (s *Scanner) Pass(g *Glance) { s.doc.Advance(g.length - len(g.rest)) }

// String returns a copy of some of the document's text.
func (s *Scanner) String(text []byte) string { return s.doc.String(text) }

// Start passes a start tag of the name, and reports whether it came next.
func (g *Glance) Start(name string) bool {
	w := g.rest[skipSpace(g.rest, 0):]
	n := len(name) + 1
	if n >= len(w) || w[0] != '<' || w[n] != '>' || string(w[1:n]) != name {
		return false
	}
	g.rest = w[n+1:]
	return true
}

// End is Start for an end tag.
func (g *Glance) End(name string) bool {
	w := g.rest[skipSpace(g.rest, 0):]
	n := len(name) + 2
	if n >= len(w) || w[0] != '<' || w[1] != '/' || w[n] != '>' || string(w[2:n]) != name {
		return false
	}
	g.rest = w[n+1:]
	return true
}

// Leaf passes an element of the name, if one comes next and holds only plain
// text, and returns that text, trimmed.
func (g *Glance) Leaf(name string) []byte {
	ahead := *g
	if !ahead.Start(name) {
		return nil
	}
	text := ahead.rest[:max(bytes.IndexByte(ahead.rest, '<'), 0)]
	if ahead.rest = ahead.rest[len(text):]; !ahead.End(name) || bytes.IndexByte(text, '&') >= 0 {
		return nil
	}
	*g = ahead
	return bytes.TrimSpace(text)
}
