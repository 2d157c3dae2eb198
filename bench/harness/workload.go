package main

import (
	"context"
	"errors"
	"flag"
	"os"
	"strings"

	"geokde/bench/workload"
)

// writeWorkload is the subcommand that writes a workload to standard output.
func writeWorkload(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("harness workload [flags] [CORPUS...]", flag.ExitOnError)
	n := flags.Int("n", 1_000_000, "how many posts: spliced from the corpora, or synthetic if there are none")
	seed := flags.Uint64("seed", 1, "the same seed gives the same posts")
	format := flags.String("format", "tsv", strings.Join(workload.Formats(), ", "))
	words := flags.Int("words", tweetWords, "mean length of a synthetic post")
	authors := flags.Int("authors", 0, "deal the posts out to this many authors")
	growing := flags.Bool("growing", false, "keep adding new words, for training")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *n < 1 || *words < 1 {
		return errors.New("-n and -words must be at least 1")
	}
	posts := workload.Synthetic(*n, *words, *seed)
	if flags.NArg() > 0 {
		sources, err := workload.Load(ctx, flags.Args()...)
		if err != nil {
			return err
		}
		posts = workload.Splice(sources, *n, *seed)
	}
	if *authors > 0 {
		posts = workload.WithAuthors(posts, *authors)
	}
	if *growing {
		posts = workload.Growing(posts, *seed)
	}
	return workload.Write(os.Stdout, *format, posts)
}
