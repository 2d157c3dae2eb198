package format

import (
	"slices"
	"unsafe"

	"geokde/kernels"
)

// Finder looks up keys in batches. It serves one goroutine, within the model's Use.
type Finder struct {
	model   *Model
	probes  []probe
	offsets []uint64
	listed  []uint32 // the keys that a pass leaves to a slower one
	ahead   []uint64 // for each, what search will read next
	checked uint64   // how many bytes at the start of the table are known to be sound
}

// NewFinder returns a finder of the model's words.
func (m *Model) NewFinder() *Finder { return &Finder{model: m} }

func sized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }

// Lookup appends the word of each key. The text goes on for KeyPadding bytes after its last key.
// It makes three passes, each of which prefetches for the next: hash, probe, and search for the rest.
func (f *Finder) Lookup(words []Word, text []byte, keys []Span) ([]Word, error) {
	m := f.model
	table := m.body[m.slots.Offset:][:m.slots.Bytes]
	f.probes, f.offsets, f.listed = sized(f.probes, len(keys)), sized(f.offsets, len(keys)), sized(f.listed, len(keys))
	f.hash(table, text, keys)
	if err := f.check(); err != nil {
		return nil, err
	}
	words = slices.Grow(words, len(keys))
	found := words[len(words):][:len(keys)]
	hits := unsafe.Slice((*kernels.Hit)(unsafe.Pointer(unsafe.SliceData(found))), len(found)) // a word's ID is its slot, and its row the value
	unsure := kernels.Table{Lines: table, ValueMask: rowMask}.Probe(hits, f.listed, f.offsets, f.probes)
	f.prefetchSearches(table, unsure)
	for _, i := range unsure {
		var err error
		if found[i], err = m.search(f.probes[i], f.offsets[i]); err != nil {
			return nil, err
		}
	}
	return words[:len(words)+len(keys)], nil
}

func (f *Finder) hash(table, text []byte, keys []Span) {
	const run = 64 // keys, whose lines load while the next are hashed
	for first := 0; first < len(keys); first += run {
		keys := keys[first:min(first+run, len(keys))]
		probes, offsets := f.probes[first:][:len(keys)], f.offsets[first:][:len(keys)]
		long := shortProbes(probes, f.listed, text, keys)
		kernels.HomeLines(offsets, probes, uint32(len(table)/lineBytes))
		for _, i := range long {
			probes[i], offsets[i] = homeOf(text[keys[i].Start:], keys[i].End-keys[i].Start, uint64(len(table)))
		}
		kernels.Prefetch(table, offsets)
	}
}

// shortProbes takes every key for short, and lists those that are not, without a branch that would be mispredicted.
func shortProbes(probes []probe, long []uint32, text []byte, keys []Span) []uint32 {
	probes, n := probes[:len(keys)], uint64(0)
	for i, key := range keys {
		start := uint64(key.Start)
		probes[i] = shortProbe((*[KeyPadding]byte)(text[start:start+KeyPadding:len(text)]), key.End-key.Start)
		long[n] = uint32(i)
		n += kernels.One(key.End-key.Start > shortBytes)
	}
	return long[:n]
}

// check covers the home lines, and costs nothing once the whole table has been used.
func (f *Finder) check() error {
	m := f.model
	for f.checked < m.slots.Bytes && m.isChecked((m.slots.Offset+f.checked)/pageBytes) {
		f.checked += pageBytes - (m.slots.Offset+f.checked)%pageBytes
	}
	if f.checked >= m.slots.Bytes {
		return nil
	}
	for _, offset := range f.offsets {
		if !m.isChecked((m.slots.Offset + offset) / pageBytes) {
			if _, err := m.read(m.slots, offset, offset+lineBytes); err != nil {
				return err
			}
		}
	}
	return nil
}

// prefetchSearches loads the line after each one that is full.
func (f *Finder) prefetchSearches(table []byte, unsure []uint32) {
	f.ahead = f.ahead[:0]
	for _, i := range unsure {
		f.ahead = append(f.ahead, f.offsets[i]+lineBytes*kernels.One(table[f.offsets[i]+lineBytes-1] != 0))
	}
	kernels.Prefetch(table, f.ahead)
}
