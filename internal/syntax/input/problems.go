package input

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
)

type problems struct {
	report func(*feed.Problem)
	// held are those found by cleaning, which runs ahead of the scanner. They
	// wait until it passes them, so that their order does not depend on how the
	// bytes arrive.
	held      []heldProblem
	tallies   []tally
	truncated bool
	reported  int64 // the text before it is being read for the second time
}

type heldProblem struct {
	offset  int64
	code    feed.Code
	message string
}

// A tally counts the problems of one code.
type tally struct {
	code          feed.Code
	count, listed int
	// firstUnlisted is where the first one past the limit was.
	firstUnlisted Position
}

// Report tells of a repair at an offset that [Doc.Position] accepts.
func (d *Doc) Report(code feed.Code, offset int64, format string, args ...any) {
	d.flushBefore(max(offset, d.Offset()))
	if offset < d.reported {
		return
	}
	if t := d.count(code); t != nil {
		d.list(t, d.Position(offset), fmt.Sprintf(format, args...))
	}
}

// ReportMarked tells of a repair at the mark at depth.
func (d *Doc) ReportMarked(code feed.Code, depth int, format string, args ...any) {
	d.Flush()
	if t := d.count(code); t != nil {
		d.list(t, d.Marked(depth), fmt.Sprintf(format, args...))
	}
}

// ReportAt tells of a repair at a position that was noted earlier.
func (d *Doc) ReportAt(code feed.Code, at Position, format string, args ...any) {
	d.Flush()
	if t := d.count(code); t != nil {
		d.list(t, at, fmt.Sprintf(format, args...))
	}
}

// Truncated reports whether the document is known to end early.
func (d *Doc) Truncated() bool { return d.truncated }

// Truncate reports, once, that the document ends early.
func (d *Doc) Truncate(why string) {
	if !d.truncated {
		d.truncated = true
		d.Report(feed.Truncated, d.dropped+int64(d.end), "the document is cut short: %s", why)
	}
}

// hold notes a problem at the end of the buffer.
func (d *Doc) hold(code feed.Code, message func() string) {
	if d.count(code) != nil {
		d.held = append(d.held, heldProblem{d.dropped + int64(len(d.buf)), code, message()})
	}
}

// count adds one to the code's tally, and returns it unless enough are listed.
func (d *Doc) count(code feed.Code) *tally {
	t := d.tally(code)
	if t.count++; t.count > d.Limits.Repeats+1 {
		return nil
	}
	return t
}

func (d *Doc) tally(code feed.Code) *tally {
	for i := range d.tallies {
		if d.tallies[i].code == code {
			return &d.tallies[i]
		}
	}
	d.tallies = append(d.tallies, tally{code: code})
	return &d.tallies[len(d.tallies)-1]
}

func (d *Doc) list(t *tally, at Position, message string) {
	if t.listed++; t.listed > d.Limits.Repeats {
		t.firstUnlisted = at
	} else if d.err == nil {
		d.report(&feed.Problem{Line: at.Line, Column: at.Column, Code: t.code, Message: message})
	}
}

// Flush reports the problems in the text consumed so far.
func (d *Doc) Flush() { d.flushBefore(d.Offset()) }

func (d *Doc) flushBefore(offset int64) {
	for len(d.held) > 0 && d.held[0].offset < offset {
		p := d.held[0]
		d.held = d.held[1:]
		d.list(d.tally(p.code), d.Position(p.offset), p.message)
	}
}

// Finish reads to the end, and reports how many problems were not listed.
func (d *Doc) Finish() {
	d.Drain()
	d.flushBefore(math.MaxInt64)
	// Which tally came first depends on how far cleaning ran ahead.
	slices.SortFunc(d.tallies, func(a, b tally) int { return cmp.Compare(a.code, b.code) })
	for _, t := range d.tallies {
		if more := t.count - d.Limits.Repeats; more > 0 && d.err == nil {
			d.report(&feed.Problem{
				Line: t.firstUnlisted.Line, Column: t.firstUnlisted.Column,
				Code: t.code, Message: fmt.Sprintf("%d more of this kind from here on", more), Count: more,
			})
		}
	}
}
