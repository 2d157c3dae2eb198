package engine

import (
	"cmp"
	"context"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/option"
	"geokde/engine/internal/paper"
	"geokde/engine/internal/pipeline"
	"geokde/engine/internal/train"
	"geokde/format/atomicfile"
)

// Trial is a choice of the paper's parameters, with its error on the development set.
type Trial = train.Trial

// TuneOptions say what to search. An empty list stands for the usual values.
type TuneOptions struct {
	Dev        []string  // the development set, read like the training input
	Grids      []float64 // 10, 5, 2, 1 and 0.5 degrees
	Thresholds []int     // 1, 2, 5, 10 and 20
	Sigmas     []float64 // 0, 0.5, 1, 2 and 4 degrees; the search also tries between the best and its neighbours
	Betas      []float64 // 0.0001 to 0.1 by powers of ten, and likewise between
	Classifier Classifier
	Stopwords  []string
	Tried      func(Trial) // called after each trial, one at a time

	Output  string // unless empty, write the best model here
	Kernels Kernels
}

// Tuned is the outcome of a search.
type Tuned struct {
	Table   []Trial `json:"table"` // the best trial for each cell size and threshold
	Best    Trial   `json:"best"`
	Info    *Info   `json:"model,omitempty"`
	Summary Summary `json:"input"`
}

// Tune searches the paper's σ, β, h and cell size for the least mean error. It reads each input once.
func Tune(ctx context.Context, in Input, o TuneOptions) (t Tuned, err error) {
	search, err := o.search(&in)
	if err != nil {
		return t, err
	}
	var out *atomicfile.File
	if o.Output != "" {
		if out, err = createModel(o.Output, in.Paths, o.Dev); err != nil {
			return t, err
		}
		defer out.Discard()
	}
	devInput := in
	devInput.Paths = o.Dev
	dev, err := train.ReadDevelopment(ctx, devInput, &t.Summary)
	if err != nil {
		return t, err
	}
	c, err := (&TrainOptions{Paper: &PaperParameters{}, Stopwords: o.Stopwords}).newCorpus(&in)
	if err == nil {
		err = c.Read(ctx, in, train.Target, &t.Summary)
	}
	if err != nil {
		return t, err
	}
	pipeline.NewStage(ctx, "fit").Enter()
	defer pipeline.LeaveStage(ctx)
	tuner := c.NewTuner(dev, search)
	table, err := tuner.Run(ctx)
	if err != nil {
		return t, err
	}
	t.Table = slices.Concat(table...)
	if t.Best = slices.MinFunc(t.Table, func(a, b Trial) int { return cmp.Compare(a.MeanKm, b.MeanKm) }); out == nil {
		return t, nil
	}
	model, err := tuner.Model(t.Best)
	if err != nil {
		return t, err
	}
	info, err := store(ctx, model, out, o.Kernels, in.Workers)
	t.Info = &info
	return t, err
}

func (o *TuneOptions) search(in *Input) (train.Search, error) {
	s := train.Search{
		Thresholds: sortedOr(o.Thresholds, 1, 2, 5, 10, 20), Sigmas: sortedOr(o.Sigmas, 0, 0.5, 1, 2, 4), Betas: sortedOr(o.Betas, 1e-4, 1e-3, 1e-2, 1e-1),
		Alpha: DefaultPaperParameters().Alpha, KL: o.Classifier == KullbackLeibler, Workers: pipeline.Workers(in.Workers), Tried: o.Tried,
	}
	if len(o.Dev) == 0 {
		return s, option.Errorf("tuning needs a development set: give {Dev}")
	}
	for _, degrees := range slices.Backward(sortedOr(o.Grids, 0.5, 1, 2, 5, 10)) {
		grid, err := geo.NewGrid(degrees, paper.FinestGrid)
		if err != nil {
			return s, option.Blame(err)
		}
		s.Grids = append(s.Grids, grid)
	}
	for _, sigma := range s.Sigmas {
		for _, beta := range s.Betas {
			if err := paper.Check(PaperParameters{Sigma: sigma, Beta: beta, Threshold: s.Thresholds[0]}); err != nil {
				return s, option.Blame(err)
			}
		}
	}
	return s, cmp.Or(o.Classifier.check(), o.Kernels.check(), pipeline.Check(in))
}

func sortedOr[T cmp.Ordered](given []T, usual ...T) []T {
	if len(given) == 0 {
		return usual
	}
	return slices.Compact(slices.Sorted(slices.Values(given)))
}
