package engine_test

import (
	"bytes"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"geokde/engine"
	"geokde/engine/internal/synthetic"
)

func TestTuneAgreesWithTrainingAndEvaluating(t *testing.T) {
	const slackKm = 0.005 // tuning holds the geotags as float32
	in, dev := postsInput(t, synthetic.Globe().Posts(1, 100, 2)), postsInput(t, unseenPosts(80, 1))
	stopwords := []string{synthetic.CommonWord(1)}
	for _, classifier := range []engine.Classifier{engine.NaiveBayes, engine.KullbackLeibler}[:shortOr(1, 2)] {
		train := func(trial engine.Trial) string {
			return trainedPath(t, in, engine.TrainOptions{Grid: trial.Grid, Stopwords: stopwords, Paper: &engine.PaperParameters{
				Sigma: trial.Sigma, Alpha: 1, Beta: trial.Beta, Threshold: trial.Threshold,
			}})
		}
		measure := func(trial engine.Trial) engine.Errors {
			return reportOf(t, openedModel(t, train(trial), engine.Options{Classifier: classifier}), dev).Errors
		}
		var tried []engine.Trial
		o := engine.TuneOptions{
			Dev: dev.Paths, Grids: []float64{10, 5}[:shortOr(1, 2)], Thresholds: []int{1, 6}, Sigmas: []float64{0, 3}, Betas: []float64{1e-6, 0.1},
			Classifier: classifier, Stopwords: stopwords, Output: filepath.Join(t.TempDir(), "best.geokde"),
			Tried: func(trial engine.Trial) { tried = append(tried, trial) },
		}
		tuned, err := engine.Tune(t.Context(), in, o)
		mustSucceed(t, err)

		for _, trial := range tried {
			if want := measure(trial); math.Abs(trial.MeanKm-want.MeanKm)+math.Abs(trial.MedianKm-want.MedianKm) > slackKm || trial.Within161 != want.Within161 {
				t.Errorf("%s: tuning measured %+v, and evaluating %+v", classifier, trial, want)
			}
		}
		exhaustive := math.Inf(1)
		for _, grid := range o.Grids {
			for _, threshold := range o.Thresholds {
				if !slices.ContainsFunc(tuned.Table, func(trial engine.Trial) bool { return trial.Grid == grid && trial.Threshold == threshold }) {
					t.Errorf("%s: the table lacks grid %g at threshold %d", classifier, grid, threshold)
				}
				for i := range 4 {
					exhaustive = min(exhaustive, measure(engine.Trial{Grid: grid, Threshold: threshold, Sigma: o.Sigmas[i/2], Beta: o.Betas[i%2]}).MeanKm)
				}
			}
		}
		if tuned.Best.MeanKm > exhaustive+slackKm {
			t.Errorf("%s: tuning found %+v, and an exhaustive search %g km", classifier, tuned.Best, exhaustive)
		}
		if !bytes.Equal(fileBytes(t, o.Output), fileBytes(t, train(tuned.Best))) {
			t.Errorf("%s: the model that tuning wrote is not the one that training makes of %+v", classifier, tuned.Best)
		}
	}
}

func TestTunePassesOverAThresholdThatLeavesNoWord(t *testing.T) {
	in := postsInput(t, smallPaper.posts())
	tuned, err := engine.Tune(t.Context(), in, engine.TuneOptions{Dev: in.Paths, Grids: []float64{10}, Thresholds: []int{1, 1e6}, Sigmas: []float64{0}})
	if err != nil || len(tuned.Table) != 1 || tuned.Best.Threshold != 1 {
		t.Errorf("got %+v, %v", tuned.Table, err)
	}
}
