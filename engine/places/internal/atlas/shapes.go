package atlas

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"geokde/engine/geo"
)

// PackShapes encodes shapes by name, rounded to so many units a degree. All is signed varints, compressed: the units,
// and for each shape its name, then counts of polygons, rings and points, and each point's step from the one before.
// It leaves out what rounds to nothing, and turns outer rings anticlockwise.
func PackShapes(shapes map[string]orb.MultiPolygon, units int) []byte {
	var b []byte
	put := func(v int) { b = binary.AppendVarint(b, int64(v)) }
	put(units)
	var last orb.Point
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		shape := rounded(shapes[name], units)
		if len(shape) == 0 {
			continue
		}
		put(len(name))
		b = append(b, name...)
		put(len(shape))
		for _, polygon := range shape {
			put(len(polygon))
			for _, ring := range polygon {
				put(len(ring) - 1)
				for _, p := range ring[:len(ring)-1] {
					put(int(p[0] - last[0]))
					put(int(p[1] - last[1]))
					last = p
				}
			}
		}
	}
	return Pack(b)
}

// rounded returns a shape in whole units.
func rounded(shape orb.MultiPolygon, units int) (kept orb.MultiPolygon) {
	for _, polygon := range shape {
		var rings orb.Polygon
		for i, ring := range polygon {
			ring = ring.Clone()
			for j, p := range ring {
				ring[j] = orb.Point{math.Round(p[0] * float64(units)), math.Round(p[1] * float64(units))}
			}
			if ring = slices.Compact(ring); len(ring) < 4 || ring.Orientation() == 0 || i > 0 && len(rings) == 0 {
				continue
			}
			if (ring.Orientation() == orb.CCW) != (i == 0) {
				ring.Reverse()
			}
			rings = append(rings, ring)
		}
		if len(rings) > 0 {
			kept = append(kept, rings)
		}
	}
	return kept
}

// Shapes decodes what PackShapes wrote.
func Shapes(packed string) map[string]orb.MultiPolygon {
	b := []byte(Unpack(packed))
	next := func() int {
		v, n := binary.Varint(b)
		b = b[n:]
		return int(v)
	}
	shapes, units := map[string]orb.MultiPolygon{}, float64(next())
	var lon, lat int
	for len(b) > 0 {
		n := next()
		name := string(b[:n])
		b = b[n:]
		shape := make(orb.MultiPolygon, next())
		for i := range shape {
			shape[i] = make(orb.Polygon, next())
			for j := range shape[i] {
				ring := make(orb.Ring, next()+1)
				for k := range len(ring) - 1 {
					lon += next()
					lat += next()
					ring[k] = orb.Point{float64(lon) / units, float64(lat) / units}
				}
				ring[len(ring)-1] = ring[0]
				shape[i][j] = ring
			}
		}
		shapes[name] = shape
	}
	return shapes
}

// PointOf converts from orb's order of longitude, latitude.
func PointOf(p orb.Point) geo.Point { return geo.Point{Lat: p.Lat(), Lon: p.Lon()} }
