package portal

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sheaf-feeds/sheaf/internal/identity"
)

// A mark tells which entries are copies of one document: those with the same
// link, or the same id and host. The id matters when portals follow each other,
// for an entry that came back unrecognized would be passed on as news, for ever.
// So no two documents are published under one id, which a writer would replace.
type mark struct {
	// Each is a hash. The link is 0 unless the entry has one to itself within its member.
	link, id, host int64
	// renamed says that an earlier entry of its member has its id, which the portal's own replaces.
	renamed bool
}

func markOf(id, link string) mark {
	return mark{link: identity.Hash(identity.NormalLink(link)), id: identity.Hash(id), host: identity.Hash(hostOf(cmp.Or(link, id)))}
}

// originals holds, by id, the record that arrived first.
type originals map[int64]*Record

func (o originals) note(records []*Record) {
	for _, r := range records {
		if other := o[r.id]; other == nil || r.ID < other.ID {
			o[r.id] = r
		}
	}
}

// tellApart leaves no two of one member's records with the same link or id.
func (p *Portal) tellApart(records []*Record) {
	links, first := make(map[int64]int, len(records)), make(originals, len(records))
	for _, r := range records {
		links[r.link]++
	}
	first.note(records)
	for _, r := range records {
		if links[r.link] > 1 { // as when every episode links to the home page
			r.link = 0
		}
		if first[r.id] != r {
			r.id, r.renamed = identity.Hash(p.urn(r.ID)), true
		}
	}
}

// findCopies fills a table's copies and namesakes.
func (p *Portal) findCopies(t *Table) {
	first := make(originals, t.Len())
	for _, b := range t.Bases {
		first.note(b.Records)
	}
	// Sites that were made from one template give out the same ids.
	for _, b := range t.Bases {
		for _, r := range b.Records {
			if first[r.id].host != r.host {
				t.namesakes[r.ID], first[identity.Hash(p.urn(r.ID))] = true, r
			}
		}
	}
	documents := make(map[int64]*Record, t.Len())
	for _, b := range t.Bases {
		for _, r := range b.Records {
			original := first[r.id] // whose link may have changed since it was copied
			if t.namesakes[r.ID] {
				original = r
			}
			document := cmp.Or(original.link, original.ID)
			switch other := documents[document]; {
			case other == nil:
				documents[document] = r
			case t.copies[other.ID] == nil:
				t.copies[other.ID] = []*Record{other, r}
			default:
				t.copies[other.ID] = append(t.copies[other.ID], r)
			}
		}
	}
	for _, copies := range slices.Collect(maps.Values(t.copies)) {
		for _, r := range copies[1:] {
			t.copies[r.ID] = copies
		}
	}
}

// withOwnURIs leaves no two hits with the same URI, even if some have arrived since the table was made.
func (p *Portal) withOwnURIs(t *Table, hits []*Hit) []*Hit {
	for _, h := range hits {
		if r := t.records[h.ID]; r != nil && (r.renamed || t.namesakes[h.ID]) {
			h.URI = p.urn(h.ID)
		}
	}
	return withoutEchoes(hits)
}

// withoutEchoes drops each hit that repeats an earlier one of another member, by id and host.
func withoutEchoes(hits []*Hit) []*Hit {
	first := make(map[string]*Hit, len(hits))
	for _, h := range hits {
		if other := first[h.URI]; other == nil || h.ID < other.ID {
			first[h.URI] = h
		}
	}
	return slices.DeleteFunc(hits, func(h *Hit) bool {
		other := first[h.URI]
		return other.Member != h.Member && markOf(h.URI, h.Link).host == markOf(h.URI, other.Link).host
	})
}
