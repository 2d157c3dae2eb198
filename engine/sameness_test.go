package engine_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"geokde/engine"
	"geokde/engine/internal/synthetic"
	"geokde/kernels"
)

func splitInput(t *testing.T, posts []synthetic.Post, files, workers int) (in engine.Input) {
	for part := range slices.Chunk(posts, len(posts)/files+1) {
		in.Paths = append(in.Paths, synthetic.File(t, part))
	}
	in.Workers = workers
	return in
}

func forEachInstructionSet(t *testing.T, test func(name string)) {
	defer func(was string) { mustSucceed(t, kernels.UseInstructionSet(was)) }(kernels.InstructionSet())
	for _, name := range kernels.InstructionSets() {
		mustSucceed(t, kernels.UseInstructionSet(name))
		test(name)
	}
}

func TestModelBytesDependOnlyOnTheDocuments(t *testing.T) {
	forBothMethods(t, func(t *testing.T, f *fixture) {
		want, workers := fileBytes(t, f.path(t)), 1
		forEachInstructionSet(t, func(name string) {
			if workers > 1 && f == smallAdaptive && testing.Short() {
				return
			}
			if got := fileBytes(t, trainedPath(t, splitInput(t, f.posts(), workers+1, workers), f.options)); !bytes.Equal(got, want) {
				t.Errorf("%s with %d workers and %d files gives other bytes", name, workers, workers+1)
			}
			workers += 3
		})
	})
}

// The input is long enough for many batches, which workers finish in any order.
func TestLargeModelBytesIgnoreWorkersAndFiles(t *testing.T) {
	skipIfShort(t)
	posts := synthetic.Globe().Posts(1, 24, 1000)
	for _, o := range []engine.TrainOptions{{}, {Grid: 0.5, Paper: &engine.PaperParameters{Sigma: 1, Beta: 0.01, Threshold: 1}}} {
		if !bytes.Equal(fileBytes(t, trainedPath(t, splitInput(t, posts, 1, 1), o)), fileBytes(t, trainedPath(t, splitInput(t, posts, 7, 5), o))) {
			t.Errorf("%+v: the bytes differ", o)
		}
	}
}

func TestAnswersAreTheSameHoweverTheyAreComputed(t *testing.T) {
	posts := unseenPosts(shortOr(150, 3000), 2)
	forBothMethods(t, func(t *testing.T, f *fixture) {
		var o engine.Options
		if f == smallAdaptive {
			o.Top = 3
		}
		m := openedModel(t, f.path(t), o)
		var want []engine.Estimate
		for _, post := range posts {
			want = append(want, estimateOf(t, m, postOf(post)))
		}
		forEachInstructionSet(t, func(name string) {
			for i, mode := range []engine.Kernels{engine.Precomputed, engine.OnDemand} {
				o.Kernels = mode
				if d := firstDifference(estimatesOf(t, openedModel(t, f.path(t), o), splitInput(t, posts, 1+4*i, 4-3*i)), want); d != "" {
					t.Errorf("%s, %s: %s", name, mode, d)
				}
			}
		})
	})
}

func TestACacheThatKeepsRunningFullChangesNoAnswer(t *testing.T) {
	wide := &fixture{name: "wide", posts: globePosts(150, 2), options: engine.TrainOptions{Grid: 0.5, Paper: new(engine.DefaultPaperParameters())}}
	manyRows := &fixture{name: "many-rows", posts: func() []synthetic.Post { return withRareWords(synthetic.Globe().Posts(1, 100, 3)) }}
	for _, f := range []*fixture{wide, manyRows}[:shortOr(1, 2)] {
		stored := openedModel(t, f.path(t), engine.Options{})
		if info, err := stored.Info(); err != nil || info.Bytes < 3<<19 {
			t.Fatalf("%s: a model of %d bytes would not overflow the cache (%v)", f.name, info.Bytes, err)
		}
		in := splitInput(t, withRareWords(unseenPosts(shortOr(40, 600), 2)), 8, 4)
		cached := openedModel(t, f.path(t), engine.Options{Kernels: engine.OnDemand, CacheMB: 1})
		if d := firstDifference(estimatesOf(t, cached, in), estimatesOf(t, stored, in)); d != "" {
			t.Errorf("%s: %s", f.name, d)
		}
	}
}

func withRareWords(posts []synthetic.Post) []synthetic.Post {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range posts {
		for range 150 {
			posts[i].Text += " " + synthetic.CommonWord(1000+random.IntN(30_000))
		}
	}
	return posts
}

func TestConvertingThereAndBackGivesTheSameBytes(t *testing.T) {
	forBothMethods(t, func(t *testing.T, f *fixture) {
		path, sizes := f.path(t), map[engine.Kernels]int{}
		for workers, mode := range []engine.Kernels{engine.OnDemand, engine.Precomputed} {
			converted := filepath.Join(t.TempDir(), "converted")
			saved, err := openedModel(t, path, engine.Options{}).Save(t.Context(), converted, mode, 1+2*workers)
			mustSucceed(t, err)
			if info, err := openedModel(t, converted, engine.Options{}).Info(); err != nil || info.Kernels != mode || !reflect.DeepEqual(info, saved) {
				t.Errorf("saved %+v, and opened %+v, %v", saved, info, err)
			}
			path, sizes[mode] = converted, len(fileBytes(t, converted))
		}
		if !bytes.Equal(fileBytes(t, path), fileBytes(t, f.path(t))) || sizes[engine.OnDemand] >= sizes[engine.Precomputed] {
			t.Errorf("the bytes differ, or the sizes are wrong: %v", sizes)
		}
	})
}

func estimatesByUser(t *testing.T, m *engine.Model, in engine.Input) map[string]engine.Estimate {
	t.Helper()
	byID := map[string]engine.Estimate{}
	in.ByUser = true
	_, err := m.LocateEach(t.Context(), in, func(doc *engine.Document, e *engine.Estimate) error {
		if _, again := byID[string(doc.ID)]; again {
			return fmt.Errorf("author %s has two rows", doc.ID)
		}
		byID[string(doc.ID)] = detached(e)
		return nil
	})
	mustSucceed(t, err)
	return byID
}

func TestByUserIgnoresTheOrderOfPosts(t *testing.T) {
	const authors = 600
	forBothMethods(t, func(t *testing.T, f *fixture) {
		m, posts := openedModel(t, f.path(t), engine.Options{}), unseenPosts(authors, shortOr(2, 7))
		want := estimatesByUser(t, m, splitInput(t, posts, 1, 1))
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(posts), func(i, j int) { posts[i], posts[j] = posts[j], posts[i] })
		got := estimatesByUser(t, m, splitInput(t, posts, 5, 3))
		if len(want) != authors || !maps.EqualFunc(got, want, func(a, b engine.Estimate) bool { return reflect.DeepEqual(a, b) }) {
			t.Errorf("%d authors in order and %d shuffled, of %d, or their estimates differ", len(want), len(got), authors)
		}
	})
}

func TestByUserAnswersALonePostAsLocateDoes(t *testing.T) {
	forBothMethods(t, func(t *testing.T, f *fixture) {
		m, posts := openedModel(t, f.path(t), engine.Options{}), unseenPosts(60, 1)
		for i := range posts[:30] {
			posts[i].User = "" // each is its own author
		}
		in := postsInput(t, posts)
		want := estimatesOf(t, m, in)
		in.ByUser = true
		if d := firstDifference(estimatesOf(t, m, in), want); d != "" {
			t.Error(d)
		}
	})
}

func TestByUserIsThePapersJoinedDocument(t *testing.T) {
	m, posts := openedModel(t, smallPaper.path(t), engine.Options{}), unseenPosts(20, 30)
	got := estimatesByUser(t, m, postsInput(t, posts))
	for own := range slices.Chunk(posts, 30) {
		var texts []string
		for _, post := range own {
			texts = append(texts, post.Text)
		}
		want := estimateOf(t, m, engine.Post{Text: strings.Join(texts, " ")})
		if want.Posts = len(own); !reflect.DeepEqual(got[own[0].User], want) {
			t.Errorf("%s: got %+v, want %+v", own[0].User, got[own[0].User], want)
		}
	}
}
