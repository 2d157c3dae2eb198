package count

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/paulmach/orb"

	"geokde/engine/geo"
	"geokde/engine/internal/option"
	"geokde/engine/places"
)

// The kinds of area that are built in.
const (
	ByCountry  = "country"
	ByRegion   = "region"
	ByDistrict = "district"
	ByPlace    = "place"
)

// The codes of the two rows that stand for no area.
const (
	Elsewhere = "elsewhere" // outside all areas that are counted
	Unknown   = "unknown"   // the model knows nothing of these documents
)

// Area is what a row counts in.
type Area struct {
	Code, Name string
	Population int       // 0 where it is not known
	Point      geo.Point // in or near it; zero for a user's own area
}

// areaID numbers the areas of a partition from 0.
type areaID int32

const (
	elsewhere areaID = -1 - iota
	unknown
)

// partition is a set of areas that do not overlap.
type partition struct {
	noun  string
	size  int
	at    func(geo.Point) areaID
	area  func(areaID) Area
	shape func(areaID) orb.MultiPolygon // nil for an area without an outline
	// named reports whether locate's row names the area that its point is in.
	named func(*geo.Estimate, areaID) bool
	// sure is the probability that the truth is in that area, or what comes nearest to it.
	sure func(*geo.Estimate) float64
	// Areas made of whole regions have ofRegion, and the others atTown, which is at for a town's point.
	ofRegion   func(places.RegionID) areaID
	atTown     func(places.TownID) areaID
	modelError float64
}

func newPartition(by string) (*partition, error) {
	switch by {
	case "", ByCountry:
		return countries(), nil
	case ByRegion:
		return regions(), nil
	case ByDistrict:
		return districts(), nil
	case ByPlace:
		return towns(), nil
	}
	own, err := places.ReadAreas(by)
	if errors.Is(err, fs.ErrNotExist) && filepath.Ext(by) == "" {
		return nil, option.Errorf("{By} %q is unknown: give country, region, district, place or a GeoJSON file", by)
	}
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(own.Features, func(f places.Feature) bool { return f.Code == Elsewhere || f.Code == Unknown }) {
		return nil, option.Errorf("%s: the codes %s and %s are kept for the posts outside its areas: give the area another", by, Elsewhere, Unknown)
	}
	return features(own), nil
}

func (p *partition) describe(id areaID) Area {
	switch id {
	case elsewhere:
		return Area{Code: Elsewhere, Name: "Outside these areas"}
	case unknown:
		return Area{Code: Unknown, Name: "No evidence"}
	}
	return p.area(id)
}

// ofPlace allows for the truths within TownKm that lie in the next town or district.
func ofPlace(e *geo.Estimate) float64 {
	const sameArea = 0.8
	return sameArea * min(e.PlaceConfidence, e.RegionConfidence)
}

func countries() *partition {
	codes, outlines := places.Countries(), sync.OnceValue(places.CountryOutlines)
	ofRegion := func(r places.RegionID) areaID {
		if i, found := slices.BinarySearch(codes, r.Country()); found {
			return areaID(i)
		}
		return elsewhere
	}
	return &partition{
		noun: ByCountry, size: len(codes), modelError: countryError, ofRegion: ofRegion,
		at: func(p geo.Point) areaID { return ofRegion(places.RegionAt(p)) },
		area: func(id areaID) Area {
			middle, _ := places.CountryMiddle(codes[id])
			return Area{codes[id], places.CountryName(codes[id]), places.CountryPopulation(codes[id]), middle}
		},
		shape: func(id areaID) orb.MultiPolygon { return outlines()[codes[id]] },
		named: func(e *geo.Estimate, _ areaID) bool { return e.Country != "" },
		sure:  func(e *geo.Estimate) float64 { return e.CountryConfidence },
	}
}

// regionArea falls back on GeoNames' key and the country's name.
func regionArea(r places.RegionID) Area {
	middle, _ := r.Middle()
	return Area{cmp.Or(r.Code(), r.Key()), cmp.Or(r.Name(), places.CountryName(r.Country())+" (other)"), r.Population(), middle}
}

func regions() *partition {
	outlines := sync.OnceValue(places.RegionOutlines)
	return &partition{
		noun: ByRegion, size: places.RegionCount(), modelError: regionError,
		ofRegion: func(r places.RegionID) areaID { return areaID(r) },
		at:       func(p geo.Point) areaID { return areaID(places.RegionAt(p)) },
		area:     func(id areaID) Area { return regionArea(places.RegionID(id)) },
		shape:    func(id areaID) orb.MultiPolygon { return outlines()[places.RegionID(id)] },
		named:    func(e *geo.Estimate, _ areaID) bool { return e.Region != "" },
		sure:     func(e *geo.Estimate) float64 { return e.RegionConfidence },
	}
}

func districts() *partition {
	outlines := sync.OnceValue(places.CountyOutlines)
	seats := sync.OnceValue(func() []places.TownID {
		largest := slices.Repeat([]places.TownID{places.NoTown}, places.DistrictCount())
		for town := range places.TownID(places.TownCount()) {
			if seat := &largest[town.District()]; *seat == places.NoTown || town.Population() > seat.Population() {
				*seat = town
			}
		}
		return largest
	})
	return &partition{
		noun: ByDistrict, size: places.DistrictCount(), modelError: fineError,
		atTown: func(t places.TownID) areaID { return areaID(t.District()) },
		at:     func(p geo.Point) areaID { return areaID(places.Nearest(p).District()) },
		area: func(id areaID) Area {
			d := places.DistrictID(id)
			region := regionArea(d.Region())
			a := Area{cmp.Or(d.Code(), region.Code), cmp.Or(d.Name(), region.Name+" (no district)"), d.Population(), region.Point}
			if seat := seats()[id]; seat != places.NoTown {
				a.Point = seat.Point()
			}
			return a
		},
		shape: func(id areaID) orb.MultiPolygon { return outlines()[places.DistrictID(id).Code()] },
		named: func(e *geo.Estimate, _ areaID) bool { return e.District != "" },
		sure:  ofPlace,
	}
}

func towns() *partition {
	return &partition{
		noun: ByPlace, size: places.TownCount(), modelError: fineError,
		atTown: func(t places.TownID) areaID { return areaID(t.City()) },
		at:     func(p geo.Point) areaID { return areaID(places.TownNear(p)) },
		area: func(id areaID) Area {
			town := places.TownAt(places.TownID(id))
			return Area{strconv.Itoa(town.GeonamesID), town.Name, town.Population, town.Point}
		},
		shape: func(areaID) orb.MultiPolygon { return nil },
		// A borough is counted with its city, but locate may name it apart.
		named: func(e *geo.Estimate, id areaID) bool {
			return e.Place != "" && e.GeonamesID == places.TownAt(places.TownID(id)).GeonamesID
		},
		sure: ofPlace,
	}
}

func features(own *places.Areas) *partition {
	at := func(p geo.Point) areaID {
		if i, inside := own.At(p); inside {
			return areaID(i)
		}
		return elsewhere
	}
	return &partition{
		noun: "area", size: len(own.Features), modelError: fineError, at: at,
		atTown: func(t places.TownID) areaID { return at(t.Point()) },
		area: func(id areaID) Area {
			f := &own.Features[id]
			return Area{Code: f.Code, Name: f.Name, Population: f.Population}
		},
		shape: func(id areaID) orb.MultiPolygon { return own.Features[id].Shape },
		named: func(e *geo.Estimate, _ areaID) bool { return e.Place != "" },
		sure:  ofPlace,
	}
}
