package xmlread

import (
	"bytes"
	"html"

	"github.com/sheaf-feeds/sheaf/internal/markup"
	"github.com/sheaf-feeds/sheaf/internal/ns"
	"github.com/sheaf-feeds/sheaf/internal/schema"
)

// HTML reads an element whose text is HTML. Tags that were left unescaped in it
// are part of that HTML.
func (r *Reader) HTML() string { return r.serialize(false) }

// XHTML reads an element whose children are the markup, and whose text is text.
// A div around all of it is only a wrapper, and is left out.
func (r *Reader) XHTML() string { return r.serialize(true) }

func (r *Reader) serialize(xhtml bool) string {
	depth := r.Depth()
	isStart, more := r.inner(depth)
	if !more && !xhtml && !r.Cut {
		return string(bytes.TrimSpace(r.Text))
	}
	r.out = r.out[:0]
	wrapped := xhtml && more && schema.SameName(r.Name.Local, "div") && len(bytes.TrimSpace(r.Text)) == 0
	var inside, closed, after int // where the first child's content starts and ends, and its end tag
	var open []string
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
			name := r.appendStartTag()
			if open = append(open, name); name != "" {
				nested++
			}
			if inside == 0 {
				inside = len(r.out)
			}
		} else {
			name := open[len(open)-1]
			open = open[:len(open)-1]
			end := len(r.out)
			if name != "" {
				nested--
				if !r.Implied {
					r.out = append(append(append(r.out, "</"...), name...), '>')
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
	return string(bytes.TrimSpace(r.out))
}

// appendStartTag writes the current tag as HTML, and returns the name for its
// end tag, or "" if it takes none. HTML has no prefixes, even on SVG and MathML.
func (r *Reader) appendStartTag() string {
	name := r.Name.Local
	if r.Name.Space == ns.Unknown && r.Name.URI == "" {
		name = r.Name.Written
	}
	r.out = append(append(r.out, '<'), name...)
	for i := range r.Attrs {
		a := &r.Attrs[i]
		r.out = append(append(append(r.out, ' '), a.Written...), `="`...)
		r.out = append(append(r.out, html.EscapeString(string(a.Value))...), '"')
	}
	if markup.IsVoid(name) {
		r.out = append(r.out, "/>"...)
		return ""
	}
	r.out = append(r.out, '>')
	return string(name)
}
