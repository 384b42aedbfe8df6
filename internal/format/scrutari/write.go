package scrutari

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/ns"
	"github.com/sheaf-feeds/sheaf/internal/codec/output"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlread"
	"github.com/sheaf-feeds/sheaf/internal/codec/xmlwrite"
)

// The names given where the source is no catalogue.
const (
	defaultBase      = "site"
	defaultCorpus    = "pages"
	defaultThesaurus = "keywords"
)

// An encoder streams the fiches of the first corpus. Those of the others, and
// the indexations, are written aside and follow at the end.
type encoder struct {
	*xmlwrite.Writer
	corpora  ordered[string, []byte]
	thesauri ordered[string, ordered[string, feed.Labels]]
	groups   ordered[[2]string, []byte] // by corpus and thesaurus
}

// An ordered map keeps its keys in the order in which they came.
type ordered[K comparable, V any] struct {
	keys   []K
	values map[K]*V
}

// at returns the value of a key, which it adds if need be.
func (m *ordered[K, V]) at(key K) *V {
	v := m.values[key]
	if v == nil {
		if m.values == nil {
			m.values = map[K]*V{}
		}
		v = new(V)
		m.keys, m.values[key] = append(m.keys, key), v
	}
	return v
}

// NewEncoder returns the encoder of ScrutariData.
func NewEncoder(d *output.Doc) output.Encoder {
	d.Holds(output.ID|output.Title|output.Description|output.Icon|output.Language|output.Catalogue,
		output.ID|output.Title|output.Summary|output.Link|output.Language|output.Published|output.Updated|
			output.Authors|output.Image|output.Categories|output.Fiche)
	return &encoder{Writer: xmlwrite.New(d, ns.None, "", 1)}
}

func (w *encoder) catalogue() *feed.Catalogue {
	if c := w.Head.Catalogue; c != nil {
		return c
	}
	return new(feed.Catalogue)
}

func (w *encoder) Begin() {
	h, c := w.Head, w.catalogue()
	w.Root("", base, nil, func() {
		w.Open(baseMetadata)
		w.LeafAsIs(authority, w.need("catalogue.authority", c.Authority, cmp.Or(w.Host(), "localhost")))
		w.LeafAsIs(baseName, w.need("catalogue.name", c.Name, defaultBase))
		w.Leaf(baseIcon, h.Icon)
		short, long := c.Title, c.LongTitle
		if len(short) == 0 || h.Title != "" && !slices.ContainsFunc(short, func(l feed.Label) bool { return l.Text == h.Title }) {
			short = w.label(w.NeedTitle(), h.Language)
		}
		if len(long) == 0 && h.Description != "" {
			long = w.label(w.Plain("description", h.Description), h.Language)
		}
		w.writeLabels(shortTitle, short)
		w.writeLabels(longTitle, long)
		if len(c.Languages) > 0 {
			w.Open(langsUI)
			for _, code := range c.Languages {
				w.Leaf(lang, code)
			}
			w.Writer.End()
		}
		w.writeAttributes(c.Attributes)
		w.Writer.End()
	})
}

func (w *encoder) need(field, value, standIn string) string {
	if value = strings.TrimSpace(value); value == "" {
		w.Derive(field, standIn)
	}
	return cmp.Or(value, standIn)
}

func (w *encoder) label(text, language string) feed.Labels {
	return feed.Labels{{Language: cmp.Or(output.Short(language), output.Short(w.Head.Language)), Text: text}}
}

func (w *encoder) writeLabels(kind *schema.Element, labels feed.Labels) {
	if len(labels) > 0 {
		w.Open(kind)
		w.endWithLabels(labels)
	}
}

func (w *encoder) endWithLabels(labels feed.Labels) {
	for _, l := range labels {
		w.Open(lib)
		w.AttrAsIs(xmlread.Lang, cmp.Or(xmlwrite.FitAttr(xmlread.Lang, l.Language), "und"))
		w.PlainText(l.Text)
		w.Writer.End()
	}
	w.Writer.End()
}

func (w *encoder) writeAttributes(attributes []feed.Attribute) {
	for _, a := range attributes {
		space, key, _ := strings.Cut(a.Name, ":")
		w.Start(attr)
		w.Attr(attrSpace, space)
		w.Attr(attrKey, key)
		for _, value := range a.Values {
			w.Leaf(val, value)
		}
		w.Writer.End()
	}
}

func (w *encoder) openCorpus(c *feed.Corpus) {
	w.Open(corpus)
	w.AttrAsIs(corpusName, c.Name)
	w.Open(corpusMetadata)
	if len(c.Title) == 0 {
		w.writeLabels(corpusTitle, w.label(c.Name, ""))
	}
	w.writeLabels(corpusTitle, c.Title)
	w.writeLabels(ficheTitle, c.FicheTitle)
	w.Leaf(corpusIcon, c.Icon)
	w.Leaf(hrefParent, c.Base)
	for _, labels := range c.Complements {
		w.Open(complementTitle)
		w.endWithLabels(labels)
	}
	w.Writer.End()
}

func (w *encoder) Entry(e *feed.Entry) bool {
	f := cmp.Or(e.Fiche, new(feed.Fiche))
	name := cmp.Or(f.Corpus, defaultCorpus)
	side := w.corpora.at(name)
	if w.Count == 0 {
		all := w.catalogue().Corpora
		if i := slices.IndexFunc(all, func(c feed.Corpus) bool { return c.Name == name }); i >= 0 {
			w.openCorpus(&all[i])
		} else {
			w.openCorpus(&feed.Corpus{Name: name})
		}
	}
	id := w.ficheID(e, name, f.ID)
	if name == w.corpora.keys[0] {
		w.writeFiche(e, f, id)
	} else {
		w.Aside(side, func() { w.writeFiche(e, f, id) })
	}
	for _, k := range w.keywords(e, f) {
		w.index(name, id, k)
	}
	return true
}

// ficheID returns an id that is new in the corpus, and the same each time.
func (w *encoder) ficheID(e *feed.Entry, corpus, own string) string {
	if own != "" && w.Uses(corpus+"\n"+own) == 0 {
		return own
	}
	w.Derive("entries.fiche.id", "a hash of the entry's id or link")
	id := hash(cmp.Or(e.ID, e.Link, e.Title))
	if n := w.Uses(corpus + "\n" + id); n > 0 {
		id += "-" + strconv.Itoa(n+1)
	}
	return id
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

func (w *encoder) writeFiche(e *feed.Entry, f *feed.Fiche, id string) {
	w.Open(fiche)
	w.AttrAsIs(ficheID, id)
	w.Leaf(titre, e.Title)
	w.Leaf(soustitre, w.Plain("entries.summary", e.Summary))
	w.Leaf(href, e.Link)
	w.Leaf(lang, ficheLanguage(e, w.Head))
	if t := output.FirstSeen(e).UTC(); t.IsZero() {
		w.Leaf(date, f.Date)
	} else if day := t.Format(time.DateOnly); f.Date != "" && strings.HasPrefix(day, f.Date) {
		w.LeafAsIs(date, f.Date)
	} else {
		w.LeafAsIs(date, day)
	}
	if !e.Published.IsZero() {
		w.Lose(output.Updated)
	}
	w.Leaf(ficheIcon, f.Icon)
	for _, text := range f.Complements {
		w.LeafAsIs(complement, text)
	}
	w.writeAttributes(attributesOf(e, f))
	if p := f.Place; p != nil && math.Abs(p.Latitude) <= 90 && math.Abs(p.Longitude) <= 180 {
		w.Open(geoloc)
		w.LeafAsIs(lat, strconv.FormatFloat(p.Latitude, 'f', -1, 64))
		w.LeafAsIs(lon, strconv.FormatFloat(p.Longitude, 'f', -1, 64))
		w.Writer.End()
	}
	w.Writer.End()
}

// ficheLanguage gives a feed's entry its feed's language. A catalogue's is only its title's.
func ficheLanguage(e *feed.Entry, h *feed.Head) string {
	if e.Fiche != nil {
		return e.Language
	}
	return cmp.Or(e.Language, output.Short(h.Language))
}

// attributesOf returns a fiche's attributes, with the entry's authors and image.
func attributesOf(e *feed.Entry, f *feed.Fiche) []feed.Attribute {
	all := slices.Clip(f.Attributes)
	lacks := func(name string) bool {
		return !slices.ContainsFunc(all, func(a feed.Attribute) bool { return a.Name == name })
	}
	if len(e.Authors) > 0 && lacks(authorsAttr) {
		authors := feed.Attribute{Name: authorsAttr}
		for _, p := range e.Authors {
			authors.Values = append(authors.Values, cmp.Or(p.Name, p.Email))
		}
		all = append(all, authors)
	}
	if e.Image != "" && lacks(thumbnailAttr) {
		all = append(all, feed.Attribute{Name: thumbnailAttr, Values: []string{e.Image}})
	}
	return all
}

func (w *encoder) End() {
	w.endCorpora()
	w.writeThesauri()
	for _, key := range w.groups.keys {
		w.Open(indexationGroup)
		w.AttrAsIs(corpusPath, key[0])
		w.AttrAsIs(thesaurusPath, key[1])
		w.Raw(*w.groups.values[key])
		w.Writer.End()
	}
	w.Close()
}

func (w *encoder) endCorpora() {
	described := map[string]*feed.Corpus{}
	for i, c := range w.catalogue().Corpora {
		name := cmp.Or(c.Name, defaultCorpus)
		described[name] = &w.catalogue().Corpora[i]
		w.corpora.at(name)
	}
	if len(w.corpora.keys) == 0 { // a base needs one
		w.corpora.at(defaultCorpus)
	}
	for i, name := range w.corpora.keys {
		if i > 0 || w.Count == 0 {
			c := *cmp.Or(described[name], new(feed.Corpus))
			c.Name = name
			w.openCorpus(&c)
		}
		w.Raw(*w.corpora.values[name])
		w.Writer.End()
	}
}
