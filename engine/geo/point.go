// Package geo has points on the globe, distances between them, and grids.
package geo

import "math"

// EarthRadiusKm is the radius that the paper's program uses.
const EarthRadiusKm = 6372.795

// Point is a position in degrees.
type Point struct {
	Lat float64 `json:"lat"`
	Lon float64 `json:"lon"`
}

// Valid reports whether p is on the globe. NaN is not.
func (p Point) Valid() bool {
	return math.Abs(p.Lat) <= 90 && math.Abs(p.Lon) <= 180
}

// Km is the great-circle distance between two points.
func Km(a, b Point) float64 {
	const radians = math.Pi / 180
	lat := math.Sin((b.Lat - a.Lat) * radians / 2)
	lon := math.Sin((b.Lon - a.Lon) * radians / 2)
	h := float64(lat*lat) + float64(math.Cos(a.Lat*radians)*math.Cos(b.Lat*radians)*lon*lon)
	return 2 * EarthRadiusKm * math.Asin(min(1, math.Sqrt(h)))
}
