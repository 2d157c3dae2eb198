package engine_test

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"geokde/engine"
	"geokde/engine/geo"
	"geokde/engine/internal/synthetic"
	"geokde/engine/internal/token"
	"geokde/format"
)

var identifying = regexp.MustCompile(`@|://|(\p{Nd}.*){5}`)

// checkAggregatesOnly reads a model's content, and returns its keys.
func checkAggregatesOnly(t *testing.T, m *format.Model) map[string]bool {
	t.Helper()
	if !m.Settings.Provenance.Shareable {
		t.Error("the model does not say that it is shareable")
	}
	keys := map[string]bool{}
	var o format.Observations
	mustSucceed(t, m.EachWord(func(key []byte, word format.Word) error {
		keys[string(key)] = true
		err := m.ReadObservations(&o, word.Row)
		// A town's name is no one's word, so it needs no authors.
		if identifying.Match(key) || o.Total() < 5 && o.Class&token.Listed == 0 && token.ClassOf(key).Field() != token.Name {
			t.Errorf("the model holds %q, seen %d times", key, o.Total())
		}
		return err
	}))
	return keys
}

func TestShareableModelsHoldOnlyAggregates(t *testing.T) {
	crowd, hamlet := geo.Point{Lat: 10.123, Lon: 20.123}, geo.Point{Lat: -40.321, Lon: -60.321}
	var posts []synthetic.Post
	for i := range 200 {
		// One author's two hundred posts, and four authors' fifty each, are still too few.
		posts = append(posts,
			synthetic.Post{User: "alone", Point: geo.Point{Lat: float64(i%9*8) + 0.77, Lon: 100.77}, Text: "usual secretofone", Location: "secretstreet"},
			synthetic.Post{User: fmt.Sprint("few", i%4), Point: hamlet, Text: "usual secretoffour 秘密", Location: "secretlane"})
	}
	for i := range 5 {
		posts = append(posts, synthetic.Post{User: fmt.Sprint("enough", i), Point: crowd, Location: "@secrethandle 90210-1234",
			Text: "usual fivesome 2020 @secrethandle https://example.org/secretpath example.org/secretpage 5550123456 ٥٥٥٠١٢٣٤"})
	}
	forBothMethods(t, func(t *testing.T, f *fixture) {
		o := f.options
		o.Shareable = true
		file := fileBytes(t, trainedPath(t, postsInput(t, posts), o))
		m, err := format.Parse(file)
		mustSucceed(t, err)
		if keys := checkAggregatesOnly(t, m); !keys["usual"] || !keys["fivesome"] || !keys["2020"] {
			t.Errorf("words of five authors are missing from %v", keys)
		}
		for _, secret := range []string{"secret", "秘密", "5550123456", "alone", "enough"} {
			if bytes.Contains(file, []byte(secret)) {
				t.Errorf("the file holds %q", secret)
			}
		}
		points := format.Sites{Lat: m.Cells.Lat, Lon: m.Cells.Lon}
		if f == smallPaper {
			sites, err := m.Sites()
			mustSucceed(t, err)
			points = format.Sites{Lat: append(sites.Lat, points.Lat...), Lon: append(sites.Lon, points.Lon...)}
		}
		grid, crowds := geo.Grid{Rows: m.Settings.GridRows}, 0
		for i, lat := range points.Lat {
			switch p := (geo.Point{Lat: float64(lat), Lon: float64(points.Lon[i])}); {
			case geo.Km(p, crowd) < 0.01:
				crowds++
			case p != geo.Point{} && geo.Km(p, grid.Midpoint(grid.Cell(p))) > 0.01:
				t.Errorf("%v is neither a cell's midpoint nor the centroid of five authors", p)
			}
		}
		if crowds != 1 {
			t.Errorf("the centroid of five authors appears %d times", crowds)
		}
	})
}

func TestAShareableCentroidIsNotItsBusiestAuthorsHome(t *testing.T) {
	home := geo.Point{Lat: 10.1, Lon: 20.1}
	var posts []synthetic.Post
	for i := range 1000 {
		if posts = append(posts, synthetic.Post{User: "busy", Point: home, Text: "word"}); i < 4 {
			posts = append(posts, synthetic.Post{User: fmt.Sprint(i), Point: geo.Point{Lat: 11.1, Lon: 20.1}, Text: "word"})
		}
	}
	for _, o := range []engine.TrainOptions{{}, {Paper: &engine.PaperParameters{Beta: 1, Threshold: 1}}} {
		o.Grid, o.Shareable = 2, true
		m := openedModel(t, trainedPath(t, postsInput(t, posts), o), engine.Options{})
		if e := estimateOf(t, m, engine.Post{Text: "word"}); math.Abs(e.Lat-10.9) > 0.001 {
			t.Errorf("paper %v: got %v, want the mean of the five authors", o.Paper != nil, e.Point)
		}
	}
}

func TestShareableTrainingSaysWhenNoWordIsLeft(t *testing.T) {
	forBothMethods(t, func(t *testing.T, f *fixture) {
		o := f.options
		o.Shareable = true
		if _, err := engine.Train(t.Context(), postsInput(t, unseenPosts(4, 20)), t.TempDir()+"/model", o); err == nil || !strings.Contains(err.Error(), "five authors") {
			t.Errorf("got %v", err)
		}
	})
}
