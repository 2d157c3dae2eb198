package kernels

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// BlockFinder finds one block of sparse vectors by its rank in a bitmap. The caller says where the parts lie.
// An entry is one word of the bitmap, and then the number of bits set in earlier words: 32 bits each, little-endian.
type BlockFinder struct {
	Entry int    // where the block's entry is
	Bit   uint32 // the block's, in the mask
	First int    // where the first stored block is
	Bytes int    // of a block
}

// Find returns where in a row the block starts, and whether the row has it.
func (f BlockFinder) Find(row []byte) (start int, ok bool) {
	entry := binary.LittleEndian.Uint64(row[f.Entry : f.Entry+8])
	return f.First + f.Bytes*(int(entry>>32)+bits.OnesCount32(uint32(entry)&(f.Bit-1))), uint32(entry)&f.Bit != 0
}

// Sparse is a row of blocks, with its weight. The row holds at least its directory.
type Sparse struct {
	Row    []byte
	Weight int16
}

// AddBlocks is Add for one block of each row, and starts loading them. Where a row
// lacks the block, or it would end outside the row, absent stands in for it.
func (r *Rows) AddBlocks(f BlockFinder, rows []Sparse, absent []byte) {
	if f.Entry < 0 || f.Entry+8 > f.First || f.Bytes < r.rowBytes || f.Bytes > 1<<24 || len(absent) < r.rowBytes {
		panic("kernels: a block finder does not fit the rows")
	}
	n := len(r.terms)
	r.terms = slices.Grow(r.terms, len(rows))[:n+len(rows)]
	findBlocks(r.terms[n:], rows, &absent[0], f)
}

func findBlocksGo(terms []term, rows []Sparse, absent *byte, f BlockFinder) {
	for i, row := range rows {
		terms[i] = term{absent, int32(row.Weight)}
		if start, ok := f.Find(row.Row); ok && start+f.Bytes <= len(row.Row) {
			terms[i].row = &row.Row[start]
		}
	}
	prefetchRows(terms, 1)
}
