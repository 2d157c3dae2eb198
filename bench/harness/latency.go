package main

import "time"

func latency(l *lab) {
	l.table("Latency", "From the start of the process to its exit, on all cores, with a warm page cache.", "Model", "1 document", "1,000 documents", "Target for one")
	const moreRuns = 5 // such short jobs are cheap, and noisy
	defer func(runs int) { l.runs = runs }(l.runs)
	l.runs *= moreRuns
	for _, row := range []struct {
		name     string
		model    func() model
		targetMs float64
	}{
		{"Adaptive `world`", func() model { return worldAdaptive }, 20},
		{"Adaptive `world`, on demand", func() model { return l.onDemand(worldAdaptive) }, 0},
		{"Paper `world` (1°, σ 1, h 1)", func() model { return worldPaperAll }, 20},
		{"Starter", func() model { return starter }, 150},
	} {
		l.row(row.name, func() []string {
			m := row.model()
			one, thousand := l.locate(m, l.workload(tweets, 1, "tsv")).on(allCores), l.locate(m, l.workload(tweets, 1000, "tsv")).on(allCores)
			l.run(thousand) // warms the page cache
			t := l.interleave(5*time.Second, one, thousand)
			cells := []string{t[0].duration(), t[1].duration()}
			if row.targetMs > 0 {
				cells = append(cells, verdict("< "+figure(row.targetMs)+" ms", t[0].Seconds.Median()*1000 < row.targetMs))
			}
			return cells
		})
	}
}
