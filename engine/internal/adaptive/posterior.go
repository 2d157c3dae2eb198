package adaptive

import "geokde/engine/internal/query"

// Posterior is the probability of each slot, before calibration.
func (s *Scorer) Posterior(q *query.Query) ([]float64, error) {
	s.reader.Begin()
	defer s.reader.End()
	f := &s.flight[0]
	if err := s.fetch(f, q); err != nil {
		return nil, err
	}
	f.sum.Sum(f.posterior, s.tileBase.prior)
	posterior := make([]float64, s.shape.Slots())
	for tile, mass := range softmax(f.posterior) {
		if s.tileTaboo[tile] == 0 {
			s.open(&s.spare, f, tile)
			s.spare.sum.Sum(s.spare.posterior, s.spare.prior)
			for cell, share := range softmax(s.spare.posterior) {
				posterior[tile*s.shape.TileCells+cell] = mass * share
			}
		}
	}
	return posterior, nil
}

func softmax(scores []int32) []float64 {
	nats := make([]float64, len(scores))
	for i, score := range scores {
		nats[i] = float64(score) / scorePerNat
	}
	return query.Softmax(nats)
}

// Evidence is what each term adds to a slot's log-odds: its tile's score, and
// the cell's score relative to the rest of the tile.
func (s *Scorer) Evidence(q *query.Query, slot int) ([]float64, error) {
	s.reader.Begin()
	defer s.reader.End()
	var byTile, byCell weighting
	m, tile := makeupOf(q), slot/s.shape.TileCells
	s.weigh(&m, &byTile, &byCell)
	evidence, finder := make([]float64, len(q.Terms)), s.shape.Finder(tile)
	for i, term := range q.Terms {
		row, err := s.reader.Row(term.Row)
		if err != nil {
			return nil, err
		}
		score := float64(byTile.field[term.Field]) * float64(row[tile])
		if start, ok := finder.Find(row); ok {
			steps := float64(row[start+slot%s.shape.TileCells])
			for cell, share := range s.cellShares[tile*s.shape.TileCells:][:s.shape.TileCells] {
				steps -= float64(share * float64(row[start+cell]))
			}
			score += float64(float64(byCell.field[term.Field]) * steps)
		}
		evidence[i] = score / scorePerNat
	}
	return evidence, nil
}
