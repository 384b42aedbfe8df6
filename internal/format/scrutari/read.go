package scrutari

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/stream"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
)

// maxRepeated bounds, in bytes, what many fiches repeat: a name, a corpus's
// address, and all the labels of one keyword together.
const maxRepeated = 4096

// partsScale makes room in the head for half a million keywords in three languages.
const partsScale = 50

// Detect returns the kind of Scrutari file whose root r is at, or "".
func Detect(r *xmlread.Reader) feed.Format {
	switch local := r.Name.Local; {
	case schema.SameName(local, base.Name):
		return feed.ScrutariData
	case schema.SameName(local, header.Name), schema.SameName(local, info.Name):
		return feed.ScrutariHeader
	}
	return ""
}

// Read reads the document whose root r is at. The entries of a data file are
// sent at its end, since their keywords may come last.
func Read(r *xmlread.Reader, out *stream.Stream) {
	r.Adopt(ns.None)
	rootName, found := string(r.Name.Written), false
	if Detect(r) == feed.ScrutariHeader {
		found = readHeader(r, out.Head())
	} else {
		r.ScaleParts(partsScale)
		p := newReader(r, out)
		defer p.records.close()
		defer p.groups.close()
		if found = p.readBase(); found {
			r.Finish()
			if err := p.send(); err != nil {
				r.Doc().Fail(err)
			}
		}
	}
	if !found && !r.Cut {
		r.Refuse(fmt.Sprintf("its root element is <%s>, with nothing of ScrutariData in it", rootName))
	}
}

type reader struct {
	*xmlread.Reader
	out       *stream.Stream
	catalogue feed.Catalogue
	icon      string
	records   spool[record]
	fiches    int
	// corpora and thesauri find, by name, what the indexations refer to.
	corpora  map[string]*corpusIndex
	thesauri map[string]*thesaurusIndex
	groups   spool[group]
}

func newReader(r *xmlread.Reader, out *stream.Stream) *reader {
	return &reader{Reader: r, out: out, corpora: map[string]*corpusIndex{}, thesauri: map[string]*thesaurusIndex{}}
}

func (p *reader) readBase() (found bool) {
	for kind := range p.Children(base) {
		switch kind {
		case baseMetadata:
			p.readBaseMetadata(&p.catalogue)
		case corpus:
			p.readCorpus()
		case thesaurus:
			p.readThesaurus()
		case indexationGroup:
			p.readGroup()
		}
		found = found || kind != nil
	}
	return found
}

func (p *reader) readBaseMetadata(c *feed.Catalogue) {
	var attrs attributes
	for kind := range p.Children(baseMetadata) {
		switch kind {
		case authority, authorityUUID:
			xmlread.First(&c.Authority, p.short(p.Literal()))
		case baseName:
			xmlread.First(&c.Name, p.short(p.Literal()))
		case baseIcon:
			xmlread.First(&p.icon, p.URL())
		case shortTitle:
			c.Title = p.appendLabels(c.Title, kind)
		case longTitle:
			c.LongTitle = p.appendLabels(c.LongTitle, kind)
		case langsUI:
			c.Languages = p.appendTexts(c.Languages, kind)
		case attr:
			p.readAttribute(&attrs)
		}
	}
	c.Attributes = append(c.Attributes, attrs.list...)
}

// readCorpus merges a corpus with any earlier one of its name; so does readThesaurus.
func (p *reader) readCorpus() {
	name := p.short(p.Attr(corpusName))
	in := p.corpora[name]
	if in == nil {
		in = &corpusIndex{place: len(p.catalogue.Corpora), fiches: map[string]int{}}
		p.corpora[name] = in
		p.catalogue.Corpora = append(p.catalogue.Corpora, feed.Corpus{Name: name})
	}
	addFiche := func() {
		if doc := p.Doc(); p.fiches == doc.Limits.Fiches {
			doc.FailLimit(feed.ErrTooManyFiches, doc.Limits.Fiches)
			return
		}
		if rec := p.readFiche(name); !p.Cut {
			if _, seen := in.fiches[rec.ID]; !seen {
				in.fiches[strings.Clone(rec.ID)] = p.fiches // it shares its memory with the fiche's text
			}
			p.records.add(rec, p.Doc().Offset())
			p.fiches++
			p.Release()
		}
	}
	p.Rescue(fiche, p.out, addFiche) // a fiche outside any corpus goes with the last one
	for kind := range p.Children(corpus) {
		switch kind {
		case corpusMetadata:
			p.readCorpusMetadata(&p.catalogue.Corpora[in.place])
		case fiche:
			addFiche()
		}
	}
}

func (p *reader) readCorpusMetadata(c *feed.Corpus) {
	for kind := range p.Children(corpusMetadata) {
		switch kind {
		case corpusTitle:
			c.Title = p.appendLabels(c.Title, kind)
		case ficheTitle:
			c.FicheTitle = p.appendLabels(c.FicheTitle, kind)
		case corpusIcon:
			xmlread.First(&c.Icon, p.URL())
		case hrefParent:
			xmlread.First(&c.Base, p.short(p.URL()))
		case complementTitle:
			c.Complements = append(c.Complements, byComplement(p.appendLabels(nil, kind))...)
		}
	}
}

// byComplement parts the labels of one element, into which an exporter may put
// those of every complement: a language's second label is the second one's.
func byComplement(labels feed.Labels) []feed.Labels {
	complements, seen := make([]feed.Labels, 1), map[string]int{}
	for _, l := range labels {
		n := seen[l.Language]
		if seen[l.Language]++; n == len(complements) {
			complements = append(complements, nil)
		}
		complements[n] = append(complements[n], l)
	}
	return complements
}

func (p *reader) readThesaurus() {
	name := p.short(p.Attr(thesaurusName))
	in := p.thesauri[name]
	if in == nil {
		in = &thesaurusIndex{place: len(p.catalogue.Thesauri), keywords: map[string]int{}}
		p.thesauri[name] = in
		p.catalogue.Thesauri = append(p.catalogue.Thesauri, feed.Thesaurus{Name: name})
	}
	t := &p.catalogue.Thesauri[in.place]
	for kind := range p.Children(thesaurus) {
		switch kind {
		case thesaurusMetadata:
			for kind := range p.Children(thesaurusMetadata) {
				if kind == thesaurusTitle {
					t.Title = p.appendLabels(t.Title, kind)
				}
			}
		case motcle:
			id := p.Attr(motcleID)
			i, seen := in.keywords[id]
			if !seen {
				i, in.keywords[id] = len(t.Keywords), len(t.Keywords)
				t.Keywords = append(t.Keywords, feed.Keyword{ID: id})
			}
			t.Keywords[i].Labels = p.appendLabels(t.Keywords[i].Labels, kind)
		}
	}
}

func (p *reader) appendLabels(labels feed.Labels, parent *schema.Element) feed.Labels {
	size := 0
	for _, l := range labels {
		size += sizeOf(l)
	}
	for kind := range p.Children(parent) {
		if kind != lib {
			continue
		}
		l := feed.Label{Language: p.Attr(xmlread.Lang), Text: p.Literal()}
		if size += sizeOf(l); size > maxRepeated {
			p.Report(feed.BadValue, "the labels of one name are over %d bytes long; this one is left out", maxRepeated)
		} else if l.Text != "" {
			labels = append(labels, l)
		}
	}
	return labels
}

func sizeOf(l feed.Label) int { return len(`<lib xml:lang=""></lib>`) + len(l.Language) + len(l.Text) }

func (p *reader) appendTexts(texts []string, parent *schema.Element) []string {
	for kind := range p.Children(parent) {
		if kind == nil {
			continue
		}
		if text := p.Literal(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// short returns a value that every fiche will repeat, or "" if it is too long for that.
func (p *reader) short(value string) string {
	if len(value) > maxRepeated {
		p.BadValue(value, fmt.Sprintf("under %d bytes long", maxRepeated))
		return ""
	}
	return value
}

func (p *reader) readGroup() {
	g := group{Corpus: p.Attr(corpusPath), Thesaurus: p.Attr(thesaurusPath)}
	for kind := range p.Children(indexationGroup) {
		if len(g.Links) == maxLinks {
			p.groups.add(g, p.Doc().Offset())
			g.Links = make([]link, 0, maxLinks)
		}
		if kind == indexation {
			g.Links = append(g.Links, link{
				Fiche: p.Attr(ficheID), Keyword: p.Attr(motcleID), Weight: cmp.Or(p.ParseInt(p.Attr(poids)), 1), At: p.Position(),
			})
			p.Release()
		}
	}
	p.groups.add(g, p.Doc().Offset())
	p.Release()
}
