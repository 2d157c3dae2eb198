package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"geokde/kernels"
)

// The vocabulary is a hash table with linear probing. A slot has 12 bytes of
// key and 4 of row and length. A short key lies in the slot, so that finding it
// costs one cache miss; a long one leaves its first byte and its hash there, and an offset into the keys.
const (
	slotBytes  = 16
	shortBytes = 12
	longLength = 15
	rowBits    = 28
	rowMask    = 1<<rowBits - 1
)

// KeyPadding is how many bytes past the start of a key Lookup may read.
const KeyPadding = 16

// Span is a key's place in a buffer.
type Span struct{ Start, End uint32 }

// Word is an entry of the vocabulary. Words with equal observations share a row.
type Word struct{ ID, Row uint32 }

// MostWordIDs is above every word's ID, and so above every row.
const MostWordIDs = 1 << rowBits

// Unknown is the ID of a key that is not in the vocabulary.
const Unknown = math.MaxUint32

// probe is what a slot that holds a key looks like, with the row and offset left zero.
type probe struct{ low, high uint64 }

var keyMasks = func() (masks [shortBytes + 1]probe) {
	for n := range masks {
		masks[n] = probe{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// hashKey hashes the first n bytes of padded. A short key is hashed as its
// probe: a fixed length keeps the hash free of unpredictable branches.
func hashKey(padded []byte, n uint32) (probe, uint64) {
	if n > shortBytes {
		hash := xxhash.Sum64(padded[:n])
		return probe{hash<<8 | uint64(padded[0]), longLength << 60}, hash
	}
	p := probe{little.Uint64(padded[:8]) & keyMasks[n].low, little.Uint64(padded[8:16])&keyMasks[n].high | uint64(n)<<60}
	var fixed [16]byte
	little.PutUint64(fixed[:], p.low)
	little.PutUint64(fixed[8:], p.high)
	return p, xxhash.Sum64(fixed[:])
}

func homeOffset(hash, tableBytes uint64) uint64 {
	slot, _ := bits.Mul64(hash, tableBytes/slotBytes)
	return slot * slotBytes
}

// Finder looks up keys in batches. It serves one goroutine.
type Finder struct {
	probes  []probe
	offsets []uint64
	unsure  []int32 // the keys that their slot alone does not settle
}

// Lookup appends the word of each key. The text goes on for KeyPadding bytes after its last key.
// It makes three passes, each of which prefetches for the next: hash, probe, and compare long keys.
func (f *Finder) Lookup(words []Word, m *Model, text []byte, keys []Span) ([]Word, error) {
	const prefetchRun = 16
	table := m.body[m.slots.Offset:][:m.slots.Bytes]
	probes, offsets := slices.Grow(f.probes[:0], len(keys))[:len(keys)], slices.Grow(f.offsets[:0], len(keys))[:len(keys)]
	f.probes, f.offsets = probes, offsets
	for i, key := range keys {
		p, hash := hashKey(text[key.Start:], key.End-key.Start)
		probes[i], offsets[i] = p, homeOffset(hash, uint64(len(table)))
		if i%prefetchRun == prefetchRun-1 || i == len(keys)-1 {
			kernels.Prefetch(table, offsets[i-i%prefetchRun:i+1])
		}
	}
	words = slices.Grow(words, len(keys))
	found := words[len(words):][:len(keys)]
	f.probe(found, m, table)
	for _, i := range f.unsure {
		var err error
		if found[i], err = m.search(probes[i], offsets[i], text[keys[i].Start:keys[i].End]); err != nil {
			return nil, err
		}
	}
	return words[:len(words)+len(keys)], nil
}

// probe settles the keys that it can within one checked page, and leaves the rest to search.
func (f *Finder) probe(found []Word, m *Model, table []byte) {
	var longKeys [64]uint64
	offsets, base, long := f.offsets[:len(found)], m.slots.Offset, 0
	f.unsure = f.unsure[:0]
keys:
	for i, p := range f.probes[:len(found)] {
		offset := offsets[i]
		for page := (base + offset) / pageBytes; m.isChecked(page) && offset < uint64(len(table)) && (base+offset)/pageBytes == page; offset += slotBytes {
			low, high := little.Uint64(table[offset:]), little.Uint64(table[offset+8:])
			if low == p.low && high&^(rowMask<<32) == p.high && high>>60 != longLength {
				found[i] = Word{uint32(offset / slotBytes), uint32(high>>32) & rowMask}
				continue keys
			}
			if high == 0 {
				found[i] = Word{ID: Unknown}
				continue keys
			}
			if low == p.low {
				offsets[i], longKeys[long%len(longKeys)] = offset, m.keys.Offset+uint64(uint32(high))
				if long++; long%len(longKeys) == 0 {
					kernels.Prefetch(m.body, longKeys[:])
				}
				break
			}
		}
		f.unsure = append(f.unsure, int32(i))
	}
	kernels.Prefetch(m.body, longKeys[:long%len(longKeys)])
}

// search probes from a key's home slot until it meets the key or an empty slot.
func (m *Model) search(p probe, offset uint64, key []byte) (Word, error) {
	for range m.slots.Bytes / slotBytes {
		if page := (m.slots.Offset + offset) / pageBytes; !m.isChecked(page) {
			if _, err := m.read(m.slots, offset, offset+slotBytes); err != nil {
				return Word{}, err
			}
		}
		slot := m.body[m.slots.Offset+offset:][:slotBytes]
		high := little.Uint64(slot[8:])
		if high>>60 == 0 {
			break
		}
		if little.Uint64(slot) == p.low && high>>60 == p.high>>60 {
			stored, err := m.slotKey(slot)
			if err != nil || bytes.Equal(stored, key) {
				return Word{uint32(offset / slotBytes), uint32(high>>32) & rowMask}, err
			}
		}
		if offset += slotBytes; offset == m.slots.Bytes {
			offset = 0
		}
	}
	return Word{ID: Unknown}, nil
}

func (m *Model) slotKey(slot []byte) ([]byte, error) {
	if length := slot[slotBytes-1] >> 4; length <= shortBytes {
		return slot[:length], nil
	}
	start := uint64(little.Uint32(slot[8:]))
	head, err := m.read(m.keys, start, min(start+binary.MaxVarintLen32, m.keys.Bytes))
	if err != nil {
		return nil, err
	}
	length, n := binary.Uvarint(head)
	if n <= 0 {
		return nil, damaged("section %s: a key has no length", m.keys.Name)
	}
	return m.read(m.keys, start+uint64(n), start+uint64(n)+length)
}

// RowOf is the row of a word that Lookup has found.
func (m *Model) RowOf(id uint32) uint32 {
	return little.Uint32(m.body[m.slots.Offset+uint64(id)*slotBytes+shortBytes:]) & rowMask
}

// FirstByte is how the key of a word that Lookup has found begins.
func (m *Model) FirstByte(id uint32) byte { return m.body[m.slots.Offset+uint64(id)*slotBytes] }

// EachWord visits the vocabulary in table order. A key is valid during its visit.
func (m *Model) EachWord(visit func(key []byte, word Word) error) error {
	table, err := m.read(m.slots, 0, m.slots.Bytes)
	for id := 0; err == nil && id < len(table)/slotBytes; id++ {
		slot := table[id*slotBytes:][:slotBytes]
		var key []byte
		if key, err = m.slotKey(slot); err == nil && len(key) > 0 {
			err = visit(key, Word{uint32(id), m.RowOf(uint32(id))})
		}
	}
	return err
}

// Vocabulary builds the table. Keys added early are found soonest, so add the common ones first.
type Vocabulary struct {
	slots, keys []byte
	padded      []byte
}

// NewVocabulary has room for the given number of words.
func NewVocabulary(words int) *Vocabulary {
	return &Vocabulary{slots: make([]byte, (words*8/5+1)*slotBytes)}
}

// Add stores a key that is new and not empty.
func (v *Vocabulary) Add(key []byte, row uint32) error {
	if len(v.slots)/slotBytes > MostWordIDs || uint64(len(v.keys)) > math.MaxUint32 {
		return errors.New("the vocabulary is too large for one model; raise --threshold")
	}
	v.padded = append(append(v.padded[:0], key...), make([]byte, KeyPadding)...)
	p, hash := hashKey(v.padded, uint32(len(key)))
	if len(key) > shortBytes {
		p.high |= uint64(len(v.keys))
		v.keys = append(binary.AppendUvarint(v.keys, uint64(len(key))), key...)
	}
	offset := homeOffset(hash, uint64(len(v.slots)))
	for v.slots[offset+slotBytes-1] != 0 {
		offset = (offset + slotBytes) % uint64(len(v.slots))
	}
	little.PutUint64(v.slots[offset:], p.low)
	little.PutUint64(v.slots[offset+8:], p.high|uint64(row)<<32)
	return nil
}
