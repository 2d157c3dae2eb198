package engine_test

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"geokde/engine"
	"geokde/engine/geo"
	"geokde/engine/internal/synthetic"
)

func trainOn(t *testing.T, posts []synthetic.Post, o engine.TrainOptions) (engine.Trained, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.geokde")
	trained, err := engine.Train(t.Context(), postsInput(t, posts), path, o)
	mustSucceed(t, err)
	return trained, path
}

func TestNoModelAnswersWithALoneAuthorsHome(t *testing.T) {
	const leastKm = 0.25
	at := func(n int, user func(i int) string, prefix string) (posts []synthetic.Post) {
		for i := range n {
			posts = append(posts, synthetic.Post{User: user(i), Point: north(loneHome, 0.01*float64(i%3)), Text: prefix + distinct(i) + " zorblatt"})
		}
		return posts
	}
	among := func(n int) func(int) string { return func(i int) string { return fmt.Sprint("loner", i%n) } }
	nobody := func(int) string { return "" }
	for name, posts := range map[string][]synthetic.Post{
		"one author":               at(100, among(1), ""),
		"three authors":            at(30, among(3), ""),
		"retweeters":               slices.Concat(at(1, among(1), ""), at(9, among(9), "RT @loner0: again ")),
		"a few posts of no author": at(10, nobody, ""),
		"many posts of no author":  at(120, nobody, ""),
		"and a passer-by":          append(at(20, nobody, ""), synthetic.Post{Point: north(loneHome, 1.5), Text: "usual"}),
	} {
		t.Run(name, func(t *testing.T) {
			crowds := slices.Concat(crowdAt(leeds, 8, "usual"), crowdAt(lyon, 8, "usual"))
			for _, c := range []struct {
				others []synthetic.Post
				grid   float64
			}{{nil, 0}, {crowds, 0}, {crowds, 0.005}, {crowds, 2}}[:shortOr(3, 4)] {
				_, path := trainOn(t, slices.Concat(posts, c.others), engine.TrainOptions{Grid: c.grid, NoGazetteer: true})
				e := estimateOf(t, openedModel(t, path, engine.Options{}), engine.Post{Text: "zorblatt " + distinct(0)})
				if km := geo.Km(e.Point, loneHome); km < leastKm {
					t.Errorf("grid %g, %d others: the answer is %.0f m from the author's home", c.grid, len(c.others), 1000*km)
				}
			}
		})
	}
}

func TestSwappedCoordinatesAreRefused(t *testing.T) {
	for name, towns := range map[string][]geo.Point{
		"America":   {{Lat: 40.7, Lon: -74}, {Lat: 41.9, Lon: -87.6}, {Lat: 25.8, Lon: -80.2}},
		"Britain":   {leeds, {Lat: 51.5, Lon: -0.1}},
		"Brazil":    {{Lat: -23.5, Lon: -46.6}, {Lat: -19.9, Lon: -43.9}},
		"Germany":   {{Lat: 52.5, Lon: 13.4}, {Lat: 48.1, Lon: 11.6}, {Lat: 50.9, Lon: 7}, {Lat: 53.6, Lon: 10}},
		"India":     {{Lat: 28.6, Lon: 77.2}, {Lat: 19.1, Lon: 72.9}, {Lat: 13, Lon: 77.6}},
		"the world": synthetic.Globe().Towns,
	} {
		posts := synthetic.World{Towns: towns, Spread: 0.1}.Posts(1, 60, 1)
		if trained, _ := trainOn(t, posts, smallPaper.options); name == "Brazil" && !slices.Equal(trained.Countries, []engine.CountryShare{{Country: "BR", Share: 1}}) {
			t.Errorf("the posts of Brazil lie in %v", trained.Countries)
		}
		for i, p := range posts {
			posts[i].Point = geo.Point{Lat: p.Lon, Lon: p.Lat}
		}
		for _, o := range []engine.TrainOptions{{}, smallPaper.options} {
			if _, err := engine.Train(t.Context(), postsInput(t, posts), filepath.Join(t.TempDir(), "model"), o); err == nil || !strings.Contains(err.Error(), "swapped") {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}

// No word here says anything of place, so an honest held-out error is large. Only a post's twin could place it.
func TestCopiesDoNotLeakIntoTheHeldOutFigure(t *testing.T) {
	posts := synthetic.Globe().Posts(1, shortOr(60, 200), 1)
	for i := range posts {
		posts[i].Text, posts[i].Location, posts[i].Lang = "usual", "", ""
		for k := range 3 + i%12 {
			posts[i].Text += " " + synthetic.LocalWord(100+i, k)
		}
	}
	honest, _ := trainOn(t, posts, engine.TrainOptions{NoGazetteer: true})
	for name, twin := range map[string]func(p *synthetic.Post){
		"another author": func(*synthetic.Post) {},
		"no author":      func(p *synthetic.Post) { p.User = "" },
		"a retweet":      func(p *synthetic.Post) { p.Text = "RT @someone: " + p.Text },
		"a cut retweet":  func(p *synthetic.Post) { p.Text = "RT @someone: " + p.Text[:len(p.Text)*3/4] + "…" },
		"a rounded geotag": func(p *synthetic.Post) {
			p.Lat, p.Lon = math.Round(100*p.Lat)/100, math.Round(100*p.Lon)/100
		},
	} {
		twins := slices.Clone(posts)
		for i := range twins {
			twins[i].User += "-again"
			twin(&twins[i])
		}
		doubled, _ := trainOn(t, slices.Concat(twins, posts), engine.TrainOptions{NoGazetteer: true})
		if got, want := doubled.HeldOut, honest.HeldOut; got.Within161 > want.Within161+0.1 {
			t.Errorf("%s: %.2f within 161 km, and %.2f without the twins", name, got.Within161, want.Within161)
		}
	}
}

func TestNeighboursWhoWriteTheSameFewWordsAllCount(t *testing.T) {
	posts := slices.Concat(crowdAt(leeds, 20, ""), crowdAt(lyon, 20, ""))
	for i := range posts {
		posts[i].Text = []string{"ey up", "salut toi"}[i/20]
	}
	if trained, _ := trainOn(t, posts, engine.TrainOptions{NoGazetteer: true}); trained.Info.Authors != 40 {
		t.Errorf("%d authors of 40 count", trained.Info.Authors)
	}
}

func TestTooLittleToMeasureGivesNoConfidence(t *testing.T) {
	for name, posts := range map[string][]synthetic.Post{
		"few authors": synthetic.Globe().Posts(1, 6, 30),
		"one point":   synthetic.World{Towns: []geo.Point{leeds}}.Posts(1, 60, 2),
	} {
		t.Run(name, func(t *testing.T) {
			trained, path := trainOn(t, posts, engine.TrainOptions{})
			m, post, in := openedModel(t, path, engine.Options{}), postOf(posts[0]), postsInput(t, posts)
			e := estimateOf(t, m, post)
			if trained.HeldOut != nil || trained.Info.Adaptive.Calibrated || !e.Placed || e.Rated || e.Levelled || e.Confidence != 0 || e.RadiusKm != 0 || e.Country == "" {
				t.Errorf("got %+v, and held out %+v", e, trained.HeldOut)
			}
			explanation, err := m.Explain(post, 3)
			if err != nil || explanation.Calibrated || explanation.Estimate.Point != e.Point || len(explanation.Levels) > 0 {
				t.Errorf("explained as %+v, %v", explanation, err)
			}
			if r := reportOf(t, m, in); r.Uncertainty != nil || r.Within161 == 0 {
				t.Errorf("measured as %+v", r)
			}
			_, err = m.PostFigure(post, engine.FigureOptions{})
			mustSucceed(t, err)
			_, err = m.LocateTo(t.Context(), in, io.Discard, engine.WriteOptions{})
			mustSucceed(t, err)
			_, err = m.With(engine.Options{MinConfidence: 0.5})
			checkBlames(t, err, "MinConfidence", name)
		})
	}
}
