package adaptive

import (
	"math"
	"sync/atomic"

	"geokde/engine/geo"
	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/method"
	"geokde/engine/internal/query"
	"geokde/kernels"
)

// Linked people live within three kernels of each other, whose widths are in units of NearKm, or elsewhere in the country.
var (
	relayWidths = [...]float64{0.1, 0.35, 2}
	relayShares = [...]float64{0.5, 0.2, 0.3, 1}
)

// leastMass is added to a kernel's mass under the prior, so that a nearly empty place has no huge lift.
const leastMass = 1e-4

// The odds of a share are rounded to a power of two, so that rows can be kept.
const oddsSteps, leastOdds = 8, 1.0 / 32

// relay measures evidence against the prior as fitted to the input: where all are in one country, a friend there says nothing.
type relay struct {
	*geometry
	prior []float64 // per tile
	slots []atomic.Pointer[relaySlot]
}

type relaySlot struct {
	near float64 // the prior's share within NearKm
	rows [oddsSteps]atomic.Pointer[[]byte]
}

// NewRelay is for a calibrated model. Call it within the model's Use.
func (s *Search) NewRelay() method.Relay {
	r := &relay{geometry: s.all.geometry, prior: make([]float64, s.Shape.Tiles), slots: make([]atomic.Pointer[relaySlot], s.Shape.Slots())}
	total := 0.0
	for slot, share := range r.cellShares {
		if tile := slot / s.Shape.TileCells; share > 0 {
			r.prior[tile] += float64(s.model.Cells.Documents[slot]) + s.Levels.PriorCount
		}
	}
	for tile := range r.prior {
		if len(s.adjustment.Prior) > 0 {
			r.prior[tile] = float64(r.prior[tile] * kernels.Exp(s.adjustment.Prior[tile]))
		}
		total += r.prior[tile]
	}
	for tile := range r.prior {
		r.prior[tile] /= total
	}
	return r
}

// slot is made at first use. Workers that race make equal ones.
func (r *relay) slot(slot int) *relaySlot {
	s := r.slots[slot].Load()
	if s == nil {
		s = &relaySlot{}
		for tile, relation := range r.relationsOf(r.viewOf(slot/r.Shape.TileCells), slot%r.Shape.TileCells)[:len(r.prior)] {
			s.near += float64(r.prior[tile]*float64(relation.near)) / wholeShare
		}
		r.slots[slot].Store(s)
	}
	return s
}

func (r *relay) Surprise(a *method.Answer) float64 {
	return max(0, r.beyondChance(a.Slot, a.Confidence))
}

func (r *relay) Agreement(slot, other int) float64 {
	return r.beyondChance(slot, float64(kernels.One(r.Positions[slot].Chord2(&r.Positions[other]) <= r.NearKm*r.NearKm)))
}

func (r *relay) beyondChance(slot int, near float64) float64 {
	chance := min(r.slot(slot).near, 0.99)
	return (near - chance) / (1 - chance)
}

func (r *relay) Weight(times float64) int16 {
	return int16(float64(times*kernels.ScoreBit/density.StepsPerBit) + 0.5)
}

func (r *relay) Row(slot int, share float64) []byte {
	odds := share / (1 - share) * (math.Sqrt2 / leastOdds)
	if odds < 1 {
		return nil
	}
	step := min(int(math.Float64bits(odds)>>52)-1023, oddsSteps-1)
	kept := &r.slot(slot).rows[step]
	row := kept.Load()
	if row == nil {
		row = new(r.newRow(slot, leastOdds*float64(int(1)<<step)))
		kept.Store(row)
	}
	return *row
}

// kernelValues has a number for each kernel.
type kernelValues = [len(relayShares)]float64

// newRow is log(1 + odds·lift), where lift is the kernels' mixture, each over its mass under the prior.
func (r *relay) newRow(slot int, odds float64) []byte {
	means, cells, blocks := r.kernelsAround(slot)
	var mass, scale kernelValues
	for tile := range means {
		kernels.AddScaled64(mass[:], means[tile][:], r.prior[tile])
	}
	for k := range scale {
		scale[k] = odds * relayShares[k] / (mass[k] + leastMass)
	}
	quantize := func(dst []byte, units []kernelValues) {
		values := make([]float32, len(dst))
		for u := range units {
			values[u] = float32(kernels.Dot(scale[:], units[u][:]))
		}
		kernels.Log2p1(values, values, 1)
		for u, value := range values {
			dst[u] = byte(min(float32(value*density.StepsPerBit)+0.5, 255))
		}
	}
	row := r.Shape.NewRow(nil)
	quantize(row.Summary(), means)
	for i, tile := range blocks {
		quantize(row.AddBlock(tile), cells[i])
	}
	return row.Finish()
}

// kernelsAround gives each tile's mean of the kernels about a slot, and their values at the cells of the tiles that lie close.
func (r *relay) kernelsAround(slot int) (means []kernelValues, cells [][]kernelValues, blocks []int) {
	from, own := &r.Positions[slot], slot/r.Shape.TileCells
	var variances [len(relayWidths)]float64
	for k, width := range relayWidths {
		variances[k] = float64(width*r.NearKm*width*r.NearKm) + r.blur
	}
	means = make([]kernelValues, len(r.areas))
	for tile := range r.areas {
		a, mean := &r.areas[tile], &means[tile]
		if a.share == 0 {
			continue
		}
		inCountry := float64(kernels.One(r.tiles.group == nil || r.tiles.group[tile] == r.tiles.group[own]))
		chord2 := a.centre.Chord2(from)
		if tile != own && math.Sqrt(chord2)-a.reach > r.NearKm {
			wide := variances[2] + float64(a.spread/2)
			*mean = kernelValues{2: bell(chord2, wide) * variances[2] / wide, 3: inCountry}
			continue
		}
		first := tile * r.Shape.TileCells
		values := make([]kernelValues, len(r.viewOf(tile).positions))
		for cell := range values {
			if share := r.cellShares[first+cell]; share > 0 {
				chord2 := r.Positions[first+cell].Chord2(from)
				values[cell] = kernelValues{bell(chord2, variances[0]), bell(chord2, variances[1]), bell(chord2, variances[2]), inCountry}
				kernels.AddScaled64(mean[:], values[cell][:], float64(share))
			}
		}
		cells, blocks = append(cells, values), append(blocks, tile)
	}
	return means, cells, blocks
}

func bell(chord2, variance float64) float64 { return density.Gauss(chord2, math.Sqrt(variance)) }

func (r *relay) SlotNear(p geo.Point) (nearest int, found bool) {
	position, least := p.Vector(), r.NearKm*r.NearKm
	for tile := range r.areas {
		if a := &r.areas[tile]; a.share == 0 || math.Sqrt(a.centre.Chord2(&position))-a.reach > r.NearKm {
			continue
		}
		for slot := tile * r.Shape.TileCells; slot < (tile+1)*r.Shape.TileCells; slot++ {
			if chord2 := r.Positions[slot].Chord2(&position); r.cellShares[slot] > 0 && chord2 < least {
				nearest, found, least = slot, true, chord2
			}
		}
	}
	return nearest, found
}

func addHeard(sum *kernels.Rows, q *query.Query) {
	for _, heard := range q.Heard {
		sum.Add(heard.Row, int32(heard.Weight))
	}
}
