package places

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"geokde/engine/geo"
)

func readAreas(t *testing.T, features ...string) *Areas {
	t.Helper()
	path := filepath.Join(t.TempDir(), "areas.geojson")
	if err := os.WriteFile(path, []byte(`{"type":"FeatureCollection","features":[`+strings.Join(features, ",")+"]}"), 0o600); err != nil {
		t.Fatal(err)
	}
	areas, err := ReadAreas(path)
	if err != nil {
		t.Fatal(err)
	}
	return areas
}

func TestAreasTakeCodesThatTellThemApart(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{`"properties":{"STATEFP":"01","GEOID":"01001","NAME":"Elm"}`, `"properties":{"GEOID":"01003","NAME":"Elm"}`, "01001 Elm, 01003 Elm"},
		{`"id":12345678901234567890,"properties":null`, `"id":"b"`, "12345678901234567890 12345678901234567890, b b"},
		{`"properties":{"code":1,"ward_name":"North"}`, `"properties":{"code":1,"ward_name":"South"}`, "North North, South South"},
		{`"properties":{"name":"Twin"}`, `"properties":{"name":"Twin"}`, "1 Twin, 2 Twin"},
	} {
		f := readAreas(t, `{"type":"Feature",`+c.first+`,"geometry":`+squareWithHole+"}", feature("null"),
			`{"type":"Feature",`+c.second+`,"geometry":`+triangle+"}").Features
		if got := f[0].Code + " " + f[0].Name + ", " + f[1].Code + " " + f[1].Name; got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestTheFirstOfOverlappingAreasHoldsAPoint(t *testing.T) {
	areas := readAreas(t, feature(squareWithHole), feature(triangle))
	for lon, want := range map[float64]int{1: 0, 9: 0, 12: 1, 5: -1, 30: -1} {
		if got, ok := areas.At(geo.Point{Lat: 5, Lon: lon}); ok != (want >= 0) || ok && got != want {
			t.Errorf("at %v: got %d, %v", lon, got, ok)
		}
	}
}

func TestIndexAgreesWithPlainRayCasting(t *testing.T) {
	var shapes []orb.MultiPolygon
	for code, shape := range CountyOutlines() {
		if strings.HasPrefix(code, "24") {
			shapes = append(shapes, shape)
		}
	}
	index, err := newPolygons(shapes)
	if err != nil || len(shapes) != 24 {
		t.Fatalf("Maryland has %d counties: %v", len(shapes), err)
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		p := geo.Point{Lat: 38 + 2*random.Float64(), Lon: -79 + 4*random.Float64()}
		got, ok := index.at(p)
		for i, shape := range shapes {
			if inside := planar.MultiPolygonContains(shape, orb.Point{p.Lon, p.Lat}); inside && (!ok || got > i) || !inside && ok && got == i {
				t.Fatalf("%v: got %d, %v, but shape %d says %v", p, got, ok, i, inside)
			}
		}
	}
}

func TestAZigzagTakesMemoryInProportion(t *testing.T) {
	const teeth = 100_000
	var zigzag orb.Ring
	for i := range teeth {
		zigzag = append(zigzag, orb.Point{float64(i) / 1000, float64(i % 2 * 80)})
	}
	zigzag = append(zigzag, orb.Point{100, -1}, orb.Point{0, -1})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	index, err := newPolygons([]orb.MultiPolygon{{{zigzag}}})
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err != nil || used > 64*teeth {
		t.Fatalf("%d bytes: %v", used, err)
	}
	if !index.Contains(geo.Point{Lat: 40, Lon: 50.001}) || index.Contains(geo.Point{Lat: 40, Lon: 50.002}) {
		t.Error("a tooth is not told from a gap")
	}
}

func TestOutlinesHoldTheirTowns(t *testing.T) {
	regions, countries := RegionOutlines(), CountryOutlines()
	var all, inRegion, inCountry float64
	for _, id := range Largest(200_000) {
		p := orb.Point{id.Point().Lon, id.Point().Lat}
		holds := func(shape orb.MultiPolygon) float64 {
			if planar.MultiPolygonContains(shape, p) || len(shape) > 0 && planar.DistanceFrom(shape, p) < 0.05 {
				return 1
			}
			t.Logf("%s is outside its outline", id.Name())
			return 0
		}
		all, inRegion, inCountry = all+1, inRegion+holds(regions[id.Region()]), inCountry+holds(countries[id.Region().Country()])
	}
	if inRegion < 0.98*all || inCountry < 0.995*all {
		t.Errorf("of %v cities, %v are in their region and %v in their country", all, inRegion, inCountry)
	}
	england, _ := RegionByCode("GB-ENG")
	if area := planar.Area(regions[england]); math.Abs(area-17.3) > 0.5 || len(regions[england]) > 40 {
		t.Errorf("England has %.1f square degrees in %d polygons", area, len(regions[england]))
	}
	for id, shape := range regions {
		if id == NoRegion || shape[0][0].Orientation() != orb.CCW {
			t.Errorf("the outline of %q is wrong", id.Key())
		}
	}
}
