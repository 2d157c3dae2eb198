// Package atlas has the layouts of the embedded geography, each with its writer and its reader.
// Numbers are little-endian. Raster, Sea and Tree are read in place.
package atlas

import (
	"encoding/binary"
	"iter"
	"math"

	"geokde/engine/geo"
)

// Pixels are centred on multiples of 0.01°, from the south pole and from 180° W.
const (
	PixelsPerDegree = 100
	Rows            = 180*PixelsPerDegree + 1
	Cols            = 360 * PixelsPerDegree
)

// Pixel returns the row and column of a valid point.
func Pixel(p geo.Point) (row, col int) {
	row = int(math.Round(p.Lat*PixelsPerDegree)) + Rows/2
	col = int(math.Round(p.Lon*PixelsPerDegree)) + Cols/2
	return row, col % Cols
}

// Centre is the middle of a pixel.
func Centre(row, col int) geo.Point {
	return geo.Point{Lat: float64(row-Rows/2) / PixelsPerDegree, Lon: float64(col-Cols/2) / PixelsPerDegree}
}

// Raster gives each pixel of the globe a country. It holds Rows+1 uint32, the number of each row's first run,
// and then the runs: the first column (uint16) and the country (uint8).
type Raster []byte

const (
	runsStart = 4 * (Rows + 1)
	runSize   = 3
)

// Run is the columns from First up to End that belong to one country.
type Run struct {
	First, End int
	Country    uint8
}

// NewRaster encodes the rows that paint fills in, from south to north.
func NewRaster(paint func(row int, pixels []uint8)) Raster {
	r := make(Raster, runsStart)
	pixels := make([]uint8, Cols)
	for row := range Rows {
		clear(pixels)
		paint(row, pixels)
		for col, country := range pixels {
			if col == 0 || country != pixels[col-1] {
				r = append(binary.LittleEndian.AppendUint16(r, uint16(col)), country)
			}
		}
		binary.LittleEndian.PutUint32(r[4*(row+1):], uint32((len(r)-runsStart)/runSize))
	}
	return r
}

// At returns the country of a pixel.
func (r Raster) At(row, col int) uint8 {
	lo, hi := r.firstRun(row), r.firstRun(row+1)
	for hi-lo > 1 {
		if mid := (lo + hi) / 2; r.firstCol(mid) <= col {
			lo = mid
		} else {
			hi = mid
		}
	}
	return r.country(lo)
}

// Runs yields a row from west to east.
func (r Raster) Runs(row int) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		for i, end := r.firstRun(row), r.firstRun(row+1); i < end; i++ {
			run := Run{First: r.firstCol(i), End: Cols, Country: r.country(i)}
			if i+1 < end {
				run.End = r.firstCol(i + 1)
			}
			if !yield(run) {
				return
			}
		}
	}
}

func (r Raster) firstRun(row int) int { return int(binary.LittleEndian.Uint32(r[4*row:])) }
func (r Raster) firstCol(run int) int {
	return int(binary.LittleEndian.Uint16(r[runsStart+run*runSize:]))
}
func (r Raster) country(run int) uint8 { return r[runsStart+run*runSize+2] }

// Sea has a bit for each block of pixels, set when the block is far from all land.
type Sea []byte

// BlockSize is the side of a block, in pixels, and Blocks is their number.
const (
	BlockSize = 25
	Blocks    = (Rows/BlockSize + 1) * (Cols / BlockSize)
)

// Block numbers the block that holds a pixel.
func Block(row, col int) int { return row/BlockSize*(Cols/BlockSize) + col/BlockSize }

// Far reports whether a pixel is far out at sea.
func (s Sea) Far(row, col int) bool {
	block := Block(row, col)
	return s[block/8]>>(block%8)&1 != 0
}

// SetFar marks the block of a pixel.
func (s Sea) SetFar(row, col int) {
	block := Block(row, col)
	s[block/8] |= 1 << (block % 8)
}
