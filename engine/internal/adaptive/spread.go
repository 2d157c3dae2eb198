package adaptive

import (
	"geokde/engine/internal/method"
	"geokde/kernels"
)

// The bands around an answer. The calibrated confidences tell the mass of each, and the posterior where in it that lies.
const (
	inTown = iota
	inRegion
	inCountry
	abroad
	bands
)

// priorShare is added to the posterior in each band, to be shared out by the prior. It decides where the posterior has next to nothing.
const priorShare = 0.1

// spreader is a scorer's room for making spreads.
type spreader struct {
	parts []part
	sums  [bands]float32
}

// part is a unit's uncalibrated mass.
type part struct {
	unit, band int32
	mass       float32
}

func (p *spreader) add(unit, band int32, mass float32) {
	p.parts = append(p.parts, part{unit, band, mass})
	p.sums[band] += mass
}

// spread gives a rated answer its distribution.
func (s *Scorer) spread(d *document, a *method.Answer) {
	p, z, regions := &s.spreader, s.zoning, s.model.Cells.Region
	p.parts, p.sums = p.parts[:0], [bands]float32{}
	region := int32(regions[a.Slot])
	country := z.countryOf[region]
	bandOf := func(other int32) int32 {
		return inRegion + int32(kernels.One(other != region)+kernels.One(z.countryOf[other] != country))
	}

	unlisted := d.tiles.total
	for _, pick := range d.tiles.likely {
		unlisted -= pick.Weight
		tile, mass := pick.Index, float32(pick.Weight)
		switch only := z.tileCountry[tile]; {
		case int(tile) == d.tile:
		case d.relations[tile].region == 0 && (only != mixed || !z.hasZoneIn(tile, country)):
			p.add(z.tileUnit+tile, inCountry+int32(kernels.One(only != country)), mass)
		default:
			for i := z.firstZone[tile]; i < z.firstZone[tile+1]; i++ {
				p.add(z.zoneUnit+i, bandOf(z.zones[i].region), float32(mass*z.zones[i].share))
			}
		}
	}
	first, scale := int32(d.tile*s.Shape.TileCells), float32(d.tiles.masses[d.tile])/float32(d.cells.total)
	for _, pick := range d.cells.likely {
		band := bandOf(int32(regions[first+pick.Index]))
		if band == inRegion && d.relations[s.Shape.Tiles+int(pick.Index)].town > wholeShare/2 {
			band = inTown
		}
		if band != inTown || a.Town == nil {
			p.add(first+pick.Index, band, float32(float32(pick.Weight)*scale))
		}
	}
	// The tiles that are not likely share by the prior too.
	little, perPrior := float32(float32(d.tiles.total)*priorShare), float64(unlisted)/z.worldPrior
	p.add(z.zoneUnit+z.zoneOf[a.Slot], inRegion, little)
	if z.inlandPrior(region) > 0 {
		p.add(z.inlandUnit+region, inCountry, little+float32(perPrior*z.inlandPrior(region)))
	}
	if z.abroadPrior(country) > 0 {
		p.add(z.abroadUnit+country, abroad, little+float32(perPrior*z.abroadPrior(country)))
	}
	p.calibrate(a)
}

// calibrate scales each band's parts to its mass. That of an empty band stays at the answer's point.
func (p *spreader) calibrate(a *method.Answer) {
	within := [bands]float64{min(a.PlaceConfidence, a.RegionConfidence), a.RegionConfidence, a.CountryConfidence, 1}
	var scales [bands]float32
	inner := 0.0
	for band, sum := range p.sums {
		if sum > 0 {
			scales[band] = float32((within[band]-inner)*method.Whole) / sum
		}
		inner = within[band]
	}
	shares, left := a.Spread.Shares[:0], int32(method.Whole)
	for _, part := range p.parts {
		mass := int32(part.mass * scales[part.band])
		shares, left = append(shares, method.Share{Unit: part.unit, Mass: mass}), left-mass
	}
	a.Spread = method.Spread{AtPoint: left, Shares: shares}
}
