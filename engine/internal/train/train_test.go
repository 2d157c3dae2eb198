package train

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"geokde/engine/geo"
	"geokde/engine/internal/intern"
	"geokde/engine/internal/synthetic"
	"geokde/engine/internal/token"
	"geokde/engine/post"
	"geokde/format"
)

var leeds, lyon = geo.Point{Lat: 53.8, Lon: -1.55}, geo.Point{Lat: 45.76, Lon: 4.84}

func postAt(p geo.Point, user, text string) post.Document {
	return post.Document{User: []byte(user), Text: []byte(text), Geotag: p, Geotagged: true}
}

func corpusOf(t *testing.T, docs ...post.Document) *Corpus {
	t.Helper()
	c, err := NewCorpus(Reading{Recipe: AdaptiveRecipe(true, nil), HoldOut: true})
	if err != nil {
		t.Fatal(err)
	}
	var chunk Chunk
	c.NewPreparer().Prepare(&chunk, docs, Target)
	if err := c.Add(&chunk); err != nil {
		t.Fatal(err)
	}
	return c
}

func placedOf(t *testing.T, o AdaptiveOptions, docs ...post.Document) *placed {
	t.Helper()
	p := &placed{Corpus: corpusOf(t, docs...), AdaptiveOptions: o}
	_, err := p.settle()
	if err == nil {
		_, err = p.place()
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestWhichPostsAreCopies(t *testing.T) {
	const long = "one two three four five six seven"
	next := geo.Point{Lat: leeds.Lat + 0.03, Lon: leeds.Lon}
	for name, c := range map[string]struct {
		docs         []post.Document
		kept, echoes int
	}{
		"one author's repeats":            {[]post.Document{postAt(leeds, "a", long), postAt(leeds, "a", long)}, 2, 0},
		"a second export":                 {[]post.Document{postAt(leeds, "a", long), postAt(next, "b", "@c "+long+" 12")}, 1, 0},
		"a copy from elsewhere":           {[]post.Document{postAt(leeds, "a", long), postAt(lyon, "b", long)}, 2, 1},
		"a neighbour's greeting":          {[]post.Document{postAt(leeds, "a", "good day"), postAt(next, "b", "good day")}, 2, 1},
		"a retweet with the geotag":       {[]post.Document{postAt(leeds, "b", "RT @a: one two thr…"), postAt(leeds, "a", long)}, 1, 0},
		"a retweet with a geotag its own": {[]post.Document{postAt(lyon, "b", "RT @a: "+long), postAt(leeds, "a", long)}, 2, 1},
		"posts without words":             {[]post.Document{postAt(leeds, "a", "12"), postAt(leeds, "b", "@c")}, 2, 0},
	} {
		corpus := corpusOf(t, c.docs...)
		corpus.settleCopies()
		echoes := len(slices.DeleteFunc(slices.Clone(corpus.docs), func(d document) bool { return !d.echo }))
		if len(corpus.docs) != c.kept || echoes != c.echoes {
			t.Errorf("%s: %d are kept, and %d of those are echoes", name, len(corpus.docs), echoes)
		}
	}
}

func TestAnAuthorCountsOncePerCellAndInThreeCells(t *testing.T) {
	var docs []post.Document
	for i := range 30 {
		docs = append(docs, postAt(synthetic.Globe().Towns[i%10], "roamer", "roaming roaming"), postAt(leeds, fmt.Sprint(i), fmt.Sprint("staying staying ", synthetic.CommonWord(i))))
	}
	p := placedOf(t, AdaptiveOptions{Gazetteer: new(false)}, docs...)
	x := p.invert(p.order)
	for word, want := range map[string][]uint32{"roaming": {1, 1, 1}, "staying": {30}} {
		number, _ := p.words.Find([]byte(word), intern.Hash([]byte(word)))
		if got := x.observations(&format.Observations{}, number, 0).Counts; !slices.Equal(got, want) {
			t.Errorf("%s counts %v, want %v", word, got, want)
		}
	}
}

func TestAFoldKnowsNothingOfItsAuthors(t *testing.T) {
	var docs []post.Document
	for i := range 120 {
		author := i / 2
		docs = append(docs, postAt([]geo.Point{leeds, lyon}[author%2], fmt.Sprint(author), fmt.Sprintf("%s usual @only%d", synthetic.CommonWord(i), author)))
	}
	folds, err := placedOf(t, AdaptiveOptions{Gazetteer: new(false)}, docs...).folds(t.Context())
	if err != nil || len(folds) < leastFolds/2 {
		t.Fatalf("%d folds, %v", len(folds), err)
	}
	authors, posts := 0, 0
	for _, fold := range folds {
		authors += fold.Authors
		for _, c := range fold.Cases {
			if c.Natural != nil {
				posts++
			}
			if key, _ := fold.Model.Key(c.Terms[0].ID); len(c.Terms) != 1 || string(key) != "usual" {
				t.Fatalf("a held-out post has %d known words, the first %q", len(c.Terms), key)
			}
		}
	}
	if authors < 50 || authors > 60 || posts != 2*authors {
		t.Errorf("%d authors are held out, with %d posts", authors, posts)
	}
}

func TestANameIsAsSureAsItsUsesShow(t *testing.T) {
	var docs []post.Document
	for i := range 60 {
		town, text := geo.Point{Lat: 51.5, Lon: -0.1}, "reading"
		if i%3 == 0 {
			town, text = leeds, "leeds reading"
		}
		docs = append(docs, postAt(town, fmt.Sprint(i), text+" "+synthetic.CommonWord(i)))
	}
	docs = append(docs, postAt(geo.Point{Lat: 51.45, Lon: -0.97}, "local", "hello"))
	p := placedOf(t, AdaptiveOptions{}, docs...)
	sureness := func(word string) float64 {
		i := slices.IndexFunc(p.names, func(n name) bool { return n.key == string(token.AppendName(nil, []byte(word), false)) })
		return p.sureness(&p.names[i], func(*document) bool { return true })
	}
	if town, verb := sureness("leeds"), sureness("reading"); town < 0.8 || verb > 0.1 {
		t.Errorf("leeds means the town with %.2f, and reading with %.2f", town, verb)
	}
}

func TestTheMedianStaysWithTheCrowdAndOnNobodysPoint(t *testing.T) {
	points := append(slices.Repeat([]geo.Point{{Lat: 10, Lon: 10}}, 7), geo.Point{Lat: 11, Lon: 10}, geo.Point{Lat: 11, Lon: 10})
	if got := geometricMedian(points, slices.Repeat([]float64{1}, len(points)), 0.05); got.Lat < 10.005 || got.Lat > 10.03 || math.Abs(got.Lon-10) > 1e-9 {
		t.Errorf("got %v", got)
	}
}

func TestHeldTextsKeepWholeAuthorsWithinTheirBudget(t *testing.T) {
	var h heldTexts
	long, docs := postAt(leeds, "", strings.Repeat("x", heldBytes/100)), make([]document, 300)
	for i := range docs {
		docs[i].held = h.offer(&long, uint64(i%100))
	}
	if h.bytes > heldBytes || h.bytes < heldBytes/4 {
		t.Errorf("%d bytes are held", h.bytes)
	}
	for i := range docs {
		if (h.of(&docs[i]) != nil) != h.keeps(lotOf(uint64(i%100))) {
			t.Fatalf("post %d goes otherwise than its author's lot", i)
		}
	}
}
