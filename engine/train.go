package engine

import (
	"cmp"
	"context"
	"slices"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/adaptive"
	"geokde/engine/internal/method"
	"geokde/engine/internal/metrics"
	"geokde/engine/internal/option"
	"geokde/engine/internal/paper"
	"geokde/engine/internal/pipeline"
	"geokde/engine/internal/token"
	"geokde/engine/internal/train"
	"geokde/format"
	"geokde/format/atomicfile"
)

// PaperParameters are the paper's σ, α, β and h.
type PaperParameters = paper.Parameters

// DefaultPaperParameters are those of the paper's program.
func DefaultPaperParameters() PaperParameters { return paper.Defaults() }

// TrainOptions say what model to make. The zero value is an adaptive one that picks its own settings.
type TrainOptions struct {
	Paper     *PaperParameters // if not nil, use the paper's method, which reads the text alone
	Grid      float64          // the side of a cell in degrees; by default the paper has 1, and adaptive picks
	Kernels   Kernels          // by default precomputed, up to PrecomputeLimit
	Stopwords []string
	Shareable bool   // keep only aggregate figures, fit to publish
	Note      string // provenance to store, such as sources and credit

	// For adaptive models. Input.Features names further fields as features.
	TextOnly  bool    // ignore the profile location and the language
	Threshold int     // leave out words with fewer sightings
	NearKm    float64 // the distance that confidence speaks of; 161 by default
	// Gazetteer gives every town of the world a cell, and NoGazetteer reads no names of places. By default names are
	// read, and towns get cells where the authors' profiles name them.
	Gazetteer, NoGazetteer bool
	Background             []string // further inputs that teach where words are used, but give neither the prior nor the held-out authors
	// BackgroundShare lets the background give this share of the prior and of the authors that weights are fitted on, after all.
	BackgroundShare float64
	// LossPower is the power of distance whose expectation the answer makes least: 0.5 by default.
	// Towards 0 the answer is the likeliest spot, and at 1 it has the least mean error.
	LossPower float64
}

// CountryShare is the share of some posts or authors that is in a country.
type CountryShare = method.CountryShare

// Trained tells what training made.
type Trained struct {
	Info    Info    `json:"model"`
	Summary Summary `json:"input"`
	// Countries has the share of the posts in each, largest first.
	Countries []CountryShare `json:"countries"`
	// BoxCentres is how many geotags lay heaped at the centre of a country or a region, and counted for that area only.
	BoxCentres int `json:"box_centres"`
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
	c, err := o.newCorpus(&in)
	if err == nil {
		err = c.Read(ctx, in, train.Target, &t.Summary)
	}
	if background := in; err == nil && len(o.Background) > 0 {
		background.Paths = o.Background
		err = c.Read(ctx, background, train.Background, &t.Summary)
	}
	if err == nil {
		t.Countries, err = c.Whereabouts()
	}
	if err != nil {
		return t, err
	}
	pipeline.NewStage(ctx, "fit").Enter()
	defer pipeline.LeaveStage(ctx)
	var model *format.Model
	if o.Paper != nil {
		model, err = c.Paper(grid, *o.Paper)
	} else {
		options := train.AdaptiveOptions{
			Grid: grid, Threshold: o.Threshold, NearKm: cmp.Or(o.NearKm, metrics.HitKm), LossPower: cmp.Or(o.LossPower, 0.5),
			BackgroundShare: o.BackgroundShare, Workers: pipeline.Workers(in.Workers),
		}
		if o.Gazetteer || o.NoGazetteer {
			options.Gazetteer = &o.Gazetteer
		}
		var a train.Adapted
		a, err = c.Adaptive(ctx, options)
		model, t.HeldOut, t.BoxCentres = a.Model, a.HeldOut, a.BoxCentres
	}
	if err == nil {
		t.Info, err = store(ctx, model, out, o.Kernels, in.Workers)
	}
	return t, err
}

func (o *TrainOptions) check(in *Input) (grid geo.Grid, err error) {
	switch {
	case o.Paper != nil && (o.NearKm != 0 || o.LossPower != 0 || o.Gazetteer || o.Threshold != 0 || len(o.Background)+len(in.Features) > 0):
		return grid, option.Errorf("{NearKm}, {LossPower}, {Gazetteer}, {Background} and {Features} are for the adaptive method: leave them out")
	case o.Gazetteer && o.NoGazetteer:
		return grid, option.Errorf("{Gazetteer} and {NoGazetteer} contradict each other: give one of them")
	case o.NearKm != 0 && !(o.NearKm >= 0.5 && o.NearKm <= 10000):
		return grid, option.Errorf("{NearKm} %g is out of range: give 0.5 to 10000", o.NearKm)
	case o.LossPower != 0 && !(o.LossPower >= 0.05 && o.LossPower <= 1):
		return grid, option.Errorf("{LossPower} %g is out of range: give 0.05 to 1", o.LossPower)
	case o.BackgroundShare != 0 && (len(o.Background) == 0 || !(o.BackgroundShare > 0 && o.BackgroundShare <= 0.99)):
		return grid, option.Errorf("{BackgroundShare} needs {Background}, and a share from 0 to 0.99")
	case o.Threshold < 0:
		return grid, option.Errorf("{Threshold} %d is out of range: give 1 or more", o.Threshold)
	case len(in.Features) > token.MaxExtras:
		return grid, option.Errorf("{Features} names %d fields, and the limit is %d", len(in.Features), token.MaxExtras)
	case len(in.Features) > 0 && o.TextOnly:
		return grid, option.Errorf("{TextOnly} and {Features} contradict each other: give one of them")
	case o.Paper != nil:
		grid, err = newGrid(cmp.Or(o.Grid, 1), paper.FinestGrid)
		err = cmp.Or(err, paper.Check(*o.Paper))
	case o.Grid != 0:
		grid, err = newGrid(o.Grid, adaptive.FinestGrid)
	}
	return grid, cmp.Or(err, o.Kernels.check(), pipeline.Check(in))
}

func newGrid(degrees, finest float64) (geo.Grid, error) {
	grid, err := geo.NewGrid(degrees, finest)
	if err != nil {
		return grid, option.Errorf("{Grid}: %w", err)
	}
	return grid, nil
}

func (o *TrainOptions) newCorpus(in *Input) (*train.Corpus, error) {
	r := train.Reading{Recipe: train.PaperRecipe(token.Paper, o.Shareable), Shareable: o.Shareable, Note: o.Note}
	switch {
	case o.Paper == nil:
		r.Recipe, r.HoldOut = train.AdaptiveRecipe(!o.TextOnly, in.Features), true
	case in.Format == corpus.FormatGeoloc:
		r.Recipe.Tokenizer = token.Geoloc
	}
	if err := train.Stop(&r.Recipe, o.Stopwords); err != nil {
		return nil, err
	}
	return train.NewCorpus(r)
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
