// Package toponym joins the names of places to a model's cells. A name becomes
// observations like a word's, so that the same kernels and fitted weights serve both.
package toponym

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"geokde/engine/geo"
	"geokde/engine/places"
	"geokde/engine/places/profile"
	"geokde/format"
	"geokde/kernels"
)

// Gazetteer knows which of a model's cells lie in each place. It is safe for concurrent use, within the model's Use.
type Gazetteer struct {
	cells     *format.Cells
	tileCells uint32
	cellKm    float64
	index     func() *index

	mutex sync.Mutex
	homes map[reading]*Home
	areas sync.Map // a region's key or a country's code, to its []share
}

type index struct {
	regions   map[string][]uint32 // the slots of each, by its key
	countries map[string]*country
	inTile    []int // how many cells each has
}

type country struct {
	slots     [][]uint32 // by region
	documents float64
	// favour is how much likelier than by population alone a name is to mean a place here, since more of its people post.
	favour float64
}

// Open returns the gazetteer of a model, or nil if its recipe has none.
func Open(model *format.Model) (*Gazetteer, error) {
	switch version := model.Settings.Recipe.Gazetteer; {
	case version == "":
		return nil, nil
	case version != profile.Version:
		return nil, fmt.Errorf("the model reads places as %q, which this release lacks; upgrade geokde", version)
	case model.Cells.Region == nil:
		return nil, fmt.Errorf("the cells have no regions: %w", format.ErrDamaged)
	}
	return New(&model.Cells, model.Settings.Shape, geo.Grid{Rows: model.Settings.GridRows}), nil
}

// New returns the gazetteer of cells that have regions.
func New(cells *format.Cells, shape format.Shape, grid geo.Grid) *Gazetteer {
	g := &Gazetteer{cells: cells, tileCells: uint32(shape.TileCells), cellKm: grid.CellKm(), homes: map[reading]*Home{}}
	g.index = sync.OnceValue(g.newIndex)
	return g
}

func (g *Gazetteer) newIndex() *index {
	const favourPower = 0.6 // below 1, since a model's own spread of authors is not the user's
	x := &index{regions: make(map[string][]uint32, len(g.cells.RegionKeys)), countries: map[string]*country{}, inTile: make([]int, len(g.cells.Region)/int(g.tileCells))}
	byRegion, documents := make([][]uint32, len(g.cells.RegionKeys)), make([]float64, len(g.cells.RegionKeys))
	for slot, region := range g.cells.Region {
		if g.cells.Number[slot] != format.NoCell {
			x.inTile[uint32(slot)/g.tileCells]++
			byRegion[region], documents[region] = append(byRegion[region], uint32(slot)), documents[region]+g.weight(uint32(slot))
		}
	}
	total, people := 0.0, 1.0
	for region, slots := range byRegion {
		if key := g.cells.RegionKeys[region]; len(slots) > 0 {
			code := key[:min(2, len(key))]
			if x.countries[code] == nil {
				x.countries[code], people = &country{}, people+float64(places.CountryPopulation(code))
			}
			c := x.countries[code]
			x.regions[key], c.slots, c.documents, total = slots, append(c.slots, slots), c.documents+documents[region], total+documents[region]
		}
	}
	for code, c := range x.countries {
		const fewPeople = 1e6 // keeps one visitor from making an island the likeliest meaning
		c.favour = kernels.Exp(favourPower * kernels.Log(c.documents/total*people/(float64(places.CountryPopulation(code))+fewPeople)))
	}
	return x
}

func (g *Gazetteer) weight(slot uint32) float64 { return float64(g.cells.Documents[slot]) + 1e-3 }

// Meaning is a place that a name may mean, with its share among the name's meanings.
type Meaning = profile.Place

// Favour reweighs meanings by where the model's authors are, and leaves out those that are unlikely or
// have no cell. It sorts what is left, likeliest first, and returns the share that it had of the whole.
func (g *Gazetteer) Favour(meanings []Meaning) (_ []Meaning, inside float64) {
	const absentFavour, leastShare = 0.1, 0.02
	x, kept, total := g.index(), meanings[:0], 1e-30
	for _, m := range meanings {
		c := x.countries[m.Country]
		if c == nil {
			total += float64(absentFavour * float64(m.Share))
			continue
		}
		if m.Alternative || len(meanings) < 2 || meanings[1].Alternative {
			m.Share *= float32(c.favour)
		}
		if total += float64(m.Share); m.Region == places.NoRegion || x.regions[m.Region.Key()] != nil {
			kept, inside = append(kept, m), inside+float64(m.Share)
		}
	}
	kept = slices.DeleteFunc(kept, func(m Meaning) bool { return float64(m.Share) <= leastShare*inside })
	for i := range kept {
		kept[i].Share /= float32(inside)
	}
	slices.SortStableFunc(kept, func(a, b Meaning) int { return cmp.Compare(b.Share, a.Share) })
	return kept, inside / total
}

// EachCell visits the cells of a meaning, with their weights.
func (g *Gazetteer) EachCell(m *Meaning, visit func(slot uint32, weight float64)) {
	x := g.index()
	var regions [][]uint32
	if m.Region != places.NoRegion {
		regions = [][]uint32{x.regions[m.Region.Key()]}
	} else if c := x.countries[m.Country]; c != nil {
		regions = c.slots
	}
	whole, found := m.Level == profile.Country || m.Level == profile.Region, false
	// A town that is no wider than a cell is its own cell alone.
	for i := 0; i < len(regions) && (whole || float64(m.RadiusKm) > g.cellKm); i++ {
		for _, slot := range regions[i] {
			if whole || g.km2(slot, m.Point) <= float64(m.RadiusKm*m.RadiusKm) {
				found = true
				visit(slot, g.weight(slot))
			}
		}
	}
	if !found && !whole {
		if slot, ok := g.nearest(regions, m.Point); ok {
			visit(slot, 1)
		}
	}
}

func (g *Gazetteer) nearest(regions [][]uint32, p geo.Point) (nearest uint32, ok bool) {
	const mostKm = 150
	least := (mostKm + g.cellKm) * (mostKm + g.cellKm)
	for _, slots := range regions {
		for _, slot := range slots {
			if km2 := g.km2(slot, p); km2 < least {
				nearest, least, ok = slot, km2, true
			}
		}
	}
	return nearest, ok
}

// km2 is the squared distance on a flat map, which is near enough within a region.
func (g *Gazetteer) km2(slot uint32, p geo.Point) float64 {
	const kmPerDegree = geo.EarthRadiusKm * math.Pi / 180
	north, east := float64(g.cells.Lat[slot])-p.Lat, math.Abs(float64(g.cells.Lon[slot])-p.Lon)
	east = min(east, 360-east) * (1 - float64(p.Lat*p.Lat)/8100) // a parabola for the cosine
	return (float64(north*north) + float64(east*east)) * kmPerDegree * kmPerDegree
}
