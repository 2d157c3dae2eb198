package train

import (
	"cmp"
	"math"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/places"
	"geokde/kernels"
)

// cell is the part of a grid square that lies in one region.
type cell struct {
	cellKey
	point  geo.Point
	town   places.TownID // the largest, where cells are towns' surroundings
	people float64       // in its towns, where the gazetteer gives cells
}

type cellKey struct {
	region places.RegionID
	square uint32
}

// leastTownPeople is the size from which a town gets a cell without any post.
const leastTownPeople = 15_000

// cellsByTown reports whether a document lies where its town does. A cell is then no finer than a town, and its point is a town's.
func (p *placed) cellsByTown() bool {
	const townKm = 20
	return p.Shareable || p.towns != noTowns && p.Grid.CellKm() >= townKm
}

func (p *placed) keyOf(doc *document) cellKey {
	if doc.vague || p.cellsByTown() {
		return p.keyOfTown(doc.town)
	}
	return cellKey{doc.town.Region(), p.Grid.Cell(doc.point())}
}

func (p *placed) keyOfTown(town places.TownID) cellKey {
	return cellKey{town.Region(), p.Grid.Cell(town.Point())}
}

// makeCells lists the cells region by region, and gives each document its cell for a site.
func (p *placed) makeCells() {
	numbers := map[cellKey]uint32{}
	for i := range p.docs {
		numbers[p.keyOf(&p.docs[i])] = 0
	}
	if p.towns != noTowns {
		p.addTownCells(numbers)
	}
	for key := range numbers {
		p.cells = append(p.cells, cell{cellKey: key, town: places.NoTown})
	}
	slices.SortFunc(p.cells, func(a, b cell) int {
		return cmp.Or(cmp.Compare(a.region.Key(), b.region.Key()), cmp.Compare(a.square, b.square))
	})
	for i := range p.cells {
		numbers[p.cells[i].cellKey] = uint32(i)
	}
	for i := range p.docs {
		doc := &p.docs[i]
		doc.site = numbers[p.keyOf(doc)]
		doc.ownSite = doc.site
	}
	if p.towns != noTowns || p.cellsByTown() {
		p.countPeople(numbers)
	}
	for docs := range p.runs(p.sortedBy(bySite), bySite) {
		if c := &p.cells[p.docs[docs[0]].site]; !p.cellsByTown() || c.town == places.NoTown {
			c.point = p.centre(c, docs)
		}
	}
}

// addTownCells adds the larger towns and each region's largest: everywhere, or near the posts.
func (p *placed) addTownCells(numbers map[cellKey]uint32) {
	const squaresAround = 4 // cells along the side of what counts as near
	coarse, near := geo.Grid{Rows: max(p.Grid.Rows/squaresAround, 1)}, map[uint32]bool{}
	for i := range p.docs {
		near[coarse.Cell(p.docs[i].point())] = true
	}
	countries, hasTown := p.mainCountries(), make([]bool, places.RegionCount())
	for _, town := range places.Largest(0) {
		region := town.Region()
		if town.Population() < leastTownPeople && hasTown[region] {
			continue
		}
		if p.cellsByTown() {
			town = town.City()
		}
		if p.towns == worldTowns || near[coarse.Cell(town.Point())] || p.cellsByTown() && countries[region.Country()] {
			numbers[p.keyOfTown(town)], hasTown[region] = 0, true
		}
	}
}

func (p *placed) countPeople(numbers map[cellKey]uint32) {
	for id := range places.TownID(places.TownCount()) {
		town := id
		if p.cellsByTown() {
			town = id.City()
		}
		number, found := numbers[p.keyOfTown(town)]
		if !found {
			continue
		}
		c := &p.cells[number]
		if p.towns != noTowns && !places.TownAt(id).Section {
			c.people += float64(id.Population())
		}
		if c.town == places.NoTown || town.Population() > c.town.Population() {
			c.town, c.point = town, town.Point()
		}
	}
}

// finestThinRows keeps the point of a cell with few authors to a grid of 2 km: the midpoint of a finer square is nearly their address.
const finestThinRows = 9000

// centre is about the geometric median of a cell's authors: a city where the mean would lie between two.
// With few authors it would give one of them away, so the town nearest to it stands in, or the square's midpoint.
func (p *placed) centre(c *cell, docs []uint32) geo.Point {
	var points []geo.Point
	var weights []float64
	authors, known := map[uint64]bool{}, false
	for _, i := range docs {
		doc := &p.docs[i]
		if authors[doc.author] || doc.retweet && doc.role != Seed {
			continue
		}
		point := doc.point()
		if doc.vague {
			point = doc.town.Point()
		}
		if point.Lon == 180 {
			point.Lon = -180 // as its cell has it
		}
		authors[doc.author], known = true, known || !doc.role.isPost() // such a point is a town's, or a model's answer already
		points, weights = append(points, point), append(weights, 1)
	}
	coarse := geo.Grid{Rows: min(p.Grid.Rows, finestThinRows)}
	town, midpoint := p.docs[docs[0]].town, coarse.Midpoint(coarse.Cell(p.Grid.Midpoint(c.square)))
	if len(points) > 0 {
		median := geometricMedian(points, weights, p.Grid.Degrees()/20)
		if (len(points) >= leastAuthors && !p.mayBeOnePerson(docs, median) || known) && places.RegionAt(median) == c.region {
			return median
		}
		if nearest := places.Nearest(median); nearest.Region() == c.region {
			town = nearest
		}
	}
	if geo.Km(town.Point(), midpoint) > coarse.CellKm() && places.RegionAt(midpoint) == c.region {
		return midpoint
	}
	return town.Point()
}

// mayBeOnePerson reports a median that could be someone's home: most of the documents lie there, and have no author to tell them apart.
func (p *placed) mayBeOnePerson(docs []uint32, median geo.Point) bool {
	homeKm, atHome, home := 0.15, 0, median.Vector()
	if len(docs) < leastTexts {
		homeKm = 1
	}
	for _, i := range docs {
		if doc := &p.docs[i]; doc.anonymous && home.Chord2(new(doc.point().Vector())) <= homeKm*homeKm {
			atHome++
		}
	}
	return p.fewAuthors || 2*atHome > len(docs)
}

// geometricMedian takes Weiszfeld's steps. Within blur degrees it is a mean, so that it settles on no one's own point.
func geometricMedian(points []geo.Point, weights []float64, blur float64) geo.Point {
	const steps = 8
	centre := meanOf(points, weights)
	_, narrowing := kernels.SinCos(centre.Lat)
	for range steps {
		for i, p := range points {
			offset := []float64{p.Lat - centre.Lat, (p.Lon - centre.Lon) * narrowing, blur}
			weights[i] = 1 / math.Sqrt(kernels.Dot(offset, offset))
		}
		centre = meanOf(points, weights)
	}
	return centre
}

func meanOf(points []geo.Point, weights []float64) geo.Point {
	var lat, lon, total float64
	for i, p := range points {
		lat, lon, total = lat+float64(p.Lat*weights[i]), lon+float64(p.Lon*weights[i]), total+weights[i]
	}
	return geo.Point{Lat: lat / total, Lon: lon / total}
}
