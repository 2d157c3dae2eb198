package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"geokde/bench/workload"
	"geokde/format/atomicfile"
)

// jobs times what makes models, and a folder of tiny files.
func jobs(l *lab) {
	const patience = 6 * time.Second
	l.table("Job", "Posts", "Time", "Speed", "Peak memory", "Model")
	cells := func(posts int, j job) []string {
		r := l.contest(patience, perPost(posts, j).on(2))[0]
		return []string{whole(posts), r.duration(), figure(r.speed()) + " posts/s", megabytes(r.Peak)}
	}
	learning := func(name string, m model, posts func() []workload.Post) {
		l.row(name, func() []string { return append(cells(len(posts()), l.training(m)), megabytes(l.size(l.trained(m)))) })
	}
	for _, topic := range topics {
		learning("`adapt` to `"+topic+"`", model{corpus: topic}, func() []workload.Post { return l.dumpPosts(topic) })
	}
	for _, m := range []model{streamAdaptive, worldAdaptive} {
		learning("`train` on `"+m.corpus+"`", m, func() []workload.Post { return l.load(m.corpus + "-train") })
	}
	learning("`train --method paper` on `world` (1°, σ 1, h 1)", worldPaperAll, func() []workload.Post { return l.load("world-train") })
	l.row("`locate -o DIR/`, a file for each post", func() []string {
		n, out := l.scaled(4000), l.scratch("-folder")
		j := l.locate(starter, l.tinyFiles(n), "-o", out+string(filepath.Separator))
		j.before = func() { l.check(os.RemoveAll(out)) }
		return cells(n, j)
	})
}

// tinyFiles is a folder of n files with one tweet each.
func (l *lab) tinyFiles(n int) string {
	return l.kept(fmt.Sprint("tiny-", n), func(path string) {
		folder := l.scratch(fmt.Sprint("-tiny-", n))
		l.check(os.MkdirAll(folder, 0o777))
		for i, post := range slices.Collect(l.posts(topical, n)) {
			l.check(atomicfile.Write(filepath.Join(folder, fmt.Sprintf("%06d.json", i)), func(file *os.File) error {
				return workload.Write(file, "v1.1", slices.Values([]workload.Post{post}))
			}))
		}
		if l.check(nil) {
			l.check(os.Rename(folder, path))
		}
	})
}
