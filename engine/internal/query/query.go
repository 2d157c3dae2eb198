// Package query has what passes between the lookup of a document's words and a method's scorer.
package query

import (
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/token"
	"geokde/format"
	"geokde/kernels"
)

// Term is a known word of a document.
type Term struct {
	format.Word
	Count int32
	Field token.Field
}

// Query is a document, or an author's documents together.
type Query struct {
	Terms   []Term // each word once per field
	Words   int    // how many words of the text and profile are known
	Unknown int    // how many words of the text are not
	Posts   int
}

// Answer is a scorer's estimate. A query without known words gets the prior's best cell.
type Answer struct {
	Slot       int
	Confidence float64
	RadiusKm   float64
	Top        []Candidate
}

// Candidate is a place that the text may come from.
type Candidate struct {
	Slot        int
	Probability float64
}

// Centroid is the point that a slot stands for.
func Centroid(cells *format.Cells, slot int) geo.Point {
	return geo.Point{Lat: float64(cells.Lat[slot]), Lon: float64(cells.Lon[slot])}
}

// Scorer serves one goroutine, within the model's Use.
type Scorer interface {
	// Score answers a batch of queries.
	Score(queries []Query, answers []Answer) error
	// Posterior is the probability of each slot. It is slow, and for people to look at.
	Posterior(q *Query) ([]float64, error)
	// Evidence is what each term adds to the log-odds of a slot, in nats.
	Evidence(q *Query, slot int) ([]float64, error)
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
