package main

import "fmt"

// dumps times the API's JSON, unpacked and in each compression.
func dumps(l *lab) {
	l.table("Dumps", "`locate` with the adaptive `world` model on copies of one file of v1.1 JSON, in unpacked megabytes. Decompression alone\n"+
		"is by the Go library that geokde uses, on as many cores; the system's own tool is beside it.",
		"Input", "`locate`", "Decompression alone", "The system's tool", "Against decompression alone", "Target")
	l.row("Unpacked", func() []string {
		r := l.contest(doorPatience, l.onJSON(l.locate(worldAdaptive), l.apiJSON(), 30))[0]
		return []string{r.String(), none, none, none, verdict("≥ 600 MB/s", r.speed() >= 600)}
	})
	for _, row := range []struct {
		tool          string
		copies, cores int
	}{{"gzip", 10, 1}, {"zstd", 10, 1}, {"xz", 2, 1}, {"bzip2", 2, 1}, {"gzip", 10, 2}, {"bzip2", 2, 2}} {
		l.row(fmt.Sprintf("%s, %s", row.tool, []string{1: "one core", 2: "two cores"}[row.cores]), func() []string {
			path := l.compressed(l.apiJSON(), row.tool)
			sides := []side{
				l.onJSON(l.locate(worldAdaptive), path, row.copies).on(row.cores),
				l.onJSON(job{args: []string{l.self, "decompress", row.tool}}, path, row.copies).on(row.cores),
			}
			tool := none
			if row.cores == 1 {
				sides = append(sides, l.onJSON(job{args: []string{row.tool, "-dc"}}, path, row.copies))
			}
			r := l.contest(5*doorPatience, sides...)
			if row.cores == 1 {
				tool = r[2].String()
			}
			return append([]string{r[0].String(), r[1].String(), tool}, ratio(r[0], r[1], 0.7)...)
		})
	}
}
