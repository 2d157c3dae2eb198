package places

import (
	_ "embed"
	"math"
	"sort"

	"geokde/engine/geo"
	"geokde/engine/places/internal/atlas"
)

var (
	//go:embed data/centres.bin
	centreData string
	centres    = atlas.OpenTable(centreData, atlas.CentreTexts)
)

// Area is a whole country or region.
type Area struct {
	Country  string
	Region   RegionID // NoRegion for a country
	RadiusKm float64  // about half its width
}

// BoxCentre reports whether p is within tolKm of the centre of the box, or of the centroid, of a country or region
// much larger than a town. That is where a post tagged with the whole area is put. Boxes differ by source, so large
// areas get a little more than tolKm. A point at a city is taken for the city.
//
// With a wide tolerance, many points pass by chance: ask only about those at which posts are heaped.
func BoxCentre(p geo.Point, tolKm float64) (Area, bool) {
	const kmPerDegree, slack, mostSlackKm = 111, 0.02, 25
	best, least := Area{Region: NoRegion}, math.Inf(1)
	if !p.Valid() {
		return best, false
	}
	reach := (tolKm + mostSlackKm) / kmPerDegree
	row := sort.Search(centres.Len(), func(i int) bool { return centres.Degrees(i, atlas.CentreLat) >= p.Lat-reach })
	for ; row < centres.Len() && centres.Degrees(row, atlas.CentreLat) <= p.Lat+reach; row++ {
		area := Area{
			Country:  centres.Text(row, atlas.CentreCountry),
			Region:   RegionID(centres.Int(row, atlas.CentreRegion) - 1),
			RadiusKm: float64(centres.Int(row, atlas.CentreRadiusKm)),
		}
		miss := geo.Km(p, centres.Point(row, atlas.CentreLat)) / (tolKm + min(mostSlackKm, slack*area.RadiusKm))
		if miss > 1 || area.Region != NoRegion && area.RadiusKm < 3*tolKm {
			continue
		}
		if area.Region != NoRegion {
			miss++ // the country is the safer claim
		}
		if miss < least {
			best, least = area, miss
		}
	}
	if least > 2 || atCity(p, tolKm, best) {
		return Area{Region: NoRegion}, false
	}
	return best, true
}

// atCity reports whether a city large enough to explain a heap of the area's posts is at p.
func atCity(p geo.Point, tolKm float64, area Area) bool {
	const large, leastShare, cityKm, kmPerDegree = 400_000, 0.03, 10, 111
	people := area.Region.Population()
	if area.Region == NoRegion {
		people = CountryPopulation(area.Country)
	}
	step := tolKm / kmPerDegree / 3
	for y := -2.0; y <= 2; y++ {
		for x := -2.0; x <= 2; x++ {
			city := TownNear(geo.Point{Lat: p.Lat + y*step, Lon: p.Lon + x*step})
			if city != NoTown && float64(city.Population()) > min(large, leastShare*float64(people)) && geo.Km(p, city.Point()) < tolKm+cityKm {
				return true
			}
		}
	}
	return false
}
