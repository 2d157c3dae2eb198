package kernels

import (
	"encoding/binary"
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

func homeLinesGo(offsets []uint64, records []Record, lines uint32) {
	for i, record := range records {
		offsets[i] = HomeLine(record.Hash(), lines)
	}
}
