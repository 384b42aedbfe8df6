package xmlscan

import (
	"bytes"
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

// A binding is a namespace declaration in force.
type binding struct {
	prefix, uri string
	space       ns.Space
	// shadowed is one more than the index of the binding that this one hides.
	shadowed int
}

// manyAttrs is the count past which attributes and prefixes are looked up in a
// map, to keep hostile documents linear.
const manyAttrs = 32

// readStartTag reads what follows a "<", and reports whether it was a start tag.
func (s *Scanner) readStartTag() bool {
	tag := &s.tag
	found := tag.lex(s.doc.Window(), false, s.doc.Limits.Parts)
	for last := false; found == needMore && !last; {
		last = !s.widen()
		found = tag.lex(s.doc.Window(), last, s.doc.Limits.Parts)
	}
	switch {
	case found == needMore:
		s.doc.Drain()
		return false
	case found == notTag:
		s.bareLessThan()
		return false
	case found == tooManyAttrs:
		s.doc.FailTooMany()
		return false
	case tag.length > s.doc.Limits.Token:
		s.doc.FailTooLarge()
		return false
	case len(s.open) >= s.doc.Limits.Depth:
		s.doc.FailLimit(feed.ErrTooDeep, s.doc.Limits.Depth)
		return false
	}

	w := s.doc.Window()
	s.current, s.tagStart, s.isEmpty = len(s.open), s.doc.Offset(), tag.empty
	s.doc.Mark(s.current)
	s.open = append(s.open, element{})
	e := &s.open[s.current]
	e.nameStart, e.bindings = len(s.names), len(s.bindings)
	s.names = append(s.names, w[1:tag.nameEnd]...)
	if tag.fault != "" {
		s.doc.Report(feed.BadMarkup, s.tagStart, "<%s> %s", w[1:tag.nameEnd], tag.fault)
	}
	s.Attrs = s.Attrs[:0]
	if len(tag.attrs) > 0 {
		s.readAttrs(w)
	}
	s.Name.Written = w[1:tag.nameEnd]
	s.resolve(&s.Name, true)
	s.doc.Advance(tag.length)
	return true
}

func (s *Scanner) readAttrs(tag []byte) {
	s.values = s.values[:0]
	for i := range s.tag.attrs {
		span := &s.tag.attrs[i]
		name, value := tag[span.name:span.nameEnd], tag[span.value:span.valueEnd]
		if span.fault != "" {
			s.doc.Report(feed.BadAttribute, s.tagStart+int64(span.name), "attribute %s %s", name, span.fault)
		}
		if i > 0 && s.repeats(tag, i) {
			s.doc.Report(feed.BadAttribute, s.tagStart+int64(span.name), "attribute %s is repeated; the first one counts", name)
			continue
		}
		value = s.attrValue(value, s.tagStart+int64(span.value))
		if prefix, ok := bytes.CutPrefix(name, []byte("xmlns")); ok && (len(prefix) == 0 || prefix[0] == ':') {
			s.bind(s.doc.String(prefix[min(len(prefix), 1):]), s.doc.String(value))
		} else {
			s.Attrs = slices.Grow(s.Attrs, 1)[:len(s.Attrs)+1]
			a := &s.Attrs[len(s.Attrs)-1]
			a.Written, a.Value = name, value
		}
	}
	for i := range s.Attrs {
		s.resolve(&s.Attrs[i].Name, false)
	}
}

// repeats reports whether attribute i has the name of one of those just before it.
func (s *Scanner) repeats(tag []byte, i int) bool {
	name := tag[s.tag.attrs[i].name:s.tag.attrs[i].nameEnd]
	for j := max(i-manyAttrs, 0); j < i; j++ {
		if earlier := &s.tag.attrs[j]; bytes.Equal(tag[earlier.name:earlier.nameEnd], name) {
			return true
		}
	}
	return false
}

// attrValue decodes a value, in which XML reads a raw line end or tab as a space.
func (s *Scanner) attrValue(raw []byte, at int64) []byte {
	var kinds uint8
	rest := raw
	for ; len(rest) >= 4; rest = rest[4:] {
		kinds |= class[rest[0]] | class[rest[1]] | class[rest[2]] | class[rest[3]]
	}
	for _, c := range rest {
		kinds |= class[c]
	}
	if kinds&valueSpecial == 0 {
		return raw
	}
	if i := bytes.IndexByte(raw, '<'); i >= 0 {
		s.doc.Report(feed.BareLessThan, at+int64(i), `"<" in an attribute; write it as &lt;`)
	}
	start := len(s.values)
	for len(raw) > 0 {
		n := bytes.IndexAny(raw, "\n\t")
		if n < 0 {
			s.values = s.appendDecoded(s.values, raw, at)
			break
		}
		s.values = append(s.appendDecoded(s.values, raw[:n], at), ' ')
		raw, at = raw[n+1:], at+int64(n+1)
	}
	return s.values[start:len(s.values):len(s.values)]
}

func (s *Scanner) bind(prefix, uri string) {
	if prefix != "" && uri == "" {
		s.doc.Report(feed.BadAttribute, s.tagStart, "the prefix %s is declared with no namespace; ignored", prefix)
		return
	}
	if len(uri) > input.MaxInherited {
		s.doc.Report(feed.BadValue, s.tagStart, "a namespace over %d bytes long is ignored", input.MaxInherited)
		return
	}
	space := ns.Lookup(uri)
	if space == ns.Unknown && !s.doc.Strict {
		space = ns.Reserving(prefix)
	}
	s.bindings = append(s.bindings, binding{prefix: prefix, uri: uri, space: space})
	if s.byPrefix == nil && len(s.bindings) > manyAttrs {
		s.byPrefix = map[string]int{}
		for i := range len(s.bindings) - 1 {
			s.index(i)
		}
	}
	if s.byPrefix != nil {
		s.index(len(s.bindings) - 1)
	}
}

func (s *Scanner) index(i int) {
	b := &s.bindings[i]
	b.shadowed, s.byPrefix[b.prefix] = s.byPrefix[b.prefix], i+1
}

// unbind ends the bindings past the first n.
func (s *Scanner) unbind(n int) {
	for i := len(s.bindings) - 1; i >= n && s.byPrefix != nil; i-- {
		if b := s.bindings[i]; b.shadowed == 0 {
			delete(s.byPrefix, b.prefix)
		} else {
			s.byPrefix[b.prefix] = b.shadowed
		}
	}
	s.bindings = s.bindings[:n]
}

func (s *Scanner) binding(prefix []byte) *binding {
	if s.byPrefix != nil {
		if i := s.byPrefix[string(prefix)]; i > 0 {
			return &s.bindings[i-1]
		}
		return nil
	}
	for i := len(s.bindings) - 1; i >= 0; i-- {
		if s.bindings[i].prefix == string(prefix) {
			return &s.bindings[i]
		}
	}
	return nil
}

// Namespaces yields each prefix and URI that the current start tag declares.
func (s *Scanner) Namespaces(yield func(prefix, uri string) bool) {
	for _, b := range s.bindings[s.open[s.current].bindings:] {
		if !yield(b.prefix, b.uri) {
			return
		}
	}
}

// resolve fills in a name from its Written form. The default namespace is for
// elements only. An undeclared prefix is taken in its usual meaning.
func (s *Scanner) resolve(n *Name, isElement bool) {
	n.Local, n.Space, n.URI = n.Written, ns.None, ""
	var prefix []byte
	if colon := slices.Index(n.Written, ':'); colon > 0 && colon+1 < len(n.Written) {
		prefix, n.Local = n.Written[:colon], n.Written[colon+1:]
	} else if !isElement {
		return
	}
	if b := s.binding(prefix); b != nil {
		n.Space, n.URI = b.space, b.uri
	} else if prefix != nil {
		n.Space = ns.ByPrefix(string(prefix))
		n.URI = n.Space.URI()
		if string(prefix) != "xml" {
			s.doc.Report(feed.UndeclaredPrefix, s.tagStart, "the prefix of %s is not declared with xmlns:%s", n.Written, prefix)
		}
	}
}
