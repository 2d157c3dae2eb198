package adaptive

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/query"
	"geokde/engine/internal/regress"
	"geokde/engine/internal/rows"
	"geokde/kernels"
)

// Coverage is how often the truth lies within the radius.
const Coverage = 0.9

// Calibration maps the raw posterior, which is too sure or not sure enough, to
// what held-out authors bore out. It has one rule for each kind of query.
type Calibration [kinds]Rule

// Rule is two linear functions of an outlook's traits.
type Rule struct {
	Knots      [knots]float64         `json:"knots"` // where the functions may bend, in raw log-odds
	Confidence [outlookTraits]float64 `json:"confidence"`
	Radius     [outlookTraits]float64 `json:"radius"`
}

func (c *Calibration) rate(o *outlook, nearKm float64) (confidence, radiusKm float64) {
	var traits [outlookTraits]float64
	o.traits(&traits)
	return c[o.kind()].rate(&traits, nearKm)
}

func (r *Rule) rate(traits *[outlookTraits]float64, nearKm float64) (confidence, radiusKm float64) {
	r.bend(traits)
	var odds, logKm float64
	for i, trait := range traits { // both at once, since each sum is a chain of waits
		odds, logKm = odds+float64(r.Confidence[i]*trait), logKm+float64(r.Radius[i]*trait)
	}
	confidence, radiusKm = 1/(1+kernels.Exp(-odds)), min(kernels.Exp(logKm), math.Pi*geo.EarthRadiusKm)
	// The two figures speak of one distribution, and must not contradict each other.
	if confidence >= Coverage {
		return confidence, min(radiusKm, nearKm)
	}
	return confidence, max(radiusKm, nearKm)
}

func (r *Rule) bend(traits *[outlookTraits]float64) {
	for i, knot := range r.Knots {
		traits[firstHinge+i] = max(0, traits[nearOdds]-knot)
	}
}

// Outcome is how a held-out query fared.
type Outcome struct {
	*Case
	Estimate geo.Estimate

	errorKm float64
	kind    int
	traits  [outlookTraits]float64
}

// Calibrate scores the folds as locating would, sets p.Calibration from the errors, and returns them.
func Calibrate(ctx context.Context, p *Parameters, folds []Fold) ([]Outcome, error) {
	var outcomes []Outcome
	for _, fold := range folds {
		fold.Cases = slices.DeleteFunc(slices.Clone(fold.Cases), func(c Case) bool { return c.FitOnly })
		scored, err := scoreFold(p, fold)
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		outcomes = append(outcomes, scored...)
	}
	var raw Rule
	raw.Confidence[nearOdds], raw.Radius[reach90] = 1, 1
	placed := slices.DeleteFunc(slices.Clone(outcomes), func(o Outcome) bool { return o.Words == 0 })
	if len(placed) > 0 {
		odds := make([]float64, len(placed))
		for i := range placed {
			odds[i] = placed[i].traits[nearOdds]
		}
		slices.Sort(odds)
		for i, percent := range [knots]int{25, 60, 82, 93} {
			raw.Knots[i] = odds[len(odds)*percent/100]
		}
	}
	// A kind with few examples stays close to the rule for all.
	c := newCaution(folds)
	shared := refit(raw, placed, p.NearKm, c)
	for kind := range p.Calibration {
		p.Calibration[kind] = refit(shared, slices.DeleteFunc(slices.Clone(placed), func(o Outcome) bool { return o.kind != kind }), p.NearKm, c)
		c.temper(&p.Calibration[kind], placed, p.NearKm)
	}
	for i := range outcomes {
		o := &outcomes[i]
		o.Estimate.Confidence, o.Estimate.RadiusKm = p.Calibration[o.kind].rate(&o.traits, p.NearKm)
	}
	return outcomes, nil
}

func scoreFold(p *Parameters, fold Fold) (outcomes []Outcome, err error) {
	const cacheBytes = 512 << 20
	m := New(fold.Model, p)
	source, err := rows.OnDemand(fold.Model, m.NewMaker, cacheBytes)
	if err != nil {
		return nil, err
	}
	cells, queries := &fold.Model.Cells, make([]query.Query, len(fold.Cases))
	for i := range queries {
		queries[i] = fold.Cases[i].Query
	}
	err = m.NewRegion(cells.Candidates).NewScorer(source, 0).each(queries, func(i int, _ *flight, o *outlook) {
		answer := query.Centroid(cells, o.slot)
		// Whole metres hide the last bits, in which the CPUs' own trigonometry differs.
		outcome := Outcome{Case: &fold.Cases[i], errorKm: math.Round(1000*geo.Km(answer, fold.Cases[i].Truth)) / 1000, kind: o.kind()}
		outcome.Estimate.Point, outcome.Estimate.Words, outcome.Estimate.Rated = answer, outcome.Words, outcome.Words > 0
		o.traits(&outcome.traits)
		outcomes = append(outcomes, outcome)
	})
	return outcomes, errors.Join(err, source.Close())
}

func refit(rule Rule, outcomes []Outcome, nearKm float64, c caution) Rule {
	x, near, logKm := make([][]float64, len(outcomes)), make([]float64, len(outcomes)), make([]float64, len(outcomes))
	for i := range outcomes {
		o := &outcomes[i]
		rule.bend(&o.traits)
		x[i], logKm[i] = o.traits[:], kernels.Log(max(o.errorKm, 0.1))
		if o.errorKm <= nearKm {
			near[i] = 1
		}
	}
	regress.Logistic(rule.Confidence[:], x, near)
	regress.Quantile(rule.Radius[:], x, logKm, c.coverage)
	return rule
}
