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
			m.words += float64(float64(float64(v.words)*weight) * (1/listedShare - 1))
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

// addPeople lets people stand in for documents where there are few. A country gains a part of the overall rate of
// posting. Within it, documents lean towards where its people live: by a part of their number, and a few more.
func (p *placed) addPeople(masses []cellMass) {
	const ofAll, ofCountry, leastPerCountry = 0.02, 0.15, 60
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
			total, lean := own.documents+ofAll*all.documents*own.people/(all.people+1), float64(ofCountry*own.documents)+leastPerCountry
			masses[i].live, masses[i].documents = true, total*(masses[i].documents+lean*c.people/(own.people+1))/(own.documents+lean)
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
