package density

import (
	"slices"
	"sync"
	"sync/atomic"

	"geokde/engine/geo"
	"geokde/engine/internal/method"
	"geokde/engine/internal/named"
	"geokde/engine/internal/token"
	"geokde/kernels"
)

// Background is the density that a word's own is measured against. Texts and profiles need not come from the same documents.
type Background int

const (
	ofWords Background = iota
	ofProfiles
	ofDocuments // for the names of places
	backgrounds
)

func backgroundOf(class token.Class) Background {
	switch field := class.Field(); {
	case field >= token.Name:
		return ofDocuments
	case field == token.Text:
		return ofWords
	}
	return ofProfiles
}

// unit is a cell or a tile.
type unit struct {
	live            bool
	region, country int32 // the country is 0 where cells ignore borders, and negative for several
	position        geo.Vector
	documents       float64
	mass            [backgrounds]float64
}

const severalCountries = -1

func merge(members []unit) (whole unit) {
	for i := range members {
		u := &members[i]
		if !u.live {
			continue
		}
		if !whole.live {
			whole.country = u.country
		} else if whole.country != u.country {
			whole.country = severalCountries
		}
		whole.live, whole.position = true, whole.position.Plus(u.position, u.mass[ofDocuments])
		whole.documents += u.documents
		for d := range u.mass {
			whole.mass[d] += u.mass[d]
		}
	}
	whole.position = geo.Vector{}.Plus(whole.position, 1/max(whole.mass[ofDocuments], 1e-9))
	return whole
}

// Level is a set of units that compete: the tiles, or one tile's cells.
type Level struct {
	*Weights
	Live   []int32      // the units that can be an answer; never empty, so that there is always a first
	Traits []UnitVector // per unit

	// Group numbers, from 0, each unit's country; or its region, where all are of one country. It is nil without borders.
	Group     []int32
	Groups    int
	ByCountry bool

	units          []unit
	stopsAtBorders bool
	livePositions  []geo.Vector
	dead           []int32   // the others
	affinity       []float32 // for the tiles
	total          unit
	floor          [backgrounds]float64 // added to every mass, so that a nearly empty unit has no huge lift

	scales func() [backgrounds][]float32
	// Per unit: the kernel from there to every unit, at each bandwidth but the first, which is 0.
	stencils []atomic.Pointer[[]float32]
}

func (p *Parameters) newLevel(units []unit, w *Weights, whole *unit) *Level {
	const floorDocuments, namesFloor = 4, 1e-4
	l := &Level{Weights: w, units: units, total: merge(units), stencils: make([]atomic.Pointer[[]float32], len(units))}
	for d := range backgrounds {
		l.floor[d] = max(1, floorDocuments*whole.mass[d]/max(1, whole.documents))
	}
	l.floor[ofDocuments], l.scales = namesFloor, sync.OnceValue(l.newScales)
	for i := range units {
		if units[i].live || i == len(units)-1 && len(l.Live) == 0 {
			l.Live, l.livePositions = append(l.Live, int32(i)), append(l.livePositions, units[i].position)
		} else {
			l.dead = append(l.dead, int32(i))
		}
	}
	if l.total.country != 0 {
		l.numberGroups(w == &p.Tile)
	}
	l.describeUnits(p.PriorCount)
	l.weighByPrior()
	return l
}

func (l *Level) numberGroups(ofTiles bool) {
	l.ByCountry, l.Group = ofTiles || l.total.country < 0, make([]int32, len(l.units))
	l.stopsAtBorders = l.ByCountry && !ofTiles
	numbers := map[int32]int32{}
	for _, u := range l.Live {
		key := l.units[u].region
		if l.ByCountry {
			key = l.units[u].country
		}
		if _, known := numbers[key]; !known {
			numbers[key] = int32(len(numbers))
		}
		l.Group[u] = numbers[key]
	}
	l.Groups = len(numbers)
}

// Units is how many there are, live or not.
func (l *Level) Units() int { return len(l.units) }

// Width is the length of a word's lifts.
func (l *Level) Width() int { return len(l.BandwidthsKm) * len(l.units) }

// Gauss is the kernel: (1 − x/16)^16 for e^−x, which is cheap, and ends at 5.7 bandwidths.
func Gauss(chord2, km float64) float64 {
	if !(chord2 < 32*km*km) {
		return 0
	}
	k := 1 - chord2/(32*km*km)
	k *= k
	k *= k
	k *= k
	return float64(k * k)
}

// acrossBorder is what is left of a kernel between the cells of two countries.
const acrossBorder = 0.1

// Kernel fills column with the kernel from one unit to every live one. A bandwidth of 0 keeps a sighting in its own unit.
func (l *Level) Kernel(column []float64, from int32, km float64) {
	column = column[:len(l.Live)]
	switch {
	case km > 0:
		at := &l.units[from].position
		for i := range column {
			column[i] = Gauss(at.Chord2(&l.livePositions[i]), km)
		}
		for i := 0; l.stopsAtBorders && i < len(column); i++ {
			if l.Group[from] != l.Group[l.Live[i]] {
				column[i] *= acrossBorder
			}
		}
	case km == ByAffinity && l.affinity != nil:
		for i, to := range l.Live {
			column[i] = float64(l.affinity[int(from)*len(l.units)+int(to)])
		}
	case km == ByBorder && l.Group != nil:
		for i, to := range l.Live {
			column[i] = float64(kernels.One(l.Group[from] == l.Group[to]))
		}
	default:
		for i, to := range l.Live {
			column[i] = float64(kernels.One(from == to))
		}
	}
}

// leastKernel is the value below which the kernel counts as 0: subnormal products are slow.
const leastKernel = 1e-6

// newScales is, for each background, bandwidth and unit, the total mass over the smoothed mass there.
func (l *Level) newScales() (scales [backgrounds][]float32) {
	n, column, smoothed := len(l.units), make([]float64, len(l.Live)), make([][backgrounds]float64, l.Width())
	for _, from := range l.Live {
		mass := l.units[from].mass
		for s, km := range l.BandwidthsKm {
			if km == 0 {
				kernels.AddScaled64(smoothed[s*n+int(from)][:], mass[:], 1)
				continue
			}
			l.Kernel(column, from, km)
			for i, k := range column {
				if k > leastKernel {
					sums := &smoothed[s*n+int(l.Live[i])]
					sums[0], sums[1], sums[2] = sums[0]+float64(k*mass[0]), sums[1]+float64(k*mass[1]), sums[2]+float64(k*mass[2])
				}
			}
		}
	}
	for d := range backgrounds {
		scales[d] = make([]float32, len(smoothed))
		for i := range smoothed {
			scales[d][i] = float32((l.total.mass[d] + l.floor[d]) / (smoothed[i][d] + l.floor[d]))
		}
	}
	return scales
}

// newStencil is made at first use. Goroutines that race make equal ones.
func (l *Level) newStencil(from int32) *[]float32 {
	var room [2 * MostTileCells]float64
	n := len(l.units)
	stencil, column := make([]float32, l.Width()-n), slices.Grow(room[:0], len(l.Live))[:len(l.Live)]
	for s, km := range l.BandwidthsKm[1:] {
		l.Kernel(column, from, km)
		for i, k := range column {
			if k > leastKernel {
				stencil[s*n+int(l.Live[i])] = float32(k)
			}
		}
	}
	l.stencils[from].Store(&stencil)
	return &stencil
}

// Lifts fills dst with a word's lift in every unit, one bandwidth after another.
func (l *Level) Lifts(dst []float32, d Background, sightings []Sighting) []float32 {
	dst = dst[:l.Width()]
	clear(dst)
	for _, s := range sightings {
		if len(l.dead) > 0 && !l.units[s.Unit].live {
			continue
		}
		stencil := l.stencils[s.Unit].Load()
		if stencil == nil {
			stencil = l.newStencil(s.Unit)
		}
		dst[s.Unit] += s.Share
		kernels.AddScaled(dst[len(l.units):], *stencil, s.Share)
	}
	kernels.Multiply(dst, l.scales()[d])
	return dst
}

// Factors are a word's λ for each bandwidth, followed by its a.
type Factors [MostBandwidths + 1]float32

// Mix sets dst to Σ λ·lift.
func (l *Level) Mix(dst, lifts []float32, traits *WordVector) (factors Factors) {
	var logs [len(factors)]float64
	for t, trait := range traits {
		if trait != 0 { // most are other classes'
			for s := range l.Word {
				logs[s] += float64(l.Word[s][t] * trait)
			}
		}
	}
	clear(dst)
	for s := range l.Word {
		if factors[s] = float32(boundedExp(logs[s])); s < len(l.BandwidthsKm) {
			kernels.AddScaled(dst, lifts[s*len(dst):][:len(dst)], factors[s])
		}
	}
	return factors
}

// UnitVector has a number for each trait of a unit. They are logarithms, less their mean on the level.
type UnitVector [len(unitTraits)]float64

var unitTraits = [...]string{"documents", "documents_around", "words", "words_squared"}

// MarshalJSON names the traits.
func (v UnitVector) MarshalJSON() ([]byte, error) { return named.Marshal(unitTraits[:], v[:]) }

// UnmarshalJSON takes an absent trait for zero.
func (v *UnitVector) UnmarshalJSON(b []byte) error { return named.Unmarshal(b, unitTraits[:], v[:]) }

func (l *Level) describeUnits(priorCount float64) {
	var mean UnitVector
	column, documents := make([]float64, len(l.Live)), make([]float64, len(l.Live))
	for i, u := range l.Live {
		documents[i] = l.units[u].documents
	}
	l.Traits = make([]UnitVector, len(l.units))
	for _, i := range l.Live {
		u := &l.units[i]
		l.Kernel(column, i, l.BandwidthsKm[1])
		l.Traits[i] = UnitVector{
			kernels.Log(u.documents + priorCount), kernels.Log(kernels.Dot(column, documents) + 1), kernels.Log(u.mass[ofWords] + l.floor[ofWords]),
		}
		kernels.AddScaled64(mean[:], l.Traits[i][:], 1/float64(len(l.Live)))
	}
	for _, i := range l.Live {
		t := &l.Traits[i]
		kernels.AddScaled64(t[:], mean[:], -1)
		t[3] = t[2] * t[2] / 4
	}
}

// weighByPrior makes the fitted prior the background of names. A name's lift then undoes the prior exactly,
// so that a clear profile is as sure in a country with few training posts as in one with many.
func (l *Level) weighByPrior() {
	scores := make([]float64, len(l.Live))
	for i, u := range l.Live {
		scores[i] = kernels.Dot(l.Prior[:], l.Traits[u][:])
	}
	for i, share := range method.Softmax(scores) {
		l.units[l.Live[i]].mass[ofDocuments] = share * l.total.mass[ofDocuments]
	}
}

// LogWords is the logarithm of how many words a unit was trained on.
func (l *Level) LogWords(u int) float64 { return kernels.Log(l.units[u].mass[ofWords] + 1) }
