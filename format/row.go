package format

import (
	"math/bits"

	"geokde/kernels"
)

// A row is one word's stencil in block CSR form: a summary byte per tile, a
// directory, and a block of values for each tile where the word is not zero.
// The directory has a mask and a count of earlier blocks for every 32 tiles.

// RowAlign is the multiple of bytes that every row's start and length are.
const RowAlign = lineBytes

// HeadBytes is the size of a row's summary and directory.
func (s Shape) HeadBytes() int { return alignRow(s.Tiles + s.Tiles/4) }

// BlockBytes is the size of one tile's detail.
func (s Shape) BlockBytes() int { return s.TileCells * s.ValueBytes }

func alignRow(n int) int { return (n + RowAlign - 1) &^ (RowAlign - 1) }

// Finder finds a tile's block in any row.
func (s Shape) Finder(tile int) kernels.BlockFinder {
	return kernels.BlockFinder{Entry: s.Tiles + tile/32*8, Bit: 1 << (tile % 32), First: s.HeadBytes(), Bytes: s.BlockBytes()}
}

// RowBuilder appends one row to a buffer.
type RowBuilder struct {
	shape Shape
	data  []byte
	start int
}

// NewRow starts a row of zeros at the end of dst.
func (s Shape) NewRow(dst []byte) RowBuilder {
	return RowBuilder{s, append(dst, make([]byte, s.HeadBytes())...), len(dst)}
}

// Summary is the row's value for each tile, valid until the next AddBlock.
func (b *RowBuilder) Summary() []byte { return b.data[b.start:][:b.shape.Tiles] }

// AddBlock gives a tile a block, for the caller to fill. Tiles come in ascending order.
func (b *RowBuilder) AddBlock(tile int) []byte {
	*b.maskByte(tile) |= 1 << (tile % 8)
	b.data = append(b.data, make([]byte, b.shape.BlockBytes())...)
	return b.data[len(b.data)-b.shape.BlockBytes():]
}

// DropBlock takes back the block just added.
func (b *RowBuilder) DropBlock(tile int) {
	*b.maskByte(tile) &^= 1 << (tile % 8)
	b.data = b.data[:len(b.data)-b.shape.BlockBytes()]
}

func (b *RowBuilder) maskByte(tile int) *byte {
	return &b.data[b.start+b.shape.Tiles+tile/32*8+tile%32/8]
}

// Finish returns the buffer with the whole row at its end.
func (b *RowBuilder) Finish() []byte {
	blocks := 0
	for entry := b.start + b.shape.Tiles; entry < b.start+b.shape.Tiles+b.shape.Tiles/4; entry += 8 {
		little.PutUint32(b.data[entry+4:], uint32(blocks))
		blocks += bits.OnesCount32(little.Uint32(b.data[entry:]))
	}
	size := len(b.data) - b.start
	return append(b.data, make([]byte, alignRow(size)-size)...)
}

// validRow reports whether every block that the directory names lies within the row.
func (s Shape) validRow(row []byte) bool {
	if len(row) < s.HeadBytes() {
		return false
	}
	blocks := 0
	for entry := s.Tiles; entry < s.Tiles+s.Tiles/4; entry += 8 {
		if little.Uint32(row[entry+4:]) != uint32(blocks) {
			return false
		}
		blocks += bits.OnesCount32(little.Uint32(row[entry:]))
	}
	return len(row) == alignRow(s.HeadBytes()+blocks*s.BlockBytes())
}
