package adaptive

import (
	"cmp"
	"math"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/tiling"
	"geokde/format"
	"geokde/kernels"
)

// Every document reads a summary value per tile, so tiles are few, and grow instead.
const (
	usualTiles    = 192
	mostTiles     = 1024
	mostTileCells = 384
)

// Layout gives each cell a slot, and returns the parameters that fitting starts from.
// A cell's weight is its number of documents.
func Layout(grid geo.Grid, cells []tiling.Cell) (format.Shape, map[uint32]uint32, *Parameters) {
	for i := range cells { // damped, so that thinly covered regions get tiles too
		cells[i].Weight = kernels.Exp(0.7 * kernels.Log(cells[i].Weight))
	}
	// Tiles follow the gaps between cells, and end up a little over half full.
	capacity := min(mostTileCells, tiling.RoundUp(len(cells)*7/4/usualTiles))
	tiles := tiling.Compact(cells, capacity, usualTiles)
	shape, slots := format.Shape{Tiles: tiling.RoundUp(len(tiles)), TileCells: kernels.Lanes, ValueBytes: 1}, map[uint32]uint32{}
	for _, tile := range tiles {
		shape.TileCells = max(shape.TileCells, tiling.RoundUp(len(tile)))
	}
	centres := make([]tiling.Cell, len(tiles))
	for t, tile := range tiles {
		slices.SortFunc(tile, func(a, b tiling.Cell) int { return cmp.Compare(a.Number, b.Number) })
		for i, cell := range tile {
			slots[cell.Number] = uint32(t*shape.TileCells + i)
		}
		centres[t].Position, centres[t].Weight = tiling.Centre(tile)
	}

	cellKm := cellKm(grid)
	tileKm := max(cellKm, typicalDistance(centres, 1))
	extentKm := max(2*tileKm, typicalDistance(centres, len(centres)/4))
	return shape, slots, &Parameters{
		Tile: initialWeights(append(ladder(0.7*tileKm, extentKm, 4), byAffinity)),
		Cell: initialWeights(ladder(0.5*cellKm, max(cellKm, 0.5*tileKm), 2)),
	}
}

func cellKm(grid geo.Grid) float64 { return grid.Degrees() * math.Pi / 180 * geo.EarthRadiusKm }

// typicalDistance is the median, over tiles, of the distance to the k-th nearest tile.
func typicalDistance(centres []tiling.Cell, k int) float64 {
	kth, chords := make([]float64, len(centres)), make([]float64, len(centres))
	for i := range centres {
		for j := range centres {
			chords[j] = centres[i].Position.Chord2(&centres[j].Position)
		}
		slices.Sort(chords)
		kth[i] = chords[min(k, len(chords)-1)]
	}
	slices.Sort(kth)
	return math.Sqrt(kth[len(kth)/2])
}

// regionalStep is the bandwidth of the tiles that is about a region wide.
const regionalStep = 3

// ladder is 0, and then bandwidths in equal ratios.
func ladder(narrowest, widest float64, steps int) []float64 {
	km := []float64{0}
	for step := range steps {
		km = append(km, narrowest*kernels.Exp(kernels.Log(widest/narrowest)*float64(step)/float64(steps-1)))
	}
	return km
}
