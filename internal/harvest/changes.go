package harvest

import (
	"errors"
	"slices"
	"time"

	"github.com/sheaf-feeds/sheaf/feed"
	"github.com/sheaf-feeds/sheaf/internal/identity"
	"github.com/sheaf-feeds/sheaf/internal/store"
)

var errTruncated = errors.New("the document is cut off: its complete entries were added, but others may be missing")

// A survey is a first reading of a document, which keeps a few numbers for each entry.
type survey struct {
	// head is nil if the document could not be read at all, or is refused whole.
	head *feed.Head
	keys []identity.Keys
	// dates say when each entry appeared, and edits when it appeared or last changed.
	dates, edits []time.Time
	// deleted maps the id key of each entry that has a tombstone to its date.
	deleted map[int64]time.Time
	// storedEdits are the edits of those stored entries whose age matters.
	storedEdits map[int64]time.Time
	// older says that it is a page of an archive, so that absence means nothing.
	older bool
	// partial is why entries may be missing from it, if they may.
	partial error
}

func surveyOf(document events) *survey {
	s := &survey{deleted: map[int64]time.Time{}}
	for event, err := range document {
		switch event := event.(type) {
		case *feed.Head:
			s.head = event
			for _, t := range event.Tombstones {
				s.bury(identity.Hash(t.Ref), t.When)
			}
		case *feed.Entry:
			edit := slices.MaxFunc([]time.Time{event.Published, event.Updated}, time.Time.Compare)
			s.keys, s.dates, s.edits = append(s.keys, Keys(event)), append(s.dates, dateOf(event)), append(s.edits, edit)
		case *feed.Problem:
			if event.Code == feed.Truncated {
				s.partial = errTruncated
			}
		}
		if errors.Is(err, errTooManyEntries) || errors.Is(err, feed.ErrTooManyFiches) {
			return &survey{partial: err}
		} else if err != nil {
			s.partial = err
		}
	}
	return s
}

func (s *survey) bury(id int64, when time.Time) {
	if id != 0 && !when.Before(s.deleted[id]) {
		s.deleted[id] = when
	}
}

// changes are what a document means for the store.
type changes struct {
	// writes maps the position of each entry to write to the stored one that it
	// replaces, or to 0.
	writes                      map[int]int64
	listed, unlisted, withdrawn []int64
	// buried counts the entries that are passed over for their tombstones.
	buried int
	// dates are those of the source's entries, stored and new.
	dates []time.Time
}

// allNew reports whether a document has entries, and only ones that are to be added.
func (c changes) allNew(s *survey) bool {
	added := 0
	for _, replaces := range c.writes {
		if replaces == 0 {
			added++
		}
	}
	return added > 0 && added == len(s.keys)
}

// compare works out the changes. A partial document only adds, and an older one
// has no say over what the feed itself lists.
func compare(s *survey, known []store.Known, now time.Time) changes {
	c := changes{writes: map[int]int64{}}
	stored := make([]identity.Keys, len(known))
	for i, k := range known {
		stored[i] = k.Keys
		c.dates = append(c.dates, k.Date)
	}
	present := make([]bool, len(known))
	for i, match := range identity.Match(stored, s.keys) {
		// An entry that is newer than its tombstone has been published again.
		if when := s.deleted[s.keys[i].ID]; !when.IsZero() && !s.edits[i].After(when) {
			c.buried++
			continue
		}
		switch {
		case match == identity.New:
			c.writes[i] = 0
			date := s.dates[i]
			if date.IsZero() || date.After(now) {
				date = now
			}
			c.dates = append(c.dates, date)
		case match == identity.Repeat || s.partial != nil:
		case s.older:
			k := known[match]
			present[match] = true
			if edit := s.storedEdits[k.ID]; !edit.IsZero() && s.edits[i].After(edit) && k.Keys != s.keys[i] && !k.Listed && !k.Expired {
				c.writes[i] = k.ID
			}
		default:
			k := known[match]
			present[match] = true
			if k.Keys != s.keys[i] && !k.Expired {
				c.writes[i] = k.ID
			}
			if !k.Listed {
				c.listed = append(c.listed, k.ID)
			}
		}
	}
	if s.partial != nil {
		return c
	}
	for i, k := range known {
		when, buried := s.deleted[k.Keys.ID]
		buried = buried && (when.IsZero() || !s.storedEdits[k.ID].After(when))
		switch {
		case present[i] || k.Withdrawn || s.older && k.Listed:
		case buried || s.head.Complete:
			c.withdrawn = append(c.withdrawn, k.ID)
		case k.Listed:
			c.unlisted = append(c.unlisted, k.ID)
		}
	}
	return c
}
