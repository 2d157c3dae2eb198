package paper

import (
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"geokde/engine/internal/query"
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
