package search

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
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
	// words are those that the vocabulary may lack, like Text but not folded.
	words []byte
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
	seed     maphash.Seed
	// known holds the hashes of words that the vocabulary has. A full bucket
	// forgets one, which costs only a needless insert.
	known [1 << 16][4]atomic.Uint64
}

// NewAnalyzer returns an analyzer that takes a document without a language to
// be in the given one, or else in English.
func NewAnalyzer(defaultLanguage string) *Analyzer {
	return &Analyzer{language: cmp.Or(Language(defaultLanguage), "en"), seed: maphash.MakeSeed()}
}

// LanguageOf returns the language of a document with the tag.
func (a *Analyzer) LanguageOf(tag string) string { return cmp.Or(Language(tag), a.language) }

// Analyze returns the terms of a document.
func (a *Analyzer) Analyze(doc *Document) *Terms {
	t := &Terms{Profile: Profile{Labels: a.labels(doc)}}
	t.Text = make([]byte, 0, len(doc.Body)*3/2+len(doc.Title)*4+256)
	for _, p := range parts(doc, t.Language) {
		start := len(t.Text)
		n := a.appendTerms(t, p.text, p.stemmer.language)
		if n == 0 {
			continue
		}
		t.Length += n
		if p.field == InTitle {
			t.TitleLength = n
		}
		t.Text = append(t.Text, gap...)
		if p.field == Anywhere {
			continue
		}
		for term := range strings.FieldsSeq(string(t.Text[start : len(t.Text)-len(gap)])) {
			t.Text = append(append(append(t.Text, p.field...), term...), ' ')
		}
		t.Text = append(t.Text, gap...)
	}
	return t
}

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
	return append(all, part{Anywhere, doc.Body, s})
}

func (a *Analyzer) appendTerms(t *Terms, text, language string) (n int) {
	// Looking words up in runs lets the processor wait for memory for many at once.
	var run [64]struct {
		hash uint64
		word []byte
	}
	var spellings []byte
	held := 0
	lookUp := func() {
		for i := range held {
			if !a.knows(run[i].hash) {
				t.words = append(append(t.words, run[i].word...), ' ')
			}
		}
		held, spellings = 0, spellings[:0]
	}
	out := t.Text
	for s := (scanner{text: text}); ; n++ {
		start := len(out)
		var k kind
		if out, k = s.next(out); k == noMoreWords {
			lookUp()
			t.Text = out
			return n
		}
		if k.stemmed() {
			out = appendLanguage(out, language)
			word := out[start:]
			if from := len(spellings); k == foldedWord {
				spellings = appendLanguage(append(spellings, text[s.start:s.end]...), language)
				word = spellings[from:]
			}
			run[held].hash, run[held].word = maphash.Bytes(a.seed, word), word
			if held++; held == len(run) {
				lookUp()
			}
		}
		out = append(out, ' ')
	}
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

// NewWords returns the words of a batch that the vocabulary may lack, in order.
// Once they are safely stored, call stored, and they will not come up again.
func (a *Analyzer) NewWords(batch []*Terms) (words []Word, stored func()) {
	seen := map[uint64]bool{}
	for _, t := range batch {
		for word := range bytes.FieldsSeq(t.words) {
			if hash := maphash.Bytes(a.seed, word); !seen[hash] && !a.knows(hash) {
				seen[hash] = true
				text, language, _ := strings.Cut(string(word), "_")
				words = stemmerFor(language).appendWords(words, spell(text))
			}
		}
	}
	slices.SortFunc(words, func(a, b Word) int {
		return cmp.Or(strings.Compare(a.Stem, b.Stem), strings.Compare(a.Language, b.Language), strings.Compare(a.Spelling, b.Spelling))
	})
	return slices.Compact(words), func() {
		for hash := range seen {
			a.learn(hash)
		}
	}
}

func (s *stemmer) appendWords(words []Word, spelling string) []Word {
	form := fold(spelling)
	for _, stem := range s.stems(spelling, form) {
		words = append(words, Word{Stem: stem, Language: s.language, Spelling: spelling, Form: form})
	}
	return words
}

func (a *Analyzer) knows(hash uint64) bool {
	b := &a.known[uint16(hash)]
	return b[0].Load() == hash || b[1].Load() == hash || b[2].Load() == hash || b[3].Load() == hash
}

func (a *Analyzer) learn(hash uint64) {
	b := &a.known[uint16(hash)]
	for i := range b {
		if b[i].CompareAndSwap(0, hash) {
			return
		}
	}
	b[len(b)-1].Store(hash) // the first to come, which are the commonest, stay
}
