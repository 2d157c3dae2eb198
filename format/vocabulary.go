package format

import (
	"encoding/binary"
	"errors"
	"math"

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
	rowMask    = 1<<28 - 1
)

// KeyPadding is how many bytes past the start of a key Lookup may read.
const KeyPadding = 16

// Span is a key's place in a buffer.
type Span struct{ Start, End uint32 }

// Word is an entry of the vocabulary. Words with equal observations share a row.
type Word struct{ ID, Row uint32 }

// MostWordIDs is above every word's ID, and so above every row.
const MostWordIDs = rowMask + 1

// Where the recipe has a gazetteer, the high bits of a word's Row mark its part in the names of places.
const (
	IsName        = 1 << 27
	StartsName    = 1 << 26
	ContinuesName = 1 << 25
	// NoRow masks the marks off, and is the row of a word that is only known as part of a name.
	NoRow = ContinuesName - 1
)

// Unknown is the ID of a key that is not in the vocabulary.
const Unknown = kernels.Missing

// A probe is what a slot that holds a key looks like, with the row left zero.
// A long key's has an offset that no key has, so that only search accepts its slot.
type probe = kernels.Record

const noOffset = math.MaxUint32

var keyMasks = func() (masks [1 << 4]probe) {
	for n := range shortBytes + 1 {
		masks[n] = probe{Low: 1<<(8*min(n, 8)) - 1, High: 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// shortProbe is the probe of the first n bytes of padded, if they are few enough.
// It is hashed in place of the key: a fixed length needs no unpredictable branch.
func shortProbe(padded *[KeyPadding]byte, n uint32) probe {
	masks := &keyMasks[n%uint32(len(keyMasks))]
	return probe{Low: little.Uint64(padded[:]) & masks.Low, High: little.Uint64(padded[8:])&masks.High | uint64(n)<<60}
}

// homeOf returns the probe of the first n bytes of padded, and where in the table its search starts.
func homeOf(padded []byte, n uint32, tableBytes uint64) (p probe, offset uint64) {
	var hash uint64
	if n > shortBytes {
		hash = xxhash.Sum64(padded[:n])
		p = probe{Low: hash<<8 | uint64(padded[0]), High: longLength<<60 | noOffset}
	} else {
		p = shortProbe((*[KeyPadding]byte)(padded), n)
		hash = p.Hash()
	}
	return p, kernels.HomeLine(hash, uint32(tableBytes/lineBytes))
}

// search probes from a key's home slot until it meets the key or an empty slot. A long key is known by its first byte, its
// home and 56 more bits of its hash: reading its text would be a second cache miss, to catch one word in 10^16.
func (m *Model) search(p probe, offset uint64) (Word, error) {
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
		if little.Uint64(slot) == p.Low && high>>60 == p.High>>60 && (high>>60 == longLength || uint32(high) == uint32(p.High)) {
			return Word{ID: uint32(offset / slotBytes), Row: uint32(high>>32) & rowMask}, nil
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

// RowOf is the row of a word that Lookup has found, without marks.
func (m *Model) RowOf(id uint32) uint32 {
	return little.Uint32(m.body[m.slots.Offset+uint64(id)*slotBytes+shortBytes:]) & m.rowMask
}

// FirstByte is how the key of a word that Lookup has found begins.
func (m *Model) FirstByte(id uint32) byte { return m.body[m.slots.Offset+uint64(id)*slotBytes] }

// Key is the text of a word that Lookup has found.
func (m *Model) Key(id uint32) ([]byte, error) {
	return m.slotKey(m.body[m.slots.Offset+uint64(id)*slotBytes:][:slotBytes])
}

// EachWord visits the words that have a row, in table order and without marks. A key is valid during its visit.
func (m *Model) EachWord(visit func(key []byte, word Word) error) error {
	table, err := m.read(m.slots, 0, m.slots.Bytes)
	for id := 0; err == nil && id < len(table)/slotBytes; id++ {
		slot := table[id*slotBytes:][:slotBytes]
		var key []byte
		if key, err = m.slotKey(slot); err == nil && len(key) > 0 && (m.rowMask != NoRow || m.RowOf(uint32(id)) != NoRow) {
			err = visit(key, Word{ID: uint32(id), Row: m.RowOf(uint32(id))})
		}
	}
	return err
}

// Vocabulary builds the table. Keys added early are found soonest, so add the common ones first.
type Vocabulary struct {
	slots, keys []byte
	padded      []byte
}

// NewVocabulary has room for the given number of words. Two fifths of it stay empty, so that few lines overflow.
func NewVocabulary(words int) *Vocabulary {
	return &Vocabulary{slots: make([]byte, (1+words*5/12)*lineBytes)}
}

// Add stores a key that is new and not empty.
func (v *Vocabulary) Add(key []byte, row uint32) error {
	if len(v.slots)/slotBytes > MostWordIDs || uint64(len(v.keys)) >= noOffset {
		return errors.New("the vocabulary is too large for one model; raise --threshold")
	}
	v.padded = append(append(v.padded[:0], key...), make([]byte, KeyPadding)...)
	p, offset := homeOf(v.padded, uint32(len(key)), uint64(len(v.slots)))
	if len(key) > shortBytes {
		p.High = p.High&^noOffset | uint64(len(v.keys))
		v.keys = append(binary.AppendUvarint(v.keys, uint64(len(key))), key...)
	}
	for v.slots[offset+slotBytes-1] != 0 {
		offset = (offset + slotBytes) % uint64(len(v.slots))
	}
	little.PutUint64(v.slots[offset:], p.Low)
	little.PutUint64(v.slots[offset+8:], p.High|uint64(row)<<32)
	return nil
}
