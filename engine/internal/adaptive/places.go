package adaptive

import (
	"cmp"
	"slices"

	"geokde/engine/internal/query"
	"geokde/kernels"
)

// listPlaces lists the answer and its rivals: the best cells of the likeliest
// tiles, NearKm or more apart. Each has the mass near it that no earlier one took.
func (s *Scorer) listPlaces(f *flight, o *outlook, a *query.Answer) {
	a.Top = append(a.Top, query.Candidate{Slot: a.Slot, Probability: a.Confidence})
	s.left = append(s.left[:0], f.tiles.masses...)
	s.claim(f, &f.opening, f.cell)
	// The rivals share what the calibrated confidence leaves.
	rest := int32(1)
	for _, mass := range s.left {
		rest += mass
	}
	scale := (1 - a.Confidence) / max(float64(rest), (1-o.near)*float64(f.tiles.total))
	s.untried = append(s.untried[:0], s.left...)
	for tries := 0; tries < 4*s.top && len(a.Top) < s.top; tries++ {
		tile, mass := kernels.ArgMax(s.untried)
		if mass == 0 {
			break
		}
		s.untried[tile] = 0
		s.open(&s.spare, f, tile)
		s.spare.cells.soften(s.spare.prior, cellPart)
		cell := s.leastLoss(&s.spare.cells, &s.spare.base)
		slot := tile*s.shape.TileCells + cell
		if !slices.ContainsFunc(a.Top, func(c query.Candidate) bool {
			return s.positions[c.Slot].Chord2(&s.positions[slot]) < s.NearKm*s.NearKm
		}) {
			a.Top = append(a.Top, query.Candidate{Slot: slot, Probability: float64(s.claim(f, &s.spare, cell)) * scale})
		}
	}
	slices.SortStableFunc(a.Top, func(a, b query.Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
}

// claim takes the mass near a cell out of what is left, and returns it.
func (s *Scorer) claim(f *flight, o *opening, cell int) (claimed int32) {
	var own outlook
	bearings := s.bearingsOf(o.view, cell)
	for tile, mass := range f.tiles.masses {
		if tile == o.tile {
			mass = int32(own.add(o.cells.likely, bearings[bearingBytes*s.shape.Tiles:], -1, o.cellScale(f)))
		} else if mass *= int32(bearings[bearingBytes*tile+1]); mass == 0 {
			continue
		}
		mass = min(mass/wholeShare, s.left[tile])
		s.left[tile], claimed = s.left[tile]-mass, claimed+mass
	}
	return claimed
}
