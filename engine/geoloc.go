package engine

import (
	"context"
	"errors"
	"fmt"

	"geokde/engine/geo"
	"geokde/engine/internal/geolocfile"
	"geokde/engine/internal/metrics"
	"geokde/engine/internal/paper"
	"geokde/engine/internal/train"
)

// ErrSigmaUnknown is returned for a model of geoloc whose σ cannot be told from its masses.
var ErrSigmaUnknown = errors.New("geoloc does not store sigma, and the masses in this model do not tell it: " +
	"give the --sigma that it was trained with, or 0 if that was with --nokde")

// OpenAny is Open, but also takes a model file of geoloc, the paper's program, gzipped or not. That is
// read whole, and runs on demand; Save writes it in this program's format. Its σ is recovered from its masses.
// Only where that fails is sigma used, and if that is nil, the error is ErrSigmaUnknown.
func OpenAny(ctx context.Context, path string, sigma *float64, o Options) (*Model, error) {
	if !geolocfile.Is(path) {
		return Open(path, o)
	}
	if err := o.check(); err != nil {
		return nil, err
	}
	theirs, err := geolocfile.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	p := DefaultPaperParameters()
	var recovered bool
	if p.Sigma, recovered = theirs.Sigma(); !recovered && sigma != nil {
		p.Sigma = *sigma
	}
	if err := p.Check(); err != nil {
		return nil, asOption(err)
	}
	// A fault that no σ mends is reported first.
	file, err := train.Import(theirs, p)
	if err == nil && !recovered && sigma == nil {
		err = ErrSigmaUnknown
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return newModel(path, file, o)
}

// GeolocGrid is the grid that geoloc's --longranularity stands for.
func GeolocGrid(columns int) (geo.Grid, error) {
	grid, err := geolocfile.NewGrid(columns)
	return grid, asOption(err)
}

// GridPosterior is a paper model's probability for every cell of the globe, row by row from the south-west.
// For Kullback-Leibler it is the softmax of minus the divergence.
func (m *Model) GridPosterior(post Post) (grid geo.Grid, cells []float64, err error) {
	err = m.withPost(post, func(s *single) error {
		scorer, ok := s.Scorer.(*paper.Scorer)
		if !ok {
			return wrongOption("only a paper model scores the whole grid: train with --method paper")
		}
		return m.file.Use(func() error {
			queries, err := s.Queries(s.docs[:])
			if err == nil {
				cells, err = scorer.GridPosterior(&queries[0])
			}
			return err
		})
	})
	return m.locator.Grid, cells, err
}

// Miss is how far one estimate was from its document's geotag.
type Miss struct {
	geo.Point        // the estimate
	Cell      uint32 // that holds it
	Km        float64
}

// EachMiss evaluates as geoloc does, with estimates of six digits. It calls each
// for every geotagged document, in input order, and summarizes the distances.
func (m *Model) EachMiss(ctx context.Context, in Input, each func(Miss) error) (Errors, Summary, error) {
	var results []metrics.Result
	in.Geotags = true
	summary, err := m.LocateEach(ctx, in, func(doc *Document, e *Estimate) error {
		if !doc.Geotagged {
			return nil
		}
		point := geo.Point{Lat: geolocfile.Round(e.Lat, 6), Lon: geolocfile.Round(e.Lon, 6)}
		miss := Miss{point, m.locator.Grid.Cell(e.Point), geo.Km(point, doc.Geotag)}
		results = append(results, metrics.Result{ErrorKm: float32(miss.Km)})
		return each(miss)
	})
	if err == nil && len(results) == 0 {
		err = errNoGeotags(summary)
	}
	if err != nil {
		return Errors{}, summary, err
	}
	return metrics.Summarize(results, m.locator.NearKm).Errors, summary, nil
}
