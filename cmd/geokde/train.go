package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"geokde/engine"
	"geokde/engine/places"
)

func init() { commands = append(commands, newTrainCommand) }

const (
	methodAdaptive = "adaptive"
	methodPaper    = "paper"
)

type trainFlags struct {
	in                         engine.Input
	options                    engine.TrainOptions
	paper                      engine.PaperParameters
	method                     string
	output, stopwords, rejects string
	json                       bool
}

func newTrainCommand(a *app) *cobra.Command {
	f := trainFlags{paper: engine.DefaultPaperParameters(), method: methodAdaptive}
	cmd := &cobra.Command{
		Use:   "train INPUT... -o MODEL",
		Short: "Learn a model from geotagged documents",
		Long: `Learn a model from geotagged documents. The adaptive method picks its own settings
on held-out authors. An earlier model is replaced only once the new one is whole.`,
		Example: `  geokde train geotagged.jsonl.gz -o my.geokde
  geokde train dumps/ --gazetteer --shareable -o public.geokde
  geokde train geotagged.tsv --method paper --grid 1 --sigma 1 --threshold 5 -o paper.geokde`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.chooseMethod(cmd); err != nil {
				return err
			}
			return f.run(cmd.Context(), a, args)
		},
	}
	o, flags := &f.options, cmd.Flags()
	addModelOutputFlag(cmd, &f.output, "the `MODEL` file to write")
	must(cmd.MarkFlagRequired("output"))
	choiceFlag(cmd, &f.method, "method", "how to estimate", methodAdaptive, methodPaper)
	flags.Var(positive(&o.Grid), "grid", "the side of a cell in `DEG` (default: adaptive picks, paper has 1)")
	flags.Var(positive(&o.Threshold), "threshold", "leave out words seen fewer times: the paper's h (paper default 1)")
	pathFlag(cmd, &f.stopwords, "stopwords", "", "leave out the words in `FILE`")
	addKernelsFlag(cmd, &o.Kernels, "what to store (default precomputed, up to 2 GiB)")
	flags.BoolVar(&o.Shareable, "shareable", false, "keep only aggregate figures, fit to publish")
	flags.StringVar(&o.Note, "note", "", "`TEXT` to store in the model, such as sources and credit")
	flags.BoolVar(&o.TextOnly, "text-only", false, "ignore the profile's location and the language, as paper models always do")
	flags.BoolVar(&o.Gazetteer, "gazetteer", false, "adaptive: give every town of the world a cell (default: where the authors' profiles name theirs)")
	flags.BoolVar(&o.NoGazetteer, "no-gazetteer", false, "adaptive: read no names of places; learn from the documents alone")
	flags.StringArrayVar(&o.Background, "background", nil, "adaptive: a further `INPUT` that teaches words but not the prior; may be repeated")
	flags.StringSliceVar(&f.in.Features, "feature", nil, "adaptive: further `FIELDS` to learn from, such as user.time_zone")
	flags.Float64Var(&o.BackgroundShare, "background-share", 0, "adaptive: the `SHARE` of the prior that --background gives after all")
	flags.Var(positive(&o.LossPower), "loss-power", "adaptive: answer with the least expected distance to this `POWER`; lower favours the likeliest spot (default 0.5)")
	flags.Var(positive(&o.NearKm), "near-km", "adaptive: the distance in `KM` that confidence speaks of (default 161)")
	flags.Float64Var(&f.paper.Sigma, "sigma", f.paper.Sigma, "paper: the kernel's width σ in `DEG`; 0 means plain counts")
	flags.Float64Var(&f.paper.Alpha, "alpha", f.paper.Alpha, "paper: the prior count α of a cell, a number `X`")
	flags.Float64Var(&f.paper.Beta, "beta", f.paper.Beta, "paper: the prior count β of a word, a number `X`")
	addJSONFlag(cmd, &f.json)
	addInputFlags(cmd, &f.in)
	addRejectsFlag(cmd, &f.rejects)
	return a.heavy(cmd)
}

func (f *trainFlags) chooseMethod(cmd *cobra.Command) error {
	switch f.method {
	case methodPaper:
		f.paper.Threshold = max(f.options.Threshold, f.paper.Threshold)
		f.options.Paper, f.options.Threshold = &f.paper, 0
	case methodAdaptive:
		for _, name := range []string{"sigma", "alpha", "beta"} {
			if cmd.Flags().Changed(name) {
				return usageError("--%s is for the paper's method: add --method paper, or leave it out and let the adaptive method choose", name)
			}
		}
	default:
		return usageError("--method %q is unknown: give adaptive or paper", f.method)
	}
	return nil
}

func (f *trainFlags) run(ctx context.Context, a *app, args []string) (err error) {
	if f.options.Stopwords, err = readStopwords(f.stopwords); err != nil {
		return err
	}
	var trained engine.Trained
	err = a.read(f.in, args, f.rejects, "training", func(in engine.Input) (err error) {
		trained, err = engine.Train(ctx, in, f.output, f.options)
		return err
	})
	if err == nil && f.json {
		err = a.stdout.printJSON(trained)
	}
	if err != nil {
		return err
	}
	err = a.summarize(trained.Summary)
	a.log.say("The posts lie in: %s.", countryShares(trained.Countries))
	if trained.BoxCentres > 0 {
		a.log.say("At the centre of a country or a region, and counted for that area only: %s.", count(trained.BoxCentres, "geotag"))
	}
	a.log.say("%s", strings.TrimSuffix(settingsOf(&trained.Info).String(), "\n"))
	if r := trained.HeldOut; r != nil {
		a.log.say("On %s of held-out authors: mean %.0f km, median %.0f km, %s within 161 km (baseline: %.0f km, %.0f km, %s).",
			count(r.Documents, "document"), r.MeanKm, r.MedianKm, percent(r.Within161), r.Baseline.MeanKm, r.Baseline.MedianKm, percent(r.Baseline.Within161))
	} else if f.options.Paper == nil {
		a.log.warn("the authors are too few, or all at one point, so the error is unknown and the model gives no confidence; train on more")
	}
	a.reportModel(f.output, &trained.Info, f.options.Kernels)
	return err
}

func readStopwords(path string) ([]string, error) {
	if path == "" {
		return nil, nil
	}
	return engine.ReadStopwords(path)
}

// countryShares lists the largest, as in "91% India, 3% United States".
func countryShares(shares []engine.CountryShare) string {
	const most, leastShare = 4, 0.015
	var parts []string
	for i, s := range shares {
		if i == 0 || i < most && s.Share >= leastShare {
			parts = append(parts, fmt.Sprintf("%.0f%% %s", 100*s.Share, places.CountryName(s.Country)))
		}
	}
	return strings.Join(parts, ", ")
}
