package portal

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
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

// WriteCSV writes a table of entries for a spreadsheet.
func WriteCSV(w io.Writer, hits iter.Seq2[*Hit, error]) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil { // without which Excel does not read UTF-8
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	if err := out.Write([]string{"title", "link", "date", "member", "author", "language", "keywords", "excerpt"}); err != nil {
		return err
	}
	for h, err := range hits {
		if err != nil {
			return err
		}
		cells := []string{h.Title, h.Link, h.Day(), h.Member.Title, h.Author, h.Language, strings.Join(h.Keywords, ", "), h.Excerpt}
		for i, cell := range cells {
			cells[i] = inert(cell)
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// inert keeps a cell from running as a formula. Where the locale's separator is
// the semicolon, a spreadsheet starts a new cell after each one.
func inert(cell string) string {
	parts := strings.Split(strings.Join(strings.Fields(cell), " "), ";")
	for i, part := range parts {
		if start := strings.TrimLeft(part, ` "`); strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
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
