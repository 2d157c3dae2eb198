package places

import (
	"cmp"
	"slices"

	"geokde/engine/geo"
)

// Box is an area between two meridians and two parallels, in degrees.
// It crosses the date line when West is greater than East.
type Box struct {
	West, South, East, North float64
}

// Width is the degrees of longitude from West eastwards to East.
func (b Box) Width() float64 {
	if b.West > b.East {
		return b.East - b.West + 360
	}
	return b.East - b.West
}

// Contains reports whether p is in the box or on its edge.
func (b Box) Contains(p geo.Point) bool {
	if !p.Valid() || p.Lat < b.South || p.Lat > b.North {
		return false
	}
	return b.spans(p.Lon) || (p.Lon == 180 || p.Lon == -180) && b.spans(-p.Lon)
}

func (b Box) spans(lon float64) bool {
	if b.West > b.East {
		return lon >= b.West || lon <= b.East
	}
	return lon >= b.West && lon <= b.East
}

// Enclose returns the narrowest box around some boxes. There must be at least one.
func Enclose(boxes []Box) Box {
	all := Box{-180, 90, 180, -90}
	var spans [][2]float64
	for _, b := range boxes {
		all.South, all.North = min(all.South, b.South), max(all.North, b.North)
		if b.West > b.East {
			spans = append(spans, [2]float64{b.West, 180}, [2]float64{-180, b.East})
		} else {
			spans = append(spans, [2]float64{b.West, b.East})
		}
	}
	slices.SortFunc(spans, func(a, b [2]float64) int { return cmp.Compare(a[0], b[0]) })
	reached, widestGap := spans[0][1], 0.0
	for _, s := range spans {
		if gap := s[0] - reached; gap > widestGap {
			all.West, all.East, widestGap = s[0], reached, gap
		}
		reached = max(reached, s[1])
	}
	if spans[0][0]+360-reached >= widestGap {
		all.West, all.East = spans[0][0], reached
	}
	return all
}
