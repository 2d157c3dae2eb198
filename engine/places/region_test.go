package places

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"geokde/engine/geo"
)

const (
	squareWithHole = `{"type":"Polygon","coordinates":[[[0,0],[10,0],[10,10],[0,10],[0,0]],[[4,4],[6,4],[6,6],[4,6],[4,4]]]}`
	triangle       = `{"type":"Polygon","coordinates":[[[8,0,5],[20,0,5],[8,12,5],[8,0,5]]]}`
)

func feature(geometry string) string {
	return `{"type":"Feature","properties":null,"geometry":` + geometry + `}`
}

// parse stores s in a file first when it is JSON.
func parse(t *testing.T, s string) (*Region, error) {
	t.Helper()
	if strings.Contains(s, "{") {
		path := filepath.Join(t.TempDir(), "a, b.geojson")
		if err := os.WriteFile(path, []byte(s), 0o600); err != nil {
			t.Fatal(err)
		}
		s = path
	}
	return ParseRegion(s)
}

func TestContains(t *testing.T) {
	type latLons [][2]float64
	for _, c := range []struct {
		region  string
		in, out latLons
	}{
		{"us, Ca", latLons{{40, -100}, {21.3, -157.9}, {60, -110}, {40, -73.5}}, latLons{{20, -100}, {35, -60}}},
		{"us-tx,MX-SON", latLons{{31.77, -106.48}, {29.1, -110.97}}, latLons{{31.73, -106.48}, {35.1, -106.6}, {25, -92}}},
		{"FJ", latLons{{-18, 178}, {-16.8, -179.9}}, latLons{{-18, 170}}},
		{"-10,35,30,60", latLons{{50, 0}, {35, -10}}, latLons{{30, 0}, {50, 31}, {91, 0}}},
		{"170,-50,-170,0", latLons{{-20, 175}, {-20, -175}, {-20, 180}}, latLons{{-20, 0}}},
		{"\ufeff" + squareWithHole, latLons{{1, 1}, {5, 3}, {4, 2}}, latLons{{5, 5}, {5, 11}, {-1, 5}}},
		{feature(triangle), latLons{{1, 18}}, latLons{{10, 18}}},
		{
			`{"type":"FeatureCollection","features":[` + feature(squareWithHole) + "," + feature("null") + "," + feature(triangle) + "]}",
			latLons{{1, 1}, {1, 9}, {1, 15}}, latLons{{5, 5}},
		},
		{
			`{"type":"MultiPolygon","coordinates":[[[[170,0],[190,0],[190,9],[170,9]]],[],[[]]]}`,
			latLons{{5, 175}, {5, -175}, {5, -180}}, latLons{{5, 0}, {5, -165}},
		},
	} {
		r, err := parse(t, c.region)
		if err != nil {
			t.Fatal(err)
		}
		for want, points := range map[bool]latLons{true: c.in, false: c.out} {
			for _, p := range points {
				if r.Contains(geo.Point{Lat: p[0], Lon: p[1]}) != want {
					t.Errorf("%s contains %v: want %v", c.region, p, want)
				}
			}
		}
	}
}

func TestBoundsHoldTheRegionAndLittleMore(t *testing.T) {
	for code, maxWidth := range map[string]float64{"FJ": 15, "RU": 180, "VA": 1, "NZ": 30, "AQ": 360, "IE": 12, "US-TX": 17} {
		r, err := ParseRegion(code)
		if err != nil {
			t.Fatal(err)
		}
		b := r.Bounds()
		if b.Width() > maxWidth {
			t.Errorf("%s: %v is too wide", code, b)
		}
		for lat := -90.0; lat <= 90; lat += 0.5 {
			for lon := -180.0; lon <= 180; lon += 0.5 {
				if p := (geo.Point{Lat: lat, Lon: lon}); r.Contains(p) && !b.Contains(p) {
					t.Fatalf("%s: %v leaves out %v", code, b, p)
				}
			}
		}
	}
}

func TestRegionErrors(t *testing.T) {
	for region, want := range map[string]string{
		"FR,uk":                                "use GB",
		"Germany":                              "use DE",
		"Texas":                                "use US-TX",
		"US-XX":                                "US-AK, US-AL",
		"ZZ":                                   `"ZZ" is not a country code`,
		"":                                     "give country codes",
		"1,2,3":                                "four numbers",
		"0,50,10,40":                           "south lies north",
		"-66,24,-125,50":                       "look swapped",
		"24,-125,50,-66":                       "latitudes within ±90",
		"NaN,0,1,1":                            "must be numbers",
		"5,5,5,6":                              "no area",
		"missing.geojson":                      "open missing.geojson",
		`{"type":`:                             "not valid GeoJSON",
		`{"type":"Topology"}`:                  "not valid GeoJSON",
		`{"type":"Point","coordinates":[1,2]}`: "no Polygon",
		`{"type":"Polygon","coordinates":[[[5e5,4e6],[6e5,4e6],[6e5,5e6]]]}`: "WGS 84",
	} {
		if _, err := parse(t, region); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", region, err, want)
		}
	}
}

func TestFingerprintFollowsContent(t *testing.T) {
	groups := map[string]int{}
	for group, spellings := range [][]string{
		{"US,CA", "ca, us,US"}, {"US"}, {"0,0,1,1", "0.0, 0, 1e0, 1"}, {"0,0,1,2"},
		{triangle, "\ufeff" + feature(triangle)}, {squareWithHole},
	} {
		for i, s := range spellings {
			r, err := parse(t, s)
			if err != nil {
				t.Fatal(err)
			}
			if was, seen := groups[r.Fingerprint()]; seen != (i > 0) || seen && was != group {
				t.Errorf("%s has the wrong fingerprint", s)
			}
			groups[r.Fingerprint()] = group
		}
	}
}

func FuzzGeoJSON(f *testing.F) {
	f.Add([]byte(feature(squareWithHole)))
	f.Add([]byte(`{"type":"GeometryCollection","geometries":[` + triangle + `]}`))
	f.Add([]byte(`{"type":"GeometryCollection","geometries":[null]}`))
	f.Add([]byte(`{"type":"FeatureCollection","features":[null]}`))
	f.Add([]byte(`null`))
	f.Fuzz(func(t *testing.T, content []byte) {
		p := geo.Point{Lat: 1, Lon: 9}
		if r, err := polygonRegion(content); err == nil && r.Contains(p) && !r.Bounds().Contains(p) {
			t.Errorf("%v leaves out %v", r.Bounds(), p)
		}
	})
}
