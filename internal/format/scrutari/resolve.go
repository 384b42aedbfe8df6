package scrutari

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
	"github.com/sheaf-feeds/sheaf/internal/syntax/uri"
)

// A record is a fiche that waits for the end of the file. Its fields are
// exported for the spool, as are those of a group.
type record struct {
	feed.Fiche
	Title, Summary, Language string
	Base, Href               string
	Published                time.Time
}

type corpusIndex struct {
	place  int            // in the catalogue
	fiches map[string]int // their places in the file
}

type thesaurusIndex struct {
	place    int
	keywords map[string]int
}

// A group is an indexation-group, whose links name things that may come later.
type group struct {
	Corpus, Thesaurus string
	Links             []link
}

// maxLinks splits a long group, so that it can be spooled.
const maxLinks = 128

type link struct {
	Fiche, Keyword string
	Weight         int
	At             input.Position
}

// A resolved link has the places of its thesaurus and its keyword in the catalogue.
type resolved struct{ thesaurus, keyword, weight int32 }

func (p *reader) send() error {
	links, err := p.resolve()
	if err != nil {
		return err
	}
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
	return p.records.each(func(rec *record) {
		p.out.Entry(p.entry(rec, links[0], schemes))
		links = links[1:]
	})
}

// resolve returns the links of each fiche.
func (p *reader) resolve() ([][]resolved, error) {
	links, most := make([][]resolved, p.fiches), p.Doc().Limits.Parts
	err := p.groups.each(func(g *group) {
		in, of := cmp.Or(p.corpora[g.Corpus], new(corpusIndex)), cmp.Or(p.thesauri[g.Thesaurus], new(thesaurusIndex))
		for _, l := range g.Links {
			i, hasFiche := in.fiches[l.Fiche]
			switch keyword, hasKeyword := of.keywords[l.Keyword]; {
			case hasFiche && len(links[i]) == most:
				p.Doc().Fail(fmt.Errorf("line %d: %w (limit %d)", l.At.Line, feed.ErrTooManyParts, most))
				return
			case hasFiche && hasKeyword:
				links[i] = append(links[i], resolved{int32(of.place), int32(keyword), int32(l.Weight)}) //nolint:gosec // reading has bounded them
			case p.Cut: // what it names may be in the part that is missing
			case !hasFiche:
				p.ReportAt(feed.DanglingLink, l.At, "corpus %.80q has no fiche %.80q; the indexation is left out", g.Corpus, l.Fiche)
			default:
				p.ReportAt(feed.DanglingLink, l.At, "thesaurus %.80q has no keyword %.80q; the indexation is left out", g.Thesaurus, l.Keyword)
			}
		}
	})
	p.thesauri = nil
	for _, in := range p.corpora {
		in.fiches = nil
	}
	return links, err
}

func (p *reader) entry(rec *record, links []resolved, schemes []string) *feed.Entry {
	c := &p.catalogue
	e := &feed.Entry{Title: rec.Title, Summary: rec.Summary, Language: rec.Language, Published: rec.Published, Fiche: new(rec.Fiche)}
	if rec.ID != "" {
		e.ID = c.URI(fiche.Name, rec.Corpus, rec.ID)
	}
	if rec.Href != "" {
		e.Link = uri.Resolve(cmp.Or(c.Corpora[p.corpora[rec.Corpus].place].Base, rec.Base), rec.Href)
	}
	for _, a := range rec.Attributes {
		switch {
		case a.Name == authorsAttr:
			for _, name := range a.Values {
				e.Authors = append(e.Authors, feed.Person{Name: name})
			}
		case a.Name == thumbnailAttr && len(a.Values) > 0:
			e.Image = uri.Resolve(rec.Base, a.Values[0])
		}
	}
	seen := map[[2]int32]bool{}
	for _, l := range links {
		if key := [2]int32{l.thesaurus, l.keyword}; !seen[key] {
			seen[key] = true
			t := &c.Thesauri[l.thesaurus]
			k := t.Keywords[l.keyword]
			k.Labels = slices.Clone(k.Labels)
			e.Fiche.Keywords = append(e.Fiche.Keywords, feed.Indexation{Thesaurus: t.Name, Keyword: k, Weight: int(l.weight)})
			e.Categories = append(e.Categories, feed.Category{Term: cmp.Or(k.Labels.In(e.Language), k.ID), Scheme: schemes[l.thesaurus]})
		}
	}
	return e
}
