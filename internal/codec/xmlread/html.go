package xmlread

import (
	"bytes"
	"strings"

	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// HTML reads an element whose text is HTML. Tags that were left unescaped in it
// are part of that HTML.
func (r *Reader) HTML() string {
	if text, ok := r.Leaf(); ok {
		return markup.Unwrap(r.doc.String(bytes.TrimSpace(text)))
	}
	return markup.Unwrap(r.serialize(false))
}

// XHTML reads an element whose children are the markup, and whose text is text.
// A div around all of it is only a wrapper, and is left out.
func (r *Reader) XHTML() string { return r.serialize(true) }

func (r *Reader) serialize(xhtml bool) string {
	depth := r.Depth()
	isStart, more := r.inner(depth)
	if !more && !r.Cut && !xhtml {
		return r.doc.String(bytes.TrimSpace(r.Text))
	}
	r.out = r.out[:0]
	wrapped := xhtml && more && schema.SameName(r.Name.Local, "div") && len(bytes.TrimSpace(r.Text)) == 0
	var inside, closed, after int // where the first child's content starts and ends, and its end tag
	open := make([]openTag, 0, 16)
	nested := 0 // the open elements that are not void
	for {
		if xhtml || nested > 0 {
			r.out = markup.AppendEscaped(r.out, r.Text)
		} else {
			r.out = append(r.out, r.Text...)
		}
		if r.limitOut(); !more {
			break
		}
		if isStart {
			tag := r.appendStartTag()
			if open = append(open, tag); !tag.void {
				nested++
			}
			if inside == 0 {
				inside = len(r.out)
			}
		} else {
			tag, end := open[len(open)-1], len(r.out)
			if open = open[:len(open)-1]; !tag.void {
				nested--
				if !r.Implied {
					r.out = append(append(append(r.out, "</"...), r.out[tag.name:tag.nameEnd]...), '>')
				}
			}
			if len(open) == 0 && after == 0 {
				closed, after = end, len(r.out)
			}
		}
		isStart, more = r.inner(depth)
	}
	if r.Cut {
		return ""
	}
	if wrapped && len(bytes.TrimSpace(r.out[after:])) == 0 {
		return string(bytes.TrimSpace(r.out[inside:closed]))
	}
	return r.doc.String(bytes.TrimSpace(r.out))
}

// An openTag is a start tag in r.out.
type openTag struct {
	name, nameEnd int
	void          bool
}

// appendStartTag writes the current tag as HTML, which has no prefixes on its
// own elements, nor on those of SVG and MathML.
func (r *Reader) appendStartTag() openTag {
	name := r.Name.Written
	if strings.HasPrefix(r.Name.URI, "http://www.w3.org/") {
		name = r.Name.Local
	}
	tag := openTag{name: len(r.out) + 1, nameEnd: len(r.out) + 1 + len(name), void: markup.IsVoid(name)}
	r.out = append(append(r.out, '<'), name...)
	for i := range r.Attrs {
		a := &r.Attrs[i]
		r.out = markup.AppendQuoted(append(append(append(r.out, ' '), a.Written...), '='), a.Value)
	}
	if tag.void {
		r.out = append(r.out, '/')
	}
	r.out = append(r.out, '>')
	return tag
}
