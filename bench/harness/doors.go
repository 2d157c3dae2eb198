package main

import (
	"bytes"
	"os"
	"path/filepath"
	"time"

	"geokde/bench/internal/measure"
	"geokde/kernels"
)

const (
	doorDocuments = 500_000
	doorPatience  = 5 * time.Second
)

// doors times everything that users call.
func doors(l *lab) {
	inputDoors(l)
	outputDoors(l)
	modelDoors(l)
	commandDoors(l)
	dumps(l)
}

func (l *lab) doorTable(title, note string) {
	l.table(title, note+"\nThe plain case is `locate` with the adaptive `world` model, from TSV to CSV; it is timed again beside each row.",
		"Door", "Documents", "Time", "ns a document", "Against plain")
}

// door times a job of so many documents beside the plain case.
func (l *lab) door(name string, documents int, prepare func() job) {
	l.row(name, func() []string { return l.besidePlain(documents, prepare()) })
}

func (l *lab) besidePlain(documents int, j job) []string {
	r := l.contest(doorPatience, perDocument(documents, j), perDocument(l.scaled(doorDocuments), l.plain()))
	return []string{whole(documents), r[0].duration(), figure(1e9 / r[0].speed()), times(r[1].speed() / r[0].speed())}
}

func (l *lab) plainInput() string { return l.workload(tweets, l.scaled(doorDocuments), "tsv") }

func (l *lab) plain(flags ...string) job {
	return l.locate(worldAdaptive, append(flags, l.plainInput())...)
}

func inputDoors(l *lab) {
	l.doorTable("Doors: input", "The same documents in each form, and then other kinds of text.")
	n := l.scaled(doorDocuments)
	l.door("TSV: the plain case", n, func() job { return l.plain() })
	for _, format := range [][2]string{{"CSV", "csv"}, {"JSON Lines", "jsonl"}, {"Parquet", "parquet"}, {"Plain text", "text"}} {
		l.door(format[0], n, func() job { return l.locate(worldAdaptive, l.workload(tweets, n, format[1])) })
	}
	for _, tool := range []string{"gzip", "zstd"} {
		l.door("TSV, "+tool, n, func() job { return l.locate(worldAdaptive, l.compressed(l.plainInput(), tool)) })
	}
	for _, kind := range []string{"tar", "zip"} {
		l.door("TSV in a "+kind, n, func() job { return l.locate(worldAdaptive, l.archived(l.plainInput(), kind)) })
	}
	l.row("TSV from a pipe", func() []string {
		j, pipe := l.locate(worldAdaptive), &bytes.Reader{}
		text, err := os.ReadFile(l.plainInput())
		l.check(err)
		j.stdin, j.before = pipe, func() { pipe.Reset(text) }
		return l.besidePlain(n, j)
	})
	l.door("Cold page cache, for model and input", n, func() job {
		j, files := l.plain(), []string{l.plainInput(), l.trained(worldAdaptive)}
		j.before = func() {
			for _, file := range files {
				l.check(measure.Evict(file))
			}
		}
		return j
	})
	l.door("Non-Latin text", n, func() job { return l.locate(worldAdaptive, l.workload(nonLatin, n, "tsv")) })
	long := l.scaled(doorDocuments / 25)
	l.door("Long documents, about 25 tweets each", long, func() job { return l.locate(worldAdaptive, l.workload(timelines, long, "tsv")) })
}

func outputDoors(l *lab) {
	l.doorTable("Doors: output and options", "`-o` writes a real file, and waits for the disk.")
	n := l.scaled(doorDocuments)
	for _, extension := range []string{".csv", ".tsv", ".jsonl", ".geojson", ".parquet", ".csv.gz", ".csv.zst"} {
		l.door("`-o out"+extension+"`", n, func() job { return l.plain("-o", l.scratch(extension)) })
	}
	for _, flag := range [][2]string{{"--keep", "text,user"}, {"--within", "US,CA,MX"}, {"--top", "3"}, {"--min-confidence", "0.5"}} {
		l.door("`"+flag[0]+" "+flag[1]+"`", n, func() job { return l.plain(flag[:]...) })
	}
	l.door("`--original`, from JSON Lines", n, func() job { return l.locate(worldAdaptive, "--original", l.workload(tweets, n, "jsonl")) })
	l.door("`--by-user`, ten posts each", n, func() job { return l.locate(worldAdaptive, "--by-user", l.workload(byAuthors(10), n, "tsv")) })
}

func modelDoors(l *lab) {
	l.doorTable("Doors: models and instruction sets", "Models are trained on `world` unless named. Paper models have σ 1 and h 5.")
	n := l.scaled(doorDocuments)
	for _, row := range []struct {
		name     string
		model    model
		workload recipe
		flags    []string
	}{
		{"Adaptive, on demand", worldAdaptive, tweets, []string{"--kernels", "on-demand"}},
		{"Adaptive, 1° cells", worldAdaptive.with("--grid 1"), tweets, nil},
		{"Adaptive, 0.25° cells", worldAdaptive.with("--grid 0.25"), tweets, nil},
		{"Adaptive `stream`, with profiles", streamAdaptive, profiles, nil},
		{"Starter", starter, tweets, nil},
		{"Starter, with profiles", starter, profiles, nil},
		{"Paper, 1° cells", worldPaper, tweets, nil},
		{"Paper, 1° cells, on demand", worldPaper, tweets, []string{"--kernels", "on-demand"}},
		{"Paper, 1° cells, Kullback-Leibler", worldPaper, tweets, []string{"--classifier", "kl"}},
		{"Paper, 0.25° cells", paperModel("world", "0.25", "1", "5").with("--kernels precomputed"), tweets, nil},
	} {
		l.door(row.name, n, func() job { return l.locate(row.model, append(row.flags, l.workload(row.workload, n, "tsv"))...) })
	}
	for _, set := range kernels.InstructionSets() {
		for i, m := range []model{worldAdaptive, worldPaper} {
			l.door([]string{"Adaptive", "Paper"}[i]+", `GEOKDE_ISA="+set+"`", n, func() job {
				j := l.locate(m, l.plainInput())
				j.env = []string{"GEOKDE_ISA=" + set}
				return j
			})
		}
	}
}

func commandDoors(l *lab) {
	l.doorTable("Doors: the library and the other commands", "With the adaptive `world` model, unless another is named.")
	n := l.scaled(doorDocuments)
	l.door("Library: `Locate`, one post a call", n, func() job {
		return job{args: []string{l.self, "locate-post", l.trained(worldAdaptive), l.workload(tweets, n, "text")}}
	})
	l.door("Library: `LocateEach`", n, func() job {
		return job{args: []string{l.self, "locate-each", l.trained(worldAdaptive), l.plainInput()}}
	})
	l.door("`eval`", n, func() job { return l.using(worldAdaptive, "eval", l.plainInput()) })
	l.door("`geoloc --classify`, paper `world` (h 5)", n, func() job {
		path := l.kept(filepath.Join(l.models, "geoloc-world"), func(path string) {
			l.run(l.command("geoloc", "--train", "-S", "1", "-x", "5", "-m", path, l.exported("world-train", "geoloc")).on(allCores))
		})
		return l.command("geoloc", "--classify", "-m", path, l.workload(tweets, n, "geoloc-docs"))
	})
	l.door("`map` of a corpus", n, func() job { return l.command("map", l.plainInput(), "-o", l.scratch(".png")) })
	learning := func(name, corpus string, prepare func() job) {
		l.row(name, func() []string { return l.besidePlain(len(l.load(corpus+"-train")), prepare()) })
	}
	learning("`train`, adaptive `stream`", "stream", func() job { return l.training(streamAdaptive) })
	learning("`train`, paper `world` (h 5)", "world", func() job { return l.training(worldPaper) })
	learning("`tune` on `stream`, the whole search", "stream", func() job {
		return l.command("tune", l.corpus("stream-train"), "--dev", l.corpus("stream-dev"))
	})
	once := func(name string, prepare func() job) {
		l.row(name, func() []string { return []string{none, l.interleave(doorPatience, prepare())[0].duration()} })
	}
	convert := func(m model, to string) job {
		return l.command("convert", l.trained(m), "-o", l.scratch(".geokde"), "--kernels", to)
	}
	text := func() (text string) {
		for post := range l.posts(tweets, 1) {
			text = post.Text
		}
		return text
	}
	once("`convert` to on-demand", func() job { return convert(worldAdaptive, "on-demand") })
	once("`convert` to precomputed", func() job { return convert(l.onDemand(worldAdaptive), "precomputed") })
	once("`verify`", func() job { return l.command("verify", l.trained(worldAdaptive)) })
	once("`inspect`", func() job { return l.command("inspect", l.trained(worldAdaptive)) })
	once("`explain`", func() job { return l.using(worldAdaptive, "explain", text()) })
	once("`map` of a text", func() job { return l.using(worldAdaptive, "map", "--text", text(), "-o", l.scratch(".png")) })
}
