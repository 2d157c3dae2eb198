package adaptive

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"geokde/engine/geo"
	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/method"
	"geokde/engine/internal/query"
	"geokde/engine/internal/rows"
	"geokde/engine/internal/synthetic"
	"geokde/engine/internal/toponym"
	"geokde/engine/places/profile"
	"geokde/engine/post"
	"geokde/format"
)

// rawParameters take the posterior at its word.
func rawParameters() *Parameters {
	var rule Rule
	rule.Confidence[NearOdds], rule.Radius[Reach90], rule.Country[CountryOdds], rule.Region[RegionOdds], rule.Place[TownOdds] = 1, 1, 1, 1, 1
	return &Parameters{NearKm: 161, Exponent: 0.5, Calibration: slices.Repeat(Calibration{rule}, Kinds), Parameters: density.Parameters{
		PriorCount: 0.2, Tile: density.InitialWeights([]float64{0, 100, density.ByBorder}), Cell: density.InitialWeights([]float64{0, 30}),
	}}
}

type testScorer struct {
	method.Scorer
	*testing.T
	model   *format.Model
	builder *query.Builder
}

func newTestScorer(t *testing.T, o method.Options) testScorer {
	t.Helper()
	model := synthetic.Handmade(t, format.Recipe{Profile: true, Gazetteer: profile.Version},
		synthetic.Word{Key: "aye", Counts: map[uint32]uint32{synthetic.Leeds: 40, synthetic.Edinburgh: 70, synthetic.Glasgow: 400}},
		synthetic.Word{Key: "oui", Counts: map[uint32]uint32{synthetic.Paris: 300, synthetic.Lyon: 200, synthetic.Versailles: 20}},
		synthetic.Word{Key: "yall", Counts: map[uint32]uint32{synthetic.Houston: 500, synthetic.Dallas: 100}},
	)
	m := New(model, rawParameters())
	source, sourcing := rows.NewSource(model, m.NewMaker, true, 1<<20)
	search, searching := m.NewSearch(o)
	gazetteer, opening := toponym.Open(model)
	builder, building := query.NewBuilder(model, gazetteer, false)
	if err := errors.Join(sourcing, searching, opening, building); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = source.Close() })
	return testScorer{search.NewScorer(source), t, model, builder}
}

// answer takes a text, and after a bar a profile. It returns the posterior by slot too.
func (s testScorer) answer(text string) (method.Answer, []float64) {
	s.Helper()
	text, location, _ := strings.Cut(text, "|")
	answers := make([]method.Answer, 1)
	queries, building := s.builder.Build([]post.Document{{Text: []byte(text), Location: []byte(location)}})
	scoring := s.Score(queries, answers)
	posterior, err := s.Posterior(&queries[0])
	if err = errors.Join(building, scoring, err); err != nil {
		s.Fatal(err)
	}
	return answers[0], posterior
}

// The scorer works in fixed point, on the likely units only.
func TestTheRawFiguresAreSumsOfTheExactPosterior(t *testing.T) {
	s := newTestScorer(t, method.Options{})
	cells := &s.model.Cells
	for _, text := range []string{"aye", "oui", "yall", "aye oui", "aye yall oui", "oui|Lyon, France", "yall|Scotland"} {
		a, posterior := s.answer(text)
		var total, near, town, region, country float64
		for slot, p := range posterior {
			km := geo.Km(method.Centroid(cells, slot), method.Centroid(cells, a.Slot))
			ours, theirs := cells.RegionKeys[cells.Region[a.Slot]], cells.RegionKeys[cells.Region[slot]]
			for sum, inside := range map[*float64]bool{&total: true, &near: km <= 161, &town: km <= geo.TownKm, &region: ours == theirs, &country: ours[:2] == theirs[:2]} {
				if inside {
					*sum += p
				}
			}
		}
		got, want := []float64{1, a.Confidence, a.PlaceConfidence, a.RegionConfidence, a.CountryConfidence}, []float64{total, near, town, region, country}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.05 }) {
			t.Errorf("%q: got %.3f, and the posterior sums to %.3f", text, got, want)
		}
	}
}

func TestWordsAndProfilesDecideTheCell(t *testing.T) {
	s := newTestScorer(t, method.Options{})
	for text, want := range map[string]int{
		"": synthetic.London, "oui": synthetic.Paris, "yall": synthetic.Houston, "oui|Lyon, France": synthetic.Lyon, "yall|Paris, TX": synthetic.ParisTexas,
	} {
		if a, _ := s.answer(text); a.Slot != want || (a.Town != nil) != strings.Contains(text, "|") {
			t.Errorf("%q: got %+v, want slot %d", text, a, want)
		}
	}
	if a, _ := s.answer("|Bradford, UK"); a.Slot != synthetic.Leeds || a.Town == nil || a.Town.Place != "Bradford" {
		t.Errorf("a town without a cell: got %+v at %+v", a, a.Town)
	}
}

func TestAnAreaLimitsTheAnswerAndNotTheEvidence(t *testing.T) {
	free, bound := newTestScorer(t, method.Options{}), newTestScorer(t, method.Options{Within: func(p geo.Point) bool { return p.Lon < -50 }})
	_, everywhere := free.answer("oui")
	a, inside := bound.answer("oui")
	texas := everywhere[synthetic.Houston] + everywhere[synthetic.Dallas] + everywhere[synthetic.ParisTexas]
	if a.Slot < synthetic.Houston || math.Abs(a.CountryConfidence-texas) > 0.02 || slices.Max(inside[:synthetic.Houston]) > 1e-9 {
		t.Errorf("got %+v, and Texas has %g of the posterior", a, texas)
	}
}

func TestRatedFiguresNeverContradictEachOther(t *testing.T) {
	for i := range 3 * 3 * 3 * 3 * 3 {
		var out Outputs
		for k := range out {
			out[k], i = []float64{-30, 1, 30}[i%3], i/3
		}
		var a method.Answer
		Rate(&a, &out, 161)
		if max(a.RegionConfidence, a.PlaceConfidence) > a.CountryConfidence || a.PlaceConfidence > a.Confidence ||
			a.Confidence >= Coverage && a.RadiusKm > 161 || a.Confidence < Coverage && a.RadiusKm < 161 || a.RadiusKm > math.Pi*geo.EarthRadiusKm {
			t.Errorf("%v gives %+v", out, a)
		}
	}
}

func TestLabels(t *testing.T) {
	elPaso, juarez, houston := geo.Point{Lat: 31.8, Lon: -106.42}, geo.Point{Lat: 31.66, Lon: -106.43}, geo.Point{Lat: 29.76, Lon: -95.36}
	for truth, want := range map[geo.Point][OfRadius]float64{elPaso: {1, 1, 1, 1}, juarez: {1, 0, 0, 1}, houston: {0, 1, 1, 0}} {
		if got := Labels(elPaso, truth, 161); [OfRadius]float64(got[:OfRadius]) != want || math.Abs(math.Exp(got[OfRadius])-geo.Km(elPaso, truth)) > 0.11 {
			t.Errorf("%v: got %v, want %v", truth, got, want)
		}
	}
}

func TestStoredParametersAreChecked(t *testing.T) {
	model := synthetic.Handmade(t, format.Recipe{})
	sound, _ := json.Marshal(rawParameters())
	for _, c := range []struct {
		old, other string
		want       error
	}{
		{"", "", nil},
		{`"near_km":161`, `"near_km":0`, format.ErrDamaged},
		{`"prior_count":0.2`, `"prior_count":0`, format.ErrDamaged},
		{`"bandwidths_km":[0,30]`, `"bandwidths_km":[0,30,60]`, format.ErrDamaged},
		{`"calibration":[`, `"calibration":[{},`, format.ErrDamaged},
		{`"near_odds":1`, `"near_odds":1e308`, format.ErrDamaged},
		{`"knots":[0`, `"knots":[-1e308`, format.ErrDamaged},
		{`"near_odds"`, `"of_a_later_release"`, format.ErrVersion},
	} {
		model.Settings.Parameters = []byte(strings.Replace(string(sound), c.old, c.other, 1))
		if _, err := Load(model); !errors.Is(err, c.want) {
			t.Errorf("with %s: got %v, want %v", c.other, err, c.want)
		}
	}
}
