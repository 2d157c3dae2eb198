package paper

import (
	"math"

	"geokde/engine/geo"
	"geokde/kernels"
)

// window is how far a document's Gaussian reaches: the columns x−r to x+r−1, and
// likewise the rows. It is lopsided as in the paper's program, whose figures depend on it.
type window struct {
	grid   geo.Grid
	sigma  float64
	radius int
}

func newWindow(grid geo.Grid, sigma float64) window {
	const cutoff, widest = 0.001, 5
	w := window{grid: grid, sigma: sigma}
	switch {
	case sigma > widest: // the cutoff would shrink the window from here on
		w.radius = int(math.Ceil(2 * sigma / grid.Degrees()))
	case sigma > 0:
		for w.gauss(float64(w.radius)*grid.Degrees())*w.peak() >= cutoff {
			w.radius++
		}
	}
	w.radius = min(w.radius, grid.Rows)
	return w
}

func (w window) gauss(degrees float64) float64 {
	return kernels.Exp(-degrees * degrees / (2 * w.sigma * w.sigma))
}

func (w window) peak() float64 { return 1 / (2 * math.Pi * w.sigma * w.sigma) }

// stride leaves room after each row of the grid for the zeros that pad a stencil.
func (w window) stride() int { return w.grid.Columns() + kernels.StencilLanes }

func (w window) newMasses() []float32 { return make([]float32, w.grid.Rows*w.stride()) }

func (w window) offset(cell uint32) int {
	return int(cell)/w.grid.Columns()*w.stride() + int(cell)%w.grid.Columns()
}

// bounds are the first column, which may be negative, and the rows of a point's window.
func (w window) bounds(p geo.Point) (x, width, y, height int) {
	x, y = w.grid.XY(p)
	if w.radius == 0 {
		return x, 1, y, 1
	}
	south := max(0, y-w.radius)
	return x - w.radius, 2 * w.radius, south, min(w.grid.Rows, y+w.radius) - south
}

// stencil is a point's Gaussian as an outer product. It has two pieces where it wraps at ±180°.
type stencil struct {
	down   []float32
	pieces [2]struct {
		offset int
		across []float32
	}
}

func (w window) fill(s *stencil, p geo.Point) {
	if p.Lon == 180 {
		p.Lon = -180
	}
	west, width, south, height := w.bounds(p)
	weight := func(degrees, scale float64) float32 {
		if w.radius == 0 {
			return 1
		}
		// Zero stands for what is too small to matter, since subnormal products are slow.
		if value := w.gauss(degrees) * scale; value > 1e-18 {
			return float32(value)
		}
		return 0
	}
	s.down = s.down[:0]
	for y := south; y < south+height; y++ {
		s.down = append(s.down, weight(w.grid.MidpointXY(0, y).Lat-p.Lat, w.peak()))
	}
	x, columns := west, w.grid.Columns()
	for i := range s.pieces {
		piece, column := &s.pieces[i], (x+columns)%columns
		piece.offset, piece.across = south*w.stride()+column, piece.across[:0]
		for ; x < west+width && column < columns; x, column = x+1, column+1 {
			piece.across = append(piece.across, weight(w.grid.MidpointXY(x, 0).Lon-p.Lon, 1))
		}
		piece.across = append(piece.across, make([]float32, -len(piece.across)&(kernels.StencilLanes-1))...)
	}
}

func (s *stencil) addTo(masses []float32, stride int, count float32) {
	for i := range s.pieces {
		if piece := &s.pieces[i]; len(piece.across) > 0 {
			kernels.AddOuter(masses[piece.offset:], stride, piece.across, s.down, count)
		}
	}
}

// Spread returns, for each list of weights, the mass in every cell of the grid of the points so weighted.
func Spread(grid geo.Grid, sigma float64, points []geo.Point, weights ...[]float32) [][]float32 {
	w := newWindow(grid, sigma)
	masses := make([][]float32, len(weights))
	for i := range masses {
		masses[i] = w.newMasses()
	}
	var s stencil
	for at, p := range points {
		w.fill(&s, p)
		for i := range masses {
			s.addTo(masses[i], w.stride(), weights[i][at])
		}
	}
	for i, padded := range masses {
		for y := range grid.Rows {
			copy(padded[y*grid.Columns():], padded[y*w.stride():][:grid.Columns()])
		}
		masses[i] = padded[:grid.Cells()]
	}
	return masses
}
