// Package geoloc does what the paper's own program does, on its files, for the command that stands in for it.
package geoloc

import (
	"context"
	"errors"
	"fmt"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/geolocfile"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/method"
	"geokde/engine/internal/metrics"
	"geokde/engine/internal/option"
	"geokde/engine/internal/paper"
	"geokde/engine/internal/pipeline"
	"geokde/engine/internal/train"
	"geokde/engine/post"
	"geokde/format"
)

// ErrSigmaUnknown is returned for a model of geoloc whose σ cannot be told from its masses.
var ErrSigmaUnknown = errors.New("geoloc does not store sigma, and the masses in this model do not tell it: " +
	"give the --sigma that it was trained with, or 0 if that was with --nokde")

// OpenFile opens a model file of geoloc, gzipped or not, or one of this program. The first is read whole. Its σ is
// recovered from its masses. Only where that fails is sigma used, and if that is nil, the error is ErrSigmaUnknown.
func OpenFile(ctx context.Context, path string, sigma *float64) (*format.Model, error) {
	if !geolocfile.Is(path) {
		return locate.OpenFile(path)
	}
	theirs, err := geolocfile.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	p := paper.Defaults()
	var recovered bool
	if p.Sigma, recovered = theirs.Sigma(); !recovered && sigma != nil {
		p.Sigma = *sigma
	}
	if err := paper.Check(p); err != nil {
		return nil, err
	}
	// A fault that no σ mends is reported first.
	file, err := train.Import(theirs, p)
	if err == nil && !recovered && sigma == nil {
		err = ErrSigmaUnknown
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Grid is the grid that geoloc's --longranularity stands for.
func Grid(columns int) (geo.Grid, error) {
	grid, err := geolocfile.NewGrid(columns)
	return grid, option.Blame(err)
}

// Options are geoloc's choices in classifying.
type Options struct {
	Sigma        *float64 // as for OpenFile
	Beta         float64  // unless 0, in place of the trained β
	ScoreUnknown bool
	KL, Centroid bool
}

// Classifier is a paper model, asked as geoloc asks it. It serves one goroutine.
type Classifier struct {
	locator *locate.Locator
	worker  *locate.Worker
}

// Open opens a paper model of either program.
func Open(ctx context.Context, path string, o Options) (*Classifier, error) {
	file, err := OpenFile(ctx, path, o.Sigma)
	if err != nil {
		return nil, err
	}
	model, err := locate.Open(file, locate.RowOptions{CacheBytes: locate.DefaultCacheMB << 20, Variant: paper.Variant{Beta: o.Beta, Unknown: o.ScoreUnknown}})
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	locator, err := model.NewLocator(locate.Options{Options: method.Options{KL: o.KL, Midpoint: !o.Centroid}})
	if err != nil {
		return nil, errors.Join(err, model.Close())
	}
	return &Classifier{locator, locator.NewWorker()}, nil
}

// Close frees the model.
func (c *Classifier) Close() error { return c.locator.Close() }

// Each calls each with every document's estimate, in input order.
func (c *Classifier) Each(ctx context.Context, in pipeline.Input, each func(*post.Document, *geo.Estimate) error) (corpus.Summary, error) {
	return pipeline.Each(ctx, c.locator, in, each)
}

// Matrix is the probability of every cell of the globe, row by row from the south-west.
// For Kullback-Leibler it is the softmax of minus the divergence.
func (c *Classifier) Matrix(text []byte) (grid geo.Grid, cells []float64, err error) {
	scorer, ok := c.worker.Scorer.(*paper.Scorer)
	if !ok {
		return grid, nil, option.Errorf("only a paper model scores the whole grid: train one")
	}
	err = c.locator.File.Use(func() error {
		queries, err := c.worker.Builder.Build([]post.Document{{Text: text}})
		if err == nil {
			cells, err = scorer.GridPosterior(&queries[0])
		}
		return err
	})
	return c.locator.Grid, cells, err
}

// Miss is how far one estimate was from its document's geotag.
type Miss struct {
	geo.Point        // the estimate
	Cell      uint32 // that holds it
	Km        float64
}

// EachMiss evaluates with estimates of six digits. It calls each for
// every geotagged document, in input order, and summarizes the distances.
func (c *Classifier) EachMiss(ctx context.Context, in pipeline.Input, each func(Miss) error) (metrics.Errors, corpus.Summary, error) {
	var results metrics.Tally
	in.Geotags = true
	summary, err := c.Each(ctx, in, func(doc *post.Document, e *geo.Estimate) error {
		if !doc.Geotagged {
			return nil
		}
		point := geo.Point{Lat: geolocfile.Round(e.Lat, 6), Lon: geolocfile.Round(e.Lon, 6)}
		miss := Miss{point, c.locator.Grid.Cell(e.Point), geo.Km(point, doc.Geotag)}
		results.Add(&metrics.Result{ErrorKm: float32(miss.Km)})
		return each(miss)
	})
	if err == nil && results.Len() == 0 {
		err = pipeline.NoGeotags(summary)
	}
	if err != nil {
		return metrics.Errors{}, summary, err
	}
	return results.Report(c.locator.NearKm).Errors, summary, nil
}
