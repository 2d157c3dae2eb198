package fit

import (
	"math"

	"geokde/engine/internal/adaptive"
	"geokde/kernels"
)

// shrinkage makes up for what a rule loses on authors that it was not fitted to. The fewer it had, the more that is.
type shrinkage struct {
	coverage float64 // to fit the radius to
	trust    float64 // the part of the fitted log-odds that is kept
}

// These were chosen on subsamples of the training corpora, against authors outside the subsample.
const (
	plenty                  = 4000 // independent examples, from which there is no shrinking
	leastMargin, mostMargin = 0.005, 0.085
	marginExamples          = 3  // the coverage rises by this over the examples
	distrustExamples        = 80 // with so few, half of the log-odds is kept
)

func newShrinkage(folds []Fold) shrinkage {
	authors, posts := 0, 0
	for _, fold := range folds {
		authors += fold.Authors
		for i := range fold.Cases {
			if fold.Cases[i].Natural != nil {
				posts++
			}
		}
	}
	// An author's posts say more than one would, and less than as many authors.
	scarcity := max(0, 1/max(1, math.Sqrt(float64(authors)*float64(posts)))-1.0/plenty)
	return shrinkage{
		coverage: adaptive.Coverage + min(leastMargin+float64(marginExamples*scarcity), mostMargin),
		trust:    1 / (1 + float64(distrustExamples*scarcity)),
	}
}

// apply moves each of a rule's log-odds towards that of all outcomes being right.
func (s shrinkage) apply(rule *adaptive.Rule, outcomes []Outcome) {
	for output, coefficients := range rule.Functions() {
		if output == adaptive.OfRadius {
			continue
		}
		right, wrong := 0.5, 0.5
		for i := range outcomes {
			right, wrong = right+outcomes[i].labels[output], wrong+1-outcomes[i].labels[output]
		}
		for i := range coefficients {
			coefficients[i] *= s.trust
		}
		coefficients[0] += float64((1 - s.trust) * kernels.Log(right/wrong))
	}
}
