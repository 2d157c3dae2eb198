package places

import (
	_ "embed"

	"geokde/engine/geo"
	"geokde/engine/places/internal/atlas"
)

var (
	//go:embed data/towns.bin
	townData string
	towns    = atlas.OpenTable(townData, atlas.TownTexts)
)

// TownID numbers a town from 0 up to TownCount. It can change between releases, so files should hold GeonamesID.
type TownID int32

// NoTown stands where there is no town. It has no properties to ask for.
const NoTown TownID = -1

// Town is a place of GeoNames' cities500: it has 500 people, or is a seat of government.
type Town struct {
	Name       string
	Point      geo.Point
	Country    string // ISO 3166-1 alpha-2
	Region     RegionID
	District   DistrictID
	Population int
	GeonamesID int
	Section    bool // a part of a larger town, whose population counts it too
	Capital    bool // of its country
}

// TownCount is the number of towns.
func TownCount() int { return towns.Len() }

// TownAt returns all that is known of a town.
func TownAt(id TownID) Town {
	region, kind := id.Region(), towns.Int(int(id), atlas.TownKind)
	return Town{
		Name: id.Name(), Point: id.Point(), Country: region.Country(), Region: region, District: id.District(),
		Population: id.Population(), GeonamesID: id.geonamesID(), Section: kind == atlas.Section, Capital: kind == atlas.Capital,
	}
}

// Nearest returns the town nearest to p, or NoTown when p is not on the globe. It does not allocate.
func Nearest(p geo.Point) TownID {
	if !p.Valid() {
		return NoTown
	}
	return TownID(atlas.Nearest(towns, p))
}

// TownNear returns the town that people would say p is at or near, or NoTown when p is not on the globe.
// It is always in RegionAt(p).
func TownNear(p geo.Point) TownID {
	if !p.Valid() {
		return NoTown
	}
	return Nearest(p).City()
}

// City returns the town that a borough, an inner suburb or a village on the outskirts goes by: London for Croydon.
// That is in the same region, within geo.TownKm, and its own City. Any other town is its own.
func (id TownID) City() TownID { return TownID(towns.Int(int(id), atlas.TownCity)) }

// Name returns the town's name as GeoNames spells it.
func (id TownID) Name() string { return towns.Text(int(id), atlas.TownName) }

// Point returns the town's centre.
func (id TownID) Point() geo.Point { return towns.Point(int(id), atlas.TownLat) }

// Population returns how many people live in the town, or 0 where that is not known.
func (id TownID) Population() int { return towns.Int(int(id), atlas.TownPopulation) }

// District returns the district that the town is in.
func (id TownID) District() DistrictID { return DistrictID(towns.Int(int(id), atlas.TownDistrict)) }

// Region returns the region that the town is in.
func (id TownID) Region() RegionID { return id.District().Region() }

func (id TownID) geonamesID() int { return towns.Int(int(id), atlas.TownGeonamesID) }
