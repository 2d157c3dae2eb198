package main

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"geokde/bench/internal/measure"
)

const none = "–"

// tabulate prints a part's table. It is complete if it has rows, and none failed or was cut off.
func (l *lab) tabulate(p part) (table string, complete bool) {
	failures := l.failures
	l.printed.Reset()
	_, l.err = fmt.Fprintf(l.out, "\n%s\n\n", opening(p.name))
	p.run(l)
	if l.err != nil { // outside any row
		l.row("all", func() []string { return nil })
	}
	return l.printed.String(), l.printed.Len() > 0 && l.failures == failures && l.ctx.Err() == nil
}

// table starts a Markdown table, which is printed row by row.
func (l *lab) table(columns ...string) {
	l.columns = len(columns)
	l.heading = line(columns) + "|" + strings.Repeat(" --- |", len(columns)) + "\n"
}

// row measures and prints a row. One that fails says so, and the next starts afresh.
func (l *lab) row(name string, measure func() []string) {
	if l.ctx.Err() != nil || l.err == nil && !strings.Contains(name, l.only) {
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
	_, err := fmt.Fprint(io.MultiWriter(l.out, &l.printed), l.heading, line(cells))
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

func share(x float64) string {
	if math.IsNaN(x) {
		return none
	}
	return fmt.Sprintf("%.3f", x)
}

// percent takes NaN for a share of nothing.
func percent(x float64) string {
	if math.IsNaN(x) {
		return none
	}
	return fmt.Sprintf("%.1f%%", 100*x)
}

// optional shows a figure that a report may lack.
func optional(x *float64, show func(float64) string) string {
	if x == nil {
		return none
	}
	return show(*x)
}
