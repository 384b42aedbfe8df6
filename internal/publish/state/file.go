package state

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/publish/survey"
)

// The file is text, one record a line and in a fixed order, so that a commit's
// diff shows what changed. Paths begin with a slash, and "-" is no date.
const header = "# " + survey.Generator + ` keeps here when each page last changed. Commit this file.
#   page PATH DIGEST ADDED MODIFIED REVISION ARCHIVE
version 1
`

// Load reads a state. Where there is no file, it is the zero State.
func Load(file string) (*State, error) {
	s := &State{Files: map[string]File{}, Gone: map[string]int{}, Due: map[string]Change{}}
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return nil, err
	}
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		number++
		if err := s.read(strings.TrimSpace(line)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, number, err)
		}
	}
	// A merge may have put the lines in any order, and kept both sides of one.
	slices.SortFunc(s.Pages, func(a, b *Page) int { return cmp.Or(strings.Compare(a.Path, b.Path), b.Revision-a.Revision) })
	s.Pages = slices.CompactFunc(s.Pages, func(a, b *Page) bool { return a.Path == b.Path })
	return s, nil
}

func (s *State) read(line string) error {
	f := &fields{rest: line}
	switch kind := f.text(); kind {
	case "page":
		s.Pages = append(s.Pages, &Page{f.path(), f.sum(), f.time(), f.time(), f.count(), f.count()})
	case "", "#":
	case "version":
		if f.count() != 1 {
			return errors.New("a newer Sheaf wrote this state")
		}
	case "site":
		s.Base, s.Since, s.Title = survey.Base(f.text()), f.time(), f.rest
	case "revision":
		s.Revision, s.Inputs = f.count(), f.sum()
	case "file":
		file := File{f.sum(), f.time(), f.count()}
		s.Files[f.rest] = file
	case "gone":
		s.Gone[f.path()] = f.count()
	case "due":
		next := Change{f.count(), f.path()}
		s.Due[f.rest] = next
	case "<<<<<<<":
		return errors.New("the state holds a merge conflict: keep either side")
	default:
		f.bad = true
	}
	if f.bad {
		return errors.New("this is no line of a state: restore the file, or name another with --state")
	}
	return nil
}

// fields reads a line's words in turn, and notes whether any was wrong.
type fields struct {
	rest string
	bad  bool
}

func (f *fields) text() (word string) {
	word, f.rest, _ = strings.Cut(f.rest, " ")
	return word
}

func (f *fields) path() string {
	path, ok := strings.CutPrefix(f.text(), "/")
	f.bad = f.bad || !ok
	return path
}

func (f *fields) number(base, bits int) uint64 {
	n, err := strconv.ParseUint(f.text(), base, bits)
	f.bad = f.bad || err != nil
	return n
}

func (f *fields) count() int  { return int(f.number(10, 24)) }
func (f *fields) sum() uint64 { return f.number(16, 64) }

func (f *fields) time() time.Time {
	word := f.text()
	if word == "-" {
		return time.Time{}
	}
	t, err := time.Parse(time.RFC3339, word)
	f.bad = f.bad || err != nil
	return t
}

// Write writes the state's file.
func (s *State) Write(file io.Writer) error {
	w := bufio.NewWriterSize(file, 1<<16)
	fmt.Fprintf(w, "%ssite %s %s %s\nrevision %d %x\n",
		header, s.Base, stamp(s.Since), strings.Join(strings.Fields(s.Title), " "), s.Revision, s.Inputs)
	for _, service := range slices.Sorted(maps.Keys(s.Due)) {
		fmt.Fprintf(w, "due %d /%s %s\n", s.Due[service].Revision, s.Due[service].Path, service)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		file := s.Files[name]
		fmt.Fprintf(w, "file %x %s %d %s\n", file.Sum, stamp(file.Modified), file.Revision, name)
	}
	for _, path := range slices.Sorted(maps.Keys(s.Gone)) {
		fmt.Fprintf(w, "gone /%s %d\n", path, s.Gone[path])
	}
	for _, p := range s.Pages {
		fmt.Fprintf(w, "page /%s %x %s %s %d %d\n", p.Path, p.Digest, stamp(p.Added), stamp(p.Modified), p.Revision, p.Archive)
	}
	return w.Flush()
}

func stamp(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.UTC().Format(time.RFC3339)
}
