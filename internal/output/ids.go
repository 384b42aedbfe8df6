package output

import "hash/maphash"

// ids counts the ids written, by their hashes, so that none is written twice. It
// is a table with linear probing: a map took a tenth of the time of writing RSS.
type ids struct {
	seed  maphash.Seed
	slots []idSlot // a power of two of them, at most half in use
	used  int
}

type idSlot struct {
	hash uint64
	uses int
}

// Uses returns how often it was given id before.
func (d *Doc) Uses(id string) int {
	t := &d.ids
	if 2*t.used >= len(t.slots) {
		t.grow()
	}
	slot := t.find(maphash.String(t.seed, id))
	if slot.uses++; slot.uses == 1 {
		t.used++
	}
	return slot.uses - 1
}

// find returns the slot of a hash, which it takes if need be.
func (t *ids) find(hash uint64) *idSlot {
	for i := hash; ; i++ {
		if slot := &t.slots[i&uint64(len(t.slots)-1)]; slot.uses == 0 || slot.hash == hash {
			slot.hash = hash
			return slot
		}
	}
}

func (t *ids) grow() {
	old := t.slots
	if old == nil {
		t.seed = maphash.MakeSeed()
	}
	t.slots = make([]idSlot, max(4*len(old), 128))
	for _, slot := range old {
		if slot.uses > 0 {
			*t.find(slot.hash) = slot
		}
	}
}
