package adaptive

import (
	"geokde/engine/internal/token"
	"geokde/kernels"
)

// weighing is all that follows from a query's makeup.
type weighing struct {
	makeup
	byTile, byCell weights
	logTerms       float64 // of the text
	logPosts       float64
}

// weights is each field's integer weight on one level.
type weights struct {
	field [token.Fields]int32
	mass  float64 // the sum of τ over all terms
}

func (s *Scorer) weigh(m makeup) *weighing {
	hash := m.posts * 101
	for field, terms := range m.terms {
		hash += terms * (1 + 37*field)
	}
	w := &s.recent[uint(hash)%uint(len(s.recent))]
	if w.makeup != m {
		*w = weighing{m, s.Tile.integers(&m), s.Cell.integers(&m), logCount(m.terms[token.Text]), logCount(m.posts)}
	}
	return w
}

func (w *Weights) integers(m *makeup) (out weights) {
	const perTau = kernels.ScoreBit / stepsPerBit
	taus, mass := w.taus(m)
	scale := 1.0
	if mass > mostWeight/perTau {
		scale = mostWeight / perTau / mass
	}
	for field, tau := range taus {
		out.field[field] = int32(float64(tau*scale*perTau) + 0.5)
	}
	out.mass = mass * scale
	return out
}

func (b *base) addLength(sum *kernels.Rows, w *weights) {
	sum.Add(b.length, int32(min(w.mass*b.lengthStep, kernels.MaxWeight)))
}
