// Package density makes the rows of the adaptive method: kernel density estimates, on two levels.
//
// The levels have one design: the tiles of the globe, and the cells of each tile. On either, a
// word's row is a·log(1 + Σ λ·lift), summed over several bandwidths, where lift is the word's
// smoothed share of all words relative to its overall share. The weights a and λ are
// log-linear in the word's traits. docs/methods.md has the whole account.
package density

import (
	"sync"

	"geokde/engine/geo"
	"geokde/engine/internal/method"
	"geokde/engine/internal/tiling"
	"geokde/format"
)

// Parameters are all that rows and raw scores depend on.
type Parameters struct {
	// PriorCount is added to every cell's documents, since a cell may have words and yet no documents.
	PriorCount float64 `json:"prior_count"`
	// BlockShare is the least share of a word's sightings, the first aside, that a tile
	// needs for the word to tell its cells apart. A word of one or two tiles always does.
	BlockShare float64 `json:"block_share,omitempty"`
	Tile       Weights `json:"tile"`
	Cell       Weights `json:"cell"`
}

// Levels is a model's tiles and cells. It is safe for concurrent use.
type Levels struct {
	*Parameters
	Shape     format.Shape
	Positions []geo.Vector // per slot; zero where there is no cell
	Tiles     *Level

	cells  []func() *Level // per tile, made at first use
	widths []int32         // per tile, how many units that level has
}

// NewLevels reads a model's cells. Call it within the model's Use.
func NewLevels(model *format.Model, p *Parameters) *Levels {
	m := &Levels{Parameters: p, Shape: model.Settings.Shape}
	cells, tiles := &model.Cells, make([]unit, m.Shape.Tiles)
	m.Positions = make([]geo.Vector, m.Shape.Slots())
	var whole unit
	var members []unit
	for tile := range tiles {
		// Few tiles are full, and the slots after a tile's last cell need no work.
		first, used := tile*m.Shape.TileCells, m.Shape.TileCells
		for used > 0 && cells.Number[first+used-1] == format.NoCell {
			used--
		}
		for slot := first; slot < first+used; slot++ {
			if cells.Number[slot] != format.NoCell {
				m.Positions[slot] = method.Centroid(cells, slot).Vector()
			}
		}
		width := tiling.RoundUp(used)
		members = m.appendUnits(members[:0], cells, first, width)
		if tiles[tile] = merge(members); tiles[tile].country == severalCountries {
			tiles[tile].country -= int32(tile) // a group by itself
		}
		m.widths = append(m.widths, int32(width))
		m.cells = append(m.cells, sync.OnceValue(func() *Level { return p.newLevel(m.appendUnits(nil, cells, first, width), &p.Cell, &whole) }))
	}
	whole = merge(tiles)
	m.Tiles = p.newLevel(tiles, &p.Tile, &whole)
	m.Tiles.affinity = cells.Affinity
	return m
}

func (m *Levels) appendUnits(units []unit, cells *format.Cells, first, n int) []unit {
	for slot := first; slot < first+n; slot++ {
		var u unit
		if cells.Number[slot] != format.NoCell {
			u = unit{live: true, position: m.Positions[slot], documents: float64(cells.Documents[slot])}
			u.mass = [backgrounds]float64{float64(cells.Words[slot]), float64(cells.Profiles[slot]), u.documents + m.PriorCount}
		}
		if u.live && cells.Region != nil {
			u.region, u.country = int32(cells.Region[slot]), countryNumber(cells.RegionKeys[cells.Region[slot]])
		}
		units = append(units, u)
	}
	return units
}

// countryNumber is positive.
func countryNumber(regionKey string) int32 {
	if len(regionKey) < 2 {
		return 1
	}
	return 1 + int32(regionKey[0])<<8 + int32(regionKey[1])
}

// Cells is the level of one tile's cells.
func (m *Levels) Cells(tile int) *Level { return m.cells[tile]() }
