// Package state is what publishing remembers between runs: when each page last
// changed, which files it wrote, and how far each service has been told.
package state

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

// A State is one site's memory. The zero State is that before the first run.
type State struct {
	Base  survey.Base
	Title string
	// Since is the time of the first run.
	Since time.Time
	// Revision counts the runs that changed anything.
	Revision int
	// Inputs is the fingerprint of all that the Files were made from.
	Inputs uint64

	// Pages are in order of path.
	Pages []*Page
	Files map[string]File
	// Gone holds the revision that removed a path, until all services know.
	Gone map[string]int
	// Due holds, for each service, the first change that it has not taken.
	Due map[string]Change
}

// A Page is the history of one address.
type Page struct {
	// Path is what follows the base, so that a move to another host keeps the dates.
	Path string
	// Digest is 0 while the content is unknown.
	Digest uint64
	// Added is zero for a page of the first run, and Modified until there is a
	// date that is known to be true.
	Added, Modified time.Time
	// Revision is the last that added or changed the page.
	Revision int
	// Archive is the number of the feed archive that holds it, or 0.
	Archive int
}

// A File is one that publishing wrote.
type File struct {
	Sum uint64
	// Modified and Revision say when its bytes last changed.
	Modified time.Time
	Revision int
}

// Has reports whether a page has the path.
func (s *State) Has(path string) bool {
	_, found := slices.BinarySearchFunc(s.Pages, path, func(p *Page, path string) int { return strings.Compare(p.Path, path) })
	return found
}

// HasFile reports whether a file of the name was written.
func (s *State) HasFile(name string) bool {
	_, found := s.Files[name]
	return found
}

// Changes are the addresses that a run added, changed and removed.
type Changes struct{ Added, Changed, Removed []string }

// Next returns the state after a run that found pages, with a record for each
// in the same order, and no files yet.
func (s *State) Next(base survey.Base, pages []*survey.Page, now time.Time) (*State, Changes) {
	next := &State{
		Base: base, Since: cmp.Or(s.Since, now), Revision: s.Revision + 1,
		Pages: make([]*Page, len(pages)), Files: map[string]File{}, Gone: s.untold(), Due: s.Due,
	}
	left := make(map[string]*Page, len(s.Pages))
	for _, old := range s.Pages {
		left[old.Path] = old
	}
	var changes Changes
	for i, p := range pages {
		record := &Page{Path: base.Relative(p.URL)}
		old, known := left[record.Path]
		if known {
			*record = *old
		} else if s.Revision > 0 {
			record.Added = now
		}
		switch changed := record.update(p, known, now); {
		case !known || s.Base != base:
			record.Revision, changes.Added = next.Revision, append(changes.Added, p.URL)
		case changed:
			record.Revision, changes.Changed = next.Revision, append(changes.Changed, p.URL)
		}
		next.Pages[i] = record
		delete(left, record.Path)
		delete(next.Gone, record.Path)
	}
	for _, path := range slices.Sorted(maps.Keys(left)) {
		changes.Removed = append(changes.Removed, string(s.Base)+path)
		if s.Base == base {
			next.Gone[path] = next.Revision
		}
	}
	return next, changes
}

// update dates a page, and reports whether it has changed.
func (r *Page) update(p *survey.Page, known bool, now time.Time) bool {
	before := *r
	claimed := p.Inherited
	if c := p.Content; c != nil {
		r.Digest, claimed = c.Digest, cmp.Or(c.Modified, claimed, c.Published)
	}
	edited := before.Digest != 0 && before.Digest != r.Digest
	switch {
	case !p.LastMod.IsZero():
		r.Modified = p.LastMod
	case p.Content == nil:
		if !claimed.IsZero() {
			r.Modified = claimed
		}
	case edited && claimed.After(before.Modified) && claimed.After(p.Content.Published) && !claimed.After(now):
		r.Modified = claimed
	case edited: // the date must move even within one second
		r.Modified = slices.MaxFunc([]time.Time{now, before.Modified.Add(time.Second)}, time.Time.Compare)
	case known && before.Digest != 0:
		// A date that moves while the content stays is the build's.
	case claimed.After(now):
		r.Modified = now
	default:
		r.Modified = cmp.Or(claimed, before.Modified, r.Added)
	}
	return edited || !r.Modified.Equal(before.Modified)
}

// A Change is a page's last addition, edit or removal. Changes are ordered by
// revision, then by path.
type Change struct {
	Revision int
	Path     string
}

// Compare orders two changes.
func (c Change) Compare(other Change) int {
	return cmp.Or(cmp.Compare(c.Revision, other.Revision), strings.Compare(c.Path, other.Path))
}

// From returns, in order, the changes from one on, that one included.
func (s *State) From(first Change) (changes []Change) {
	add := func(c Change) {
		if c.Compare(first) >= 0 {
			changes = append(changes, c)
		}
	}
	for _, p := range s.Pages {
		add(Change{p.Revision, p.Path})
	}
	for path, revision := range s.Gone {
		add(Change{revision, path})
	}
	slices.SortFunc(changes, Change.Compare)
	return changes
}

// untold returns the removals that some service has yet to hear of.
func (s *State) untold() map[string]int {
	gone := map[string]int{}
	for path, revision := range s.Gone {
		for _, next := range s.Due {
			if next.Compare(Change{revision, path}) <= 0 {
				gone[path] = revision
			}
		}
	}
	return gone
}
