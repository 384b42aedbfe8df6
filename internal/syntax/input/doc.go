// Package input turns a document's bytes into a sliding window of clean text
// for the scanners: unpacked, in UTF-8, with "\n" line ends and no control
// characters. It knows each byte's line and column, and reports problems there.
package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/sheaf-feeds/sheaf/feed"
)

// Options say how to read a document.
type Options struct {
	// Base is the document's address, if known.
	Base string
	// Charset is the label from outside the document, such as an HTTP header's.
	Charset string
	Limits  feed.Limits
	// Strict is for validation. It takes labels and character references at their
	// word, where browsers would not, and reports faults that need no repair.
	Strict bool
}

// A Doc is a document being read.
//
//	buf[:pos]     consumed; dropped by the next More
//	buf[pos:end]  the window
//	buf[end:]     read, but not yet cleaned: the start of a character
type Doc struct {
	Options
	// BOM and Encoding are the character set that the byte order mark names, if
	// any, and the one in use, by their WHATWG names.
	BOM, Encoding string

	src      io.Reader
	pooled   []*[]byte // the last is buf's; filters are reading the others
	buf      []byte
	pos, end int
	dropped  int64 // bytes that came before buf[0]
	drained  bool  // src has no more to give
	readErr  error // why, unless at its proper end; counts once the window is used up
	err      error
	failedAt Position
	afterCR  bool

	origin, cursor place
	marks          []mark
	problems
	slab strings.Builder
}

const (
	bufferSize = 64 << 10
	minRead    = 4 << 10
	usualDepth = 8
	// MaxInherited is the most bytes in a value that is copied into all that it
	// covers, as a base or a namespace is. More would make results grow with the
	// square of a document's size.
	MaxInherited = 4096
	// MaxPooled is the largest buffer worth keeping for the next document.
	MaxPooled = 4 << 20
	// maxEmptyReads is bufio's patience with a reader that gives nothing.
	maxEmptyReads = 100
)

var buffers = sync.Pool{New: func() any { return new(make([]byte, 0, bufferSize)) }}

// New returns the document in r. Each problem goes to report as soon as it is passed.
func New(r io.Reader, opts Options, report func(*feed.Problem)) *Doc {
	opts.Limits = opts.Limits.WithDefaults()
	d := &Doc{Options: opts, src: r, marks: make([]mark, 0, usualDepth)}
	d.buf = d.takeBuffer()
	d.report = report
	d.origin.Position = Position{Line: 1, Column: 1}
	d.cursor = d.origin
	return d
}

// Start reads the first bytes, which tell of gzip and of a byte order mark.
// Until the character set is settled the window holds raw bytes; see [Doc.Decode].
func (d *Doc) Start() {
	for range 2 { // servers pack a .gz file once more
		if d.HasPrefix(gzipStart) {
			d.reread(func(r io.Reader) io.Reader { return &unpacker{src: bufio.NewReader(r), limit: d.Limits.Decompressed} })
		}
	}
	d.readBOM()
}

func (d *Doc) takeBuffer() []byte {
	b := buffers.Get().(*[]byte)
	d.pooled = append(d.pooled, b)
	return (*b)[:0]
}

// Close gives back the buffers. No window may be used afterwards.
func (d *Doc) Close() {
	if cap(d.buf) <= MaxPooled {
		*d.pooled[len(d.pooled)-1] = d.buf
	}
	for _, b := range d.pooled {
		buffers.Put(b)
	}
	d.buf, d.pos, d.end = nil, 0, 0
}

// Window returns the text that is read but not consumed. It is valid until More.
func (d *Doc) Window() []byte { return d.buf[d.pos:d.end] }

// Advance consumes n bytes of the window.
func (d *Doc) Advance(n int) { d.pos = min(d.pos+n, d.end) }

// Offset returns the number of bytes of text consumed.
func (d *Doc) Offset() int64 { return d.dropped + int64(d.pos) }

// Rewind goes back to an offset that was consumed since the last More. The
// problems in between are not reported again.
func (d *Doc) Rewind(offset int64) {
	if d.err == nil {
		d.reported, d.pos = d.Offset(), int(offset-d.dropped)
	}
}

// More lengthens the window. It returns false at the end, and after a failure.
func (d *Doc) More() bool {
	had := d.end - d.pos
	if had > d.Limits.Token {
		d.FailTooLarge()
	}
	for empty := 0; !d.drained; empty++ {
		d.makeRoom()
		n, err := d.src.Read(d.buf[len(d.buf):min(cap(d.buf), len(d.buf)+bufferSize)])
		d.buf = d.buf[:len(d.buf)+n]
		if n > 0 {
			empty = 0
		} else if err == nil && empty == maxEmptyReads {
			err = io.ErrNoProgress
		}
		if err != nil {
			d.drained = true
			if !errors.Is(err, io.EOF) {
				d.readErr = err
			}
		}
		d.clean()
		if d.end-d.pos > had {
			return true
		}
	}
	if errors.Is(d.readErr, errCutShort) {
		d.readErr = nil
		d.Truncate("the compressed data ends early")
	} else if d.readErr != nil {
		d.Fail(d.readErr)
	}
	return false
}

func (d *Doc) makeRoom() {
	// Cleaning may lengthen the buffer, so room alone does not show that little is consumed.
	if cap(d.buf)-len(d.buf) >= minRead && d.pos < MaxPooled/8 {
		return
	}
	for depth := range d.marks {
		d.Marked(depth)
	}
	d.Flush()
	d.origin = place{Position: d.Position(d.Offset())}
	d.cursor = d.origin
	d.dropped += int64(d.pos)
	d.buf = d.buf[:copy(d.buf, d.buf[d.pos:])]
	d.pos, d.end = 0, d.end-d.pos
	d.buf = slices.Grow(d.buf, len(d.buf))
}

// Need lengthens the window to n bytes, and reports whether it could.
func (d *Doc) Need(n int) bool {
	for d.end-d.pos < n {
		if !d.More() {
			return false
		}
	}
	return true
}

// HasPrefix reports whether the text goes on with prefix.
func (d *Doc) HasPrefix(prefix string) bool { return d.HasAt(0, prefix) }

// HasAt reports whether text stands at a place in the window, reading as far as needed.
func (d *Doc) HasAt(i int, text string) bool {
	return d.Need(i+len(text)) && string(d.buf[d.pos+i:][:len(text)]) == text
}

// Index returns the place in the window of the first sep at or after from,
// reading as far as needed, or -1 if the text ends first.
func (d *Doc) Index(from int, sep string) int {
	for {
		if w := d.Window(); from <= len(w) {
			if i := bytes.Index(w[from:], []byte(sep)); i >= 0 {
				return from + i
			}
			from = max(from, len(w)-len(sep)+1)
		}
		if !d.More() {
			return -1
		}
	}
}

// SkipSpace consumes white space, and returns the byte after it.
func (d *Doc) SkipSpace() (next byte, ok bool) {
	for {
		for ; d.pos < d.end; d.pos++ {
			if c := d.buf[d.pos]; !IsSpace(c) {
				return c, true
			}
		}
		if !d.More() {
			return 0, false
		}
	}
}

// IsSpace reports whether c is white space in XML and in JSON.
func IsSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// Drain consumes the rest of the document.
func (d *Doc) Drain() {
	for d.pos = d.end; d.More(); {
		d.pos = d.end
	}
}

// String returns a copy of b. Short ones share their memory with a few
// neighbours, since a document has thousands and each allocation costs.
func (d *Doc) String(b []byte) string {
	const short, slabSize = 160, 1 << 10
	if len(b) > short || len(b) <= 1 { // one byte needs no memory
		return string(b)
	}
	if d.slab.Cap()-d.slab.Len() < len(b) {
		d.slab.Reset()
		d.slab.Grow(slabSize)
	}
	d.slab.Write(b)
	return d.slab.String()[d.slab.Len()-len(b):]
}

// Fail ends the reading: the window is empty from now on. The first error stays.
func (d *Doc) Fail(err error) {
	if d.err == nil {
		d.err, d.failedAt = err, d.Position(d.Offset())
	}
	d.drained, d.pos = true, d.end
}

// FailLimit ends the reading here, because one of the limits is passed.
func (d *Doc) FailLimit(err error, limit int) {
	d.Fail(fmt.Errorf("line %d: %w (limit %d)", d.Position(d.Offset()).Line, err, limit))
}

// FailTooLarge ends the reading because a token is over the limit.
func (d *Doc) FailTooLarge() { d.FailLimit(feed.ErrTokenTooLarge, d.Limits.Token) }

// FailTooMany ends the reading because something has more parts than the limit.
func (d *Doc) FailTooMany() { d.FailLimit(feed.ErrTooManyParts, d.Limits.Parts) }

// Err returns the error that ended the reading, if any.
func (d *Doc) Err() error { return d.err }

// FailedAt returns how far the reading had come at [Doc.Err].
func (d *Doc) FailedAt() Position { return d.failedAt }

// reread puts a filter between the source and all that is not yet consumed.
func (d *Doc) reread(filter func(io.Reader) io.Reader) {
	rest := d.src
	if d.drained {
		rest = spent{d.readErr}
	}
	d.src = filter(io.MultiReader(bytes.NewReader(d.buf[d.pos:]), rest))
	d.buf = append(d.takeBuffer(), d.buf[:d.pos]...)
	d.end, d.drained, d.readErr = d.pos, d.err != nil, nil
}

// spent repeats the way a source ended.
type spent struct{ err error }

func (s spent) Read([]byte) (int, error) {
	if s.err == nil {
		return 0, io.EOF
	}
	return 0, s.err
}
