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

type section struct {
	name string
	run  func(*lab)
}

var sections = []section{
	{"reach", reach}, {"accuracy", accuracy}, {"latency", latency}, {"doors", doors}, {"stages", stages}, {"growth", growth},
}

// subcommands are the harness's other jobs. It runs all but the first itself, to time them as whole processes.
var subcommands = map[string]func(context.Context, []string) error{
	"workload": writeWorkload, "decompress": decompress, "locate-post": locatePosts, "locate-each": locateEach,
}

func main() {
	log.SetFlags(0)
	var err error
	if len(os.Args) > 1 && subcommands[os.Args[1]] != nil {
		err = subcommands[os.Args[1]](context.Background(), os.Args[2:])
	} else {
		err = runSections()
	}
	if err != nil {
		log.Fatal("harness: ", err)
	}
}

func runSections() error {
	var c config
	flag.StringVar(&c.data, "data", "", "the `FOLDER` that holds corpora/, dumps/ and geoloc/ (default: synthetic corpora)")
	flag.StringVar(&c.work, "work", "", "keep workloads and models in this `FOLDER` between runs (default: a temporary one)")
	flag.StringVar(&c.geokde, "geokde", "", "the `PROGRAM` to time (default: build it from this tree)")
	flag.StringVar(&c.geoloc, "geoloc", "", "the paper's `PROGRAM`")
	flag.StringVar(&c.fasttext, "fasttext", "", "fastText's `PROGRAM`")
	flag.StringVar(&c.jq, "jq", "", "jq's `PROGRAM`")
	flag.Float64Var(&c.scale, "scale", 1, "multiply the size of workloads and synthetic corpora")
	flag.IntVar(&c.runs, "runs", 5, "the most runs of a job; slow jobs get fewer")
	flag.StringVar(&c.only, "only", "", "run only the rows whose name contains this `TEXT`")
	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	flag.Usage = func() {
		log.Printf("usage: harness [flags] [%s]...\n       harness workload [flags] [CORPUS...] > FILE", strings.Join(names, "|"))
		flag.PrintDefaults()
	}
	flag.Parse()
	for _, name := range flag.Args() {
		if !slices.Contains(names, name) {
			return fmt.Errorf("the section %q is unknown: give flags first, and then any of %s", name, strings.Join(names, ", "))
		}
	}
	if !(c.scale > 0 && c.scale <= 100) || c.runs < 1 {
		return errors.New("give a -scale above 0 and up to 100, and -runs of at least 1")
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
	hardware(l)
	for _, s := range sections {
		if ctx.Err() == nil && (flag.NArg() == 0 || slices.Contains(flag.Args(), s.name)) {
			start := time.Now()
			s.run(l)
			log.Printf("%s took %v", s.name, time.Since(start).Round(time.Second))
		}
	}
	if l.failures > 0 {
		return fmt.Errorf("%d rows failed", l.failures)
	}
	return context.Cause(ctx)
}
