package method

import (
	"fmt"

	"geokde/engine/geo"
	"geokde/engine/internal/option"
	"geokde/format"
)

// Allowed tells for each slot whether it is a candidate whose point lies within, which may be nil for everywhere.
func Allowed(cells *format.Cells, point func(slot int) geo.Point, within func(geo.Point) bool) ([]bool, error) {
	allowed, candidates, inside := make([]bool, len(cells.Number)), 0, 0
	for slot, number := range cells.Number {
		if number != format.NoCell && cells.Candidates.Contains(number) {
			candidates++
			if allowed[slot] = within == nil || within(point(slot)); allowed[slot] {
				inside++
			}
		}
	}
	switch {
	case candidates == 0:
		return nil, fmt.Errorf("no cell is a candidate: %w", format.ErrDamaged)
	case inside == 0:
		return nil, option.Errorf("the model has no cell in the region of {Within}: give a wider one, or train on documents from there")
	}
	return allowed, nil
}
