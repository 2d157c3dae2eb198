package places

import (
	"math"
	"math/rand/v2"
	"testing"

	"geokde/engine/geo"
)

func TestNearestIsExact(t *testing.T) {
	vectors := make([]geo.Vector, TownCount())
	for id := range vectors {
		vectors[id] = TownID(id).Point().Vector()
	}
	random := rand.New(rand.NewPCG(3, 4))
	points := []geo.Point{{Lat: 90}, {Lat: -90}, {Lat: 66, Lon: 180}, {Lat: -17, Lon: -180}, {Lat: 52, Lon: 179}}
	for range 200 {
		near := TownID(random.IntN(TownCount())).Point()
		near.Lat += random.NormFloat64() / 20
		points = append(points, near, geo.Point{Lat: random.Float64()*180 - 90, Lon: random.Float64()*360 - 180})
	}
	for _, p := range points {
		v, least := p.Vector(), math.Inf(1)
		for i := range vectors {
			least = min(least, v.Chord2(&vectors[i]))
		}
		if got, want := geo.Km(p, Nearest(p).Point()), geo.ArcKm(least); got > want+0.002 {
			t.Errorf("%v: took a town at %.3f km, and there is one at %.3f", p, got, want)
		}
	}
}

func TestACityIsNearbyInTheSameRegion(t *testing.T) {
	for id := range TownID(TownCount()) {
		if city := id.City(); city.Region() != id.Region() || city.City() != city || geo.Km(city.Point(), id.Point()) > geo.TownKm {
			t.Fatalf("%v goes by %v", TownAt(id), TownAt(city))
		}
	}
}

func TestDescribeGivesCodesThatJoin(t *testing.T) {
	for _, want := range []geo.Spot{
		{
			Point: geo.Point{Lat: 30.267, Lon: -97.743}, Place: "Austin", GeonamesID: 4671654, Country: "US",
			Region: "Texas", RegionCode: "US-TX", District: "Travis County", DistrictCode: "48453",
		},
		{
			Point: geo.Point{Lat: 40.65, Lon: -73.95}, Place: "New York City", GeonamesID: 5128581, Country: "US",
			Region: "New York", RegionCode: "US-NY", District: "Kings County", DistrictCode: "36047",
		},
	} {
		if got := Describe(want.Point); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestRegions(t *testing.T) {
	for key, want := range map[string]string{
		"DE.02": "Bavaria DE-BY", "CN.30": "Guangdong CN-GD", "ZA.06": "Gauteng ZA-GP", "GB.ENG": "England GB-ENG",
		"VN.20": "Ho Chi Minh City VN-SG", "IN.40": "Telangana IN-TS", "JP.40": "Tokyo JP-13", "US.XX": " ",
	} {
		if id, _ := RegionByKey(key); id.Name()+" "+id.Code() != want {
			t.Errorf("%s is %s %s, want %s", key, id.Name(), id.Code(), want)
		}
	}
	people := map[string]int{}
	for id := range RegionID(RegionCount()) {
		people[id.Country()] += id.Population()
		if same, ok := RegionByCode(id.Code()); ok && same != id {
			t.Errorf("%s and %s share %s", id.Key(), same.Key(), id.Code())
		}
	}
	for code, sum := range people {
		if want := CountryPopulation(code); math.Abs(float64(sum-want)) > 0.01*float64(want)+100 {
			t.Errorf("the regions of %s have %d people, and the country %d", code, sum, want)
		}
	}
}

func TestBoxCentre(t *testing.T) {
	for _, c := range []struct {
		lat, lon, tolKm float64
		want            string
	}{
		{48.39, 31.12, 30, "UA"},
		{31.17, -100.08, 2, "US.TX"},
		{37.27, -119.27, 2, "US.CA"},
		{40.42, -3.70, 30, ""}, // Madrid
		{30.27, -97.74, 2, ""},
		{math.NaN(), 0, 2, ""},
	} {
		area, ok := BoxCentre(geo.Point{Lat: c.lat, Lon: c.lon}, c.tolKm)
		got := area.Country
		if area.Region != NoRegion {
			got = area.Region.Key()
		}
		if got != c.want || ok != (c.want != "") {
			t.Errorf("%v, %v: got %q, want %q", c.lat, c.lon, got, c.want)
		}
	}
}
