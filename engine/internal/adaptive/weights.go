package adaptive

import (
	"math"

	"geokde/engine/internal/query"
	"geokde/engine/internal/token"
	"geokde/format"
	"geokde/kernels"
)

// GazetteerClass marks, in a word's class, that only the gazetteer has it.
const GazetteerClass = 1 << 7

const mostBandwidths = 7

// Weights are the fitted coefficients of one level. A unit's score, in nats, is
//
//	Prior·u + Σ over terms of τ(field)·(row + Length·u)
//
// where u is the unit's traits.
type Weights struct {
	BandwidthsKm []float64                          `json:"bandwidths_km"`
	Word         [][wordTraits]float64              `json:"word"`  // of log λ per bandwidth, then of log a
	Field        [token.Fields][fieldTraits]float64 `json:"field"` // of log τ
	Prior        [unitTraits]float64                `json:"prior"`
	Length       [unitTraits]float64                `json:"length"`
}

func (w *Weights) valid() bool {
	for _, value := range w.coefficients() {
		if math.Abs(*value) > 1e6 { // far beyond any fit, and far from overflowing into NaN
			return false
		}
	}
	return len(w.BandwidthsKm) >= 2 && len(w.BandwidthsKm) <= mostBandwidths && len(w.Word) == len(w.BandwidthsKm)+1
}

// The traits of a word. One per class follows these.
const (
	always      = iota
	seen        // log of the sightings
	seenSquared //
	seenOnce
	perCell    // log of sightings per cell: high for a word of few places
	perTile    // log of cells per tile
	surprise   // divergence of the word's tiles from those of all words
	listedText // only the gazetteer has the word
	listedProfile
	seenHere // for a tile's cells: log of the sightings in the tile
	liftHere // for a tile's cells: log of the word's lift in the tile
	firstClass
	wordTraits = firstClass + token.Classes
)

// word is a row's observations, arranged for the two levels.
type word struct {
	density int
	traits  [wordTraits]float64
	tiles   []sighting
	blocks  []block    // one per entry of tiles
	cells   []sighting // of all blocks
}

type block struct {
	end                int // in cells
	seenHere, liftHere float64
}

// damped is count^¾: sightings in one cell are not independent, least of all where authors are unknown.
func damped(count uint32) float64 {
	if count == 1 {
		return 1
	}
	return math.Sqrt(float64(count) * math.Sqrt(float64(count)))
}

// Traits are scaled to about the same spread, so that one step size suits all.
const logScale = 1.0 / 3

func (m *Method) describe(w *word, o *format.Observations) {
	*w = word{density: densityOf(o.Class), tiles: w.tiles[:0], blocks: w.blocks[:0], cells: w.cells[:0]}
	total, tileCells := 0.0, uint32(m.shape.TileCells)
	for _, count := range o.Counts {
		total += damped(count)
	}
	floor := m.tiles.floor[w.density]
	for start := 0; start < len(o.Sites); {
		tile, end, count := o.Sites[start]/tileCells, start, 0.0
		for ; end < len(o.Sites) && o.Sites[end] < (tile+1)*tileCells; end++ {
			count += damped(o.Counts[end])
		}
		for width := uint32(len(m.cells[tile]().units)); start < end; start++ {
			w.cells = append(w.cells, sighting{int32(min(o.Sites[start]-tile*tileCells, width-1)), float32(damped(o.Counts[start]) / count)})
		}
		share := count / total
		lift := kernels.Log(share * (m.tiles.total.density[w.density] + floor) / (m.tiles.units[tile].density[w.density] + floor))
		w.tiles = append(w.tiles, sighting{int32(tile), float32(share)})
		w.blocks = append(w.blocks, block{end, kernels.Log(count) * logScale, float64(lift*logScale) - 1})
		w.traits[surprise] += float64(share * lift * logScale)
	}
	t := &w.traits
	t[always], t[seen] = 1, float64(kernels.Log(total)*logScale)-1
	t[seenSquared], t[seenOnce] = t[seen]*t[seen]/2, 1/total
	t[perCell] = kernels.Log(float64(o.Total()) / float64(len(o.Sites)))
	t[perTile] = kernels.Log(float64(len(o.Sites)) / float64(len(w.tiles)))
	t[surprise]--
	t[listedText+w.density] = float64(o.Class / GazetteerClass)
	t[firstClass+min(int(o.Class&^GazetteerClass), token.Classes-1)] = 1
}

// within is the word as the cells of its i-th tile see it.
func (w *word) within(i int) (traits [wordTraits]float64, sightings []sighting) {
	traits = w.traits
	traits[seenHere], traits[liftHere] = w.blocks[i].seenHere, w.blocks[i].liftHere
	if i == 0 {
		return traits, w.cells[:w.blocks[0].end]
	}
	return traits, w.cells[w.blocks[i-1].end:w.blocks[i].end]
}

// fieldTraits is how many numbers describe a field of a query.
const fieldTraits = 5

// makeup is how many terms each field of a query has.
type makeup struct {
	terms [token.Fields]int
	posts int
}

func makeupOf(terms []query.Term, posts int) makeup {
	m := makeup{posts: posts}
	m.terms[token.Text] = len(terms)
	for i := range terms {
		if field := terms[i].Field; field != token.Text {
			m.terms[field]++
			m.terms[token.Text]--
		}
	}
	return m
}

// traits describes a field that has terms. Words of one text are not independent, so more of them count for less each.
func (m *makeup) traits(field int) [fieldTraits]float64 {
	terms := logCount(m.terms[field])
	t := [fieldTraits]float64{1, terms - 2, min(terms, 2) - 2, logCount(m.posts)}
	if field != int(token.Location) && m.terms[token.Location] > 0 {
		t[4] = 1
	}
	return t
}

func logCount(n int) float64 {
	if n <= 1 {
		return 0
	}
	return kernels.Log(float64(n))
}

// initialWeights is where fitting starts, and what it keeps to where there is little data.
func initialWeights(bandwidthsKm []float64) Weights {
	w := Weights{BandwidthsKm: bandwidthsKm, Word: make([][wordTraits]float64, len(bandwidthsKm)+1)}
	for s := range bandwidthsKm {
		w.Word[s][always], w.Word[s][seen] = -1, 1
	}
	for field := range w.Field {
		w.Field[field] = [fieldTraits]float64{-0.7, -0.4}
	}
	w.Prior[0] = 1
	return w
}

// taus is the weight of each term of each field, and their sum over all terms.
func (w *Weights) taus(m *makeup) (taus [token.Fields]float64, mass float64) {
	const most = 7.5 // keeps a term's integer weight within the kernels' range
	for field, terms := range m.terms {
		if terms > 0 {
			traits := m.traits(field)
			taus[field] = min(boundedExp(kernels.Dot(w.Field[field][:], traits[:])), most)
			mass += float64(taus[field] * float64(terms))
		}
	}
	return taus, mass
}

// lengthScale slows the fitting of Length, whose effect grows with the number of terms.
const lengthScale = 0.1
