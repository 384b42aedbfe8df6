// Package check is the validator. A [Checker] walks a document by the tables of
// package schema, on the parser's own scanner. Each format's folder adds the
// rules that a table cannot say.
package check

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

// A Spot is where a finding belongs.
type Spot struct {
	input.Position
	Element string
}

// A Log gathers a document's findings. It lists the first few of each kind and
// counts the rest, so that its size does not grow with the document's.
type Log struct {
	repeats  int
	findings []feed.Finding
	tallies  map[findingKind]*tally
}

// Findings are of one kind if they break the same rule in the same way.
type findingKind struct {
	code               feed.Code
	element, attr, way string
}

type tally struct{ listed, last int }

// maxKinds bounds the kinds told apart, since a document chooses its own names.
const maxKinds = 1000

// NewLog returns a Log that lists so many findings of each kind.
func NewLog(repeats int) *Log { return &Log{repeats: repeats, tallies: map[findingKind]*tally{}} }

// A Note is a finding that was just made.
type Note struct{ finding *feed.Finding }

// Hint replaces the advice that comes with the finding's code.
func (n Note) Hint(hint string) {
	if n.finding != nil && hint != "" {
		n.finding.Hint = hint
	}
}

// Add makes a finding.
func (l *Log) Add(at Spot, code feed.Code, format string, args ...any) Note {
	t := l.admit(findingKind{code: code, element: at.Element, way: format})
	if t == nil {
		return Note{}
	}
	return l.list(t, at, code, fmt.Sprintf(format, args...))
}

// AddProblem makes a finding of one of the parser's repairs.
func (l *Log) AddProblem(p *feed.Problem, element string) {
	if p.Count > 0 { // it stands for those that the parser did not list
		for i := range slices.Backward(l.findings) {
			if l.findings[i].Code == p.Code {
				l.findings[i].More += p.Count
				return
			}
		}
	}
	if t := l.admit(findingKind{code: p.Code, way: p.Message}); t != nil {
		l.list(t, Spot{input.Position{Line: p.Line, Column: p.Column}, element}, p.Code, p.Message)
	}
}

// Value checks a value that is in no XML element, and reports whether it is free of errors.
func (l *Log) Value(at func() Spot, subject string, v Value, text string) bool {
	f := v.judgeWhole(text, false)
	if f.code != "" {
		spot := at()
		if t := l.admit(findingKind{code: f.code, element: spot.Element, way: f.says}); t != nil {
			l.list(t, spot, f.code, f.message(subject, text)).Hint(f.hint)
		}
	}
	return !f.isError()
}

// admit returns the tally under which to list a finding, or else counts it as
// not listed and returns nil.
func (l *Log) admit(kind findingKind) *tally {
	t := l.tallies[kind]
	if t == nil && len(l.tallies) >= maxKinds {
		kind = findingKind{code: kind.code}
		t = l.tallies[kind]
	}
	if t == nil {
		t = new(tally)
		l.tallies[kind] = t
	}
	if t.listed >= max(l.repeats, 1) {
		l.findings[t.last].More++
		return nil
	}
	return t
}

func (l *Log) list(t *tally, at Spot, code feed.Code, message string) Note {
	f := code.Finding(message)
	f.Line, f.Column, f.Element = at.Line, at.Column, at.Element
	t.listed, t.last = t.listed+1, len(l.findings)
	l.findings = append(l.findings, f)
	return Note{&l.findings[t.last]}
}

// Findings ends the log, and returns its findings in document order.
func (l *Log) Findings() []feed.Finding {
	slices.SortStableFunc(l.findings, func(a, b feed.Finding) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return l.findings
}

// A Set remembers ids by their 64-bit hashes. Among a million ids the chance of
// a false repeat is one in 37 million. The zero Set is empty.
type Set struct {
	seed   maphash.Seed
	hashes map[uint64]struct{}
}

// Add adds id, and reports whether it is new.
func (s *Set) Add(id string) bool {
	if s.hashes == nil {
		s.seed, s.hashes = maphash.MakeSeed(), map[uint64]struct{}{}
	}
	had := len(s.hashes)
	s.hashes[maphash.String(s.seed, id)] = struct{}{}
	return len(s.hashes) > had
}

// Has reports whether id was added.
func (s *Set) Has(id string) bool {
	if s.hashes == nil {
		return false
	}
	_, ok := s.hashes[maphash.String(s.seed, id)]
	return ok
}

// Len returns the number of ids.
func (s *Set) Len() int { return len(s.hashes) }
