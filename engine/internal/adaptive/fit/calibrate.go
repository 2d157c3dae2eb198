package fit

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"geokde/engine/geo"
	"geokde/engine/internal/adaptive"
	"geokde/engine/internal/method"
	"geokde/engine/internal/query"
	"geokde/engine/internal/regress"
	"geokde/engine/internal/rows"
)

// Outcome is how a held-out query fared.
type Outcome struct {
	*Case
	Estimate geo.Estimate

	trial  adaptive.Trial
	labels adaptive.Outputs // what the rule should have given: probabilities, and the log of the error
}

// Calibrate scores the folds as locating would, sets p.Calibration from the errors, and returns them.
// Where p has a calibration already, a kind of query that the folds lack keeps its rule.
func Calibrate(ctx context.Context, p *adaptive.Parameters, folds []Fold, workers int) ([]Outcome, error) {
	var outcomes []Outcome
	for _, fold := range folds {
		scored, err := scoreFold(p, fold)
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		outcomes = append(outcomes, scored...)
	}
	informed := slices.DeleteFunc(slices.Clone(outcomes), func(o Outcome) bool { return !o.Informed })
	shrink, inherited := newShrinkage(folds), len(p.Calibration) > 0
	if !inherited {
		// A kind with few examples stays close to the rule for all.
		const mostForAll = 20_000
		var sample []Outcome
		for i := 0; i < len(informed); i += 1 + len(informed)/mostForAll {
			sample = append(sample, informed[i])
		}
		p.Calibration = slices.Repeat(adaptive.Calibration{refit(rawRule(informed), sample, shrink)}, adaptive.Kinds)
	}
	var group errgroup.Group
	group.SetLimit(workers)
	for kind := range p.Calibration {
		group.Go(func() error {
			own := slices.DeleteFunc(slices.Clone(informed), func(o Outcome) bool { return o.trial.Kind != kind })
			if p.Calibration[kind] = refit(p.Calibration[kind], own, shrink); !inherited {
				shrink.apply(&p.Calibration[kind], informed)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i := range outcomes {
		var a method.Answer
		o := &outcomes[i]
		adaptive.Rate(&a, new(p.Calibration[o.trial.Kind].Apply(&o.trial.Features)), p.NearKm)
		o.Estimate.Confidence, o.Estimate.RadiusKm, o.Estimate.Levels = a.Confidence, a.RadiusKm, a.Levels
	}
	return outcomes, nil
}

// rawRule takes the posterior at its word. Its knots lie closer together where answers are sure.
func rawRule(outcomes []Outcome) (raw adaptive.Rule) {
	raw.Confidence[adaptive.NearOdds], raw.Radius[adaptive.Reach90] = 1, 1
	raw.Country[adaptive.CountryOdds], raw.Region[adaptive.RegionOdds], raw.Place[adaptive.TownOdds] = 1, 1, 1
	if len(outcomes) == 0 {
		return raw
	}
	odds := make([]float64, len(outcomes))
	for i := range outcomes {
		odds[i] = outcomes[i].trial.Features[adaptive.NearOdds]
	}
	slices.Sort(odds)
	for i, percent := range [...]int{25, 60, 82, 93} {
		raw.Knots[i] = odds[len(odds)*percent/100]
	}
	return raw
}

func scoreFold(p *adaptive.Parameters, fold Fold) (outcomes []Outcome, err error) {
	const cacheBytes = 512 << 20
	m := adaptive.New(fold.Model, p)
	source, err := rows.NewSource(fold.Model, m.NewMaker, true, cacheBytes)
	if err != nil {
		return nil, err
	}
	var queries []query.Query
	for i := range fold.Cases {
		if c := &fold.Cases[i]; !c.FitOnly {
			queries, outcomes = append(queries, c.Query), append(outcomes, Outcome{Case: c})
		}
	}
	trials, err := m.Try(queries, source, nil)
	for i := 0; i < len(trials) && err == nil; i++ {
		o := &outcomes[i]
		o.trial, o.labels = trials[i], adaptive.Labels(trials[i].Point, o.Truth, p.NearKm)
		if o.Seed {
			adaptive.DoubtSeed(&o.labels)
		}
		o.Estimate = geo.Estimate{Spot: geo.Spot{Point: o.trial.Point}, Words: o.Words, Placed: o.Informed, Rated: o.Informed, Levelled: o.Informed}
	}
	return outcomes, errors.Join(err, source.Close())
}

func refit(rule adaptive.Rule, outcomes []Outcome, s shrinkage) adaptive.Rule {
	x, y := make([][]float64, len(outcomes)), make([]float64, len(outcomes))
	features := make([]adaptive.Features, len(outcomes))
	for output, coefficients := range rule.Functions() {
		for i := range outcomes {
			rule.Bend(&outcomes[i].trial.Features)
			features[i] = outcomes[i].trial.Features.Relevant(output)
			x[i], y[i] = features[i][:], outcomes[i].labels[output]
		}
		if output == adaptive.OfRadius {
			regress.Quantile(coefficients[:], x, y, s.coverage)
		} else {
			regress.Logistic(coefficients[:], x, y)
		}
	}
	return rule
}
