package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"geokde/engine"
	"geokde/engine/geo"
)

func (f *geolocFlags) open(ctx context.Context) (*engine.Model, error) {
	options := engine.Options{Point: engine.Midpoint, Beta: f.prior, ScoreUnknown: f.unknown}
	if f.centroid {
		options.Point = engine.Centroid
	}
	if f.kl {
		options.Classifier = engine.KullbackLeibler
	}
	var sigma *float64
	if f.sigmaGiven {
		sigma = &f.paper.Sigma
	}
	return engine.OpenAny(ctx, f.model, sigma, options)
}

// withModel runs work, whose output is buffered, and ends with its summary.
func (f *geolocFlags) withModel(ctx context.Context, a *app, work func(*engine.Model, *bufio.Writer) (engine.Summary, error)) (err error) {
	m, err := f.open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	out := bufio.NewWriterSize(a.stdout, 64<<10)
	summary, err := work(m, out)
	if err = cmp.Or(err, out.Flush()); err != nil {
		return err
	}
	return a.summarize(summary)
}

func (f *geolocFlags) classify(ctx context.Context, a *app, in engine.Input) error {
	return f.withModel(ctx, a, func(m *engine.Model, out *bufio.Writer) (engine.Summary, error) {
		lines := map[geo.Point][]byte{} // answers recur, and formatting one costs as much as finding it
		return m.LocateEach(ctx, in, func(doc *engine.Document, e *engine.Estimate) error {
			if f.matrix {
				return cmp.Or(ctx.Err(), printMatrix(out, m, doc))
			}
			line, known := lines[e.Point]
			if !known {
				line = fmt.Appendf(nil, "%.6g,%.6g\n", e.Lat, e.Lon)
				lines[e.Point] = line
			}
			_, err := out.Write(line)
			return err
		})
	})
}

func printMatrix(out *bufio.Writer, m *engine.Model, doc *engine.Document) error {
	grid, cells, err := m.GridPosterior(engine.Post{Text: string(doc.Text)})
	var text []byte
	for i := 0; i < len(cells) && err == nil; i++ {
		if i == 0 || cells[i] != cells[i-1] { // most cells are empty, and alike
			text = append(strconv.AppendFloat(text[:0], cells[i], 'g', 6, 64), 0)
		}
		if text[len(text)-1] = '\t'; (i+1)%grid.Columns() == 0 {
			text[len(text)-1] = '\n'
		}
		_, err = out.Write(text)
	}
	return err
}

func (f *geolocFlags) evaluate(ctx context.Context, a *app, in engine.Input) error {
	const rule, linesApart = "--------------------------\n", 100
	return f.withModel(ctx, a, func(m *engine.Model, out *bufio.Writer) (engine.Summary, error) {
		documents, totalKm := 0, 0.0
		misses, summary, err := m.EachMiss(ctx, in, func(miss engine.Miss) (err error) {
			if documents, totalKm = documents+1, totalKm+miss.Km; documents%linesApart == 0 {
				_, err = fmt.Fprintf(out, "%d: %.6g,%.6g\t%.6g\t%d\trunning mean: %.6g\n",
					documents, miss.Lat, miss.Lon, miss.Km, miss.Cell, totalKm/float64(documents))
			}
			return err
		})
		if err == nil {
			_, err = fmt.Fprintf(out, rule+"DATA POINTS: %d\nMEAN DISTANCE: %.6g\nMEDIAN DISTANCE: %.6g\n"+rule, documents, misses.MeanKm, misses.MedianKm)
		}
		return summary, err
	})
}
