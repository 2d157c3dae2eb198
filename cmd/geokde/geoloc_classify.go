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
	"geokde/engine/geoloc"
)

func (f *geolocFlags) open(ctx context.Context) (*geoloc.Classifier, error) {
	options := geoloc.Options{Beta: f.prior, ScoreUnknown: f.unknown, KL: f.kl, Centroid: f.centroid}
	if f.sigmaGiven {
		options.Sigma = &f.paper.Sigma
	}
	return geoloc.Open(ctx, f.model, options)
}

// withModel runs work, whose output is buffered, and ends with its summary.
func (f *geolocFlags) withModel(ctx context.Context, a *app, work func(*geoloc.Classifier, *bufio.Writer) (engine.Summary, error)) (err error) {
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
	return f.withModel(ctx, a, func(m *geoloc.Classifier, out *bufio.Writer) (engine.Summary, error) {
		lines := map[geo.Point][]byte{} // answers recur, and formatting one costs as much as finding it
		return m.Each(ctx, in, func(doc *engine.Document, e *engine.Estimate) error {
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

func printMatrix(out *bufio.Writer, m *geoloc.Classifier, doc *engine.Document) error {
	grid, cells, err := m.Matrix(doc.Text)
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
	return f.withModel(ctx, a, func(m *geoloc.Classifier, out *bufio.Writer) (engine.Summary, error) {
		documents, totalKm := 0, 0.0
		misses, summary, err := m.EachMiss(ctx, in, func(miss geoloc.Miss) (err error) {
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
