// Package places names points, finds places by name, and tells which points lie in a region.
// Its data, from GeoNames and Natural Earth, is embedded. Everything is safe for concurrent use.
//
// A point's country, region and district are those of the nearest town.
package places

//go:generate go run ./internal/generate

import (
	"slices"
	"strings"

	"geokde/engine/geo"
)

// country is a row of countries, which is in order of code.
type country struct {
	code, name string
	population int
	middle     geo.Point
	radiusKm   float64
	heartland  Box
}

// Describe names the country, region and district of p, and the town that people would say p is at or near.
// A point that is not on the globe gets no names. It does not allocate, and gives the same answer on every CPU.
func Describe(p geo.Point) geo.Spot {
	if !p.Valid() {
		return geo.Spot{Point: p}
	}
	nearest := Nearest(p)
	return describe(p, nearest.City(), nearest.District())
}

// DescribeTown names a town itself, even a borough, at its own point. It does not allocate.
func DescribeTown(id TownID) geo.Spot { return describe(id.Point(), id, id.District()) }

func describe(p geo.Point, town TownID, district DistrictID) geo.Spot {
	region := district.Region()
	return geo.Spot{
		Point: p, Place: town.Name(), GeonamesID: town.geonamesID(),
		Country: region.Country(), Region: region.Name(), RegionCode: region.Code(),
		District: district.Name(), DistrictCode: district.Code(),
	}
}

// Country returns the ISO 3166-1 alpha-2 code of the country of p. Kosovo is XK. A point that is not on the globe gets "".
func Country(p geo.Point) string { return RegionAt(p).Country() }

// CountryName returns the English name for a code in any case, or "" when there is no such country.
func CountryName(code string) string { return countryCoded(code).name }

// CountryPopulation returns how many people live in a country, or 0 when there is no such country.
func CountryPopulation(code string) int { return countryCoded(code).population }

// CountryMiddle returns the town nearest to the mean of a country's people, and the radius that holds four fifths of them.
func CountryMiddle(code string) (p geo.Point, radiusKm float64) {
	c := countryCoded(code)
	return c.middle, c.radiusKm
}

// Countries returns the codes of all countries, in order.
func Countries() []string {
	codes := make([]string, len(countries))
	for i := range countries {
		codes[i] = countries[i].code
	}
	return codes
}

var noCountry country

func countryCoded(code string) *country {
	i, ok := slices.BinarySearchFunc(countries[:], strings.ToUpper(code), func(c country, code string) int {
		return strings.Compare(c.code, code)
	})
	if !ok {
		return &noCountry
	}
	return &countries[i]
}

// countryCalled returns the code of the country that someone may mean by s, or "".
func countryCalled(s string) string {
	switch s = strings.ToUpper(s); s {
	case "UK":
		return "GB"
	case "EL":
		return "GR"
	case "USA", "UNITED STATES":
		return "US"
	case "UAE":
		return "AE"
	}
	for _, c := range &countries {
		if c.code == s || strings.EqualFold(c.name, s) {
			return c.code
		}
	}
	return ""
}
