package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"geokde/engine"
	"geokde/engine/corpus"
	"geokde/engine/maps"
)

func init() { commands = append(commands, newCountCommand) }

type countFlags struct {
	engine.CountOptions
	model                 modelFlags
	in                    engine.Input
	file                  engine.CountFileOptions
	shard                 engine.Shard
	output, rejects, view string
}

var builtInAreas = []string{engine.ByCountry, engine.ByRegion, engine.ByDistrict, engine.ByPlace}

func newCountCommand(a *app) *cobra.Command {
	var f countFlags
	cmd := &cobra.Command{
		Use:   "count [INPUT...] --by AREAS",
		Short: "Count posts or authors per area and period, as a table or a map",
		Long: `Sum each post's probabilities, and write one row per area and period: area, name, period,
expected, low and high (a 90% interval), named and population. --word adds with_word, share,
share_low and share_high. The area "unknown" has the posts with no evidence, and "elsewhere"
those outside the areas. An INPUT is a file, a folder or -; with none, standard input.`,
		Example: `  geokde count dumps/ --by country
  geokde count dumps/ --by region --within US --every month --word flu,fever -o flu.csv
  geokde count dumps/ --by region --within US --by-user --show rate -o authors.png
  geokde count dumps/ --by districts.geojson -o counted.geojson`,
	}
	flags := cmd.Flags()
	pathFlag(cmd, &f.output, "output", "o", "write to `FILE`: a table, or a map as .png or .svg (default: standard output)")
	f.By = engine.ByCountry
	pathFlag(cmd, &f.By, "by", "", "the `AREAS`: country, region, district, place, or a GeoJSON file")
	must(cmd.RegisterFlagCompletionFunc("by", cobra.FixedCompletions(builtInAreas, cobra.ShellCompDirectiveDefault)))
	choiceFlag(cmd, &f.Every, "every", "the periods, in UTC (default: one for all)", engine.EveryDay, engine.EveryWeek, engine.EveryMonth, engine.EveryYear)
	flags.Func("word", "also count the posts that hold any of these `WORDS`, with commas, and give their share", func(list string) error {
		f.Word = append(f.Word, strings.Split(list, ",")...)
		return nil
	})
	addByUserFlag(cmd, &f.in)
	flags.Lookup("by-user").Usage = "count authors, not posts"
	flags.BoolVar(&f.model.UseGeotags, "use-geotags", false, "count a post at its own geotag where it has one")
	addTableFlags(cmd, &f.file.Format, &f.file.Compression)
	addShardFlag(cmd, &f.shard)
	ofPicture := flagsAddedBy(cmd, func() {
		choiceFlag(cmd, &f.file.Show, "show", "what a map shows (default: share with --word, else count)", engine.ShowCount, engine.ShowRate, engine.ShowShare)
		addFigureFlags(cmd, &f.file.FigureOptions, &f.view)
	})
	f.model.add(cmd)
	f.model.addFit(cmd)
	flags.Lookup("within").Usage = "count only inside a `REGION`: country or region codes (US,CA), a box (west,south,east,north) or a GeoJSON file"
	must(cmp.Or(flags.MarkHidden("classifier"), flags.MarkHidden("point"))) // paper models cannot count
	f.model.addNameAbove(cmd)
	addInputFlags(cmd, &f.in)
	addRejectsFlag(cmd, &f.rejects)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := refuseFlags(cmd, "with a .png or .svg output", ofPicture...); err != nil && !engine.IsPicture(f.output) {
			return err
		}
		return f.run(cmd, a, args)
	}
	return a.heavy(cmd)
}

func (f *countFlags) run(cmd *cobra.Command, a *app, args []string) error {
	for _, path := range valuesOf(cmd, append([]string{"output"}, sideOutputs...)...) {
		if err := f.shard.CheckOutput(path, args); err != nil && path != standardStream {
			return err
		}
	}
	file, err := f.create(a, args)
	if err != nil {
		return err
	}
	if file != nil {
		defer file.Discard()
	}
	m, err := f.model.openFor(cmd, a, args)
	if err != nil {
		return err
	}
	defer func() { _ = m.Close() }()
	var counts *engine.Counts
	var summary engine.Summary
	var leftOut []string
	err = a.read(f.in, args, f.rejects, "summing", func(in engine.Input) (err error) {
		if counts, summary, err = m.Count(cmd.Context(), in, f.CountOptions, f.shard); err == nil && file != nil {
			leftOut, err = file.Commit(cmd.Context(), counts)
		}
		return err
	})
	if err == nil && file == nil {
		err = counts.Write(cmd.Context(), a.stdout, f.file.Format, f.file.Compression)
	}
	if err != nil {
		return err
	}
	a.warnOfLeftOut(leftOut)
	err = a.summarizeLocated(summary, f.model.UseGeotags)
	f.report(a, counts)
	return err
}

// create checks the output ahead of the work. It returns nil for standard output.
func (f *countFlags) create(a *app, args []string) (_ *engine.CountFile, err error) {
	read := []string{f.model.path, f.model.within, f.view}
	if !slices.Contains(builtInAreas, f.By) {
		read = append(read, f.By)
	}
	switch {
	case isFolder(f.output):
		return nil, usageError("a count is one table: give -o a file name in place of the folder %s", f.output)
	case f.output == "" || f.output == standardStream:
		return nil, cmp.Or(engine.CheckCountTable(f.file.Format, f.file.Compression), a.checkStdout(f.file.Format, f.file.Compression, args, read...))
	}
	if f.file.View, err = maps.ParseView(f.view); err != nil {
		return nil, blameFlag("--view", err)
	}
	files, _ := corpus.Expand(args) // reading reports a wrong input
	return engine.CreateCountFile(f.output, f.CountOptions, f.file, append(read, files...)...)
}

func (f *countFlags) report(a *app, counts *engine.Counts) {
	noun := "post"
	if f.in.ByUser {
		noun = "author"
	}
	if counts.Unknown > 0 {
		a.log.say("No evidence for %s: counted as %q.", count(counts.Unknown, noun), engine.AreaUnknown)
	}
	if n := int64(math.Round(counts.Elsewhere)); n > 0 {
		a.log.say("About %s outside the areas: counted as %q.", count(n, noun), engine.AreaElsewhere)
	}
	if counts.Undated > 0 {
		a.log.warn(fmt.Sprintf("no time for %s: counted with an empty period", count(counts.Undated, noun)))
	}
	if len(counts.Accounts) == 0 {
		return
	}
	const listed = 5
	a.log.warn("one account wrote much of an area; --by-user counts each author once:")
	for _, loud := range counts.Accounts[:min(listed, len(counts.Accounts))] {
		a.log.line("  %s wrote at least %.0f%% of %s (%s)", printable(loud.User), math.Floor(100*loud.Share), printable(loud.Area.Name), printable(loud.Area.Code))
	}
	if more := len(counts.Accounts) - listed; more > 0 {
		a.log.line("  and %d more", more)
	}
}
