package train

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/method"
	"geokde/engine/places"
)

// Whereabouts is the share of the posts in each country, largest first. It refuses coordinates that are plainly swapped.
func (c *Corpus) Whereabouts() ([]method.CountryShare, error) {
	const sampleSize, remoteKm, nearKm = 5000, 60, 30
	const remoteShare, nearShare = 0.5, 0.9 // some swapped points do fall near a town: those of Germany in Somalia
	counts, n, remote, nearIfSwapped, example := map[string]float64{}, 0.0, 0.0, 0.0, geo.Point{}
	for i := 0; i < len(c.docs); i += 1 + len(c.docs)/sampleSize {
		p := c.docs[i].point()
		town := places.Nearest(p)
		counts[town.Region().Country()]++
		n++
		if other := (geo.Point{Lat: p.Lon, Lon: p.Lat}); other.Valid() && geo.Km(other, places.Nearest(other).Point()) < nearKm {
			if nearIfSwapped++; geo.Km(p, town.Point()) > remoteKm {
				remote, example = remote+1, other
			}
		}
	}
	if remote > remoteShare*n && nearIfSwapped > nearShare*n {
		return nil, fmt.Errorf("latitude and longitude look swapped: the posts lie far from any town, such as at %.2f, %.2f, and the other way round that is %s; "+
			"name the right field for each", example.Lon, example.Lat, places.Describe(example).Place)
	}
	var shares []method.CountryShare
	for _, country := range slices.Sorted(maps.Keys(counts)) {
		shares = append(shares, method.CountryShare{Country: country, Share: counts[country] / n})
	}
	slices.SortStableFunc(shares, func(a, b method.CountryShare) int { return cmp.Compare(b.Share, a.Share) })
	return shares, nil
}

// findTowns gives each document its town. It returns how many lie heaped at the centre of a
// country or a region: those say no more than the area, and get one of its towns, by population.
func (c *Corpus) findTowns() (vague int) {
	var heaps [][]uint32
	inCountry, inRegion := map[string]int{}, map[places.RegionID]int{}
	for docs := range c.runs(c.sortedBy(byPoint), byPoint) {
		town := places.TownNear(c.docs[docs[0]].point())
		for _, i := range docs {
			c.docs[i].town = town
		}
		if docs = slices.DeleteFunc(docs, func(i uint32) bool { return !c.docs[i].role.isPost() || c.docs[i].role == Seed }); len(docs) >= leastHeap {
			heaps = append(heaps, docs)
		}
		inCountry[town.Region().Country()] += len(docs)
		inRegion[town.Region()] += len(docs)
	}
	var large []places.TownID
	for _, docs := range heaps {
		area, ok := centreOf(c.docs[docs[0]].point(), c.docs[docs[0]].town, len(docs), inCountry, inRegion)
		if !ok {
			continue
		}
		if large == nil {
			large = places.Largest(leastTownPeople)
		}
		vague += c.spread(docs, area, large)
	}
	return vague
}

// leastHeap is how many posts at one point show that it may stand for an area.
const leastHeap = 3

// centreOf allows for coordinates that were rounded or snapped, where a heap is far larger than its town explains.
func centreOf(p geo.Point, town places.TownID, heap int, inCountry map[string]int, inRegion map[places.RegionID]int) (places.Area, bool) {
	const exactKm, snappedKm, largeHeap, leastShare, timesItsDue = 2, 45, 10, 0.05, 8
	area, ok := places.BoxCentre(p, exactKm)
	if ok || heap < largeHeap {
		return area, ok
	}
	if area, ok = places.BoxCentre(p, snappedKm); !ok {
		return area, false
	}
	posts, people := inCountry[area.Country], places.CountryPopulation(area.Country)
	if area.Region != places.NoRegion {
		posts, people = inRegion[area.Region], area.Region.Population()
	}
	const surroundings = 50_000 // people, whom a snapped point gathers beside its town's
	share := float64(heap) / float64(max(posts, heap))
	return area, share >= leastShare && share*float64(people) > timesItsDue*float64(town.Population()+surroundings)
}

func (c *Corpus) spread(docs []uint32, area places.Area, large []places.TownID) int {
	const mostTowns = 24
	var towns []places.TownID
	var below []uint64
	people := uint64(0)
	for _, town := range large {
		if region := town.Region(); len(towns) < mostTowns && town.City() == town && (region == area.Region || area.Region == places.NoRegion && region.Country() == area.Country) {
			people += uint64(town.Population())
			towns, below = append(towns, town), append(below, people)
		}
	}
	if len(towns) == 0 {
		return 0
	}
	for _, i := range docs {
		at, _ := slices.BinarySearch(below, 1+mix(c.docs[i].author, 4)%people)
		c.docs[i].town, c.docs[i].vague = towns[at], true
	}
	return len(docs)
}
