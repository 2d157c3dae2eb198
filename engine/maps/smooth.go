package maps

import (
	"cmp"
	"math"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/places"
)

const (
	kmPerDegree = geo.EarthRadiusKm * math.Pi / 180
	reach       = 4 // of a kernel, in bandwidths
)

// Masses are points with a weight each. A weight of 0 is no point at all.
type Masses struct {
	Points  []geo.Point
	Weights []float64
}

// bulk is a box around the given share of the weight, in each direction. There must be some weight.
func (m Masses) bulk(share float64) places.Box {
	const speck = 1e-6
	var cells []Cell
	for i, p := range m.Points {
		if m.Weights[i] > 0 {
			cells = append(cells, Cell{Box: grow(places.Box{West: p.Lon, South: p.Lat, East: p.Lon, North: p.Lat}, speck, speck), Value: m.Weights[i]})
		}
	}
	return bulk(cells, Linear, share)
}

// Fit is a box around the given share of the weight, and around what lies not far beyond that. Remote outliers stay outside.
func (m Masses) Fit(share float64) places.Box {
	core := m.bulk(share)
	return m.within(pad(core, extent(core)/4)).bulk(1 - (1-share)/10)
}

// Total is the sum of the weights.
func (m Masses) Total() (total float64) {
	for _, weight := range m.Weights {
		total += weight
	}
	return total
}

// Near leaves out the points that no picture of the view would show, smoothed or not.
func (m Masses) Near(view places.Box, k Kernel) Masses {
	shown := project(pad(view, 0.05*extent(view)), xy{}, mapWidth).view
	return m.within(pad(shown, 1.5*reach*k.Km/kmPerDegree))
}

func (m Masses) within(window places.Box) Masses {
	near := Masses{m.Points, slices.Clone(m.Weights)}
	for i, p := range m.Points {
		if !window.Contains(p) {
			near.Weights[i] = 0
		}
	}
	return near
}

// ExtentKm is the longer side of a view.
func ExtentKm(view places.Box) float64 { return extent(view) * kmPerDegree }

// Kernel is a Gaussian that is round on the ground, and the grid that it is sampled on.
type Kernel struct {
	Km   float64 // the bandwidth: the standard deviation
	Grid geo.Grid
}

// NewKernel takes cells small enough for the kernel to look round in a picture of the view, and no smaller.
func NewKernel(km float64, view places.Box) Kernel {
	bandwidth := km / kmPerDegree
	wanted := max(bandwidth/16, min(bandwidth/2, extent(view)/450), extent(view)/2000)
	k := Kernel{Km: km}
	for _, degrees := range [...]float64{0.005, 0.01, 0.02, 0.025, 0.04, 0.05, 0.1, 0.125, 0.2, 0.25, 0.4, 0.5, 1, 2} {
		if k.Grid.Rows == 0 || degrees <= 1.2*wanted {
			k.Grid.Rows = int(math.Round(180 / degrees))
		}
	}
	return k
}

// raster has values by column and row.
type raster map[[2]int32]float64

// Density spreads each weight around its point, and gives the weight per area. That area is
// the power of ten, in square kilometres, that makes the peak of a lone weight of 1 0.1 to 1.
func (k Kernel) Density(m Masses) (cells []Cell, perKm2 float64) {
	perKm2 = math.Pow10(int(max(0, math.Floor(math.Log10(2*math.Pi*k.Km*k.Km)))))
	masses, side := k.spread(m), k.Grid.Degrees()*kmPerDegree
	for at := range masses {
		masses[at] *= perKm2 / (side * side * k.narrowing(at[1]))
	}
	return k.cells(masses), perKm2
}

// Share is the local share of part in whole, over its share overall, which is given. Where whole is too thin for
// even one of part to be expected or seen, the ratio is drawn towards 1, and the thinnest cells are left out.
func (k Kernel) Share(part, whole Masses, overall float64) []Cell {
	const doubt, leastEvidence = 0.5, 0.5 // in counts under the kernel
	seen, ratios := k.spread(part), raster{}
	for at, all := range k.spread(whole) {
		area := k.area(at[1])
		if observed, expected := seen[at]*area, all*area*overall; max(observed, expected) >= leastEvidence {
			ratios[at] = (observed + doubt) / (expected + doubt)
		}
	}
	return k.cells(ratios)
}

// Balance is the local share of one in one and other together. It leaves out the cells with less than least
// of both under the kernel, and marks those with less than firm as thin.
func (k Kernel) Balance(one, other Masses, least, firm float64) []Cell {
	ones, both := k.spread(one), k.spread(other)
	for at, mass := range ones {
		both[at] += mass
	}
	var cells []Cell
	for _, at := range both.inOrder() {
		if seen := both[at] * k.area(at[1]); seen >= least {
			cells = append(cells, Cell{Box: CellBox(k.Grid, int(at[0]), int(at[1])), Value: ones[at] / both[at], Thin: seen < firm})
		}
	}
	return cells
}

// area, in cells of the row, scales the kernel to a peak of 1, so that its sums are counts.
func (k Kernel) area(row int32) float64 {
	bandwidth := k.Km / kmPerDegree / k.Grid.Degrees()
	return max(1, 2*math.Pi*bandwidth*bandwidth/k.narrowing(row))
}

// narrowing is the width of a row's cells over their height, bounded near the poles.
func (k Kernel) narrowing(row int32) float64 {
	return max(0.1, math.Cos(k.Grid.MidpointXY(0, int(row)).Lat*math.Pi/180))
}

func (k Kernel) spread(m Masses) raster {
	binned := raster{}
	for i, p := range m.Points {
		if m.Weights[i] > 0 {
			x, y := k.Grid.XY(p)
			binned[[2]int32{int32(x), int32(y)}] += m.Weights[i]
		}
	}
	bandwidth := k.Km / kmPerDegree / k.Grid.Degrees()
	rows, columns := int32(k.Grid.Rows), int32(k.Grid.Columns())
	tall, down := raster{}, gaussian(bandwidth)
	for _, at := range binned.inOrder() {
		for i, share := range down {
			y := max(0, min(rows-1, at[1]+int32(i-len(down)/2)))
			tall[[2]int32{at[0], y}] += share * binned[at]
		}
	}
	round, line, order := raster{}, make([]float64, columns), tall.inOrder()
	for len(order) > 0 {
		y := order[0][1]
		across := gaussian(bandwidth / k.narrowing(y))
		for ; len(order) > 0 && order[0][1] == y; order = order[1:] {
			west, mass := (order[0][0]-int32(len(across)/2))%columns+columns, tall[order[0]]
			for i, share := range across {
				line[(west+int32(i))%columns] += share * mass
			}
		}
		for x, mass := range line {
			if mass > 0 {
				round[[2]int32{int32(x), y}], line[x] = mass, 0
			}
		}
	}
	return round
}

// gaussian is centred, and sums to 1.
func gaussian(bandwidth float64) []float64 {
	radius, total := int(math.Ceil(reach*bandwidth)), 0.0
	shares := make([]float64, 2*radius+1)
	for i := range shares {
		shares[i] = math.Exp(-math.Pow(float64(i-radius)/bandwidth, 2) / 2)
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// inOrder goes row by row, so that sums and outputs are the same every time.
func (r raster) inOrder() [][2]int32 {
	order := make([][2]int32, 0, len(r))
	for at := range r {
		order = append(order, at)
	}
	slices.SortFunc(order, func(a, b [2]int32) int { return cmp.Or(cmp.Compare(a[1], b[1]), cmp.Compare(a[0], b[0])) })
	return order
}

func (k Kernel) cells(r raster) []Cell {
	cells := make([]Cell, 0, len(r))
	for _, at := range r.inOrder() {
		cells = append(cells, Cell{Box: CellBox(k.Grid, int(at[0]), int(at[1])), Value: r[at]})
	}
	return cells
}

// CellBox is the area of a grid's cell, by column and row.
func CellBox(g geo.Grid, x, y int) places.Box {
	edge := func(halfCells int) float64 { return float64(halfCells) * 90 / float64(g.Rows) }
	return places.Box{West: edge(2*x - 2*g.Rows), South: edge(2*y - g.Rows), East: edge(2*x + 2 - 2*g.Rows), North: edge(2*y + 2 - g.Rows)}
}
