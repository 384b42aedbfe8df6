package xmlread

import (
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/codec/stream"
)

// strays says how to read an entry that stands where its format expects none.
type strays struct {
	kind *schema.Element
	out  *stream.Stream
	read func()
}

// Rescue makes read the reader of each entry that is out of place: inside a
// wrapper, inside another entry, or after the root.
func (r *Reader) Rescue(entry *schema.Element, out *stream.Stream, read func()) {
	r.strays = strays{entry, out, read}
}

func (r *Reader) atEntry() bool { return r.strays.kind != nil && r.Is(r.strays.kind) }

func (r *Reader) isEntry(l level) bool { return l.schema != nil && l.schema.Name == r.strays.kind.Name }

// isWholeEntry tells an entry from a word that shares its name, as in a list of
// <item>News</item>. An entry has children, unless its kind has attributes.
func (r *Reader) isWholeEntry() bool {
	return r.atEntry() && (len(r.strays.kind.Attrs) > 0 || r.HoldsElements())
}

// readStray reads the current element if it is an entry, and is not part of one.
func (r *Reader) readStray() bool {
	if !r.atEntry() || slices.ContainsFunc(r.levels[:r.Depth()], r.isEntry) || !r.isWholeEntry() {
		return false
	}
	r.Report(feed.MisplacedElement, "<%s> does not belong here, but is read", r.Name.Written)
	r.rescue()
	r.strays.out.Head() // the element around it may yet add to the head
	return true
}

func (r *Reader) rescue() {
	before := r.holdPart()
	r.strays.read()
	r.releaseEntry(before)
}

// Abandoned reports, at the end tag of an entry, that it must be left out: it is
// cut short, or is only an end tag that was typed without its slash.
func (r *Reader) Abandoned() bool { return r.Cut || r.Implied && !r.levels[r.Depth()+1].hasChildren }

// Finish reads to the end of the root, and then the entries that follow it: a
// template put them there, or another document is joined to this one.
func (r *Reader) Finish() {
	r.Scanner.Finish()
	r.levels[0].base = r.levels[1].base
	for r.strays.kind != nil && r.Resume(r.strays.kind.Name) {
		if r.enter(); r.isWholeEntry() {
			r.strays.out.DropRepeats()
			r.rescue()
		}
		r.skipTo(0)
	}
}
