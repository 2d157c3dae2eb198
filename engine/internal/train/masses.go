package train

import (
	"slices"

	"geokde/engine/places"
	"geokde/format"
)

// cellMass is what a cell's visits sum to.
type cellMass struct {
	live                               bool
	documents, others, words, profiles float64
}

// listedShare is how much of a language's running text its list of words is taken to cover.
const listedShare = 1.0 / 3

// masses sums, for each cell, the visits that are kept.
func (p *placed) masses(keep func(*document) bool) []cellMass {
	masses := make([]cellMass, len(p.cells))
	for _, v := range p.visits {
		doc := &p.docs[v.doc]
		if !keep(doc) {
			continue
		}
		m, weight := &masses[doc.site], float64(doc.weight)
		switch m.live = true; {
		case doc.role == inherited:
			continue
		case doc.role == listed:
			m.words += float64(float64(v.words) * weight * (1/listedShare - 1))
		case doc.role.shapesPrior():
			m.documents++
		default:
			m.others++
		}
		if m.words += float64(float64(v.words) * weight); v.profile {
			m.profiles += weight
		}
	}
	if p.base != nil {
		p.addInherited(masses)
	}
	if p.towns != noTowns {
		p.addPeople(masses)
	}
	return masses
}

// addPeople lets people stand in for documents where there are few: at a part of their country's rate of posting, and of the overall one.
func (p *placed) addPeople(masses []cellMass) {
	const ofCountry, ofAll = 0.15, 0.02
	type sums struct{ documents, people float64 }
	var all sums
	countries := map[string]*sums{}
	for i := range p.cells {
		c := &p.cells[i]
		if c.point == (cell{}).point {
			continue // pads a tile
		}
		country := c.region.Country()
		if countries[country] == nil {
			countries[country] = &sums{}
		}
		for _, s := range []*sums{&all, countries[country]} {
			s.documents, s.people = s.documents+masses[i].documents, s.people+c.people
		}
	}
	for i := range p.cells {
		if c := &p.cells[i]; c.town != places.NoTown && c.point != (cell{}).point {
			own := countries[c.region.Country()]
			masses[i].live = true
			masses[i].documents += float64(c.people * (ofCountry*own.documents/(own.people+1) + ofAll*all.documents/(all.people+1)))
		}
	}
}

// cellColumns has the cells of a model of the documents that are kept.
func (p *placed) cellColumns(keep func(*document) bool) format.Cells {
	columns := format.NewCells(p.shape)
	columns.Region, columns.RegionKeys = slices.Clone(p.regions), p.regionKeys
	for slot, m := range p.masses(keep) {
		if c := &p.cells[slot]; m.live {
			columns.Set(slot, c.square, c.point.Lat, c.point.Lon, float32(m.documents), float32(m.words))
			columns.Profiles[slot] = float32(m.profiles)
			columns.Candidates.Add(c.square)
		}
	}
	return columns
}
