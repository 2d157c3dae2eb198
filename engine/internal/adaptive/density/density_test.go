package density

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"testing"

	"geokde/engine/geo"
	"geokde/engine/internal/synthetic"
	"geokde/engine/internal/tiling"
	"geokde/format"
)

func newLevels(t *testing.T) *Levels {
	p := &Parameters{PriorCount: 0.2, Tile: InitialWeights([]float64{0, 300, ByBorder}), Cell: InitialWeights([]float64{0, 50, ByBorder})}
	return NewLevels(synthetic.Handmade(t, format.Recipe{}), p)
}

func seenAt(counts map[uint32]uint32) *format.Observations {
	return synthetic.Word{Counts: counts}.Observations()
}

func TestTheKernelIsATruncatedGaussian(t *testing.T) {
	for km := 0.0; km < 700; km += 10 {
		if got, want := Gauss(km*km, 100), math.Exp(-km*km/(2*100*100)); math.Abs(got-want) > 0.02 || (got == 0) != (km > 566) {
			t.Errorf("at %g km: got %g, want about %g", km, got, want)
		}
	}
}

func TestLiftIsTheLocalShareOverTheOverallShare(t *testing.T) {
	m := newLevels(t)
	var w Word
	m.Describe(&w, seenAt(map[uint32]uint32{synthetic.Glasgow: 16, synthetic.Paris: 1}))
	lifts, n := m.Tiles.Lifts(make([]float32, m.Tiles.Width()), w.Background, w.Tiles), m.Tiles.Units()
	// The counts are damped to 8 and 1. The tiles have 5600, 900, 2600 and 2720 words, and four documents' are added to each sum.
	const all, floor, england, scotland, france, texas = 11820.0, 40, 0, 1, 2, 3
	for name, c := range map[string][2]float64{
		"Scotland, unsmoothed": {float64(lifts[scotland]), 8.0 / 9 * (all + floor) / (900 + floor)},
		"France, unsmoothed":   {float64(lifts[france]), 1.0 / 9 * (all + floor) / (2600 + floor)},
		"England, unsmoothed":  {float64(lifts[england]), 0},
		"England, by country":  {float64(lifts[2*n+england]), 8.0 / 9 * (all + floor) / (5600 + 900 + floor)},
		"Texas, by distance":   {float64(lifts[n+texas]), 0},
	} {
		if math.Abs(c[0]-c[1]) > 1e-4 {
			t.Errorf("%s: got %g, want %g", name, c[0], c[1])
		}
	}
	if near := lifts[n+england]; near <= 0 || near >= lifts[n+scotland] {
		t.Errorf("by distance, England has %g and Scotland %g", near, lifts[n+scotland])
	}
}

func TestARowIsTheMixtureInSixteenthsOfABit(t *testing.T) {
	m, o := newLevels(t), seenAt(map[uint32]uint32{synthetic.Leeds: 30, synthetic.Manchester: 5, synthetic.Lyon: 1})
	makeRow, _ := m.NewMaker()
	row := makeRow(nil, o)
	var w Word
	m.Describe(&w, o)
	lifts, lambda := m.Tiles.Lifts(make([]float32, m.Tiles.Width()), w.Background, w.Tiles), math.Exp(w.Traits[seen]-1)
	for tile := range 4 { // Texas has no lift, so the least value is 0
		sum := lifts[tile] + lifts[m.Tiles.Units()+tile] + lifts[2*m.Tiles.Units()+tile]
		if want := StepsPerBit * math.Log2(1+lambda*float64(sum)); math.Abs(float64(row[tile])-want) > 0.6 {
			t.Errorf("tile %d has %d, want %.1f", tile, row[tile], want)
		}
	}
	blocks := func(row []byte) (tiles []int) {
		for tile := range m.Shape.Tiles {
			finder := m.Shape.Finder(tile)
			if _, found := finder.Find(row); found {
				tiles = append(tiles, tile)
			}
		}
		return tiles
	}
	england := row[m.Shape.HeadBytes():]
	if !slices.Equal(blocks(row), []int{0, 2}) || england[synthetic.London] != 0 || england[synthetic.Manchester] == 0 || england[synthetic.Leeds] <= england[synthetic.Manchester] {
		t.Errorf("blocks for the tiles %v, and England's is %v", blocks(row), england[:3])
	}
	m.BlockShare = 0.1
	widespread := seenAt(map[uint32]uint32{synthetic.Leeds: 30, synthetic.Glasgow: 20, synthetic.Lyon: 2})
	if few, many := blocks(makeRow(nil, o)), blocks(makeRow(nil, widespread)); !slices.Equal(few, []int{0, 2}) || !slices.Equal(many, []int{0, 1}) {
		t.Errorf("with a least share, a word of two tiles has blocks for %v, and one of three for %v", few, many)
	}
}

func TestUnitsAreGroupedByCountryAndWithinOneByRegion(t *testing.T) {
	m := newLevels(t)
	if got := m.Tiles.Group[:4]; !m.Tiles.ByCountry || !slices.Equal(got, []int32{0, 0, 1, 2}) {
		t.Errorf("the tiles' groups are %v", got)
	}
	if france := m.Cells(2); france.ByCountry || !slices.Equal(france.Group[:3], []int32{0, 1, 0}) {
		t.Errorf("the groups in France are %v", france.Group[:3])
	}
}

func TestEveryCoefficientHasANameOfItsOwn(t *testing.T) {
	in := InitialWeights([]float64{0, 10})
	for i, value := range in.Coefficients() {
		*value = float64(i + 1)
	}
	var out Weights
	stored, err := json.Marshal(in)
	if err != nil || json.Unmarshal(stored, &out) != nil || !reflect.DeepEqual(in, out) || !out.Valid() || slices.Contains(wordTraits[:], "") {
		t.Errorf("%s came back as %+v, %v", stored, out, err)
	}
}

func TestLayoutGivesEveryCellASlotOfItsOwn(t *testing.T) {
	for _, n := range []int{1, 2, 500, 3000} {
		cells := make([]tiling.Cell, n)
		for i := range cells {
			point := geo.Point{Lat: float64(i%100) - 50, Lon: float64(i / 100)}
			cells[i] = tiling.Cell{Number: uint32(i), Position: point.Vector(), Weight: float64(1 + i%7), Country: uint32(i / 700), Region: uint32(i / 100)}
		}
		shape, slots, tile, cell := Layout(geo.Grid{Rows: 180}, cells, false)
		taken := map[uint32]bool{}
		for _, slot := range slots {
			taken[slot%uint32(shape.Slots())] = true
		}
		if len(taken) != n || !tile.Valid() || !cell.Valid() || slices.ContainsFunc(slices.Concat(tile.BandwidthsKm, cell.BandwidthsKm), math.IsNaN) {
			t.Errorf("%d cells take %d slots of %+v, with bandwidths %v and %v", n, len(taken), shape, tile.BandwidthsKm, cell.BandwidthsKm)
		}
	}
}
