package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"geokde/engine/geo"
	"geokde/engine/places/internal/atlas"
)

const (
	minListed         = 1000   // people, to be in the gazetteer
	minWithAlternates = 50_000 // people, to keep other names
)

// town is a populated place of GeoNames, of any size.
type town struct {
	geo.Point
	name, ascii, alternates string
	kind                    string // the feature code
	country, admin1         string
	population              int
}

// readTowns returns the places that still exist, most populous first.
func readTowns(path string) ([]town, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var towns []town
	for line := range strings.Lines(string(content)) {
		f := strings.Split(line, "\t")
		if len(f) != 19 {
			return nil, fmt.Errorf("%s: not a GeoNames row: %q", path, line)
		}
		t := town{name: f[1], ascii: f[2], alternates: f[3], kind: f[7], country: f[8], admin1: f[10]}
		var errs [3]error
		t.Lat, errs[0] = strconv.ParseFloat(f[4], 64)
		t.Lon, errs[1] = strconv.ParseFloat(f[5], 64)
		t.population, errs[2] = strconv.Atoi(f[14])
		if err := errors.Join(errs[:]...); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", path, t.name, err)
		}
		t.Lat, t.Lon = math.Round(t.Lat*1000)/1000, math.Round(t.Lon*1000)/1000 // as the gazetteer has them
		const historical, abandoned, destroyed = "PPLH", "PPLQ", "PPLW"
		if t.kind != historical && t.kind != abandoned && t.kind != destroyed {
			towns = append(towns, t)
		}
	}
	slices.SortStableFunc(towns, func(a, b town) int { return cmp.Compare(b.population, a.population) })
	return towns, nil
}

// site weighs a town by its people. Seats of government count for more, and villages for much less.
func (t town) site(label int) atlas.Site {
	people := float64(max(t.population, 500))
	switch t.kind {
	case "PPLC":
		people = max(1.5*people, 20_000)
	case "PPLA":
		people = max(1.5*people, 5000)
	}
	weight := 2 * math.Pow(people, 0.6) * people / (people + 10_000)
	return atlas.Site{Point: t.Point, Weight: uint16(min(weight, math.MaxUint16)), Label: uint32(label)}
}

// partOf reports whether t is a borough or inner suburb of the city.
func (t town) partOf(city town) bool {
	builtUpKm := 0.008 * math.Sqrt(float64(city.population))
	return t.admin1 == city.admin1 && t.kind != "PPLC" && 3*t.population < city.population &&
		geo.Km(t.Point, city.Point) < builtUpKm
}

// outshines reports whether t is a capital that a suburb beside it would outweigh.
// GeoNames counts only the old centre of some, such as Kuwait City.
func (t town) outshines(other town) bool {
	const leastPeople, besideKm, ownNamePeople = 50_000, 12, 500_000
	rival := other.kind != "PPLC" && 2*other.population > t.population && other.population < ownNamePeople
	return t.population >= leastPeople && rival && geo.Km(t.Point, other.Point) < besideKm
}

// notable keeps those of a country's towns that give their name to their own centre. Villages must be remote.
func notable(towns []town) []town {
	var cities, candidates []town
	var sites []atlas.Site
	capital := slices.IndexFunc(towns, func(t town) bool { return t.kind == "PPLC" })
	for _, t := range towns {
		const section = "PPLX"
		if t.kind == section || slices.ContainsFunc(cities, t.partOf) || capital >= 0 && towns[capital].outshines(t) {
			continue
		}
		if t.population >= 200_000 { // smaller ones outweigh their boroughs anyway
			cities = append(cities, t)
		}
		sites = append(sites, t.site(len(candidates)))
		candidates = append(candidates, t)
	}
	tree := atlas.AppendTree(nil, sites)
	var kept []town
	for i, t := range candidates {
		const village, remoteKm = 3000, 25
		overshadows := func(k town) bool { return math.Abs(k.Lat-t.Lat) < 1 && geo.Km(k.Point, t.Point) < remoteKm }
		if best, _ := tree.Best(t.Point); int(best) == i && (t.population >= village || !slices.ContainsFunc(kept, overshadows)) {
			kept = append(kept, t)
		}
	}
	return kept
}

// gazetteer has a line for each town: name, latitude, longitude, country, admin1, population, other names.
func gazetteer(towns []town) []byte {
	// Airport codes, links, postcodes, and machine transliterations, which are in lower case.
	notAName := regexp.MustCompile(`^$|^[A-Z]{3,4}$|://|[0-9]|^[a-z]`)
	var b []byte
	for _, t := range towns {
		if t.population < minListed {
			break
		}
		b = fmt.Appendf(b, "%s\t%.3f\t%.3f\t%s\t%s\t%d", t.name, t.Lat, t.Lon, t.country, t.admin1, t.population)
		others := []string{t.ascii}
		if t.population >= minWithAlternates {
			others = append(others, strings.Split(t.alternates, ",")...)
		}
		seen := map[string]bool{strings.ToLower(t.name): true}
		for _, name := range others {
			name = strings.TrimSpace(name)
			if key := strings.ToLower(name); !seen[key] && !notAName.MatchString(name) {
				seen[key] = true
				b = append(append(b, '\t'), name...)
			}
		}
		b = append(b, '\n')
	}
	return b
}
