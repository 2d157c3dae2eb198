package engine_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"geokde/engine"
	"geokde/engine/geo"
	"geokde/engine/internal/synthetic"
	"geokde/engine/internal/token"
	"geokde/engine/places"
	"geokde/format"
)

var (
	identifying = regexp.MustCompile(`@|://|(\p{Nd}.*){5}`)

	leeds, lyon = geo.Point{Lat: 53.8, Lon: -1.55}, geo.Point{Lat: 45.76, Lon: 4.84}
	// loneHome is a farm in Queensland, far from the other posts of these tests.
	loneHome = geo.Point{Lat: -24.3217, Lon: 145.1432}
)

// distinct is a word that differs for each number, so that texts are no copies of each other.
func distinct(n int) string { return synthetic.CommonWord(1000 + n) }

// north moves a point by some kilometres.
func north(p geo.Point, km float64) geo.Point { return geo.Point{Lat: p.Lat + km/111.2, Lon: p.Lon} }

// crowdAt is one post each by some authors, who live 200 m apart.
func crowdAt(p geo.Point, authors int, text string) (posts []synthetic.Post) {
	for i := range authors {
		posts = append(posts, synthetic.Post{User: fmt.Sprint("member", p.Lat, "-", i), Point: north(p, 0.2*float64(i)), Text: distinct(int(100*p.Lat)+10_000+i) + " " + text})
	}
	return posts
}

func withoutAuthors(posts []synthetic.Post) []synthetic.Post {
	for i := range posts {
		posts[i].User = ""
	}
	return posts
}

// checkAggregatesOnly holds a stored model to the rules, and returns its keys and the points where posts' words count.
func checkAggregatesOnly(t *testing.T, m *format.Model) (keys map[string]bool, spoken []geo.Point) {
	t.Helper()
	if !m.Settings.Provenance.Shareable {
		t.Error("the model does not say that it is shareable")
	}
	isPaper, grid := m.Settings.Method == "paper", geo.Grid{Rows: m.Settings.GridRows}
	pointOf := func(lat, lon float32) geo.Point { return geo.Point{Lat: float64(lat), Lon: float64(lon)} }
	checkPoint := func(p geo.Point) {
		if isPaper && geo.Km(p, grid.Midpoint(grid.Cell(p))) > 0.01 || !isPaper && geo.Km(p, places.Nearest(p).Point()) > 0.01 {
			t.Errorf("%v is made from posts: it is no midpoint of a square, or no town", p)
		}
	}
	for slot, number := range m.Cells.Number {
		if number != format.NoCell {
			checkPoint(pointOf(m.Cells.Lat[slot], m.Cells.Lon[slot]))
			// Where towns have no cells of their own, each cell's documents are its authors.
			if !isPaper && !m.Settings.Provenance.Towns && m.Cells.Documents[slot] < 5 {
				t.Errorf("a cell has %g authors", m.Cells.Documents[slot])
			}
		}
	}
	sites := format.Sites{Lat: m.Cells.Lat, Lon: m.Cells.Lon}
	if isPaper {
		var err error
		sites, err = m.Sites()
		mustSucceed(t, err)
	}
	keys, used := map[string]bool{}, map[uint32]bool{}
	var o format.Observations
	mustSucceed(t, m.EachWord(func(key []byte, word format.Word) error {
		err := m.ReadObservations(&o, word.Row)
		// A town's name and a list's word are no one's words, so they need no authors.
		if o.Class&token.Listed != 0 || !isPaper && token.ClassOf(key).Field() == token.Name {
			return err
		}
		if keys[string(key)] = true; identifying.Match(key) || o.Total() < 5 && !m.Settings.Provenance.Towns {
			t.Errorf("the model holds %q, seen %d times", key, o.Total())
		}
		for _, site := range o.Sites {
			used[site] = true
		}
		return err
	}))
	for site := range used {
		spoken = append(spoken, pointOf(sites.Lat[site], sites.Lon[site]))
		checkPoint(spoken[len(spoken)-1])
	}
	return keys, spoken
}

func trainShareable(t *testing.T, o engine.TrainOptions, posts []synthetic.Post) (*format.Model, []byte) {
	t.Helper()
	o.Shareable = true
	file := fileBytes(t, trainedPath(t, postsInput(t, posts), o))
	m, err := format.Parse(file)
	mustSucceed(t, err)
	return m, file
}

// Each case adds posts at loneHome to two crowds. Neither their word "zorblatt" nor their place may be in the model.
func TestAShareableModelKeepsNothingOfAFewPeople(t *testing.T) {
	const secret = "zorblatt usual is what they told me at the clinic today"
	repeat := func(n int, post func(i int) synthetic.Post) (posts []synthetic.Post) {
		for i := range n {
			posts = append(posts, post(i))
		}
		return posts
	}
	original := synthetic.Post{User: "loner", Point: loneHome, Text: secret}
	elsewhere := func(i int) geo.Point { return north(loneHome, 15*float64(i+1)) }
	for name, posts := range map[string][]synthetic.Post{
		"one author's many posts": repeat(200, func(i int) synthetic.Post {
			return synthetic.Post{User: "loner", Point: elsewhere(i % 9), Text: distinct(i) + " " + secret, Location: "zorblatt lane"}
		}),
		"four authors": repeat(200, func(i int) synthetic.Post {
			return synthetic.Post{User: fmt.Sprint(i % 4), Point: loneHome, Text: distinct(i) + " " + secret, Location: "zorblatt lane"}
		}),
		"retweets with the original's geotag": append(repeat(9, func(i int) synthetic.Post {
			return synthetic.Post{User: fmt.Sprint(i), Point: loneHome, Text: "RT @loner: " + secret}
		}), original),
		"retweets from elsewhere, cut short": append(repeat(9, func(i int) synthetic.Post {
			return synthetic.Post{User: fmt.Sprint(i), Point: elsewhere(i), Text: "RT @loner: " + secret[:20+3*i]}
		}), original),
		"retweets with a comment": append(repeat(9, func(i int) synthetic.Post {
			return synthetic.Post{User: fmt.Sprint(i), Point: elsewhere(i), Text: distinct(i) + " RT @loner: " + secret}
		}), original),
		"copies": append(repeat(9, func(i int) synthetic.Post {
			return synthetic.Post{User: fmt.Sprint(i), Point: north(loneHome, float64(i*i)), Text: fmt.Sprintf("@friend%d %s %d", i, strings.ToUpper(secret), i)}
		}), original),
		"no author, at one spot": repeat(49, func(i int) synthetic.Post { return synthetic.Post{Point: loneHome, Text: distinct(i) + " " + secret} }),
		"no author, at four spots": repeat(40, func(i int) synthetic.Post {
			return synthetic.Post{Point: elsewhere(i % 4), Text: distinct(i) + " " + secret}
		}),
		"no author, one text": repeat(200, func(i int) synthetic.Post { return synthetic.Post{Point: elsewhere(i % 9), Text: secret} }),
		"no author, one text and many profiles": repeat(200, func(i int) synthetic.Post {
			return synthetic.Post{Point: elsewhere(i % 9), Text: secret, Location: distinct(i)}
		}),
	} {
		t.Run(name, func(t *testing.T) {
			posts := slices.Concat(crowdAt(leeds, 6, "usual"), posts, crowdAt(lyon, 6, "usual"))
			for _, o := range []engine.TrainOptions{{}, smallPaper.options, {Grid: 0.005}}[:shortOr(2, 3)] {
				m, file := trainShareable(t, o, posts)
				keys, spoken := checkAggregatesOnly(t, m)
				if !keys["usual"] || bytes.Contains(file, []byte("zorbl")) || bytes.Contains(file, []byte("loner")) {
					t.Errorf("%+v: the model holds %v", o, keys)
				}
				if i := slices.IndexFunc(spoken, func(p geo.Point) bool { return geo.Km(p, loneHome) < 2000 }); i >= 0 {
					t.Errorf("%+v: words count at %v", o, spoken[i])
				}
			}
		})
	}
}

func TestAShareableModelKeepsTheWordsOfFiveButNoHandleLinkOrNumber(t *testing.T) {
	posts := crowdAt(leeds, 5, "fivesome 2020 @secrethandle https://example.org/secretpath example.org/secretpage 5550123456 ٥٥٥٠١٢٣٤")
	for i := range posts {
		posts[i].Location = "@secrethandle 90210-1234"
	}
	forBothMethods(t, func(t *testing.T, f *fixture) {
		m, file := trainShareable(t, f.options, posts)
		if keys, spoken := checkAggregatesOnly(t, m); !keys["fivesome"] || !keys["2020"] || len(spoken) != 1 {
			t.Errorf("got the words %v at %v", keys, spoken)
		}
		for _, secret := range []string{"secre", "5550123456", "90210", "member"} {
			if bytes.Contains(file, []byte(secret)) {
				t.Errorf("the file holds %q", secret)
			}
		}
	})
}

func TestWithoutAuthorsAShareableWordNeedsFiveSpotsAndACellFiftyTexts(t *testing.T) {
	var posts []synthetic.Post
	towns := []geo.Point{leeds, lyon, {Lat: 35.7, Lon: 139.7}, {Lat: -12.05, Lon: -77.04}, {Lat: 6.5, Lon: 3.4}, {Lat: -33.9, Lon: 151.2}}
	for k, town := range towns {
		for i := range 50 - k/5 {
			posts = append(posts, synthetic.Post{Point: town, Text: distinct(100*k+i) + " everywhere" + []string{" fourspots", ""}[k/4]})
		}
	}
	forBothMethods(t, func(t *testing.T, f *fixture) {
		m, _ := trainShareable(t, f.options, posts)
		keys, spoken := checkAggregatesOnly(t, m)
		if !keys["everywhere"] || keys["fourspots"] || len(spoken) != 5 || slices.ContainsFunc(spoken, func(p geo.Point) bool { return geo.Km(p, towns[5]) < 1000 }) {
			t.Errorf("got the words %v at %v", keys, spoken)
		}
	})
}

func TestAShareableModelOfOneCityHasNoCellForAStreet(t *testing.T) {
	posts := slices.Concat(crowdAt(leeds, 10, "usual"), crowdAt(north(leeds, -3), 10, "usual"), crowdAt(north(leeds, 3), 1, "usual"))
	m, _ := trainShareable(t, engine.TrainOptions{Grid: 0.005}, posts)
	if _, spoken := checkAggregatesOnly(t, m); len(spoken) != 1 || places.Describe(spoken[0]).Place != "Leeds" {
		t.Errorf("words count at %v", spoken)
	}
}

func TestAdaptingKeepsAModelShareableOnlyIfItWas(t *testing.T) {
	loner := synthetic.Post{User: "loner", Point: loneHome, Text: "zorblatt usual"}
	dump := postsInput(t, append(crowdAt(north(lyon, 2), 15, "newword"), loner))
	for _, shareable := range []bool{true, false} {
		_, base := trainOn(t, slices.Concat(crowdAt(leeds, 15, "usual"), crowdAt(lyon, 15, "usual")), engine.TrainOptions{Shareable: shareable})
		path := filepath.Join(t.TempDir(), "adapted")
		_, err := openedModel(t, base, engine.Options{}).Adapt(t.Context(), dump, path, engine.AdaptOptions{Shareable: true})
		if !shareable {
			checkBlames(t, err, "Shareable", "a model that is not")
			continue
		}
		mustSucceed(t, err)
		m, err := format.Parse(fileBytes(t, path))
		mustSucceed(t, err)
		if keys, spoken := checkAggregatesOnly(t, m); !keys["usual"] || !keys["newword"] || keys["zorblatt"] || len(spoken) != 2 {
			t.Errorf("got the words %v at %v", keys, spoken)
		}
	}
}

func TestAdaptingTheStarterKeepsNothingOfAFewPeople(t *testing.T) {
	skipIfShort(t)
	posts := slices.Concat(crowdAt(lyon, 60, "zqnewword @zqhandle 1234567"), crowdAt(leeds, 4, "zqfour"))
	posts = append(posts, synthetic.Post{User: "loner", Point: loneHome, Text: "zorblatt zqnewword lives on the farm"})
	for i := range 8 {
		posts = append(posts, synthetic.Post{User: fmt.Sprint("fan", i), Point: north(leeds, 20*float64(i)), Text: "RT @loner: zorblatt zqnewword lives on the farm"})
	}
	path := filepath.Join(t.TempDir(), "adapted")
	_, err := starterModel(t, engine.Options{}).Adapt(t.Context(), postsInput(t, posts), path, engine.AdaptOptions{Shareable: true, Kernels: engine.OnDemand})
	mustSucceed(t, err)
	m, err := format.Parse(fileBytes(t, path))
	mustSucceed(t, err)
	keys, spoken := checkAggregatesOnly(t, m)
	if !keys["zqnewword"] || keys["zorblatt"] || keys["zqfour"] {
		t.Errorf("the word of sixty: %v, of one: %v, of four: %v", keys["zqnewword"], keys["zorblatt"], keys["zqfour"])
	}
	if i := slices.IndexFunc(spoken, func(p geo.Point) bool { return geo.Km(p, loneHome) < 200 }); i >= 0 {
		t.Errorf("one author's words count at %v", spoken[i])
	}
}

func TestShareableTrainingSaysWhenNoWordIsLeft(t *testing.T) {
	forBothMethods(t, func(t *testing.T, f *fixture) {
		o := f.options
		o.Shareable = true
		for want, posts := range map[string][]synthetic.Post{"five authors": unseenPosts(4, 20), "without authors": withoutAuthors(crowdAt(leeds, 40, "usual"))} {
			if _, err := engine.Train(t.Context(), postsInput(t, posts), filepath.Join(t.TempDir(), "model"), o); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	})
}

func TestAShareableModelOfARealCorpusKeepsToTheRules(t *testing.T) {
	in, byKey := realCorpus(t, "stream-train"), map[string]map[string]bool{}
	m, err := format.Parse(fileBytes(t, trainedPath(t, in, engine.TrainOptions{Shareable: true, Kernels: engine.OnDemand})))
	mustSucceed(t, err)
	keys, _ := checkAggregatesOnly(t, m)
	plain, err := format.Parse(fileBytes(t, trainedPath(t, in, engine.TrainOptions{Shareable: true, NoGazetteer: true, Kernels: engine.OnDemand})))
	mustSucceed(t, err)
	checkAggregatesOnly(t, plain)
	tokenizer, err := token.New(&m.Settings.Recipe)
	mustSucceed(t, err)
	var batch token.Batch
	_, err = starterModel(t, engine.Options{}).LocateEach(t.Context(), in, func(doc *engine.Document, _ *engine.Estimate) error {
		tokenizer.Tokenize(&batch, []engine.Document{*doc})
		for i := range batch.Keys {
			isRetweeted := i < int(batch.Ends[0][token.Text]) && token.HasRetweetMark(doc.Text)
			if key := string(batch.Key(i)); keys[key] && !isRetweeted && len(byKey[key]) < 5 {
				if byKey[key] == nil {
					byKey[key] = map[string]bool{}
				}
				byKey[key][string(doc.User)] = true
			}
		}
		return nil
	})
	mustSucceed(t, err)
	for key := range keys {
		if !token.ClassOf([]byte(key)).StandsIn() && len(byKey[key]) < 5 {
			t.Errorf("%q has %d authors", key, len(byKey[key]))
		}
	}
}
