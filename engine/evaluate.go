package engine

import (
	"context"

	"geokde/engine/geo"
	"geokde/engine/internal/metrics"
	"geokde/engine/internal/option"
	"geokde/engine/internal/pipeline"
)

// The parts of an evaluation.
type (
	Report        = metrics.Report
	Errors        = metrics.Errors
	Uncertainty   = metrics.Uncertainty
	Slice         = metrics.Slice
	LevelReport   = metrics.Level
	CountryReport = metrics.Country
)

// Evaluate measures the estimates against the documents' own geotags, and
// leaves out documents that have none. It holds 16 bytes per document.
func (m *Model) Evaluate(ctx context.Context, in Input) (Report, Summary, error) {
	if m.options.UseGeotags {
		return Report{}, Summary{}, option.Errorf("{UseGeotags} would answer with the truth: leave it out to evaluate")
	}
	var baseline geo.Point
	if err := m.file.Use(func() error { baseline = m.locator.Baseline(); return nil }); err != nil {
		return Report{}, Summary{}, err
	}
	measure := func(b *pipeline.Batch[[]metrics.Result]) {
		b.Made = b.Made[:0]
		for i := range b.Docs {
			if doc := &b.Docs[i]; doc.Geotagged {
				b.Made = append(b.Made, metrics.Measure(&b.Estimates[i], doc.Geotag, baseline))
			}
		}
	}
	var results metrics.Tally
	in.Geotags = true
	summary, err := pipeline.Run(ctx, m.locator, in, func() pipeline.Finish[[]metrics.Result] { return measure }, func(b *pipeline.Batch[[]metrics.Result]) error {
		for i := range b.Made {
			results.Add(&b.Made[i])
		}
		return nil
	})
	if err == nil && results.Len() == 0 {
		err = pipeline.NoGeotags(summary)
	}
	if err != nil {
		return Report{}, summary, err
	}
	return results.Report(m.locator.NearKm), summary, nil
}
