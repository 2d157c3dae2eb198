package adaptive

import (
	"math"

	"geokde/engine/geo"
	"geokde/engine/places"
	"geokde/kernels"
)

// Labels is what a rule should have given for an answer: 1 for each level that is right, and the logarithm of the error.
func Labels(answer, truth geo.Point, nearKm float64) Outputs {
	// Whole metres hide the last bits, in which the CPUs' own trigonometry differs.
	km, ours, theirs := math.Round(1000*geo.Km(answer, truth))/1000, places.RegionAt(answer), places.RegionAt(truth)
	is := func(right bool) float64 { return float64(kernels.One(right)) }
	return Outputs{is(km <= nearKm), is(ours.Country() == theirs.Country()), is(ours == theirs), is(km <= geo.TownKm), kernels.Log(max(km, 0.1))}
}

// seedTrust is how often an answer that agrees with a clear profile is right too, by output.
// Without the profile an answer follows where its author posts from, so this is above the share who post from home.
var seedTrust = [OfRadius]float64{0.93, 0.98, 0.92, 0.88}

// DoubtSeed softens labels whose truth is only what a profile says.
func DoubtSeed(labels *Outputs) {
	for i, trust := range seedTrust {
		labels[i] *= trust
	}
}
