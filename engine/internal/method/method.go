// Package method is the interface that every kind of model meets, so that callers never ask which kind they hold.
package method

import (
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/query"
	"geokde/engine/internal/rows"
	"geokde/format"
	"geokde/kernels"
)

// Method is a model's way from observations to rows, and from rows to answers.
// It is safe for concurrent use, within the model's Use.
type Method interface {
	Traits() Traits
	NewMaker() (rows.Maker, error)
	// Sites are the points that observations refer to.
	Sites() ([]geo.Point, error)
	// NewSearch refuses options that the method has no use for.
	NewSearch(Options) (Search, error)
	// Adjust fits the model to a sample of an input, or says why it cannot.
	Adjust(sample []query.Query, source *rows.Source) (*Adjustment, error)
	// Describe fills the method's own part.
	Describe(*Description)
}

// Traits tell what a method's counts and answers are like.
type Traits struct {
	Calibrated bool    // answers have a confidence and a radius
	Levelled   bool    // and confidences for country, region and town
	NearKm     float64 // the distance that probabilities speak of
	Unit       string  // what the observations count: "authors" or "uses"
	Sparse     bool    // there are cells only where posts or towns are, and they are the sites
}

// Options say how to search.
type Options struct {
	Within       func(geo.Point) bool // if not nil, where answers may lie
	Top          int                  // how many distinct places to list
	NeedsRating  bool                 // the caller relies on the confidence
	Spread       bool                 // give each answer its Spread; only for methods whose traits are Levelled
	KL, Midpoint bool
	Adjustment   *Adjustment
}

// Search is a method with its options. It is safe for concurrent use.
type Search interface {
	NewScorer(*rows.Source) Scorer
	// Point is the answer that a slot stands for.
	Point(slot int) geo.Point
	// Baseline is the answer that ignores the text: the cell with the most training documents.
	Baseline() geo.Point
}

// Scorer serves one goroutine.
type Scorer interface {
	// Score answers a batch of queries.
	Score(queries []query.Query, answers []Answer) error
	// Posterior is the probability of each slot. It is slow, and for people to look at.
	Posterior(q *query.Query) ([]float64, error)
	// Evidence is what each term adds to the log-odds of a slot, in nats, and then what the query's Home does, if it has one.
	Evidence(q *query.Query, slot int) ([]float64, error)
}

// Answer is a scorer's estimate. A query that is not informed gets the prior's best cell.
type Answer struct {
	Slot       int
	Town       *geo.Spot // a town that the query names, if it is to stand for the slot
	Confidence float64
	RadiusKm   float64
	geo.Levels
	Top    []Candidate
	Spread Spread
}

// Candidate is a place that the text may come from.
type Candidate struct {
	Slot        int
	Probability float64
}

// Centroid is the point that a model stores for a slot.
func Centroid(cells *format.Cells, slot int) geo.Point {
	return geo.Point{Lat: float64(cells.Lat[slot]), Lon: float64(cells.Lon[slot])}
}

// Softmax turns scores in nats into probabilities, in place.
func Softmax(scores []float64) []float64 {
	top, total := slices.Max(scores), 0.0
	for i, score := range scores {
		scores[i] = kernels.Exp(score - top)
		total += scores[i]
	}
	for i := range scores {
		scores[i] /= total
	}
	return scores
}
