package search

import (
	"cmp"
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
// not with [Scope.Update]. The zero value is empty.
type Scope struct {
	rows []row // by entry, as an index gives its matches, then by item
	// latest has, for each block of rows, the latest date in it and all before it.
	latest        []int64
	density       float64 // rows for each id from the first entry to the last
	subscriptions numbering[int64]
	counts        []int // of rows, by the number of their subscription
	labels        labelling
}

const blockLength = 1024

// A row holds no pointer, so the garbage collector never reads it.
type row struct {
	entry, item, date    int64
	subscription, labels uint32 // their numbers in the scope
	length, titleLength  uint16
}

func compareRows(a, b row) int {
	if a.entry != b.entry {
		return cmp.Compare(a.entry, b.entry)
	}
	return cmp.Compare(a.item, b.item)
}

// A numbering gives values the numbers from 0, so that a slice can stand for a map of them.
type numbering[T comparable] struct {
	values  []T
	numbers map[T]uint32
}

func (n *numbering[T]) of(value T) uint32 {
	number, ok := n.numbers[value]
	if !ok {
		if n.numbers == nil {
			n.numbers = map[T]uint32{}
		}
		number = uint32(len(n.values))
		n.numbers[value], n.values = number, append(n.values, value)
	}
	return number
}

// Len returns the number of items.
func (s *Scope) Len() int { return len(s.rows) }

// among says of each subscription's number whether it is that of one of the ids.
func (s *Scope) among(ids []int64) []bool {
	among := make([]bool, len(s.counts))
	for _, id := range ids {
		if number, ok := s.subscriptions.numbers[id]; ok {
			among[number] = true
		}
	}
	return among
}

// size returns the number of items in some subscriptions or, given nil, in all.
func (s *Scope) size(among []bool) (n int) {
	if among == nil {
		return s.Len()
	}
	for number, yes := range among {
		if yes {
			n += s.counts[number]
		}
	}
	return n
}

// Update takes in the items that load adds, and makes them the only ones of the
// replaced subscriptions. If load fails, nothing changes. Only a loss of items,
// or a gain of older entries, takes time in proportion to the whole scope.
// Size is about how many items there will be.
func (s *Scope) Update(size int, replaced []int64, load func(add func(*Item)) error) error {
	fresh := make([]row, 0, max(size-s.Len(), 0))
	if err := load(func(it *Item) { fresh = append(fresh, s.row(it)) }); err != nil {
		return err
	}
	slices.SortFunc(fresh, compareRows)
	isReplaced := s.among(replaced)
	changed, added := len(s.rows), fresh[:0]
	var kept []row
	for _, r := range fresh {
		i, ok := slices.BinarySearchFunc(s.rows, r, compareRows)
		if changed = min(changed, i); !ok {
			added = append(added, r)
		} else if s.rows[i] = r; isReplaced[r.subscription] {
			kept = append(kept, r)
		}
	}
	if s.size(isReplaced) > len(kept) {
		s.remove(func(r row) bool { return isReplaced[r.subscription] })
		added, changed = append(added, kept...), 0
		slices.SortFunc(added, compareRows)
	}
	s.merge(added)
	s.survey(changed)
	return nil
}

// Keep forgets the items of all other subscriptions.
func (s *Scope) Keep(subscriptions []int64) {
	kept := s.among(subscriptions)
	s.remove(func(r row) bool { return !kept[r.subscription] })
	s.survey(0)
}

func (s *Scope) remove(test func(row) bool) {
	s.rows = slices.DeleteFunc(s.rows, test)
	clear(s.counts)
	for i := range s.rows {
		s.counts[s.rows[i].subscription]++
	}
}

// merge inserts sorted rows, working back from the end.
func (s *Scope) merge(added []row) {
	old := len(s.rows)
	if old == 0 {
		s.rows = added // a first load is not copied
	} else {
		s.rows = append(s.rows, added...)
	}
	for i := len(s.rows) - 1; len(added) > 0; i-- {
		if last := added[len(added)-1]; old > 0 && compareRows(s.rows[old-1], last) > 0 {
			old--
			s.rows[i] = s.rows[old]
		} else {
			s.rows[i], added = last, added[:len(added)-1]
			s.counts[last.subscription]++
		}
	}
}

// survey brings density and latest up to date with the rows from one on.
func (s *Scope) survey(from int) {
	if n := len(s.rows); n > 0 {
		s.density = float64(n) / float64(s.rows[n-1].entry-s.rows[0].entry+1)
	}
	s.latest = s.latest[:from/blockLength]
	latest := int64(math.MinInt64)
	if len(s.latest) > 0 {
		latest = s.latest[len(s.latest)-1]
	}
	for block := range slices.Chunk(s.rows[len(s.latest)*blockLength:], blockLength) {
		for i := range block {
			latest = max(latest, block[i].date)
		}
		s.latest = append(s.latest, latest)
	}
}

func (s *Scope) row(it *Item) row {
	subscription := s.subscriptions.of(it.Subscription)
	if int(subscription) == len(s.counts) {
		s.counts = append(s.counts, 0)
	}
	return row{
		entry: it.Entry, item: it.ID, date: it.Date, subscription: subscription, labels: s.labels.number(it.Labels),
		length: uint16(min(it.Length, math.MaxUint16)), titleLength: uint16(min(it.TitleLength, math.MaxUint16)),
	}
}

// seek returns the last row up to the given one whose entry is not above entry,
// or -1. Each look at a far row is a wait for memory, so it starts where the row
// would be if entries were evenly spread, and gallops from there.
func (s *Scope) seek(from int, entry int64) int {
	if from < 0 || s.rows[from].entry <= entry {
		return from
	}
	guess := max(from-1-int(float64(s.rows[from].entry-entry-1)*s.density), 0)
	low, high := guess, guess+1 // the answer is at low or above, and below high
	for step := 1; high < from && s.rows[high].entry <= entry; step *= 2 {
		low, high = high, min(high+step, from)
	}
	for step := 1; low >= 0 && s.rows[low].entry > entry; step *= 2 {
		low, high = max(low-step, -1), low
	}
	for high-low > 1 {
		if mid := (low + high) / 2; s.rows[mid].entry > entry {
			high = mid
		} else {
			low = mid
		}
	}
	return low
}
