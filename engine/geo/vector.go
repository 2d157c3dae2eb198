package geo

import (
	"cmp"
	"math"
	"slices"

	"geokde/kernels"
)

// Vector is a position in space, in kilometres from the Earth's centre.
// Its arithmetic gives the same bits on every CPU.
type Vector [3]float64

// Vector is the point's position in space.
func (p Point) Vector() Vector {
	sinLat, cosLat := kernels.SinCos(p.Lat)
	sinLon, cosLon := kernels.SinCos(p.Lon)
	ring := cosLat * EarthRadiusKm
	return Vector{ring * cosLon, ring * sinLon, sinLat * EarthRadiusKm}
}

// Plus is v + weight·w.
func (v Vector) Plus(w Vector, weight float64) Vector {
	return Vector{v[0] + float64(weight*w[0]), v[1] + float64(weight*w[1]), v[2] + float64(weight*w[2])}
}

// Chord2 is the square of the straight distance to w.
func (v *Vector) Chord2(w *Vector) float64 {
	x, y, z := v[0]-w[0], v[1]-w[1], v[2]-w[2]
	return float64(x*x) + float64(y*y) + float64(z*z)
}

// ArcKm is the distance over the surface that a squared chord spans, within 0.1%
// up to 3000 km, and within 5% beyond.
func ArcKm(chord2 float64) float64 {
	s := min(1, chord2/(4*EarthRadiusKm*EarthRadiusKm))
	s2 := float64(s * s)
	return float64(math.Sqrt(chord2) * (1 + float64(s*0.17) + float64(s2*0.13) + float64(s2*s2*s2*0.21)))
}

// Medoid is the position in points of the one nearest to the rest: an author's
// home. It compares with a bounded sample, and ignores the order of the points.
func Medoid(points []Point) int {
	const sampleSize = 64
	if len(points) == 1 {
		return 0
	}
	sorted := slices.SortedFunc(slices.Values(points), func(a, b Point) int { return cmp.Or(cmp.Compare(a.Lat, b.Lat), cmp.Compare(a.Lon, b.Lon)) })
	sample := make([]Vector, min(len(points), sampleSize))
	for i := range sample {
		sample[i] = sorted[i*len(points)/len(sample)].Vector()
	}
	best, least := 0, math.Inf(1)
	for i := range sample {
		sum := 0.0
		for j := range sample {
			sum += math.Sqrt(sample[i].Chord2(&sample[j]))
		}
		if sum < least {
			best, least = i, sum
		}
	}
	return slices.Index(points, sorted[best*len(points)/len(sample)])
}
