// Package intern numbers distinct byte strings, in flat memory that the garbage collector need not scan.
package intern

import (
	"bytes"

	"github.com/cespare/xxhash/v2"
)

// Table gives numbers from 0 in order of first appearance. The zero value is empty.
type Table struct {
	slots []slot
	keys  []byte
	ends  []uint64
}

type slot struct{ hash, number uint32 } // the number plus one; 0 is empty

// Hash is what Add takes. It may be computed ahead, on another goroutine.
func Hash(key []byte) uint32 { return uint32(xxhash.Sum64(key)) }

// Len is the number of distinct keys.
func (t *Table) Len() int { return len(t.ends) }

// Key returns the key with the given number.
func (t *Table) Key(number uint32) []byte {
	if number == 0 {
		return t.keys[:t.ends[0]]
	}
	return t.keys[t.ends[number-1]:t.ends[number]]
}

// Find returns a key's number, if it has one.
func (t *Table) Find(key []byte, hash uint32) (number uint32, found bool) {
	if len(t.slots) == 0 {
		return 0, false
	}
	s := t.probe(key, hash)
	return s.number - 1, s.number != 0
}

// Add returns a key's number, and whether the key is new.
func (t *Table) Add(key []byte, hash uint32) (number uint32, added bool) {
	if 3*t.Len() >= 2*len(t.slots) {
		t.grow()
	}
	s := t.probe(key, hash)
	if added = s.number == 0; added {
		t.keys = append(t.keys, key...)
		t.ends = append(t.ends, uint64(len(t.keys)))
		*s = slot{hash, uint32(t.Len())}
	}
	return s.number - 1, added
}

func (t *Table) probe(key []byte, hash uint32) *slot {
	for mask, at := uint32(len(t.slots)-1), hash; ; at++ {
		if s := &t.slots[at&mask]; s.number == 0 || s.hash == hash && bytes.Equal(t.Key(s.number-1), key) {
			return s
		}
	}
}

func (t *Table) grow() {
	old := t.slots
	t.slots = make([]slot, max(64, 2*len(old)))
	mask := uint32(len(t.slots) - 1)
	for _, s := range old {
		if at := s.hash; s.number != 0 {
			for t.slots[at&mask].number != 0 {
				at++
			}
			t.slots[at&mask] = s
		}
	}
}
