package paper

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2"

	"geokde/engine/geo"
	"geokde/engine/internal/option"
	"geokde/engine/internal/tiling"
	"geokde/format"
	"geokde/kernels"
)

// Masses is what the training documents leave on the grid.
type Masses struct {
	Documents, Words []float32            // f(c) and N(c), for every cell
	Centroids        map[uint32]geo.Point // a cell without one has its midpoint
}

// zWeight is how many bandwidths a nat of Z counts for, in telling which cells are near.
const zWeight = 10

// Layout gives every cell with mass a slot in a tile.
func Layout(grid geo.Grid, p Parameters, vocabulary int, masses Masses) (format.Shape, format.Cells, error) {
	var placed []tiling.Cell
	for cell, documents := range masses.Documents {
		if words := masses.Words[cell]; documents > 0 || words > 0 {
			// Bounds are tight where Z varies little within a tile, so Z counts as a third direction.
			z, mid := kernels.Log(1+float64(words)/(p.Beta*float64(vocabulary))), grid.Midpoint(uint32(cell))
			position := geo.Vector{mid.Lat, mid.Lon, z * zWeight * max(p.Sigma, grid.Degrees())}
			placed = append(placed, tiling.Cell{Number: uint32(cell), Position: position, Weight: 1})
		}
	}
	// A document reads every summary and a few tiles: this size balances the two.
	tileCells := tiling.RoundUp(int(math.Sqrt(float64(len(placed))/16)) - kernels.Lanes/2)
	tiles := tiling.Packed(placed, tileCells)
	shape := format.Shape{Tiles: tiling.RoundUp(len(tiles)), TileCells: tileCells, ValueBytes: 2}

	cells := format.NewCells(shape)
	cells.Candidates = candidates(masses.Documents, p.Alpha)
	if cells.Candidates.IsEmpty() {
		return shape, cells, option.Errorf("no cell has enough mass to be an answer: raise {Sigma}, or lower {Grid} or {Alpha}")
	}
	for t, tile := range tiles {
		// In this order, the first of equal scores in a tile has the lowest number.
		slices.SortFunc(tile, func(a, b tiling.Cell) int { return cmp.Compare(a.Number, b.Number) })
		for i, cell := range tile {
			centroid, ok := masses.Centroids[cell.Number]
			if !ok {
				centroid = grid.Midpoint(cell.Number)
			}
			cells.Set(t*tileCells+i, cell.Number, centroid.Lat, centroid.Lon, masses.Documents[cell.Number], masses.Words[cell.Number])
		}
	}
	return shape, cells, nil
}

// candidates are the cells whose prior differs from an empty cell's in its
// first six digits, which is all that the paper's program keeps.
func candidates(documents []float32, alpha float64) *roaring.Bitmap {
	total := float64(alpha * float64(len(documents)))
	for _, mass := range documents {
		total += float64(mass)
	}
	prior := func(mass float32) string { return strconv.FormatFloat((float64(mass)+alpha)/total, 'e', 5, 64) }
	set, empty := roaring.New(), prior(0)
	for cell, mass := range documents {
		if float64(mass) > alpha/1e4 || mass > 0 && prior(mass) != empty {
			set.Add(uint32(cell))
		}
	}
	return set
}
