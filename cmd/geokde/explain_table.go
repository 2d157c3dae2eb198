package main

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"geokde/engine"
)

// Users' words come last in every row. No terminal's idea of how wide an emoji or a Chinese
// character is can then shift a column, and no word that runs from right to left can swap two.

func printExplanation(out *results, e *engine.Explanation) {
	if e.Estimate == nil {
		out.printf("No estimate: the model knows no word of this text.\n")
	} else {
		printAnswer(out, e.Levels)
		printPlaces(out, e)
		printPushes(out, e)
	}
	if len(e.Unknown) > 0 {
		out.printf("\nUnknown words: %s\n", printable(strings.Join(e.Unknown, " ")))
	}
}

func printAnswer(out *results, levels []engine.ExplainedLevel) {
	if len(levels) == 0 {
		return
	}
	var t table
	t.row("\tprobability\tnamed\tname")
	for _, l := range levels {
		name, named := l.Name, "no"
		if l.Code != "" {
			name += " (" + l.Code + ")"
		}
		if l.Named {
			named = "yes"
		}
		t.row("%s\t%11s\t%s\t%s", l.Level, chance(l.Confidence), named, name)
	}
	out.printf("%s\n", &t)
}

func printPlaces(out *results, e *engine.Explanation) {
	var t table
	t.row("\tprobability\t    lat\t     lon\tplace")
	row := func(rank string, p *engine.ExplainedPlace) {
		t.row("%s\t%11s\t%7.2f\t%8.2f\t%s, %s", rank, chance(p.Probability), p.Lat, p.Lon, p.Name, p.Country)
	}
	row("estimate", e.Estimate)
	for i := range e.RunnersUp {
		row("runner-up", &e.RunnersUp[i])
	}
	out.printf("%s\n", &t)
	if e.Calibrated {
		out.printf("Probabilities are of the truth lying within %g km. It lies within %s km of the estimate 90%% of the time.\n",
			e.NearKm, humanize.Commaf(math.Ceil(e.RadiusKm)))
	} else {
		out.printf("Probabilities are the posterior within %g km. This model's are uncalibrated, and usually far too sure.\n", e.NearKm)
	}
}

// chance never rounds to certainty either way.
func chance(p float64) string {
	switch {
	case p < 0.001:
		return "<0.1%"
	case p > 0.999:
		return ">99.9%"
	}
	return percent(p)
}

func printPushes(out *results, e *engine.Explanation) {
	var t table
	t.row("  push\tover runner-up\talone points to\tword")
	for _, w := range e.Words {
		over, alone, word := "", w.Alone.Name+", "+w.Alone.Country, wordCell(w.Word, w.Field)
		if w.OverRunnerUp != nil {
			over = fmt.Sprintf("%+.2f", *w.OverRunnerUp)
		}
		if e.Calibrated {
			alone = fmt.Sprintf("%2.0f%% %s", min(99, 100*w.Alone.Probability), alone)
		}
		if w.Count > 1 {
			word += fmt.Sprintf(" (%d times)", w.Count)
		}
		t.row("%+6.2f\t%14s\t%s\t%s", w.Push, over, withoutMarks(alone), word)
	}
	out.printf("\n%s\n", &t)
	out.printf("A push is what a word adds to the log-odds of the estimate, over an average place or over the first\n" +
		"runner-up: +0.7 doubles the odds, and +2.3 makes them ten times as large.\n")
}

func printTypical(out *results, t *engine.Typical, area, others string) {
	out.printf("Words typical of %s, against %s.\n\n", printable(area), printable(others))
	var rows table
	rows.row("      G²\t   ratio\t     here\telsewhere\tword")
	for _, w := range t.Words {
		rows.row("%8.1f\t%8.1f\t%9s\t%9s\t%s", w.G2, w.Ratio, commas(w.Here), commas(w.Elsewhere), wordCell(w.Word, w.Field))
	}
	out.printf("%s\n", &rows)
	out.printf("Counts are of %s; all words together have %s here and %s elsewhere.\n", t.Unit, commas(t.Here), commas(t.Elsewhere))
	out.printf("G² is the log-likelihood keyness: 15.1 is p = 0.0001 for one word. The ratio is of the two frequencies.\n")
	if t.Gazetteer {
		out.printf("This model has the gazetteer, which adds to the counts of words in the names of towns and countries.\n")
	}
}

func commas(n uint64) string { return humanize.Comma(int64(n)) }

func wordCell(word, field string) string {
	if field != "text" {
		word = field + ": " + word
	}
	return printable(word)
}

// printable is one line of valid text with no control code, wherever it is written to.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return harmless(r)
	}, s)
}

// withoutMarks drops the few accents of place names that have no composed form: a table would count them as columns.
func withoutMarks(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, s)
}
