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

func accuracy(l *lab) {
	paperResults(l)
	adaptiveResults(l)
	agreementWithGeoloc(l)
}

func (l *lab) evaluate(m model, corpus string, flags ...string) (report engine.Report) {
	out := l.output(l.using(m, append([]string{"eval", "--json", l.corpus(corpus + "-test")}, flags...)...).on(allCores))
	if l.check(nil) && l.check(json.Unmarshal([]byte(out), &report)) && report.Documents == 0 {
		l.check(fmt.Errorf("eval reported no documents: %.100s", out))
	}
	return report
}

func kilometres(e engine.Errors) string { return fmt.Sprintf("%.0f / %.0f", e.MeanKm, e.MedianKm) }

func paperResults(l *lab) {
	l.table("The paper's models", "Mean / median km on the test sets, at fixed settings. `geotext`: h 5, with 1° cells and σ 3, or 5° cells without KDE.\n"+
		"`world`: h 1 and 1° cells, with σ 1 or without KDE.", "Model", "`geotext`", "`world`")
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
				cells = append(cells, kilometres(row.pick(l.evaluate(m, m.corpus, "--classifier", row.classifier))))
			}
			return cells
		})
	}
}

func adaptiveResults(l *lab) {
	l.table("The adaptive method", "Trained with no flags beyond `--text-only`. Errors are mean / median km on the test sets. Calibration is met when its\n"+
		"error is at most 0.04 (0.05 for the starter), and the radius covers 0.87 to 0.93 of all and at least 0.85 of the surest tenth.",
		"Test set", "Error", "Target", "Within 161 km", "Country", "Surest tenth", "Calibration error", "Radius coverage", "In the surest tenth", "Calibration")
	for _, row := range []struct {
		name, corpus string
		model        model
		flags        []string
		mean, median float64 // the starter has no target for its mean
	}{
		{"`world`", "world", worldAdaptive, nil, 2950, 1100},
		{"`stream`, text only", "stream", streamAdaptive.with("--text-only"), nil, 2950, 1150},
		{"`stream`, with profile", "stream", streamAdaptive, nil, 1450, 110},
		{"`geotext`", "geotext", geotextAdaptive, nil, 800, 330},
		{"`bcms`", "bcms", model{corpus: "bcms"}, nil, 107, 62},
		{"`stream`, starter, text only", "stream", starter, []string{"--text-only"}, 0, 1100},
		{"`stream`, starter, with profile", "stream", starter, nil, 0, 85},
	} {
		l.row(row.name, func() []string {
			r := l.evaluate(row.model, row.corpus, row.flags...)
			target, calibration := verdict(fmt.Sprintf("%g / %g", row.mean, row.median), r.MeanKm <= row.mean && r.MedianKm <= row.median), 0.04
			if row.model == starter {
				target, calibration = verdict(fmt.Sprint("median ", row.median), r.MedianKm <= row.median), 0.05
			}
			cells := []string{kilometres(r.Errors), target, percent(r.Within161), percent(r.CountryAccuracy)}
			if r.Uncertainty == nil {
				return cells
			}
			surest := r.Kept[0]
			return append(cells, kilometres(surest.Errors), share(r.CalibrationError), share(r.RadiusCoverage), share(surest.Coverage),
				outcome(r.CalibrationError <= calibration && r.RadiusCoverage >= 0.87 && r.RadiusCoverage <= 0.93 && surest.Coverage >= 0.85))
		})
	}
	if l.fasttext != "" {
		l.row("`world`, fastText", func() []string {
			e, err := labelErrors(l.output(l.fastTextOn(l.exported("world-test", "fasttext-docs"))), l.load("world-test"))
			l.check(err)
			return []string{kilometres(e), none, percent(e.Within161)}
		})
	}
}

func share(x float64) string { return fmt.Sprintf("%.3f", x) }

func percent(x float64) string { return fmt.Sprintf("%.1f%%", 100*x) }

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
