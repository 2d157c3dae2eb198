package paper

import (
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"geokde/engine/internal/query"
	"geokde/engine/internal/rows"
	"geokde/format"
	"geokde/kernels"
)

const (
	// excluded is the prior of a cell that cannot be an answer.
	excluded = -1 << 30
	// mostWords is the longest document whose 32-bit sums stay clear of excluded.
	mostWords = 5000
)

// Classifier is a choice of Naive Bayes or Kullback-Leibler, and of the cells that may win.
type Classifier struct {
	*Method
	kl         bool    // picks the same cell as Naive Bayes without the prior
	prior      []int32 // per slot
	priorBound []int32 // per tile, in summary steps
	fallback   int     // the slot with the best prior
}

// NewClassifier returns a classifier that answers with one of the allowed cells, of which there is at least one.
func (m *Method) NewClassifier(kl bool, allowed *roaring.Bitmap) *Classifier {
	c := &Classifier{
		Method: m, kl: kl, fallback: -1,
		prior:      slices.Repeat([]int32{excluded}, m.shape.Slots()),
		priorBound: slices.Repeat([]int32{excluded}, m.shape.Tiles),
	}
	cells, everywhere := &m.model.Cells, allowed == m.model.Cells.Candidates
	for slot, documents := range cells.Documents {
		if !m.candidate[slot] || !everywhere && !allowed.Contains(cells.Number[slot]) {
			continue
		}
		c.prior[slot] = c.priorUnits(documents)
		tile := slot / m.shape.TileCells
		c.priorBound[tile] = max(c.priorBound[tile], stepsAbove(c.prior[slot]))
		if c.fallback < 0 || documents > cells.Documents[c.fallback] ||
			documents == cells.Documents[c.fallback] && cells.Number[slot] < cells.Number[c.fallback] {
			c.fallback = slot
		}
	}
	c.fallback = max(c.fallback, 0)
	return c
}

func (c *Classifier) priorUnits(documents float32) int32 {
	if c.kl {
		return 0
	}
	return int32(math.Round(kernels.Log(max(float64(documents)+c.Alpha, 1e-300)) * c.unitsPerNat))
}

// length is how many times Z counts.
func (c *Classifier) length(q *query.Query) int {
	if c.unknown && !c.kl {
		return q.Words + q.Unknown
	}
	return q.Words
}

// Scorer finds the best cell exactly, reading only the tiles whose bound could win.
type Scorer struct {
	*Classifier
	reader *rows.Reader
	flight [3]flight
	scores []int32
}

// flight is a document on its way through the stages.
type flight struct {
	terms  []weightedRow
	length int
	pruned bool // or else answered already
	sum    kernels.Rows
	bounds []int32
	tile   int   // the one whose blocks are in sum
	bias   int32 // what their sum lacks
}

type weightedRow struct {
	data  []byte
	count int32
}

// NewScorer returns a scorer that reads rows from source.
func (c *Classifier) NewScorer(source *rows.Source) *Scorer {
	s := &Scorer{Classifier: c, reader: source.NewReader(), scores: make([]int32, c.shape.TileCells)}
	for i := range s.flight {
		s.flight[i].bounds = make([]int32, c.shape.Tiles)
	}
	return s
}

// Score works on three documents at a time, so that one's memory arrives while the others are summed.
func (s *Scorer) Score(queries []query.Query, answers []query.Answer) error {
	s.reader.Begin(queries)
	defer s.reader.End()
	for i := range len(queries) + 2 {
		if i < len(queries) {
			if err := s.fetch(&s.flight[i%3], &queries[i], &answers[i]); err != nil {
				return err
			}
		}
		if f := &s.flight[(i+2)%3]; i >= 1 && i <= len(queries) && f.pruned {
			f.sum.Sum(f.bounds, s.priorBound)
			best, _ := kernels.ArgMax(f.bounds)
			s.gather(f, best)
			f.sum.Prefetch()
		}
		if f := &s.flight[(i+1)%3]; i >= 2 && f.pruned {
			answers[i-2].Slot = s.search(f)
		}
	}
	return nil
}

// fetch lists a document's summaries, or answers it at once where pruning does not apply.
func (s *Scorer) fetch(f *flight, q *query.Query, answer *query.Answer) (err error) {
	f.terms, f.length, f.pruned = f.terms[:0], s.length(q), false
	if f.length == 0 {
		answer.Slot = s.fallback
		return nil
	}
	f.sum.Reset(s.shape.Tiles, 1)
	for _, term := range q.Terms {
		if f.length > mostWords || s.reader.Crowded() {
			break
		}
		row, err := s.reader.Row(term.Row)
		if err != nil {
			return err
		}
		f.terms = append(f.terms, weightedRow{row, term.Count})
		f.sum.Add(row, term.Count)
	}
	if f.pruned = len(f.terms) == len(q.Terms) && f.length <= mostWords; !f.pruned {
		answer.Slot, err = s.scanForBest(q)
		return err
	}
	f.sum.PrefetchBytes(s.shape.HeadBytes())
	f.sum.Add(s.leastZ, -int32(f.length))
	return nil
}

// gather lists a tile's blocks, and takes the tile out of the running.
func (s *Scorer) gather(f *flight, tile int) {
	f.tile, f.bounds[tile] = tile, math.MinInt32
	f.sum.Reset(s.shape.TileCells, 2)
	finder, present := s.shape.Finder(tile), int32(0)
	for i := range f.terms {
		term := &f.terms[i]
		if start, ok := finder.Find(term.data); ok {
			f.sum.Add(term.data[start:], term.count)
			present += term.count
		}
	}
	f.bias = present * bias
}

// search opens tiles in the order of their bounds, until none is left that could win.
func (s *Scorer) search(f *flight) int {
	best, bestScore := s.fallback, int32(math.MinInt32)
	for {
		first := f.tile * s.shape.TileCells
		prior, z := s.prior[first:][:len(s.scores)], s.z[first:][:len(s.scores)]
		for i := range s.scores {
			s.scores[i] = prior[i] + f.bias - int32(timesZ(f.length, z[i]))
		}
		f.sum.Sum(s.scores, s.scores)
		if at, score := kernels.ArgMax(s.scores); beats(&s.model.Cells, first+at, int64(score), best, int64(bestScore)) {
			best, bestScore = first+at, score
		}
		tile, bound := kernels.ArgMax(f.bounds)
		if int64(bound)<<summaryShift < int64(bestScore) {
			return best
		}
		s.gather(f, tile)
	}
}

// beats breaks ties by the lowest cell number.
func beats(cells *format.Cells, slot int, score int64, other int, otherScore int64) bool {
	return score > otherScore || score == otherScore && cells.Number[slot] < cells.Number[other]
}
