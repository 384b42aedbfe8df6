// Package stream puts what a format's reader finds in the order that callers
// are promised: a Head before the first Entry, and a complete second Head at
// the end if more was learnt since.
package stream

import (
	"cmp"
	"hash/maphash"
	"reflect"
	"slices"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/syntax/input"
)

// A Stream takes one document's metadata and entries from its reader.
type Stream struct {
	// Complete, if set, fills in a Head just before it is sent.
	Complete func(*feed.Head)

	count         int
	emit          func(feed.Event)
	head          *feed.Head
	sent, changed bool
	// hashes are those of the first entries, and repeats the same as a set.
	hashes  []uint64
	repeats map[uint64]bool
}

// maxRemembered is more entries than a sitemap may have.
const maxRemembered = 1 << 16

var seed = maphash.MakeSeed()

// New returns a Stream that passes its events to emit.
func New(emit func(feed.Event)) *Stream { return &Stream{emit: emit, head: new(feed.Head)} }

// Head returns the metadata for the reader to add to. Call it for each
// addition, and do not keep the result: the call is how a change is noticed.
func (s *Stream) Head() *feed.Head {
	s.changed = true
	return s.head
}

// InheritAuthors gives an entry with no author those of its feed. A longer list
// than any real feed's is not copied, since each entry would pay for it again.
func (s *Stream) InheritAuthors(e *feed.Entry) {
	if len(e.Authors) > 0 {
		return
	}
	size := 0
	for _, p := range s.head.Authors {
		if size += len(p.Name) + len(p.Email) + len(p.URL); size > input.MaxInherited {
			return
		}
	}
	e.Authors = slices.Clone(s.head.Authors)
}

// Entry sends an entry.
func (s *Stream) Entry(e *feed.Entry) {
	s.count++
	hash := maphash.Comparable(seed, [...]string{e.Title, cmp.Or(e.Feed, e.ID, e.Link, e.Summary, e.Content)})
	if s.repeats[hash] {
		return
	}
	if len(s.hashes) < maxRemembered {
		s.hashes = append(s.hashes, hash)
	}
	if !s.sent {
		// The caller will own this one, while the reader may yet add to the original.
		first := *s.head
		detach(reflect.ValueOf(&first).Elem())
		s.send(&first)
	}
	s.emit(e)
}

// Count returns how many entries the Stream has been given.
func (s *Stream) Count() int { return s.count }

// DropRepeats is called when entries follow the document's end. Those that it
// has had are left out from now on, since some scripts print a document twice.
func (s *Stream) DropRepeats() {
	if s.repeats == nil {
		s.repeats = make(map[uint64]bool, len(s.hashes))
		for _, hash := range s.hashes {
			s.repeats[hash] = true
		}
	}
}

// End sends the metadata, unless the caller has all of it already.
func (s *Stream) End() {
	if s.changed {
		s.send(s.head)
	}
}

func (s *Stream) send(h *feed.Head) {
	s.sent, s.changed = true, false
	if s.Complete != nil {
		s.Complete(h)
	}
	s.emit(h)
}

// detach replaces all that v points to with copies.
func detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		if v.Type() != reflect.TypeFor[time.Time]() {
			for i := range v.NumField() { //nolint:modernize // Fields allocates for each field
				if field := v.Field(i); field.Kind() != reflect.String {
					detach(field)
				}
			}
		}
	case reflect.Pointer:
		if !v.IsNil() {
			clone := reflect.New(v.Type().Elem())
			clone.Elem().Set(v.Elem())
			detach(clone.Elem())
			v.Set(clone)
		}
	case reflect.Slice:
		if n := v.Len(); n > 0 {
			clone := reflect.MakeSlice(v.Type(), n, n)
			reflect.Copy(clone, v)
			for i := range n {
				detach(clone.Index(i))
			}
			v.Set(clone)
		}
	}
}
