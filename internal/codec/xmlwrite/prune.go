package xmlwrite

import (
	"bytes"
	"math"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/codec/check"
	"github.com/sheaf-feeds/sheaf/internal/codec/schema"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
	"github.com/sheaf-feeds/sheaf/internal/syntax/xmlscan"
)

// Rules set a checker up to check a format's modules.
type Rules func(*check.Checker)

// Pruned lets write add a module's elements at a place in a feed, and then takes
// out those in which the validator finds an error. The modules have many rules
// that their tables cannot say, and this way each is written once.
func (w *Writer) Pruned(rules Rules, place schema.Place, write func()) {
	w.beginChild()
	start := len(w.Buf)
	write()
	// Taking out a child may leave its parent wanting, so check again.
	for len(w.Buf) > start {
		// The scanner knows the modules by their usual prefixes, which are the ones written.
		w.excerpt = append(append(append(w.excerpt[:0], "<x><x>"...), w.Buf[start:]...), "</x></x>"...)
		faults := w.findFaults(rules, place)
		if len(faults) == 0 {
			return
		}
		kept := w.appendWithout(w.Buf[:start], faults)
		if len(kept) == len(w.Buf) {
			return
		}
		w.Buf = kept
	}
}

// scanExcerpt calls use at the start tag of the excerpt's inner wrapper.
func (w *Writer) scanExcerpt(use func(*input.Doc, *xmlscan.Scanner)) {
	limits := feed.Limits{Depth: math.MaxInt, Token: math.MaxInt32, Repeats: -1}
	doc := input.New(bytes.NewReader(w.excerpt), input.Options{Limits: limits}, func(*feed.Problem) {})
	defer doc.Close()
	s, ok := xmlscan.Open(doc)
	defer s.Close()
	if ok {
		use(doc, s)
	}
}

// findFaults returns, by where they start, the elements that have an error.
func (w *Writer) findFaults(rules Rules, place schema.Place) (faults map[input.Position]feed.Code) {
	c := check.New(check.NewLog(math.MaxInt))
	w.scanExcerpt(func(doc *input.Doc, s *xmlscan.Scanner) {
		c.Start(doc, s)
		rules(c)
		c.Next()
		c.Parent(&schema.Element{}, place)
	})
	for _, f := range c.Findings() {
		if f.Severity == feed.Error {
			if faults == nil {
				faults = map[input.Position]feed.Code{}
			}
			faults[input.Position{Line: f.Line, Column: f.Column}] = f.Code
		}
	}
	return faults
}

// appendWithout appends the excerpt without its wrappers and its faulty elements.
func (w *Writer) appendWithout(dst []byte, faults map[input.Position]feed.Code) []byte {
	done := len("<x><x>")
	w.scanExcerpt(func(doc *input.Doc, s *xmlscan.Scanner) {
		for s.Depth() > 0 {
			if !s.Next() || s.Depth() <= 2 {
				continue
			}
			code, faulty := faults[s.Position()]
			if !faulty {
				continue
			}
			w.Change("<"+string(s.Name.Written)+">", "left out: it would not validate ("+string(code)+")")
			tag := bytes.LastIndexByte(w.excerpt[:doc.Offset()], '<')
			dst = append(dst, bytes.TrimRight(w.excerpt[done:tag], " \n")...)
			for depth := s.Depth(); s.Depth() >= depth; {
				s.Next()
			}
			done = int(doc.Offset())
		}
	})
	return append(dst, w.excerpt[done:len(w.excerpt)-len("</x></x>")]...)
}
