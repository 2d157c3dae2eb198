package synthetic

import (
	"cmp"
	"slices"
	"testing"

	"geokde/engine/geo"
	"geokde/format"
)

// The slots of a Handmade model's cells. It has a tile for England, for Scotland, for France and for Texas.
const (
	London, Leeds, Manchester   = 0, 1, 2
	Edinburgh, Glasgow          = 32, 33
	Paris, Lyon, Versailles     = 64, 65, 66
	Houston, Dallas, ParisTexas = 96, 97, 98
)

var handmadeCells = []struct {
	slot      int
	region    string
	lat, lon  float64
	documents float32
}{
	{London, "GB.ENG", 51.5085, -0.1257, 400}, {Leeds, "GB.ENG", 53.7965, -1.5479, 60}, {Manchester, "GB.ENG", 53.481, -2.2374, 100},
	{Edinburgh, "GB.SCT", 55.9521, -3.1965, 40}, {Glasgow, "GB.SCT", 55.8652, -4.2576, 50},
	{Paris, "FR.11", 48.8534, 2.3488, 200}, {Lyon, "FR.84", 45.7485, 4.8467, 50}, {Versailles, "FR.11", 48.8036, 2.1342, 10},
	{Houston, "US.TX", 29.7633, -95.3633, 150}, {Dallas, "US.TX", 32.7831, -96.8067, 120}, {ParisTexas, "US.TX", 33.6609, -95.5555, 2},
}

// Word is a key of a Handmade model. One without counts has no row.
type Word struct {
	Key    string
	Counts map[uint32]uint32 // by slot
	Class  uint8
	Note   uint32
	Marks  uint32
}

// Observations are the word's.
func (w Word) Observations() *format.Observations {
	o := &format.Observations{Class: w.Class, Note: w.Note}
	for slot := range w.Counts {
		o.Sites = append(o.Sites, slot)
	}
	slices.Sort(o.Sites)
	for _, slot := range o.Sites {
		o.Counts = append(o.Counts, w.Counts[slot])
	}
	return o
}

// Handmade is an adaptive model of eleven real towns, without parameters, for tests that must not depend on training.
// The words that have counts get rows in their order.
func Handmade(t testing.TB, recipe format.Recipe, words ...Word) *format.Model {
	t.Helper()
	grid, shape := geo.Grid{Rows: 720}, format.Shape{Tiles: 32, TileCells: 32, ValueBytes: 1}
	recipe.Tokenizer = cmp.Or(recipe.Tokenizer, "posts-1")
	d := format.Draft{
		Settings: format.Settings{Method: "adaptive", Recipe: recipe, GridRows: grid.Rows, Shape: shape, Parameters: []byte("{}")},
		Cells:    format.NewCells(shape), Vocabulary: format.NewVocabulary(len(words)), Offsets: []uint64{0},
	}
	d.Cells.Region = make([]uint32, shape.Slots())
	for _, c := range handmadeCells {
		if !slices.Contains(d.Cells.RegionKeys, c.region) {
			d.Cells.RegionKeys = append(d.Cells.RegionKeys, c.region)
		}
		number := grid.Cell(geo.Point{Lat: c.lat, Lon: c.lon})
		d.Cells.Set(c.slot, number, c.lat, c.lon, c.documents, 10*c.documents)
		d.Cells.Profiles[c.slot], d.Cells.Region[c.slot] = c.documents/2, uint32(slices.Index(d.Cells.RegionKeys, c.region))
		d.Cells.Candidates.Add(number)
	}
	for _, w := range words {
		row := uint32(format.NoRow)
		if len(w.Counts) > 0 {
			d.Observations = w.Observations().AppendTo(d.Observations)
			row, d.Offsets = uint32(len(d.Offsets)-1), append(d.Offsets, uint64(len(d.Observations)))
		}
		if err := d.Vocabulary.Add([]byte(w.Key), row|w.Marks); err != nil {
			t.Fatal(err)
		}
	}
	m, err := d.Model()
	if err != nil {
		t.Fatal(err)
	}
	return m
}
