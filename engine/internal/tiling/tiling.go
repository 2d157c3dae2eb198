// Package tiling groups neighbouring cells into tiles.
package tiling

import (
	"cmp"
	"slices"

	"geokde/engine/geo"
	"geokde/kernels"
)

// Cell is a cell to be placed. Position need not lie on the globe: cells close in it share a tile.
type Cell struct {
	Number   uint32
	Position geo.Vector
	Weight   float64

	Country, Region uint32 // numbers, for Bordered
}

// RoundUp is the least multiple of the kernels' granule that holds n values.
func RoundUp(n int) int { return max(1, (n+kernels.Lanes-1)/kernels.Lanes) * kernels.Lanes }

// Packed returns as few tiles as hold the cells. It reorders cells.
func Packed(cells []Cell, capacity int) [][]Cell {
	if len(cells) <= capacity {
		return [][]Cell{cells}
	}
	at := bisect(cells, capacity)
	return append(Packed(cells[:at], capacity), Packed(cells[at:], capacity)...)
}

// Centre is the weighted mean position of cells, and their total weight.
func Centre(cells []Cell) (centre geo.Vector, weight float64) {
	for _, c := range cells {
		centre, weight = centre.Plus(c.Position, c.Weight), weight+c.Weight
	}
	return geo.Vector{}.Plus(centre, 1/weight), weight
}

// scatter is the weighted sum of distances from the centre.
func scatter(cells []Cell) (sum float64) {
	if len(cells) == 1 {
		return 0
	}
	centre, _ := Centre(cells)
	for _, c := range cells {
		sum += float64(c.Weight * geo.ArcKm(centre.Chord2(&c.Position)))
	}
	return sum
}

// bisect orders cells along their main axis, and returns the multiple of step
// at which a cut leaves the least variance.
func bisect(cells []Cell, step int) int {
	centre, total := Centre(cells)
	axis := mainAxis(cells, centre)
	slices.SortFunc(cells, func(a, b Cell) int {
		gap := a.Position.Plus(b.Position, -1)
		return cmp.Or(cmp.Compare(kernels.Dot(gap[:], axis[:]), 0), cmp.Compare(a.Number, b.Number))
	})
	var moment geo.Vector
	best, bestGain, weight := step, 0.0, 0.0
	for i, c := range cells[:len(cells)-1] {
		moment, weight = moment.Plus(c.Position.Plus(centre, -1), c.Weight), weight+c.Weight
		if gain := moment.Chord2(&geo.Vector{}) / (weight * (total - weight)); (i+1)%step == 0 && gain > bestGain {
			best, bestGain = i+1, gain
		}
	}
	return best
}

// mainAxis is the direction of greatest variance, by power iteration.
func mainAxis(cells []Cell, centre geo.Vector) geo.Vector {
	var covariance [3]geo.Vector
	for _, c := range cells {
		offset := c.Position.Plus(centre, -1)
		for i := range covariance {
			covariance[i] = covariance[i].Plus(offset, c.Weight*offset[i])
		}
	}
	axis := geo.Vector{1, 0.7, 0.4}
	for range 12 {
		var next geo.Vector
		for i := range covariance {
			next = next.Plus(covariance[i], axis[i])
		}
		axis = geo.Vector{}.Plus(next, 1/max(slices.Max(next[:]), -slices.Min(next[:]), 1e-30))
	}
	return axis
}
