package adaptive

import (
	"math"

	"geokde/engine/internal/token"
	"geokde/format"
	"geokde/kernels"
)

// outlook is the posterior as seen from the answer: what calibration works from.
type outlook struct {
	slot   int
	near   float64 // the mass within NearKm
	rings  [rings]int32
	total  int32
	makeup *makeup
}

func (o *outlook) take(f *flight, opened *opening, cell int, shape format.Shape) {
	*o = outlook{slot: opened.tile*shape.TileCells + cell, total: f.total, makeup: &f.makeup}
	bearings, near := opened.bearing[cell], int64(0)
	for _, sources := range [...][]source{f.likely, opened.likely} {
		for _, s := range sources {
			if int(s.index) != opened.tile {
				b := bearings[s.index]
				o.rings[b.ring%rings] += s.mass
				near += int64(s.mass) * int64(b.near)
			}
		}
	}
	o.near = float64(near) / (wholeShare * float64(f.total))
}

// The numbers that calibration weighs. The hinges follow them.
const (
	_ = iota // always 1
	nearOdds
	firstReach // log distances that hold growing shares of the posterior
	_
	reach90
	_
	textLength
	postCount
	hasLanguage
	firstHinge
	knots         = 4
	outlookTraits = firstHinge + knots
)

var reachShares = [...]float64{0.5, 0.8, 0.9, 0.96}

// logKmPerRing turns rings into the logarithm of kilometres.
const logKmPerRing, firstLogKm = math.Ln2 / 4, -2 * math.Ln2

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
	t[textLength], t[postCount] = logCount(o.makeup.terms[token.Text])-2, logCount(o.makeup.posts)
	t[hasLanguage] = float64(min(1, o.makeup.terms[token.Language]))
}

// The kinds of query that are calibrated apart.
const (
	withLocation = 1 << iota
	pooled
	kinds
)

func (o *outlook) kind() (kind int) {
	if o.makeup.terms[token.Location] > 0 {
		kind |= withLocation
	}
	if o.makeup.posts > 1 {
		kind |= pooled
	}
	return kind
}
