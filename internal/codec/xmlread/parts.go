package xmlread

import "github.com/sheaf-feeds/sheaf/feed"

// parts counts the elements that the head and the current entry hold. Each takes
// many times its text in memory, and only whole entries are let go of.
type parts struct {
	held, entries int
	scale         int // of the limit, if not 0
	released      bool
}

// ScaleParts multiplies the limit on parts, for a format whose head is large.
func (r *Reader) ScaleParts(times int) { r.parts.scale = times }

// Release says that the element just read is not kept in memory, though it was no entry.
func (r *Reader) Release() { r.parts.released = true }

// holdPart counts the current element, and returns the count before it.
func (r *Reader) holdPart() (before int) {
	before = r.parts.held
	r.parts.held += 1 + len(r.Attrs)
	if limit, scale := r.doc.Limits.Parts, max(r.parts.scale, 1); r.parts.held > limit && (r.parts.held-1)/scale >= limit {
		r.doc.FailLimit(feed.ErrTooManyParts, limit*scale)
	}
	return before
}

// releaseEntry is called after an element. If it was an entry, its parts no longer count.
func (r *Reader) releaseEntry(before int) {
	if r.parts.released {
		r.parts.held, r.parts.released = before, false
	} else if out := r.strays.out; out != nil && out.Count() != r.parts.entries {
		r.parts.held, r.parts.entries = before, out.Count()
	}
}
