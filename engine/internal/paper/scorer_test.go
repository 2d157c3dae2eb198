package paper_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"geokde/engine"
	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/method"
	"geokde/engine/internal/paper"
	"geokde/engine/internal/synthetic"
	"geokde/format"
)

// The posterior comes from a scan of every cell, and the answer from pruning.
func TestPruningFindsWhatAScanFinds(t *testing.T) {
	world := synthetic.Globe()
	world.Spread = 12
	in, docs := engine.Input{Paths: []string{synthetic.File(t, world.Posts(1, 400, 2))}}, []corpus.Document{}
	long := ""
	for i, post := range world.Posts(2, 60, 1) {
		if docs, long = append(docs, corpus.Document{Text: []byte(post.Text + " unknown")}), long+" "+post.Text; i%20 == 19 {
			docs = append(docs, corpus.Document{Text: []byte(long)})
		}
	}
	models := []struct{ grid, sigma, beta float64 }{{2, 2, 0.01}, {1, 0, 1}, {1, 1, 1e-9}, {0.5, 1, 0.001}, {10, 20, 1000}}
	if testing.Short() {
		models = models[:2]
	}
	for _, c := range models {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "model")
			_, err := engine.Train(t.Context(), in, path, engine.TrainOptions{Grid: c.grid, Paper: &paper.Parameters{Sigma: c.sigma, Alpha: 1, Beta: c.beta, Threshold: 1}})
			if err != nil {
				t.Fatal(err)
			}
			for _, o := range []options{
				{}, {asking: method.Options{KL: true}}, {rows: locate.RowOptions{Variant: paper.Variant{Unknown: true}, CacheBytes: 64 << 20}},
				{asking: method.Options{Within: func(p geo.Point) bool { return int(p.Lon)%3 == 0 }}},
			} {
				if err := comparePruningWithScan(path, o, docs); err != nil {
					t.Errorf("%+v: %v", o, err)
				}
			}
		})
	}
}

type options struct {
	rows   locate.RowOptions
	asking method.Options
}

func comparePruningWithScan(path string, o options, docs []corpus.Document) (err error) {
	file, err := format.Open(path)
	if err != nil {
		return err
	}
	model, err := locate.Open(file, o.rows)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, model.Close()) }()
	locator, err := model.NewLocator(locate.Options{Options: o.asking})
	if err != nil {
		return err
	}
	worker := locator.NewWorker()
	queries, err := worker.Builder.Build(docs)
	if err != nil {
		return err
	}
	answers, err := worker.Answers(queries)
	if err != nil {
		return err
	}
	for i, answer := range answers {
		posterior, err := worker.Scorer.Posterior(&queries[i])
		if err != nil {
			return err
		}
		best, numbers := answer.Slot, file.Cells.Number
		for slot, p := range posterior {
			if p > posterior[best] || p == posterior[best] && numbers[slot] < numbers[best] {
				return fmt.Errorf("document %d: cell %d has %g, and the answer, cell %d, has %g", i, numbers[slot], p, numbers[best], posterior[best])
			}
		}
	}
	return nil
}
