package engine_test

import (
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
	if size := len(fileBytes(t, "internal/starter/starter.geokde.zst")); size > 12_000_000 {
		t.Errorf("it embeds %d bytes, and the limit is 12 MB", size)
	}
	skipIfShort(t)
	m, err := starter.Open()
	mustSucceed(t, err)
	mustSucceed(t, m.Verify(t.Context()))
	checkAggregatesOnly(t, m)
}

func TestTheStarterPlacesThePapersExamples(t *testing.T) {
	m := starterModel(t, engine.Options{})
	for text, country := range map[string]string{"lmao no mames": "MX", "porque no te vas a cagar boludo despues queres que hablee": "AR"} {
		if e := estimateOf(t, m, engine.Post{Text: text}); !e.Placed || e.Country != country {
			t.Errorf("%q: got %+v, want %s", text, e, country)
		}
	}
}

func TestTheStarterReachesItsGoals(t *testing.T) {
	for textOnly, medianKm := range map[bool]float64{false: 85, true: 1100} {
		r := reportOf(t, starterModel(t, engine.Options{TextOnly: textOnly}), realCorpus(t, "stream-test"))
		if checkCalibrated(t, r, 0.05); r.MedianKm > medianKm {
			t.Errorf("text only %v: want a median of at most %g km", textOnly, medianKm)
		}
	}
}
