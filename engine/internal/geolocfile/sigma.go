package geolocfile

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"geokde/engine/geo"
)

const (
	// geoloc's window ends where the density falls below this, which leaves none from mostSigma on.
	cutoff                = 0.001
	leastSigma, mostSigma = 0.01, 12.62
	// No σ takes the window further than this many degrees, before rounding up to whole cells.
	widestReach = 11

	probeCount = 15
	// The file's numbers have six digits, and sums of float32 a little fewer.
	noise = 2e-5
	// With a small σ, the rounding of a point's coordinates alone moves its mass by about this share.
	worstFit = 0.02
)

// Sigma finds the σ that the model was trained with, or 0 for plain counts: the one under which
// the occurrences give the word matrix. It fails if none does, or more than one.
func (f *File) Sigma() (sigma float64, ok bool) {
	probes := f.newProbes()
	if len(probes.cells) == 0 {
		return 0, false
	}
	if probes.fit(0).misfit < noise {
		return 0, true
	}
	fits := probes.valleys()
	best := slices.MinFunc(fits, byMisfit)
	asGood := func(other fit) bool { return other.misfit <= 2*best.misfit+noise }
	rival := func(other fit) bool { return asGood(other) && math.Abs(other.sigma/best.sigma-1) > 0.05 }
	if best.misfit > worstFit || slices.ContainsFunc(fits, rival) {
		return 0, false
	}
	// Someone typed it, so it is the shortest number that fits.
	for digits := 1; ; digits++ {
		if short := Round(best.sigma, digits); asGood(probes.fit(short)) {
			return short, true
		}
	}
}

// Round keeps that many significant digits.
func Round(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return rounded
}

// probes are a few cells of the word matrix, with the occurrences that may have reached each.
type probes struct {
	degrees float64
	cells   []probe
}

type probe struct {
	mass, inside float64 // as the file has it, and how many occurrences lie in the cell
	sources      []source
}

// source is the occurrences at about one distance.
type source struct {
	radius          int // of the smallest window that reaches the cell from there
	squared, weight float64
}

func (f *File) newProbes() probes {
	const leastMass = 1e-30 // below it, float32 loses digits
	var reached []uint32
	for cell, mass := range f.WordMass {
		if mass > leastMass {
			reached = append(reached, uint32(cell))
		}
	}
	slices.SortStableFunc(reached, func(a, b uint32) int { return cmp.Compare(f.WordMass[b], f.WordMass[a]) })
	weights := make([]float64, len(f.Sites))
	for _, o := range f.Occurrences {
		weights[o.Site()]++
	}
	// The faintest cells are far out on a Gaussian's tail, where rounded coordinates matter most.
	reached = reached[:max(len(reached)/2, min(len(reached), probeCount))]
	p, count := probes{degrees: f.Grid.Degrees()}, min(len(reached), probeCount)
	for i := range count {
		p.cells = append(p.cells, f.newProbe(reached[i*len(reached)/count], weights))
	}
	return p
}

func (f *File) newProbe(cell uint32, weights []float64) probe {
	p, middle := probe{mass: float64(f.WordMass[cell])}, f.Grid.Midpoint(cell)
	x, y := f.Grid.XY(middle)
	// Distances that agree in their first ten bits are merged, which bounds the work for any corpus.
	merged := map[uint64]source{}
	for site, point := range f.Sites {
		siteX, siteY := f.Grid.XY(point)
		radius := max(siteX-x, x-siteX+1, siteY-y, y-siteY+1)
		if siteX == x && siteY == y {
			p.inside += weights[site]
		}
		if float64(radius-1)*f.Grid.Degrees() < widestReach {
			squared := squaredDegrees(point, middle)
			key := uint64(radius)<<32 | uint64(math.Float32bits(float32(squared))>>13)
			s := merged[key]
			s.radius, s.weight = radius, s.weight+weights[site]
			s.squared += (squared - s.squared) * weights[site] / s.weight
			merged[key] = s
		}
	}
	for _, key := range slices.Sorted(maps.Keys(merged)) {
		p.sources = append(p.sources, merged[key])
	}
	return p
}

func squaredDegrees(a, b geo.Point) float64 {
	return float64((a.Lat-b.Lat)*(a.Lat-b.Lat)) + float64((a.Lon-b.Lon)*(a.Lon-b.Lon))
}

// massUnder is what geoloc would have written. Unlike this program's windows, its own neither wrap nor widen.
func (p *probe) massUnder(sigma, degrees float64) (mass float64) {
	if sigma == 0 {
		return p.inside
	}
	spread := 2 * sigma * sigma
	reach := math.Sqrt(spread * math.Log(1/(math.Pi*spread*cutoff)))
	for _, s := range p.sources {
		if !(float64(s.radius-1)*degrees <= reach) {
			break
		}
		mass += float64(s.weight * math.Exp(-s.squared/spread))
	}
	return mass / (math.Pi * spread)
}

type fit struct{ sigma, misfit float64 }

func byMisfit(a, b fit) int { return cmp.Compare(a.misfit, b.misfit) }

// fit takes the median error of the logarithms, since rounding moves a few points into another cell.
func (p probes) fit(sigma float64) fit {
	misfits := make([]float64, len(p.cells))
	for i, cell := range p.cells {
		misfits[i] = math.Abs(math.Log(cell.massUnder(sigma, p.degrees) / cell.mass))
	}
	slices.Sort(misfits)
	return fit{sigma, misfits[len(misfits)/2]}
}

func (p probes) sweep(from, to float64, steps int) []fit {
	fits := make([]fit, steps+1)
	for i := range fits {
		fits[i] = p.fit(from * math.Pow(to/from, float64(i)/float64(steps)))
	}
	return fits
}

// valleys are the best few local minima. The misfit jumps wherever the window grows, so it is swept, not descended.
func (p probes) valleys() (valleys []fit) {
	const steps, mostValleys, zoom, precision = 240, 5, 6, 1e-8
	coarse := p.sweep(leastSigma, mostSigma, steps)
	for i, here := range coarse {
		if here.misfit <= min(coarse[max(i-1, 0)].misfit, coarse[min(i+1, steps)].misfit) {
			valleys = append(valleys, here)
		}
	}
	slices.SortStableFunc(valleys, byMisfit)
	valleys = valleys[:min(len(valleys), mostValleys)]
	for i := range valleys {
		for step := math.Pow(mostSigma/leastSigma, 1.0/steps); step > 1+precision; step = math.Pow(step, 1.0/zoom) {
			around := valleys[i].sigma
			valleys[i] = slices.MinFunc(p.sweep(max(around/step, leastSigma), around*step, 2*zoom), byMisfit)
		}
	}
	return valleys
}
