package xmlscan

import (
	"bytes"
	"strings"
)

// The classes of byte.
const (
	space = 1 << iota
	nameStart
	nameByte
	valueSpecial // an attribute value that holds one cannot be used as written
)

var class = func() (c [256]uint8) {
	for b := range c {
		switch {
		case b >= 0x80, b == '_', b == ':', 'a' <= b|0x20 && b|0x20 <= 'z':
			c[b] = nameStart | nameByte
		case b == '-', b == '.', '0' <= b && b <= '9':
			c[b] = nameByte
		case b == ' ':
			c[b] = space
		case b == '\n', b == '\t', b == '\r':
			c[b] = space | valueSpecial
		case b == '&', b == '<':
			c[b] = valueSpecial
		}
	}
	return c
}()

func isNameStart(c byte) bool { return class[c]&nameStart != 0 }

func skipSpace(b []byte, i int) int {
	for i < len(b) && class[b[i]]&space != 0 {
		i++
	}
	return i
}

func skipName(b []byte, i int) int {
	for i < len(b) && class[b[i]]&nameByte != 0 {
		i++
	}
	return i
}

type outcome uint8

const (
	isStartTag outcome = iota
	notTag
	needMore
	tooManyAttrs
)

// A lexedTag gives the parts of a start tag as indexes from its "<".
type lexedTag struct {
	empty           bool
	nameEnd, length int
	attrs           []attrSpan
	fault           string // completes "<NAME> ..."
}

// lex splits the start tag at the start of w. Unless w is the last of the
// document, the outcome is needMore whenever more text could change it. It
// fills t in place, since copying these structs cost a tenth of the time.
func (t *lexedTag) lex(w []byte, last bool, maxAttrs int) outcome {
	if len(w) < 2 {
		return needMore
	}
	if !isNameStart(w[1]) {
		return notTag
	}
	t.nameEnd, t.attrs, t.fault, t.empty = skipName(w, 2), t.attrs[:0], "", false
	for i := t.nameEnd; ; {
		next := skipSpace(w, i)
		switch {
		case next == len(w), w[next] == '/' && next+1 == len(w):
			return needMore
		case w[next] == '>':
			t.length = next + 1
			return isStartTag
		case w[next] == '/' && w[next+1] == '>':
			t.length, t.empty = next+2, true
			return isStartTag
		case w[next] == noBreakSpace[0] && bytes.HasPrefix(w[next:], []byte(noBreakSpace)):
			i, t.fault = next+len(noBreakSpace), "holds a no-break space; use a plain one"
			continue
		case isNameStart(w[next]):
		case len(t.attrs) > 0 && t.attrs[len(t.attrs)-1].fault != noValue && strings.IndexByte(`,;/"'`, w[next]) >= 0:
			t.attrs[len(t.attrs)-1].fault = "is followed by stray punctuation"
			i = next + 1
			continue
		case w[next] == '=' && len(t.attrs) == 0 && bytes.Index(w[:t.nameEnd], []byte(noBreakSpace)) > 1:
			t.nameEnd = bytes.Index(w, []byte(noBreakSpace))
			i = t.nameEnd
			continue
		case w[next] == '<' && isWhole(t.attrs, w[i:next]):
			t.length, t.fault = next, `lacks its ">"`
			return isStartTag
		default:
			return notTag
		}
		if len(t.attrs) == maxAttrs {
			return tooManyAttrs
		}
		t.attrs = append(t.attrs, attrSpan{})
		attr := &t.attrs[len(t.attrs)-1]
		end := attr.lex(w, next, last)
		if end < 0 {
			return needMore
		}
		if next == i && attr.fault == "" {
			attr.fault = "needs a space before it"
		}
		i = end
	}
}

// noBreakSpace comes with markup that is copied from a web page.
const noBreakSpace = "\u00a0"

// isWhole reports whether what has no ">" is a tag all the same, unlike "a <b
// and c": it ends with a proper attribute, or is a name that ends its line.
func isWhole(attrs []attrSpan, gap []byte) bool {
	if len(attrs) == 0 {
		return bytes.IndexByte(gap, '\n') >= 0
	}
	return attrs[len(attrs)-1].fault == ""
}
