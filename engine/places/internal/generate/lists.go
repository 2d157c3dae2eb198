package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"geokde/engine/places/internal/fold"
)

// toponyms has a line for each place with names that are common in running text, other than its primary one:
// T and a town's row, R and a region's, or C and a country's, and then those.
func (g *globe) toponyms(names []name) []byte {
	of := map[int][]string{}
	for _, n := range names {
		if !n.listed {
			continue
		}
		texts := []string{bracket.ReplaceAllString(n.text, "")}
		if stem := affix.ReplaceAllString(texts[0], ""); utf8.RuneCountInString(stem) > 1 {
			texts = append(texts, stem)
		}
		if stem := bare(n.text); n.target >= len(g.towns) && n.target < g.countryTarget(g.codes[0]) {
			words := slices.DeleteFunc(strings.Fields(texts[0]), func(w string) bool { return !strings.Contains(" "+stem+" ", " "+fold.String(w)+" ") })
			texts = append(texts, strings.Join(words, " "))
		}
		for _, text := range texts {
			if text != "" && !slices.Contains(of[n.target], text) {
				of[n.target] = append(of[n.target], text)
			}
		}
	}
	var b []byte
	write := func(kind rune, row, target int, primary string) {
		if others := slices.DeleteFunc(of[target], func(s string) bool { return s == primary }); len(others) > 0 {
			b = fmt.Appendf(b, "%c%d\t%s\n", kind, row, strings.Join(others, "\t"))
		}
	}
	for _, t := range byRow(g.towns) {
		write('T', t.row, t.row, t.name)
	}
	for _, r := range g.regions {
		write('R', r.row, g.regionTarget(r), r.name)
	}
	for row, code := range g.codes {
		write('C', row, g.countryTarget(code), g.names[code])
	}
	return b
}
