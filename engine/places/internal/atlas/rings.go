package atlas

import (
	"encoding/binary"
	"math"

	"github.com/paulmach/orb"

	"geokde/engine/geo"
)

// unitsPerDegree is how finely outlines are kept.
const unitsPerDegree = 1000

// AppendRing appends the number of points, then each one's step in latitude and longitude from the one before,
// in units, all as signed varints.
func AppendRing(b []byte, ring orb.Ring) []byte {
	b = binary.AppendVarint(b, int64(len(ring)))
	var last [2]int64
	for _, p := range ring {
		at := [2]int64{int64(math.Round(p.Lat() * unitsPerDegree)), int64(math.Round(p.Lon() * unitsPerDegree))}
		b = binary.AppendVarint(binary.AppendVarint(b, at[0]-last[0]), at[1]-last[1])
		last = at
	}
	return b
}

// Rings decodes what AppendRing wrote.
func Rings(b []byte) []orb.Ring {
	next := func() int64 {
		v, n := binary.Varint(b)
		b = b[n:]
		return v
	}
	var rings []orb.Ring
	for len(b) > 0 {
		ring := make(orb.Ring, next())
		var lat, lon int64
		for i := range ring {
			lat += next()
			lon += next()
			ring[i] = orb.Point{float64(lon) / unitsPerDegree, float64(lat) / unitsPerDegree}
		}
		rings = append(rings, ring)
	}
	return rings
}

// PointOf converts from orb's order of longitude, latitude.
func PointOf(p orb.Point) geo.Point { return geo.Point{Lat: p.Lat(), Lon: p.Lon()} }
