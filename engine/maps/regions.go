package maps

import (
	"maps"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"geokde/engine/places"
)

// regionBorders returns the borders within each country whose regions are large enough on the page to be told apart.
func (p projection) regionBorders() (lines [][]xy) {
	const widestView, leastSide = 130, 30 // degrees; units of the page, of a square as large as the median region
	if p.view.Width() > widestView {
		return nil
	}
	outlines, byCountry := places.RegionOutlines(), map[string][]orb.MultiPolygon{}
	for _, id := range slices.Sorted(maps.Keys(outlines)) {
		byCountry[id.Country()] = append(byCountry[id.Country()], outlines[id])
	}
	for _, country := range slices.Sorted(maps.Keys(byCountry)) {
		regions := byCountry[country]
		sizes := make([]float64, len(regions))
		for i, shape := range regions {
			sizes[i] = planar.Area(shape) * p.perLon * p.perLat
		}
		slices.Sort(sizes)
		if math.Sqrt(sizes[len(sizes)/2]) >= leastSide {
			lines = append(lines, p.traceLines(sharedEdges(regions))...)
		}
	}
	return lines
}

// sharedEdges returns, once each, the stretches along which two shapes meet.
// That leaves out coasts, which the outlines of countries draw in another degree of detail.
func sharedEdges(shapes []orb.MultiPolygon) (lines []orb.LineString) {
	seen := map[[2]orb.Point]bool{}
	for _, shape := range shapes {
		for _, ring := range slices.Concat(shape...) {
			start := 0 // of the stretch
			for end := range ring {
				if end+1 < len(ring) {
					if seen[[2]orb.Point{ring[end], ring[end+1]}] = true; seen[[2]orb.Point{ring[end+1], ring[end]}] {
						continue
					}
				}
				if end > start {
					lines = append(lines, orb.LineString(ring[start:end+1]))
				}
				start = end + 1
			}
		}
	}
	return lines
}

// traceLines places the lines that reach into the view.
func (p projection) traceLines(all []orb.LineString) (lines [][]xy) {
	for _, points := range all {
		for _, turn := range turns {
			line := make([]xy, len(points))
			for i, point := range points {
				line[i] = p.plane(point.Lon()+turn, point.Lat())
			}
			if boundsOf(line).overlaps(p.frame) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}
