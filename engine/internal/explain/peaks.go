package explain

import (
	"cmp"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/method"
)

// peaks lists the answer and then the posterior's other summits, NearKm or more apart, up to most in all.
// Each has the mass near it that no higher one took.
func peaks(l *locate.Locator, posterior []float64, answer, most int) []method.Candidate {
	numbers, byCell := l.File.Cells.Number, map[uint32]float64{}
	var slots []int
	for slot, p := range posterior {
		if p > 0 {
			slots, byCell[numbers[slot]] = append(slots, slot), p
		}
	}
	slices.SortStableFunc(slots, func(a, b int) int { return cmp.Compare(posterior[b], posterior[a]) })

	var found []method.Candidate
	taken := make([]bool, len(posterior))
	take := func(peak int) {
		c, at := method.Candidate{Slot: peak}, l.Point(peak)
		for _, slot := range slots {
			if !taken[slot] && geo.Km(at, l.Point(slot)) <= l.NearKm {
				taken[slot], c.Probability = true, min(1, c.Probability+posterior[slot])
			}
		}
		found = append(found, c)
	}
	take(answer)
	for _, slot := range slots {
		if len(found) < most && !taken[slot] && isSummit(l.Grid, byCell, numbers[slot]) {
			take(slot)
		}
	}
	slices.SortStableFunc(found[1:], func(a, b method.Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
	return found
}

func isSummit(grid geo.Grid, byCell map[uint32]float64, cell uint32) bool {
	columns := grid.Columns()
	column, row := int(cell)%columns, int(cell)/columns
	for y := max(0, row-1); y <= row+1; y++ {
		for x := column - 1; x <= column+1; x++ {
			if byCell[uint32(y*columns+(x+columns)%columns)] > byCell[cell] {
				return false
			}
		}
	}
	return true
}
