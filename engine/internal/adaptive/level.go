package adaptive

import (
	"slices"
	"sync"

	"geokde/engine/geo"
	"geokde/engine/internal/token"
	"geokde/kernels"
)

// Text and profiles need not come from the same documents, so each is measured against its own density.
const (
	textDensity = iota
	profileDensity
	densities
)

func densityOf(class uint8) int {
	if token.Class(class&^GazetteerClass) >= token.LocationWord {
		return profileDensity
	}
	return textDensity
}

// unit is a cell or a tile.
type unit struct {
	live      bool
	position  geo.Vector
	documents float64
	density   [densities]float64
}

// weight is a unit's say in the position of a group. A cell may have words and yet no documents.
func (u *unit) weight() float64 { return u.documents + 0.2 }

func merge(members []unit) (whole unit) {
	total := 0.0
	for i := range members {
		if u := &members[i]; u.live {
			whole.live, whole.position, total = true, whole.position.Plus(u.position, u.weight()), total+u.weight()
			whole.documents += u.documents
			for d := range u.density {
				whole.density[d] += u.density[d]
			}
		}
	}
	whole.position = geo.Vector{}.Plus(whole.position, 1/max(total, 1e-9))
	return whole
}

// level is a set of units that compete: the tiles, or one tile's cells.
type level struct {
	*Weights
	units    []unit
	affinity []float32 // for the tiles
	live     []int32   // the units that can be an answer; never empty, so that there is always a first
	total    unit
	floor    [densities]float64 // added to every density, so that a nearly empty unit has no huge lift
	traits   [][unitTraits]float64
	// Per density, a row for each unit: what one sighting there adds to the lift of every unit, at each bandwidth.
	smoothers [densities]func() []float32
}

func newLevel(units []unit, w *Weights, whole *unit) *level {
	l := &level{Weights: w, units: units, total: merge(units), traits: make([][unitTraits]float64, len(units))}
	for d := range densities {
		l.floor[d] = max(1, 4*whole.density[d]/max(1, whole.documents))
		l.smoothers[d] = sync.OnceValue(func() []float32 { return l.newSmoother(d) })
	}
	for i := range units {
		if units[i].live || i == len(units)-1 && len(l.live) == 0 {
			l.live = append(l.live, int32(i))
		}
	}
	l.describeUnits()
	return l
}

// gauss is the kernel: (1 − x/16)^16 for e^−x, which is cheap, and ends at 5.7 bandwidths.
func gauss(chord2, km float64) float64 {
	if !(chord2 < 32*km*km) {
		return 0
	}
	k := 1 - chord2/(32*km*km)
	k *= k
	k *= k
	k *= k
	return float64(k * k)
}

// byAffinity stands among the bandwidths of the tiles for a kernel that follows
// shared vocabulary in place of distance: it stops at a language border, and crosses an ocean.
const byAffinity = -1

// closeness fills column with the kernel from one unit to every live one. A bandwidth of 0 keeps a sighting in its own unit.
func (l *level) closeness(column []float64, from int32, km float64) {
	for i, to := range l.live {
		switch {
		case km == byAffinity && l.affinity != nil:
			column[i] = float64(l.affinity[int(from)*len(l.units)+int(to)])
		case from == to:
			column[i] = 1
		default:
			column[i] = gauss(l.units[from].position.Chord2(&l.units[to].position), km)
		}
	}
}

func (l *level) width() int { return len(l.BandwidthsKm) * len(l.units) }

func (l *level) newSmoother(density int) []float32 {
	n := len(l.units)
	smoother, column := make([]float32, n*l.width()), make([]float64, len(l.live))
	smoothed, scales := make([]float64, l.width()), make([]float32, l.width())
	for _, from := range l.live {
		for s, km := range l.BandwidthsKm {
			l.closeness(column, from, km)
			row := smoother[int(from)*l.width()+s*n:]
			for i, to := range l.live {
				if column[i] > 1e-6 { // subnormal products are slow
					row[to] = float32(column[i])
					smoothed[s*n+int(to)] += float64(column[i] * l.units[from].density[density])
				}
			}
		}
	}
	for i := range scales {
		scales[i] = float32((l.total.density[density] + l.floor[density]) / (smoothed[i] + l.floor[density]))
	}
	for row := range slices.Chunk(smoother, len(scales)) {
		for i, scale := range scales {
			row[i] *= scale
		}
	}
	return smoother
}

// sighting is a word's share of its sightings on a level that fall in one unit.
type sighting struct {
	unit  int32
	share float32
}

// lifts fills dst with a word's lift in every unit, one bandwidth after another.
func (l *level) lifts(dst []float32, density int, sightings []sighting) []float32 {
	dst, smoother := dst[:l.width()], l.smoothers[density]()
	clear(dst)
	for _, s := range sightings {
		kernels.AddScaled(dst, smoother[int(s.unit)*len(dst):][:len(dst)], s.share)
	}
	return dst
}

// mix sets dst to Σ λ·lift, and returns the λ followed by the word's weight.
func (l *level) mix(dst, lifts []float32, traits *[wordTraits]float64) (factors [mostBandwidths + 1]float32) {
	clear(dst)
	for s := range l.Word {
		factors[s] = float32(boundedExp(kernels.Dot(l.Word[s][:], traits[:])))
		if s < len(l.BandwidthsKm) {
			kernels.AddScaled(dst, lifts[s*len(dst):][:len(dst)], factors[s])
		}
	}
	return factors
}

func boundedExp(x float64) float64 { return kernels.Exp(min(max(x, -25), 15)) }

// unitTraits is how many numbers describe a unit to the prior and to the term for length.
const unitTraits = 4

func (l *level) describeUnits() {
	var mean [unitTraits]float64
	column, documents := make([]float64, len(l.live)), make([]float64, len(l.live))
	for i, u := range l.live {
		documents[i] = l.units[u].documents
	}
	for _, i := range l.live {
		u := &l.units[i]
		l.closeness(column, i, l.BandwidthsKm[1])
		l.traits[i] = [unitTraits]float64{
			kernels.Log(u.weight()), kernels.Log(kernels.Dot(column, documents) + 1), kernels.Log(u.density[textDensity] + l.floor[textDensity]),
		}
		kernels.AddScaled64(mean[:], l.traits[i][:], 1/float64(len(l.live)))
	}
	for _, i := range l.live {
		t := &l.traits[i]
		kernels.AddScaled64(t[:], mean[:], -1)
		t[3] = t[2] * t[2] / 4
	}
}
