package geo

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func anyPoint(random *rand.Rand) Point {
	return Point{random.Float64()*180 - 90, random.Float64()*360 - 180}
}

func TestKm(t *testing.T) {
	const degree = math.Pi / 180 * EarthRadiusKm
	for _, c := range []struct {
		a, b    Point
		degrees float64
	}{
		{Point{10, 20}, Point{10, 20}, 0},
		{Point{0, 179.5}, Point{0, -179.5}, 1},
		{Point{90, 0}, Point{90, 123}, 0},
		{Point{90, 0}, Point{-90, 0}, 180},
		{Point{30, 10}, Point{-30, -170}, 180},
		{Point{60, 0}, Point{60, 180}, 60},
		{Point{45, 0}, Point{45, 90}, 60},
	} {
		if got := Km(c.a, c.b); !(math.Abs(got-c.degrees*degree) < 0.001) {
			t.Errorf("%v to %v: %g km, want %g", c.a, c.b, got, c.degrees*degree)
		}
	}
}

func TestValid(t *testing.T) {
	for p, want := range map[Point]bool{
		{90, 180}: true, {-90, -180}: true, {90.001, 0}: false, {0, -180.001}: false, {math.NaN(), 0}: false, {0, math.Inf(1)}: false,
	} {
		if p.Valid() != want {
			t.Errorf("%v: want %v", p, want)
		}
	}
}

func TestArcKmIsCloseToTheGreatCircle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 10_000 {
		a, b := anyPoint(random), anyPoint(random)
		from, to := a.Vector(), b.Vector()
		got, want, slack := ArcKm(from.Chord2(&to)), Km(a, b), 0.001
		if want > 3000 {
			slack = 0.05
		}
		if math.Abs(got/want-1) > slack {
			t.Fatalf("%v to %v: %g km, want %g", a, b, got, want)
		}
	}
}

func TestNewGrid(t *testing.T) {
	for degrees, rows := range map[float64]int{90: 2, 10: 18, 0.1: 1800, 0.333333: 540} {
		if g, err := NewGrid(degrees, 0.1); err != nil || g.Rows != rows {
			t.Errorf("%g degrees: %v, %v", degrees, g, err)
		}
	}
	for degrees, mention := range map[float64]string{0.05: "from 0.1", 180: "to 90", math.NaN(): "out of range", 7: "such as 6.92308"} {
		if _, err := NewGrid(degrees, 0.1); err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("%g degrees: got %v, want a mention of %q", degrees, err, mention)
		}
	}
}

func TestCellsAreNumberedFromTheSouthWest(t *testing.T) {
	for p, want := range map[Point]uint32{
		{-90, -180}: 0, {-90, 180}: 0, {-90, -170}: 1, {-80, -180}: 36, {0, 0}: 9*36 + 18, {-0.001, -0.001}: 8*36 + 17, {90, 179.999}: 18*36 - 1,
	} {
		if got := (Grid{18}).Cell(p); got != want {
			t.Errorf("%v is in cell %d, want %d", p, got, want)
		}
	}
}

func TestAPointLiesInItsCell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, g := range []Grid{{2}, {180}, {1800}, {36000}} {
		for range 2000 {
			p := anyPoint(random)
			mid := g.Midpoint(g.Cell(p))
			if max(math.Abs(mid.Lat-p.Lat), math.Abs(mid.Lon-p.Lon)) > g.Degrees()/2+1e-9 || g.Cell(mid) != g.Cell(p) {
				t.Fatalf("%v: %v has the midpoint %v", g, p, mid)
			}
		}
	}
}

func TestMedoidIsAtHomeInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{1, 4, 64, 1000} {
		points := make([]Point, n)
		for i := range points {
			if points[i] = (Point{random.Float64(), 179.5 * float64(i%2*2-1)}); i%4 == 3 {
				points[i] = anyPoint(random)
			}
		}
		home := points[Medoid(points)]
		if slices.Reverse(points); Km(home, Point{0.5, 180}) > 100 || points[Medoid(points)] != home {
			t.Errorf("%d points: %v, and reversed %v", n, home, points[Medoid(points)])
		}
	}
}
