package tiling

import (
	"math/rand/v2"
	"slices"
	"testing"

	"geokde/engine/geo"
)

// clusters puts cell i in cluster i%count. The clusters lie far apart.
func clusters(n, count int, spread float64) []Cell {
	random, cells := rand.New(rand.NewPCG(1, 1)), make([]Cell, n)
	for i := range cells {
		position := geo.Vector{1000*float64(i%count) + spread*random.Float64(), spread * random.Float64()}
		cells[i] = Cell{Number: uint32(i), Position: position, Weight: 1 + random.Float64()}
	}
	return cells
}

func checkPartition(t *testing.T, tiles [][]Cell, n, capacity int) {
	t.Helper()
	numbers := map[uint32]bool{}
	for _, tile := range tiles {
		if len(tile) == 0 || len(tile) > capacity {
			t.Fatalf("a tile has %d cells, and room for %d", len(tile), capacity)
		}
		for _, c := range tile {
			numbers[c.Number] = true
		}
	}
	if placed := len(slices.Concat(tiles...)); len(numbers) != n || placed != n {
		t.Fatalf("%d cells placed, %d distinct, of %d", placed, len(numbers), n)
	}
}

func TestEveryCellGetsOneTile(t *testing.T) {
	for _, n := range []int{1, 2, 32, 33, 1000} {
		for _, spread := range []float64{0, 50} { // at 0, cells coincide
			packed := Packed(clusters(n, 3, spread), 32)
			if checkPartition(t, packed, n, 32); len(packed) != (n+31)/32 {
				t.Errorf("%d cells are packed in %d tiles", n, len(packed))
			}
			compact := Bordered(clusters(n, 3, spread), 32, 64)
			if checkPartition(t, compact, n, 32); spread > 0 && len(compact) < min(n, 64) {
				t.Errorf("%d cells make %d compact tiles", n, len(compact))
			}
		}
	}
}

func TestTilesDoNotSpanGaps(t *testing.T) {
	for _, tile := range slices.Concat(Packed(clusters(5*64, 5, 50), 32), Bordered(clusters(333, 5, 50), 32, 32)) {
		if slices.ContainsFunc(tile, func(c Cell) bool { return c.Number%5 != tile[0].Number%5 }) {
			t.Fatalf("a tile mixes clusters: %v", tile)
		}
	}
}

func TestBorderedTilesHoldCountriesAndRegionsWholeOrLieInOne(t *testing.T) {
	// The areas interleave, so that nearness alone would mix them. The first country is large, and the others small.
	cells := clusters(900, 1, 1000)
	for i := range cells {
		if cells[i].Region = uint32(i % 9); i >= 720 {
			cells[i].Country, cells[i].Region = uint32(1+i%60), uint32(100+i%60)
		}
	}
	tiles := Bordered(slices.Clone(cells), 64, 32)
	checkPartition(t, tiles, len(cells), 64)
	count := func(cells []Cell, key func(*Cell) uint32) map[uint32]int {
		counts := map[uint32]int{}
		for i := range cells {
			counts[key(&cells[i])]++
		}
		return counts
	}
	for _, key := range []func(*Cell) uint32{byCountry, byRegion} {
		sizes, joined := count(cells, key), 0
		for _, tile := range tiles {
			areas := count(tile, key)
			for area, n := range areas {
				if len(areas) > 1 && n != sizes[area] {
					t.Fatalf("a tile has %d of the %d cells of area %d, and others: %v", n, sizes[area], area, areas)
				}
			}
			joined += min(1, len(areas)-1)
		}
		if joined == 0 {
			t.Error("no tile joins small areas")
		}
	}
}
