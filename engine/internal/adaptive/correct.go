package adaptive

import (
	"cmp"
	"math"
	"slices"

	"geokde/engine/internal/method"
	"geokde/engine/internal/query"
	"geokde/engine/internal/regress"
	"geokde/engine/places"
	"geokde/engine/places/profile"
	"geokde/kernels"
)

// A profile is not a geotag: even on posts like the training data, answers agree with profiles a little more or less
// often than they are right. So a correction counts only by what it exceeds these, and a standard error.
const (
	shiftAllowance, tiltAllowance, radiusAllowance = 0.35, 0.1, 0.15
	// seedCoverage is below Coverage, since some profiles are wrong.
	seedCoverage = 0.88
)

// correct answers the seeds with their profiles hidden, and corrects the calibration by how that went.
func (f *adjuster) correct(a *method.Adjustment, seeds []query.Query) {
	hidden := make([]query.Query, len(seeds))
	for i, q := range seeds {
		hidden[i] = withoutProfile(q)
	}
	trials, err := f.Try(hidden, f.source, a)
	if f.err = cmp.Or(f.err, err); f.err != nil {
		return
	}
	var given, due [outputs][]float64
	for i := range trials {
		t, home := &trials[i], seeds[i].Home.Likeliest()
		out, labels, region := f.Calibration[t.Kind].Apply(&t.Features), Labels(t.Point, home.Point, f.NearKm), places.RegionAt(t.Point)
		labels[OfCountry], labels[OfRegion] = float64(kernels.One(region.Country() == home.Country)), float64(kernels.One(region == home.Region))
		for output := range outputs {
			if home.Level == profile.Town || output == OfCountry || output == OfRegion && home.Region != places.NoRegion {
				given[output], due[output] = append(given[output], out[output]), append(due[output], labels[output])
			}
		}
	}
	for output := range outputs {
		switch {
		case len(given[output]) < leastSeeds:
		case output == OfRadius:
			a.Corrections[output].Shift = f.strength * radiusShift(given[output], due[output])
		default:
			c := oddsCorrection(given[output], due[output])
			a.Corrections[output] = method.Correction{Shift: f.strength * c.Shift, Tilt: f.strength * c.Tilt}
		}
	}
}

// beyond is how far x lies outside ±allowance.
func beyond(x, allowance float64) float64 { return math.Copysign(max(0, math.Abs(x)-allowance), x) }

// oddsCorrection is Platt scaling, about the mean of the log-odds.
func oddsCorrection(odds, right []float64) method.Correction {
	const mostTilt = 0.7
	mean, information := 0.0, 1.0
	for _, x := range odds {
		mean, information = mean+x/float64(len(odds)), information+float64(Sigmoid(x)*Sigmoid(-x))
	}
	x := make([][]float64, len(odds))
	for i := range odds {
		x[i] = []float64{1, odds[i] - mean}
	}
	line, standardError := []float64{mean, 1}, 1/math.Sqrt(information)
	regress.Logistic(line, x, right)
	tilt := min(max(beyond(line[1]-1, tiltAllowance+standardError), -mostTilt), 0) // never steeper: profiles cannot vouch for the surest answers
	return method.Correction{Shift: beyond(line[0]-mean, shiftAllowance+standardError) - float64(tilt*mean), Tilt: tilt}
}

func radiusShift(logRadii, logErrors []float64) float64 {
	residuals := make([]float64, len(logRadii))
	for i := range residuals {
		residuals[i] = logErrors[i] - logRadii[i]
	}
	slices.Sort(residuals)
	quantile := func(share float64) float64 { return residuals[int(share*float64(len(residuals)-1))] }
	if wider := quantile(seedCoverage); wider > 0 {
		return wider
	}
	return min(0, quantile(Coverage+(Coverage-seedCoverage))+radiusAllowance)
}
