package places

import (
	"cmp"
	_ "embed"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"geokde/engine/geo"
)

//go:embed data/alternates.tsv.gz
var packedAlternates string

// Entry is a populated place.
type Entry struct {
	Name       string
	Alternates []string // in ASCII; from 15,000 people, as Names has them; from 500,000, in other languages too
	Point      geo.Point
	Country    string // ISO 3166-1 alpha-2
	Admin1     string // GeoNames' code of the state or province, such as "TX"; digits in most countries
	Population int
}

// Gazetteer yields the places of 1,000 people or more, most populous first.
func Gazetteer() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		alternates, toponyms := unpackLists(packedAlternates), unpackLists(packedToponyms)
		for _, id := range Largest(1000) {
			t := TownAt(id)
			others := alternates[strconv.Itoa(int(id))]
			for _, name := range toponyms[listKey('T', int(id))] {
				if !slices.Contains(others, name) {
					others = append(others, name)
				}
			}
			if !yield(Entry{t.Name, others, t.Point, t.Country, t.Region.Key()[3:], t.Population}) {
				return
			}
		}
	}
}

// Largest returns the towns that have at least so many people, most populous first.
func Largest(people int) []TownID {
	var ids []TownID
	for id := range TownID(TownCount()) {
		if id.Population() >= people {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b TownID) int { return cmp.Or(b.Population()-a.Population(), int(a-b)) })
	return ids
}

// Find returns the place that a name stands for, in any case: "Paris", "Москва", "Paris, US", "Paris, TX" or
// "Paris, France". Of several it takes the most populous, where a place that bears the name only as an alternate
// counts for a fifth. It also takes a point, as "lat,lon".
func Find(name string) (geo.Spot, error) {
	name = norm.NFC.String(strings.TrimSpace(name))
	if v, ok := numbers(name); ok && len(v) == 2 {
		p := geo.Point{Lat: v[0], Lon: v[1]}
		if !p.Valid() {
			return geo.Spot{}, fmt.Errorf("%q is not on the globe: give lat,lon with lat within ±90 and lon within ±180", name)
		}
		return Describe(p), nil
	}
	town, area := name, ""
	if i := strings.LastIndexByte(name, ','); i >= 0 {
		town, area = strings.TrimSpace(name[:i]), strings.TrimSpace(name[i+1:])
	}
	code := countryCalled(area)
	isTown := func(s string) bool { return strings.EqualFold(s, town) }

	var best geo.Spot
	var bestPeople int
	for e := range Gazetteer() {
		if e.Population <= bestPeople {
			break
		}
		inArea := area == "" || e.Country == code || strings.EqualFold(e.Admin1, area)
		people := 0
		switch {
		case strings.EqualFold(e.Name, name), inArea && isTown(e.Name):
			people = e.Population
		case inArea && slices.ContainsFunc(e.Alternates, isTown):
			people = e.Population / 5
		}
		if people > bestPeople {
			best, bestPeople = geo.Spot{Point: e.Point, Place: e.Name, Country: e.Country}, people
		}
	}
	if bestPeople == 0 {
		return best, fmt.Errorf(`no town of 1,000 people or more is called %q: give a name such as "Lyon" or "Lyon, FR", or lat,lon`, name)
	}
	return best, nil
}

// numbers parses a comma-separated list.
func numbers(s string) (values []float64, ok bool) {
	for field := range strings.SplitSeq(s, ",") {
		v, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil {
			return nil, false
		}
		values = append(values, v)
	}
	return values, true
}
