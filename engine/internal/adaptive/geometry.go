package adaptive

import (
	"math"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"geokde/engine/geo"
	"geokde/kernels"
)

// Distances are kept as steps of their logarithm, read off the bits of the squared chord.
const (
	stepsPerRing = 8
	rings        = 64 // four for each doubling, from a quarter of a kilometre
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
	loss, near [rings * stepsPerRing]uint8

	tileBase  base
	tileLoss  []byte  // for the truth in each tile, the loss of answering with each tile
	tileTaboo []int32 // very low where a tile cannot be an answer
	views     []func() *view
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
}

// view is what answering with each cell of one tile would mean. Its sources are the tiles, then the tile's own cells.
type view struct {
	base
	taboo   []int32
	loss    []byte      // per source, a value per cell
	bearing [][]bearing // per cell, a value per source
}

type bearing struct{ ring, near uint8 }

const scorePerNat = kernels.ScoreBit / math.Ln2

// NewRegion returns the method limited to the allowed cells, of which there is at least one.
func (m *Method) NewRegion(allowed *roaring.Bitmap) *Region {
	r := &Region{Method: m, cellShares: make([]float64, m.shape.Slots()), areas: make([]area, m.shape.Tiles)}
	side := cellKm(geo.Grid{Rows: m.model.Settings.GridRows})
	r.blur = side * side * X("blur", 0.08)
	shares, farthest := make([]float64, m.shape.Tiles), r.blur
	for tile := range r.areas {
		r.areas[tile] = r.measure(tile, allowed)
		shares[tile] = r.areas[tile].share
		r.views = append(r.views, sync.OnceValue(func() *view { return r.newView(tile) }))
	}
	r.eachTilePair(func(_ int, chord2 float64) { farthest = max(farthest, chord2) })
	for step := range r.loss {
		km := kmOfStep(step)
		r.loss[step] = uint8(min(float64(240*kernels.Exp(m.Exponent*kernels.Log(km/geo.ArcKm(farthest))))+0.5, 255))
		r.near[step] = uint8(float64(wholeShare*min(max(0.5+(m.NearKm-km)/side, 0), 1)) + 0.5)
	}
	r.tileLoss = make([]byte, m.shape.Tiles*m.shape.Tiles)
	r.eachTilePair(func(i int, chord2 float64) { r.tileLoss[i] = r.loss[stepOf(chord2)] })
	r.tileBase, r.tileTaboo = newBase(m.tiles, shares)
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
				visit(truth*len(r.areas)+answer, from.centre.Chord2(&to.centre)+float64(X2*from.spread))
			}
		}
	}
}

// X2 is experimental.
var X2 = X("self", 0.5)

// newBase scales each unit's prior by the share of it that is allowed. Taboo is 0, or excluded where none is.
func newBase(l *level, shares []float64) (b base, taboo []int32) {
	n := len(l.units)
	b = base{prior: slices.Repeat([]int32{excluded}, n), length: make([]byte, n)}
	taboo = slices.Clone(b.prior)
	lengths := make([]float64, n)
	for u, share := range shares {
		if share > 0 {
			nats := kernels.Dot(l.Prior[:], l.traits[u][:]) + kernels.Log(share)
			b.prior[u], taboo[u] = int32(min(max(nats, -500), 500)*scorePerNat), 0
			lengths[u] = lengthScale * kernels.Dot(l.Length[:], l.traits[u][:])
		}
	}
	least := slices.Min(lengths)
	step := max(slices.Max(lengths)-least, 1e-9) / 255
	for u, length := range lengths {
		b.length[u] = byte((length-least)/step + 0.5)
	}
	b.lengthStep = step * scorePerNat
	return b, taboo
}

func (r *Region) newView(tile int) *view {
	tiles, cells, first := r.shape.Tiles, len(r.cells[tile]().units), tile*r.shape.TileCells
	v := &view{loss: make([]byte, (tiles+cells)*cells), bearing: make([][]bearing, cells)}
	allowed := make([]float64, cells)
	for cell, share := range r.cellShares[first:][:cells] {
		if share == 0 {
			continue
		}
		allowed[cell], v.bearing[cell] = 1, make([]bearing, tiles+cells)
		answer := &r.positions[first+cell]
		for source := range tiles + cells {
			var loss uint8
			if source < tiles {
				loss, v.bearing[cell][source] = r.fromTile(source, answer)
			} else {
				loss, v.bearing[cell][source] = r.from(r.positions[first+source-tiles].Chord2(answer) + r.blur)
			}
			v.loss[source*cells+cell] = loss
		}
	}
	v.base, v.taboo = newBase(r.cells[tile](), allowed)
	return v
}

func (r *Region) from(chord2 float64) (loss uint8, b bearing) {
	step := stepOf(chord2)
	return r.loss[step], bearing{uint8(step / stepsPerRing), r.near[step]}
}

// fromTile averages over a tile's cells, unless it is far enough to count as a point.
func (r *Region) fromTile(tile int, answer *geo.Vector) (uint8, bearing) {
	a := &r.areas[tile]
	chord2 := a.centre.Chord2(answer)
	loss, b := r.from(chord2 + a.spread)
	if chord2 > 9*a.spread && (b.near == 0 || b.near == wholeShare) || a.share == 0 {
		return loss, b
	}
	meanLoss, meanNear, first := 0.5, 0.5, tile*r.shape.TileCells
	for i, share := range r.cellShares[first:][:r.shape.TileCells] {
		if share > 0 {
			step := stepOf(r.positions[first+i].Chord2(answer) + r.blur)
			meanLoss, meanNear = meanLoss+float64(share*float64(r.loss[step])), meanNear+float64(share*float64(r.near[step]))
		}
	}
	return uint8(meanLoss), bearing{b.ring, uint8(meanNear)}
}
