package atlas

import (
	"cmp"
	"math"
	"slices"

	"geokde/engine/geo"
)

// The towns are an implicit k-d tree: the middle row of a span splits it, by latitude and longitude in turn.

// Arrange puts items in the order of the tree.
func Arrange[T any](items []T, point func(T) geo.Point) { arrange(items, point, 1) }

func arrange[T any](items []T, point func(T) geo.Point, axis int) {
	if len(items) < 2 {
		return
	}
	slices.SortStableFunc(items, func(a, b T) int {
		if axis == 0 {
			return cmp.Compare(point(a).Lat, point(b).Lat)
		}
		return cmp.Compare(point(a).Lon, point(b).Lon)
	})
	arrange(items[:len(items)/2], point, 1-axis)
	arrange(items[len(items)/2+1:], point, 1-axis)
}

// Nearest returns the row of the town nearest to a valid point, by great circle. Of equally near ones it takes the
// lowest GeoNames id. Every CPU gives the same answer.
func Nearest(towns *Table, p geo.Point) int {
	s := search{towns: towns, from: [2]int{Angle(p.Lat), Angle(p.Lon)}, least: math.Inf(1)}
	s.cos = cosine(s.from[0] - fineZero)
	s.visit(0, towns.Len(), 1, &box{{fineZero / 2, 3 * fineZero / 2}, {0, 2 * fineZero}})
	return s.best
}

// box is the lowest and highest angle on each axis.
type box [2][2]int

// search measures distance by its haversine.
type search struct {
	towns *Table
	from  [2]int
	cos   float64 // of from's latitude
	least float64
	best  int
}

func (s *search) visit(first, end, axis int, b *box) {
	if first == end {
		return
	}
	middle := (first + end) / 2
	split := s.towns.Int(middle, TownLat+axis)
	spans, side := [2][2]int{{first, middle}, {middle + 1, end}}, 0
	if s.from[axis] >= split {
		side = 1
	}
	whole := b[axis]
	b[axis][1-side] = split
	s.visit(spans[side][0], spans[side][1], 1-axis, b)
	b[axis] = whole
	b[axis][side] = split
	if s.reaches(b) {
		s.consider(middle)
		s.visit(spans[1-side][0], spans[1-side][1], 1-axis, b)
	}
	b[axis] = whole
}

func (s *search) consider(row int) {
	lat := s.towns.Int(row, TownLat)
	h := haversine(lat - s.from[0])
	if h > s.least {
		return
	}
	h += float64(s.cos * cosine(lat-fineZero) * haversine(apart(s.towns.Int(row, TownLon), s.from[1])))
	if h < s.least || h == s.least && s.towns.Int(row, TownGeonamesID) < s.towns.Int(s.best, TownGeonamesID) {
		s.least, s.best = h, row
	}
}

// reaches reports whether some point of b may be as near as the best so far.
func (s *search) reaches(b *box) bool {
	h := haversine(max(0, b[0][0]-s.from[0], s.from[0]-b[0][1]))
	if h > s.least || b[1][0] <= s.from[1] && s.from[1] <= b[1][1] {
		return h <= s.least
	}
	across := haversine(min(apart(b[1][0], s.from[1]), apart(b[1][1], s.from[1])))
	// A town further from the equator than this is too far by latitude alone, so its narrow degrees do not count.
	const unitsPerSine = fineZero // since asin x <= xπ/2
	poleward := float64(abs(s.from[0]-fineZero)) + float64(unitsPerSine*math.Sqrt(min(1, s.least))) + 1
	lat := min(int(poleward), max(fineZero-b[0][0], b[0][1]-fineZero))
	return h+float64(s.cos*cosine(lat)*across) <= s.least
}

func abs(v int) int { return max(v, -v) }

// apart is the angle between two meridians.
func apart(a, b int) int { return min(abs(a-b), 2*fineZero-abs(a-b)) }

const radiansPerUnit = math.Pi / fineZero

func haversine(angle int) float64 {
	s := sine(float64(angle) * (radiansPerUnit / 2))
	return s * s
}

func cosine(lat int) float64 { return sine(float64(fineZero/2-abs(lat)) * radiansPerUnit) }

// sine is within 1e-9 up to a right angle. It is much quicker than math.Sin, and its conversions forbid fusing.
func sine(x float64) float64 {
	x2 := x * x
	sum := float64(x2*(1.0/6227020800)) - 1.0/39916800
	sum = float64(sum*x2) + 1.0/362880
	sum = float64(sum*x2) - 1.0/5040
	sum = float64(sum*x2) + 1.0/120
	sum = float64(sum*x2) - 1.0/6
	return (float64(sum*x2) + 1) * x
}
