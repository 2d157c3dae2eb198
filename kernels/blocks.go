package kernels

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// BlockFinder finds one block in rows that store only some of theirs. A row's directory has an entry
// of eight bytes for every 32 blocks: a mask of those that it stores, and how many it stores before them.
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

// AddBlocks is Add for one block of each row that has it, and returns the sum of their weights.
// It starts loading them too. A block that would end outside its row counts as absent.
func (r *Rows) AddBlocks(f BlockFinder, rows []Sparse) (weights int32) {
	if f.Entry < 0 || f.Entry+8 > f.First || f.Bytes < r.rowBytes || f.Bytes > 1<<24 {
		panic("kernels: a block finder does not fit the rows")
	}
	n := len(r.terms)
	r.terms = slices.Grow(r.terms, len(rows))
	found, weights := findBlocks(r.terms[n:n+len(rows)], rows, f)
	r.terms = r.terms[:n+found]
	return weights
}

func findBlocksGo(terms []term, rows []Sparse, f BlockFinder) (found int, weights int32) {
	for _, row := range rows {
		if start, ok := f.Find(row.Row); ok && start+f.Bytes <= len(row.Row) {
			terms[found] = term{&row.Row[start], int32(row.Weight)}
			found, weights = found+1, weights+int32(row.Weight)
		}
	}
	prefetchRows(terms[:found], 1)
	return found, weights
}
