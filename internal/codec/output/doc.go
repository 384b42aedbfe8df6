// Package output is what all the writers share: it feeds a format's encoder
// from a stream of events, sends on the bytes, counts what is lost, and derives
// what a format requires and the source lacks.
package output

import (
	"io"
	"iter"
	"math"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
)

// An Encoder appends one format's text to a [Doc].
//
// The first entries are encoded before the text that precedes them, so that it
// can use what they and a late Head tell: the newest date, the namespaces in use.
type Encoder interface {
	// Entry appends an entry, and reports whether it could.
	Entry(*feed.Entry) bool
	// Begin appends what goes before the entries. It is called once, between
	// two of them or after the last.
	Begin()
	// End appends what goes after the entries.
	End()
}

// A Doc is a document being written.
type Doc struct {
	Format feed.Format
	// Buf is the text that is not yet sent.
	Buf []byte
	// Head is the source's latest. It belongs to the caller, as the entries do.
	Head *feed.Head
	// Count is the number of entries written, and Seen the number before the
	// current one, written or not.
	Count, Seen int
	// Begun is set once Begin has returned, and Ended once the source has.
	Begun, Ended bool

	w          io.Writer
	sent       int64
	hold       int
	needsEntry bool
	err        error
	newest     time.Time
	firstLink  string
	links      []feed.Link
	ids        ids
	losses
}

const (
	// MaxHeld is how many bytes of entries may wait for the end of the source.
	MaxHeld = 4 << 20
	// chunk is how many bytes are sent at a time after that.
	chunk = 64 << 10
)

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Write writes events to w with the encoder that start returns. It stops at the
// source's first error, or w's.
func Write(w io.Writer, format feed.Format, events iter.Seq2[feed.Event, error], start func(*Doc) Encoder) ([]feed.Loss, error) {
	pooled := buffers.Get().(*[]byte)
	d := &Doc{Format: format, Buf: (*pooled)[:0], Head: new(feed.Head), w: w, hold: MaxHeld}
	defer func() {
		if cap(d.Buf) <= 2*MaxHeld {
			*pooled = d.Buf
		}
		buffers.Put(pooled)
	}()
	enc := start(d)
	for ev, err := range events {
		if err == nil {
			err = d.add(enc, ev)
		}
		if err != nil {
			return d.list(), err
		}
		if d.err != nil {
			break
		}
	}
	if d.Ended = true; d.needsEntry && d.Count == 0 {
		return d.list(), feed.ErrNoEntries
	}
	if err := d.begin(enc); err != nil {
		return d.list(), err
	}
	enc.End()
	if err := d.flush(); err != nil {
		return d.list(), err
	}
	return d.list(), d.err
}

func (d *Doc) add(enc Encoder, ev feed.Event) error {
	switch ev := ev.(type) {
	case *feed.Head:
		if !d.Begun {
			d.Head = ev
		} else {
			d.Change("metadata", "left out: it came after the start of the document was sent")
		}
	case *feed.Entry:
		if !d.Begun {
			d.note(ev)
		}
		if d.unheld = 0; enc.Entry(ev) {
			d.Count++
			d.ofEntries.add(entryFields(ev) &^ (d.ofEntries.held &^ d.unheld))
		}
		if d.Seen++; len(d.Buf) < d.hold {
			return nil
		}
		if err := d.begin(enc); err != nil {
			return err
		}
		return d.flush()
	}
	return nil
}

// begin sends what goes before the entries, unless that is done.
func (d *Doc) begin(enc Encoder) error {
	if d.Begun {
		return nil
	}
	held := d.Buf
	d.Buf = held[len(held):]
	enc.Begin()
	d.ofHead.add(headFields(d.Head) &^ d.ofHead.held)
	err := d.flush()
	d.Buf, d.Begun, d.hold = held, true, chunk
	return err
}

func (d *Doc) flush() error {
	if len(d.Buf) == 0 {
		return nil
	}
	n, err := d.w.Write(d.Buf)
	d.Buf, d.sent = d.Buf[:0], d.sent+int64(n)
	return err
}

// HoldAll makes Begin wait for the last entry, for a format that starts with a
// table of contents.
func (d *Doc) HoldAll() { d.hold = math.MaxInt }

// HoldLittle is for a format whose start needs nothing of the head, and only the
// namespaces that its first entries use. A small buffer stays in the cache.
func (d *Doc) HoldLittle() { d.hold = 4 * chunk }

// NeedEntry is for a format that has no way to list nothing.
func (d *Doc) NeedEntry() { d.needsEntry = true }

// Size returns the number of bytes so far, sent or not.
func (d *Doc) Size() int64 { return d.sent + int64(len(d.Buf)) }

// Stop ends the document before the current entry, and makes Write return err.
func (d *Doc) Stop(err error) { d.err = err }

// Divert runs write with side in the place of Buf.
func (d *Doc) Divert(side *[]byte, write func()) {
	d.Buf, *side = *side, d.Buf
	write()
	d.Buf, *side = *side, d.Buf
}
