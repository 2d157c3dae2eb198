package main

import "time"

func latency(l *lab) {
	l.table("Model", "One tweet", "One tweet, two cores", "1,000 tweets")
	const moreRuns = 5 // such short jobs are cheap, and noisy
	defer func(runs int) { l.runs = runs }(l.runs)
	l.runs *= moreRuns
	for _, row := range []struct {
		name  string
		model model
	}{{"Starter", starter}, {"Precomputed `world`", worldAdaptive}} {
		l.row(row.name, func() []string {
			one, thousand := l.locate(row.model, l.workload(topical, 1, "tsv")), l.locate(row.model, l.workload(topical, 1000, "tsv"))
			l.run(thousand) // warms the page cache
			t := l.interleave(4*time.Second, one, one.on(2), thousand)
			return []string{t[0].duration(), t[1].duration(), t[2].duration()}
		})
	}
}
