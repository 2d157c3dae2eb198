package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"geokde/bench/internal/measure"
	"geokde/bench/workload"
	"geokde/engine"
	"geokde/engine/geo"
)

func (l *lab) evaluate(m model, corpus string, flags ...string) (report engine.Report) {
	out := l.output(l.using(m, append([]string{"eval", "--json", l.corpus(corpus)}, flags...)...).on(allCores))
	if l.check(nil) && l.check(json.Unmarshal([]byte(out), &report)) && report.Documents == 0 {
		l.check(fmt.Errorf("eval reported no documents: %.100s", out))
	}
	return report
}

func kilometres(e engine.Errors) string { return fmt.Sprintf("%.0f / %.0f", e.MeanKm, e.MedianKm) }

func paperErrors(l *lab) {
	l.table("Model", "`geotext`", "`world`")
	counts := []model{paperModel("geotext", "5", "0", "5"), paperModel("world", "1", "0", "1")}
	smoothed := []model{geotextPaper, worldPaperAll}
	errors := func(r engine.Report) engine.Errors { return r.Errors }
	for _, row := range []struct {
		name, classifier string
		models           []model
		pick             func(engine.Report) engine.Errors
	}{
		{"Most frequent cell (1°)", "nb", smoothed, func(r engine.Report) engine.Errors { return r.Baseline }},
		{"Naive Bayes", "nb", counts, errors},
		{"Kullback-Leibler", "kl", counts, errors},
		{"Naive Bayes with KDE", "nb", smoothed, errors},
		{"Kullback-Leibler with KDE", "kl", smoothed, errors},
	} {
		l.row(row.name, func() (cells []string) {
			for _, m := range row.models {
				cells = append(cells, kilometres(row.pick(l.evaluate(m, m.corpus+"-test", "--classifier", row.classifier))))
			}
			return cells
		})
	}
}

var errorColumns = []string{"Test set", "Mean / median km", "Within 161 km", "Right country", "Calibration error", "Radius coverage"}

// errorRow is eval's report, under errorColumns.
func (l *lab) errorRow(name string, m model, corpus string, flags ...string) {
	l.row(name, func() []string {
		r := l.evaluate(m, corpus, flags...)
		if r.Uncertainty == nil {
			return nil
		}
		return []string{kilometres(r.Errors), percent(r.Within161), percent(r.Levels[0].Right), share(r.CalibrationError), share(r.RadiusCoverage)}
	})
}

func starterErrors(l *lab) {
	l.table(errorColumns...)
	l.errorRow("`stream-test`", starter, "stream-test")
	l.errorRow("`stream-test`, text alone", starter, "stream-test", "--text-only")
	for _, corpus := range []string{"world-test", "geotext-test", "reddit-dev"} {
		l.errorRow("`"+corpus+"`", starter, corpus)
	}
}

func trainedErrors(l *lab) {
	l.table(errorColumns...)
	l.errorRow("`stream`", streamAdaptive, "stream-test")
	l.errorRow("`stream`, text alone", streamAdaptive.with("--text-only"), "stream-test")
	l.errorRow("`geotext`, `--by-user`", geotextAdaptive, "geotext-test", "--by-user")
	l.errorRow("`geotext`, `--by-user --no-mentions`", geotextAdaptive, "geotext-test", "--by-user", "--no-mentions")
	l.errorRow("`bcms`", model{corpus: "bcms"}, "bcms-test")
	l.errorRow("`world`", worldAdaptive, "world-test")
	if l.fasttext != "" {
		l.row("`world`, fastText", func() []string {
			e, err := labelErrors(l.output(l.fastTextOn(l.exported("world-test", "fasttext-docs"))), l.load("world-test"))
			l.check(err)
			return []string{kilometres(e), percent(e.Within161)}
		})
	}
}

// labelErrors scores fastText's labels at the midpoints of their cells.
func labelErrors(output string, truth []workload.Post) (engine.Errors, error) {
	labels := strings.Fields(output)
	if len(labels) != len(truth) {
		return engine.Errors{}, fmt.Errorf("fastText gave %d labels for %d documents", len(labels), len(truth))
	}
	var km measure.Series
	var near float64
	for i, label := range labels {
		var south, west int
		if _, err := fmt.Sscanf(label, workload.FastTextLabel, &south, &west); err != nil {
			return engine.Errors{}, fmt.Errorf("fastText's label %q: %w", label, err)
		}
		km = append(km, geo.Km(geo.Point{Lat: float64(south) + 0.5, Lon: float64(west) + 0.5}, geo.Point{Lat: truth[i].Lat, Lon: truth[i].Lon}))
		if km[i] <= 161 {
			near++
		}
	}
	return engine.Errors{MeanKm: km.Mean(), MedianKm: km.Median(), Within161: near / float64(len(km))}, nil
}
