// Harness times geokde beside its peers, and prints the tables of BENCHMARKS.md. bench/README.md is its manual.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

// part makes one table.
type part struct {
	name string
	run  func(*lab)
}

var parts = []part{
	{"setup", setup}, {"jobs", jobs}, {"speed", speed}, {"latency", latency}, {"doors", doors},
	{"levels", levels}, {"starter", starterErrors}, {"dumps", dumpErrors}, {"count", countErrors}, {"trained", trainedErrors},
	{"countries", byCountry}, {"languages", byLanguage}, {"paper", paperErrors}, {"agreement", agreementWithGeoloc}, {"growth", growth},
}

// subcommands are the harness's other jobs. It runs locate-all itself, to time the library as a whole process.
var subcommands = map[string]func(context.Context, []string) error{"workload": writeWorkload, "locate-all": locateAll}

func main() {
	log.SetFlags(0)
	var err error
	if len(os.Args) > 1 && subcommands[os.Args[1]] != nil {
		err = subcommands[os.Args[1]](context.Background(), os.Args[2:])
	} else {
		err = runParts()
	}
	if err != nil {
		log.Fatal("harness: ", err)
	}
}

func runParts() error {
	var c config
	flag.StringVar(&c.data, "data", "", "the `FOLDER` that holds corpora/, dumps/ and geoloc/ (default: synthetic corpora)")
	flag.StringVar(&c.work, "work", "", "keep workloads and models in this `FOLDER` between runs (default: a temporary one)")
	flag.StringVar(&c.geokde, "geokde", "", "the `PROGRAM` to time (default: build it from this tree)")
	flag.StringVar(&c.geoloc, "geoloc", "", "the paper's `PROGRAM`")
	flag.StringVar(&c.fasttext, "fasttext", "", "fastText's `PROGRAM`")
	flag.StringVar(&c.duckdb, "duckdb", "", "DuckDB's `PROGRAM`")
	flag.StringVar(&c.carmen, "carmen", "", "the CSV `FILE` of Carmen's answers for stream-test")
	var pages []string
	flag.Func("update", "also put each table between its markers in this Markdown `FILE`; may be repeated", func(path string) error {
		pages = append(pages, path)
		_, err := os.Stat(path)
		return err
	})
	flag.Float64Var(&c.scale, "scale", 1, "multiply the size of workloads and synthetic corpora")
	flag.IntVar(&c.runs, "runs", 5, "the most runs of a job; slow jobs get fewer")
	flag.StringVar(&c.only, "only", "", "run only the rows whose name contains this `TEXT`")
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	flag.Usage = func() {
		log.Printf("usage: harness [flags] [%s]...\n       harness workload [flags] [CORPUS...] > FILE", strings.Join(names, "|"))
		flag.PrintDefaults()
	}
	flag.Parse()
	for _, name := range flag.Args() {
		if !slices.Contains(names, name) {
			return fmt.Errorf("the part %q is unknown: give flags first, and then any of %s", name, strings.Join(names, ", "))
		}
	}
	if !(c.scale > 0 && c.scale <= 100) || c.runs < 1 {
		return errors.New("give a -scale above 0 and up to 100, and -runs of at least 1")
	}
	if c.only != "" && pages != nil {
		return errors.New("-update takes whole tables: name parts in place of -only")
	}
	if c.work == "" {
		var err error
		if c.work, err = os.MkdirTemp("", "geokde-harness-"); err != nil {
			return err
		}
		defer os.RemoveAll(c.work)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	l, err := newLab(ctx, c)
	if err != nil {
		return err
	}
	for _, p := range parts {
		if ctx.Err() == nil && (flag.NArg() == 0 || slices.Contains(flag.Args(), p.name)) {
			start := time.Now()
			if table, complete := l.tabulate(p); complete {
				if err := update(pages, p.name, table); err != nil {
					return err
				}
			}
			log.Printf("%s took %v", p.name, time.Since(start).Round(time.Second))
		}
	}
	if l.failures > 0 {
		return fmt.Errorf("%d rows failed", l.failures)
	}
	return context.Cause(ctx)
}
