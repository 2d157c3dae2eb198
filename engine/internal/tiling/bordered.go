package tiling

import (
	"cmp"
	"math"
	"slices"

	"geokde/engine/geo"
)

// Bordered returns tiles that are small where the weight is, and follow borders and the gaps between
// cells: the number wanted, if there are cells enough, and more if capacity demands. It reorders cells.
// A tile lies in one country, or holds small ones whole; and in one region, or holds its regions whole.
func Bordered(cells []Cell, capacity, wanted int) [][]Cell {
	const countriesPerTile = 0.45 // the other tiles are left for the large ones
	tiles := joinSmall(groupBy(cells, byCountry), capacity, int(countriesPerTile*float64(wanted)))
	spreads := make([]float64, len(tiles))
	for i, tile := range tiles {
		spreads[i] = scatter(tile)
	}
	for {
		next := slices.IndexFunc(tiles, func(tile []Cell) bool { return len(tile) > capacity })
		if next < 0 {
			next = slices.Index(spreads, slices.Max(spreads))
			if len(tiles) >= RoundUp(max(wanted, len(tiles))) || spreads[next] == 0 {
				return tiles
			}
		}
		first, second := splitAtBorder(tiles[next])
		tiles = slices.Replace(tiles, next, next+1, first, second)
		spreads = slices.Replace(spreads, next, next+1, scatter(first), scatter(second))
	}
}

func byCountry(c *Cell) uint32 { return c.Country }
func byRegion(c *Cell) uint32  { return c.Region }

func groupBy(cells []Cell, key func(*Cell) uint32) (groups [][]Cell) {
	slices.SortFunc(cells, func(a, b Cell) int { return cmp.Or(cmp.Compare(key(&a), key(&b)), cmp.Compare(a.Number, b.Number)) })
	for len(cells) > 0 {
		n := 1
		for n < len(cells) && key(&cells[n]) == key(&cells[0]) {
			n++
		}
		groups, cells = append(groups, cells[:n:n]), cells[n:]
	}
	return groups
}

// joinSmall joins the two groups whose union adds the least weighted distance, until few enough are left or none fit together.
func joinSmall(groups [][]Cell, capacity, most int) [][]Cell {
	centres := centresOf(groups)
	for len(groups) > most {
		first, second, least := -1, -1, math.Inf(1)
		for i := range groups {
			for j := range groups[:i] {
				a, b := &centres[i], &centres[j]
				if cost := (a.Weight + b.Weight) * geo.ArcKm(a.Position.Chord2(&b.Position)); cost < least && len(groups[i])+len(groups[j]) <= capacity {
					first, second, least = j, i, cost
				}
			}
		}
		if first < 0 {
			break
		}
		groups[first] = slices.Concat(groups[first], groups[second])
		centres[first].Position, centres[first].Weight = Centre(groups[first])
		groups, centres = slices.Delete(groups, second, second+1), slices.Delete(centres, second, second+1)
	}
	return groups
}

// centresOf has a cell for each group, numbered by its position.
func centresOf(groups [][]Cell) []Cell {
	centres := make([]Cell, len(groups))
	for i, group := range groups {
		centres[i].Position, centres[i].Weight = Centre(group)
		centres[i].Number = uint32(i)
	}
	return centres
}

// splitAtBorder cuts between countries if there are several, else between regions, else between cells.
func splitAtBorder(cells []Cell) (first, second []Cell) {
	groups := groupBy(cells, byCountry)
	if len(groups) == 1 {
		groups = groupBy(cells, byRegion)
	}
	if len(groups) == 1 {
		at := bisect(cells, 1)
		return cells[:at], cells[at:]
	}
	centres := centresOf(groups)
	at := bisect(centres, 1)
	for i, centre := range centres {
		if i < at {
			first = append(first, groups[centre.Number]...)
		} else {
			second = append(second, groups[centre.Number]...)
		}
	}
	return first, second
}
