package paper

import (
	"math"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/method"
	"geokde/engine/internal/option"
	"geokde/engine/internal/query"
	"geokde/engine/internal/rows"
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
	kl         bool // picks the same cell as Naive Bayes without the prior
	midpoint   bool
	prior      []int32 // per slot
	priorBound []int32 // per tile, in summary steps
	fallback   int     // the slot with the best prior
}

// Adjust refuses.
func (m *Method) Adjust([]query.Query, *rows.Source) (*method.Adjustment, error) {
	return nil, option.Errorf("{Fit} needs calibrated probabilities, which a paper model lacks: train an adaptive one")
}

// NewSearch returns a classifier.
func (m *Method) NewSearch(o method.Options) (method.Search, error) {
	if o.NeedsRating {
		return nil, option.Errorf("{Top} and {MinConfidence} need calibrated probabilities, which a paper model lacks: train an adaptive one")
	}
	c := &Classifier{
		Method: m, kl: o.KL, midpoint: o.Midpoint, fallback: -1,
		prior:      slices.Repeat([]int32{excluded}, m.shape.Slots()),
		priorBound: slices.Repeat([]int32{excluded}, m.shape.Tiles),
	}
	cells := &m.model.Cells
	allowed, err := method.Allowed(cells, c.Point, o.Within)
	if err != nil {
		return nil, err
	}
	for slot, documents := range cells.Documents {
		if !allowed[slot] {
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
	return c, nil
}

// Point is the slot's centroid or midpoint.
func (c *Classifier) Point(slot int) geo.Point {
	if c.midpoint {
		return c.grid.Midpoint(c.model.Cells.Number[slot])
	}
	return method.Centroid(&c.model.Cells, slot)
}

// Baseline is the cell that had the most documents before they were spread.
func (c *Classifier) Baseline() geo.Point {
	fullest := c.model.Settings.FullestCell
	if slot := slices.Index(c.model.Cells.Number, fullest); slot >= 0 {
		return c.Point(slot)
	}
	return c.grid.Midpoint(fullest)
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
