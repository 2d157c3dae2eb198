package count

import (
	"geokde/engine/internal/locate"
	"geokde/format"
)

// portion is the share of a slot that lies in an area.
type portion struct {
	slot  int32
	area  areaID
	share float64
}

// apportion shares out each slot among the areas. Call it within the model's Use.
func apportion(l *locate.Locator, p *partition) (portions []portion) {
	for slot, number := range l.File.Cells.Number {
		if number != format.NoCell {
			portions = append(portions, portion{int32(slot), p.at(l.Point(slot)), 1})
		}
	}
	return portions
}
