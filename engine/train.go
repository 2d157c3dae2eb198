package engine

import (
	"cmp"
	"context"
	"slices"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/adaptive"
	"geokde/engine/internal/metrics"
	"geokde/engine/internal/paper"
	"geokde/engine/internal/token"
	"geokde/engine/internal/train"
	"geokde/format"
	"geokde/format/atomicfile"
)

// PaperParameters are the paper's σ, α, β and h.
type PaperParameters = paper.Parameters

// DefaultPaperParameters are those of the paper's program.
func DefaultPaperParameters() PaperParameters {
	return PaperParameters{Sigma: 3, Alpha: 1, Beta: 0.01, Threshold: 1}
}

// TrainOptions say what model to make. The zero value is an adaptive one that picks its own settings.
type TrainOptions struct {
	Paper     *PaperParameters // if not nil, use the paper's method, which reads the text alone
	Grid      float64          // the side of a cell in degrees; by default the paper has 1, and adaptive picks
	Kernels   Kernels          // by default precomputed, up to PrecomputeLimit
	Stopwords []string
	Shareable bool   // keep only aggregate figures, fit to publish
	Note      string // provenance to store, such as sources and credit

	// For adaptive models. Input.Features names further fields as features.
	TextOnly   bool     // ignore the profile location and the language
	Threshold  int      // leave out words with fewer sightings
	NearKm     float64  // the distance that confidence speaks of; 161 by default
	Gazetteer  bool     // add the names of towns from GeoNames
	Background []string // further inputs that teach where words are used, but give neither the prior nor the held-out authors
	// BackgroundShare lets the background give this share of the prior and of the authors that weights are fitted on, after all.
	BackgroundShare float64
	// LossPower is the power of distance whose expectation the answer makes least: 0.5 by default.
	// Towards 0 the answer is the likeliest spot, and at 1 it has the least mean error.
	LossPower float64
}

// Trained tells what training made.
type Trained struct {
	Info    Info    `json:"model"`
	Summary Summary `json:"input"`
	// HeldOut is how an adaptive model fared on authors that it had not seen; nil if there were too few.
	// The weights were fitted on the same authors, so on a small corpus it flatters a little.
	HeldOut *Report `json:"held_out,omitempty"`
}

// Train learns a model from geotagged documents and writes it to path, replacing an earlier
// file only once the new one is whole. The same documents in the same order give the same bytes.
func Train(ctx context.Context, in Input, path string, o TrainOptions) (t Trained, err error) {
	grid, err := o.check(&in)
	if err != nil {
		return t, err
	}
	out, err := createModel(path, in.Paths, o.Background)
	if err != nil {
		return t, err
	}
	defer out.Discard()
	c, err := readCorpus(ctx, in, o.reading(&in), o.Background, &t.Summary)
	if err == nil && o.Gazetteer {
		err = c.AddGazetteer()
	}
	if err != nil {
		return t, err
	}
	newStage(ctx, "fit").enter()
	defer leaveStage(ctx)
	var model *format.Model
	if o.Paper != nil {
		model, err = c.Paper(grid, *o.Paper)
	} else {
		options := train.AdaptiveOptions{
			Grid: grid, Threshold: o.Threshold, NearKm: cmp.Or(o.NearKm, metrics.HitKm), LossPower: cmp.Or(o.LossPower, 0.5),
			BackgroundShare: o.BackgroundShare, Workers: workersOr(in.Workers),
		}
		model, t.HeldOut, err = c.Adaptive(ctx, options)
	}
	if err == nil {
		t.Info, err = store(ctx, model, out, o.Kernels, in.Workers)
	}
	return t, err
}

func (o *TrainOptions) check(in *Input) (grid geo.Grid, err error) {
	switch {
	case o.Paper != nil && (o.NearKm != 0 || o.LossPower != 0 || o.Gazetteer || o.Threshold != 0 || len(o.Background)+len(in.Features) > 0):
		return grid, wrongOption("--near-km, --loss-power, --gazetteer, --background and --feature are for --method adaptive: leave them out")
	case o.NearKm != 0 && !(o.NearKm >= 0.5 && o.NearKm <= 10000):
		return grid, wrongOption("--near-km %g is out of range: give 0.5 to 10000", o.NearKm)
	case o.LossPower != 0 && !(o.LossPower >= 0.05 && o.LossPower <= 1):
		return grid, wrongOption("--loss-power %g is out of range: give 0.05 to 1", o.LossPower)
	case o.BackgroundShare != 0 && (len(o.Background) == 0 || !(o.BackgroundShare > 0 && o.BackgroundShare <= 0.99)):
		return grid, wrongOption("--background-share needs --background, and a share from 0 to 0.99")
	case o.Threshold < 0:
		return grid, wrongOption("--threshold %d is out of range: give 1 or more", o.Threshold)
	case len(in.Features) > token.MaxExtras:
		return grid, wrongOption("--feature names %d fields, and the limit is %d", len(in.Features), token.MaxExtras)
	case len(in.Features) > 0 && o.TextOnly:
		return grid, wrongOption("--text-only and --feature contradict each other: give one of them")
	case o.Paper != nil:
		grid, err = geo.NewGrid(cmp.Or(o.Grid, 1), paper.FinestGrid)
		err = cmp.Or(err, o.Paper.Check())
	case o.Grid != 0:
		grid, err = geo.NewGrid(o.Grid, adaptive.FinestGrid)
	}
	return grid, cmp.Or(asOption(err), o.Kernels.check(), in.check())
}

func (o *TrainOptions) reading(in *Input) train.Reading {
	r := train.Reading{Tokenizer: token.Paper, Features: in.Features, Stopwords: o.Stopwords, Shareable: o.Shareable, Note: o.Note}
	switch {
	case o.Paper == nil:
		r.Tokenizer, r.Profile = token.Posts, !o.TextOnly
	case in.Format == corpus.FormatGeoloc:
		r.Tokenizer = token.Geoloc
	}
	return r
}

// createModel opens the output before the work, so that a wrong path costs none of it.
func createModel(path string, inputs, more []string) (*atomicfile.File, error) {
	files, err := corpus.List(inputs)
	if err == nil && len(more) > 0 {
		more, err = corpus.List(more)
	}
	if err = cmp.Or(err, atomicfile.CheckDistinct(path, slices.Concat(files, more)...)); err != nil {
		return nil, err
	}
	return atomicfile.Create(path)
}

// readCorpus reads the input and then the background, and adds them to the summary.
func readCorpus(ctx context.Context, in Input, reading train.Reading, background []string, total *Summary) (*train.Corpus, error) {
	c, err := train.NewCorpus(reading)
	if err != nil {
		return nil, err
	}
	in.Geotags = true
	tokenizing := newStage(ctx, "tokenize")
	add := func(role train.Role) error {
		before := c.Posts()
		summary, err := read(ctx, in, func() func(context.Context, []Document, *train.Chunk) error {
			preparer := c.NewPreparer()
			return func(_ context.Context, docs []Document, chunk *train.Chunk) error {
				tokenizing.enter()
				preparer.Prepare(chunk, docs, role)
				return nil
			}
		}, func(chunk *train.Chunk) error {
			tokenizing.enter()
			return c.Add(chunk)
		})
		if total.Add(summary); err == nil && c.Posts() == before {
			return errNoGeotags(summary)
		}
		return err
	}
	if err = add(train.Target); err == nil && len(background) > 0 {
		in.Paths = background
		err = add(train.Background)
	}
	return c, err
}
