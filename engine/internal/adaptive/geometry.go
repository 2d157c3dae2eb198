package adaptive

import (
	"math"
	"slices"
	"sync/atomic"

	"geokde/engine/geo"
	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/method"
	"geokde/kernels"
)

// Distances are kept as steps of their logarithm, read off the bits of the squared chord.
const (
	stepsPerRing = 16
	rings        = 32 // two for each doubling, from a quarter of a kilometre
	steps        = rings * stepsPerRing
	firstStep    = (127 - 4) << 4
	// A byte for a share runs from 0 to this.
	wholeShare = 255
	// excluded is the prior of a unit that cannot be an answer.
	excluded = -1 << 30

	scorePerNat = kernels.ScoreBit / math.Ln2
)

func stepOf(chord2 float64) int {
	return min(max(int(math.Float32bits(float32(chord2))>>19)-firstStep, 0), steps-1)
}

func kmOfStep(step int) float64 {
	return geo.ArcKm(float64(math.Float32frombits(uint32(step+firstStep) << 19)))
}

// geometry is the cells that may be an answer, and the distances between them.
type geometry struct {
	*Method
	cellShares []float32 // per slot, its share of the allowed documents of its tile; 0 if it is not allowed
	areas      []area    // per tile
	blur       float64   // the squared distance of a typical document from its cell's centroid

	// By the step of a distance: 255 less the loss, and the share of a cell that lies within NearKm and within TownKm.
	gain, near, town [steps]uint8

	tiles contest
	views []atomic.Pointer[tileView]
}

// area is where a tile's allowed documents are.
type area struct {
	centre geo.Vector
	spread float64 // the mean squared distance from the centre
	reach  float64 // the greatest distance from it
	share  float64 // of the tile's documents that are allowed

	firstRegion, lastRegion uint32 // no cell has a region outside these
}

// contest is what choosing among a level's units needs, beside the words.
type contest struct {
	prior      []int32
	length     []byte  // Length·u, shifted and scaled to fill a byte
	lengthStep float64 // the score of one step of it
	barred     []int32 // 0, or excluded where a unit cannot be an answer
	gain       []byte  // for the truth in each unit, 255 less the loss of answering with each unit

	group     []int32   // as the level has it
	members   [][]int32 // the allowed units of each group
	byCountry bool
}

// tileView is the contest of one tile's cells.
type tileView struct {
	contest
	tile      int
	positions []geo.Vector
	logWords  float64
	relations []atomic.Pointer[[]relation] // per cell as the answer, made at first use
	nearTiles []atomic.Pointer[[]int32]    // likewise
}

func (m *Method) newGeometry(within func(geo.Point) bool) (*geometry, error) {
	allowed, err := method.Allowed(&m.model.Cells, m.Point, within)
	if err != nil {
		return nil, err
	}
	g := &geometry{Method: m, cellShares: make([]float32, m.Shape.Slots()), areas: make([]area, m.Shape.Tiles)}
	g.views = make([]atomic.Pointer[tileView], m.Shape.Tiles)
	side := geo.Grid{Rows: m.model.Settings.GridRows}.CellKm()
	g.blur = side * side / 12
	shares, farthest := make([]float64, m.Shape.Tiles), g.blur
	for tile := range g.areas {
		g.areas[tile] = g.measure(tile, allowed)
		shares[tile] = g.areas[tile].share
	}
	g.eachTilePair(func(_ int, chord2 float64) { farthest = max(farthest, chord2) })
	for step := range steps {
		km := kmOfStep(step)
		g.gain[step] = 255 - uint8(min(float64(240*kernels.Exp(m.Exponent*kernels.Log(km/geo.ArcKm(farthest))))+0.5, 255))
		within := func(limit float64) uint8 { return uint8(float64(wholeShare*min(max(0.5+(limit-km)/side, 0), 1)) + 0.5) }
		g.near[step], g.town[step] = within(m.NearKm), within(geo.TownKm)
	}
	g.tiles = newContest(m.Tiles, shares)
	g.eachTilePair(func(i int, chord2 float64) { g.tiles.gain[i] = g.gain[stepOf(chord2)] })
	return g, nil
}

func (g *geometry) measure(tile int, allowed []bool) (a area) {
	first, cells := tile*g.Shape.TileCells, &g.model.Cells
	shares, positions := g.cellShares[first:][:g.Shape.TileCells], g.Positions[first:]
	all, inside := 0.0, 0.0
	a.firstRegion = math.MaxUint32
	for i := range shares {
		if positions[i] == (geo.Vector{}) {
			continue
		}
		weight := float64(cells.Documents[first+i]) + g.Levels.PriorCount
		if all += weight; allowed[first+i] {
			shares[i], inside, a.centre = float32(weight), inside+weight, a.centre.Plus(positions[i], weight)
		}
		if cells.Region != nil {
			a.firstRegion, a.lastRegion = min(a.firstRegion, cells.Region[first+i]), max(a.lastRegion, cells.Region[first+i])
		}
	}
	if inside == 0 {
		return area{}
	}
	a.centre, a.share, a.spread = geo.Vector{}.Plus(a.centre, 1/inside), inside/all, g.blur
	for i, weight := range shares {
		if weight > 0 {
			share, chord2 := float64(weight)/inside, positions[i].Chord2(&a.centre)
			shares[i], a.spread, a.reach = max(float32(share), 1e-30), a.spread+float64(share*chord2), max(a.reach, chord2)
		}
	}
	a.reach = math.Sqrt(a.reach)
	return a
}

func (g *geometry) eachTilePair(visit func(i int, chord2 float64)) {
	for truth := range g.areas {
		for answer := range g.areas {
			if from, to := &g.areas[truth], &g.areas[answer]; from.share > 0 && to.share > 0 {
				visit(truth*len(g.areas)+answer, from.centre.Chord2(&to.centre)+float64(from.spread/2))
			}
		}
	}
}

// newContest scales each unit's prior by the share of it that is allowed.
func newContest(l *density.Level, shares []float64) contest {
	n := l.Units()
	c := contest{
		prior: slices.Repeat([]int32{excluded}, n), length: make([]byte, n), gain: make([]byte, n*n),
		group: l.Group, members: make([][]int32, l.Groups), byCountry: l.ByCountry,
	}
	c.barred = slices.Clone(c.prior)
	lengths := make([]float64, n)
	for u, share := range shares {
		if share == 0 {
			continue
		}
		nats := kernels.Dot(l.Prior[:], l.Traits[u][:]) + kernels.Log(share)
		c.prior[u], c.barred[u] = int32(min(max(nats, -500), 500)*scorePerNat), 0
		lengths[u] = density.LengthScale * kernels.Dot(l.Length[:], l.Traits[u][:])
		if l.Group != nil {
			c.members[l.Group[u]] = append(c.members[l.Group[u]], int32(u))
		}
	}
	least := slices.Min(lengths)
	step := max(slices.Max(lengths)-least, 1e-9) / 255
	for u, length := range lengths {
		c.length[u] = byte((length-least)/step + 0.5)
	}
	c.lengthStep = step * scorePerNat
	return c
}

// viewOf makes a view at first use. Workers that race make equal ones.
func (g *geometry) viewOf(tile int) *tileView {
	v := g.views[tile].Load()
	if v == nil {
		v = g.newView(tile)
		g.views[tile].Store(v)
	}
	return v
}

func (g *geometry) newView(tile int) *tileView {
	level, first := g.Cells(tile), tile*g.Shape.TileCells
	allowed, positions := make([]float64, level.Units()), g.Positions[first:][:level.Units()]
	for cell := range allowed {
		allowed[cell] = float64(kernels.One(g.cellShares[first+cell] > 0))
	}
	v := &tileView{
		contest: newContest(level, allowed), tile: tile, positions: positions, logWords: g.Tiles.LogWords(tile),
		relations: make([]atomic.Pointer[[]relation], len(positions)), nearTiles: make([]atomic.Pointer[[]int32], len(positions)),
	}
	for answer := range positions {
		for truth := range positions[:answer+1] {
			gain := g.gain[stepOf(positions[truth].Chord2(&positions[answer])+g.blur)]
			v.gain[truth*len(positions)+answer], v.gain[answer*len(positions)+truth] = gain, gain
		}
	}
	return v
}
