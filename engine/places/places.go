// Package places names points, finds places by name, and tells which points lie in a region.
// Its data, from GeoNames and Natural Earth, is embedded. Everything is safe for concurrent use.
package places

//go:generate go run ./internal/generate

import (
	_ "embed"
	"slices"
	"strings"

	"geokde/engine/geo"
	"geokde/engine/places/internal/atlas"
)

var (
	//go:embed data/countries.bin
	raster atlas.Raster
	//go:embed data/sea.bin
	sea atlas.Sea
	//go:embed data/places.bin
	trees atlas.Tree // one for each country, labelled with offsets into names
	//go:embed data/names.bin
	names string // each ends with a newline
)

// country is a row of countries, which is in order of code and numbered as the raster is.
type country struct {
	code, name         string
	treeStart, treeEnd int
	heartland          Box
}

// Describe names the country of p, and the place in that country that people would say p is at or near.
// A country without towns gives its own name. A point that is not on the globe gets neither.
// It does not allocate, and gives the same answer on every CPU.
func Describe(p geo.Point) geo.Spot {
	if !p.Valid() {
		return geo.Spot{Point: p}
	}
	c := &countries[raster.At(atlas.Pixel(p))]
	spot := geo.Spot{Point: p, Place: c.name, Country: c.code}
	if tree := trees[c.treeStart:c.treeEnd]; len(tree) > 0 {
		offset, _ := tree.Best(p)
		spot.Place, _, _ = strings.Cut(names[offset:], "\n")
	}
	return spot
}

// Country returns the ISO 3166-1 alpha-2 code of the country that p is in, or of the nearest when p is offshore.
// Kosovo is XK. A point that is not on the globe gets "".
func Country(p geo.Point) string {
	if !p.Valid() {
		return ""
	}
	return countries[raster.At(atlas.Pixel(p))].code
}

// CountryName returns the English name for a code in any case, or "" when there is no such country.
func CountryName(code string) string {
	if i, ok := countryNumber(code); ok {
		return countries[i].name
	}
	return ""
}

func countryNumber(code string) (int, bool) {
	return slices.BinarySearchFunc(countries[:], strings.ToUpper(code), func(c country, code string) int {
		return strings.Compare(c.code, code)
	})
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
