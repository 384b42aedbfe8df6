package search

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Document is what search knows of an entry. All its text is plain.
type Document struct {
	Title, Subtitle, Body string
	// Language is a tag as the feed gives it; "" means the analyzer's default.
	Language string
	Link     string
	Authors  []string
	Keywords []Keyword
	Date     time.Time
}

// A Keyword is found by its Name, which facets show, and by each of its Labels.
type Keyword struct {
	Name   string
	Labels []Label
}

// A Label is a keyword's name in one language; "" means the document's.
type Label struct{ Text, Language string }

// A Field is a part of a document to which a query can be limited. Its words
// are indexed once more, behind this character.
type Field string

// The fields. Anywhere covers the others, and the body.
const (
	Anywhere   Field = ""
	InTitle    Field = "^"
	InSubtitle Field = "~"
	InKeywords Field = "#"
	InAuthors  Field = "@"
)

// gap is a term that no query holds. It keeps a phrase from running from one
// part of a document into the next.
const gap = "_ "

// Terms is a document made ready for an index.
type Terms struct {
	// Text is the terms in order, each followed by a space. Of ASCII, a term
	// holds only lower-case letters, digits and ^~#@_+.
	Text []byte
	Profile
}

// A Profile is what ranking, filters and facets need to know of a document.
type Profile struct {
	Length, TitleLength int // in words
	Labels
}

// Labels are what facets count.
type Labels struct {
	Site     string // the link's host, without "www."
	Language string
	Keywords string // their names, a line each
}

// An Analyzer makes terms of documents. It is safe for concurrent use, and
// serves one vocabulary, since it remembers which words that has.
type Analyzer struct {
	language string
	lexicon
	buffers sync.Pool
}

// NewAnalyzer returns an analyzer that takes a document without a language to
// be in the given one, or else in English.
func NewAnalyzer(defaultLanguage string) *Analyzer {
	return &Analyzer{language: cmp.Or(Language(defaultLanguage), "en"), lexicon: lexicon{seed: maphash.MakeSeed()}}
}

// LanguageOf returns the language of a document with the tag.
func (a *Analyzer) LanguageOf(tag string) string { return cmp.Or(Language(tag), a.language) }

// Analyze returns the terms of a document, and notes its words for [Analyzer.NewWords].
func (a *Analyzer) Analyze(doc *Document) *Terms {
	w, _ := a.buffers.Get().(*termWriter)
	if w == nil {
		w = &termWriter{lexicon: &a.lexicon}
	}
	defer a.buffers.Put(w)
	w.text = w.text[:0]
	t := &Terms{Profile: Profile{Labels: a.labels(doc)}}
	for _, p := range parts(doc, t.Language) {
		n := w.write(p)
		if t.Length += n; p.field == InTitle {
			t.TitleLength = n
		}
	}
	w.meetWords()
	t.Text = bytes.Clone(w.text)
	return t
}

// maxBody is how many bytes of a body are searched: those of a very long book.
const maxBody = 4 << 20

// A part is a stretch of a document that a phrase does not leave.
type part struct {
	field   Field
	text    string
	stemmer *stemmer
}

func parts(doc *Document, language string) []part {
	s := stemmerFor(language)
	all := append(make([]part, 0, 8), part{InTitle, doc.Title, s}, part{InSubtitle, doc.Subtitle, s})
	for _, name := range doc.Authors {
		all = append(all, part{InAuthors, name, s})
	}
	for _, k := range doc.Keywords {
		if !slices.ContainsFunc(k.Labels, func(l Label) bool { return l.Text == k.Name }) {
			all = append(all, part{InKeywords, k.Name, s})
		}
		for _, l := range k.Labels {
			all = append(all, part{InKeywords, l.Text, stemmerFor(cmp.Or(Language(l.Language), language))})
		}
	}
	return append(all, part{Anywhere, doc.Body[:min(len(doc.Body), maxBody)], s})
}

// A termWriter gathers the terms of one document.
type termWriter struct {
	lexicon *lexicon
	text    []byte
	// words wait for the lexicon. They lie in text or, if folding changed them, in spellings.
	words     [wordsAtOnce][]byte
	waiting   int
	spellings []byte
}

// write adds a part's terms, and returns how many words it has.
func (w *termWriter) write(p part) (n int) {
	text, first, language := w.text, len(w.text), p.stemmer.language
	for s := (scanner{text: p.text}); ; n++ {
		start := len(text)
		var k kind
		if text, k = s.next(text); k == noMoreWords {
			break
		}
		if k.stemmed() {
			text = appendLanguage(text, language)
			word := text[start:]
			if from := len(w.spellings); k == foldedWord {
				w.spellings = appendLanguage(append(w.spellings, p.text[s.start:s.end]...), language)
				word = w.spellings[from:]
			}
			w.words[w.waiting] = word
			if w.waiting++; w.waiting == len(w.words) {
				w.meetWords()
			}
		}
		text = append(text, ' ')
	}
	if n == 0 {
		return 0
	}
	terms := text[first:]
	if text = append(text, gap...); p.field != Anywhere {
		for term := range bytes.SplitAfterSeq(terms[:len(terms)-1], []byte(" ")) {
			text = append(append(text, p.field...), term...)
		}
		text = append(text, " "+gap...)
	}
	w.text = text
	return n
}

func (w *termWriter) meetWords() {
	w.lexicon.meet(w.words[:w.waiting])
	w.waiting, w.spellings = 0, w.spellings[:0]
}

func (a *Analyzer) labels(doc *Document) Labels {
	var names []string
	for _, k := range doc.Keywords {
		name := strings.Join(strings.Fields(k.Name), " ")
		if name != "" && !slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return Labels{
		Site:     site(doc.Link),
		Language: a.LanguageOf(doc.Language),
		Keywords: strings.Join(names, "\n"),
	}
}

func site(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(u.Hostname()), "www.")
}
