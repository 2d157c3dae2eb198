package density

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
	worldTiles    = 256 // where countries are many, since each wants tiles of its own
	manyCountries = 128
	MostTiles     = 1024
	MostTileCells = 384
)

// Layout gives each cell a slot, by its number, and returns the weights that fitting starts from.
// A cell's weight is its number of documents.
// Each kernel slows the making of rows, and where towns have cells, borders and shared vocabulary do the work of two.
func Layout(grid geo.Grid, cells []tiling.Cell, fewKernels bool) (shape format.Shape, slots map[uint32]uint32, tile, cell Weights) {
	const damping = 0.7 // so that thinly covered regions get tiles too
	countries := map[uint32]bool{}
	for i := range cells {
		cells[i].Weight, countries[cells[i].Country] = kernels.Exp(damping*kernels.Log(cells[i].Weight)), true
	}
	wanted := usualTiles
	if len(countries) > manyCountries {
		wanted = worldTiles
	}
	// Tiles follow borders and the gaps between cells, and end up under half full.
	tiles := tiling.Bordered(cells, min(MostTileCells, tiling.RoundUp(len(cells)*9/4/wanted)), wanted)
	shape, slots = format.Shape{Tiles: tiling.RoundUp(len(tiles)), TileCells: kernels.Lanes, ValueBytes: 1}, map[uint32]uint32{}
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

	cellKm := grid.CellKm()
	tileKm := max(cellKm, typicalDistance(centres, 1))
	extentKm := max(2*tileKm, typicalDistance(centres, len(centres)/4))
	distances := ladder(0.7*tileKm, extentKm, 4)
	if fewKernels {
		distances = []float64{0, distances[1], distances[regionalStep]}
	}
	return shape, slots,
		InitialWeights(append(distances, ByAffinity, ByBorder)),
		InitialWeights(append(ladder(0.7*cellKm, max(cellKm, 0.3*tileKm), 2), ByBorder))
}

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

const regionalStep = 3

// RegionalKm is the bandwidth of the tiles that is about a region wide.
func (w *Weights) RegionalKm() float64 {
	return slices.Max(w.BandwidthsKm[:min(len(w.BandwidthsKm), regionalStep+1)])
}

// ladder is 0, and then bandwidths in equal ratios.
func ladder(narrowest, widest float64, steps int) []float64 {
	km := []float64{0}
	for step := range steps {
		km = append(km, narrowest*kernels.Exp(kernels.Log(widest/narrowest)*float64(step)/float64(steps-1)))
	}
	return km
}
