package atlas

import (
	"math"

	"geokde/engine/geo"
)

// The columns of the towns, which are in the order that Arrange gives. A column named for another table holds a row of it.
const (
	TownName = iota
	TownLat
	TownLon
	TownDistrict
	TownCity // the town that gives its name to this one's surroundings
	TownPopulation
	TownGeonamesID
	TownKind
	TownTexts = TownName + 1
)

// The kinds of town.
const (
	Plain   = iota
	Section // of a larger town, or abandoned
	Seat    // of a region's government
	Capital
)

// The columns of the districts. Towns that lie in none share a nameless row of their region.
const (
	DistrictName = iota
	DistrictCode
	DistrictRegion
	DistrictPopulation
	DistrictTexts = DistrictCode + 1
)

// The columns of the regions, which are in order of key.
const (
	RegionKey = iota
	RegionName
	RegionCode
	RegionPopulation
	RegionLat
	RegionLon
	RegionRadiusKm
	RegionBounds    // west, south, east and north
	RegionHeartland = RegionBounds + 4
	RegionTexts     = RegionCode + 1
)

// The columns of the centres of countries and regions, which are in order of latitude.
const (
	CentreCountry = iota
	CentreLat
	CentreLon
	CentreRegion // plus one; 0 for a country
	CentreRadiusKm
	CentreTexts = CentreCountry + 1
)

// A unit of 0.00001° holds GeoNames' coordinates exactly.
const (
	fineUnits = 100_000
	fineZero  = 180 * fineUnits
)

// Angle encodes a latitude or longitude for a table.
func Angle(degrees float64) int { return int(math.Round(degrees*fineUnits)) + fineZero }

// Degrees decodes an angle.
func (t *Table) Degrees(row, column int) float64 {
	return float64(t.Int(row, column)-fineZero) / fineUnits
}

// Point decodes a latitude and the longitude after it.
func (t *Table) Point(row, column int) geo.Point {
	return geo.Point{Lat: t.Degrees(row, column), Lon: t.Degrees(row, column+1)}
}
