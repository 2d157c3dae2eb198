package format

import (
	"encoding/json"

	"geokde/kernels"
)

// Settings is what a model says of itself.
type Settings struct {
	Method    string `json:"method"`
	Tokenizer string `json:"tokenizer"`
	GridRows  int    `json:"grid_rows"` // cells from pole to pole
	Shape     Shape  `json:"shape"`

	Profile  bool     `json:"profile,omitempty"`  // whether profile location and language are features
	Features []string `json:"features,omitempty"` // further input fields that are features

	FullestCell uint32 `json:"fullest_cell"` // the one with the most documents: the baseline's answer

	Parameters json.RawMessage `json:"parameters"` // the method's own
	Provenance Provenance      `json:"provenance"`
}

// Provenance says what a model was made from. It holds no path and no time,
// so that the same documents give the same file.
type Provenance struct {
	Documents int    `json:"documents"`
	Authors   int    `json:"authors,omitempty"`
	Words     int    `json:"words"`
	Shareable bool   `json:"shareable"`
	Gazetteer bool   `json:"gazetteer,omitempty"`
	Note      string `json:"note,omitempty"`
}

// Shape is the layout that every row of a model shares. A cell's slot is its
// tile times TileCells, plus its position in the tile.
type Shape struct {
	Tiles      int `json:"tiles"`
	TileCells  int `json:"tile_cells"`
	ValueBytes int `json:"value_bytes"` // of a value in a detail block
}

// Slots is the number of cells, padding included.
func (s Shape) Slots() int { return s.Tiles * s.TileCells }

func (s Shape) valid() bool {
	const most = 1 << 14
	whole := func(n int) bool { return n > 0 && n <= most && n%kernels.Lanes == 0 }
	return whole(s.Tiles) && whole(s.TileCells) && (s.ValueBytes == 1 || s.ValueBytes == 2)
}
