package places

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"geokde/engine/geo"
	"geokde/engine/places/internal/fold"
)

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

// Find returns the town that a name stands for, in any case and with or without diacritics: "Paris", "Москва", "NYC",
// "Paris, US", "Paris, TX", "Paris, Texas" or "Paris, France". Of several it takes the most populous, where a town
// that bears the name only as an alternate counts for a fifth. It also takes a point, as "lat,lon".
func Find(name string) (geo.Spot, error) {
	name = strings.TrimSpace(name)
	if v, ok := numbers(name); ok && len(v) == 2 {
		p := geo.Point{Lat: v[0], Lon: v[1]}
		if !p.Valid() {
			return geo.Spot{}, fmt.Errorf("%q is not on the globe: give lat,lon with lat within ±90 and lon within ±180", name)
		}
		return Describe(p), nil
	}
	parts := strings.Split(name, ",")
	toponyms := unpackLists(packedToponyms)
	whole, town, inArea := fold.String(name), fold.String(parts[0]), regionsCalled(parts[1:], toponyms)
	isTown := func(s string) bool { return fold.String(s) == town }
	best, bestPeople := NoTown, -1
	for _, id := range Largest(0) {
		people := id.Population()
		if people <= bestPeople || town == "" {
			break
		}
		switch inside := inArea[id.Region()]; {
		case inside && isTown(id.Name()), strings.Contains(id.Name(), ",") && fold.String(id.Name()) == whole:
			best, bestPeople = id, people
		case inside && people/5 > bestPeople && slices.ContainsFunc(toponyms[listKey('T', int(id))], isTown):
			best, bestPeople = id, people/5
		}
	}
	if best == NoTown {
		return geo.Spot{}, fmt.Errorf(`no town is called %q: give a name such as "Lyon" or "Lyon, FR", or lat,lon`, name)
	}
	return DescribeTown(best), nil
}

// regionsCalled tells, by RegionID, which regions go by all of some names or codes, as their own or their country's.
func regionsCalled(names []string, toponyms map[string][]string) []bool {
	fits := make([]bool, RegionCount())
	for id := range RegionID(RegionCount()) {
		row := slices.IndexFunc(countries[:], func(c country) bool { return c.code == id.Country() })
		_, postal, _ := strings.Cut(id.Code(), "-")
		known := slices.Concat([]string{id.Name(), id.Code(), postal, id.Key()[3:]}, toponyms[listKey('R', int(id))], toponyms[listKey('C', row)])
		fits[id] = !slices.ContainsFunc(names, func(name string) bool {
			folded := fold.String(name)
			return countryCalled(strings.TrimSpace(name)) != id.Country() &&
				!slices.ContainsFunc(known, func(s string) bool { return fold.String(s) == folded })
		})
	}
	return fits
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
