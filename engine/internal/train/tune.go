package train

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"geokde/engine/geo"
	"geokde/engine/internal/intern"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/method"
	"geokde/engine/internal/metrics"
	"geokde/engine/internal/paper"
	"geokde/engine/internal/token"
	"geokde/engine/post"
	"geokde/format"
)

// Search is the space of the paper's parameters to look through.
type Search struct {
	Grids         []geo.Grid
	Thresholds    []int
	Sigmas, Betas []float64 // the coarse steps, ascending; the search refines between them
	Alpha         float64
	KL            bool
	Workers       int
	Tried         func(Trial) // called one at a time
}

// Trial is a choice of parameters, with its error on the development set.
type Trial struct {
	Grid      float64 `json:"grid"`
	Threshold int     `json:"threshold"`
	Sigma     float64 `json:"sigma"`
	Beta      float64 `json:"beta"`
	metrics.Errors
}

// Tuner tries parameters on one reading of the corpus.
type Tuner struct {
	Search
	sites *paperSites
	dev   []post.Document
	inDev []bool // per word

	reporting sync.Mutex
}

// NewTuner indexes the corpus, which it uses up. The development set is geotagged documents, which it keeps.
func (c *Corpus) NewTuner(dev []post.Document, s Search) *Tuner {
	t := &Tuner{Search: s, sites: c.newPaperSites(), dev: dev, inDev: make([]bool, c.words.Len())}
	tokenizer, batch := c.NewPreparer().tokenizer, token.Batch{}
	for i := range dev {
		tokenizer.Tokenize(&batch, dev[i:i+1])
		for k := range batch.Keys {
			if word, found := c.words.Find(batch.Key(k), intern.Hash(batch.Key(k))); found {
				t.inDev[word] = true
			}
		}
	}
	return t
}

// Run returns, for each grid and threshold, the best trial that the search found.
func (t *Tuner) Run(ctx context.Context) ([][]Trial, error) {
	table := make([][]Trial, len(t.Grids))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(t.Workers)
	for i, grid := range slices.Backward(t.Grids) { // the finest take longest
		group.Go(func() (err error) {
			table[i], err = t.searchGrid(ctx, t.sites.newPaperGrid(grid))
			return err
		})
	}
	return table, group.Wait()
}

// searchGrid moves one parameter at a time: by the coarse steps, and then halfway between them.
func (t *Tuner) searchGrid(ctx context.Context, g paperGrid) ([]Trial, error) {
	var trials []Trial
	var failed error
	best := Trial{
		Grid: g.Degrees(), Threshold: t.Thresholds[0], Sigma: t.Sigmas[len(t.Sigmas)/2], Beta: t.Betas[len(t.Betas)/2],
		Errors: metrics.Errors{MeanKm: math.Inf(1)},
	}
	try := func(change func(*Trial)) {
		next := best
		change(&next)
		if ctx.Err() != nil || slices.ContainsFunc(trials, next.sameSettings) {
			return
		}
		var err error
		if next.Errors, err = t.measure(g, next.parameters(t.Alpha)); err != nil {
			failed = err // such as a threshold that leaves no word: others may do
			return
		}
		if trials = append(trials, next); next.MeanKm < best.MeanKm {
			best = next
		}
		t.report(next)
	}
	sweep := func(sigmas, betas []float64) {
		for _, sigma := range sigmas {
			try(func(next *Trial) { next.Sigma = sigma })
		}
		for _, beta := range betas {
			try(func(next *Trial) { next.Beta = beta })
		}
		for _, threshold := range t.Thresholds {
			try(func(next *Trial) { next.Threshold = threshold })
		}
	}
	sweep(t.Sigmas, t.Betas)
	sweep(halfway(t.Sigmas, best.Sigma), halfway(t.Betas, best.Beta))
	if ctx.Err() != nil || len(trials) == 0 {
		return nil, cmp.Or(ctx.Err(), failed)
	}
	slices.SortStableFunc(trials, func(a, b Trial) int { return cmp.Or(a.Threshold-b.Threshold, cmp.Compare(a.MeanKm, b.MeanKm)) })
	return slices.CompactFunc(trials, func(a, b Trial) bool { return a.Threshold == b.Threshold }), nil
}

func (t *Tuner) report(trial Trial) {
	t.reporting.Lock()
	defer t.reporting.Unlock()
	if t.Tried != nil {
		t.Tried(trial)
	}
}

// halfway is the values between best and its neighbours among the steps, to two digits.
func halfway(steps []float64, best float64) (values []float64) {
	at := slices.Index(steps, best)
	for _, neighbour := range steps[max(at-1, 0):min(at+2, len(steps))] {
		if middle := math.Sqrt(best * neighbour); neighbour != best && middle > 0 {
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(middle, 'g', 2, 64), 64)
			values = append(values, rounded)
		}
	}
	return values
}

func (a Trial) sameSettings(b Trial) bool {
	return a.Threshold == b.Threshold && a.Sigma == b.Sigma && a.Beta == b.Beta
}

func (a Trial) parameters(alpha float64) paper.Parameters {
	return paper.Parameters{Sigma: a.Sigma, Alpha: alpha, Beta: a.Beta, Threshold: a.Threshold}
}

// measure locates the development set, with a model of its words alone.
func (t *Tuner) measure(g paperGrid, p paper.Parameters) (_ metrics.Errors, err error) {
	const cacheBytes, batch = 2 << 30, 1024
	draft, words, err := t.sites.draft(g, p)
	if err != nil {
		return metrics.Errors{}, err
	}
	file, err := t.sites.finish(draft, slices.DeleteFunc(words, func(word uint32) bool { return !t.inDev[word] }))
	if err != nil {
		return metrics.Errors{}, err
	}
	model, err := locate.Open(file, locate.RowOptions{CacheBytes: cacheBytes})
	if err != nil {
		return metrics.Errors{}, err
	}
	defer func() { err = errors.Join(err, model.Close()) }()
	locator, err := model.NewLocator(locate.Options{Options: method.Options{KL: t.KL}})
	if err != nil {
		return metrics.Errors{}, err
	}
	worker, estimates, results := locator.NewWorker(), make([]geo.Estimate, batch), make([]metrics.Result, 0, len(t.dev))
	for docs := range slices.Chunk(t.dev, batch) {
		if err := worker.Locate(docs, estimates); err != nil {
			return metrics.Errors{}, err
		}
		for i := range docs {
			results = append(results, metrics.Result{ErrorKm: float32(geo.Km(estimates[i].Point, docs[i].Geotag))})
		}
	}
	return metrics.Summarize(results, 0).Errors, nil
}

// Model makes the model of a trial, without rows.
func (t *Tuner) Model(trial Trial) (*format.Model, error) {
	grid, err := geo.NewGrid(trial.Grid, 0)
	if err != nil {
		return nil, err
	}
	return t.sites.model(t.sites.newPaperGrid(grid), trial.parameters(t.Alpha))
}
