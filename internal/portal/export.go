package portal

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"strconv"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// Head returns the metadata of a document about the portal, whose page is at link.
func (p *Portal) Head(link, self string) *feed.Head {
	return &feed.Head{
		ID: self, Title: p.Title, Description: markup.Escape(cmp.Or(p.Description, p.Title)), Generator: "Sheaf",
		Link: link, Self: self, Updated: p.CreatedAt.UTC().Truncate(time.Second),
	}
}

// Catalogue yields all of the portal as one base, to follow head. Its members'
// corpora and thesauri keep their names, behind the member's id.
func (p *Portal) Catalogue(ctx context.Context, table *Table, head *feed.Head) iter.Seq2[feed.Event, error] {
	own := func(b *Base, name string) string { return fmt.Sprintf("%d-%s", b.Code, name) }
	head.Catalogue = &feed.Catalogue{Authority: hostOf(head.Link), Name: p.Name}
	for _, b := range table.Bases {
		for _, c := range b.Corpora {
			corpus := c.Corpus
			if corpus.Name = own(b, c.Name); !b.IsCatalogue {
				corpus.Title = feed.Labels{{Language: p.byID[b.Code].Language, Text: p.byID[b.Code].Title}}
			}
			head.Catalogue.Corpora = append(head.Catalogue.Corpora, corpus)
		}
		for _, t := range b.Thesauri {
			thesaurus := feed.Thesaurus{Name: own(b, t.Name), Title: t.Title}
			for _, k := range t.Keywords {
				thesaurus.Keywords = append(thesaurus.Keywords, k.Keyword)
			}
			head.Catalogue.Thesauri = append(head.Catalogue.Thesauri, thesaurus)
		}
	}
	return func(yield func(feed.Event, error) bool) {
		if !yield(head, nil) {
			return
		}
		for _, b := range table.Bases {
			for h, err := range p.Hits(ctx, b.Records) {
				if err != nil {
					yield(nil, err)
					return
				}
				r, e := table.records[h.ID], h.Entry()
				e.Fiche = cmp.Or(h.Fiche, &feed.Fiche{ID: strconv.FormatInt(h.ID, 10)})
				if h.Fiche == nil {
					for _, k := range r.Keywords {
						e.Fiche.Keywords = append(e.Fiche.Keywords, feed.Indexation{Thesaurus: plainThesaurus, Keyword: k.Keyword})
					}
				}
				e.Fiche.Corpus = own(b, r.Corpus.Name)
				for i := range e.Fiche.Keywords {
					e.Fiche.Keywords[i].Thesaurus = own(b, e.Fiche.Keywords[i].Thesaurus)
				}
				// A catalogue can say that it knows no author and no date.
				if e.Updated = h.Updated; h.Author == "" {
					e.Authors = nil
				}
				if !yield(e, nil) {
					return
				}
			}
		}
	}
}

// Day returns the entry's own date, as precisely as it is known, or "".
func (h *Hit) Day() string {
	if h.Fiche != nil && h.Fiche.Date != "" {
		return h.Fiche.Date
	}
	if t := cmp.Or(h.Published, h.Updated); !t.IsZero() {
		return t.UTC().Format(time.DateOnly)
	}
	return ""
}
