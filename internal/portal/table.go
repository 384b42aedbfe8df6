package portal

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/search"
)

// A Table holds in memory what the search index does not: which entries are one
// document, and each entry's corpus, keywords and attributes. It never changes.
type Table struct {
	// Bases are in the order of the portal's members.
	Bases []*Base

	records map[int64]*Record
	// copies has, for each entry that several members carry, all of theirs.
	copies map[int64][]*Record
	// namesakes have the id of another member's earlier entry, and are not its copies.
	namesakes map[int64]bool
	// mayBeCopy is by the remainder of an id, and spares most a look into copies.
	mayBeCopy    []bool
	withheld     map[int64]bool
	hasCatalogue bool
}

// Record returns the record of an entry, or nil.
func (t *Table) Record(id int64) *Record { return t.records[id] }

// Len returns the number of entries.
func (t *Table) Len() int { return len(t.records) }

// Where is the condition that an entry's record passes a test.
func (t *Table) Where(test func(*Record) bool) search.Sieve {
	return func(_ context.Context, ids []int64) (passing []int64, _ error) {
		for _, id := range ids {
			if r := t.records[id]; r != nil && test(r) {
				passing = append(passing, id)
			}
		}
		return passing, nil
	}
}

// guarded keeps a search from the entries that repeat a secret. They are shown
// without it, but asking for longer and longer prefixes would spell it out.
func (t *Table) guarded(s Search) Search {
	if len(t.withheld) > 0 && (s.Text != "" || len(s.Also) > 0) {
		s.Also = append(slices.Clip(s.Also), t.Where(func(r *Record) bool { return !t.withheld[r.ID] }))
	}
	return s
}

// WithKeyword is the condition that an entry has a keyword that passes a test.
func (t *Table) WithKeyword(test func(*Keyword) bool) search.Sieve {
	return t.Where(func(r *Record) bool { return slices.ContainsFunc(r.Keywords, test) })
}

// Corpora yields those of every base.
func (t *Table) Corpora(yield func(*Corpus) bool) {
	for _, b := range t.Bases {
		for _, c := range b.Corpora {
			if !yield(c) {
				return
			}
		}
	}
}

// Thesauri yields those of every base.
func (t *Table) Thesauri(yield func(*Thesaurus) bool) {
	for _, b := range t.Bases {
		for _, thesaurus := range b.Thesauri {
			if !yield(thesaurus) {
				return
			}
		}
	}
}

// Keywords yields those of every thesaurus.
func (t *Table) Keywords(yield func(*Keyword) bool) {
	for thesaurus := range t.Thesauri {
		for _, k := range thesaurus.Keywords {
			if !yield(k) {
				return
			}
		}
	}
}

func (t *Table) countCorpora(ids []int64, counts map[*Corpus]int) {
	for _, id := range ids {
		if r := t.records[id]; r != nil && r.Corpus.Base.IsCatalogue {
			counts[r.Corpus]++
		}
	}
}

func (p *Portal) newTable(bases []*Base) *Table {
	size := 0
	for _, b := range bases {
		size += len(b.Records)
	}
	t := &Table{Bases: bases, records: make(map[int64]*Record, size), copies: map[int64][]*Record{}, namesakes: map[int64]bool{}, withheld: map[int64]bool{}}
	for _, b := range bases {
		t.hasCatalogue = t.hasCatalogue || b.IsCatalogue
		for _, id := range b.withheld {
			t.withheld[id] = true
		}
		for _, r := range b.Records {
			t.records[r.ID] = r
		}
	}
	p.findCopies(t)
	t.mayBeCopy = make([]bool, size+1)
	for id := range t.copies {
		t.mayBeCopy[id%int64(size+1)] = true
	}
	return t
}

// tables keeps the table of each portal that has lately been visited.
type tables struct {
	mu       sync.Mutex
	byFolder map[int64]*keptTable
}

type keptTable struct {
	usedAt time.Time // guarded by tables.mu

	sync.Mutex
	table *Table
}

func (t *tables) of(folder int64, now time.Time) *keptTable {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byFolder == nil {
		t.byFolder = map[int64]*keptTable{}
	}
	if t.byFolder[folder] == nil {
		t.byFolder[folder] = &keptTable{table: new(Table)}
	}
	t.byFolder[folder].usedAt = now
	maps.DeleteFunc(t.byFolder, func(_ int64, k *keptTable) bool { return now.Sub(k.usedAt) > 24*time.Hour })
	return t.byFolder[folder]
}

// Table returns the portal's table. Only members that have changed are read again.
func (p *Portal) Table(ctx context.Context) (*Table, error) {
	kept := p.dir.tables.of(p.folder, p.dir.store.Now())
	kept.Lock()
	defer kept.Unlock()
	old := make(map[int64]*Base, len(kept.table.Bases))
	for _, b := range kept.table.Bases {
		old[b.Code] = b
	}
	bases := make([]*Base, len(p.Members))
	for i, m := range p.Members {
		if bases[i] = old[m.ID]; bases[i] != nil && bases[i].isCurrent(m) {
			continue
		}
		// The work is for all who wait, so one visitor's leaving must not undo it.
		var err error
		if bases[i], err = p.loadBase(context.WithoutCancel(ctx), m); err != nil {
			return nil, err
		}
	}
	if !slices.Equal(bases, kept.table.Bases) {
		kept.table = p.newTable(bases)
	}
	return kept.table, nil
}
