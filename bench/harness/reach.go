package main

import (
	"fmt"
	"time"
)

// reach sets geokde beside its peers, and its training beside its limits.
func reach(l *lab) {
	locating := func(m model, r recipe, documents int) side {
		n := l.scaled(documents)
		return perDocument(n, l.locate(m, l.workload(r, n, "tsv")))
	}
	const geotextFlags, longDocuments = "-S 3 -x 5", 50_000
	l.table("Beside the peers", `geokde's time includes starting, opening its model, tokenizing, and writing every CSV column.
The peers get a prefix of the same workload, already tokenized, and their loading is left out. Their training is timed once.`,
		"Job", "geokde", "Beside", "Its figure", "Ratio", "Target")
	for _, row := range []struct {
		job, beside string
		target      float64
		sides       func() (ours, theirs side)
	}{
		{"`train`, adaptive `world`, tuning included", "fastText", 1.5, func() (side, side) {
			return perRun(l.training(worldAdaptive)), l.fastTextTraining()
		}},
		{"`train`, paper `world` (1°, σ 1, h 1)", "geoloc", 25, func() (side, side) {
			return perRun(l.training(worldPaperAll)), l.geolocTraining("world", "-S 1 -x 1")
		}},
		{"`locate`, adaptive `world`, " + l.count(million), "fastText `predict`", 5, func() (side, side) {
			return locating(worldAdaptive, tweets, million), l.fastTextPredicting(300_000)
		}},
		{"`locate`, adaptive `world`, " + l.count(5*million), "fastText `predict`", 5, func() (side, side) {
			return locating(worldAdaptive, tweets, 5*million), l.fastTextPredicting(300_000)
		}},
		{"`locate`, adaptive `world` on demand, 512 MB cache, " + l.count(5*million), "precomputed", 0.5, func() (side, side) {
			return locating(l.onDemand(worldAdaptive), tweets, 5*million), locating(worldAdaptive, tweets, 5*million)
		}},
		{"`locate`, paper `world` (1°, σ 1, h 5), " + l.count(million), "geoloc", 1000, func() (side, side) {
			return locating(worldPaper, tweets, million), l.geolocClassifying("world", "-S 1 -x 5", tweets, 1000)
		}},
		{"`locate`, paper `geotext` (1°, σ 3, h 5), " + l.count(longDocuments), "geoloc", 1000, func() (side, side) {
			return locating(geotextPaper, timelines, longDocuments), l.geolocClassifying("geotext", geotextFlags, timelines, 150)
		}},
		{"`locate`, paper `geotext` on demand, " + l.count(longDocuments), "geoloc `--nomatrix`", 1000, func() (side, side) {
			return locating(l.onDemand(geotextPaper), timelines, longDocuments), l.geolocClassifying("geotext", geotextFlags+" -N", timelines, 4)
		}},
		{"`locate`, adaptive `world`, unpacked v1.1 JSON", "`jq -r .text`", 10, func() (side, side) {
			return l.onJSON(l.locate(worldAdaptive), l.apiJSON(), 30), l.jqExtracting(5)
		}},
		{"`locate`, starter, " + l.count(million), "adaptive `world`", 0.5, func() (side, side) {
			return locating(starter, tweets, million), locating(worldAdaptive, tweets, million)
		}},
		{"Two workers, adaptive `world`, " + l.count(5*million), "one", 1.85, func() (side, side) {
			return locating(worldAdaptive, tweets, 5*million).on(2), locating(worldAdaptive, tweets, 5*million)
		}},
		{"Two workers, paper `world`, " + l.count(million), "one", 1.85, func() (side, side) {
			return locating(worldPaper, tweets, million).on(2), locating(worldPaper, tweets, million)
		}},
	} {
		l.row(row.job, func() []string {
			ours, theirs := row.sides()
			r := l.contest(patience, ours, theirs)
			return append([]string{r[0].String(), row.beside, r[1].String()}, ratio(r[0], r[1], row.target)...)
		})
	}
	trainingCosts(l)
}

const patience = 60 * time.Second

func (l *lab) count(documents int) string { return whole(l.scaled(documents)) + " documents" }

func trainingCosts(l *lab) {
	l.table("Training on `world`", "On two cores. Peak memory is resident memory.", "Model", "Time", "Peak memory", "Precomputed", "On demand", "Limits")
	costs := func(name string, m model, limits func(t timing, precomputed, onDemand int64) string) {
		l.row(name, func() []string {
			t := l.interleave(patience/3, l.training(m).on(2))[0]
			precomputed, onDemand := l.size(l.trained(m)), l.size(l.trained(l.onDemand(m)))
			return []string{t.duration(), megabytes(t.Peak), megabytes(precomputed), megabytes(onDemand), limits(t, precomputed, onDemand)}
		})
	}
	costs("Adaptive, tuning included", worldAdaptive, func(t timing, precomputed, onDemand int64) string {
		return fmt.Sprintf("%s; memory %s; precomputed %s; on demand %s",
			verdict("≤ 45 s", t.Seconds.Median() <= 45), atMostMB(t.Peak, 3000), atMostMB(precomputed, 300), atMostMB(onDemand, 70))
	})
	costs("Paper (1°, σ 1, h 1)", worldPaperAll, func(t timing, _, _ int64) string { return "memory " + atMostMB(t.Peak, 2000) })
}
