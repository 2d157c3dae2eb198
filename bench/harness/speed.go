package main

import "time"

// speed sets geokde beside its peers.
func speed(l *lab) {
	const patience = 25 * time.Second
	spliced := func(m model, r recipe, posts int) side {
		n := l.scaled(posts)
		return perPost(n, l.locate(m, l.workload(r, n, "tsv")))
	}
	fromJSON := func(path string) (ours, theirs side) {
		return l.onJSON(l.locate(starter, path)), l.duckDBExtracting(path)
	}
	l.table("`locate`", "geokde", "Beside", "Its figure", "Ratio")
	for _, row := range []struct {
		job, beside string
		sides       func() (ours, theirs side)
	}{
		{"No flags, the topical dumps as TSV", "fastText `predict`", func() (side, side) {
			return l.onDumps(l.plain()), l.fastTextOnDumps()
		}},
		{"The same, with a precomputed `world` model", "fastText `predict`", func() (side, side) {
			return l.onDumps(l.locate(worldAdaptive, l.dumps()...)), l.fastTextOnDumps()
		}},
		{"No flags, v1.1 JSON", "DuckDB `read_json`", func() (side, side) { return fromJSON(l.apiJSON()) }},
		{"No flags, v1.1 JSON, gzipped", "DuckDB `read_json`", func() (side, side) { return fromJSON(l.gzipped(l.apiJSON())) }},
		{"Paper model of `world`, tweets", "geoloc", func() (side, side) {
			return spliced(worldPaper, tweets, million), l.geolocClassifying("world", "1", tweets, 1000)
		}},
		{"Paper model of `geotext`, timelines", "geoloc", func() (side, side) {
			return spliced(geotextPaper, timelines, 50_000), l.geolocClassifying("geotext", "3", timelines, 100)
		}},
		{"No flags, the topical dumps, two cores", "One core", func() (side, side) {
			return l.onDumps(l.plain()).on(2), l.onDumps(l.plain())
		}},
	} {
		l.row(row.job, func() []string {
			ours, theirs := row.sides()
			r := l.contest(patience, ours, theirs)
			return []string{r[0].String(), row.beside, r[1].String(), ratio(r[0], r[1])}
		})
	}
}
