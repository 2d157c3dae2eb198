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
	s.left = append(s.left[:0], f.posterior...)
	s.claim(f, a.Slot)
	// The rivals share what the calibrated confidence leaves.
	rest := int32(1)
	for _, mass := range s.left {
		rest += mass
	}
	scale := (1 - a.Confidence) / max(float64(rest), (1-o.near)*float64(f.total))
	untried := s.gains[:s.shape.Tiles]
	copy(untried, s.left)
	for tries := 0; tries < 4*s.top && len(a.Top) < s.top; tries++ {
		tile, mass := kernels.ArgMax(untried)
		if mass == 0 {
			break
		}
		untried[tile] = 0
		s.open(&s.spare, f, tile)
		s.spare.sum.Sum(s.spare.posterior, s.spare.prior)
		cell, _ := kernels.ArgMax(s.spare.posterior)
		slot := tile*s.shape.TileCells + cell
		if !slices.ContainsFunc(a.Top, func(c query.Candidate) bool {
			return s.positions[c.Slot].Chord2(&s.positions[slot]) < s.NearKm*s.NearKm
		}) {
			a.Top = append(a.Top, query.Candidate{Slot: slot, Probability: float64(s.claim(f, slot)) * scale})
		}
	}
	slices.SortStableFunc(a.Top, func(a, b query.Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
}

// claim takes the mass near a slot out of what is left, and returns it.
func (s *Scorer) claim(f *flight, slot int) (claimed int32) {
	tile := slot / s.shape.TileCells
	s.open(&s.spare, f, tile)
	s.weighCells(&s.spare, f)
	bearings, own := s.spare.bearing[slot%s.shape.TileCells], int32(0)
	for _, cell := range s.spare.likely {
		own += cell.mass * int32(bearings[cell.index].near) / wholeShare
	}
	for t, mass := range f.posterior {
		if t == tile {
			mass = own
		} else {
			mass = mass * int32(bearings[t].near) / wholeShare
		}
		mass = min(mass, s.left[t])
		s.left[t], claimed = s.left[t]-mass, claimed+mass
	}
	return claimed
}
