package adaptive

import (
	"cmp"
	"slices"

	"geokde/engine/internal/method"
	"geokde/kernels"
)

// listRivals lists the answer and the best cells of the likeliest other
// tiles, NearKm or more apart. Each has the mass near it that no earlier one took.
func (s *Scorer) listRivals(d *document, a *method.Answer) {
	const triesPerPlace = 4
	a.Top = append(a.Top, method.Candidate{Slot: a.Slot, Probability: a.Confidence})
	s.left = append(s.left[:0], d.tiles.masses...)
	// The rivals share what the calibrated confidence leaves.
	rest := 1 + d.tiles.total - s.claim(d, &d.opening, d.cell)
	scale := (1 - a.Confidence) / max(float64(rest), (1-s.tally.near)*float64(d.tiles.total))
	s.untried = append(s.untried[:0], s.left...)
	if s.all.geometry != s.allowed.geometry {
		for tile, barred := range s.allowed.tiles.barred {
			s.untried[tile] = max(0, s.untried[tile]+barred)
		}
	}
	for tries := 0; tries < triesPerPlace*s.top && len(a.Top) < s.top; tries++ {
		tile, mass := kernels.ArgMax(s.untried)
		if mass == 0 {
			break
		}
		s.untried[tile] = 0
		s.open(&s.spare, d, s.allowed.viewOf(tile))
		s.spare.cells.softmax(s.spare.prior, cellParts)
		cell := s.choose(&s.spare.cells, &s.spare.contest)
		slot := tile*s.Shape.TileCells + cell
		if slices.ContainsFunc(a.Top, func(c method.Candidate) bool {
			return s.Positions[c.Slot].Chord2(&s.Positions[slot]) < s.NearKm*s.NearKm
		}) {
			continue
		}
		if s.all.geometry != s.allowed.geometry {
			s.open(&s.spare, d, s.all.viewOf(tile))
			s.spare.cells.softmax(s.spare.prior, cellParts)
		}
		a.Top = append(a.Top, method.Candidate{Slot: slot, Probability: float64(s.claim(d, &s.spare, cell)) * scale})
	}
	slices.SortStableFunc(a.Top, func(a, b method.Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
}

// claim takes the mass near a cell out of what is left, and returns it.
func (s *Scorer) claim(d *document, o *opening, cell int) (claimed int32) {
	relations := s.all.relationsOf(o.tileView, cell)
	take := func(tile int, near int64) {
		mass := min(int32(near/wholeShare), s.left[tile])
		s.left[tile], claimed = s.left[tile]-mass, claimed+mass
	}
	own, scale := int64(0), o.cellScale(d, o.cells.likelyMass())
	for _, unit := range o.cells.likely {
		own += int64(unit.Weight*scale>>16) * int64(relations[s.Shape.Tiles+int(unit.Index)].near)
	}
	take(o.tile, own)
	for _, tile := range s.all.nearTiles(o.tileView, cell) {
		take(int(tile), int64(d.tiles.masses[tile])*int64(relations[tile].near))
	}
	return claimed
}
