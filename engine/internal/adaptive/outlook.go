package adaptive

import (
	"encoding/binary"
	"math"

	"geokde/engine/internal/token"
	"geokde/format"
	"geokde/kernels"
)

// outlook is the posterior as seen from the answer: what calibration works from.
type outlook struct {
	*weighing
	slot  int
	near  float64      // the mass within NearKm
	rings [rings]int32 // the mass of the likely units, by distance
	total int32
}

func (o *outlook) take(f *flight, shape format.Shape) {
	*o = outlook{weighing: &f.weighing, slot: f.tile*shape.TileCells + f.cell, total: f.tiles.total}
	near := o.add(f.tiles.likely, f.bearing, f.tile, 1<<16) + o.add(f.cells.likely, f.bearing[bearingBytes*shape.Tiles:], -1, f.cellScale(f))
	o.near = float64(near) / (wholeShare * float64(o.total))
}

// cellScale turns the masses of a tile's cells into parts of the tile's mass, in 16-bit fixed point.
// The likely cells take all of it: the rest lie no farther off.
func (o *opening) cellScale(f *flight) int32 {
	likely := int32(0)
	for _, cell := range o.cells.likely {
		likely += cell.Weight
	}
	return f.tiles.masses[o.tile] << 16 / likely
}

// add puts units other than skip in their rings, and returns their mass times their near share.
func (o *outlook) add(units []kernels.Pick, bearings []byte, skip int, scale int32) (near int64) {
	for _, unit := range units {
		bearing, mass := binary.LittleEndian.Uint16(bearings[bearingBytes*unit.Index:]), unit.Weight*scale>>16
		if int(unit.Index) == skip {
			mass = 0
		}
		o.rings[bearing%rings] += mass
		near += int64(mass) * int64(bearing>>8)
	}
	return near
}

// The numbers that calibration weighs. The hinges follow them.
const (
	_ = iota // always 1
	nearOdds
	firstReach // log distances that hold growing shares of the posterior
	_
	reach90
	_
	unlisted // the share of the posterior in units that are not likely
	nearListed
	textLength
	postCount
	hasLanguage
	firstHinge
	knots         = 4
	outlookTraits = firstHinge + knots
)

var reachShares = [...]float64{0.5, 0.8, 0.9, 0.96}

// logKmPerRing turns rings into the logarithm of kilometres.
const logKmPerRing, firstLogKm = math.Ln2 / 2, -2 * math.Ln2

func (o *outlook) traits(t *[outlookTraits]float64) {
	const doubt = 0.002
	t[0], t[nearOdds] = 1, kernels.Log((o.near+doubt)/(1-o.near+doubt))
	ring, within := 0, int32(0)
	for i, share := range reachShares {
		wanted := int32(share * float64(o.total))
		for ; ring < rings && within+o.rings[ring] <= wanted; ring++ {
			within += o.rings[ring]
		}
		reach := float64(ring)
		if ring < rings {
			reach += float64(wanted-within) / float64(o.rings[ring])
		}
		t[firstReach+i] = firstLogKm + float64(reach*logKmPerRing)
	}
	for ; ring < rings; ring++ {
		within += o.rings[ring]
	}
	t[unlisted] = 1 - float64(within)/float64(o.total)
	t[nearListed] = o.near / (1.001 - t[unlisted])
	t[textLength], t[postCount] = o.logTerms-2, o.logPosts
	t[hasLanguage] = float64(min(1, o.terms[token.Language]))
}

// The kinds of query that are calibrated apart.
const (
	withLocation = 1 << iota
	pooled
	kinds
)

func (o *outlook) kind() (kind int) {
	if o.terms[token.Location] > 0 {
		kind |= withLocation
	}
	if o.posts > 1 {
		kind |= pooled
	}
	return kind
}
