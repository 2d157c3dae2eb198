package engine

import (
	"context"
	"errors"

	"geokde/engine/internal/metrics"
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
	baseline, err := m.locator.Baseline()
	if err != nil {
		return Report{}, Summary{}, err
	}
	measure := func(_ context.Context, b *batch[[]metrics.Result]) {
		b.made = b.made[:0]
		for i := range b.docs {
			if doc := &b.docs[i]; doc.Geotagged {
				b.made = append(b.made, metrics.Measure(&b.estimates[i], doc.Geotag, baseline))
			}
		}
	}
	var results metrics.Tally
	in.Geotags = true
	summary, err := run(ctx, m, in, func() func(context.Context, *batch[[]metrics.Result]) { return measure }, func(b *batch[[]metrics.Result]) error {
		for i := range b.made {
			results.Add(&b.made[i])
		}
		return nil
	})
	if err == nil && results.Len() == 0 {
		err = errNoGeotags(summary)
	}
	if err != nil {
		return Report{}, summary, err
	}
	return results.Report(m.locator.NearKm), summary, nil
}

func errNoGeotags(s Summary) error {
	switch {
	case len(s.Problems) > 0 && s.Documents == 0:
		return errors.New("no record could be read, such as " + s.Problems[0].String())
	case s.Documents == 0:
		return errors.New("the input holds no documents: give files with text and coordinates")
	default:
		return errors.New("no document has a usable geotag: name the coordinates with --lat-field and --lon-field")
	}
}
