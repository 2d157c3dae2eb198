package geo

import (
	"fmt"
	"math"
)

// Grid cuts the globe into square cells, numbered row by row from the south-west.
type Grid struct {
	Rows int // from pole to pole; there are twice as many columns
}

// NewGrid returns the grid whose cells have the given side, which has to be from finest to 90 degrees.
func NewGrid(degrees, finest float64) (Grid, error) {
	if !(degrees >= finest && degrees <= 90) {
		return Grid{}, fmt.Errorf("a cell size of %g degrees is out of range: choose one from %g to 90", degrees, finest)
	}
	g := Grid{int(math.Round(180 / degrees))}
	if math.Abs(g.Degrees()/degrees-1) > 1e-5 {
		return Grid{}, fmt.Errorf("cells of %g degrees do not fit the globe: choose a size that divides 180, such as %.6g", degrees, g.Degrees())
	}
	return g, nil
}

// Degrees is the side of a cell.
func (g Grid) Degrees() float64 { return 180 / float64(g.Rows) }

// CellKm is the side of a cell, from south to north.
func (g Grid) CellKm() float64 { return g.Degrees() * math.Pi / 180 * EarthRadiusKm }

// Columns is the number of cells round the globe.
func (g Grid) Columns() int { return 2 * g.Rows }

// Cells is the number of cells on the globe.
func (g Grid) Cells() int { return g.Rows * g.Columns() }

// XY is the column and row of a valid point. Longitude 180 is -180, and the north pole is in the last row.
func (g Grid) XY(p Point) (x, y int) {
	x = int(float64((p.Lon+180)*float64(g.Rows)) / 180)
	y = int(float64((p.Lat+90)*float64(g.Rows)) / 180)
	return x % g.Columns(), min(y, g.Rows-1)
}

// Cell is the number of the cell that holds a valid point.
func (g Grid) Cell(p Point) uint32 {
	x, y := g.XY(p)
	return uint32(y)*uint32(g.Columns()) + uint32(x)
}

// Midpoint is the middle of a cell.
func (g Grid) Midpoint(cell uint32) Point {
	return g.MidpointXY(int(cell%uint32(g.Columns())), int(cell/uint32(g.Columns())))
}

// MidpointXY is the middle of a column and row, which may lie off the grid.
func (g Grid) MidpointXY(x, y int) Point {
	rows := float64(g.Rows)
	return Point{float64(2*y+1-g.Rows) * 90 / rows, float64(2*x+1-2*g.Rows) * 90 / rows}
}
