package adaptive

import (
	"math"

	"geokde/kernels"
)

// caution makes up for what a rule loses on authors that it was not fitted to. The fewer it had, the more that is.
type caution struct {
	coverage float64 // to fit the radius to
	trust    float64 // the part of the fitted log-odds that is kept
}

func newCaution(folds []Fold) caution {
	const plenty, leastMargin, mostMargin = 4000, 0.005, 0.085
	authors, posts := 0, 0
	for _, fold := range folds {
		authors += fold.Authors
		for i := range fold.Cases {
			if fold.Cases[i].Natural {
				posts++
			}
		}
	}
	// An author's posts say more than one would, and less than as many authors.
	scarcity := max(0, 1/max(1, math.Sqrt(float64(authors)*float64(posts)))-1.0/plenty)
	return caution{coverage: Coverage + min(leastMargin+float64(3*scarcity), mostMargin), trust: 1 / (1 + float64(80*scarcity))}
}

// temper moves a rule's confidence towards the share of all outcomes that were near.
func (c caution) temper(rule *Rule, outcomes []Outcome, nearKm float64) {
	near, far := 0.5, 0.5
	for i := range outcomes {
		if outcomes[i].errorKm <= nearKm {
			near++
		} else {
			far++
		}
	}
	for i := range rule.Confidence {
		rule.Confidence[i] *= c.trust
	}
	rule.Confidence[0] += float64((1 - c.trust) * kernels.Log(near/far))
}
