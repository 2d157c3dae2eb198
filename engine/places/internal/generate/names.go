package main

import (
	"fmt"
	"regexp"
	"strings"

	"geokde/engine/places/internal/fold"
)

// notAName matches airport codes, links, postcodes, and machine transliterations, which are in lower case.
var notAName = regexp.MustCompile(`^$|^[A-Z]{3,4}$|://|[0-9]|^[a-z]`)

var generic = regexp.MustCompile(`\b(province|provincia|region|regiao|state|estado|department|departamento|governorate|oblast|kray|krai|` +
	`county|district|prefecture|municipality|republic|division|parish|canton|voivodeship|autonomous|regency|kabupaten|kota|` +
	`city|borough|metropolitan|sheng|shi|ilcesi|landkreis|kreis|amphoe|special|territory)( (of|de|del|do|da|di|du)( the)?)?\b`)

// bare folds the name of an area, and drops the words that only say what kind it is.
func bare(name string) string {
	return strings.Join(strings.Fields(generic.ReplaceAllString(fold.String(name), "")), " ")
}

// alternates has a line for each town of 1,000 people or more that has other names: its row, and those.
func (g *globe) alternates() []byte {
	const minListed, minWithAlternates = 1000, 50_000
	var b []byte
	for _, t := range byRow(g.towns) {
		others := []string{t.ascii}
		if t.population >= minWithAlternates {
			others = append(others, t.alternates...)
		}
		seen, kept := map[string]bool{strings.ToLower(t.name): true}, []string{}
		for _, name := range others {
			name = strings.TrimSpace(name)
			if key := strings.ToLower(name); !seen[key] && !notAName.MatchString(name) {
				seen[key], kept = true, append(kept, name)
			}
		}
		if t.population >= minListed && len(kept) > 0 {
			b = fmt.Appendf(b, "%d\t%s\n", t.row, strings.Join(kept, "\t"))
		}
	}
	return b
}
