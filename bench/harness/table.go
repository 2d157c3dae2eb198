package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"geokde/bench/internal/measure"
)

const none = "–"

// table starts a Markdown table, which is printed row by row.
func (l *lab) table(title, note string, columns ...string) {
	l.columns = len(columns)
	l.heading = fmt.Sprintf("\n## %s\n\n%s\n\n%s|%s\n", title, note, line(columns), strings.Repeat(" --- |", len(columns)))
}

// row measures and prints a row. One that fails says so, and the next starts afresh.
func (l *lab) row(name string, measure func() []string) {
	if l.ctx.Err() != nil || !strings.Contains(name, l.only) {
		return
	}
	cells := measure()
	if l.err != nil {
		cells = []string{"**failed**: " + l.err.Error()}
		l.failures++
	}
	for cells = append([]string{name}, cells...); len(cells) < l.columns; {
		cells = append(cells, none)
	}
	_, err := fmt.Fprint(l.out, l.heading, line(cells))
	l.heading, l.err = "", err
}

func line(cells []string) string {
	var text strings.Builder
	for _, cell := range cells {
		text.WriteString("| " + strings.ReplaceAll(strings.Join(strings.Fields(cell), " "), "|", `\|`) + " ")
	}
	return text.String() + "|\n"
}

// figure has three significant digits.
func figure(x float64) string {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return none
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 2, 64), 64)
	return humanize.Commaf(rounded)
}

func whole(n int) string { return humanize.Comma(int64(n)) }

func times(ratio float64) string { return figure(ratio) + "×" }

// megabytes takes 0 for memory that could not be sampled.
func megabytes(bytes int64) string {
	if bytes == 0 {
		return none
	}
	return figure(float64(bytes)/1e6) + " MB"
}

// spread follows a median.
func spread(s measure.Series) string {
	if len(s) == 1 {
		return " (once)"
	}
	return fmt.Sprintf(" ±%.0f%% (%d)", 100*s.Spread(), len(s))
}

func (t timing) duration() string {
	if median := t.Seconds.Median(); median < 1 {
		return figure(median*1000) + " ms" + spread(t.Seconds)
	}
	return figure(t.Seconds.Median()) + " s" + spread(t.Seconds)
}

func (t timing) rate(amount float64, unit string) string {
	return figure(amount/t.Seconds.Median()) + " " + unit + "/s" + spread(t.Seconds)
}

func outcome(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

func verdict(target string, met bool) string { return target + ": " + outcome(met) }

func atLeast(ratio, target float64) string { return verdict("≥ "+times(target), ratio >= target) }

func atMostMB(bytes int64, limit float64) string {
	if bytes == 0 {
		return none
	}
	return verdict("≤ "+figure(limit)+" MB", float64(bytes) <= limit*1e6)
}
