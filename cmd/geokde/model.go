package main

import (
	"errors"
	"io/fs"

	"github.com/spf13/cobra"

	"geokde/engine"
	"geokde/engine/places"
)

// modelFlags say which model to open, and how it locates.
type modelFlags struct {
	path   string // empty for the starter
	within string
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
		if f.Within, err = places.ParseRegion(f.within); errors.As(err, new(*fs.PathError)) {
			return nil, err
		} else if err != nil {
			return nil, usageError("--within: %w", err)
		}
	}
	if f.path == "" {
		return engine.Starter(f.Options)
	}
	return engine.Open(f.path, f.Options)
}
