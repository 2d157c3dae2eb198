package adaptive

import (
	"math"

	"geokde/kernels"
)

// relation is how a unit lies to an answer: its ring of distance, and how much of it, out of
// wholeShare, is within NearKm, within TownKm, and in the answer's region.
type relation struct{ ring, near, town, region uint8 }

// relationsOf has one for each tile, and then one for each cell of the answer's tile.
func (g *geometry) relationsOf(v *tileView, cell int) []relation {
	if made := v.relations[cell].Load(); made != nil {
		return *made
	}
	relations, first := make([]relation, 0, len(g.areas)+len(v.positions)), v.tile*g.Shape.TileCells
	for tile := range g.areas {
		relations = append(relations, g.relateTile(tile, first+cell))
	}
	for other := range v.positions {
		relations = append(relations, g.relateCell(first+other, first+cell))
	}
	v.relations[cell].Store(&relations)
	return relations
}

// nearTiles are the other tiles that lie partly within NearKm of a cell.
func (g *geometry) nearTiles(v *tileView, cell int) []int32 {
	if made := v.nearTiles[cell].Load(); made != nil {
		return *made
	}
	return g.newNearTiles(v, cell)
}

func (g *geometry) newNearTiles(v *tileView, cell int) (tiles []int32) {
	for tile, r := range g.relationsOf(v, cell)[:len(g.areas)] {
		if r.near > 0 && tile != v.tile {
			tiles = append(tiles, int32(tile))
		}
	}
	v.nearTiles[cell].Store(new(tiles))
	return tiles
}

func (g *geometry) relateCell(slot, answer int) relation {
	step, regions := stepOf(g.Positions[slot].Chord2(&g.Positions[answer])+g.blur), g.model.Cells.Region
	return relation{uint8(step / stepsPerRing), g.near[step], g.town[step], uint8(wholeShare * kernels.One(regions != nil && regions[slot] == regions[answer]))}
}

// relateTile averages over a tile's cells, unless it is far enough to count as a point.
func (g *geometry) relateTile(tile, answer int) relation {
	a, regions := &g.areas[tile], g.model.Cells.Region
	chord2 := a.centre.Chord2(&g.Positions[answer])
	step := stepOf(chord2 + a.spread)
	r := relation{ring: uint8(step / stepsPerRing), near: g.near[step]}
	gap := max(0, math.Sqrt(chord2)-a.reach)
	nearest := stepOf(gap * gap)
	isPoint := chord2 > 9*a.spread && (r.near == 0 || r.near == wholeShare) || g.near[nearest] == 0
	if isPoint && (regions == nil || g.town[nearest] == 0) {
		if regions != nil && regions[answer] >= a.firstRegion && regions[answer] <= a.lastRegion {
			r.region = g.shareIn(tile, regions[answer])
		}
		return r
	}
	near, town, region, first := 0.5, 0.5, 0.5, tile*g.Shape.TileCells
	for i, share := range g.cellShares[first:][:g.Shape.TileCells] {
		if share > 0 {
			cell, share := g.relateCell(first+i, answer), float64(share)
			near, town, region = near+float64(share*float64(cell.near)), town+float64(share*float64(cell.town)), region+float64(share*float64(cell.region))
		}
	}
	if r.town, r.region = uint8(town), uint8(region); !isPoint {
		r.near = uint8(near)
	}
	return r
}

func (g *geometry) shareIn(tile int, region uint32) uint8 {
	first, sum := tile*g.Shape.TileCells, float32(0)
	for i, own := range g.model.Cells.Region[first:][:g.Shape.TileCells] {
		if own == region {
			sum += g.cellShares[first+i]
		}
	}
	return uint8(float32(sum*wholeShare) + 0.5)
}
