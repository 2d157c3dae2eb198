package engine

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"geokde/engine/geo"
	"geokde/engine/places"
)

var (
	atLyon  = geo.Point{Lat: 45.75, Lon: 4.85}
	atParis = geo.Point{Lat: 48.85, Lon: 2.35}
	atLima  = geo.Point{Lat: -12.05, Lon: -77.04}
)

// threeTownModel is trained on 40 authors in each of three towns, with one post of four words each.
// Everyone says "ok". In Lyon 30 say "gone" and 10 "metro"; in Paris 10 and 30. Lima says "pata", or in ten posts "causa".
func threeTownModel(t *testing.T, train TrainOptions, o Options) *Model {
	t.Helper()
	random, rows := rand.New(rand.NewPCG(1, 2)), "user\tlat\tlon\tlocation\ttext\n"
	for i := range 40 {
		post := func(town string, p geo.Point, text string) {
			rows += fmt.Sprintf("%s-%d\t%.3f\t%.3f\t%s\t%s\n", town, i, p.Lat+random.Float64()/100, p.Lon+random.Float64()/100, town, text)
		}
		post("Lyon", atLyon, "ok oui @rhone "+[]string{"gone", "gone", "gone", "metro"}[i%4])
		post("Paris", atParis, "ok oui @seine "+[]string{"gone", "metro", "metro", "metro"}[i%4])
		post("Lima", atLima, "ok si @rimac "+[]string{"pata", "pata", "pata", "causa"}[i%4])
	}
	dir := t.TempDir()
	input, path := filepath.Join(dir, "towns.tsv"), filepath.Join(dir, "towns.geokde")
	err := os.WriteFile(input, []byte(rows), 0o600)
	if err == nil {
		_, err = Train(t.Context(), Input{Paths: []string{input}}, path, train)
	}
	if err != nil {
		t.Fatal(err)
	}
	m, err := Open(path, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = m.Close() })
	return m
}

func byPlainCounts() TrainOptions {
	return TrainOptions{Paper: &PaperParameters{Alpha: 1, Beta: 0.01, Threshold: 1}}
}

func withEitherMethod(t *testing.T, test func(*testing.T, TrainOptions)) {
	t.Run("adaptive", func(t *testing.T) { test(t, TrainOptions{}) })
	t.Run("paper", func(t *testing.T) { test(t, byPlainCounts()) })
}

func explained(t *testing.T, m *Model, post Post) Explanation {
	t.Helper()
	e, err := m.Explain(post, 4)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestExplainAgreesWithLocate(t *testing.T) {
	withEitherMethod(t, func(t *testing.T, train TrainOptions) {
		m, post := threeTownModel(t, train, Options{}), Post{Text: "OK oui Gone zzz yyy zzz"}
		e := explained(t, m, post)
		want, err := m.Locate(post)
		if err != nil || e.Estimate.Point != want.Point || e.Estimate.Name != "Lyon" || e.RadiusKm != want.RadiusKm || e.Calibrated != want.Rated {
			t.Errorf("got %+v at %+v, want %+v (%v)", e, e.Estimate, want, err)
		}
		if e.Calibrated && e.Estimate.Probability != want.Confidence {
			t.Errorf("probability %v, but confidence %v", e.Estimate.Probability, want.Confidence)
		}
		if !slices.Equal(e.Unknown, []string{"zzz", "yyy"}) || len(e.Words) != 3 || e.Words[2].Word != "ok" {
			t.Errorf("words %+v, unknown %q", e.Words, e.Unknown)
		}
		if onDemand := explained(t, threeTownModel(t, train, Options{Kernels: OnDemand}), post); !reflect.DeepEqual(e, onDemand) {
			t.Errorf("on demand %+v, precomputed %+v", onDemand, e)
		}
		for _, w := range explained(t, m, Post{Text: "oui gone pata"}).Words {
			if alone, _ := m.Locate(Post{Text: w.Word}); w.Alone.Point != alone.Point {
				t.Errorf("%s alone is at %v, but is located at %v", w.Word, w.Alone, alone.Point)
			}
		}
		if e := explained(t, m, Post{Text: "zzz"}); e.Estimate != nil || len(e.Words) != 0 || !slices.Equal(e.Unknown, []string{"zzz"}) {
			t.Errorf("with no known word: %+v", e)
		}
	})
}

func TestPaperPushesAreLogLikelihoodRatios(t *testing.T) {
	e := explained(t, threeTownModel(t, byPlainCounts(), Options{}), Post{Text: "ok gone gone"})
	// The towns have equal priors and equally many words, so only the counts of "gone", plus β, differ.
	lyon, paris, lima := 2*math.Log(30.01), 2*math.Log(10.01), 2*math.Log(0.01)
	if len(e.RunnersUp) != 2 || e.RunnersUp[0].Name != "Paris" || e.RunnersUp[1].Country != "PE" || e.Words[0].Word != "gone" || e.Words[0].Count != 2 {
		t.Fatalf("got %+v", e)
	}
	for name, c := range map[string][2]float64{
		"the push":           {e.Words[0].Push, lyon - (lyon+paris+lima)/3},
		"over the runner-up": {*e.Words[0].OverRunnerUp, lyon - paris},
		"the push of ok":     {e.Words[1].Push, 0},
		"Lyon":               {e.Estimate.Probability, 0.9},
		"Paris":              {e.RunnersUp[0].Probability, 0.1},
	} {
		if math.Abs(c[0]-c[1]) > 0.005 {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

func TestSmoothPosteriorHasOneRunnerUpPerSummit(t *testing.T) {
	e := explained(t, threeTownModel(t, TrainOptions{Paper: new(DefaultPaperParameters())}, Options{}), Post{Text: "ok"})
	// Lyon and Paris merge into one hill, whose slopes hold no rival.
	if e.Estimate.Country != "FR" || len(e.RunnersUp) != 1 || geo.Km(e.RunnersUp[0].Point, atLima) > 100 {
		t.Errorf("got %+v at %+v", e, e.Estimate)
	}
}

func TestExplainProfileAndRegion(t *testing.T) {
	e := explained(t, threeTownModel(t, TrainOptions{}, Options{}), Post{Text: "ok", Location: "Lima Qqq"})
	if w := e.Words[0]; e.Estimate.Country != "PE" || !strings.Contains(w.Word, "lima") || w.Field != "location" || w.Push <= 0 || len(e.Unknown) > 0 {
		t.Errorf("got %+v", e)
	}
	if e := explained(t, threeTownModel(t, TrainOptions{NoGazetteer: true}, Options{}), Post{Text: "ok", Location: "Lima Qqq"}); !slices.Equal(e.Unknown, []string{"qqq"}) {
		t.Errorf("word by word: got %+v", e)
	}
	withEitherMethod(t, func(t *testing.T, train TrainOptions) {
		e := explained(t, threeTownModel(t, train, Options{Within: regionOf(t, "FR")}), Post{Text: "pata si"})
		for _, p := range append(e.RunnersUp, *e.Estimate, e.Words[0].Alone) {
			if p.Country != "FR" {
				t.Errorf("%+v is outside the region", p)
			}
		}
	})
}

func TestExplainShowsStems(t *testing.T) {
	e := explained(t, threeTownModel(t, TrainOptions{}, Options{}), Post{Text: "causaaa #causas"})
	if len(e.Words) != 1 || e.Words[0].Word != "causa…" || e.Words[0].Count != 2 || len(e.Unknown) != 0 {
		t.Errorf("got %+v", e)
	}
}

func regionOf(t *testing.T, s string) *places.Region {
	t.Helper()
	region, err := places.ParseRegion(s)
	if err != nil {
		t.Fatal(err)
	}
	return region
}

func TestTypicalWords(t *testing.T) {
	withEitherMethod(t, func(t *testing.T, train TrainOptions) {
		m := threeTownModel(t, train, Options{})
		profiles := "gone oui"
		if train.Paper == nil {
			profiles = `"lyon" lyon gone oui`
		}
		for want, o := range map[string]TypicalOptions{
			"gone oui":           {Centre: atLyon},
			"@rhone gone":        {Centre: atLyon, Handles: true, Words: 2},
			"gone":               {Centre: atLyon, Against: regionOf(t, "FR")},
			"oui gone metro":     {Centre: atLyon, RadiusKm: 500},
			"si pata causa":      {Within: regionOf(t, "PE")},
			profiles + " (both)": {Centre: atLyon, Profiles: true},
		} {
			typical, err := m.TypicalWords(t.Context(), o)
			var got []string
			for _, w := range typical.Words {
				got = append(got, w.Word)
			}
			if want = strings.TrimSuffix(want, " (both)"); err != nil || strings.Join(got, " ") != want {
				t.Errorf("got %q (%v), want %s", got, err, want)
			}
		}
		typical, _ := m.TypicalWords(t.Context(), TypicalOptions{Centre: atLyon, Against: regionOf(t, "FR")})
		// The table is 30, 130 against 10, 150; independence expects 20, 140 on both sides.
		g2 := 2 * (30*math.Log(30.0/20) + 10*math.Log(10.0/20) + 130*math.Log(130.0/140) + 150*math.Log(150.0/140))
		if w := typical.Words[0]; typical.Here != 160 || typical.Elsewhere != 160 || w.Here != 30 || w.Elsewhere != 10 || w.Ratio != 3 || math.Abs(w.G2-g2) > 1e-9 {
			t.Errorf("got %+v, want G² %v", typical, g2)
		}
		for want, o := range map[string]TypicalOptions{"no words from there": {}, "no words from elsewhere": {Within: regionOf(t, "FR,PE")}} {
			if _, err := m.TypicalWords(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
		if _, err := m.TypicalWords(t.Context(), TypicalOptions{RadiusKm: math.NaN()}); !errors.Is(err, ErrOption) {
			t.Errorf("a radius of NaN: %v", err)
		}
	})
}
