package output

import "hash/maphash"

// ids counts the ids written, by their hashes, so that none is written twice. It
// is a table with linear probing: a map took a tenth of the time of writing RSS.
type ids struct {
	seed  maphash.Seed
	slots []uint64 // a power of two of them, at most half in use; 0 is free
	used  int
	// repeats is apart, since few ids come twice and small slots stay in the cache.
	repeats map[uint64]int
}

// Uses returns how often it was given id before.
func (d *Doc) Uses(id string) int {
	t := &d.ids
	if 2*t.used >= len(t.slots) {
		t.grow()
	}
	hash := max(maphash.String(t.seed, id), 1)
	if t.add(hash) {
		t.used++
		return 0
	}
	t.repeats[hash]++
	return t.repeats[hash]
}

// add reports whether the hash is new.
func (t *ids) add(hash uint64) bool {
	for i := hash; ; i++ {
		switch slot := &t.slots[i&uint64(len(t.slots)-1)]; *slot {
		case 0:
			*slot = hash
			return true
		case hash:
			return false
		}
	}
}

func (t *ids) grow() {
	old := t.slots
	if old == nil {
		t.seed, t.repeats = maphash.MakeSeed(), map[uint64]int{}
	}
	t.slots = make([]uint64, max(4*len(old), 128))
	for _, hash := range old {
		if hash != 0 {
			t.add(hash)
		}
	}
}
