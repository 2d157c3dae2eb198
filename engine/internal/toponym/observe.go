package toponym

import (
	"cmp"
	"math"
	"slices"

	"geokde/engine/places"
	"geokde/engine/places/profile"
	"geokde/format"
)

// WholeTile marks a count that stands for every cell of its site's tile. It keeps a country to a few sites.
const WholeTile = 1 << 31

// share is a cell's part of a meaning, or a tile's.
type share struct {
	slot  uint32
	whole uint32 // WholeTile or 0
	value float64
}

func bySlot(a, b share) int { return cmp.Compare(a.slot, b.slot) }

// sharesOf sum to 1, in order of slot. Those of regions and countries are remembered.
func (g *Gazetteer) sharesOf(m *Meaning) (shares []share) {
	key := ""
	if m.Level == profile.Country || m.Level == profile.Region {
		if key = m.Country; m.Region != places.NoRegion {
			key = m.Region.Key()
		}
		if known, ok := g.areas.Load(key); ok {
			return known.([]share)
		}
	}
	sum := 0.0
	g.EachCell(m, func(slot uint32, weight float64) {
		if key != "" { // one heap of geotags must not make a state's name mean a town
			weight = math.Sqrt(weight * math.Sqrt(weight))
		}

		shares, sum = append(shares, share{slot: slot, value: weight}), sum+weight
	})
	for i := range shares {
		shares[i].value /= sum
	}
	if slices.SortFunc(shares, bySlot); key != "" {
		shares = g.joinWholeTiles(shares)
		g.areas.Store(key, shares)
	}
	return shares
}

func (g *Gazetteer) joinWholeTiles(shares []share) (joined []share) {
	const leastCells = 16 // that are worth joining
	for len(shares) > 0 {
		tile, n, sum := shares[0].slot/g.tileCells, 0, 0.0
		for ; n < len(shares) && shares[n].slot/g.tileCells == tile; n++ {
			sum += shares[n].value
		}
		if n >= leastCells && n == g.index().inTile[tile] {
			joined = append(joined, share{shares[0].slot, WholeTile, sum})
		} else {
			joined = append(joined, shares[:n]...)
		}
		shares = shares[n:]
	}
	return joined
}

// Observe fills o's sites, and counts that sum to about total. A cell whose count would round to 0 is left out.
func (g *Gazetteer) Observe(o *format.Observations, meanings []Meaning, total float64) {
	var shares []share
	for i := range meanings {
		for _, s := range g.sharesOf(&meanings[i]) {
			s.value *= total * float64(meanings[i].Share)
			shares = append(shares, s)
		}
	}
	if len(meanings) > 1 {
		slices.SortStableFunc(shares, bySlot)
	}
	o.Sites, o.Counts = o.Sites[:0], o.Counts[:0]
	for _, s := range shares {
		switch count, last := uint32(s.value+0.5), len(o.Sites)-1; {
		case count == 0:
		case last >= 0 && o.Sites[last] == s.slot:
			o.Counts[last] = (o.Counts[last] + count) | s.whole
		default:
			o.Sites, o.Counts = append(o.Sites, s.slot), append(o.Counts, count|s.whole)
		}
	}
}
