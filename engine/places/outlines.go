package places

import (
	_ "embed"
	"maps"
	"slices"

	"github.com/paulmach/orb"

	"geokde/engine/places/internal/atlas"
)

var (
	//go:embed data/countries.bin.gz
	packedCountries string
	//go:embed data/region-outlines.bin.gz
	packedRegions string
	//go:embed data/counties.bin.gz
	packedCounties string
)

// CountryOutlines decodes the countries' outlines, by code. Disputed reefs and glaciers are under "".
//
// In all outlines, outer rings run anticlockwise and holes clockwise, as GeoJSON wants. Longitudes run on past ±180
// where a ring crosses the date line. They are for drawing: the nearest town says where a point is.
func CountryOutlines() map[string]orb.MultiPolygon { return atlas.Shapes(packedCountries) }

// RegionOutlines decodes the regions' outlines. A few small regions have none.
func RegionOutlines() map[RegionID]orb.MultiPolygon {
	outlines := map[RegionID]orb.MultiPolygon{}
	for key, shape := range atlas.Shapes(packedRegions) {
		id, _ := RegionByKey(key)
		outlines[id] = shape
	}
	return outlines
}

// CountyOutlines decodes the outlines of the counties of the US, by their five digits of FIPS.
func CountyOutlines() map[string]orb.MultiPolygon { return atlas.Shapes(packedCounties) }

// Outlines returns the rings of all CountryOutlines.
func Outlines() []orb.Ring {
	var rings []orb.Ring
	outlines := CountryOutlines()
	for _, code := range slices.Sorted(maps.Keys(outlines)) {
		rings = append(rings, slices.Concat(outlines[code]...)...)
	}
	return rings
}
