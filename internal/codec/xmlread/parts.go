package xmlread

// parts counts the elements that the head and the current entry hold. Each takes
// many times its text in memory, and only whole entries are let go of.
type parts struct {
	held, entries int
	unbounded     bool
}

// HoldAll lifts the limit on parts, for a format whose entries wait for its end.
func (r *Reader) HoldAll() { r.parts.unbounded = true }

// holdPart counts the current element, and returns the count before it.
func (r *Reader) holdPart() (before int) {
	before = r.parts.held
	if r.parts.held += 1 + len(r.Attrs); r.parts.held > r.doc.Limits.Parts && !r.parts.unbounded {
		r.doc.FailTooMany()
	}
	return before
}

// releaseEntry is called after an element. If it was an entry, its parts no longer count.
func (r *Reader) releaseEntry(before int) {
	if out := r.strays.out; out != nil && out.Count() != r.parts.entries {
		r.parts.held, r.parts.entries = before, out.Count()
	}
}
