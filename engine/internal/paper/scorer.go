package paper

import (
	"math"

	"geokde/engine/internal/method"
	"geokde/engine/internal/query"
	"geokde/engine/internal/rows"
	"geokde/engine/internal/tiling"
	"geokde/format"
	"geokde/kernels"
)

// Scorer finds the best cell exactly. It opens tiles in the order of their bounds, until none is left that could win.
type Scorer struct {
	*Classifier
	reader  *rows.Reader
	flights [4]flight
	scores  []int32
	zeros   []byte // a block
	_       [apart]byte
}

// apart keeps what a scorer writes at every step a page away from the next one's. Any
// nearer, and a core's prefetcher takes the other core's lines.
const apart = 4096

// flight is a document under way. Each step ends by asking for the memory of
// the next, which arrives while the other documents take their steps.
type flight struct {
	answer  *method.Answer // nil when the flight is free
	terms   []kernels.Sparse
	length  int
	lacking int32 // what the blocks' bias takes from every score
	sum     kernels.Rows

	bounds []int32        // of every tile at first, and then of the rivals
	rivals []kernels.Pick // the tiles that could beat the first one's best cell
	opened int
	tile   int // the one whose blocks are in sum
	best   int32
}

// NewScorer returns a scorer that reads rows from source.
func (c *Classifier) NewScorer(source *rows.Source) method.Scorer {
	s := &Scorer{Classifier: c, reader: source.NewReader(), zeros: make([]byte, c.shape.BlockBytes())}
	for i := range c.shape.TileCells {
		setValue(s.zeros, i, 0)
	}
	scratch := make([]int32, len(s.flights)*c.shape.Tiles+c.shape.TileCells+apart/4)
	for i := range s.flights {
		s.flights[i].bounds, scratch = scratch[:c.shape.Tiles:c.shape.Tiles], scratch[c.shape.Tiles:]
	}
	s.scores = scratch[:c.shape.TileCells]
	return s
}

// Score answers a batch of queries.
func (s *Scorer) Score(queries []query.Query, answers []method.Answer) error {
	s.reader.Begin(queries)
	defer s.reader.End()
	for i := range s.flights {
		s.flights[i].answer = nil
	}
	for next, busy := 0, true; busy; {
		busy = false
		for i := range s.flights {
			f := &s.flights[i]
			if f.answer != nil {
				s.step(f)
			}
			for ; f.answer == nil && next < len(queries); next++ {
				if err := s.fetch(f, &queries[next], &answers[next]); err != nil {
					return err
				}
			}
			busy = busy || f.answer != nil
		}
	}
	return nil
}

// fetch lists a document's summaries, or answers it at once where pruning does not apply.
func (s *Scorer) fetch(f *flight, q *query.Query, answer *method.Answer) (err error) {
	f.terms, f.length, f.lacking, answer.Slot = f.terms[:0], s.length(q), 0, s.fallback
	if f.length == 0 {
		return nil
	}
	f.sum.Reset(s.shape.Tiles, 1)
	for i := 0; i < len(q.Terms) && f.length <= mostWords && !s.reader.Crowded(); i++ {
		term := &q.Terms[i]
		row := s.reader.Ready(term.Row)
		if row == nil {
			if row, err = s.reader.Row(term.Row); err != nil {
				return err
			}
		}
		f.terms = append(f.terms, kernels.Sparse{Row: row, Weight: int16(term.Count)})
		f.sum.Add(row, term.Count)
		f.lacking += term.Count * bias
	}
	if len(f.terms) < len(q.Terms) || f.length > mostWords {
		answer.Slot, err = s.scanForBest(q)
		return err
	}
	f.sum.Prefetch(s.shape.HeadBytes())
	f.sum.Add(s.leastZ, -int32(f.length))
	f.answer, f.opened, f.best = answer, 0, math.MinInt32
	for _, weight := range zWeights(f.length) {
		f.lacking -= int32(weight) * bias
	}
	return nil
}

func (s *Scorer) step(f *flight) {
	if f.opened == 0 {
		f.bounds = f.bounds[:s.shape.Tiles]
		f.sum.Sum(f.bounds, s.priorBound)
		tile, _ := kernels.ArgMax(f.bounds)
		f.bounds[tile] = math.MinInt32
		s.open(f, tile)
		return
	}
	f.sum.Sum(s.scores, s.prior[f.tile*s.shape.TileCells:])
	at, score := kernels.ArgMax(s.scores)
	score += f.lacking
	if slot := f.tile*s.shape.TileCells + at; score >= f.best && beats(&s.model.Cells, slot, int64(score), f.answer.Slot, int64(f.best)) {
		f.answer.Slot, f.best = slot, score
	}
	if f.opened == 1 {
		s.keepRivals(f)
	}
	rival, bound := kernels.ArgMax(f.bounds)
	if bound < stepsAbove(f.best) {
		f.answer = nil
		return
	}
	f.bounds[rival] = math.MinInt32
	s.open(f, int(f.rivals[rival].Index))
}

// keepRivals packs the few bounds that still matter at the front, so that finding the highest is quick.
func (s *Scorer) keepRivals(f *flight) {
	f.rivals = kernels.PickAtLeast(f.rivals, f.bounds, stepsAbove(f.best))
	f.bounds = f.bounds[:tiling.RoundUp(len(f.rivals))]
	for i := range f.bounds {
		f.bounds[i] = math.MinInt32
	}
	for i, rival := range f.rivals {
		f.bounds[i] = rival.Weight
	}
}

// open lists a tile's blocks.
func (s *Scorer) open(f *flight, tile int) {
	f.tile, f.opened = tile, f.opened+1
	f.sum.Reset(s.shape.TileCells, 2)
	f.sum.AddBlocks(s.shape.Finder(tile), f.terms, s.zeros)
	for part, weight := range zWeights(f.length) {
		if weight > 0 {
			f.sum.Add(s.z[part][tile*s.shape.BlockBytes():], -int32(weight))
		}
	}
}

// beats breaks ties by the lowest cell number.
func beats(cells *format.Cells, slot int, score int64, other int, otherScore int64) bool {
	return score > otherScore || score == otherScore && cells.Number[slot] < cells.Number[other]
}
