package search

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// The size of a snippet, and how much of it comes before its first hit, in characters.
const (
	snippetLength = 220
	snippetLead   = 50
)

// Marked is plain text cut into the pieces that a query found and those between.
type Marked []Span

// A Span is one piece of [Marked] text.
type Span struct {
	Text string `json:"text"`
	Hit  bool   `json:"hit,omitempty"`
}

// String returns the text without its marks.
func (m Marked) String() string {
	var b strings.Builder
	for _, s := range m {
		b.WriteString(s.Text)
	}
	return b.String()
}

// A Highlighter shows what a search found in the text of its hits.
type Highlighter struct {
	wanted []*sought
	// starts is true at the place of the first two bytes of each of their terms. It is nil if one is shorter.
	starts *[1 << 10]bool
}

func newHighlighter(wanted []*sought) Highlighter {
	h := Highlighter{wanted, new([1 << 10]bool)}
	for _, s := range wanted {
		for _, term := range slices.Concat(slices.Concat(s.exact, s.siblings)...) {
			if len(term.Text) < 2 {
				return Highlighter{wanted: wanted}
			}
			*h.start(term.Text[0], term.Text[1]) = true
		}
	}
	return h
}

func (h Highlighter) start(a, b byte) *bool { return &h.starts[(int(a)*31+int(b))%len(h.starts)] }

// Mark returns all of a field's text, marked. The language is one that [Analyzer.LanguageOf] gave.
func (h Highlighter) Mark(text, language string, field Field) Marked {
	return mark(text, h.find(text, language, field), place{0, len(text)})
}

// Snippet returns the stretch of a body that shows the most of the query, or else its start.
func (h Highlighter) Snippet(body, language string) Marked {
	body = strings.Join(strings.Fields(body), " ")
	found := h.find(body, language, Anywhere)
	shown := window(body, bestStart(body, found))
	m := mark(body, found, shown)
	if shown.start > 0 {
		m = slices.Insert(m, 0, Span{Text: "… "})
	}
	if shown.end < len(body) {
		m = append(m, Span{Text: " …"})
	}
	return m
}

// An occurrence is a place where one of the wanted texts stands.
type occurrence struct {
	place
	which int
}

func (h Highlighter) find(text, language string, field Field) []occurrence {
	if len(h.wanted) == 0 {
		return nil
	}
	tokens := h.tokens(text, stemmerFor(language).language)
	if len(tokens) == 0 {
		return nil
	}
	var found []occurrence
	for i, s := range h.wanted {
		if s.Field == Anywhere || s.Field == field {
			for _, p := range s.find(tokens) {
				found = append(found, occurrence{p, i})
			}
		}
	}
	slices.SortFunc(found, func(a, b occurrence) int { return a.start - b.start })
	return found
}

// tokens is [tokenize] for the terms that may be sought. A run of others is one blank token.
func (h Highlighter) tokens(text, language string) (tokens []token) {
	if h.starts == nil {
		return tokenize(text, language)
	}
	var term []byte
	var k kind
	for s := (scanner{text: text}); ; {
		if term, k = s.next(term[:0]); k == noMoreWords {
			return tokens
		}
		if k.stemmed() {
			term = appendLanguage(term, language)
		}
		if len(term) >= 2 && *h.start(term[0], term[1]) {
			tokens = append(tokens, token{string(term), s.start, s.end, k})
		} else if len(tokens) > 0 && tokens[len(tokens)-1].term != "" {
			tokens = append(tokens, token{})
		}
	}
}

// bestStart returns the first occurrence that is closely followed by the most different others.
func bestStart(text string, found []occurrence) (start int) {
	best := 0
	for i, first := range found {
		end := forward(text, first.start, snippetLength-snippetLead)
		var different []int
		for _, o := range found[i:] {
			if o.start >= end {
				break
			}
			if !slices.Contains(different, o.which) {
				different = append(different, o.which)
			}
		}
		if len(different) > best {
			best, start = len(different), first.start
		}
	}
	return start
}

// window returns a snippet's place around a position, cut at spaces if any are near.
func window(text string, at int) place {
	start := min(back(text, at, snippetLead), back(text, len(text), snippetLength))
	end := forward(text, start, snippetLength)
	if i := strings.IndexByte(text[start:min(at, forward(text, start, 20))], ' '); start > 0 && i >= 0 {
		start += i + 1
	}
	if i := strings.LastIndexByte(text[:end], ' '); end < len(text) && i > max(at, back(text, end, 20)) {
		end = i
	}
	return place{start, end}
}

func forward(text string, pos, characters int) int {
	for ; characters > 0 && pos < len(text); characters-- {
		_, size := utf8.DecodeRuneInString(text[pos:])
		pos += size
	}
	return pos
}

func back(text string, pos, characters int) int {
	for ; characters > 0 && pos > 0; characters-- {
		_, size := utf8.DecodeLastRuneInString(text[:pos])
		pos -= size
	}
	return pos
}

func mark(text string, found []occurrence, shown place) Marked {
	var m Marked
	pos := shown.start
	add := func(end int, hit bool) {
		switch end = min(end, shown.end); {
		case end <= pos:
			return
		case len(m) > 0 && m[len(m)-1].Hit == hit:
			m[len(m)-1].Text += text[pos:end]
		default:
			m = append(m, Span{text[pos:end], hit})
		}
		pos = end
	}
	for _, o := range found {
		add(o.start, false)
		add(o.end, true)
	}
	add(shown.end, false)
	return m
}
