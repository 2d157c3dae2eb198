package engine_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"geokde/engine"
	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/pipeline"
	"geokde/engine/internal/synthetic"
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
	var placed, country, near, covered, sure, surelyRight float64
	_, err := m.LocateEach(t.Context(), in, func(doc *engine.Document, e *engine.Estimate) error {
		home, known := homes[string(doc.ID)]
		if !known || !e.Placed {
			return nil
		}
		km, right := geo.Km(home, e.Point), places.Country(home) == places.Country(e.Point)
		for sum, counts := range map[*float64]bool{
			&placed: true, &country: right, &near: km <= 161, &covered: km <= e.RadiusKm, &sure: e.CountryConfidence >= 0.9, &surelyRight: e.CountryConfidence >= 0.9 && right,
		} {
			if counts {
				*sum++
			}
		}
		return nil
	})
	mustSucceed(t, err)
	n := float64(len(homes))
	t.Logf("right country %.3f, within 161 km %.3f, radius coverage %.3f, right of those at 0.9 %.3f", country/n, near/n, covered/placed, surelyRight/sure)
	if !(country/n >= g.country && near/n >= g.near && covered/placed >= 0.85 && surelyRight/sure >= 0.87) {
		t.Errorf("want at least %g, %g, 0.85 and 0.87", g.country, g.near)
	}
}

func TestFittingAndAdaptingReachTheirGoals(t *testing.T) {
	for dump, goals := range map[string]struct{ fitted, adapted dumpGoal }{
		"india": {dumpGoal{country: 0.94}, dumpGoal{0.97, 0.35}},
		"mixed": {dumpGoal{country: 0.64}, dumpGoal{0.72, 0.26}},
	} {
		t.Run(dump, func(t *testing.T) {
			starter := starterModel(t, engine.Options{Fit: true})
			goals.fitted.check(t, starter, dump)
			goals.adapted.check(t, adaptedModel(t, starter, realCorpus(t, dump+"-dump")), dump)
		})
	}
}

// noise is about the standard error of these figures on a test set, as a share of them.
const noise = 0.03

func checkNoWorse(t *testing.T, got, was engine.Report, slack float64) {
	t.Helper()
	t.Logf("mean %.0f km against %.0f, within 161 km %.3f against %.3f, calibration error %.3f against %.3f, radius coverage %.3f",
		got.MeanKm, was.MeanKm, got.Within161, was.Within161, got.CalibrationError, was.CalibrationError, got.RadiusCoverage)
	if got.MeanKm > was.MeanKm*(1+slack) || got.Within161 < was.Within161*(1-slack) {
		t.Errorf("want at most %g worse", slack)
	}
}

func TestTheFitCostsNoAccuracy(t *testing.T) {
	for _, name := range []string{"stream-test", "reddit-dev", "world-test"} {
		t.Run(name, func(t *testing.T) {
			in := realCorpus(t, name)
			checkNoWorse(t, reportOf(t, starterModel(t, engine.Options{Fit: true}), in), reportOf(t, starterModel(t, engine.Options{}), in), noise)
		})
	}
}

// realPosts reads a corpus into memory.
func realPosts(t *testing.T, name string) (posts []synthetic.Post) {
	t.Helper()
	in := realCorpus(t, name)
	in.Geotags = true
	_, err := pipeline.Read(t.Context(), in, pipeline.Borrow, func(docs *[]engine.Document) error {
		for _, d := range *docs {
			posts = append(posts, synthetic.Post{User: string(d.User), Point: d.Geotag, Text: string(d.Text), Location: string(d.Location), Lang: string(d.Lang)})
		}
		return nil
	})
	mustSucceed(t, err)
	return posts
}

func adaptedModel(t *testing.T, m *engine.Model, in engine.Input) *engine.Model {
	t.Helper()
	path := filepath.Join(t.TempDir(), "adapted")
	_, err := m.Adapt(t.Context(), in, path, engine.AdaptOptions{Kernels: engine.OnDemand})
	mustSucceed(t, err)
	return openedModel(t, path, engine.Options{})
}

func TestAdaptingToHalfACorpusIsLikeTrainingOnAll(t *testing.T) {
	posts, test := realPosts(t, "stream-train"), realCorpus(t, "stream-test")
	slices.SortStableFunc(posts, func(a, b synthetic.Post) int { return strings.Compare(a.User, b.User) })
	trained := func(posts []synthetic.Post) *engine.Model {
		return openedModel(t, trainedPath(t, postsInput(t, posts), engine.TrainOptions{Kernels: engine.OnDemand}), engine.Options{})
	}
	half := len(posts) / 2
	checkNoWorse(t, reportOf(t, adaptedModel(t, trained(posts[:half]), postsInput(t, posts[half:])), test), reportOf(t, trained(posts), test), 0.05)
}

func TestAdaptingWithoutGeotagsStaysHonest(t *testing.T) {
	posts, test, starter := realPosts(t, "stream-test"), realCorpus(t, "stream-test"), starterModel(t, engine.Options{Fit: true})
	for i := range posts {
		posts[i].Point = geo.Point{} // which is no geotag
	}
	got, was := reportOf(t, adaptedModel(t, starter, postsInput(t, posts)), test), reportOf(t, starter, test)
	if checkNoWorse(t, got, was, noise); got.CalibrationError > was.CalibrationError+0.01 {
		t.Error("want the calibration error no more than 0.01 worse")
	}
}
