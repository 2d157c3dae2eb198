package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"geokde/engine"
	"geokde/engine/corpus"
)

// modelFlags say which model to open, and how it locates.
type modelFlags struct {
	path   string // empty for the starter
	within string
	noFit  bool
	engine.Options
}

// add adds all of the flags.
func (f *modelFlags) add(cmd *cobra.Command) {
	f.addPath(cmd)
	flags := cmd.Flags()
	pathFlag(cmd, &f.within, "within", "", "answer only inside a `REGION`: country codes (US,CA), a box (west,south,east,north) or a GeoJSON file")
	flags.BoolVar(&f.TextOnly, "text-only", false, "ignore the profile's location, the language and further features")
	addKernelsFlag(cmd, &f.Kernels, "which rows to use (default: stored ones, if the model has them)")
	flags.Var(positive(&f.CacheMB), "cache-mb", "megabytes of rows to keep on demand (default 512)")
	addClassifierFlag(cmd, &f.Classifier)
	choiceFlag(cmd, &f.Point, "point", "paper models: which point of the cell to answer with (default centroid)", engine.Centroid, engine.Midpoint)
}

// addFit adds the flags of a command that may fit the model to its input.
func (f *modelFlags) addFit(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.Fit, "fit", false, "first fit the model to a sample of the input (default: on for the starter, off with -m)")
	cmd.Flags().BoolVar(&f.noFit, "no-fit", false, "keep each answer independent of the other posts, and start at once on a live feed")
	cmd.MarkFlagsMutuallyExclusive("fit", "no-fit")
}

// openFor is open for a command that has those flags. Someone who types at a terminal wants each answer at once.
func (f *modelFlags) openFor(cmd *cobra.Command, a *app, inputs []string) (*engine.Model, error) {
	if !cmd.Flags().Changed("fit") {
		f.Fit = f.path == "" && !f.noFit && (!corpus.ReadsStdin(inputs) || !isTerminal(a.stdin))
	}
	return f.open()
}

// addNameAbove adds the flag of a command that gives or judges names.
func (f *modelFlags) addNameAbove(cmd *cobra.Command) {
	f.NameAbove = cmd.Flags().Float64("name-above", 0.5, "name a country, region or town only from probability `P`; 0 always names")
}

// addPath adds -m alone.
func (f *modelFlags) addPath(cmd *cobra.Command) {
	pathFlag(cmd, &f.path, "model", "m", "the `MODEL` file (default: the built-in starter model)")
}

func addKernelsFlag(cmd *cobra.Command, kernels *engine.Kernels, usage string) {
	choiceFlag(cmd, kernels, "kernels", usage, engine.Precomputed, engine.OnDemand)
}

func addClassifierFlag(cmd *cobra.Command, classifier *engine.Classifier) {
	choiceFlag(cmd, classifier, "classifier", "paper models: Naive Bayes or Kullback-Leibler (default nb)", engine.NaiveBayes, engine.KullbackLeibler)
}

// open opens the model. The caller closes it.
func (f *modelFlags) open() (_ *engine.Model, err error) {
	if f.within != "" {
		if f.Within, err = parseRegion("--within", f.within); err != nil {
			return nil, err
		}
	}
	if f.path == "" {
		return engine.Starter(f.Options)
	}
	return engine.Open(f.path, f.Options)
}

// addModelOutputFlag adds -o to a command that writes a model.
func addModelOutputFlag(cmd *cobra.Command, path *string, usage string) {
	pathFlag(cmd, path, "output", "o", usage)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *path == standardStream {
			return errors.New("a model is used as a file: give -o a file name in place of -")
		}
		return nil
	}
}

// reportModel tells what was written, and why, if its kernels were not asked for and are not the usual ones.
func (a *app) reportModel(path string, info *engine.Info, asked engine.Kernels) {
	a.log.say("Wrote %s: %s, kernels %s.", path, size(info.Bytes), info.Kernels)
	if asked == "" && info.Kernels == engine.OnDemand {
		a.log.warn(fmt.Sprintf("precomputed kernels would take over %d GiB, so they are made on demand, with the same answers; "+
			"to store them, run geokde convert with --kernels precomputed", engine.PrecomputeLimit>>30))
	}
}

// useModelArgument opens the model that args names, or else the starter, for the time of work.
func useModelArgument(args []string, work func(m *engine.Model, name string) error) error {
	var f modelFlags
	if len(args) > 0 {
		if f.path = args[0]; f.path == "" {
			return usageError("the model's name is empty; give one, or leave it out for the starter model")
		}
	}
	m, err := f.open()
	if err != nil {
		return err
	}
	defer func() { _ = m.Close() }()
	return work(m, cmp.Or(f.path, "the starter model"))
}

// modelArgument allows one argument, the model. With a least of 0, it may be left out.
func modelArgument(least int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > 1 {
			return fmt.Errorf("%s takes one model file, and got %s", cmd.Name(), count(len(args), "argument"))
		}
		return nil
	}
}
