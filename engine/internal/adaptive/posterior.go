package adaptive

import (
	"geokde/engine/internal/method"
	"geokde/engine/internal/query"
	"geokde/engine/internal/token"
)

// Posterior is the probability of each slot, before calibration.
func (s *Scorer) Posterior(q *query.Query) ([]float64, error) {
	s.reader.Begin(nil)
	defer s.reader.End()
	d := &s.pipeline[0]
	if err := s.fetch(d, q); err != nil {
		return nil, err
	}
	d.tiles.sum.Sum(d.tiles.masses, s.priorFor(&s.allowed, d.query))
	posterior := make([]float64, s.Shape.Slots())
	for tile, mass := range exactSoftmax(d.tiles.masses) {
		if s.allowed.prior[tile] != excluded {
			s.open(&s.spare, d, s.allowed.viewOf(tile))
			s.spare.cells.sum.Sum(s.spare.cells.masses, s.spare.prior)
			for cell, share := range exactSoftmax(s.spare.cells.masses) {
				posterior[tile*s.Shape.TileCells+cell] = mass * share
			}
		}
	}
	return posterior, nil
}

func exactSoftmax(scores []int32) []float64 {
	nats := make([]float64, len(scores))
	for i, score := range scores {
		nats[i] = float64(score) / scorePerNat
	}
	return method.Softmax(nats)
}

// Evidence is what each term adds to a slot's log-odds: its tile's score, and
// the cell's score relative to the rest of the tile.
func (s *Scorer) Evidence(q *query.Query, slot int) ([]float64, error) {
	s.reader.Begin(nil)
	defer s.reader.End()
	d, tile := &s.pipeline[0], slot/s.Shape.TileCells
	if err := s.fetch(d, q); err != nil {
		return nil, err
	}
	evidence, finder := make([]float64, len(d.query.Terms)+int(d.Terms[token.Home])), s.Shape.Finder(tile)
	for i := range evidence {
		var row []byte
		var err error
		byTile, byCell := d.byTile.field[token.Home], d.byCell.field[token.Home]
		if i < len(d.query.Terms) {
			byTile, byCell = d.byTile.of(&q.Terms[i]), d.byCell.of(&q.Terms[i])
			row, err = s.reader.Row(q.Terms[i].Row)
		} else {
			row, err = s.homeRow(q.Home)
		}
		if err != nil {
			return nil, err
		}
		score := float64(float64(byTile) * float64(row[tile]))
		if start, ok := finder.Find(row); ok {
			steps := float64(row[start+slot%s.Shape.TileCells])
			for cell, share := range s.allowed.cellShares[tile*s.Shape.TileCells:][:s.Shape.TileCells] {
				steps -= float64(float64(share) * float64(row[start+cell]))
			}
			score += float64(float64(byCell) * steps)
		}
		evidence[i] = score / scorePerNat
	}
	return evidence, nil
}
