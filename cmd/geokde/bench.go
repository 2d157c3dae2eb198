package main

import (
	"context"
	"fmt"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"geokde/bench"
	"geokde/engine"
)

func init() { commands = append(commands, newBenchCommand, newTrialCommand) }

const trialCommand = "internal-trial"

func newBenchCommand(a *app) *cobra.Command {
	var (
		model   modelFlags
		setup   bench.Setup
		asJSON  bool
		rejects string
	)
	cmd := &cobra.Command{
		Use:   "bench INPUT...",
		Short: "Time precomputed beside on-demand kernels, on this machine",
		Long: `Time both kernel modes on your own model and input, each in a process of its own.
The missing form of the model is made in the temporary folder, and removed again.
The input is located several times, so give a sample, such as a million posts.`,
		Example: `  geokde bench tweets.jsonl.gz -m my.geokde
  head -1000000 tweets.jsonl | geokde bench - -m my.geokde --workers 1 --json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			setup.Model, setup.Options = model.path, model.Options
			return a.compareKernels(cmd.Context(), setup, args, rejects, asJSON)
		},
	}
	model.addPath(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().Var(positive(&model.CacheMB), "cache-mb", "megabytes of rows to keep on demand (default 512)")
	cmd.Flags().Var(positive(&a.workers), "workers", "how many cores to use (default: all)")
	addInputFlags(cmd, &setup.Input)
	addRejectsFlag(cmd, &rejects)
	return cmd
}

// newTrialCommand is what bench runs for each mode.
func newTrialCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    trialCommand,
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(cmd *cobra.Command, _ []string) error { return bench.ServeTrial(cmd.Context(), a.stdin, a.stdout) },
	}
}

func (a *app) compareKernels(ctx context.Context, setup bench.Setup, args []string, rejects string, asJSON bool) error {
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("bench cannot find its own program to run: %w", err)
	}
	setup.Child, setup.Step = []string{self, trialCommand}, func(step string) { a.log.say("%s...", step) }
	var c bench.Comparison
	err = a.read(setup.Input, args, rejects, "comparing", func(in engine.Input) (err error) {
		setup.Input = in
		c, err = bench.Compare(ctx, setup)
		return err
	})
	if err != nil {
		return err
	}
	if !asJSON {
		a.printComparison(&c)
	} else if err := a.stdout.printJSON(c); err != nil {
		return err
	}
	if c.Disagreements > 0 {
		return fmt.Errorf("the modes differ on %s, which they never should: check the model with geokde verify", count(c.Disagreements, "document"))
	}
	return a.summarize(c.Summary)
}

func (a *app) printComparison(c *bench.Comparison) {
	var t table
	row := func(name string, show func(*bench.Figures) string) {
		t.row("%s\t%s\t%s", name, show(&c.Precomputed), show(&c.OnDemand))
	}
	t.row("\tprecomputed\ton-demand")
	row("model size", func(f *bench.Figures) string { return size(f.ModelBytes) })
	row("time to open, cold", func(f *bench.Figures) string { return fmt.Sprintf("%.1f ms", f.OpenMs) })
	row("documents/s, cold", func(f *bench.Figures) string { return humanize.Comma(int64(f.ColdRate)) })
	row("documents/s, warm", func(f *bench.Figures) string { return humanize.Comma(int64(f.WarmRate)) })
	row("peak memory", func(f *bench.Figures) string { return size(f.PeakBytes) })
	row("cold page cache", func(f *bench.Figures) string { return map[bool]string{true: "yes", false: "no"}[f.Evicted] })
	a.stdout.printf(`%s
Agreement: %s of %s get the same estimate.

Cold is the first pass of a new process: no row is checked or made yet. Where "cold page cache" says yes,
the model was also dropped from the page cache first; that takes Linux, and a model on a disk.
Warm is the median of further passes over the same input. Both find the input read once before, and leave
out the writing of results. Peak memory counts the pages of the model that were mapped in.
`, &t, humanize.Comma(c.Summary.Documents-c.Disagreements), count(c.Summary.Documents, "document"))
}
