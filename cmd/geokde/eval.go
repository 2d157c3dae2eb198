package main

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"geokde/engine"
	"geokde/engine/geo"
)

func init() { commands = append(commands, newEvalCommand) }

type evaluation struct {
	engine.Report
	Input engine.Summary `json:"input"`
}

func newEvalCommand(a *app) *cobra.Command {
	var (
		model     modelFlags
		in        engine.Input
		rejects   string
		asJSON    bool
		countries = 15
	)
	cmd := &cobra.Command{
		Use:   "eval INPUT...",
		Short: "Measure the error against the documents' own geotags",
		Long: `Measure the error against the documents' own geotags, beside a baseline that always answers
with the fullest cell. A document with no known word is scored at the prior's best cell.
Then report how often the country, the region and the place are right, and each country's
precision and recall.`,
		Example: `  geokde eval test.tsv -m my.geokde
  geokde eval test.tsv -m my.geokde --by-user --json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := model.openFor(cmd, a, args)
			if err != nil {
				return err
			}
			defer func() { _ = m.Close() }()
			var e evaluation
			err = a.read(in, args, rejects, "measuring", func(in engine.Input) (err error) {
				e.Report, e.Input, err = m.Evaluate(cmd.Context(), in)
				return err
			})
			if err == nil && asJSON {
				err = a.stdout.printJSON(e)
			} else if err == nil {
				printReport(a.stdout, &e.Report, in.ByUser)
				printLevels(a.stdout, e.Levels)
				printCountries(a.stdout, e.Countries, countries)
			}
			if err != nil {
				return err
			}
			return a.summarize(e.Input)
		},
	}
	addJSONFlag(cmd, &asJSON)
	cmd.Flags().Var(positive(&countries), "countries", "how many countries to list; JSON has them all")
	addByUserFlag(cmd, &in)
	model.add(cmd)
	model.addNameAbove(cmd)
	model.addFit(cmd)
	addInputFlags(cmd, &in)
	addRejectsFlag(cmd, &rejects)
	return a.heavy(cmd)
}

func printReport(out *results, r *engine.Report, byUser bool) {
	noun := "document"
	if byUser {
		noun = "author"
	}
	out.printf("%s; %s with no known word, scored at the prior's best cell.\n\n", count(r.Documents, noun), humanize.Comma(int64(r.Unplaced)))
	var errs table
	errs.row("\tmean km\tmedian km\twithin 161 km\tright country")
	errs.row("model\t%.1f\t%.1f\t%s\t%s", r.MeanKm, r.MedianKm, percent(r.Within161), percent(r.CountryAccuracy))
	errs.row("baseline\t%.1f\t%.1f\t%s\t-", r.Baseline.MeanKm, r.Baseline.MedianKm, percent(r.Baseline.Within161))
	out.printf("%s", &errs)
	if r.Uncertainty == nil {
		return
	}
	var kept, tenths table
	kept.row("surest\tconfidence from\tmean km\tmedian km\twithin 161 km")
	for _, s := range r.Kept {
		kept.row("%.0f%%\t%.3f\t%.1f\t%.1f\t%s", 100*s.Share, s.MinConfidence, s.MeanKm, s.MedianKm, percent(s.Within161))
	}
	tenths.row("tenth\tconfidence\twithin %g km\twithin radius", r.NearKm)
	for i, s := range r.Tenths {
		tenths.row("%d\t%s\t%s\t%s", i+1, percent(s.Confidence), percent(s.Near), percent(s.Coverage))
	}
	out.printf("\nError against the share kept, of those with a known word:\n%s", &kept)
	out.printf("\nCalibration error %.3f; radius coverage %s, where 90%% is right. Surest first:\n%s", r.CalibrationError, percent(r.RadiusCoverage), &tenths)
}

func printLevels(out *results, levels []engine.LevelReport) {
	var t table
	t.row("level\tright\tnamed\tright when named\tkept\tcalibration error")
	for _, l := range levels {
		kept, calibration := "-", "-"
		if l.Kept != nil {
			kept, calibration = fmt.Sprintf("%s at %.0f%% right", percent(*l.Kept), 100*l.KeptPrecision), fmt.Sprintf("%.3f", *l.CalibrationError)
		}
		t.row("%s\t%s\t%s\t%s\t%s\t%s", l.Level, percent(l.Right), percent(l.Named), percentOrDash(l.Precision), kept, calibration)
	}
	out.printf("\nBy level. A place is right within %d km, and no estimate is wrong:\n%s", geo.TownKm, &t)
}

func printCountries(out *results, countries []engine.CountryReport, most int) {
	var t table
	t.row("country\ttruly there\tnamed so\tprecision\trecall")
	for _, c := range countries[:min(most, len(countries))] {
		t.row("%s %s\t%s\t%s\t%s\t%s", c.Code, c.Name, humanize.Comma(int64(c.Documents)), humanize.Comma(int64(c.Named)), percentOrDash(c.Precision), percentOrDash(c.Recall))
	}
	out.printf("\nBy country:\n%s", &t)
	if len(countries) > most {
		out.printf("And %d more: --countries %d lists them all.\n", len(countries)-most, len(countries))
	}
}

func percentOrDash(share *float64) string {
	if share == nil {
		return "-"
	}
	return percent(*share)
}
