package input

import (
	"bytes"
)

// A Position is a line and a column, from 1. Columns count characters.
type Position struct{ Line, Column int }

// A place is the Position of one index of the buffer.
type place struct {
	index int
	Position
}

// Position works out where an offset is. The offset must be in the window, or
// consumed since the last More. Asking in rising order takes linear time.
func (d *Doc) Position(offset int64) Position {
	index := min(max(int(offset-d.dropped), d.origin.index), len(d.buf))
	if index < d.cursor.index {
		d.cursor = d.origin
	}
	passed := d.buf[d.cursor.index:index]
	if lines := bytes.Count(passed, []byte{'\n'}); lines > 0 {
		d.cursor.Position = Position{Line: d.cursor.Line + lines, Column: 1}
		passed = passed[bytes.LastIndexByte(passed, '\n')+1:]
	}
	d.cursor.index = index
	d.cursor.Column += countRunes(passed)
	return d.cursor.Position
}

// A mark is a place in the document that can be asked about after the window
// has left it. Most marks never are, so its Position is worked out only when
// needed, or when its text is about to be dropped.
type mark struct {
	offset int64
	at     Position
}

// Mark marks the start of the window, and forgets the marks from depth on: they
// form a stack, with one mark for each level of the document's nesting.
func (d *Doc) Mark(depth int) {
	d.marks = append(d.marks[:depth], mark{})
	d.marks[depth].offset = d.Offset()
}

// Marked returns the position of the mark at depth.
func (d *Doc) Marked(depth int) Position {
	m := &d.marks[depth]
	if m.at.Line == 0 {
		if depth > 0 { // first, so that asking about it later need not count from the origin
			d.Marked(depth - 1)
		}
		m.at = d.Position(m.offset)
	}
	return m.at
}
