package count

import (
	"geokde/engine/geo"
	"geokde/engine/internal/locate"
	"geokde/engine/places"
	"geokde/format"
)

// portion is the share of a slot that lies in an area.
type portion struct {
	slot  int32
	area  areaID
	share float64
}

// apportion shares out each slot among the areas. Where these can be smaller than a cell, its towns get it, by their people.
// Call it within the model's Use.
func apportion(l *locate.Locator, p *partition, within func(geo.Point) bool) (portions []portion) {
	cells := &l.File.Cells
	inside := make([]bool, len(cells.Number))
	for slot, number := range cells.Number {
		inside[slot] = number != format.NoCell && (within == nil || within(l.Point(slot)))
	}
	regions := make([]places.RegionID, len(cells.RegionKeys))
	for i, key := range cells.RegionKeys {
		regions[i], _ = places.RegionByKey(key)
	}
	people := make([]float64, len(cells.Number))
	if p.atTown != nil {
		eachTown(l, regions, inside, func(slot int32, town places.TownID, population float64) {
			people[slot] += population
			area := p.atTown(town)
			if last := len(portions) - 1; last >= 0 && portions[last].slot == slot && portions[last].area == area {
				portions[last].share += population
			} else {
				portions = append(portions, portion{slot, area, population})
			}
		})
	}
	for i := range portions {
		portions[i].share /= people[portions[i].slot]
	}
	for slot, number := range cells.Number {
		switch {
		case number == format.NoCell || people[slot] > 0:
		case !inside[slot]:
			portions = append(portions, portion{int32(slot), elsewhere, 1})
		case p.ofRegion != nil && regions[cells.Region[slot]] != places.NoRegion:
			portions = append(portions, portion{int32(slot), p.ofRegion(regions[cells.Region[slot]]), 1})
		default:
			portions = append(portions, portion{int32(slot), p.at(l.Point(slot)), 1})
		}
	}
	return portions
}

// eachTown visits the towns in the wanted slots, but for the parts of larger ones.
func eachTown(l *locate.Locator, regions []places.RegionID, wanted []bool, visit func(slot int32, town places.TownID, population float64)) {
	cells := &l.File.Cells
	key := func(cell uint32, region places.RegionID) uint64 { return uint64(cell)<<32 | uint64(uint32(region)) }
	slots := make(map[uint64]int32, len(wanted)/2)
	for slot, number := range cells.Number {
		if wanted[slot] {
			slots[key(number, regions[cells.Region[slot]])] = int32(slot)
		}
	}
	for id := range places.TownID(places.TownCount()) {
		if slot, found := slots[key(l.Grid.Cell(id.Point()), id.Region())]; found && id.Population() > 0 && !places.TownAt(id).Section {
			visit(slot, id, float64(id.Population()))
		}
	}
}
