// Package audit validates documents where they live. To [sheaf.Validate] it adds
// what only HTTP shows, and whether the documents of a site agree.
package audit

import (
	"io"
	"os"

	"github.com/sheaf-feeds/sheaf"
	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/fetch"
	"github.com/sheaf-feeds/sheaf/internal/scratch"
)

// An Auditor validates documents.
type Auditor struct {
	// Client is called only for a document on the web.
	Client func() *fetch.Client
	// Base and Charset, if set, outrank what HTTP says of a document.
	Base, Charset string
	// Repeats is how many findings of one kind are listed; 0 is the default.
	Repeats int
	// Quote asks for the excerpts, which take a second reading.
	Quote bool
}

// A Result is the verdict on one document.
type Result struct {
	Name string
	feed.Report
	// Excerpts, if asked for, has the text at the start of Findings[i] under i.
	Excerpts map[int]Excerpt
}

// Failed returns the result for a document that could not be had.
func Failed(name string, err error) *Result {
	result := &Result{Name: name}
	result.add(feed.Unreachable, err.Error(), "")
	return result
}

// add adds a finding that is at no place in the text.
func (r *Result) add(code feed.Code, message, hint string) {
	f := code.Finding(message)
	if hint != "" {
		f.Hint = hint
	}
	r.Findings = append(r.Findings, f)
}

// Stream validates a document that did not come by HTTP.
func (a *Auditor) Stream(name string, r io.Reader) *Result {
	return a.validate(name, r, a.Base, a.Charset, nil)
}

// validate validates a document. If reread is set, it is then given the document again.
func (a *Auditor) validate(name string, r io.Reader, base, charset string, reread func(*Result, io.Reader)) *Result {
	var kept *io.SectionReader
	if a.Quote || reread != nil {
		var release func()
		var err error
		if kept, release, err = keep(r); err != nil {
			return Failed(name, err)
		}
		defer release()
		r = fromStart(kept)
	}
	report, err := sheaf.Validate(r, sheaf.WithBase(base), sheaf.WithCharset(charset), sheaf.WithLimits(feed.Limits{Repeats: a.Repeats}))
	result := &Result{Name: name, Report: *report}
	if err != nil {
		result.add(feed.Unreachable, "reading failed: "+err.Error(), "Try again. If it fails again, the file or its server is at fault.")
	}
	if a.Quote {
		result.Excerpts = excerpts(fromStart(kept), report)
	}
	if reread != nil {
		reread(result, fromStart(kept))
	}
	return result
}

func fromStart(r *io.SectionReader) io.Reader { return io.NewSectionReader(r.Outer()) }

// keep makes what is left of r readable many times. Anything but a plain file is
// copied to a temporary one, since it may not fit in memory.
func keep(r io.Reader) (kept *io.SectionReader, release func(), err error) {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			start, err := file.Seek(0, io.SeekCurrent)
			return io.NewSectionReader(file, start, info.Size()-start), func() {}, err
		}
	}
	file, err := scratch.New()
	if err != nil {
		return nil, nil, err
	}
	size, err := io.Copy(file, r)
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return io.NewSectionReader(file, 0, size), file.Close, nil
}
