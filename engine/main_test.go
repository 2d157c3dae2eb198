package engine_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"geokde/engine"
	"geokde/engine/internal/synthetic"
)

// fixtureDir holds the models that several tests share.
var fixtureDir string

func TestMain(m *testing.M) {
	var err error
	if fixtureDir, err = os.MkdirTemp("", "geokde-test"); err != nil {
		panic(err)
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		os.RemoveAll(fixtureDir)
		os.Exit(code)
	}))
}

// fixture is a precomputed model that is trained once, at first use.
type fixture struct {
	name    string
	posts   func() []synthetic.Post
	options engine.TrainOptions

	once sync.Once
	err  error
}

func globePosts(authors, postsEach int) func() []synthetic.Post {
	return func() []synthetic.Post { return synthetic.Globe().Posts(1, authors, postsEach) }
}

var (
	smallPaper = &fixture{name: "paper", posts: globePosts(40, 2), options: engine.TrainOptions{
		Grid: 5, Paper: &engine.PaperParameters{Sigma: 3, Alpha: 1, Beta: 0.01, Threshold: 1},
	}}
	smallAdaptive = &fixture{name: "adaptive", posts: globePosts(30, 2)}
	largeAdaptive = &fixture{name: "large", posts: globePosts(2000, 3)}
)

func (f *fixture) path(t testing.TB) string {
	t.Helper()
	path := filepath.Join(fixtureDir, f.name+".geokde")
	f.once.Do(func() { _, f.err = engine.Train(context.Background(), postsInput(t, f.posts()), path, f.options) })
	mustSucceed(t, f.err)
	return path
}

func forBothMethods(t *testing.T, test func(t *testing.T, f *fixture)) {
	t.Helper()
	for _, f := range []*fixture{smallPaper, smallAdaptive} {
		t.Run(f.name, func(t *testing.T) { test(t, f) })
	}
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("takes seconds")
	}
}

// shortOr picks how much of a seeded sweep to run.
func shortOr(short, full int) int {
	if testing.Short() {
		return short
	}
	return full
}

func mustSucceed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func postsInput(t testing.TB, posts []synthetic.Post) engine.Input {
	return engine.Input{Paths: []string{synthetic.File(t, posts)}}
}

// unseenPosts are by authors that no fixture was trained on.
func unseenPosts(authors, postsEach int) []synthetic.Post {
	return synthetic.Globe().Posts(2, authors, postsEach)
}

func trainedPath(t testing.TB, in engine.Input, o engine.TrainOptions) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.geokde")
	_, err := engine.Train(t.Context(), in, path, o)
	mustSucceed(t, err)
	return path
}

func openedModel(t testing.TB, path string, o engine.Options) *engine.Model {
	t.Helper()
	m, err := engine.Open(path, o)
	mustSucceed(t, err)
	t.Cleanup(func() { mustSucceed(t, m.Close()) })
	return m
}

func fileBytes(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	mustSucceed(t, err)
	return data
}

func scratchFile(t testing.TB, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	mustSucceed(t, os.WriteFile(path, data, 0o600))
	return path
}

func estimateOf(t testing.TB, m *engine.Model, post engine.Post) engine.Estimate {
	t.Helper()
	e, err := m.Locate(post)
	mustSucceed(t, err)
	return e
}

func estimatesOf(t testing.TB, m *engine.Model, in engine.Input) (all []engine.Estimate) {
	t.Helper()
	_, err := m.LocateEach(t.Context(), in, func(_ *engine.Document, e *engine.Estimate) error {
		all = append(all, detached(e))
		return nil
	})
	mustSucceed(t, err)
	return all
}

func detached(e *engine.Estimate) engine.Estimate {
	kept := *e
	kept.Top = slices.Concat(e.Top)
	return kept
}

func reportOf(t testing.TB, m *engine.Model, in engine.Input) engine.Report {
	t.Helper()
	report, _, err := m.Evaluate(t.Context(), in)
	mustSucceed(t, err)
	return report
}

// firstDifference is empty if the estimates are equal in every bit.
func firstDifference(got, want []engine.Estimate) string {
	if len(got) != len(want) {
		return fmt.Sprintf("%d estimates, want %d", len(got), len(want))
	}
	for i := range got {
		if !reflect.DeepEqual(got[i], want[i]) {
			return fmt.Sprintf("estimate %d is %+v, want %+v", i, got[i], want[i])
		}
	}
	return ""
}

func postOf(p synthetic.Post) engine.Post {
	return engine.Post{Text: p.Text, Location: p.Location, Lang: p.Lang}
}
