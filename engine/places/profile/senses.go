package profile

import (
	"math"

	"geokde/engine/geo"
	"geokde/engine/places"
	"geokde/engine/places/internal/atlas"
)

// sense is a place that a span may mean.
type sense struct {
	span    int
	level   Level
	id      int
	country string
	region  places.RegionID
	use     atlas.Use
	weight  float32 // that a profile names this place so
	misfit  float32 // for being written oddly, which weight includes
	score   float32 // of the whole text, if this is its place
	unheld  bool    // followed, as if by its holder, by a place that is none
	words   uint32  // its own and its holders'
}

func senseOf(target int) sense {
	m := sense{region: places.NoRegion}
	firstArea := places.TownCount()
	firstRegion := firstArea + areas.Len()
	switch firstCountry := firstRegion + places.RegionCount(); {
	case target < firstArea:
		m.level, m.id, m.region = Town, target, places.TownID(target).Region()
	case target < firstRegion:
		m.level, m.id = Area, target-firstArea
		m.region = m.town().Region()
	case target < firstCountry:
		m.level, m.id, m.region = Region, target-firstRegion, places.RegionID(target-firstRegion)
	default:
		m.level, m.id, m.country = Country, target-firstCountry, countries[target-firstCountry]
		return m
	}
	m.country = m.region.Country()
	return m
}

// town returns a town, or the middle of an area.
func (m *sense) town() places.TownID {
	if m.level == Area {
		return places.TownID(areas.Int(m.id, atlas.AreaMiddle))
	}
	return places.TownID(m.id)
}

func (m *sense) radiusKm() float64 { return float64(areas.Int(m.id, atlas.AreaRadiusKm)) }

func (m *sense) is(other *sense) bool { return m.level == other.level && m.id == other.id }

// holds reports whether someone in the other place might add this one after it.
func (m *sense) holds(other *sense) bool {
	switch {
	case m.country != other.country:
		return m.level == Country && m.country == sovereign(other.country)
	case m.level == Country:
		return other.level != Country
	case m.level == Region:
		return other.level > Region && m.region == other.region
	case other.level < Area || m.is(other):
		return false
	case m.level == Town:
		return other.town().Population() <= m.town().Population() && near(m.town(), other.town(), cityKm)
	case m.id < places.DistrictCount() && int(other.town().District()) == m.id:
		return other.level == Town
	}
	return (other.level == Town || other.radiusKm() < m.radiusKm()) && near(m.town(), other.town(), 1.2*m.radiusKm())
}

// sovereign returns the country that people of a territory may add to their location.
func sovereign(territory string) string {
	switch territory {
	case "PR", "GU", "VI":
		return "US"
	case "HK", "MO":
		return "CN"
	case "RE", "GP", "MQ", "GF", "YT":
		return "FR"
	case "JE", "GG", "IM":
		return "GB"
	}
	return ""
}

func near(a, b places.TownID, km float64) bool {
	p, q := a.Point(), b.Point()
	return math.Abs(p.Lat-q.Lat) < km/111 && geo.Km(p, q) < km
}

func townPlace(id places.TownID) Place {
	region := id.Region()
	radiusKm := 3 + 0.006*math.Sqrt(float64(id.Population()))
	return Place{Level: Town, Country: region.Country(), Region: region, Town: id, Point: id.Point(), RadiusKm: radiusKm}
}

func (m *sense) place() Place {
	p := Place{Level: m.level, Country: m.country, Region: m.region, Town: places.NoTown}
	switch m.level {
	case Country:
		p.Point, p.RadiusKm = places.CountryMiddle(m.country)
	case Region:
		p.Point, p.RadiusKm = m.region.Middle()
	case Area:
		p.Point, p.RadiusKm = m.town().Point(), m.radiusKm()
		if areas.Int(m.id, atlas.AreaInRegion) == 0 {
			p.Region = places.NoRegion
		}
	case Town:
		return townPlace(m.town())
	}
	return p
}
