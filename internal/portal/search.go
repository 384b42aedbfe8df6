package portal

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/page"
	"github.com/sheaf-feeds/sheaf/internal/search"
	"github.com/sheaf-feeds/sheaf/internal/store"
	"github.com/sheaf-feeds/sheaf/internal/syntax/markup"
)

// A Search asks for a page of a portal's entries. Zero fields pick all.
type Search struct {
	// Text is in the query language, and Also must hold too.
	Text string
	Also []search.Query
	// Member and Corpus are codes.
	Member, Corpus int64
	// ByDate puts the newest first, in place of the most relevant.
	ByDate        bool
	Offset, Limit int
	// Facets asks for them, and for near words.
	Facets bool
}

// Results are one page of a search.
type Results struct {
	// Total is exact, and counts once a document that several members carry.
	Total  int
	Hits   []*Hit
	Facets search.Facets
	// Corpora counts the hits in the catalogues' corpora, the commonest first.
	Corpora []CorpusCount
	Near    []string
}

// A CorpusCount is the number of hits in a corpus.
type CorpusCount struct {
	*Corpus
	Count int
}

func (p *Portal) request(s Search) store.Search {
	request := store.Search{
		Text: s.Text, Also: s.Also, Only: p.memberIDs(), NoMarks: true, Weights: map[int64]float64{},
		Ordered: s.ByDate, Facets: s.Facets, Near: s.Facets,
		Query: store.Query{Brief: !p.FullText},
	}
	if s.Member != 0 {
		request.Only = slices.DeleteFunc(request.Only, func(id int64) bool { return id != s.Member })
	}
	for _, m := range p.Members {
		if m.Weight != 1 {
			request.Weights[m.ID] = m.Weight
		}
	}
	return request
}

// folded returns s with each document once. seen, if set, is shown the entries found.
func (p *Portal) folded(table *Table, s Search, seen func(ids []int64)) Search {
	s = table.guarded(s)
	s.Also = slices.Clip(s.Also)
	if corpus := s.Corpus; corpus != 0 {
		s.Also = append(s.Also, table.Where(func(r *Record) bool { return r.Corpus.Code == corpus }))
	}
	// These are last, so they get just the entries that all else has let through.
	if len(table.copies) > 0 {
		s.Also = append(s.Also, search.Not{Query: search.Sieve(func(_ context.Context, ids []int64) ([]int64, error) {
			return p.repeats(table, ids), nil
		})})
	}
	if seen != nil {
		s.Also = append(s.Also, search.Not{Query: search.Sieve(func(_ context.Context, ids []int64) ([]int64, error) {
			seen(ids)
			return nil, nil
		})})
	}
	return s
}

// Distinct returns all that s finds, in order, with each document once.
func (p *Portal) Distinct(ctx context.Context, s Search) ([]*Record, error) {
	table, err := p.Table(ctx)
	if err != nil {
		return nil, err
	}
	ranking, err := p.rank(ctx, table, p.folded(table, s, nil))
	return ranking.Records, err
}

// Search returns a page of the entries that s finds.
func (p *Portal) Search(ctx context.Context, s Search) (*Results, error) {
	table, err := p.Table(ctx)
	if err != nil {
		return nil, err
	}
	var seen func([]int64)
	inCorpus := map[*Corpus]int{}
	if s.Facets && table.hasCatalogue {
		seen = func(ids []int64) { table.countCorpora(ids, inCorpus) }
	}
	request := p.request(p.folded(table, s, seen))
	request.Offset, request.Limit, request.Snippets = s.Offset, s.Limit, s.Text != ""
	found, err := p.library.Search(ctx, request)
	if err != nil {
		return nil, err
	}
	if len(table.withheld) > 0 { // which a search for nothing counts too
		found.Facets.Keywords = slices.DeleteFunc(found.Facets.Keywords, func(k search.Count[string]) bool {
			return slices.ContainsFunc(p.Members, func(m *Member) bool { return m.areIn(k.Value) })
		})
	}
	results := &Results{Total: found.Total, Hits: p.hits(found.Items), Facets: found.Facets, Near: found.Near}
	for i, h := range results.Hits {
		for _, other := range table.copies[h.ID] {
			if m := p.MemberOf(other.Corpus.Base); m != h.Member && !slices.Contains(h.Also, m) {
				h.Also = append(h.Also, m)
			}
		}
		if request.Snippets {
			h.MarkedTitle, h.Snippet = h.Member.marked(found.Snippets[i].Title), h.Member.marked(found.Snippets[i].Text)
		}
	}
	results.Hits = p.withOwnURIs(table, results.Hits)
	for corpus, count := range inCorpus {
		results.Corpora = append(results.Corpora, CorpusCount{corpus, count})
	}
	slices.SortFunc(results.Corpora, func(a, b CorpusCount) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Code, b.Code)) })
	return results, nil
}

// repeats returns, of each document's copies among ids, all but that of the heaviest member.
func (p *Portal) repeats(table *Table, ids []int64) (repeats []int64) {
	best := map[*Record]*Record{} // by the first of the copies
	for _, id := range ids {
		if !table.mayBeCopy[id%int64(len(table.mayBeCopy))] || table.copies[id] == nil {
			continue
		}
		r, document := table.records[id], table.copies[id][0]
		if rival := best[document]; rival != nil {
			if cmp.Or(cmp.Compare(p.MemberOf(r.Corpus.Base).Weight, p.MemberOf(rival.Corpus.Base).Weight), cmp.Compare(rival.ID, r.ID)) < 0 {
				r, rival = rival, r
			}
			repeats = append(repeats, rival.ID)
		}
		best[document] = r
	}
	return repeats
}

// MemberOf returns the member that a base of the portal's table stands for.
func (p *Portal) MemberOf(b *Base) *Member { return p.byID[b.Code] }

// LanguageOf returns the language in which text with a tag is searched.
func (p *Portal) LanguageOf(tag string) string { return p.dir.store.LanguageOf(tag) }

// Latest returns a member's newest entries.
func (p *Portal) Latest(ctx context.Context, m *Member, limit int) ([]*Hit, error) {
	page, err := p.library.Items(ctx, store.Query{Filter: store.Filter{Scope: store.Scope{SubscriptionID: m.ID}}, Limit: limit, Brief: true})
	return p.hits(page.Items), err
}

// A Ranking is all that a search finds, in order and with every copy.
type Ranking struct {
	Records []*Record
	Facets  search.Facets
	search.Highlighter
}

// Rank returns all that s finds in a table of the portal.
func (p *Portal) Rank(ctx context.Context, table *Table, s Search) (*Ranking, error) {
	return p.rank(ctx, table, table.guarded(s))
}

func (p *Portal) rank(ctx context.Context, table *Table, s Search) (*Ranking, error) {
	found, err := p.library.Rank(ctx, p.request(s))
	ranking := &Ranking{Records: make([]*Record, 0, len(found.IDs)), Facets: found.Facets, Highlighter: found.Highlighter}
	for _, id := range found.IDs {
		if r := table.records[id]; r != nil { // else it arrived a moment ago
			ranking.Records = append(ranking.Records, r)
		}
	}
	return ranking, err
}

// Hits yields the entries of records, but for any that have just been removed.
func (p *Portal) Hits(ctx context.Context, records []*Record) iter.Seq2[*Hit, error] {
	return func(yield func(*Hit, error) bool) {
		for some := range slices.Chunk(records, batch) {
			ids := make([]int64, len(some))
			for i, r := range some {
				ids[i] = r.ID
			}
			items, err := p.library.ItemsByID(ctx, ids, false)
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range items {
				h := p.hit(&items[i])
				if h.Fiche != nil { // whose text is its subtitle, and is wanted whole
					const longestSubtitle = 1000
					h.Excerpt = h.Member.scrub(page.Excerpt(page.Text(items[i].HTML), longestSubtitle))
				}
				if !yield(h, nil) {
					return
				}
			}
		}
	}
}

// InText is the condition that q holds of some of an entry's text, for a field
// that the index does not tell apart. It reads each entry that reaches it.
func (p *Portal) InText(q search.Query, text func(*Hit) string) search.Sieve {
	return p.inPart(q, true, func(item *store.Item) {
		item.Content = store.Content{Language: item.Language, HTML: markup.Escape(text(p.hit(item)))}
	})
}

// WithThesauri narrows q to the entries of which it holds without the keywords
// of the thesauri that are not usable. It reads those that have such a keyword.
func (p *Portal) WithThesauri(table *Table, q search.Query, usable func(*Thesaurus) bool) search.Query {
	isBarred := func(k *Keyword) bool { return !usable(k.Thesaurus) }
	without := p.inPart(q, false, func(item *store.Item) {
		item.Keywords = nil // those of a feed, which are all in one thesaurus
		if item.Fiche != nil {
			item.Fiche.Keywords = slices.DeleteFunc(item.Fiche.Keywords, func(k feed.Indexation) bool {
				return slices.ContainsFunc(table.Record(item.ID).Keywords, func(own *Keyword) bool { return own.Thesaurus.Name == k.Thesaurus && isBarred(own) })
			})
		}
	})
	barred := table.WithKeyword(isBarred)
	return search.And{q, search.Or{search.Not{Query: barred}, search.And{barred, without}}}
}

// inPart is the condition that q holds of what trim leaves of an entry.
func (p *Portal) inPart(q search.Query, brief bool, trim func(*store.Item)) search.Sieve {
	return func(ctx context.Context, ids []int64) (passing []int64, err error) {
		for some := range slices.Chunk(ids, batch) {
			items, err := p.library.ItemsByID(ctx, some, brief)
			if err != nil {
				return nil, err
			}
			for i := range items {
				item := &items[i]
				if trim(item); p.dir.store.Subject(item).Matches(q) {
					passing = append(passing, item.ID)
				}
			}
		}
		return passing, nil
	}
}
