package xmlread

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/date"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// Bytes reads the element's text, with that of any elements inside it, trimmed.
// The bytes are valid until the next call that reads. Text that is cut short
// is left out, since part of a value is a wrong value.
func (r *Reader) Bytes() []byte {
	if text, ok := r.Leaf(); ok {
		return bytes.TrimSpace(text)
	}
	depth := r.Depth()
	_, more := r.inner(depth)
	text := r.Text
	if more {
		r.out = append(r.out[:0], text...)
		for more {
			_, more = r.inner(depth)
			r.appendText(r.Text)
		}
		text = r.out
	}
	if r.Cut {
		return nil
	}
	return bytes.TrimSpace(text)
}

func (r *Reader) appendText(text []byte) {
	r.out = append(r.out, text...)
	r.limitOut()
}

func (r *Reader) limitOut() {
	if len(r.out) > r.doc.Limits.Token {
		r.doc.FailTooLarge()
	}
}

// Literal reads the element as text that means just what it says.
func (r *Reader) Literal() string { return r.doc.String(r.Bytes()) }

// Verbatim reads the element's text, untrimmed. It is not ok if the element holds
// others, which are left unread, or is cut short.
func (r *Reader) Verbatim() (text string, ok bool) {
	_, more := r.inner(r.Depth())
	return string(r.Text), !more && !r.Cut
}

// Plain reads the element as text that may be HTML in disguise, as RSS titles are.
func (r *Reader) Plain() string { return markup.Plain(r.HTML()) }

// URL reads the element as a resolved URL.
func (r *Reader) URL() string {
	base := r.Base()
	return resolve(base, markup.Unwrap(r.Literal()))
}

// Date reads the element as a date.
func (r *Reader) Date() time.Time { return r.ParseDate(r.Literal()) }

// Int reads the element as a count.
func (r *Reader) Int() int { return r.ParseInt(r.Literal()) }

// ParseDate reads a value of the current tag's element. One that is neither
// empty nor a date is reported, and gives zero; so with the other Parse methods.
func (r *Reader) ParseDate(s string) time.Time {
	if s == "" {
		return time.Time{}
	}
	t, err := date.Parse(s)
	if err != nil {
		r.Report(feed.BadDate, "<%s>: %.80q: %v; left out", r.Name.Written, s, err)
	}
	return t
}

// ParseFloat reads a number that is not negative. A decimal comma is forgiven.
func (r *Reader) ParseFloat(s string) float64 {
	if s == "" {
		return 0
	}
	f, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	if err != nil || !(0 <= f && f < math.MaxInt64) {
		r.BadValue(s, "a number")
		return 0
	}
	return f
}

// ParseInt64 reads a count, which may have commas between its thousands, or a fraction.
func (r *Reader) ParseInt64(s string) int64 {
	if s == "" {
		return 0
	}
	if n, err := strconv.ParseInt(s, 10, 64); err == nil && n >= 0 {
		return n
	}
	if comma := strings.LastIndexByte(s, ','); comma >= 0 && len(s)-comma == len(",000") {
		s = strings.ReplaceAll(s, ",", "")
	}
	return int64(r.ParseFloat(s))
}

// ParseInt is ParseInt64 for small counts.
func (r *Reader) ParseInt(s string) int { return int(min(r.ParseInt64(s), math.MaxInt32)) }

// BadValue reports that s, in the current tag's element, is not what was wanted.
func (r *Reader) BadValue(s, wanted string) {
	r.Report(feed.BadValue, "<%s>: %.80q is not %s; left out", r.Name.Written, s, wanted)
}

// Element reads the element as it stands, for a caller who knows its module.
func (r *Reader) Element() feed.Element {
	keep := r.doc.String
	e := feed.Element{Space: r.Name.URI, Prefix: keep(r.Name.Prefix()), Name: keep(r.Name.Local)}
	if len(r.Attrs) > 0 {
		e.Attrs = make([]feed.Attr, len(r.Attrs))
		for i := range r.Attrs {
			a := &r.Attrs[i]
			e.Attrs[i] = feed.Attr{Space: a.URI, Prefix: keep(a.Prefix()), Name: keep(a.Local), Value: keep(a.Value)}
		}
	}
	if text, ok := r.Leaf(); ok {
		e.Text = keep(bytes.TrimSpace(text))
		return e
	}
	depth := r.Depth()
	var text []byte
	for {
		if _, more := r.inner(depth); !more {
			break
		}
		if len(text) > 0 || len(bytes.TrimSpace(r.Text)) > 0 {
			text = append(text, r.Text...)
		}
		if !r.readStray() {
			r.holdPart()
			e.Children = append(e.Children, r.Element())
		}
	}
	if text == nil {
		text = r.Text
	} else {
		text = append(text, r.Text...)
	}
	e.Text = keep(bytes.TrimSpace(text))
	return e
}

// First sets a field unless it has a value: where an element is repeated, the
// first one that says something counts.
func First[T comparable](field *T, value T) {
	var zero T
	if *field == zero {
		*field = value
	}
}
