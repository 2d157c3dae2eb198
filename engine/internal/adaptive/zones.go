package adaptive

import (
	"slices"

	"geokde/engine/internal/method"
)

// zoning cuts the tiles at borders, and numbers the blends of slots that a spread speaks of.
// Within a tile or a zone, slots share by their documents. Zones share by the prior.
type zoning struct {
	zones     []zone  // in order of tile
	firstZone []int32 // per tile, and one more
	zoneOf    []int32 // per slot

	countryOf   []int32 // per region
	tileCountry []int32 // per tile, or mixed
	// The prior of each region, of each country, and of all.
	regionPrior, countryPrior []float64
	worldPrior                float64

	// Where each kind of blend starts: tiles, zones, a region's country but for itself, and the world but for a country.
	tileUnit, zoneUnit, inlandUnit, abroadUnit, units int32
}

const mixed = -1

// zone is the part of a tile that lies in one region.
type zone struct {
	tile, region, country int32
	share                 float32 // of the tile
	prior                 float64
}

func newZoning(s scope) *zoning {
	cells, shape := &s.model.Cells, s.Shape
	z := &zoning{zoneOf: make([]int32, shape.Slots()), firstZone: []int32{0}, regionPrior: make([]float64, len(cells.RegionKeys))}
	countries := map[string]int32{}
	for _, key := range cells.RegionKeys {
		code := key[:min(2, len(key))]
		if _, known := countries[code]; !known {
			countries[code] = int32(len(countries))
		}
		z.countryOf = append(z.countryOf, countries[code])
	}
	z.countryPrior = make([]float64, len(countries))
	for tile, prior := range exactSoftmax(s.prior) {
		first, country := len(z.zones), int32(mixed)
		for slot := tile * shape.TileCells; slot < (tile+1)*shape.TileCells; slot++ {
			if s.cellShares[slot] == 0 {
				continue
			}
			region := int32(cells.Region[slot])
			i := slices.IndexFunc(z.zones[first:], func(o zone) bool { return o.region == region })
			if i < 0 {
				i, z.zones = len(z.zones)-first, append(z.zones, zone{tile: int32(tile), region: region, country: z.countryOf[region]})
			}
			z.zoneOf[slot] = int32(first + i)
			z.zones[first+i].share += s.cellShares[slot]
		}
		for i := first; i < len(z.zones); i++ {
			const leastPrior = 1e-9 // keeps the differences of sums exact enough
			o := &z.zones[i]
			o.prior = max(prior*float64(o.share), leastPrior)
			z.regionPrior[o.region] += o.prior
			z.countryPrior[o.country] += o.prior
			z.worldPrior += o.prior
			if i == first {
				country = o.country
			} else if country != o.country {
				country = mixed
			}
		}
		z.firstZone, z.tileCountry = append(z.firstZone, int32(len(z.zones))), append(z.tileCountry, country)
	}
	z.tileUnit = int32(shape.Slots())
	z.zoneUnit = z.tileUnit + int32(shape.Tiles)
	z.inlandUnit = z.zoneUnit + int32(len(z.zones))
	z.abroadUnit = z.inlandUnit + int32(len(z.regionPrior))
	z.units = z.abroadUnit + int32(len(z.countryPrior))
	return z
}

// inlandPrior is that of a region's country, but for the region. It is exactly 0 where that is all of it.
func (z *zoning) inlandPrior(region int32) float64 {
	return z.countryPrior[z.countryOf[region]] - z.regionPrior[region]
}

func (z *zoning) abroadPrior(country int32) float64 { return z.worldPrior - z.countryPrior[country] }

var _ method.Spreader = (*Search)(nil)

// Units is the number of slots and blends.
func (s *Search) Units() int { return int(s.zoning.units) }

// Settle moves the masses of the blends to their slots.
func (s *Search) Settle(masses []float64) []float64 {
	z := s.zoning
	// Each "all but one" is a rate per prior that all get, and that the one gives back.
	inland, abroad := masses[z.inlandUnit:z.abroadUnit], masses[z.abroadUnit:z.units]
	byCountry, everywhere := make([]float64, len(abroad)), 0.0
	for region, mass := range inland {
		if mass > 0 {
			inland[region] = mass / z.inlandPrior(int32(region))
			byCountry[z.countryOf[region]] += inland[region]
		}
	}
	for country, mass := range abroad {
		if mass > 0 {
			abroad[country] = mass / z.abroadPrior(int32(country))
			everywhere += abroad[country]
		}
	}
	perShare := masses[z.zoneUnit:z.inlandUnit]
	for i, o := range z.zones {
		rate := (everywhere - abroad[o.country]) + (byCountry[o.country] - inland[o.region])
		perShare[i] = (perShare[i]+float64(rate*o.prior))/float64(o.share) + masses[z.tileUnit+o.tile]
	}
	for slot, share := range s.all.cellShares {
		if share > 0 {
			masses[slot] += float64(float64(share) * perShare[z.zoneOf[slot]])
		}
	}
	return masses[:z.tileUnit]
}

// hasZoneIn reports whether any of a tile lies in a country.
func (z *zoning) hasZoneIn(tile, country int32) bool {
	return slices.ContainsFunc(z.zones[z.firstZone[tile]:z.firstZone[tile+1]], func(o zone) bool { return o.country == country })
}
