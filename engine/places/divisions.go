package places

import (
	_ "embed"
	"sort"
	"strings"

	"geokde/engine/geo"
	"geokde/engine/places/internal/atlas"
)

var (
	//go:embed data/regions.bin
	regionData string
	regions    = atlas.OpenTable(regionData, atlas.RegionTexts)
	//go:embed data/districts.bin
	districtData string
	districts    = atlas.OpenTable(districtData, atlas.DistrictTexts)
)

// RegionID numbers a state, province or like from 0 up to RegionCount, in order of Key.
// It can change between releases, so files should hold Key.
type RegionID int32

// NoRegion stands where there is no region. Its names are empty and its numbers 0.
const NoRegion RegionID = -1

// RegionCount is the number of regions.
func RegionCount() int { return regions.Len() }

// RegionAt returns the region of the town nearest to p, or NoRegion when p is not on the globe.
func RegionAt(p geo.Point) RegionID {
	if !p.Valid() {
		return NoRegion
	}
	return Nearest(p).Region()
}

// RegionByKey returns the region with a Key, or NoRegion and false.
func RegionByKey(key string) (RegionID, bool) {
	if i, ok := sort.Find(RegionCount(), func(i int) int { return strings.Compare(key, RegionID(i).Key()) }); ok {
		return RegionID(i), true
	}
	return NoRegion, false
}

// RegionByCode returns the region with a Code in any case, or NoRegion and false.
func RegionByCode(code string) (RegionID, bool) {
	for id := range RegionID(RegionCount()) {
		if code != "" && strings.EqualFold(id.Code(), code) {
			return id, true
		}
	}
	return NoRegion, false
}

func (id RegionID) text(column int) string {
	if id == NoRegion {
		return ""
	}
	return regions.Text(int(id), column)
}

// Key returns GeoNames' codes of the country and the region, as "US.TX" or "DE.02".
func (id RegionID) Key() string { return id.text(atlas.RegionKey) }

// Country returns the ISO 3166-1 alpha-2 code of the region's country.
func (id RegionID) Country() string {
	key := id.Key()
	return key[:min(2, len(key))]
}

// Name returns the English name. It is empty for the few towns that GeoNames puts in no region of a large country.
func (id RegionID) Name() string { return id.text(atlas.RegionName) }

// Code returns the ISO 3166-2 code, as "US-TX", or "" when the region has none.
func (id RegionID) Code() string { return id.text(atlas.RegionCode) }

// Population estimates how many people live in the region, by sharing out its country's among the towns.
func (id RegionID) Population() int {
	if id == NoRegion {
		return 0
	}
	return regions.Int(int(id), atlas.RegionPopulation)
}

// Middle returns the town nearest to the mean of the region's people, and the radius that holds four fifths of them.
func (id RegionID) Middle() (p geo.Point, radiusKm float64) {
	if id == NoRegion {
		return p, 0
	}
	return regions.Point(int(id), atlas.RegionLat), float64(regions.Int(int(id), atlas.RegionRadiusKm))
}

func (id RegionID) box(column int) Box {
	side := func(i int) float64 { return regions.Degrees(int(id), column+i) }
	return Box{side(0), side(1), side(2), side(3)}
}

// DistrictID numbers a county or like from 0 up to DistrictCount.
// The towns of a region that GeoNames puts in no district share one without a name or a code.
type DistrictID int32

// DistrictCount is the number of districts.
func DistrictCount() int { return districts.Len() }

// Name returns the district's name as GeoNames has it.
func (id DistrictID) Name() string { return districts.Text(int(id), atlas.DistrictName) }

// Code returns the five digits of FIPS for a county of the US, and elsewhere GeoNames' key, as "GB.ENG.GLA".
func (id DistrictID) Code() string { return districts.Text(int(id), atlas.DistrictCode) }

// Region returns the region that the district is in.
func (id DistrictID) Region() RegionID { return RegionID(districts.Int(int(id), atlas.DistrictRegion)) }

// Population estimates how many people live in the district, as RegionID.Population does.
func (id DistrictID) Population() int { return districts.Int(int(id), atlas.DistrictPopulation) }
