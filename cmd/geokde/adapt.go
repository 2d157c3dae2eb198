package main

import (
	"context"
	"runtime/debug"

	"github.com/spf13/cobra"

	"geokde/engine"
)

func init() { commands = append(commands, newAdaptCommand) }

type adaptFlags struct {
	model                      modelFlags
	in                         engine.Input
	options                    engine.AdaptOptions
	output, stopwords, rejects string
	asJSON                     bool
}

func newAdaptCommand(a *app) *cobra.Command {
	var f adaptFlags
	cmd := &cobra.Command{
		Use:   "adapt INPUT... -o MODEL",
		Short: "Teach a model a dump's own words, with or without geotags",
		Long: `Learn a dump's own words, hashtags and handles, on top of the starter or of -m. Geotags count as
truth. Without them, it learns from the authors that the model can place, mostly by their profiles.`,
		Example: `  geokde adapt dump/ -o my.geokde
  geokde adapt april.jsonl.gz -m march.geokde -o april.geokde`,
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), a, args) },
	}
	flags := cmd.Flags()
	addModelOutputFlag(cmd, &f.output, "the `MODEL` file to write")
	must(cmd.MarkFlagRequired("output"))
	f.model.addPath(cmd)
	pathFlag(cmd, &f.stopwords, "stopwords", "", "leave out the words in `FILE`")
	addKernelsFlag(cmd, &f.options.Kernels, "what to store (default precomputed, up to 2 GiB)")
	flags.BoolVar(&f.options.Shareable, "shareable", false, "keep only aggregate figures, fit to publish")
	flags.StringVar(&f.options.Note, "note", "", "`TEXT` to store in the model, such as sources and credit")
	flags.BoolVar(&f.in.NoMentions, "no-mentions", false, "place each author by their own posts alone")
	addJSONFlag(cmd, &f.asJSON)
	addInputFlags(cmd, &f.in)
	addRejectsFlag(cmd, &f.rejects)
	return a.heavy(cmd)
}

func (f *adaptFlags) run(ctx context.Context, a *app, args []string) (err error) {
	if f.options.Stopwords, err = readStopwords(f.stopwords); err != nil {
		return err
	}
	// What is live stays under 2 GB, and left alone the collector would let the heap double.
	if limit := int64(3 << 30); debug.SetMemoryLimit(-1) > limit {
		debug.SetMemoryLimit(limit)
	}
	m, err := f.model.open()
	if err != nil {
		return err
	}
	defer func() { _ = m.Close() }()
	var adapted engine.Adapted
	err = a.read(f.in, args, f.rejects, "learning", func(in engine.Input) (err error) {
		adapted, err = m.Adapt(ctx, in, f.output, f.options)
		return err
	})
	if err == nil && f.asJSON {
		err = a.stdout.printJSON(adapted)
	}
	if err != nil {
		return err
	}
	err = a.summarize(adapted.Summary)
	a.log.say("Learnt from %s, and from %s placed of %s without a geotag.",
		count(adapted.Geotagged, "geotagged post"), count(adapted.Placed, "author"), count(adapted.Authors, "author"))
	if before, after := adapted.Before, adapted.After; after != nil {
		a.log.say("On %s of held-out authors: right country %s (before: %s), within 161 km %s (%s), median %.0f km (%.0f km).",
			count(after.Documents, "post"), percent(after.CountryAccuracy), percent(before.CountryAccuracy),
			percent(after.Within161), percent(before.Within161), after.MedianKm, before.MedianKm)
	} else {
		a.log.warn("there are too few authors to hold any out, so the gain is unknown and the confidence is unchecked; give more posts")
	}
	a.reportModel(f.output, &adapted.Info, f.options.Kernels)
	return err
}
