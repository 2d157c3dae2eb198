package locate

import "geokde/engine/internal/method"

// Spreads holds the distributions of a batch's answers, end to end.
type Spreads struct {
	each   []heldSpread
	shares []method.Share
}

type heldSpread struct{ atPoint, start, end int32 }

func (s *Spreads) reset() { s.each, s.shares = s.each[:0], s.shares[:0] }

func (s *Spreads) add(spread *method.Spread) {
	start := len(s.shares)
	s.shares = append(s.shares, spread.Shares...)
	s.each = append(s.each, heldSpread{spread.AtPoint, int32(start), int32(len(s.shares))})
}

// Of returns the spread of the batch's i-th document.
func (s *Spreads) Of(i int) method.Spread {
	held := s.each[i]
	return method.Spread{AtPoint: held.atPoint, Shares: s.shares[held.start:held.end]}
}
