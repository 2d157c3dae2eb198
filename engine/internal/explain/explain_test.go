package explain

import (
	"slices"
	"testing"

	"geokde/engine/geo"
	"geokde/engine/places"
)

func TestRadiusFollowsTheCorpus(t *testing.T) {
	for name, c := range map[string]struct {
		kms, counts []float64 // of sites to the north
		want        float64
	}{
		"a town among many":  {[]float64{0, 40, 5000}, []float64{5e3, 1e5, 1e6}, 25},
		"a sparse area":      {[]float64{0, 40, 5000}, []float64{100, 1e5, 1e6}, 50},
		"a corpus of a city": {[]float64{0, 4, 12}, []float64{1e4, 1e5, 1e5}, 2},
		"a desert":           {[]float64{900, 5000}, []float64{1e5, 1e6}, 161},
	} {
		var sites []geo.Point
		for _, km := range c.kms {
			sites = append(sites, geo.Point{Lat: km / 111.2})
		}
		if got := radiusKm(sites, c.counts, geo.Point{}, 161); got != c.want {
			t.Errorf("%s: got %v km, want %v", name, got, c.want)
		}
	}
}

func TestPlaceNamesAreLocal(t *testing.T) {
	names := namesOf(func(p geo.Point) bool { return geo.Km(p, geo.Point{Lat: 44.77, Lon: 17.19}) < 25 })
	for word, want := range map[string]bool{
		"banja": true, "#banjaluka": true, "bosnia": true, "sarajevu": true, "сарајево": true, "laktasi": true,
		"lijepo": false, "nice": false, "i": false, "🙂": false,
	} {
		if names.has(word) != want {
			t.Errorf("%s: want %v", word, want)
		}
	}
}

func TestLevelsShowTheNamesThatAnEstimateLacks(t *testing.T) {
	austin := &Place{Point: geo.Point{Lat: 30.27, Lon: -97.74}, Name: "Austin"}
	e := geo.Estimate{Spot: geo.Spot{Country: "US"}, Placed: true, Levels: geo.Levels{CountryConfidence: 0.9, RegionConfidence: 0.4, PlaceConfidence: 0.1}}
	if levels := LevelsOf(&e, austin); len(levels) != 0 {
		t.Errorf("without confidences: %+v", levels)
	}
	e.Levelled = true
	want := []Level{{"country", places.CountryName("US"), "US", 0.9, true}, {"region", "Texas", "US-TX", 0.4, false}, {"place", "Austin", "", 0.1, false}}
	if got := LevelsOf(&e, austin); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
