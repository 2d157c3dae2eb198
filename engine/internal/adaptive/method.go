// Package adaptive is kernel density estimation that fits itself to the data.
//
// It works on two levels of one design: the tiles of the globe, and the cells of
// each tile. On either, a word's row is a·log(1 + Σ λ·lift), summed over several
// bandwidths, where lift is the word's smoothed share of all words relative to
// its overall share. The weights a and λ are functions of the word's traits,
// fitted by held-out likelihood. docs/methods.md has the whole account.
package adaptive

import (
	"encoding/json"
	"fmt"
	"sync"

	"geokde/engine/geo"
	"geokde/engine/internal/query"
	"geokde/engine/internal/tiling"
	"geokde/format"
)

// Name is the method's name in a model's settings.
const Name = "adaptive"

// The limits of the grid.
const (
	FinestGrid = 0.005
	MostCells  = 200_000
)

// Parameters are what training chose.
type Parameters struct {
	NearKm      float64     `json:"near_km"`
	Exponent    float64     `json:"exponent"` // the answer has the least expected distance to this power
	Tile        Weights     `json:"tile"`
	Cell        Weights     `json:"cell"`
	Calibration Calibration `json:"calibration"`
}

// Method is what the row makers and scorers of one model share.
type Method struct {
	*Parameters
	model *format.Model
	shape format.Shape

	positions []geo.Vector // per slot
	tiles     *level
	cells     []func() *level // per tile, made at first use
}

// Load prepares an adaptive model. Call it within the model's Use.
func Load(model *format.Model) (*Method, error) {
	var p Parameters
	shape := model.Settings.Shape
	if json.Unmarshal(model.Settings.Parameters, &p) != nil || !p.valid() ||
		model.SiteCount() != shape.Slots() || shape.ValueBytes != 1 || shape.Tiles > 2*mostTiles || shape.TileCells > 2*mostTileCells {
		return nil, fmt.Errorf("the adaptive parameters: %w", format.ErrDamaged)
	}
	return New(model, &p), nil
}

func (p *Parameters) valid() bool {
	return p.NearKm > 0 && p.NearKm <= 20_000 && p.Exponent > 0 && p.Exponent <= 2 && p.Tile.valid() && p.Cell.valid()
}

// New is Load with parameters other than the stored ones.
func New(model *format.Model, p *Parameters) *Method {
	m := &Method{Parameters: p, model: model, shape: model.Settings.Shape}
	cells := &model.Cells
	slots, tiles := make([]unit, m.shape.Slots()), make([]unit, m.shape.Tiles)
	m.positions = make([]geo.Vector, len(slots))
	for slot, number := range cells.Number {
		if cells.Candidates.Contains(number) {
			m.positions[slot] = query.Centroid(cells, slot).Vector()
			slots[slot] = unit{
				live: true, position: m.positions[slot], documents: float64(cells.Documents[slot]),
				density: [densities]float64{float64(cells.Words[slot]), float64(cells.Profiles[slot])},
			}
		}
	}
	var whole unit
	for tile := range tiles {
		members := slots[tile*m.shape.TileCells:][:m.shape.TileCells]
		// Few tiles are full, and the slots after a tile's last cell need no work.
		used := len(members)
		for used > 0 && cells.Number[tile*m.shape.TileCells+used-1] == format.NoCell {
			used--
		}
		members = members[:tiling.RoundUp(used)]
		tiles[tile] = merge(members)
		m.cells = append(m.cells, sync.OnceValue(func() *level { return newLevel(members, &p.Cell, &whole) }))
	}
	whole = merge(tiles)
	m.tiles = newLevel(tiles, &p.Tile, &whole)
	m.tiles.affinity = cells.Affinity
	return m
}
