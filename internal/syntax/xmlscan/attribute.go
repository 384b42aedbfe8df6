package xmlscan

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

type attrSpan struct {
	name, nameEnd, value, valueEnd int
	fault                          string // completes "attribute NAME ..."
}

const noValue = "has no value"

// lex reads the attribute that starts at i, and returns its end or -1 for needMore.
func (a *attrSpan) lex(w []byte, i int, last bool) (end int) {
	a.name, a.nameEnd = i, skipName(w, i)
	if i = skipSpace(w, a.nameEnd); i == len(w) {
		return -1
	}
	if w[i] != '=' {
		a.fault = noValue
		return a.nameEnd
	}
	if i = skipSpace(w, i+1); i == len(w) {
		return -1
	}
	if w[i] != '"' && w[i] != '\'' {
		if *a, end = lexOddQuotes(w, i, *a, last); end == 0 {
			*a, end = lexUnquoted(w, i, *a)
		}
		return end
	}
	a.value = i + 1
	n := bytes.IndexByte(w[a.value:], w[i])
	if n < 0 {
		if !last {
			return -1
		}
		*a, end = cutAtTagEnd(w, *a, len(w))
		return end
	}
	a.valueEnd = a.value + n
	switch endsValue(w, a.valueEnd+1, last) {
	case isStartTag:
		return a.valueEnd + 1
	case needMore:
		return -1
	}
	*a, end = mendQuotes(w, *a, last)
	return end
}

// endsValue tells whether what stands at i, after a quote, is what follows a
// value: the tag's end or another attribute.
func endsValue(w []byte, i int, last bool) outcome {
	start := skipSpace(w, i)
	i = start
	if i < len(w) && w[i] == '/' {
		i++
	} else {
		i = skipSpace(w, skipName(w, i))
	}
	switch {
	case i == len(w) && !last:
		return needMore
	case i == len(w):
		return notTag
	case w[i] == '>' && (i == start || w[start] == '/'), w[i] == '=' && isNameStart(w[start]):
		return isStartTag
	}
	return notTag
}

const unclosedQuote = "has no closing quote"

// maxQuoted is how far to look for a value's real closing quote.
const maxQuoted = 2048

// endAfterHTML finds the closing quote of a value that starts at from and has
// HTML tags pasted in it, with quotes of their own, on one line.
func endAfterHTML(w []byte, from int, last bool) (end int, found outcome) {
	inTag := false
	for i := from; i < min(len(w), from+maxQuoted); i++ {
		switch c := w[i]; {
		case c == '\n', c == '<' && inTag, c == '>' && !inTag:
			return 0, notTag
		case c == '<', c == '>':
			inTag = !inTag
		case c == w[from-1] && !inTag:
			if found := endsValue(w, i+1, last); found != notTag {
				return i, found
			}
		}
	}
	if !last && len(w) < from+maxQuoted {
		return 0, needMore
	}
	return 0, notTag
}

// mendQuotes handles a value whose apparent closing quote is not followed by
// what should follow one. Either the real one is missing, or this one is text.
func mendQuotes(w []byte, a attrSpan, last bool) (attrSpan, int) {
	value := w[a.value:a.valueEnd]
	if len(value) == 0 && !input.IsSpace(w[min(a.valueEnd+1, len(w)-1)]) {
		if doubled, end := lexOddQuotes(w, a.value-1, a, last); end != 0 {
			return doubled, end
		}
	}
	if bytes.IndexByte(value, '<') >= 0 {
		switch end, found := endAfterHTML(w, a.value, last); found {
		case isStartTag:
			a.valueEnd, a.fault = end, "holds HTML that is not escaped"
			return a, end + 1
		case needMore:
			return a, -1
		}
	}
	if bytes.HasSuffix(value, []byte("=")) && !input.IsSpace(w[min(a.valueEnd+1, len(w)-1)]) { // the quote opens a later value
		if cut, end := cutAtTagEnd(w, a, a.valueEnd); end >= 0 {
			return cut, end
		}
		if gap := bytes.LastIndexAny(value, " \n\t"); gap >= 0 && isNameStart(value[gap+1]) && skipName(value, gap+1) == len(value)-1 {
			a.valueEnd, a.fault = a.value+len(bytes.TrimRight(value[:gap], " \n\t")), unclosedQuote
			return a, a.valueEnd
		}
	}
	if bytes.Contains(value, []byte("</")) { // the quote is in a later element's text
		if cut, end := cutAtTagEnd(w, a, a.valueEnd); end >= 0 {
			return cut, end
		}
	}
	quote := w[a.valueEnd]
	for i := a.valueEnd + 1; i < a.valueEnd+maxQuoted; i++ {
		if i == len(w) {
			if last {
				break
			}
			return a, -1
		}
		if w[i] == '<' || w[i] == '>' || w[i] == quote && w[i-1] == '=' {
			break
		}
		if w[i] == quote {
			switch endsValue(w, i+1, last) {
			case isStartTag:
				a.valueEnd, a.fault = i, "holds a quote; write it as &quot;"
				return a, i + 1
			case needMore:
				return a, -1
			}
		}
	}
	return a, a.valueEnd + 1
}

// cutAtTagEnd ends a value that has no closing quote at the first ">" before limit.
// At a "<" it ends too: the tag was cut off, as in a shortened summary.
func cutAtTagEnd(w []byte, a attrSpan, limit int) (attrSpan, int) {
	n := bytes.IndexAny(w[a.value:limit], "<>")
	if n < 0 {
		return a, -1
	}
	value := bytes.TrimSuffix(w[a.value:a.value+n], []byte("/"))
	end := a.value + len(value)
	a.valueEnd, a.fault = a.value+len(bytes.TrimRight(value, " \n\t\"'”’")), unclosedQuote
	return a, end
}

// oddQuotes are what a spreadsheet's export, a script's escaping and a French
// word processor make of a pair of straight quotes.
var oddQuotes = [...][2]string{{`""`, `""`}, {`\"`, `\"`}, {`\'`, `\'`}, {"&quot;", "&quot;"}, {"«", "»"}}

// lexOddQuotes reads a value at i if it is in oddQuotes. Otherwise its end is 0.
func lexOddQuotes(w []byte, i int, a attrSpan, last bool) (_ attrSpan, end int) {
	rest := w[i:min(len(w), i+maxQuoted)]
	if n := bytes.IndexAny(rest, "<>"); n >= 0 {
		rest = rest[:n]
	} else if !last && len(rest) < maxQuoted {
		return a, -1
	}
	for _, pair := range oddQuotes {
		after, opened := bytes.CutPrefix(rest, []byte(pair[0]))
		if !opened {
			continue
		}
		if value, _, closed := bytes.Cut(after, []byte(pair[1])); closed {
			a.value, a.fault = i+len(pair[0]), `needs plain, straight quotes (") around its value`
			a.valueEnd = a.value + len(value)
			return a, a.valueEnd + len(pair[1])
		}
	}
	return a, 0
}

// curlyQuotes are what word processors and blogs make of straight quotes.
const curlyQuotes = "“”„″‘’′"

// lexUnquoted reads a value at i that does not start with a straight quote.
func lexUnquoted(w []byte, i int, a attrSpan) (attrSpan, int) {
	first, size := utf8.DecodeRune(w[i:])
	if strings.ContainsRune(curlyQuotes, first) {
		a.value, a.fault = i+size, `is in curly quotes; use straight ones (")`
		closers := `“”″"<>`
		if strings.ContainsRune("‘’′", first) {
			closers = "‘’′'<>"
		}
		n := bytes.IndexAny(w[a.value:], closers)
		if n < 0 {
			return a, -1
		}
		a.valueEnd = a.value + n
		if w[a.valueEnd] == '<' || w[a.valueEnd] == '>' {
			return a, a.valueEnd
		}
		_, size = utf8.DecodeRune(w[a.valueEnd:])
		return a, a.valueEnd + size
	}
	n := bytes.IndexAny(w[i:], " \n\t\r<>")
	if n < 0 {
		return a, -1
	}
	value := w[i : i+n]
	if w[i+n] == '>' {
		value = bytes.TrimSuffix(value, []byte("/"))
	}
	a.value, a.valueEnd, a.fault = i, i+len(bytes.TrimRight(value, `"'`)), "needs quotes around its value"
	return a, i + len(value)
}
