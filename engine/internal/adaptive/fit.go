package adaptive

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"geokde/engine/geo"
	"geokde/engine/internal/query"
	"geokde/engine/internal/token"
	"geokde/format"
	"geokde/kernels"
)

// Fold is a model made without some authors, and those authors' documents.
type Fold struct {
	Model   *format.Model
	Cases   []Case
	Authors int
}

// Case is a held-out query with its truth.
type Case struct {
	query.Query
	Truth   geo.Point
	Slot    int
	Natural bool // a single post as it was read, and no variant of one
	FitOnly bool // unlike what will be located, so not for calibration
}

// example is a held-out query on one level.
type example struct {
	level    *level
	truth    int
	regional bool // on the level of tiles
	makeup   makeup
	terms    []exampleTerm
}

type exampleTerm struct {
	*fittedWord
	block int // which of the word's tiles, on the level of cells; else -1
	field token.Field
}

type fittedWord struct {
	word
	tileLifts []float32 // kept for words of many tiles, where they cost the most to make
}

// Fit sets the weights of both levels to those that make the held-out truths likeliest.
func Fit(ctx context.Context, p *Parameters, folds []Fold, workers int) error {
	var tiles, cells []example
	for _, fold := range folds {
		m := New(fold.Model, p)
		words, err := m.fittedWords()
		if err != nil {
			return err
		}
		for _, c := range fold.Cases {
			if tile, cell, ok := m.examples(&c.Query, c.Slot, c.Truth, words); ok {
				tiles, cells = append(tiles, tile), append(cells, cell)
			}
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	group.Go(func() error { return descend(ctx, &p.Tile, tiles) })
	group.Go(func() error { return descend(ctx, &p.Cell, cells) })
	return group.Wait()
}

func (m *Method) fittedWords() ([]fittedWord, error) {
	const manyTiles = 8
	words := make([]fittedWord, m.model.RowCount())
	var o format.Observations
	for row := range words {
		if err := m.model.ReadObservations(&o, uint32(row)); err != nil {
			return nil, err
		}
		w := &words[row]
		if m.describe(&w.word, &o); len(w.tiles) >= manyTiles {
			w.tileLifts = m.tiles.lifts(make([]float32, m.tiles.width()), w.density, w.tiles)
		}
	}
	return words, nil
}

func (m *Method) examples(q *query.Query, slot int, truth geo.Point, words []fittedWord) (tile, cell example, ok bool) {
	if position := truth.Vector(); !m.model.Cells.Candidates.Contains(m.model.Cells.Number[slot]) {
		// The cell went with its authors. The nearest that is left is the best that can be said.
		nearest := math.Inf(1)
		for other := range m.positions {
			if d := m.positions[other].Chord2(&position); d < nearest && m.positions[other] != (geo.Vector{}) {
				slot, nearest = other, d
			}
		}
	}
	tile = example{level: m.tiles, regional: true, truth: slot / m.shape.TileCells, makeup: makeupOf(q.Terms, q.Posts)}
	cell = example{level: m.cells[tile.truth](), truth: slot % m.shape.TileCells, makeup: tile.makeup}
	for _, term := range q.Terms {
		w := &words[term.Row]
		tile.terms = append(tile.terms, exampleTerm{w, -1, term.Field})
		if i, found := slices.BinarySearchFunc(w.tiles, int32(tile.truth), func(s sighting, t int32) int { return int(s.unit - t) }); found {
			cell.terms = append(cell.terms, exampleTerm{w, i, term.Field})
		}
	}
	return tile, cell, q.Words > 0
}

// coefficients lists every coefficient, in a fixed order.
func (w *Weights) coefficients() (all []*float64) {
	groups := [][]float64{w.Prior[:], w.Length[:]}
	for i := range w.Word {
		groups = append(groups, w.Word[i][:])
	}
	for i := range w.Field {
		groups = append(groups, w.Field[i][:])
	}
	for _, group := range groups {
		for i := range group {
			all = append(all, &group[i])
		}
	}
	return all
}

// descend runs Adam on the log-likelihood, with a pull towards the initial
// weights that fades as examples grow. Its work is bounded whatever their number.
func descend(ctx context.Context, w *Weights, examples []example) error {
	if len(examples) == 0 {
		return nil
	}
	const steps, termsPerStep, mostEpochs, rate = 500, 2500, 16, 0.08
	pull, examplesPerStep := 3/float64(len(examples)), min(len(examples)*mostEpochs/steps+4, 256)
	g := gradient{Weights: Weights{Word: make([][wordTraits]float64, len(w.Word))}}
	values, slopes := w.coefficients(), g.coefficients()
	initial, mean, square := make([]float64, len(values)), make([]float64, len(values)), make([]float64, len(values))
	for i, value := range values {
		initial[i] = *value
	}
	random, next := rand.New(rand.NewPCG(1, 2)), len(examples)
	meanBias, squareBias := 1.0, 1.0
	for step := range steps {
		n := 0
		for terms := 0; terms < termsPerStep && n < examplesPerStep; n++ {
			if next == len(examples) {
				random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
				next = 0
			}
			g.add(&examples[next])
			terms, next = terms+len(examples[next].terms), next+1
		}
		meanBias, squareBias = float64(meanBias*0.9), float64(squareBias*0.99)
		for i, value := range values {
			slope := *slopes[i]/float64(n) + float64(pull*(*value-initial[i]))
			*slopes[i] = 0
			mean[i] += float64(0.1 * (slope - mean[i]))
			square[i] += float64(0.01 * (float64(slope*slope) - square[i]))
			*value -= rate * float64(steps-step) / float64(steps) * mean[i] / (1 - meanBias) / (math.Sqrt(square[i]/(1-squareBias)) + 1e-4)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	w.fillByte(examples)
	return nil
}

// fillByte scales the rows so that nearly all of them fit a byte, and τ the other way. No score changes.
func (w *Weights) fillByte(examples []example) {
	const sampleTerms = 50_000
	var g gradient
	var ranges []float32
	for i := 0; i < len(examples) && len(ranges) < sampleTerms; i++ {
		g.forward(&examples[i], &[token.Fields]float64{})
		for _, p := range g.passes {
			ranges = append(ranges, p.factors[len(w.BandwidthsKm)]*slices.Max(p.inBits))
		}
	}
	if slices.Sort(ranges); len(ranges) == 0 {
		return
	}
	scale := 255.0 / stepsPerBit / max(float64(ranges[len(ranges)*998/1000]), 4)
	w.Word[len(w.BandwidthsKm)][always] += kernels.Log(scale)
	for field := range w.Field {
		w.Field[field][0] -= kernels.Log(scale)
	}
	for t := range w.Length {
		w.Length[t] *= scale
	}
}
