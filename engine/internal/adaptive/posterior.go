package adaptive

import "geokde/engine/internal/query"

// Posterior is the probability of each slot, before calibration.
func (s *Scorer) Posterior(q *query.Query) ([]float64, error) {
	s.reader.Begin(nil)
	defer s.reader.End()
	f := &s.flights[0]
	if err := s.fetch(f, q); err != nil {
		return nil, err
	}
	f.tiles.sum.Sum(f.tiles.masses, s.tileBase.prior)
	posterior := make([]float64, s.shape.Slots())
	for tile, mass := range softmax(f.tiles.masses) {
		if s.tileBase.taboo[tile] == 0 {
			s.open(&s.spare, f, tile)
			s.spare.cells.sum.Sum(s.spare.cells.masses, s.spare.prior)
			for cell, share := range softmax(s.spare.cells.masses) {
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
	s.reader.Begin(nil)
	defer s.reader.End()
	w, tile := s.weigh(makeupOf(q.Terms, q.Posts)), slot/s.shape.TileCells
	evidence, finder := make([]float64, len(q.Terms)), s.shape.Finder(tile)
	for i, term := range q.Terms {
		row, err := s.reader.Row(term.Row)
		if err != nil {
			return nil, err
		}
		score := float64(float64(w.byTile.field[term.Field]) * float64(row[tile]))
		if start, ok := finder.Find(row); ok {
			steps := float64(row[start+slot%s.shape.TileCells])
			for cell, share := range s.cellShares[tile*s.shape.TileCells:][:s.shape.TileCells] {
				steps -= float64(share * float64(row[start+cell]))
			}
			score += float64(float64(w.byCell.field[term.Field]) * steps)
		}
		evidence[i] = score / scorePerNat
	}
	return evidence, nil
}
