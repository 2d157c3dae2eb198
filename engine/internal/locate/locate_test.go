package locate

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"geokde/engine/geo"
	"geokde/engine/internal/method"
	"geokde/engine/internal/option"
	"geokde/engine/internal/paper"
	"geokde/engine/internal/query"
	"geokde/engine/internal/synthetic"
	"geokde/engine/post"
	"geokde/format"
)

func handmade(t *testing.T) *format.Model {
	const weights = `{"bandwidths_km":[0,50],"word":[{},{},{}],"prior":{"documents":1}}`
	file := synthetic.Handmade(t, format.Recipe{},
		synthetic.Word{Key: "nowt", Counts: map[uint32]uint32{synthetic.Leeds: 50}}, synthetic.Word{Key: "gone", Counts: map[uint32]uint32{synthetic.Lyon: 50}})
	file.Settings.Parameters = []byte(`{"near_km":161,"exponent":0.5,"prior_count":0.2,"tile":` + weights + `,"cell":` + weights + `,"calibration":[{},{},{},{}]}`)
	return file
}

func newTestWorker(t *testing.T, o Options) *Worker {
	t.Helper()
	m, err := Open(handmade(t), RowOptions{CacheBytes: 1 << 20})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = m.Close() })
	l, err := m.NewLocator(o)
	if err != nil {
		t.Fatal(err)
	}
	return l.NewWorker()
}

func TestAnEstimateNamesTheLevelsThatAreLikelyEnough(t *testing.T) {
	answer := method.Answer{Slot: synthetic.Lyon, Confidence: 0.6, Levels: geo.Levels{CountryConfidence: 0.9, RegionConfidence: 0.5, PlaceConfidence: 0.4}}
	for above, want := range map[float64]string{0: "FR FR-ARA Lyon", 0.5: "FR FR-ARA", 0.7: "FR", 1: ""} {
		var e geo.Estimate
		newTestWorker(t, Options{NameAbove: above}).Fill(&e, &query.Query{Informed: true}, &answer)
		if got := strings.TrimSpace(e.Country + " " + e.RegionCode + " " + e.Place); got != want || !e.Placed || (e.GeonamesID != 0) != (e.Place != "") {
			t.Errorf("above %g: got %+v, want %q", above, e, want)
		}
	}
}

func TestAReusedEstimateKeepsNothingOfTheLast(t *testing.T) {
	w, estimates := newTestWorker(t, Options{Options: method.Options{Top: 2}, UseGeotags: true}), make([]geo.Estimate, 1)
	for _, doc := range []post.Document{{Text: []byte("nowt")}, {Geotag: geo.Point{Lat: 1, Lon: 2}, Geotagged: true}, {Text: []byte("unheard")}} {
		if err := w.Locate([]post.Document{doc}, estimates); err != nil || estimates[0].FromGeotag != doc.Geotagged {
			t.Fatalf("got %+v, %v", estimates[0], err)
		}
	}
	if e := estimates[0]; e.Placed || e.Rated || e.Levelled || e.Confidence != 0 || e.Levels != (geo.Levels{}) || len(e.Top) > 0 || e.Place != "London" {
		t.Errorf("got %+v", e)
	}
}

func TestAPoolKeepsAuthorsAndPostsWithoutOneApart(t *testing.T) {
	w, here, there := newTestWorker(t, Options{}), geo.Point{Lat: 50, Lon: 1}, geo.Point{Lat: 10, Lon: 1}
	by := func(user, id, text string, geotag geo.Point) post.Document {
		return post.Document{User: []byte(user), ID: []byte(id), Text: []byte(text), Geotag: geotag, Geotagged: geotag != geo.Point{}}
	}
	var pool Pool
	var posts Posts
	for _, batch := range [][]post.Document{
		{by("7", "1", "unheard", there), by("", "7", "gone", geo.Point{})}, {by("7", "3", "nowt", here), by("7", "4", "nowt", here)},
	} {
		if err := w.Gather(&posts, batch, false); err != nil {
			t.Fatal(err)
		}
		pool.Add(&posts)
	}
	docs, estimates := make([]post.Document, pool.Len()), make([]geo.Estimate, pool.Len())
	if err := w.LocateAuthors(&pool, 0, docs, estimates); err != nil || pool.Len() != 2 {
		t.Fatalf("%d authors, %v", pool.Len(), err)
	}
	if !slices.Equal([]string{estimates[0].Country, estimates[1].Country}, []string{"GB", "FR"}) || estimates[0].Posts != 3 || docs[0].Geotag != here || docs[1].Geotagged {
		t.Errorf("got %+v for %+v", estimates, docs)
	}
}

func TestOpenRefusesAnotherMethodsOptions(t *testing.T) {
	if _, err := Open(handmade(t), RowOptions{Variant: paper.Variant{Beta: 1}}); !errors.Is(err, option.Err) {
		t.Errorf("got %v", err)
	}
}
