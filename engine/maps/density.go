package maps

import (
	"cmp"
	"math"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/places"
)

// Sizes of bins are in hundredths of a degree.
const (
	perDegree = 100
	maxBins   = 1 << 19 // more than the globe has at the last of storedSizes
)

var (
	storedSizes = [...]int32{1, 5, 25, 50} // each divides the next
	shownSizes  = [...]int32{1, 2, 5, 10, 20, 25, 50, 100, 200}
)

// Density counts a stream of points in bounded memory, by merging its bins when they become too many.
// The zero value is ready to use. It is not safe for concurrent use.
type Density struct {
	bins   bins
	level  int // in storedSizes
	points int64
}

// bins are counts by the south-west corner, from 180° W and 90° S.
type bins map[[2]int32]int64

func (b bins) merged(size int32) bins {
	larger := bins{}
	for at, n := range b {
		larger[[2]int32{at[0] / size * size, at[1] / size * size}] += n
	}
	return larger
}

// Add counts a point, unless it is not on the globe.
func (d *Density) Add(p geo.Point) {
	if !p.Valid() {
		return
	}
	if d.bins == nil {
		d.bins = bins{}
	}
	const nudge = 1e-6 // keeps a coordinate that was rounded to 0.01° on its own side of the edge
	x := int32((p.Lon+180)*perDegree+nudge) % (360 * perDegree)
	y := min(int32((p.Lat+90)*perDegree+nudge), 180*perDegree-1)
	size := storedSizes[d.level]
	d.bins[[2]int32{x / size * size, y / size * size}]++
	d.points++
	for len(d.bins) > maxBins {
		d.level++
		d.bins = d.bins.merged(storedSizes[d.level])
	}
}

// Points is how many points were counted.
func (d *Density) Points() int64 { return d.points }

// Cells returns the count in each cell that has points, and the side of a cell in degrees. That size suits the
// view (the zero view stands for the bulk of the points), and is larger where the points are few.
func (d *Density) Cells(view places.Box) (cells []Cell, degrees float64) {
	return d.cellsAcross(view, func(filled int) float64 { return max(30, min(300, 2.5*math.Sqrt(float64(filled)))) })
}

// CellsByView is Cells with a size that does not depend on how many points there are.
func (d *Density) CellsByView(view places.Box) (cells []Cell, degrees float64) {
	return d.cellsAcross(view, func(int) float64 { return 120 })
}

// cellsAcross is told how many cells should span the view, given how many of its bins have points.
func (d *Density) cellsAcross(view places.Box, wanted func(filled int) float64) (cells []Cell, degrees float64) {
	stored := storedSizes[d.level]
	cells = d.bins.cells(stored)
	if len(cells) == 0 {
		return nil, float64(stored) / perDegree
	}
	if view == (places.Box{}) {
		view = bulk(cells, Linear, mostOfIt)
	}
	across := wanted(len(inView(cells, view)))
	var size int32
	for _, size = range &shownSizes {
		if size%stored == 0 && float64(size)/perDegree >= 0.7*extent(view)/across {
			break
		}
	}
	return d.bins.merged(size).cells(size), float64(size) / perDegree
}

// cells are in order, from the south-west.
func (b bins) cells(size int32) []Cell {
	cells := make([]Cell, 0, len(b))
	for at, n := range b {
		west, south := float64(at[0]-180*perDegree), float64(at[1]-90*perDegree)
		cells = append(cells, Cell{Value: float64(n), Box: places.Box{
			West: west / perDegree, South: south / perDegree,
			East: (west + float64(size)) / perDegree, North: (south + float64(size)) / perDegree,
		}})
	}
	slices.SortFunc(cells, func(a, b Cell) int { return cmp.Or(cmp.Compare(a.South, b.South), cmp.Compare(a.West, b.West)) })
	return cells
}

// Masses returns the count at the middle of each bin, for smoothing.
func (d *Density) Masses() (m Masses) {
	for _, c := range d.bins.cells(storedSizes[d.level]) {
		m.Points = append(m.Points, geo.Point{Lat: (c.South + c.North) / 2, Lon: (c.West + c.East) / 2})
		m.Weights = append(m.Weights, c.Value)
	}
	return m
}
