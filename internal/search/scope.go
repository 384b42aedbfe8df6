package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// An Item is an entry as one account has it.
type Item struct {
	ID, Entry, Subscription int64
	Date                    int64 // in Unix milliseconds
	Profile
}

// A Scope is all that one account may find. It is in memory so that filtering,
// counting and ordering cost nanoseconds a match. Searches may share it, but
// not with [Scope.Replace]. The zero value is empty.
type Scope struct {
	rows   []row         // by entry, as an index gives its matches, then by item
	counts map[int64]int // of rows, by subscription
	labels []Labels
	label  map[Labels]uint32
}

// A row holds no pointer, so the garbage collector never reads it.
type row struct {
	entry, item, subscription, date int64
	labels                          uint32
	length, titleLength             uint16
}

func compareRows(a, b row) int {
	return cmp.Or(cmp.Compare(a.entry, b.entry), cmp.Compare(a.item, b.item))
}

// Len returns the number of items.
func (s *Scope) Len() int { return len(s.rows) }

// Subscriptions is a set of them. A nil one stands for all.
type Subscriptions map[int64]bool

// NewSubscriptions returns the set of just those given.
func NewSubscriptions(ids []int64) Subscriptions {
	set := make(Subscriptions, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// Replace makes what load adds the only items of some subscriptions. If load
// fails, nothing changes. Only a loss of items, or a gain of older entries,
// takes time in proportion to the whole scope.
func (s *Scope) Replace(subscriptions []int64, load func(add func(*Item)) error) error {
	if s.counts == nil {
		s.counts, s.label = map[int64]int{}, map[Labels]uint32{}
	}
	var fresh []row
	if err := load(func(it *Item) { fresh = append(fresh, s.row(it)) }); err != nil {
		return err
	}
	slices.SortFunc(fresh, compareRows)
	replaced, held := NewSubscriptions(subscriptions), 0
	for _, id := range subscriptions {
		held += s.counts[id]
		s.counts[id] = 0
	}
	var added []row
	for _, r := range fresh {
		s.counts[r.subscription]++
		if i, ok := slices.BinarySearchFunc(s.rows, r, compareRows); ok && s.rows[i].subscription == r.subscription {
			s.rows[i] = r
			held--
		} else {
			added = append(added, r)
		}
	}
	if held > 0 {
		s.rows = slices.DeleteFunc(s.rows, func(r row) bool { return replaced[r.subscription] })
		added = fresh
	}
	s.merge(added)
	return nil
}

// Keep forgets the items of all other subscriptions.
func (s *Scope) Keep(subscriptions []int64) {
	kept := NewSubscriptions(subscriptions)
	maps.DeleteFunc(s.counts, func(id int64, _ int) bool { return !kept[id] })
	s.rows = slices.DeleteFunc(s.rows, func(r row) bool { return !kept[r.subscription] })
}

// merge inserts sorted rows, working back from the end.
func (s *Scope) merge(added []row) {
	old := len(s.rows)
	s.rows = append(s.rows, added...)
	for i := len(s.rows) - 1; len(added) > 0; i-- {
		if last := added[len(added)-1]; old > 0 && compareRows(s.rows[old-1], last) > 0 {
			old--
			s.rows[i] = s.rows[old]
		} else {
			s.rows[i], added = last, added[:len(added)-1]
		}
	}
}

func (s *Scope) row(it *Item) row {
	label, ok := s.label[it.Labels]
	if !ok {
		label = uint32(len(s.labels))
		s.label[it.Labels] = label
		s.labels = append(s.labels, it.Labels)
	}
	return row{
		entry: it.Entry, item: it.ID, subscription: it.Subscription, date: it.Date, labels: label,
		length: uint16(min(it.Length, math.MaxUint16)), titleLength: uint16(min(it.TitleLength, math.MaxUint16)),
	}
}

// seek returns the first row from the given one whose entry is not below entry.
// It gallops, since the next match is usually near.
func (s *Scope) seek(from int, entry int64) int {
	low, high := from, from
	for step := 1; high < len(s.rows) && s.rows[high].entry < entry; step *= 2 {
		low, high = high+1, high+step
	}
	for high = min(high, len(s.rows)); low < high; {
		if mid := (low + high) / 2; s.rows[mid].entry < entry {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low
}
