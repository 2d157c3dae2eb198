package kernels

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

// LineBytes is the size of a cache line.
const LineBytes = 64

// Record is sixteen bytes, as two little-endian numbers.
type Record struct{ Low, High uint64 }

// Hash is the XXH64 of the record's bytes.
func (r Record) Hash() uint64 {
	var bytes [16]byte
	binary.LittleEndian.PutUint64(bytes[:], r.Low)
	binary.LittleEndian.PutUint64(bytes[8:], r.High)
	return xxhash.Sum64(bytes[:])
}

// HomeLine is the byte offset of the line that a hash falls in, of so many lines.
func HomeLine(hash uint64, lines uint32) uint64 {
	line, _ := bits.Mul64(hash, uint64(lines))
	return line * LineBytes
}

// HomeLines sets each offset to the HomeLine of a record's hash.
func HomeLines(offsets []uint64, records []Record, lines uint32) {
	homeLines(offsets[:len(records)], records, lines)
}

// Table is a hash table of records, in buckets of one cache line that fill from the front.
// A record is a key but for its value: the bits of ValueMask in its last four bytes.
type Table struct {
	Lines     []byte
	ValueMask uint32
}

// Hit is the index of the slot where a key was found, and its value.
type Hit struct{ Slot, Value uint32 }

// Missing is the Slot of a key that was not found.
const Missing = math.MaxUint32

// Probe looks for each record, whose value is zero, in the line at its offset. Of several with
// its Low, only the last counts. It lists in unsure's memory the missing ones that may yet be in the table:
// their line is full, or has a record with their Low.
func (t Table) Probe(found []Hit, unsure []uint32, offsets []uint64, records []Record) []uint32 {
	_ = t.Lines[LineBytes-1]
	return unsure[:probe(found[:len(records)], unsure[:len(records)], t.Lines, offsets[:len(records)], records, uint64(t.ValueMask)<<32)]
}

// probeGo starts at the first record. Which slot it is, if any, cannot be predicted, so that takes no branch.
func probeGo(found []Hit, unsure []uint32, table []byte, offsets []uint64, records []Record, valueBits uint64, first int) (n int) {
	little := binary.LittleEndian
	for i := first; i < len(records); i++ {
		wanted, offset := records[i], min(offsets[i], uint64(len(table)-LineBytes))
		line := (*[LineBytes]byte)(table[offset : offset+LineBytes : len(table)])
		at := max(16*One(little.Uint64(line[16:]) == wanted.Low), 32*One(little.Uint64(line[32:]) == wanted.Low), 48*One(little.Uint64(line[48:]) == wanted.Low))
		slot := Record{little.Uint64(line[at&48:]), little.Uint64(line[at&48+8:])}
		missed := One((slot.Low^wanted.Low)|(slot.High&^valueBits^wanted.High) != 0)
		found[i] = Hit{uint32((offset+at)/16) | uint32(-missed), uint32(slot.High&valueBits>>32) &^ uint32(-missed)}
		unsure[n] = uint32(i)
		n += int(missed & (One(slot.Low == wanted.Low) | One(little.Uint64(line[LineBytes-8:]) != 0)))
	}
	return n
}

// One is 1 if the condition holds, and else 0. It compiles to no branch.
func One(condition bool) (n uint64) {
	if condition {
		n = 1
	}
	return n
}

func homeLinesGo(offsets []uint64, records []Record, lines uint32) {
	for i, record := range records {
		offsets[i] = HomeLine(record.Hash(), lines)
	}
}
