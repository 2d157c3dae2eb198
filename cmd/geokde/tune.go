package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"geokde/engine"
)

func init() { commands = append(commands, newTuneCommand) }

type tuneFlags struct {
	in                 engine.Input
	options            engine.TuneOptions
	stopwords, rejects string
	asJSON             bool
}

func newTuneCommand(a *app) *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:   "tune INPUT... --dev INPUT",
		Short: "Search the paper's parameters on a development set",
		Long: `Search the paper's σ, β, h and cell size for the least mean error on a development set.
The adaptive method of train needs no such search.`,
		Example: `  geokde tune train.tsv --dev dev.tsv -o best.geokde
  geokde tune train.tsv --dev dev.tsv --grid 5,1 --threshold 1,5 --classifier kl`,
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, a, args) },
	}
	o, flags := &f.options, cmd.Flags()
	flags.StringArrayVar(&o.Dev, "dev", nil, "the development set, an `INPUT`; may be repeated")
	addModelOutputFlag(cmd, &o.Output, "write the best `MODEL` too")
	flags.Float64SliceVar(&o.Grids, "grid", nil, "a `LIST` of cell sizes in degrees")
	flags.IntSliceVar(&o.Thresholds, "threshold", nil, "a `LIST` of values for h")
	flags.Float64SliceVar(&o.Sigmas, "sigma", nil, "a `LIST` of values for σ to start from")
	flags.Float64SliceVar(&o.Betas, "beta", nil, "a `LIST` of values for β to start from")
	for name, usual := range map[string]string{"grid": "10,5,2,1,0.5", "threshold": "1,2,5,10,20", "sigma": "0,0.5,1,2,4", "beta": "0.0001,0.001,0.01,0.1"} {
		flags.Lookup(name).DefValue = usual
	}
	addClassifierFlag(cmd, &o.Classifier)
	pathFlag(cmd, &f.stopwords, "stopwords", "", "leave out the words in `FILE`")
	addKernelsFlag(cmd, &o.Kernels, "what -o stores (default precomputed, up to 2 GiB)")
	addJSONFlag(cmd, &f.asJSON)
	addInputFlags(cmd, &f.in)
	addRejectsFlag(cmd, &f.rejects)
	return a.heavy(cmd)
}

func (f *tuneFlags) run(cmd *cobra.Command, a *app, args []string) (err error) {
	if f.options.Stopwords, err = readStopwords(f.stopwords); err != nil {
		return err
	}
	least := math.Inf(1)
	f.options.Tried = func(t engine.Trial) {
		if t.MeanKm < least {
			least = t.MeanKm
			a.log.say("Best so far: %.1f km with %s", t.MeanKm, trialFlags(t))
		}
	}
	var tuned engine.Tuned
	err = a.read(f.in, args, f.rejects, "searching", func(in engine.Input) (err error) {
		tuned, err = engine.Tune(cmd.Context(), in, f.options)
		return err
	})
	if err != nil {
		return err
	}
	if !f.asJSON {
		f.print(a.stdout, &tuned, trainCommandLine(cmd, args, tuned.Best))
	} else if err := a.stdout.printJSON(tuned); err != nil {
		return err
	}
	err = a.summarize(tuned.Summary)
	if tuned.Info != nil {
		a.reportModel(f.options.Output, tuned.Info, f.options.Kernels)
	}
	return err
}

func (f *tuneFlags) print(out *results, tuned *engine.Tuned, commandLine string) {
	trials := slices.Clone(tuned.Table)
	slices.SortFunc(trials, func(a, b engine.Trial) int {
		return cmp.Or(cmp.Compare(a.Threshold, b.Threshold), cmp.Compare(b.Grid, a.Grid))
	})
	header, rows := "threshold", ""
	for i, t := range trials {
		if t.Threshold == trials[0].Threshold {
			header += fmt.Sprintf("\t%g°", t.Grid)
		}
		if i == 0 || t.Threshold != trials[i-1].Threshold {
			rows += fmt.Sprintf("\n%d", t.Threshold)
		}
		rows += fmt.Sprintf("\t%.1f", t.MeanKm)
	}
	var errs table
	errs.row("%s%s", header, rows)
	best := tuned.Best
	out.printf("Mean error in km by threshold and cell size, each at its best σ and β:\n%s", &errs)
	out.printf("\nBest: mean %.1f km, median %.1f km, %s within 161 km.\n%s\n", best.MeanKm, best.MedianKm, percent(best.Within161), commandLine)
	if f.options.Classifier == engine.KullbackLeibler {
		out.printf("Give --classifier kl to locate and eval.\n")
	}
}

func trialFlags(t engine.Trial) string {
	return fmt.Sprintf("--grid %g --sigma %g --beta %g --threshold %d", t.Grid, t.Sigma, t.Beta, t.Threshold)
}

// trainCommandLine is the command that trains the model of a trial, reading the input as tune did.
func trainCommandLine(tune *cobra.Command, args []string, t engine.Trial) string {
	words := []string{"geokde train"}
	for _, arg := range args {
		words = append(words, shellWord(arg))
	}
	words = append(words, "--method paper", trialFlags(t))
	var reading cobra.Command
	addInputFlags(&reading, new(engine.Input))
	tune.Flags().Visit(func(flag *pflag.Flag) {
		if reading.Flags().Lookup(flag.Name) != nil || flag.Name == "stopwords" || flag.Name == "kernels" {
			words = append(words, "--"+flag.Name+"="+shellWord(flag.Value.String()))
		}
	})
	return strings.Join(append(words, "-o best.geokde"), " ")
}

func shellWord(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./,:"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
