package engine_test

import (
	"strings"
	"testing"

	"geokde/engine"
	"geokde/engine/internal/starter"
)

func starterModel(t *testing.T, o engine.Options) *engine.Model {
	t.Helper()
	m, err := engine.Starter(o)
	mustSucceed(t, err)
	t.Cleanup(func() { mustSucceed(t, m.Close()) })
	return m
}

func TestTheStarterIsSmallSoundAndShareable(t *testing.T) {
	if size := len(fileBytes(t, "internal/starter/starter.geokde")); size > 25_000_000 {
		t.Errorf("it embeds %d bytes, and the limit is 25 MB", size)
	}
	skipIfShort(t)
	m, err := starter.Open()
	mustSucceed(t, err)
	mustSucceed(t, m.Verify(t.Context()))
	checkAggregatesOnly(t, m)
}

func TestTheStarterPlacesThePapersExamples(t *testing.T) {
	m := starterModel(t, engine.Options{NameAbove: new(0.0)})
	for text, country := range map[string]string{"lmao no mames": "MX", "porque no te vas a cagar boludo despues queres que hablee": "AR"} {
		if e := estimateOf(t, m, engine.Post{Text: text}); !e.Placed || e.Country != country {
			t.Errorf("%q: got %+v, want %s", text, e, country)
		}
	}
}

func TestTheStarterReachesItsGoals(t *testing.T) {
	for textOnly, medianKm := range map[bool]float64{false: 25, true: 1100} {
		r := reportOf(t, starterModel(t, engine.Options{TextOnly: textOnly}), realCorpus(t, "stream-test"))
		if checkCalibrated(t, r, 0.05); r.MedianKm > medianKm {
			t.Errorf("text only %v: want a median of at most %g km", textOnly, medianKm)
		}
	}
}

func TestTheStarterNamesTheLevelsThatAProfileTells(t *testing.T) {
	m := starterModel(t, engine.Options{})
	for location, want := range map[string]string{
		"El Paso, TX": "US US-TX El Paso", "Washington, DC": "US US-DC Washington", "Rotterdam": "NL NL-ZH Rotterdam", "Paris, Texas": "US US-TX Paris",
		"Texas": "US US-TX", "Polska": "PL",
	} {
		e := estimateOf(t, m, engine.Post{Location: location})
		if got := strings.TrimSpace(e.Country + " " + e.RegionCode + " " + e.Place); got != want {
			t.Errorf("%q: got %+v, want %s", location, e, want)
		}
	}
}

func TestTheStarterKnowsLanguagesAndTheirLimits(t *testing.T) {
	m := starterModel(t, engine.Options{})
	for text, country := range map[string]string{
		"I live in London": "GB", "minä menen huomenna kauppaan ja sitten kotiin": "FI", "сьогодні дуже гарна погода, підемо гуляти ввечері": "UA",
	} {
		if e := estimateOf(t, m, engine.Post{Text: text}); e.Country != country || country == "UA" && e.RadiusKm < 300 {
			t.Errorf("%q: got %+v, want %s", text, e, country)
		}
	}
	within, err := m.With(engine.Options{Within: regionOf(t, "US")})
	mustSucceed(t, err)
	if e := estimateOf(t, within, engine.Post{Location: "Toronto, Ontario"}); e.CountryConfidence > 0.25 || e.Country+e.Place != "" {
		t.Errorf("Toronto, within the United States: got %+v", e)
	}
}
