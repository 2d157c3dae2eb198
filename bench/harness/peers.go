package main

import (
	"io"
	"os"
	"strings"

	"geokde/bench/workload"
)

// trainPeer trains once for all runs, since that takes minutes. A model gets its name only once it is whole.
func (l *lab) trainPeer(name, extension string, command func(stem string) []string) string {
	return l.kept(name+extension, func(path string) {
		stem := l.scratch("-" + name)
		if l.run(job{args: command(stem)}); l.check(nil) {
			l.check(os.Rename(stem+extension, path))
		}
	})
}

// geolocClassifying is timed from when geoloc says that it has loaded. It loads only the words of
// its input, so subtracting a run on one document would leave some of the loading in.
func (l *lab) geolocClassifying(corpus, sigma string, r recipe, posts int) side {
	if l.geoloc == "" {
		return side{}
	}
	path := l.trainPeer("geoloc-"+corpus, ".gz", func(stem string) []string {
		return []string{l.geoloc, "--train", "-m", stem + ".gz", "-S", sigma, "-x", "5", l.exported(corpus+"-train", "geoloc")}
	})
	n := l.scaled(posts)
	args := []string{l.geoloc, "--classify", "--centroid", "-m", path, l.workload(r, n, "geoloc-docs")}
	return perPost(n, job{args: args, loadedAt: "Number of word tokens in model"})
}

func (l *lab) fastTextOn(documents string) job {
	path := l.trainPeer("fasttext-world", ".bin", func(stem string) []string {
		return append([]string{l.fasttext, "supervised", "-input", l.exported("world-train", "fasttext"), "-output", stem},
			strings.Fields("-loss hs -dim 32 -epoch 10 -lr 0.3 -thread 1 -verbose 0")...)
	})
	return job{args: []string{l.fasttext, "predict", path, documents}}
}

// fastTextOnDumps gives it each post's text and profile as one line.
func (l *lab) fastTextOnDumps() side {
	if l.fasttext == "" {
		return side{}
	}
	return l.onDumps(l.fastTextOn(l.written(l.dumpsName("fasttext-docs"), func(w io.Writer) error {
		return workload.Write(w, "fasttext-docs", func(yield func(workload.Post) bool) {
			for _, post := range l.dumpPosts(topics...) {
				if !yield(workload.Post{Text: post.Text + " " + post.Location}) {
					return
				}
			}
		})
	})))
}

// duckDBExtracting pulls out the four fields that geokde needs.
func (l *lab) duckDBExtracting(path string) side {
	if l.duckdb == "" {
		return side{}
	}
	return l.onJSON(job{args: []string{l.duckdb, "-c", `set threads=1; copy (select id_str, text, lang, "user".location from read_json('` +
		strings.ReplaceAll(path, "'", "''") + `', format='newline_delimited', ` +
		`columns={id_str: 'VARCHAR', text: 'VARCHAR', lang: 'VARCHAR', 'user': 'STRUCT(location VARCHAR)'})) to '/dev/null' (format csv)`}})
}
