package adaptive

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"

	"geokde/engine/geo"
	"geokde/kernels"
)

// Distances are kept as steps of their logarithm, read off the bits of the squared chord.
const (
	stepsPerRing = 16
	rings        = 32 // two for each doubling, from a quarter of a kilometre
	firstStep    = (127 - 4) << 4
	// A byte for a share runs from 0 to this.
	wholeShare = 255
	// excluded is the prior of a unit that cannot be an answer.
	excluded = -1 << 30
)

func stepOf(chord2 float64) int {
	return min(max(int(math.Float32bits(float32(chord2))>>19)-firstStep, 0), rings*stepsPerRing-1)
}

func kmOfStep(step int) float64 {
	return geo.ArcKm(float64(math.Float32frombits(uint32(step+firstStep) << 19)))
}

// Region is a method, with the cells that may be an answer and the distances between them.
type Region struct {
	*Method
	cellShares []float64 // per slot, its share of the allowed documents of its tile; 0 if it is not allowed
	areas      []area    // per tile
	blur       float64   // the squared distance of a typical document from its cell's centroid
	gain, near [rings * stepsPerRing]uint8

	tileBase base
	views    []atomic.Pointer[view]
}

// area is where a tile's allowed documents are.
type area struct {
	centre geo.Vector
	spread float64 // the mean squared distance from the centre
	share  float64 // of the tile's documents that are allowed
}

// base is the part of a level's scores that no word changes.
type base struct {
	prior      []int32
	length     []byte  // Length·u, shifted and scaled to fill a byte
	lengthStep float64 // the score of one step of it
	taboo      []int32 // 0, or excluded where a unit cannot be an answer
	gain       []byte  // for the truth in each unit, 255 less the loss of answering with each unit
}

// view is what answering with a cell of one tile would mean.
type view struct {
	base
	positions []geo.Vector

	bearings []byte // for one cell after another, each made at first use
	ready    []atomic.Bool
	making   sync.Mutex
}

// Bearings are two bytes for each tile and then for each cell of the answer's
// tile: the ring that it lies in, and the share of it that is within NearKm.
const bearingBytes = 2

const scorePerNat = kernels.ScoreBit / math.Ln2

// NewRegion returns the method limited to the allowed cells, of which there is at least one.
func (m *Method) NewRegion(allowed *roaring.Bitmap) *Region {
	r := &Region{Method: m, cellShares: make([]float64, m.shape.Slots()), areas: make([]area, m.shape.Tiles)}
	r.views = make([]atomic.Pointer[view], m.shape.Tiles)
	side := cellKm(geo.Grid{Rows: m.model.Settings.GridRows})
	r.blur = side * side / 12
	shares, farthest := make([]float64, m.shape.Tiles), r.blur
	for tile := range r.areas {
		r.areas[tile] = r.measure(tile, allowed)
		shares[tile] = r.areas[tile].share
	}
	r.eachTilePair(func(_ int, chord2 float64) { farthest = max(farthest, chord2) })
	for step := range r.gain {
		km := kmOfStep(step)
		r.gain[step] = 255 - uint8(min(float64(240*kernels.Exp(m.Exponent*kernels.Log(km/geo.ArcKm(farthest))))+0.5, 255))
		r.near[step] = uint8(float64(wholeShare*min(max(0.5+(m.NearKm-km)/side, 0), 1)) + 0.5)
	}
	r.tileBase = newBase(m.tiles, shares)
	r.eachTilePair(func(i int, chord2 float64) { r.tileBase.gain[i] = r.gain[stepOf(chord2)] })
	return r
}

func (r *Region) measure(tile int, allowed *roaring.Bitmap) (a area) {
	first, cells := tile*r.shape.TileCells, &r.model.Cells
	shares, positions := r.cellShares[first:][:r.shape.TileCells], r.positions[first:]
	all, inside := 0.0, 0.0
	for i := range shares {
		if positions[i] != (geo.Vector{}) {
			weight := (&unit{documents: float64(cells.Documents[first+i])}).weight()
			if all += weight; allowed.Contains(cells.Number[first+i]) {
				shares[i], inside = weight, inside+weight
			}
		}
	}
	if inside == 0 {
		return a
	}
	for i := range shares {
		shares[i] /= inside
		a.centre = a.centre.Plus(positions[i], shares[i])
	}
	a.share, a.spread = inside/all, r.blur
	for i, share := range shares {
		a.spread += float64(share * positions[i].Chord2(&a.centre))
	}
	return a
}

func (r *Region) eachTilePair(visit func(i int, chord2 float64)) {
	for truth := range r.areas {
		for answer := range r.areas {
			if from, to := &r.areas[truth], &r.areas[answer]; from.share > 0 && to.share > 0 {
				visit(truth*len(r.areas)+answer, from.centre.Chord2(&to.centre)+float64(from.spread/2))
			}
		}
	}
}

// newBase scales each unit's prior by the share of it that is allowed.
func newBase(l *level, shares []float64) (b base) {
	n := len(l.units)
	b = base{prior: slices.Repeat([]int32{excluded}, n), length: make([]byte, n), gain: make([]byte, n*n)}
	b.taboo = slices.Clone(b.prior)
	lengths := make([]float64, n)
	for u, share := range shares {
		if share > 0 {
			nats := kernels.Dot(l.Prior[:], l.traits[u][:]) + kernels.Log(share)
			b.prior[u], b.taboo[u] = int32(min(max(nats, -500), 500)*scorePerNat), 0
			lengths[u] = lengthScale * kernels.Dot(l.Length[:], l.traits[u][:])
		}
	}
	least := slices.Min(lengths)
	step := max(slices.Max(lengths)-least, 1e-9) / 255
	for u, length := range lengths {
		b.length[u] = byte((length-least)/step + 0.5)
	}
	b.lengthStep = step * scorePerNat
	return b
}

// viewOf makes a view at first use. Workers that race make equal ones.
func (r *Region) viewOf(tile int) *view {
	v := r.views[tile].Load()
	if v == nil {
		v = r.newView(tile)
		r.views[tile].Store(v)
	}
	return v
}

func (r *Region) newView(tile int) *view {
	level, first := r.cells[tile](), tile*r.shape.TileCells
	allowed, positions := make([]float64, len(level.units)), r.positions[first:][:len(level.units)]
	for cell := range allowed {
		allowed[cell] = math.Ceil(r.cellShares[first+cell])
	}
	v := &view{
		base: newBase(level, allowed), positions: positions,
		bearings: make([]byte, len(positions)*r.bearingsBytes(positions)), ready: make([]atomic.Bool, len(positions)),
	}
	for answer := range positions {
		for truth := range positions {
			v.gain[truth*len(positions)+answer] = r.gain[stepOf(positions[truth].Chord2(&positions[answer])+r.blur)]
		}
	}
	return v
}

func (r *Region) bearingsBytes(cells []geo.Vector) int {
	return bearingBytes * (len(r.areas) + len(cells))
}

func (r *Region) bearingsOf(v *view, cell int) []byte {
	size := r.bearingsBytes(v.positions)
	bearings := v.bearings[cell*size:][:size]
	if !v.ready[cell].Load() {
		v.making.Lock()
		defer v.making.Unlock()
		if !v.ready[cell].Load() {
			r.fillBearings(bearings[:0], &v.positions[cell], v.positions)
			v.ready[cell].Store(true)
		}
	}
	return bearings
}

func (r *Region) fillBearings(bearings []byte, answer *geo.Vector, cells []geo.Vector) {
	for tile := range r.areas {
		a := &r.areas[tile]
		step := stepOf(a.centre.Chord2(answer) + a.spread)
		bearings = append(bearings, byte(step/stepsPerRing), r.nearShare(tile, answer, r.near[step]))
	}
	for i := range cells {
		step := stepOf(cells[i].Chord2(answer) + r.blur)
		bearings = append(bearings, byte(step/stepsPerRing), r.near[step])
	}
}

// nearShare averages over a tile's cells, unless it is far enough to count as a point.
func (r *Region) nearShare(tile int, answer *geo.Vector, asPoint uint8) uint8 {
	if a := &r.areas[tile]; a.centre.Chord2(answer) > 9*a.spread && (asPoint == 0 || asPoint == wholeShare) {
		return asPoint
	}
	mean, first := 0.5, tile*r.shape.TileCells
	for i, share := range r.cellShares[first:][:r.shape.TileCells] {
		if share > 0 {
			mean += float64(share * float64(r.near[stepOf(r.positions[first+i].Chord2(answer)+r.blur)]))
		}
	}
	return uint8(mean)
}
