package scrutari

import (
	"cmp"
	"slices"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// A record is a fiche that waits for the end of the file, in less room than an entry.
type record struct {
	feed.Fiche
	title, summary, language string
	base, href               string
	published                time.Time
	links                    []resolved
}

type corpusIndex struct {
	place   int // in the catalogue
	records map[string]*record
}

type thesaurusIndex struct {
	place    int
	keywords map[string]int
}

// A group is an indexation-group, whose links name things that may come later.
type group struct {
	corpus, thesaurus string
	links             []link
}

// maxLinks splits a long group, which would otherwise be copied each time it grew.
const maxLinks = 1024

type link struct {
	fiche, keyword string
	weight         int
	at             input.Position
}

// A resolved link has the places of its thesaurus and its keyword in the catalogue.
type resolved struct{ thesaurus, keyword, weight int }

func (p *reader) send() {
	p.resolve()
	c, h := &p.catalogue, p.out.Head()
	h.Catalogue, h.Icon = c, p.icon
	if c.Authority != "" || c.Name != "" {
		h.ID = c.URI("base")
	}
	if len(c.Title) > 0 {
		h.Title, h.Language = c.Title[0].Text, c.Title[0].Language
	}
	h.Description = markup.Escape(c.LongTitle.In(h.Language))

	schemes := make([]string, len(c.Thesauri))
	for i, t := range c.Thesauri {
		schemes[i] = c.URI(thesaurus.Name, t.Name)
	}
	for i, rec := range p.records {
		p.records[i] = nil
		p.out.Entry(p.entry(rec, schemes))
	}
}

// resolve gives each link to its fiche.
func (p *reader) resolve() {
	for _, g := range p.groups {
		in, of := cmp.Or(p.corpora[g.corpus], new(corpusIndex)), cmp.Or(p.thesauri[g.thesaurus], new(thesaurusIndex))
		var rec *record
		for _, l := range g.links {
			if rec == nil || rec.ID != l.fiche { // a fiche's links mostly come together
				rec = in.records[l.fiche]
			}
			switch keyword, found := of.keywords[l.keyword]; {
			case rec != nil && found:
				rec.links = append(rec.links, resolved{of.place, keyword, l.weight})
			case p.Cut: // what it names may be in the part that is missing
			case rec == nil:
				p.ReportAt(feed.DanglingLink, l.at, "corpus %.80q has no fiche %.80q; the indexation is left out", g.corpus, l.fiche)
			default:
				p.ReportAt(feed.DanglingLink, l.at, "thesaurus %.80q has no keyword %.80q; the indexation is left out", g.thesaurus, l.keyword)
			}
		}
	}
	p.groups, p.thesauri = nil, nil
	for _, in := range p.corpora {
		in.records = nil
	}
}

func (p *reader) entry(rec *record, schemes []string) *feed.Entry {
	c := &p.catalogue
	e := &feed.Entry{Title: rec.title, Summary: rec.summary, Language: rec.language, Published: rec.published, Fiche: new(rec.Fiche)}
	if rec.ID != "" {
		e.ID = c.URI(fiche.Name, rec.Corpus, rec.ID)
	}
	if rec.href != "" {
		e.Link = uri.Resolve(cmp.Or(c.Corpora[p.corpora[rec.Corpus].place].Base, rec.base), rec.href)
	}
	for _, a := range rec.Attributes {
		switch {
		case a.Name == authorsAttr:
			for _, name := range a.Values {
				e.Authors = append(e.Authors, feed.Person{Name: name})
			}
		case a.Name == thumbnailAttr && len(a.Values) > 0:
			e.Image = uri.Resolve(rec.base, a.Values[0])
		}
	}
	seen := map[[2]int]bool{}
	for _, l := range rec.links {
		if key := [2]int{l.thesaurus, l.keyword}; !seen[key] {
			seen[key] = true
			t := &c.Thesauri[l.thesaurus]
			k := t.Keywords[l.keyword]
			k.Labels = slices.Clone(k.Labels)
			e.Fiche.Keywords = append(e.Fiche.Keywords, feed.Indexation{Thesaurus: t.Name, Keyword: k, Weight: l.weight})
			e.Categories = append(e.Categories, feed.Category{Term: cmp.Or(k.Labels.In(e.Language), k.ID), Scheme: schemes[l.thesaurus]})
		}
	}
	return e
}
