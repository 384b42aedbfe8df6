package portal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unique"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/search"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

// A Base is a member in the terms of a catalogue. One that is no catalogue has
// one corpus of its entries, and one thesaurus of their keywords.
//
// Its Code is its member's id. The other codes are hashes of names, so they
// last, and are the same on every node.
type Base struct {
	Code int64
	// Catalogue has its names and attributes, without corpora or thesauri.
	feed.Catalogue
	IsCatalogue bool
	// Image is the address of the member's logo.
	Image    string
	Corpora  []*Corpus
	Thesauri []*Thesaurus
	// Records are the newest first.
	Records []*Record
	Stats   func() Stats

	// withheld are the entries whose words give away the source's address.
	withheld []int64

	// What it was read from.
	address, shownAddress string
	revision              int64
	readAt                time.Time
}

// A Corpus is a named part of a base, and Size the number of its entries.
type Corpus struct {
	Code int64
	Base *Base
	feed.Corpus
	Size  int
	Stats func() Stats
}

// A Thesaurus is a list of a base's keywords.
type Thesaurus struct {
	Code     int64
	Base     *Base
	Name     string
	Title    feed.Labels
	Keywords []*Keyword
	// Stats are of the entries that have one of its keywords.
	Stats func() Stats
}

// A Keyword is one of a thesaurus, and Uses the number of entries that have it.
type Keyword struct {
	Code      int64
	Thesaurus *Thesaurus
	feed.Keyword
	Uses int
}

// A Record is what a table knows of one entry.
type Record struct {
	ID       int64
	Corpus   *Corpus
	Keywords []*Keyword
	// Language is as [search.Language] gives it.
	Language string
	// Date is where it sorts, Stated the date that its source gave, which may be
	// still to come, and Added when the portal got it, in Unix seconds.
	Date, Stated, Added int64
	// Dated is set if its source gave it a date, and Located a place.
	Dated, Located bool

	mark
	attributes []int64 // hashes of each name, and of each name with each value
}

// HasAttribute reports whether the entry has an attribute with the value, or
// for "" with any.
func (r *Record) HasAttribute(name, value string) bool {
	return slices.Contains(r.attributes, attributeKey(name, value))
}

func attributeKey(name, value string) int64 {
	return identity.Hash(name + "\n" + strings.ToLower(value))
}

// The names given to what is no catalogue.
const (
	plainCorpus    = "entries"
	plainThesaurus = "keywords"
)

// batch is how many entries are read from the store at a time.
const batch = 1000

// isCurrent is true too of a base that is newer than m.
func (b *Base) isCurrent(m *Member) bool {
	return b.revision >= m.standing.Revision && b.address == m.source.URL && b.shownAddress == m.Address &&
		(!b.IsCatalogue || !b.readAt.Before(m.source.SucceededAt))
}

// code returns a positive number that JavaScript can hold exactly.
func (b *Base) code(path ...string) int64 {
	return identity.Hash(fmt.Sprint(b.Code, path))&(1<<52-1) + 1
}

// A loader builds a base.
type loader struct {
	*Base
	corpora  map[string]*Corpus
	thesauri map[string]*Thesaurus
	keywords map[[2]string]*Keyword
}

func (p *Portal) loadBase(ctx context.Context, m *Member) (*Base, error) {
	about, err := p.library.About(ctx, m.ID)
	if err != nil {
		return nil, err
	}
	l := loader{
		Base:    &Base{Code: m.ID, address: m.source.URL, shownAddress: m.Address, revision: m.standing.Revision, readAt: m.source.SucceededAt},
		corpora: map[string]*Corpus{}, thesauri: map[string]*Thesaurus{}, keywords: map[[2]string]*Keyword{},
	}
	if about.Image != nil {
		l.Image = m.link(about.Image.URL)
	}
	if about.Catalogue != nil {
		l.describe(m, about.Catalogue)
	}
	l.Authority, l.Name = cmp.Or(l.Authority, hostOf(m.Site), "localhost"), cmp.Or(l.Name, "member-"+strconv.FormatInt(m.ID, 10))

	query := store.Query{Filter: store.Filter{Scope: store.Scope{SubscriptionID: m.ID}}, Limit: batch, Brief: len(m.tokens) == 0}
	for {
		page, err := p.library.Items(ctx, query)
		if err != nil {
			return nil, err
		}
		for i := range page.Items {
			item := &page.Items[i]
			if m.isGivenAwayBy(item) {
				l.withheld = append(l.withheld, item.ID)
			}
			m.scrubLabels(item)
			l.add(item).mark = markOf(p.uriOf(m, item), item.Link)
		}
		if query.From = page.Next; page.Next == (store.Cursor{}) {
			break
		}
	}
	p.tellApart(l.Records)
	l.keepStats()
	return l.Base, nil
}

func (l loader) describe(m *Member, c *feed.Catalogue) {
	for _, a := range c.Attributes {
		m.scrubAll(a.Values)
	}
	l.IsCatalogue, l.Catalogue = true, *c
	l.Attributes, l.Catalogue.Corpora, l.Catalogue.Thesauri = publicAttributes(c.Attributes), nil, nil
	for _, corpus := range c.Corpora {
		corpus.Icon, corpus.Base = m.link(corpus.Icon), ""
		l.corpus(corpus.Name).Corpus = corpus
	}
	for _, t := range c.Thesauri {
		l.thesaurus(t.Name).Title = t.Title
		for _, k := range t.Keywords {
			l.keyword(t.Name, k)
		}
	}
}

func (l loader) add(item *store.Item) *Record {
	stated := cmp.Or(item.Published, item.Updated)
	r := &Record{
		ID: item.ID, Language: unique.Make(search.Language(item.Language)).Value(),
		Date: item.Date.Unix(), Stated: stated.Unix(), Added: item.CreatedAt.Unix(), Dated: !stated.IsZero(),
	}
	link := func(k *Keyword) {
		k.Uses++
		r.Keywords = append(r.Keywords, k)
	}
	if f := item.Fiche; f != nil {
		r.Corpus, r.Located = l.corpus(f.Corpus), f.Place != nil
		for _, k := range f.Keywords {
			link(l.keyword(k.Thesaurus, k.Keyword))
		}
		for _, a := range publicAttributes(f.Attributes) {
			for _, value := range append(a.Values, "") {
				r.attributes = append(r.attributes, attributeKey(a.Name, value))
			}
		}
	} else {
		r.Corpus = l.corpus(plainCorpus)
		for _, name := range item.Keywords {
			id := strconv.FormatInt(l.code(strings.ToLower(name)), 36)
			link(l.keyword(plainThesaurus, feed.Keyword{ID: id, Labels: feed.Labels{{Language: r.Language, Text: name}}}))
		}
	}
	r.Corpus.Size++
	l.Records = append(l.Records, r)
	return r
}

func (l loader) corpus(name string) *Corpus {
	if l.corpora[name] == nil {
		l.corpora[name] = &Corpus{Code: l.code("corpus", name), Base: l.Base, Corpus: feed.Corpus{Name: name}}
		l.Corpora = append(l.Corpora, l.corpora[name])
	}
	return l.corpora[name]
}

func (l loader) thesaurus(name string) *Thesaurus {
	if l.thesauri[name] == nil {
		l.thesauri[name] = &Thesaurus{Code: l.code("thesaurus", name), Base: l.Base, Name: name}
		l.Thesauri = append(l.Thesauri, l.thesauri[name])
	}
	return l.thesauri[name]
}

func (l loader) keyword(thesaurus string, k feed.Keyword) *Keyword {
	key := [2]string{thesaurus, k.ID}
	if l.keywords[key] == nil {
		t := l.thesaurus(thesaurus)
		l.keywords[key] = &Keyword{Code: l.code("keyword", thesaurus, k.ID), Thesaurus: t, Keyword: k}
		t.Keywords = append(t.Keywords, l.keywords[key])
	}
	return l.keywords[key]
}

// Language returns that of the base's newest entry, or "".
func (b *Base) Language() string {
	if len(b.Records) == 0 {
		return ""
	}
	return b.Records[0].Language
}

// Label returns the corpus's name in a language.
func (c *Corpus) Label(language string) string { return cmp.Or(c.Title.In(language), c.Name) }

// Label returns the thesaurus's name in a language.
func (t *Thesaurus) Label(language string) string { return cmp.Or(t.Title.In(language), t.Name) }

// Label returns the keyword's name in a language.
func (k *Keyword) Label(language string) string { return cmp.Or(k.Labels.In(language), k.ID) }
