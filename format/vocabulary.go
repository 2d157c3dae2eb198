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

// The vocabulary is a hash table with linear probing from the start of a cache line. A slot has 12 bytes of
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
	line, _ := bits.Mul64(hash, tableBytes/lineBytes)
	return line * lineBytes
}

// Finder looks up keys in batches. It serves one goroutine.
type Finder struct {
	probes  []probe
	offsets []uint64
	unsure  []int32  // the keys that their line alone does not settle
	ahead   []uint64 // for each, what search will read next
}

// Lookup appends the word of each key. The text goes on for KeyPadding bytes after its last key.
// It makes three passes, each of which prefetches for the next: hash, probe, and search for the rest.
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

// probe settles the short keys that lie in their home line, and those that it shows to be unknown.
// It leaves the rest to search. Which slot of the line it is cannot be predicted, so that takes no branch.
func (f *Finder) probe(found []Word, m *Model, table []byte) {
	offsets := f.offsets[:len(found)]
	f.unsure, f.ahead = f.unsure[:0], f.ahead[:0]
	for i, p := range f.probes[:len(found)] {
		offset := offsets[i]
		line := (*[lineBytes]byte)(table[offset : offset+lineBytes])
		at := mask(little.Uint64(line[16:]) == p.low)&16 | mask(little.Uint64(line[32:]) == p.low)&32 | mask(little.Uint64(line[48:]) == p.low)&48
		low, high := little.Uint64(line[at&48:]), little.Uint64(line[at&48+8:])
		checked := m.isChecked((m.slots.Offset + offset) / pageBytes)
		switch {
		case checked && (low^p.low)|(high&^(rowMask<<32)^p.high) == 0 && high < longLength<<60:
			found[i] = Word{uint32((offset + at) / slotBytes), uint32(high>>32) & rowMask}
		case checked && at == 0 && low != p.low && line[lineBytes-1] == 0:
			found[i] = Word{ID: Unknown}
		case low == p.low:
			f.unsure, f.ahead = append(f.unsure, int32(i)), append(f.ahead, m.keys.Offset+uint64(uint32(high)))
		default:
			f.unsure, f.ahead = append(f.unsure, int32(i)), append(f.ahead, m.slots.Offset+offset+lineBytes)
		}
	}
	kernels.Prefetch(m.body, f.ahead)
}

// mask is all ones if the condition holds, and else zero.
func mask(condition bool) (ones uint64) {
	if condition {
		ones = 1
	}
	return -ones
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

// NewVocabulary has room for the given number of words. Half of it stays empty, so that few lines overflow.
func NewVocabulary(words int) *Vocabulary {
	return &Vocabulary{slots: make([]byte, max(1, words/2)*lineBytes)}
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
