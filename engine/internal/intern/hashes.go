package intern

import "geokde/kernels"

// Hashes numbers distinct 64-bit hashes from 0, in order of first appearance. Unlike a map, it can fetch many ahead. The zero value is empty.
type Hashes struct {
	slots   []hashSlot
	count   uint32
	offsets []uint64
}

type hashSlot struct{ low, high, number uint32 } // the number plus one; 0 is empty

const hashSlotBytes = 12

// Expect starts loading what adding the hashes will need.
func (t *Hashes) Expect(hashes []uint64) {
	t.offsets = t.offsets[:0]
	for _, hash := range hashes {
		t.offsets = append(t.offsets, hashSlotBytes*uint64(uint32(hash)&uint32(len(t.slots)-1)))
	}
	kernels.Prefetch(t.slots, t.offsets)
}

// Add returns a hash's number, and whether the hash is new.
func (t *Hashes) Add(hash uint64) (number uint32, added bool) {
	if 4*int(t.count) >= 3*len(t.slots) {
		old := t.slots
		t.slots = make([]hashSlot, max(64, 2*len(old)))
		for _, s := range old {
			if s.number != 0 {
				*t.probe(s.low, s.high) = s
			}
		}
	}
	s := t.probe(uint32(hash), uint32(hash>>32))
	if added = s.number == 0; added {
		t.count++
		*s = hashSlot{uint32(hash), uint32(hash >> 32), t.count}
	}
	return s.number - 1, added
}

func (t *Hashes) probe(low, high uint32) *hashSlot {
	for mask, at := uint32(len(t.slots)-1), low; ; at++ {
		if s := &t.slots[at&mask]; s.number == 0 || s.low == low && s.high == high {
			return s
		}
	}
}
