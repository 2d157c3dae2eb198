package atlas

import "geokde/engine/geo"

// The globe is cut into blocks of a quarter degree, from the south pole and from 180° W.
const (
	BlocksPerDegree = 4
	BlockRows       = 180 * BlocksPerDegree
	BlockColumns    = 360 * BlocksPerDegree
)

// Block numbers the block that holds a valid point.
func Block(p geo.Point) int {
	return min(BlockRows-1, int((p.Lat+90)*BlocksPerDegree))*BlockColumns + int((p.Lon+180)*BlocksPerDegree)%BlockColumns
}

// BlockCentre is the middle of a block.
func BlockCentre(block int) geo.Point {
	return geo.Point{
		Lat: (float64(block/BlockColumns)+0.5)/BlocksPerDegree - 90,
		Lon: (float64(block%BlockColumns)+0.5)/BlocksPerDegree - 180,
	}
}

// Sea has a bit for each block, set when the block is far from all land.
type Sea string

// NewSea encodes which blocks are near land.
func NewSea(near []bool) Sea {
	bits := make([]byte, len(near)/8)
	for block, isNear := range near {
		if !isNear {
			bits[block/8] |= 1 << (block % 8)
		}
	}
	return Sea(bits)
}

// Far reports whether a valid point is far out at sea.
func (s Sea) Far(p geo.Point) bool {
	block := Block(p)
	return s[block/8]>>(block%8)&1 != 0
}
