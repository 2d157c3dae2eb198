package adaptive

import (
	"geokde/engine/geo"
	"geokde/engine/internal/method"
	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/format"
)

// townFinder remembers which town each name of a text means.
type townFinder struct {
	byRow        map[uint32]*toponym.Town // nil for the name of a region or a country
	observations format.Observations
}

// The ways in which a query can name the town of its answer.
const (
	notNamed = iota
	namedInText
	namedInProfile
)

// A profile's town is answered in place of a larger neighbour in another region, unless that is so many times as likely.
const tileOdds, cellOdds = 3, 6

// homeTown is the one town that a profile clearly names, or nil.
func homeTown(d *document) *toponym.Town {
	if home := d.query.Home; home != nil && home.OneTown {
		return home.Towns[0]
	}
	return nil
}

func (s *Scorer) chooseTile(d *document) int {
	c := &s.allowed.tiles
	tile := s.choose(&d.tiles, c)
	if town := homeTown(d); town != nil {
		if own := int(town.Slot) / s.Shape.TileCells; c.group[own] == c.group[tile] && tileOdds*d.tiles.masses[own] >= max(d.tiles.masses[tile], 1) {
			return own
		}
	}
	return tile
}

func (s *Scorer) homeCellOr(d *document, cell int) int {
	town := homeTown(d)
	if town == nil || int(town.Slot)/s.Shape.TileCells != d.tile {
		return cell
	}
	own := int(town.Slot) % s.Shape.TileCells
	if regions := s.model.Cells.Region; regions[town.Slot] == regions[d.tile*s.Shape.TileCells+cell] ||
		cellOdds*d.cells.masses[own] < max(d.cells.masses[cell], 1) || d.byCountry && d.group[own] != d.group[cell] {
		return cell
	}
	d.cells.weighGroup(&d.contest, own)
	return own
}

// findTown lets a town that the query names stand for the answer's cell, if that is the town's own or next to it.
func (s *Scorer) findTown(d *document, a *method.Answer) (named int, err error) {
	a.Town = nil
	if home := d.query.Home; home != nil {
		for _, town := range home.Towns {
			if s.standsFor(town, a.Slot) {
				a.Town = &town.Spot
				return namedInProfile, nil
			}
		}
	}
	largest, terms := 0, d.query.Terms
	for i := int(d.Terms[token.Text]); d.Terms[token.Name] > 0 && i < len(terms); i++ {
		if terms[i].Field != token.Name {
			continue
		}
		town, err := s.townOf(terms[i].Row)
		if err != nil {
			return notNamed, err
		}
		if town != nil && town.Population >= largest && s.standsFor(town, a.Slot) && (town.Population > largest || a.Town == nil || town.GeonamesID < a.Town.GeonamesID) {
			a.Town, largest, named = &town.Spot, town.Population, namedInText
		}
	}
	return named, nil
}

func (s *Scorer) standsFor(town *toponym.Town, slot int) bool {
	// Where cells are finer than a town, the words may know better than its centre.
	reach2 := min(geo.TownKm*geo.TownKm, 12*s.all.blur)
	regions := s.model.Cells.Region
	return town.InRegion && (int(town.Slot) == slot || regions[town.Slot] == regions[slot] && town.Position.Chord2(&s.Positions[slot]) <= reach2) &&
		(s.within == nil || s.within(town.Point))
}

func (s *Scorer) townOf(row uint32) (*toponym.Town, error) {
	f := &s.towns
	town, known := f.byRow[row]
	if known || s.model.Cells.Region == nil {
		return town, nil
	}
	if err := s.model.ReadObservations(&f.observations, row); err != nil {
		return nil, err
	}
	if f.byRow == nil {
		f.byRow = map[uint32]*toponym.Town{}
	}
	town = toponym.TownOf(&f.observations, &s.model.Cells)
	f.byRow[row] = town
	return town, nil
}
