package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"geokde/engine/geo"
	"geokde/engine/places/internal/atlas"
)

// town is a populated place of GeoNames, of any size.
type town struct {
	geo.Point
	row, id, kind           int
	name, ascii             string
	alternates              []string
	country, admin1, admin2 string
	county                  string          // in the US, where admin2 is empty
	bares                   map[string]bool // see stems
	population              int
	districtSeat            bool
	suburbs                 int     // the people of the towns around a city
	people                  float64 // its share of the country's population, with the countryside around
	region                  *region
	district                *district
	city                    *town // what its surroundings are called
	borough                 bool  // whether city's population counts it already
}

var kinds = map[string]int{
	"PPLC": atlas.Capital, "PPLA": atlas.Seat, "PPLG": atlas.Seat,
	"PPLX": atlas.Section, "PPLH": atlas.Section, "PPLQ": atlas.Section, "PPLW": atlas.Section,
}

// readTowns returns all places, most populous first, each with its row in the table.
func readTowns(path string) ([]*town, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var towns []*town
	for line := range strings.Lines(strings.TrimSpace(string(content))) {
		f := strings.Split(line, "\t")
		if len(f) != 19 {
			return nil, fmt.Errorf("%s: not a GeoNames row: %q", path, line)
		}
		t := &town{name: f[1], ascii: f[2], kind: kinds[f[7]], country: f[8], admin1: f[10], admin2: f[11]}
		t.districtSeat = f[7] == "PPLA2"
		t.alternates = strings.FieldsFunc(f[3], func(r rune) bool { return r == ',' })
		var errs [4]error
		t.id, errs[0] = strconv.Atoi(f[0])
		t.Lat, errs[1] = strconv.ParseFloat(f[4], 64)
		t.Lon, errs[2] = strconv.ParseFloat(f[5], 64)
		t.population, errs[3] = strconv.Atoi(f[14])
		if err := errors.Join(errs[:]...); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", path, t.name, err)
		}
		towns = append(towns, t)
	}
	atlas.Arrange(towns, func(t *town) geo.Point { return t.Point })
	for row, t := range towns {
		t.row = row
	}
	slices.SortFunc(towns, func(a, b *town) int { return cmp.Or(b.population-a.population, a.id-b.id) })
	return towns, nil
}

func byRow(towns []*town) []*town {
	return slices.SortedFunc(slices.Values(towns), func(a, b *town) int { return a.row - b.row })
}

func townTable(towns []*town) []byte {
	var w atlas.TableWriter
	for _, t := range byRow(towns) {
		w.Add([]string{t.name}, atlas.Angle(t.Lat), atlas.Angle(t.Lon), t.district.row, t.city.row, t.population, t.id, t.kind)
	}
	return w.Bytes()
}

// claim is how strongly t lends its name to a point km away. Seats of government count for more, villages for much less.
func (t *town) claim(km float64) float64 {
	const blurKm, reachKm = 5, 30
	people := float64(max(t.population, 500))
	switch t.kind {
	case atlas.Capital:
		people = max(1.5*people, 20_000)
	case atlas.Seat:
		people = max(1.5*people, 5000)
	}
	return math.Pow(people, 0.6) * people / (people + 10_000) / (km*km + blurKm*blurKm) / (km*km + reachKm*reachKm)
}

// partOf reports whether t, which lies km from the city, is a borough or inner suburb of it.
func (t *town) partOf(city *town, km float64) bool {
	const ownName = 50_000
	ownDistrict := t.population >= ownName && t.kind != atlas.Section && city.admin2 != "" && t.admin2 != city.admin2
	return t.kind != atlas.Capital && !ownDistrict && 3*t.population < city.population && km < city.builtUpKm()
}

func (t *town) builtUpKm() float64 { return min(geo.TownKm, 0.008*math.Sqrt(float64(t.population))) }

// nameSurroundings gives each of a region's towns its city. They come most populous first.
func nameSurroundings(towns []*town) {
	const small, outskirtsKm = 15_000, 10
	var cities []*town
	for _, t := range towns {
		t.city = t
		strongest := 0.0
		for _, city := range cities {
			if math.Abs(city.Lat-t.Lat) > 0.25 {
				continue
			}
			km := geo.Km(t.Point, city.Point)
			borough := t.partOf(city, km) || t.kind == atlas.Section && km < geo.TownKm
			outskirt := t.population < small && km < max(outskirtsKm, min(geo.TownKm-5, 3*city.builtUpKm())) && city.claim(km) > 2*t.claim(0)
			if (borough || outskirt) && city.claim(km) > strongest {
				t.city, t.borough, strongest = city, borough, city.claim(km)
			}
		}
		if t.city == t && t.kind != atlas.Section {
			cities = append(cities, t)
		}
	}
}

// gatherSuburbs credits each of a country's towns to the largest city nearby. They come most populous first.
func gatherSuburbs(towns []*town) {
	const city, commuteKm = 100_000, 30
	for _, t := range towns {
		for _, c := range towns {
			if c.population < max(city, 2*t.population) || t.kind == atlas.Section {
				break
			}
			if math.Abs(c.Lat-t.Lat) < 0.3 && geo.Km(c.Point, t.Point) < commuteKm {
				c.suburbs += t.population
				break
			}
		}
	}
}
