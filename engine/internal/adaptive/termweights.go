package adaptive

import (
	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/query"
	"geokde/engine/internal/token"
	"geokde/kernels"
)

// termWeights is all that follows from a query's field counts.
type termWeights struct {
	density.FieldCounts
	byTile, byCell     levelWeights
	logTerms, logPosts float64
}

// levelWeights is each field's τ on one level, in fixed point.
type levelWeights struct {
	field  [token.QueryFields]int32
	length float64 // the sum of τ over the terms that Length goes with
}

func (w *levelWeights) of(term *query.Term) int32 {
	if term.Field == token.Name {
		return min(w.field[token.Name]*density.Emphasis(term.Count)/16, kernels.MaxWeight)
	}
	return w.field[term.Field%token.Field(token.QueryFields)]
}

// weigh remembers recent counts, which few documents are the first to have.
func (s *Scorer) weigh(c density.FieldCounts) *termWeights {
	hash := uint32(c.Posts*5 + c.HomeQuarters)
	for _, terms := range c.Terms {
		hash = hash*0x9e3779b1 + uint32(terms)
	}
	w := &s.recent[hash*0x9e3779b1>>(32-recentBits)]
	if w.FieldCounts != c {
		trust := s.textTrust
		*w = termWeights{c, fixedPoint(s.Tiles.Weights, &c, trust), fixedPoint(&s.Levels.Cell, &c, trust), density.LogCount(c.Terms[token.Text]), density.LogCount(c.Posts)}
	}
	return w
}

const recentBits = 12

func fixedPoint(w *density.Weights, c *density.FieldCounts, textTrust float64) (out levelWeights) {
	const perTau = kernels.ScoreBit / density.StepsPerBit
	taus, length := w.Taus(c)
	trusted := min(taus[token.Text]*textTrust, density.MostTau)
	length += float64((trusted - taus[token.Text]) * float64(c.Terms[token.Text]))
	taus[token.Text] = trusted
	scale, sum := 1.0, length+float64(2*taus[token.Name]*float64(c.Terms[token.Name]))
	if sum > mostWeight/perTau {
		scale = mostWeight / perTau / sum
	}
	for field, tau := range taus {
		out.field[field] = int32(float64(tau*scale*perTau) + 0.5)
	}
	out.length = length * scale
	return out
}

func (c *contest) addLength(sum *kernels.Rows, w *levelWeights) {
	sum.Add(c.length, int32(min(w.length*c.lengthStep, kernels.MaxWeight)))
}
