package main

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"geokde/engine"
	"geokde/engine/corpus"
	"geokde/engine/output"
)

func init() { commands = append(commands, newLocateCommand) }

type locateFlags struct {
	model           modelFlags
	in              engine.Input
	write           engine.WriteOptions
	output, rejects string
}

func newLocateCommand(a *app) *cobra.Command {
	f := locateFlags{}
	cmd := &cobra.Command{
		Use:   "locate [INPUT...]",
		Short: "Place each document",
		Long: `Write one row per document, in input order: id, lat, lon, confidence, radius_km, words,
place, country, retweet, region, country_confidence, region_confidence and place_confidence.
An INPUT is a file, a folder or -; with none, standard input.`,
		Example: `  echo "no mames, qué calor hace hoy wey" | geokde locate
  geokde locate tweets.jsonl.gz -m my.geokde --min-confidence 0.5 -o located.csv
  geokde locate dumps/ --by-user --within US,CA -o authors.geojson
  geokde locate dumps/ --shard 3/8 --output-format parquet -o located/`,
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, a, args) },
	}
	flags := cmd.Flags()
	pathFlag(cmd, &f.output, "output", "o", "write to `OUT`: a file, or DIR/ for one resumable output per input (default: standard output)")
	addTableFlags(cmd, &f.write.Format, &f.write.Compression)
	flags.StringSliceVar(&f.write.Add, "add", nil, "add these `COLUMNS`: "+strings.Join(output.Addable(), ", "))
	must(cmd.RegisterFlagCompletionFunc("add", cobra.FixedCompletions(output.Addable(), cobra.ShellCompDirectiveNoFileComp)))
	flags.StringSliceVar(&f.in.Keep, "keep", nil, "copy these input `FIELDS` to the output")
	flags.BoolVar(&f.in.Raw, "original", false, "write each original JSON object with the estimate added")
	flags.Var(positive(&f.model.Top), "top", "add this many distinct places, with probabilities")
	flags.Float64Var(&f.model.MinConfidence, "min-confidence", 0, "blank the estimates below probability `P`, and keep their rows")
	addByUserFlag(cmd, &f.in)
	addShardFlag(cmd, &f.write.Shard)
	flags.BoolVar(&f.model.UseGeotags, "use-geotags", false, "answer with a post's own geotag where it has one, and add a source column")
	f.model.add(cmd)
	f.model.addNameAbove(cmd)
	f.model.addFit(cmd)
	addInputFlags(cmd, &f.in)
	addRejectsFlag(cmd, &f.rejects)
	return a.heavy(cmd)
}

func addByUserFlag(cmd *cobra.Command, in *engine.Input) {
	cmd.Flags().BoolVar(&in.ByUser, "by-user", false, "pool each author's posts into one document")
	cmd.Flags().BoolVar(&in.NoMentions, "no-mentions", false, "with --by-user, judge each author by their own posts alone")
}

func addTableFlags(cmd *cobra.Command, format *output.Format, compression *output.Compression) {
	choiceFlag(cmd, format, "output-format", "write csv, tsv, jsonl, geojson or parquet (default: by the extension, else csv)",
		output.CSV, output.TSV, output.JSONL, output.GeoJSON, output.Parquet)
	choiceFlag(cmd, compression, "compress", "compress the output (default: by the extension)", output.Gzip, output.Zstd, output.Uncompressed)
}

func addShardFlag(cmd *cobra.Command, shard *engine.Shard) {
	cmd.Flags().Func("shard", "do the i-th of n shares of the input files, given as `i/n`; i counts from 1", func(text string) error {
		i, n, _ := strings.Cut(text, "/")
		index, errIndex := strconv.Atoi(i)
		total, errTotal := strconv.Atoi(n)
		if errIndex != nil || errTotal != nil || total < 1 {
			return errors.New("give i/n, such as 3/8, where i counts from 1 to n")
		}
		*shard = engine.Shard{Index: index, Count: total}
		return nil
	})
}

func (f *locateFlags) run(cmd *cobra.Command, a *app, args []string) error {
	ctx := cmd.Context()
	for _, path := range valuesOf(cmd, sideOutputs...) {
		if err := f.write.Shard.CheckOutput(path, args); err != nil {
			return err
		}
	}
	m, err := f.model.openFor(cmd, a, args)
	if err != nil {
		return err
	}
	defer func() { _ = m.Close() }()
	var done engine.FolderSummary
	toFolder := isFolder(f.output)
	err = a.read(f.in, args, f.rejects, "finishing", func(in engine.Input) (err error) {
		switch {
		case toFolder:
			done, err = m.LocateToFolder(ctx, in, f.output, f.write)
		case f.output != "" && f.output != standardStream:
			done.Summary, err = m.LocateToFile(ctx, in, f.output, f.write)
		default:
			done.Summary, err = f.toStdout(ctx, a, m, in)
		}
		return err
	})
	if err != nil {
		return err
	}
	err = a.summarizeLocated(done.Summary, f.model.UseGeotags)
	if toFolder {
		a.log.say("Wrote %s to %s; %d had been finished earlier.", count(done.Written, "output"), f.output, done.Finished)
	}
	return err
}

func (f *locateFlags) toStdout(ctx context.Context, a *app, m *engine.Model, in engine.Input) (engine.Summary, error) {
	if err := a.checkStdout(f.write.Format, f.write.Compression, in.Paths, f.model.path); err != nil {
		return engine.Summary{}, err
	}
	if a.stdout.terminal {
		a.log.dropStatus() // the rows show the progress, and a bar would be drawn among them
	}
	return m.LocateTo(ctx, in, a.stdout, f.write)
}

// checkStdout refuses to write binary data to a terminal, or onto a file that is read.
func (a *app) checkStdout(format output.Format, compression output.Compression, inputs []string, read ...string) error {
	if a.stdout.terminal && (format == output.Parquet || compression == output.Gzip || compression == output.Zstd) {
		return usageError("Parquet and compressed output are not for a terminal: give -o FILE, or redirect it")
	}
	if read = append(read, inputs...); corpus.ReadsStdin(inputs) {
		read = append(read, standardStream)
	}
	return corpus.CheckOutput(standardStream, read...)
}

func isFolder(path string) bool {
	if path == "" || path == standardStream {
		return false
	}
	info, err := os.Stat(path)
	return os.IsPathSeparator(path[len(path)-1]) || err == nil && info.IsDir()
}
