package feed

import (
	"errors"
	"fmt"
	"iter"
)

// Events yields f as a document's events, without its Problems.
func (f *Feed) Events() iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		if !yield(&f.Head, nil) {
			return
		}
		for _, e := range f.Entries {
			if !yield(e, nil) {
				return
			}
		}
	}
}

// A Loss is one way in which a written document differs from its source: what
// the format could not hold, or required and had to be given.
type Loss struct {
	// Field is a field's JSON name, as in "link" and "entries.summary", or an
	// element's name in angle brackets.
	Field   string `json:"field"`
	Message string `json:"message"`
	// Derived is set if the source lacked the field, and Write made one up.
	Derived bool `json:"derived,omitzero"`
	Count   int  `json:"count"`
}

func (l Loss) String() string {
	if l.Count > 1 {
		return fmt.Sprintf("%s: %s (%d times)", l.Field, l.Message, l.Count)
	}
	return l.Field + ": " + l.Message
}

// ErrNoEntries says that nothing was written, since the format requires an entry
// and none could be given.
var ErrNoEntries = errors.New("there is no entry that the format can hold, and it requires one")

// ErrFull is what every [FullError] is.
var ErrFull = errors.New("the sitemap is full")

// A FullError says that a sitemap reached one of the protocol's limits. What was
// written is a whole document, which accounts for the first Written entries.
type FullError struct {
	Written int
	// Limit is the one reached, as in "50000 URLs".
	Limit string
}

func (e *FullError) Error() string {
	return fmt.Sprintf("%v at %s: the entries after the first %d are left out", ErrFull, e.Limit, e.Written)
}

func (e *FullError) Unwrap() error { return ErrFull }
