// Package jsonout prints each document's events as one JSON object, in memory
// that does not grow with the document.
package jsonout

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
)

// maxHeld is how many bytes of entries wait for the document's end, so that its
// metadata, which is final only then, can be printed before them. In a longer
// document the metadata follows the entries.
const maxHeld = 1 << 20

// A Printer prints documents one after the other.
type Printer struct {
	w      io.Writer
	indent bool
	err    error

	file    string
	rest    feed.Feed // all but the entries
	entries []byte    // those not yet written, with their commas
	count   int
	started bool // the object's opening is written
	line    []byte
	unusual feed.Entry // what appendEntry leaves to encoding/json
}

// New returns a Printer that writes one line for each document, or with indent
// one for each field.
func New(w io.Writer, indent bool) *Printer { return &Printer{w: w, indent: indent} }

// Begin starts the object of the document named file.
func (p *Printer) Begin(file string) {
	p.file, p.rest, p.entries, p.count, p.started = file, feed.Feed{}, p.entries[:0], 0, false
}

// Add takes an event, and returns any error in writing so far.
func (p *Printer) Add(ev feed.Event) error {
	e, ok := ev.(*feed.Entry)
	if !ok {
		p.rest.Add(ev)
		return p.err
	}
	if p.count++; p.count > 1 {
		p.entries = append(p.entries, ',')
	}
	p.entries = p.appendEntry(p.appendBreak(p.entries, "    "), e)
	if len(p.entries) > maxHeld {
		if !p.started {
			p.started = true
			p.write(p.appendEntriesKey(p.appendFile(p.line[:0])))
		}
		p.write(p.entries)
		p.entries = p.entries[:0]
	}
	return p.err
}

// End finishes the object. failure is why the document could not be read, or nil.
func (p *Printer) End(failure error) error {
	line := p.line[:0]
	if !p.started {
		line = appendFields(p, p.appendFile(line), &p.rest.Head)
		if p.count > 0 {
			line = p.appendEntriesKey(line)
		}
		p.write(line)
	}
	p.write(p.entries)
	if line = line[:0]; p.count > 0 {
		line = append(p.appendBreak(line, "  "), ']')
	}
	if p.started {
		line = appendFields(p, line, &p.rest.Head)
	}
	closing := struct {
		Problems []*feed.Problem `json:"problems,omitempty"`
		Error    string          `json:"error,omitempty"`
	}{Problems: p.rest.Problems}
	if failure != nil {
		closing.Error = failure.Error()
	}
	p.line = append(p.appendBreak(appendFields(p, line, &closing), ""), "}\n"...)
	p.write(p.line)
	return p.err
}

func (p *Printer) appendFile(dst []byte) []byte {
	return appendValue(p, p.appendKey(append(dst, '{'), `"file":`), &p.file, "")
}

func (p *Printer) appendEntriesKey(dst []byte) []byte {
	return append(p.appendKey(append(dst, ','), `"entries":`), '[')
}

func (p *Printer) appendKey(dst []byte, key string) []byte {
	if dst = append(p.appendBreak(dst, "  "), key...); p.indent {
		dst = append(dst, ' ')
	}
	return dst
}

func (p *Printer) appendBreak(dst []byte, margin string) []byte {
	if !p.indent {
		return dst
	}
	return append(append(dst, '\n'), margin...)
}

// appendFields adds a struct's fields to the object that dst is in the middle of.
func appendFields[T any](p *Printer, dst []byte, v *T) []byte {
	start := len(dst)
	if dst = appendValue(p, dst, v, ""); len(dst)-start <= len("{}") {
		return dst[:start]
	}
	if start > 0 && dst[start-1] == '{' {
		dst = slices.Delete(dst, start, start+1)
	} else {
		dst[start] = ','
	}
	return bytes.TrimSuffix(dst[:len(dst)-1], []byte("\n"))
}

func appendValue[T any](p *Printer, dst []byte, v *T, margin string) []byte {
	out := bytes.NewBuffer(dst)
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	if p.indent {
		enc.SetIndent(margin, "  ")
	}
	if err := enc.Encode(v); err != nil && p.err == nil {
		p.err = err
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

func (p *Printer) write(b []byte) {
	if p.err == nil && len(b) > 0 {
		_, p.err = p.w.Write(b)
	}
}
