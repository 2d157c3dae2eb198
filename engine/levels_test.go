package engine_test

import (
	"fmt"
	"slices"
	"testing"

	"geokde/engine"
	"geokde/engine/geo"
	"geokde/engine/internal/synthetic"
	"geokde/engine/places"
	"geokde/format"
)

// Pairs of towns that share a square of 2°, across the border of a country or a state.
var (
	borderTowns = []struct {
		profile, name, region string
		geo.Point
	}{
		{"El Paso, TX", "El Paso", "US-TX", geo.Point{Lat: 31.83, Lon: -106.42}},
		{"Ciudad Juárez", "Ciudad Juárez", "MX-CHH", geo.Point{Lat: 31.66, Lon: -106.43}},
		{"Philadelphia, PA", "Philadelphia", "US-PA", geo.Point{Lat: 39.97, Lon: -75.2}},
		{"Wilmington, DE", "Wilmington", "US-DE", geo.Point{Lat: 39.75, Lon: -75.56}},
		{"Toronto", "Toronto", "CA-ON", geo.Point{Lat: 43.7, Lon: -79.4}},
		{"Buffalo, NY", "Buffalo", "US-NY", geo.Point{Lat: 42.9, Lon: -78.82}},
	}
	borders = &fixture{name: "borders", options: engine.TrainOptions{Grid: 0.25, Kernels: engine.OnDemand}, posts: func() []synthetic.Post {
		return append(borderPosts(1, 150), scatteredPosts(80)...)
	}}
)

func borderPosts(seed uint64, authors int) []synthetic.Post {
	world := synthetic.World{Spread: 0.02}
	for _, town := range borderTowns {
		world.Towns = append(world.Towns, town.Point)
	}
	posts := world.Posts(seed, authors, 2)
	for i := range posts {
		for k, town := range borderTowns {
			if posts[i].Location == synthetic.Name(k) {
				posts[i].Location = town.profile
			}
		}
	}
	return posts
}

// scatteredPosts come from the largest cities of the United States, and their profiles say so.
func scatteredPosts(n int) (posts []synthetic.Post) {
	for _, town := range places.Largest(250_000) {
		if spot := places.DescribeTown(town); spot.Country == "US" && len(posts) < n {
			posts = append(posts, synthetic.Post{User: spot.Place, Point: spot.Point, Text: synthetic.CommonWord(len(posts)), Location: spot.Place + ", " + spot.Region})
		}
	}
	return posts
}

func TestNoCellSpansABorder(t *testing.T) {
	_, path := trainOn(t, borderPosts(1, 150), engine.TrainOptions{Grid: 2, NoGazetteer: true})
	file, err := format.Parse(fileBytes(t, path))
	mustSucceed(t, err)
	cells, count := &file.Cells, 0
	for slot, number := range cells.Number {
		if p := (geo.Point{Lat: float64(cells.Lat[slot]), Lon: float64(cells.Lon[slot])}); number != format.NoCell {
			if count++; places.RegionAt(p).Key() != cells.RegionKeys[cells.Region[slot]] {
				t.Errorf("the point %v lies outside its cell's region, %s", p, cells.RegionKeys[cells.Region[slot]])
			}
		}
	}
	if count != len(borderTowns) {
		t.Errorf("%d cells for %d towns", count, len(borderTowns))
	}
	m := openedModel(t, path, engine.Options{NameAbove: new(0.0)})
	for k, town := range borderTowns {
		if e := estimateOf(t, m, engine.Post{Text: localWords(k)}); e.RegionCode != town.region {
			t.Errorf("the words of %s give %+v", town.name, e)
		}
	}
}

func TestANamedTownIsAnsweredAtThatTown(t *testing.T) {
	m := openedModel(t, borders.path(t), engine.Options{NameAbove: new(0.0)})
	// Nobody posted from the last two, and the last is too small for a cell of its own.
	for profile, want := range map[string]string{"El Paso, TX": "El Paso US-TX", "ciudad juarez": "Ciudad Juárez MX-CHH", "Rochester, NY": "Rochester US-NY", "Elsmere, Delaware": "Elsmere US-DE"} {
		e := estimateOf(t, m, engine.Post{Location: profile})
		if got := e.Place + " " + e.RegionCode; got != want || geo.Km(e.Point, places.Nearest(e.Point).Point()) > 0.01 {
			t.Errorf("%q gives %+v, want %s", profile, e, want)
		}
	}
}

func TestALevelIsNamedOnlyWhenLikelyEnough(t *testing.T) {
	in := postsInput(t, borderPosts(2, 300))
	all, hidden := estimatesOf(t, openedModel(t, borders.path(t), engine.Options{NameAbove: new(0.0)}), in), 0
	for i, e := range estimatesOf(t, openedModel(t, borders.path(t), engine.Options{}), in) {
		if !e.Placed {
			continue
		}
		if (e.Country != "") != (e.CountryConfidence >= 0.5) || (e.Region != "") != (e.RegionConfidence >= 0.5) || (e.Place != "") != (e.PlaceConfidence >= 0.5) ||
			max(e.RegionConfidence, e.PlaceConfidence) > e.CountryConfidence || e.PlaceConfidence > e.Confidence {
			t.Fatalf("got %+v", e)
		}
		if all[i].Place == "" || all[i].Point != e.Point || all[i].Levels != e.Levels {
			t.Fatalf("naming everything changed %+v to %+v", e, all[i])
		}
		if e.Place == "" {
			hidden++
		}
	}
	if hidden == 0 || hidden > len(all)/2 {
		t.Errorf("%d of %d towns are left unnamed", hidden, len(all))
	}
}

func TestWithinShowsTheEvidenceForOutside(t *testing.T) {
	m := openedModel(t, borders.path(t), engine.Options{Within: regionOf(t, "US"), NameAbove: new(0.0), Top: 3})
	for k, inside := range map[int]bool{0: true, 1: false, 2: true, 4: false} {
		e := estimateOf(t, m, engine.Post{Text: localWords(k), Location: borderTowns[k].profile})
		if e.Country != "US" || inside && e.CountryConfidence < 0.8 || !inside && e.CountryConfidence > 0.2 {
			t.Errorf("%s gives %+v", borderTowns[k].name, e)
		}
	}
	for _, region := range []string{"MX", "-107,31.8,-100,36"} { // the second is in the same country
		far := openedModel(t, borders.path(t), engine.Options{Within: regionOf(t, region)})
		if e := estimateOf(t, far, engine.Post{Text: localWords(2), Location: "Philadelphia, PA"}); e.Confidence > 0.2 || e.RadiusKm < 1500 || e.Region+e.Place != "" {
			t.Errorf("Philadelphia, within %s, gives %+v", region, e)
		}
	}
}

func TestOneCityGetsCellsFinerThanATownThoughProfilesNameIt(t *testing.T) {
	districts := []geo.Point{{Lat: 51.51, Lon: -0.13}, {Lat: 51.55, Lon: -0.06}, {Lat: 51.46, Lon: -0.11}, {Lat: 51.5, Lon: -0.21}}
	posts := synthetic.World{Towns: districts, Spread: 0.005}.Posts(1, 200, 3)
	for i := range posts {
		posts[i].Location = "London"
	}
	_, path := trainOn(t, posts, engine.TrainOptions{})
	m := openedModel(t, path, engine.Options{})
	for k, district := range districts {
		if e := estimateOf(t, m, engine.Post{Text: localWords(k), Location: "London"}); geo.Km(e.Point, district) > 1.5 {
			t.Errorf("the words of %v give %v", district, e.Point)
		}
	}
}

func TestGeotagsAtTheCentreOfACountryCountForTheCountryOnly(t *testing.T) {
	const heap = 120
	centreOfUkraine := geo.Point{Lat: 48.38, Lon: 31.18} // of its bounding box
	posts := slices.Concat(crowdAt(leeds, 40, "cheers"), crowdAt(geo.Point{Lat: 50.45, Lon: 30.52}, 20, "dyakuyu"))
	for i := range heap {
		posts = append(posts, synthetic.Post{User: fmt.Sprint("boxed", i), Point: centreOfUkraine, Text: distinct(i) + " dyakuyu"})
	}
	trained, path := trainOn(t, posts, engine.TrainOptions{})
	e := estimateOf(t, openedModel(t, path, engine.Options{}), engine.Post{Text: "dyakuyu"})
	if trained.BoxCentres != heap || e.Country != "UA" || geo.Km(e.Point, centreOfUkraine) < 50 || e.RadiusKm < 200 || e.PlaceConfidence > 0.6 {
		t.Errorf("%d box centres, and %+v", trained.BoxCentres, e)
	}
}
