package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"geokde/engine"
	"geokde/engine/corpus"
	"geokde/engine/geoloc"
)

func init() { commands = append(commands, newGeolocCommand) }

// geolocFlags are those of the paper's program. As there, a mode passes over the flags of the others.
type geolocFlags struct {
	mode    func(*geolocFlags, context.Context, *app, engine.Input) error
	model   string
	columns int

	paper           engine.PaperParameters
	sigmaGiven      bool
	stopwords       string
	noKDE, noMatrix bool

	prior                         float64
	kl, matrix, centroid, unknown bool
}

func newGeolocCommand(a *app) *cobra.Command {
	f := &geolocFlags{mode: (*geolocFlags).classify, paper: engine.DefaultPaperParameters()}
	cmd := &cobra.Command{
		Use:   "geoloc [--train|--classify|--eval] FILE",
		Short: "Take the command line of geoloc, the paper's program",
		Long: `Take the flags and files of geoloc, the paper's program, and print what it prints.
A copy of geokde or a link to it that is named geoloc runs this command.

Lines to train or evaluate on are lat,lon,feature,...; lines to classify have features only.
It opens geoloc's own models too. Those that it trains are in geokde's format, whatever their name.`,
		Example: `  geokde geoloc --train --longranularity=72 --threshold=3 train.txt
  geokde geoloc --classify --centroid --longranularity=72 documents.txt
  geokde geoloc --eval -c -m model72.gz test.txt`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError("give one file of documents, or - for standard input; there are %d", len(args))
			}
			in := engine.Input{Options: corpus.Options{Format: corpus.FormatGeoloc}}
			if err := a.setInput(&in, args); err != nil {
				return err
			}
			if f.model == "" {
				f.model = fmt.Sprintf("model%d.gz", f.columns)
			}
			if f.sigmaGiven = f.noKDE || cmd.Flags().Changed("sigma"); f.noKDE {
				f.paper.Sigma = 0
			}
			return f.mode(f, cmd.Context(), a, in)
		},
	}
	f.add(cmd)
	return a.heavy(cmd)
}

func (f *geolocFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	addMode := func(name, shorthand, usage string, mode func(*geolocFlags, context.Context, *app, engine.Input) error) {
		flags.BoolFuncP(name, shorthand, usage, func(string) error {
			f.mode = mode
			return nil
		})
	}
	addMode("train", "r", "learn a model from FILE", (*geolocFlags).train)
	addMode("classify", "C", "print lat,lon for each line of FILE (the default)", (*geolocFlags).classify)
	addMode("eval", "e", "print the mean and median error on FILE, in km", (*geolocFlags).evaluate)
	pathFlag(cmd, &f.model, "modelfile", "m", "the `MODEL` to write or read (default model<longranularity>.gz)")
	flags.IntVarP(&f.columns, "longranularity", "l", 360, "the number `N` of cells round the globe")
	flags.Float64VarP(&f.paper.Sigma, "sigma", "S", f.paper.Sigma, "train: the kernel's width in `DEG`")
	flags.BoolVarP(&f.noKDE, "nokde", "n", false, "train: use plain counts, without kernels")
	flags.IntVarP(&f.paper.Threshold, "threshold", "x", f.paper.Threshold, "train: leave out features seen fewer than `N` times")
	pathFlag(cmd, &f.stopwords, "stopwords", "s", "train: leave out the features in `FILE`, one a line")
	flags.BoolVarP(&f.noMatrix, "nomatrix", "N", false, "train: store no rows, and make them on demand")
	flags.BoolVarP(&f.kl, "kullback-leibler", "k", false, "classify by Kullback-Leibler divergence, not Naive Bayes")
	flags.BoolVarP(&f.centroid, "centroid", "c", false, "answer with the cell's centroid, not its midpoint")
	flags.VarP(positive(&f.prior), "prior", "p", "the prior count β of a feature in a cell, a number `X` (default 0.01)")
	flags.BoolVarP(&f.unknown, "unk", "u", false, "score unknown features, rather than skip them")
	flags.BoolVarP(&f.matrix, "print-matrix", "M", false, "print each cell's probability, south row first, in place of a point")
	allowAbbreviations(flags)
}

// allowAbbreviations lets any unambiguous start of a flag so far defined stand for it, as getopt does.
func allowAbbreviations(flags *pflag.FlagSet) {
	names := []string{"help"}
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, start string) pflag.NormalizedName {
		if meant := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.HasPrefix(name, start) }); len(meant) == 1 {
			return pflag.NormalizedName(meant[0])
		}
		return pflag.NormalizedName(start)
	})
}

func (f *geolocFlags) train(ctx context.Context, a *app, in engine.Input) error {
	grid, err := geoloc.Grid(f.columns)
	if err != nil {
		return err
	}
	f.paper.Threshold = max(f.paper.Threshold, 1)
	options := engine.TrainOptions{Paper: &f.paper, Grid: grid.Degrees()}
	if f.noMatrix {
		options.Kernels = engine.OnDemand
	}
	if f.stopwords != "" {
		if options.Stopwords, err = engine.ReadStopwords(f.stopwords); err != nil {
			return err
		}
	}
	stop := a.track(&in, "training")
	trained, err := engine.Train(ctx, in, f.model, options)
	if stop(); err != nil {
		return err
	}
	a.log.say("Wrote model to '%s'.", f.model)
	return a.summarize(trained.Summary)
}
