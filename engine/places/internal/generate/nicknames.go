package main

import (
	_ "embed"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"geokde/engine/geo"
	"geokde/engine/places/internal/atlas"
)

//go:embed tables/nicknames.txt
var nicknameTable string

// area is the surroundings of a town, which have a name and no borders.
type area struct {
	middle   *town
	radiusKm int
	towns    []*town
}

// entries yields the two sides of each "subject = item, item" in a table.
func entries(table string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for line := range strings.Lines(table) {
			for entry := range strings.SplitSeq(strings.TrimSpace(line), " | ") {
				subject, items, ok := strings.Cut(entry, " = ")
				if ok && line[0] != '#' && !yield(subject, strings.Split(items, ", ")) {
					return
				}
			}
		}
	}
}

func (g *globe) regionCalled(code string) *region {
	if i := slices.IndexFunc(g.regions, func(r *region) bool { return r.code == code || r.key == code }); i >= 0 {
		return g.regions[i]
	}
	return nil
}

// townCalled finds the largest town that has a name in a country or region, as in US/Houston.
func (g *globe) townCalled(place string) *town {
	code, text, _ := strings.Cut(place, "/")
	towns := g.townsOf[code]
	if r := g.regionCalled(code); r != nil {
		towns = r.towns
	}
	for _, is := range []func(*town) bool{
		func(t *town) bool { return t.population > 0 && (t.name == text || t.ascii == text) },
		func(t *town) bool { return t.stems()[bare(text)] },
	} {
		if i := slices.IndexFunc(towns, is); i >= 0 {
			return towns[i]
		}
	}
	return nil
}

// readNicknames also lists the areas, which must come before any region or country is numbered.
func (g *globe) readNicknames() (names []name, err error) {
	rows := map[string]int{}
	for place := range entries(nicknameTable) {
		centre, km, _ := strings.Cut(place, "+")
		radiusKm, notArea := strconv.Atoi(km)
		if t := g.townCalled(centre); notArea == nil && t != nil {
			within := slices.DeleteFunc(slices.Clone(g.townsOf[t.country]), func(o *town) bool { return geo.Km(o.Point, t.Point) > float64(radiusKm) })
			rows[place], g.areas = len(g.areas), append(g.areas, area{t, radiusKm, within})
		}
	}
	for place, texts := range entries(nicknameTable) {
		var n name
		if row, ok := rows[place]; ok {
			n.target, n.people = g.areaTarget(len(g.districts)+row), min(1e6, areaShare*float64(peopleOf(g.areas[row].towns)))
		} else if g.names[place] != "" {
			n.target, n.people = g.countryTarget(place), g.countryPeople(place)
		} else if r := g.regionCalled(place); r != nil {
			n.target, n.people = g.regionTarget(r), regionPeople(r, "")
		} else if t := g.townCalled(place); t != nil {
			n.target, n.people = t.row, t.fame()
		} else {
			err = errors.Join(err, fmt.Errorf("nicknames: no place is called %s", place))
		}
		for _, text := range texts {
			nickname := n
			text, doubtful := strings.CutSuffix(text, "?")
			number := text[0] <= '9' && text[len(text)-1] <= '9'
			nickname.text, nickname.whole, nickname.known = text, true, !doubtful && !number
			nickname.listed = nickname.known && len(text) > 2
			if doubtful || number {
				nickname.people = min(n.people/5, 150_000)
			} else if len(text) == 2 {
				nickname.people = min(n.people, 3e6)
			}
			if len(text) <= 3 && !number {
				nickname.use = atlas.Code
			}
			names = append(names, nickname)
		}
	}
	return names, err
}

func (g *globe) areaTable() []byte {
	var w atlas.TableWriter
	for _, d := range g.districts {
		centre, radiusKm := middle(d.towns)
		w.Add(nil, centre.row, min(radiusKm, 1000), 1)
	}
	for _, a := range g.areas {
		inRegion := 0
		own := slices.DeleteFunc(slices.Clone(a.towns), func(t *town) bool { return t.region != a.middle.region })
		if 4*peopleOf(own) > 3*peopleOf(a.towns) {
			inRegion = 1
		}
		w.Add(nil, a.middle.row, a.radiusKm, inRegion)
	}
	return w.Bytes()
}
