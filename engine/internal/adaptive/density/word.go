package density

import (
	"math"

	"geokde/engine/internal/named"
	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/format"
	"geokde/kernels"
)

// The traits of a word. One per class follows these.
const (
	Always      = iota
	seen        // log of the sightings
	seenSquared //
	seenOnce
	perCell    // log of sightings per cell: high for a word of few places
	perTile    // log of cells per tile
	divergence // Kullback-Leibler, of the word's tiles from those of all words
	listedText // no post has the word
	listedProfile
	seenHere // for a tile's cells: log of the sightings in the tile
	liftHere // for a tile's cells: log of the word's lift in the tile

	wordAcross // for the cells of several countries, which words tell apart far better than those of one

	// A name of a place has only these and its class: its counts are shares, and no sightings.
	nameSureness // log-odds that it means the place
	homeSureness
	nameDivergence
	nameAcross
	qualified // a town with its region or country

	FirstClass
)

// WordVector has a number for each trait of a word.
type WordVector [FirstClass + token.Classes]float64

var wordTraits = [len(WordVector{})]string{
	"always", "seen", "seen_squared", "seen_once", "per_cell", "per_tile", "divergence", "listed_text", "listed_profile", "seen_here", "lift_here",
	"word_across", "name_sureness", "home_sureness", "name_divergence", "name_across", "qualified",
	"word", "hashtag", "mention", "symbol", "unspaced", "stem", "location_word", "location_pair", "location_whole", "language", "extra",
	"letter", "town_name", "region_name", "country_name", "home_town", "home_region", "home_country",
}

// MarshalJSON names the traits.
func (v WordVector) MarshalJSON() ([]byte, error) { return named.Marshal(wordTraits[:], v[:]) }

// UnmarshalJSON takes an absent trait for zero.
func (v *WordVector) UnmarshalJSON(b []byte) error { return named.Unmarshal(b, wordTraits[:], v[:]) }

// Traits are scaled to about the same spread, so that one step size suits all.
const logScale, surenessScale = 1.0 / 3, 2

// Word is a row's observations, arranged for the two levels.
type Word struct {
	Background Background
	Traits     WordVector
	Tiles      []Sighting
	Blocks     []Block    // the tiles whose cells the word tells apart
	cells      []Sighting // of all blocks
}

// Sighting is the share of a word's sightings on a level that fall in one unit.
type Sighting struct {
	Unit  int32
	Share float32
}

// Block is a word within one tile.
type Block struct {
	Tile               int32
	whole              float64 // the weight with which a name means all of the tile, and no cell more than another
	across             bool    // the tile has several countries
	start, end         int32   // in cells
	seenHere, liftHere float64
}

// damped is count^¾: sightings in one cell are not independent, least of all where authors are unknown.
func damped(count uint32) float64 {
	if count == 1 {
		return 1
	}
	return math.Sqrt(float64(count) * math.Sqrt(float64(count)))
}

// Describe fills w, whose buffers it reuses.
func (m *Levels) Describe(w *Word, o *format.Observations) {
	class := token.Unlisted(o.Class)
	*w = Word{Background: backgroundOf(class), Tiles: w.Tiles[:0], Blocks: w.Blocks[:0], cells: w.cells[:0]}
	isName, sum := w.Background == ofDocuments, 0.0
	for i, count := range o.Counts {
		weight := float64(count &^ toponym.WholeTile)
		if !isName {
			weight = damped(count)
		}
		tile := o.Sites[i] / uint32(m.Shape.TileCells)
		if last := len(w.Tiles) - 1; last < 0 || w.Tiles[last].Unit != int32(tile) {
			w.Tiles, w.Blocks = append(w.Tiles, Sighting{Unit: int32(tile)}), append(w.Blocks, Block{Tile: int32(tile), start: int32(i)})
		}
		w.cells = append(w.cells, Sighting{min(int32(o.Sites[i]-tile*uint32(m.Shape.TileCells)), m.widths[tile]-1), float32(weight)})
		block := &w.Blocks[len(w.Blocks)-1]
		if isName && count&toponym.WholeTile != 0 {
			block.whole, w.cells[i].Share = block.whole+weight, 0
		}
		block.end, block.seenHere, sum = int32(i)+1, block.seenHere+weight, sum+weight
	}
	spread := m.shareOut(w, sum, isName)
	t := &w.Traits
	t[FirstClass+class] = 1
	if isName {
		note, home := toponym.Note(o.Note), int(kernels.One(class >= token.HomeTown))
		t[nameSureness+home], t[qualified] = note.LogOdds()/surenessScale, float64(kernels.One(note.Qualified()))
		t[nameDivergence] = (spread - 1) * float64(1-home)
		return
	}
	t[Always], t[seen] = 1, float64(kernels.Log(sum)*logScale)-1
	t[seenSquared], t[seenOnce] = t[seen]*t[seen]/2, 1/sum
	t[perCell] = kernels.Log(float64(o.Total()) / float64(len(o.Sites)))
	t[perTile] = kernels.Log(float64(len(o.Sites)) / float64(len(w.Tiles)))
	t[divergence], t[listedText+w.Background] = spread-1, float64(o.Class/token.Listed)
}

// shareOut turns the weights of cells and tiles into shares, keeps the blocks that are due, and returns the scaled divergence.
func (m *Levels) shareOut(w *Word, sum float64, isName bool) (spread float64) {
	const fewTiles = 2
	floor, blocks := m.Tiles.floor[w.Background], w.Blocks[:0]
	for i, block := range w.Blocks {
		count := block.seenHere
		share := count / sum
		lift := kernels.Log(share * (m.Tiles.total.mass[w.Background] + floor) / (m.Tiles.units[block.Tile].mass[w.Background] + floor))
		w.Tiles[i].Share, spread = float32(share), spread+float64(share*lift*logScale)
		if block.whole == count || !isName && m.BlockShare > 0 && len(w.Tiles) > fewTiles && (count-1)/sum < m.BlockShare {
			continue
		}
		for k := block.start; k < block.end; k++ {
			w.cells[k].Share /= float32(count)
		}
		if block.seenHere, block.liftHere = 0, 0; !isName {
			block.seenHere, block.liftHere = kernels.Log(count)*logScale, float64(lift*logScale)-1
		}
		block.across = m.Tiles.units[block.Tile].country < 0
		blocks = append(blocks, block)
	}
	w.Blocks = blocks
	return spread
}

// Within is the word as the cells of its i-th block see it.
func (w *Word) Within(i int) (WordVector, []Sighting) {
	traits, block := w.Traits, &w.Blocks[i]
	traits[seenHere], traits[liftHere] = block.seenHere, block.liftHere
	if block.across && w.Background == ofDocuments {
		traits[nameAcross] = 1
	} else if block.across {
		traits[wordAcross] = 1
	}
	return traits, w.cells[block.start:block.end]
}
