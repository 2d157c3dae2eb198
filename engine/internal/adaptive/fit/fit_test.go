package fit

import (
	"math"
	"math/rand/v2"
	"testing"

	"geokde/engine/internal/adaptive"
	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/method"
	"geokde/engine/internal/query"
	"geokde/engine/internal/synthetic"
	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/engine/places/profile"
	"geokde/engine/post"
	"geokde/format"
)

type counts = map[uint32]uint32

func initialParameters() density.Parameters {
	return density.Parameters{
		PriorCount: 0.2, Tile: density.InitialWeights([]float64{0, 150, 300, 600, density.ByBorder}), Cell: density.InitialWeights([]float64{0, 60, density.ByBorder}),
	}
}

type heldPost struct {
	text, location, lang string
	slot                 int
}

// foldOf has a word of every field, and posts held out.
func foldOf(t *testing.T, posts ...heldPost) Fold {
	t.Helper()
	model := synthetic.Handmade(t, format.Recipe{Stems: true, Profile: true, Gazetteer: profile.Version},
		synthetic.Word{Key: "the", Counts: counts{synthetic.London: 90, synthetic.Leeds: 20, synthetic.Glasgow: 9, synthetic.Paris: 3, synthetic.Dallas: 40}},
		synthetic.Word{Key: "aye", Counts: counts{synthetic.Leeds: 4, synthetic.Edinburgh: 7, synthetic.Glasgow: 12}},
		synthetic.Word{Key: "#oui", Class: uint8(token.Hashtag), Counts: counts{synthetic.Paris: 9, synthetic.Lyon: 6}},
		synthetic.Word{Key: "leeds", Marks: format.IsName},
		synthetic.Word{Key: "\x08leeds", Class: uint8(token.TownName), Note: uint32(toponym.NewNote(0.7, false)), Counts: counts{synthetic.Leeds: 200}},
		synthetic.Word{Key: "\x02home", Class: uint8(token.LocationWord), Counts: counts{synthetic.Manchester: 2, synthetic.Houston: 1}},
		synthetic.Word{Key: "\x05en", Class: uint8(token.LanguageCode), Counts: counts{synthetic.London: 200, synthetic.Glasgow: 20, synthetic.Houston: 70}},
	)
	gazetteer, _ := toponym.Open(model)
	builder, _ := query.NewBuilder(model, gazetteer, false)
	fold := Fold{Model: model, Authors: len(posts)}
	for _, p := range posts {
		queries, err := builder.Build([]post.Document{{Text: []byte(p.text), Location: []byte(p.location), Lang: []byte(p.lang)}})
		if err != nil {
			t.Fatal(err)
		}
		var author query.Author
		author.Add(&queries[0])
		q, _ := author.Query(model, nil)
		fold.Cases = append(fold.Cases, Case{Query: q, Slot: p.slot, Truth: method.Centroid(&model.Cells, p.slot), Natural: &post.Document{}})
	}
	return fold
}

var mixedPosts = []heldPost{
	{"the aye leeds leeds", "aye home", "en", synthetic.Leeds},
	{"the #oui", "Lyon, France", "", synthetic.Paris},
	{"aye the", "Scotland", "en", synthetic.Edinburgh},
	{"the leeds", "", "", synthetic.Houston},
}

// examplesOf lists a fold's examples on the tiles, and on the cells.
func examplesOf(t *testing.T, p *density.Parameters, fold Fold) map[*density.Weights][]example {
	t.Helper()
	v := vocabulary{Levels: density.NewLevels(fold.Model, p), model: fold.Model, byRow: map[uint32]*word{}, byHome: map[*toponym.Home]*word{}}
	all := map[*density.Weights][]example{}
	for i := range fold.Cases {
		tile, cell, err := v.examples(&fold.Cases[i])
		if err != nil {
			t.Fatal(err)
		}
		all[&p.Tile], all[&p.Cell] = append(all[&p.Tile], tile), append(all[&p.Cell], cell)
	}
	return all
}

func lossOf(w *density.Weights, examples []example) (loss float64, g *gradient) {
	g = newGradient(w)
	for i := range examples {
		loss += g.add(&examples[i])
	}
	return loss, g
}

func TestTheGradientMatchesFiniteDifferences(t *testing.T) {
	const step, tolerance = 0.01, 0.005 // the scores are float32, and their logarithm a polynomial: a smaller step would show that
	p, random := initialParameters(), rand.New(rand.NewPCG(1, 1))
	for _, value := range append(p.Tile.Coefficients(), p.Cell.Coefficients()...) {
		*value += 0.3 * (random.Float64() - 0.5)
	}
	for w, examples := range examplesOf(t, &p, foldOf(t, mixedPosts...)) {
		_, g := lossOf(w, examples)
		slopes, steep := g.Coefficients(), 0
		for i, value := range w.Coefficients() {
			at := *value
			*value = at + step
			above, _ := lossOf(w, examples)
			*value = at - step
			below, _ := lossOf(w, examples)
			*value = at
			if want := (above - below) / (2 * step); math.Abs(*slopes[i]-want) > tolerance*(0.1+math.Abs(want)) {
				t.Errorf("tiles %v, coefficient %d: the slope is %g, and the difference %g", w == &p.Tile, i, *slopes[i], want)
			} else if math.Abs(want) > 0.01 {
				steep++
			}
		}
		if steep < 50 {
			t.Errorf("tiles %v: the examples move only %d coefficients", w == &p.Tile, steep)
		}
	}
}

func TestFillingBytesChangesNoScore(t *testing.T) {
	p := initialParameters()
	p.Tile.Length[2], p.Cell.Length[2] = -0.5, 0.5
	for w, examples := range examplesOf(t, &p, foldOf(t, mixedPosts...)) {
		before, _ := lossOf(w, examples)
		scale := w.Word[len(w.BandwidthsKm)]
		fillBytes(w, examples)
		if after, _ := lossOf(w, examples); math.Abs(after-before) > 1e-3 || scale == w.Word[len(w.BandwidthsKm)] {
			t.Errorf("tiles %v: the loss went from %g to %g, or nothing was scaled", w == &p.Tile, before, after)
		}
	}
}

func TestFittingTrustsAFieldAsFarAsItIsRight(t *testing.T) {
	var posts []heldPost
	for range 30 { // the texts tell the truth, and the profiles lie
		posts = append(posts, heldPost{"aye", "Houston, TX", "", synthetic.Glasgow}, heldPost{"#oui", "Scotland", "", synthetic.Lyon})
	}
	p, fold := initialParameters(), foldOf(t, posts...)
	before, _ := lossOf(&p.Tile, examplesOf(t, &p, fold)[&p.Tile])
	if err := Weights(t.Context(), &p, []Fold{fold}, 2); err != nil {
		t.Fatal(err)
	}
	if after, _ := lossOf(&p.Tile, examplesOf(t, &p, fold)[&p.Tile]); after > before/4 {
		t.Errorf("the loss went from %g to %g", before, after)
	}
}

func TestCalibrationGivesTheShareThatWasRight(t *testing.T) {
	var posts []heldPost
	for i := range 1000 { // one text's authors are in its town 70% of the time, and the other's 95%
		posts = append(posts,
			heldPost{"aye", "Glasgow, Scotland", "", []int{synthetic.Glasgow, synthetic.Houston}[min(1, i%10/7)]},
			heldPost{"#oui", "", "", []int{synthetic.Paris, synthetic.Lyon}[i%20/19]})
	}
	p := &adaptive.Parameters{NearKm: 161, Exponent: 0.5, Parameters: initialParameters()}
	outcomes, err := Calibrate(t.Context(), p, []Fold{foldOf(t, posts...)}, 2)
	if err != nil {
		t.Fatal(err)
	}
	glasgow, paris := outcomes[0].Estimate, outcomes[1].Estimate
	for name, c := range map[string][2]float64{
		"near Glasgow": {glasgow.Confidence, 0.7}, "in Britain": {glasgow.CountryConfidence, 0.7},
		"near Paris": {paris.Confidence, 0.95}, "in its region": {paris.RegionConfidence, 0.95}, "in France": {paris.CountryConfidence, 1},
	} {
		if math.Abs(c[0]-c[1]) > 0.02 {
			t.Errorf("%s: got %.3f, want %g", name, c[0], c[1])
		}
	}
	if glasgow.RadiusKm < 7000 || paris.RadiusKm > 25 {
		t.Errorf("the radii are %g and %g km", glasgow.RadiusKm, paris.RadiusKm)
	}
}
