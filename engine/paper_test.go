package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"geokde/engine"
	"geokde/engine/geo"
	"geokde/engine/internal/synthetic"
	"geokde/engine/places"
)

// check fails unless the model answers with a cell that the equations score highest, rounding aside.
func (r *oracle) check(t *testing.T, m *engine.Model, o engine.Options, text string) {
	t.Helper()
	e := estimateOf(t, m, engine.Post{Text: text})
	score, known := r.scorer(text, o)
	if e.Words != known || e.Placed != (known > 0) || e.Rated {
		t.Fatalf("%.80q: %+v, want %d known words", text, e, known)
	}
	best, answered := math.Inf(-1), math.Inf(-1)
	for c, mass := range r.documents {
		p := r.point(c, o)
		if o.Within != nil && !o.Within.Contains(p) {
			continue
		}
		if math.Abs(p.Lat-e.Lat)+math.Abs(p.Lon-e.Lon) < 1e-4 {
			answered = max(answered, score(c))
		}
		if mass > max(r.Alpha/1e4, 1e-15) { // fainter cells may or may not be candidates
			best = max(best, score(c))
		}
	}
	const roundingPerWord = 0.0006
	if slack := roundingPerWord * float64(strings.Count(text, " ")+2); !(answered >= best-slack) {
		t.Fatalf("%.80q with %+v: %v scores %g, and the best cell %g", text, o, e.Point, answered, best)
	}
}

func pickFrom[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

// edgesOfTheGrid has towns on the poles and on both sides of the date line.
func edgesOfTheGrid() synthetic.World {
	return synthetic.World{Spread: 0.4, Towns: []geo.Point{
		{Lat: -17, Lon: 179.9}, {Lat: -16, Lon: -179.7}, {Lat: 90, Lon: 30}, {Lat: -90, Lon: -180}, {Lat: 65, Lon: 180}, {},
	}}
}

func TestPaperModelsFollowTheEquations(t *testing.T) {
	grids := []float64{10, 1, 5, 2, 0.5, 0.1, 0.25}
	for seed := range shortOr(4, 42) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		grid, world := grids[seed%len(grids)], synthetic.Globe()
		if seed%2 == 1 {
			world = edgesOfTheGrid()
		}
		world.Spread *= pickFrom(random, 1, 4*grid)
		training := engine.TrainOptions{
			Grid: grid, Kernels: pickFrom(random, engine.Precomputed, engine.OnDemand),
			Stopwords: pickFrom(random, nil, []string{synthetic.CommonWord(0), synthetic.LocalWord(0, 0), "absent"}),
			Paper: &engine.PaperParameters{
				Sigma: grid * pickFrom(random, 0, 0.4, 1, 2), Alpha: pickFrom(random, 0, 0.01, 1, 20),
				Beta: pickFrom(random, 1e-7, 0.001, 0.01, 2), Threshold: pickFrom(random, 1, 2, 4),
			},
		}
		t.Run(fmt.Sprintf("%d grid %g %+v", seed, grid, *training.Paper), func(t *testing.T) {
			posts := world.Posts(uint64(seed), 60, 2)
			posts[0].Point, posts[1].Point = geo.Point{Lat: 90, Lon: 180}, geo.Point{Lat: -90, Lon: -180}
			path, r := trainedPath(t, postsInput(t, posts), training), newOracle(posts, training)
			for _, classifier := range []engine.Classifier{engine.NaiveBayes, engine.KullbackLeibler} {
				o := engine.Options{
					Classifier: classifier, Point: pickFrom(random, engine.Centroid, engine.Midpoint),
					Beta: pickFrom(random, 0, 0, 0.3), ScoreUnknown: random.IntN(3) == 0,
					Within: pickFrom(random, nil, nil, regionOf(t, "100.01,-60.01,-70.01,70.01")),
				}
				m := openedModel(t, path, o)
				for _, post := range append(world.Posts(1000, shortOr(8, 25), 1), posts[0], posts[1], synthetic.Post{}, synthetic.Post{Text: "never seen"}) {
					r.check(t, m, o, post.Text)
				}
			}
		})
	}
}

func regionOf(t *testing.T, region string) *places.Region {
	t.Helper()
	within, err := places.ParseRegion(region)
	mustSucceed(t, err)
	return within
}

func TestPaperModelsScoreLongDocuments(t *testing.T) {
	posts := smallPaper.posts()
	r := newOracle(posts, smallPaper.options)
	for _, classifier := range []engine.Classifier{engine.NaiveBayes, engine.KullbackLeibler} {
		o := engine.Options{Classifier: classifier}
		m := openedModel(t, smallPaper.path(t), o)
		for _, words := range []int{300, 4999, 5001, 40_000, shortOr(70_000, 1_000_000)} {
			for _, phrase := range []string{posts[3].Text, synthetic.LocalWord(1, 0), synthetic.CommonWord(0)} {
				r.check(t, m, o, strings.Repeat(phrase+" ", words/len(strings.Fields(phrase))))
			}
		}
	}
}

func TestPaperKernelsWrapAtTheDateLine(t *testing.T) {
	posts := []synthetic.Post{{Point: geo.Point{Lat: 0.5, Lon: -179.9}, Text: "island"}, {Point: geo.Point{Lat: 0.5, Lon: 100}, Text: "mainland"}}
	path := trainedPath(t, postsInput(t, posts), engine.TrainOptions{Paper: new(engine.DefaultPaperParameters())})
	m := openedModel(t, path, engine.Options{Within: regionOf(t, "0,-90,179.9,90")})
	if e, want := estimateOf(t, m, engine.Post{Text: "island"}), (geo.Point{Lat: 0.5, Lon: 179.5}); e.Point != want {
		t.Errorf("got %v, want %v, the nearest cell across the line", e.Point, want)
	}
}

func TestEqualScoresGoToTheLowestCell(t *testing.T) {
	var posts []synthetic.Post
	for i := range 300 {
		posts = append(posts, synthetic.Post{Point: geo.Point{Lat: 70.5 - float64(i/3), Lon: 100.5 - float64(i%3*90)}, Text: "same"})
	}
	path := trainedPath(t, postsInput(t, posts), engine.TrainOptions{Paper: &engine.PaperParameters{Alpha: 1, Beta: 0.01, Threshold: 1}})
	m := openedModel(t, path, engine.Options{})
	for _, text := range []string{"", "same", strings.Repeat("same ", 6000)} {
		if e, want := estimateOf(t, m, engine.Post{Text: text}), posts[len(posts)-1].Point; e.Point != want {
			t.Errorf("%.10q: got %v, want %v", text, e.Point, want)
		}
	}
}

func TestEvaluateScoresUnknownDocumentsAtThePriorsBestCell(t *testing.T) {
	busy, quiet := geo.Point{Lat: 0, Lon: 10}, geo.Point{Lat: 0, Lon: 20}
	training := []synthetic.Post{{Point: busy, Text: "busy"}, {Point: busy, Text: "busy"}, {Point: quiet, Text: "quiet"}}
	path := trainedPath(t, postsInput(t, training), engine.TrainOptions{Paper: &engine.PaperParameters{Alpha: 1, Beta: 0.01, Threshold: 1}})
	report := reportOf(t, openedModel(t, path, engine.Options{}), postsInput(t, []synthetic.Post{
		{Point: quiet, Text: "quiet"}, {Point: busy, Text: "busy"}, {Point: quiet, Text: "unknown"},
	}))
	const apartKm = 10 * math.Pi / 180 * geo.EarthRadiusKm
	if report.Documents != 3 || report.Unplaced != 1 || report.MedianKm != 0 || report.Uncertainty != nil ||
		math.Abs(report.MeanKm-apartKm/3) > 0.01 || math.Abs(report.Baseline.MeanKm-2*apartKm/3) > 0.01 {
		t.Errorf("got %+v", report)
	}
}
