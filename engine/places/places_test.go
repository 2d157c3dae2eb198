package places

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"geokde/engine/geo"
)

func TestDescribe(t *testing.T) {
	for _, c := range []struct {
		where          string
		lat, lon       float64
		place, country string // an empty place is not checked
	}{
		{"Brooklyn", 40.65, -73.95, "New York City", "US"},
		{"the Bronx", 40.85, -73.87, "New York City", "US"},
		{"Hollywood", 34.10, -118.33, "Los Angeles", "US"},
		{"Oakland", 37.80, -122.27, "Oakland", "US"},
		{"Fort Worth", 32.75, -97.33, "Fort Worth", "US"},
		{"Ann Arbor", 42.28, -83.74, "Ann Arbor", "US"},
		{"Croydon", 51.38, -0.10, "London", "GB"},
		{"Hackney", 51.545, -0.055, "London", "GB"},
		{"Capitol Hill", 38.887, -76.997, "Washington", "US"},
		{"Cambridge", 42.375, -71.106, "Cambridge", "US"},
		{"Oxford", 51.75, -1.26, "Oxford", "GB"},
		{"Zemun", 44.85, 20.40, "Belgrade", "RS"},
		{"Shibuya", 35.66, 139.70, "Tokyo", "JP"},
		{"Yokohama", 35.44, 139.64, "Yokohama", "JP"},
		{"Üsküdar", 41.02, 29.03, "Istanbul", "TR"},
		{"Iztapalapa", 19.36, -99.06, "Mexico City", "MX"},
		{"Singapore", 1.29, 103.85, "Singapore", "SG"},
		{"Johor Bahru", 1.47, 103.76, "Johor Bahru", "MY"},
		{"Manama", 26.22, 50.59, "Manama", "BH"},
		{"Kuwait City", 29.37, 47.98, "Kuwait City", "KW"},
		{"Shenzhen", 22.55, 114.07, "Shenzhen", "CN"},
		{"Macau", 22.19, 113.54, "Macau", "MO"},
		{"Pristina", 42.66, 21.16, "Pristina", "XK"},
		{"Monaco", 43.735, 7.42, "Monaco", "MC"},
		{"Gibraltar", 36.14, -5.35, "Gibraltar", "GI"},
		{"the Vatican", 41.902, 12.453, "Vatican City", "VA"},
		{"Rome", 41.90, 12.50, "Rome", "IT"},
		{"El Paso", 31.77, -106.48, "El Paso", "US"},
		{"Juárez", 31.73, -106.48, "Ciudad Juárez", "MX"},
		{"Detroit", 42.33, -83.05, "Detroit", "US"},
		{"Windsor", 42.30, -83.02, "Windsor", "CA"},
		{"Basel", 47.56, 7.59, "Basel", "CH"},
		{"Strasbourg", 48.58, 7.75, "Strasbourg", "FR"},
		{"Kehl", 48.57, 7.82, "", "DE"},
		{"Brazzaville", -4.27, 15.28, "Brazzaville", "CG"},
		{"Kinshasa", -4.32, 15.31, "Kinshasa", "CD"},
		{"Maseru", -29.32, 27.49, "Maseru", "LS"},
		{"Réunion", -20.88, 55.45, "Saint-Denis", "RE"},
		{"French Guiana's forest", 3, -53, "", "GF"},
		{"Crimea", 45.3, 34.3, "", "UA"},
		{"off Lisbon", 38.6, -9.8, "", "PT"},
		{"the Atlantic off Ireland", 53, -15, "", "IE"},
		{"Chukotka", 67, -177, "", "RU"},
		{"Taveuni, from the west", -16.85, 180, "", "FJ"},
		{"Taveuni, from the east", -16.85, -180, "", "FJ"},
		{"the south pole", -90, 0, "", "AQ"},
		{"the north pole", 90, 0, "", "SJ"},
	} {
		p := geo.Point{Lat: c.lat, Lon: c.lon}
		got := Describe(p)
		if got.Point != p || got.Country != c.country || Country(p) != c.country || c.place != "" && got.Place != c.place {
			t.Errorf("%s: got %v, want %s, %s", c.where, got, c.place, c.country)
		}
	}
}

func TestPointsOffTheGlobeHaveNoName(t *testing.T) {
	for _, p := range []geo.Point{{Lat: 91}, {Lon: -181}, {Lat: math.NaN()}, {Lon: math.Inf(1)}} {
		if got := Describe(p); got.Place != "" || got.Country != "" || Country(p) != "" {
			t.Errorf("got %v", got)
		}
	}
}

func TestDescribeNamesEveryPointWithoutAllocating(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	allocations := testing.AllocsPerRun(20_000, func() {
		p := geo.Point{Lat: random.Float64()*180 - 90, Lon: random.Float64()*360 - 180}
		if got := Describe(p); got.Place == "" || len(got.Country) != 2 {
			t.Fatalf("no name at %v, %v", p.Lat, p.Lon)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestCitiesLieInTheirCountry(t *testing.T) {
	for _, id := range Largest(100_000) {
		e := TownAt(id)
		if got := Country(e.Point); got != e.Country {
			t.Errorf("%s, %s is in %s", e.Name, e.Country, got)
		}
	}
}

func TestLargest(t *testing.T) {
	count, last := 0, math.MaxInt
	for _, id := range Largest(1000) {
		e := TownAt(id)
		if e.Population > last || e.Population < 1000 || e.Name == "" || !e.Point.Valid() || CountryName(e.Country) == "" {
			t.Fatalf("after %d people comes %v", last, e)
		}
		count, last = count+1, e.Population
	}
	if count < 100_000 {
		t.Errorf("only %d places", count)
	}
}

func TestFind(t *testing.T) {
	for name, want := range map[string]string{
		"paris":             "Paris FR",
		" Paris , us ":      "Paris US",
		"Portland, ME":      "Portland US",
		"London, UK":        "London GB",
		"London, Canada":    "London CA",
		"Paris, Texas, USA": "Paris US",
		"Cordoba, España":   "Córdoba ES",
		"nyc":               "New York City US",
		"New York":          "New York City US",
		"москва":            "Moscow RU",
		"東京":                "Tokyo JP",
		"sao paulo":         "São Paulo BR",
		"Sa\u0303o Paulo":   "São Paulo BR",
		"-34.60, -58.38":    "Buenos Aires AR",
		"Llanfairpwll, JP":  "error",
		"":                  "error",
		"100,20":            "error",
		"nan,0":             "error",
	} {
		spot, err := Find(name)
		got := spot.Place + " " + spot.Country
		if err != nil {
			got = "error"
		}
		if got != want {
			t.Errorf("%q: got %s (%v), want %s", name, got, err, want)
		}
	}
	if maine, _ := Find("Portland, ME"); geo.Km(maine.Point, geo.Point{Lat: 43.66, Lon: -70.26}) > 2 {
		t.Errorf("Portland, ME is at %v", maine)
	}
}

func TestCountryName(t *testing.T) {
	for code, want := range map[string]string{"ba": "Bosnia and Herzegovina", "XK": "Kosovo", "AU": "Australia", "ZZ": "", "": ""} {
		if got := CountryName(code); got != want {
			t.Errorf("%q: got %q, want %q", code, got, want)
		}
	}
	for _, c := range &countries {
		if strings.Contains(c.name, ".") {
			t.Errorf("%s is abbreviated", c.name)
		}
	}
}

func BenchmarkDescribe(b *testing.B) {
	var points []geo.Point
	for _, id := range Largest(1000) {
		points = append(points, geo.Point{Lat: id.Point().Lat - 0.1, Lon: id.Point().Lon})
	}
	for i := 0; b.Loop(); i++ {
		Describe(points[i%len(points)])
	}
}
