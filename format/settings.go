package format

import (
	"encoding/json"

	"geokde/kernels"
)

// Settings is what a model says of itself.
type Settings struct {
	Method   string `json:"method"`
	Recipe   Recipe `json:"recipe"`
	GridRows int    `json:"grid_rows"` // cells from pole to pole
	Shape    Shape  `json:"shape"`

	FullestCell uint32 `json:"fullest_cell"` // the one with the most documents: the baseline's answer

	Parameters json.RawMessage `json:"parameters"` // the method's own
	Provenance Provenance      `json:"provenance"`
}

// Recipe says how a post becomes a query. Training and locating follow the same one.
type Recipe struct {
	Tokenizer string `json:"tokenizer"`
	Unicode   string `json:"unicode"` // the version of the tables that the keys were made with

	DropLinks       bool     `json:"drop_links,omitempty"`
	DropRetweetMark bool     `json:"drop_retweet_mark,omitempty"` // the RT before a handle
	Stopwords       []uint32 `json:"stopwords,omitempty"`         // hashes of their keys, ascending: nothing stands in for them
	Repeats         bool     `json:"repeats,omitempty"`           // a word counts as often as it is used
	Stems           bool     `json:"stems,omitempty"`             // a stem stands in for an unknown word
	Letters         bool     `json:"letters,omitempty"`           // and its rarest letter for an unknown stem

	Profile       bool     `json:"profile,omitempty"`        // profile location and language are features
	LanguageAlone bool     `json:"language_alone,omitempty"` // a language places a post without a known word
	Features      []string `json:"features,omitempty"`       // further input fields that are features

	// Gazetteer is the version of the reader of place names, or empty where none are read.
	Gazetteer string `json:"gazetteer,omitempty"`
}

// Provenance says what a model was made from. It holds no path and no time,
// so that the same documents give the same file.
type Provenance struct {
	Documents int    `json:"documents"`
	Authors   int    `json:"authors,omitempty"`
	Words     int    `json:"words"`
	Shareable bool   `json:"shareable"`
	Gazetteer bool   `json:"gazetteer,omitempty"`
	Towns     bool   `json:"towns,omitempty"` // the gazetteer's towns have cells, with or without posts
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
