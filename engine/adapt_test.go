package engine_test

import (
	"path/filepath"
	"testing"

	"geokde/engine"
	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/pipeline"
	"geokde/engine/places"
)

func TestTheLibraryFitsOnlyWhenAsked(t *testing.T) {
	posts := unseenPosts(500, 1)
	for _, fit := range []bool{false, true} {
		in, fitted := postsInput(t, posts), false
		in.Fitted = func(*engine.Fit) { fitted = true }
		m := starterModel(t, engine.Options{Fit: fit})
		all := estimatesOf(t, m, in)
		if fitted != fit {
			t.Errorf("with Fit %v, it fitted: %v", fit, fitted)
		}
		if alone := estimateOf(t, m, postOf(posts[0])); !fit && alone.Confidence != all[0].Confidence {
			t.Errorf("a post's confidence is %g alone, and %g among others", alone.Confidence, all[0].Confidence)
		}
	}
}

// homesOf is where some of a dump's authors live, by the profiles that were blanked in it.
func homesOf(t *testing.T, dump string) map[string]geo.Point {
	t.Helper()
	in, homes := realCorpus(t, dump+"-homes"), map[string]geo.Point{}
	in.Options = corpus.Options{Geotags: true, Fields: corpus.Fields{Text: "user", User: "user"}}
	_, err := pipeline.Read(t.Context(), in, pipeline.Borrow, func(docs *[]engine.Document) error {
		for _, doc := range *docs {
			homes[string(doc.User)] = doc.Geotag
		}
		return nil
	})
	mustSucceed(t, err)
	return homes
}

type dumpGoal struct{ country, near float64 }

func (g dumpGoal) check(t *testing.T, m *engine.Model, dump string) {
	t.Helper()
	in, homes := realCorpus(t, dump+"-dump"), homesOf(t, dump)
	in.ByUser = true
	var country, near, covered, sure, surelyRight float64
	_, err := m.LocateEach(t.Context(), in, func(doc *engine.Document, e *engine.Estimate) error {
		home, known := homes[string(doc.ID)]
		if !known || !e.Placed {
			return nil
		}
		km, right := geo.Km(home, e.Point), places.Country(home) == places.Country(e.Point)
		for sum, counts := range map[*float64]bool{
			&country: right, &near: km <= 161, &covered: km <= e.RadiusKm, &sure: e.CountryConfidence >= 0.9, &surelyRight: e.CountryConfidence >= 0.9 && right,
		} {
			if counts {
				*sum++
			}
		}
		return nil
	})
	mustSucceed(t, err)
	n := float64(len(homes))
	t.Logf("right country %.3f, within 161 km %.3f, radius coverage %.3f, right of those at 0.9 %.3f", country/n, near/n, covered/n, surelyRight/sure)
	if !(country/n >= g.country && near/n >= g.near && covered/n >= 0.85 && surelyRight/sure >= 0.87) {
		t.Errorf("want at least %g, %g, 0.85 and 0.87", g.country, g.near)
	}
}

func TestFittingAndAdaptingReachTheirGoals(t *testing.T) {
	for dump, goals := range map[string]struct{ fitted, adapted dumpGoal }{
		"india": {dumpGoal{country: 0.94}, dumpGoal{0.97, 0.35}},
		"mixed": {dumpGoal{country: 0.64}, dumpGoal{0.72, 0.26}},
	} {
		t.Run(dump, func(t *testing.T) {
			starter, path := starterModel(t, engine.Options{Fit: true}), filepath.Join(t.TempDir(), "adapted")
			goals.fitted.check(t, starter, dump)
			_, err := starter.Adapt(t.Context(), realCorpus(t, dump+"-dump"), path, engine.AdaptOptions{Kernels: engine.OnDemand})
			mustSucceed(t, err)
			goals.adapted.check(t, openedModel(t, path, engine.Options{}), dump)
		})
	}
}
