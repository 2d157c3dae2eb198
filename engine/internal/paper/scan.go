package paper

import (
	"math"
	"slices"

	"geokde/engine/internal/method"
	"geokde/engine/internal/query"
	"geokde/format"
)

// scan scores every slot in 64 bits, holding one row at a time.
func (s *Scorer) scan(q *query.Query) ([]int64, error) {
	scores, length := make([]int64, s.shape.Slots()), s.length(q)
	for slot := range scores {
		scores[slot] = int64(s.priorUnits(s.model.Cells.Documents[slot])) - s.timesZ(length, slot)
	}
	for _, term := range q.Terms {
		row, err := s.reader.Row(term.Row)
		if err != nil {
			return nil, err
		}
		for tile := range s.shape.Tiles {
			finder := s.shape.Finder(tile)
			if start, ok := finder.Find(row); ok {
				for i := range s.shape.TileCells {
					scores[tile*s.shape.TileCells+i] += int64(term.Count) * valueAt(row[start:], i)
				}
			}
		}
	}
	return scores, nil
}

func (s *Scorer) scanForBest(q *query.Query) (int, error) {
	scores, err := s.scan(q)
	best := s.fallback
	for slot, score := range scores {
		if s.prior[slot] != excluded && beats(&s.model.Cells, slot, score, best, scores[best]) {
			best = slot
		}
	}
	return best, err
}

// logScores is each slot's score in nats, and that of a cell without mass. For
// Kullback-Leibler it is minus the divergence, with counts over the number of distinct words.
func (s *Scorer) logScores(q *query.Query) (slots []float64, empty float64, err error) {
	s.reader.Begin(nil)
	defer s.reader.End()
	units, err := s.scan(q)
	perNat := s.unitsPerNat
	if s.kl {
		perNat *= float64(max(1, len(q.Terms)))
	}
	for _, score := range units {
		slots = append(slots, float64(score)/perNat)
	}
	return slots, float64(s.priorUnits(0)) / perNat, err
}

// Posterior is the probability of each slot, over the cells that may be an answer.
func (s *Scorer) Posterior(q *query.Query) ([]float64, error) {
	scores, _, err := s.logScores(q)
	if err != nil {
		return nil, err
	}
	for slot := range scores {
		if s.prior[slot] == excluded {
			scores[slot] = math.Inf(-1)
		}
	}
	return method.Softmax(scores), nil
}

// GridPosterior is the probability of every cell of the globe, by cell number.
func (s *Scorer) GridPosterior(q *query.Query) ([]float64, error) {
	slots, empty, err := s.logScores(q)
	if err != nil {
		return nil, err
	}
	scores := slices.Repeat([]float64{empty}, s.grid.Cells())
	for slot, cell := range s.model.Cells.Number {
		if cell != format.NoCell {
			scores[cell] = slots[slot]
		}
	}
	return method.Softmax(scores), nil
}

// Evidence is each term's log-likelihood at a slot, less a constant of the term.
func (s *Scorer) Evidence(q *query.Query, slot int) ([]float64, error) {
	s.reader.Begin(nil)
	defer s.reader.End()
	evidence, finder := make([]float64, len(q.Terms)), s.shape.Finder(slot/s.shape.TileCells)
	for i, term := range q.Terms {
		row, err := s.reader.Row(term.Row)
		if err != nil {
			return nil, err
		}
		units := -s.timesZ(1, slot)
		if start, ok := finder.Find(row); ok {
			units += valueAt(row[start:], slot%s.shape.TileCells)
		}
		evidence[i] = float64(term.Count) * float64(units) / s.unitsPerNat
	}
	return evidence, nil
}
