package maps

import (
	"math"
	"testing"

	"geokde/engine/geo"
)

func TestKernelIsRoundAndKeepsItsMass(t *testing.T) {
	for _, centre := range []geo.Point{{Lat: 0.01, Lon: 0.01}, {Lat: 60.01, Lon: 179.99}} {
		cells, perKm2 := Kernel{100, geo.Grid{Rows: 1800}}.Density(Masses{[]geo.Point{centre}, []float64{7}})
		var mass, squares float64
		for _, c := range cells {
			share := c.Value / perKm2 * (0.01 * kmPerDegree * kmPerDegree) * squeeze(c.Box)
			mass += share
			squares += share * math.Pow(geo.Km(centre, geo.Point{Lat: c.South + 0.05, Lon: c.West + 0.05}), 2)
		}
		if sigma := math.Sqrt(squares / mass / 2); math.Abs(mass-7) > 1e-6 || math.Abs(sigma-100) > 1 {
			t.Errorf("around %v: mass %v, want 7; bandwidth %v, want 100", centre, mass, sigma)
		}
	}
}

func TestFitKeepsNeighboursAndDropsOutliers(t *testing.T) {
	m := Masses{[]geo.Point{{Lat: 10, Lon: 10}, {Lat: 20, Lon: 20}, {Lat: 21, Lon: 21}, {Lat: -40, Lon: 150}}, []float64{47, 47, 3, 3}}
	if b := m.Fit(0.9); !b.Contains(m.Points[0]) || !b.Contains(m.Points[2]) || b.Contains(m.Points[3]) {
		t.Errorf("got %+v", b)
	}
}

func TestSmoothedCellsFadeAtSea(t *testing.T) {
	cells := []Cell{cell(35, -15, 10, 1)}
	p := mustDraw(t, Figure{Cells: cells, Smoothed: true, Width: 800})
	if land, sea := p.inkAt(39.2, -6), p.inkAt(39, -13); land != p.colours.colours[255] || sea == land || sea == seaInk {
		t.Errorf("land %v, sea %v", land, sea)
	}
}
