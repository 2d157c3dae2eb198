package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/token"
	"geokde/kernels"
)

// The work of fitting is bounded, whatever the number of examples.
const (
	leastSteps, mostSteps = 500, 2500
	examplesPerExtraStep  = 25
	termsPerStep          = 2500
	mostPerStep           = 256 // examples
	mostEpochs            = 16
	firstRate             = 0.08 // falls linearly to 0
	// priorExamples is the strength of the Gaussian prior round the initial weights.
	priorExamples = 3
)

// descend runs Adam (Kingma and Ba 2015) on the loss, with a pull towards the initial weights that fades as examples grow.
// It takes the given share of the usual steps.
func descend(ctx context.Context, w *density.Weights, examples []example, share float64) error {
	const beta1, beta2, epsilon = 0.9, 0.99, 1e-4
	if len(examples) == 0 {
		return nil
	}
	steps := min(max(len(examples)/examplesPerExtraStep, leastSteps), mostSteps)
	pull, examplesPerStep := priorExamples/float64(len(examples)), min(len(examples)*mostEpochs/steps+4, mostPerStep)
	steps = int(share * float64(steps))
	ofSeeds := 2*len(slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return e.seed })) < len(examples)
	g := newGradient(w)
	values, slopes := w.Coefficients(), g.Coefficients()
	initial, mean, square := make([]float64, len(values)), make([]float64, len(values)), make([]float64, len(values))
	for i, value := range values {
		initial[i] = *value
	}
	random, next := rand.New(rand.NewPCG(1, 2)), len(examples)
	meanBias, squareBias := 1.0, 1.0
	for step := range steps {
		n := 0
		for terms := 0; terms < termsPerStep && n < examplesPerStep; n++ {
			if next == len(examples) {
				random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
				next = 0
			}
			g.add(&examples[next])
			terms, next = terms+len(examples[next].terms), next+1
		}
		if g.FixNames(); ofSeeds {
			g.FixMeanings()
		}
		meanBias, squareBias = float64(meanBias*beta1), float64(squareBias*beta2)
		for i, value := range values {
			slope := *slopes[i]/float64(n) + float64(pull*(*value-initial[i]))
			*slopes[i] = 0
			mean[i] += float64((1 - beta1) * (slope - mean[i]))
			square[i] += float64((1 - beta2) * (float64(slope*slope) - square[i]))
			*value -= firstRate * float64(steps-step) / float64(steps) * mean[i] / (1 - meanBias) / (math.Sqrt(square[i]/(1-squareBias)) + epsilon)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	fillBytes(w, examples)
	return nil
}

// fillBytes scales the rows so that nearly all of them fit a byte, and τ the other way. No score changes.
// Words share one scale, and each field of names has its own.
func fillBytes(w *density.Weights, examples []example) {
	const sampleTerms, perMille = 50_000, 998
	// A name must be able to lift the unit with the least prior, where no held-out author lives.
	leastBits := [token.QueryFields]float64{token.Text: 4, token.Name: 22, token.Home: 28}
	var g gradient
	var ranges [token.QueryFields][]float32
	for i := 0; i < len(examples) && len(ranges[token.Text]) < sampleTerms; i++ {
		g.forward(&examples[i], &[token.QueryFields]float64{})
		for k, p := range g.passes {
			field := examples[i].terms[k].field
			if field < token.Name {
				field = token.Text
			}
			ranges[field] = append(ranges[field], p.factors[len(w.BandwidthsKm)]*slices.Max(p.inBits))
		}
	}
	a := &w.Word[len(w.BandwidthsKm)]
	for group, bits := range ranges {
		if slices.Sort(bits); len(bits) == 0 {
			continue
		}
		scale := 255.0 / density.StepsPerBit / max(float64(bits[len(bits)*perMille/1000]), leastBits[group])
		if token.Field(group) == token.Text {
			a[density.Always] += kernels.Log(scale)
			for field := range token.Name {
				w.Field[field][0] -= kernels.Log(scale)
			}
			for t := range w.Length {
				w.Length[t] *= scale
			}
			continue
		}
		w.Field[group][0] -= kernels.Log(scale)
		for class := range token.Class(token.Classes) {
			if class.Field() == token.Field(group) {
				a[density.FirstClass+class] += kernels.Log(scale)
			}
		}
	}
}
