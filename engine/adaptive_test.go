package engine_test

import (
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"geokde/engine"
	"geokde/engine/geo"
	"geokde/engine/internal/synthetic"
)

func checkSane(t *testing.T, e engine.Estimate, rated bool) {
	t.Helper()
	if !e.Placed || e.Rated != rated || e.Levelled != rated || !e.Valid() || rated && !(e.Confidence > 0 && e.Confidence <= 1 && e.RadiusKm > 0 && e.RadiusKm <= math.Pi*geo.EarthRadiusKm) {
		t.Fatalf("got %+v", e)
	}
}

func TestAdaptiveTrainsOnAnyShapeOfCorpus(t *testing.T) {
	tokyo := synthetic.Globe().Towns[1]
	districts := synthetic.World{Spread: 0.01, Towns: []geo.Point{tokyo, {Lat: 35.8, Lon: 139.7}, {Lat: 35.7, Lon: 139.9}, {Lat: 35.6, Lon: 139.55}}}
	oneAuthor := synthetic.Globe().Posts(1, 80, 2)
	for i := range oneAuthor {
		oneAuthor[i].User = "diarist"
	}
	for _, c := range []struct {
		name     string
		posts    []synthetic.Post
		withinKm float64 // of the first town, for its own words
		rated    bool
	}{
		{"one document", []synthetic.Post{{Point: tokyo, Text: synthetic.LocalWord(0, 0)}}, 3, false},
		{"five documents", append(synthetic.Globe().Posts(1, 4, 1), synthetic.Post{Point: tokyo, Text: synthetic.LocalWord(0, 0)}), math.Inf(1), false},
		{"one point", synthetic.World{Towns: []geo.Point{tokyo}}.Posts(1, 25, 1), 3, false},
		{"500 documents", synthetic.Globe().Posts(1, 250, 2), 100, true},
		{"one author", oneAuthor, 100, false},
		{"one city", districts.Posts(1, 100, 2), 3, true},
		{"the date line and the poles", edgesOfTheGrid().Posts(1, 100, 2), 200, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			if len(c.posts) > 100 {
				skipIfShort(t)
			}
			var o engine.Options
			if c.rated {
				o.Top = 2
			}
			m := openedModel(t, trainedPath(t, postsInput(t, c.posts), engine.TrainOptions{}), o)
			mustSucceed(t, m.Verify(t.Context()))
			for _, e := range estimatesOf(t, m, postsInput(t, c.posts)) {
				checkSane(t, e, c.rated)
			}
			home := c.posts[max(0, slices.IndexFunc(c.posts, func(p synthetic.Post) bool { return p.Zone == "zonea" }))]
			if e := estimateOf(t, m, engine.Post{Text: localWords(0)}); geo.Km(e.Point, home.Point) > c.withinKm {
				t.Errorf("the first town's words point to %v, and one of its authors lives at %v", e.Point, home.Point)
			}
		})
	}
}

// localWords is a text that only one town would write.
func localWords(town int) string {
	return synthetic.LocalWord(town, 0) + " " + synthetic.LocalWord(town, 1) + " " + synthetic.LocalWord(town, 2)
}

func TestAdaptiveIsCalibratedOnUnseenAuthors(t *testing.T) {
	skipIfShort(t)
	means := map[string]float64{}
	for _, c := range []struct {
		name             string
		textOnly, byUser bool
	}{{"text", true, false}, {"profile", false, false}, {"authors' text", true, true}, {"authors", false, true}} {
		in := postsInput(t, unseenPosts(4000, 3))
		in.ByUser = c.byUser
		r := reportOf(t, openedModel(t, largeAdaptive.path(t), engine.Options{TextOnly: c.textOnly}), in)
		if means[c.name] = r.MeanKm; r.CalibrationError > 0.04 || math.Abs(r.RadiusCoverage-0.9) > 0.035 {
			t.Errorf("%s: calibration error %.3f, radius coverage %.3f", c.name, r.CalibrationError, r.RadiusCoverage)
		}
		if r.MeanKm > 0.7*r.Baseline.MeanKm || r.Kept[0].MeanKm > r.MeanKm/2 {
			t.Errorf("%s: %.0f km, the surest tenth %.0f, the baseline %.0f", c.name, r.MeanKm, r.Kept[0].MeanKm, r.Baseline.MeanKm)
		}
	}
	if !(means["authors"] < means["profile"] && means["profile"] < means["text"] && means["authors' text"] < means["text"]) {
		t.Errorf("more evidence should give less error: %v", means)
	}
}

func TestAFewAuthorsMakeNoModelOverconfident(t *testing.T) {
	skipIfShort(t)
	const models = 12
	in := postsInput(t, unseenPosts(1500, 1))
	for _, c := range []struct {
		authors, postsEach int
		leastCoverage      float64 // twelve authors leave half of the towns unseen
	}{{25, 1, 0.85}, {12, 20, 0.75}} {
		excess, coverage := 0.0, 0.0
		for seed := range uint64(models) {
			path := trainedPath(t, postsInput(t, synthetic.Globe().Posts(100+seed, c.authors, c.postsEach)), engine.TrainOptions{})
			r := reportOf(t, openedModel(t, path, engine.Options{}), in)
			excess, coverage = excess+(r.Tenths[0].Confidence-r.Tenths[0].Near)/models, coverage+r.RadiusCoverage/models
		}
		if excess > 0.1 || coverage < c.leastCoverage {
			t.Errorf("%+v: the surest tenth claims %.3f too much, and the radius covers %.3f", c, excess, coverage)
		}
	}
}

func TestTopPlacesAreDistinctAndShareOneProbability(t *testing.T) {
	in := postsInput(t, unseenPosts(300, 1))
	plain, most := estimatesOf(t, openedModel(t, smallAdaptive.path(t), engine.Options{NameAbove: new(0.0)}), in), 0
	for i, e := range estimatesOf(t, openedModel(t, smallAdaptive.path(t), engine.Options{Top: 4, NameAbove: new(0.0)}), in) {
		top, sum := e.Top, 0.0
		for k, c := range top {
			if sum += c.Probability; c.Probability < 0 || k > 0 && c.Probability > top[k-1].Probability ||
				slices.ContainsFunc(top[:k], func(other geo.Candidate) bool { return geo.Km(c.Point, other.Point) < 160 }) {
				t.Fatalf("out of order, or not distinct: %+v", top)
			}
		}
		if most = max(most, len(top)); sum > 1+1e-9 || e.Placed != slices.Contains(top, geo.Candidate{Spot: e.Spot, Probability: e.Confidence}) {
			t.Fatalf("they sum to %g, or lack the estimate: %+v", sum, e)
		}
		if e.Top = nil; !reflect.DeepEqual(e, plain[i]) {
			t.Fatalf("listing places changed %+v to %+v", plain[i], e)
		}
	}
	if most != 4 {
		t.Errorf("the longest list has %d places", most)
	}
}

func TestMinConfidenceBlanksEstimatesAndKeepsTheirRows(t *testing.T) {
	in := postsInput(t, unseenPosts(100, 1))
	want := estimatesOf(t, openedModel(t, smallAdaptive.path(t), engine.Options{}), in)
	var confidences []float64
	for _, e := range want {
		confidences = append(confidences, e.Confidence)
	}
	least := slices.Sorted(slices.Values(confidences))[len(want)/2]
	for i := range want {
		want[i].Placed = want[i].Confidence >= least
	}
	if d := firstDifference(estimatesOf(t, openedModel(t, smallAdaptive.path(t), engine.Options{MinConfidence: least}), in), want); d != "" {
		t.Error(d)
	}
}

func TestWithinConfinesEveryAnswer(t *testing.T) {
	forBothMethods(t, func(t *testing.T, f *fixture) {
		for _, region := range []string{"US,jp", "-130,10,-60,60", "100,-60,-100,60"} {
			o := engine.Options{Within: regionOf(t, region)}
			if f == smallAdaptive {
				o.Top = 3
			}
			answers := map[geo.Point]bool{}
			for _, e := range estimatesOf(t, openedModel(t, f.path(t), o), postsInput(t, append(unseenPosts(100, 1), synthetic.Post{Text: "unknown"}))) {
				for _, c := range append(e.Top, geo.Candidate{Spot: e.Spot}) {
					if answers[c.Point] = true; !o.Within.Contains(c.Point) {
						t.Fatalf("%+v is outside %s", c, region)
					}
				}
			}
			if len(answers) < 2 {
				t.Errorf("%s: every text has the same answer", region)
			}
		}
		_, err := engine.Open(f.path(t), engine.Options{Within: regionOf(t, "-10,-89,10,-80")})
		checkBlames(t, err, "Within", "a region without cells")
	})
}

func TestOnlyWordsOrALanguagePlaceADocument(t *testing.T) {
	m := openedModel(t, smallAdaptive.path(t), engine.Options{})
	known := synthetic.CommonWord(0)
	for _, c := range []struct {
		post  engine.Post
		words int
	}{
		{engine.Post{}, 0},
		{engine.Post{Text: "unheard of", Location: "nowhere", Lang: "und"}, 0},
		{engine.Post{Text: "unheard of", Location: "nowhere", Lang: "en"}, 0},
		{engine.Post{Text: known + " " + strings.ToUpper(known), Lang: "en"}, 1},
		{engine.Post{Location: synthetic.Name(0)}, 1},
		{engine.Post{Text: known, Location: synthetic.Name(0) + ", nowhere"}, 2},
	} {
		if e := estimateOf(t, m, c.post); e.Words != c.words || e.Placed != (c.words > 0 || c.post.Lang == "en") || e.Rated != e.Placed {
			t.Errorf("%+v: got %+v, want %d words", c.post, e, c.words)
		}
	}
}

func TestTextOnlyIgnoresTheProfile(t *testing.T) {
	posts := unseenPosts(50, 1)
	in := postsInput(t, posts)
	for i := range posts {
		posts[i].Location, posts[i].Lang = "", ""
	}
	m := openedModel(t, smallAdaptive.path(t), engine.Options{})
	want := estimatesOf(t, m, postsInput(t, posts))
	if d := firstDifference(estimatesOf(t, openedModel(t, smallAdaptive.path(t), engine.Options{TextOnly: true}), in), want); d != "" {
		t.Error(d)
	}
	if firstDifference(estimatesOf(t, m, in), want) == "" {
		t.Error("the profile changes no answer")
	}
	trained, err := engine.Train(t.Context(), postsInput(t, unseenPosts(5, 1)), filepath.Join(t.TempDir(), "model"), engine.TrainOptions{TextOnly: true})
	if err != nil || trained.Info.Profile {
		t.Errorf("training on text only: %+v, %v", trained.Info, err)
	}
}

func TestAFurtherFieldCanBeAFeature(t *testing.T) {
	skipIfShort(t)
	in, unseen := postsInput(t, synthetic.Globe().Posts(1, 150, 1)), unseenPosts(300, 1)
	in.Features = []string{"zone"}
	path := trainedPath(t, in, engine.TrainOptions{})
	m := openedModel(t, path, engine.Options{})
	with, without := reportOf(t, m, postsInput(t, unseen)), reportOf(t, openedModel(t, path, engine.Options{TextOnly: true}), postsInput(t, unseen))
	if with.Within161 < 0.85 || without.Within161 > 0.7 {
		t.Errorf("within 161 km: %.2f with the zone, which tells the town, and %.2f without", with.Within161, without.Within161)
	}
	post := postOf(unseen[0])
	post.Features = map[string]string{"zone": unseen[0].Zone}
	if got, want := estimateOf(t, m, post), estimatesOf(t, m, postsInput(t, unseen[:1]))[0]; !reflect.DeepEqual(got, want) {
		t.Errorf("one post gives %+v, and a file of it %+v", got, want)
	}
}

func TestAdaptiveScoresADocumentOfAMillionWords(t *testing.T) {
	m, text := openedModel(t, smallAdaptive.path(t), engine.Options{}), strings.Join(strings.Fields(smallAdaptive.posts()[0].Text + " " + smallAdaptive.posts()[1].Text)[:3], " ")+" "
	got, want := estimateOf(t, m, engine.Post{Text: strings.Repeat(text, shortOr(40_000, 340_000))}), estimateOf(t, m, engine.Post{Text: text})
	if checkSane(t, got, true); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v, since a word counts once", got, want)
	}
}
