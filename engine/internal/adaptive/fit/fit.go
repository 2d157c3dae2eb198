// Package fit finds an adaptive model's parameters, from how it fares on authors that it has not seen.
package fit

import (
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"geokde/engine/geo"
	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/query"
	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/engine/post"
	"geokde/format"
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
	Natural *post.Document // the single post as it was read, unless the case is a variant
	FitOnly bool           // unlike what will be located, so not for calibration
	Seed    bool           // the truth is only where the author's profile says
}

// example is a held-out query on one level.
type example struct {
	level    *density.Level
	truth    int
	seed     bool
	regional bool // on the level of tiles
	counts   density.FieldCounts
	terms    []exampleTerm
}

type exampleTerm struct {
	*word
	block    int32 // which of the word's blocks, on the level of cells; else -1
	emphasis float32
	field    token.Field
}

type word struct {
	density.Word
	tileLifts []float32 // kept for words of many tiles, where they cost the most to make
}

// Weights sets the weights of both levels to those that make the held-out truths likeliest.
// The rows of names depend on the prior, so a first, short round finds that.
func Weights(ctx context.Context, p *density.Parameters, folds []Fold, workers int) error {
	const firstShare, againShare = 0.25, 0.35
	if p.Tile.Prior != density.InitialWeights(nil).Prior { // they were fitted before, by a model that is being adapted
		return round(ctx, p, folds, workers, againShare)
	}
	if len(folds) > 0 && folds[0].Model.Settings.Recipe.Gazetteer != "" {
		first := density.Parameters{PriorCount: p.PriorCount, BlockShare: p.BlockShare, Tile: p.Tile.Clone(), Cell: p.Cell.Clone()}
		if err := round(ctx, &first, folds[:(len(folds)+1)/2], workers, firstShare); err != nil {
			return err
		}
		p.Tile.Prior, p.Cell.Prior = first.Tile.Prior, first.Cell.Prior
	}
	return round(ctx, p, folds, workers, 1)
}

func round(ctx context.Context, p *density.Parameters, folds []Fold, workers int, share float64) error {
	var tiles, cells []example
	for _, fold := range folds {
		v := vocabulary{Levels: density.NewLevels(fold.Model, p), model: fold.Model, byRow: map[uint32]*word{}, byHome: map[*toponym.Home]*word{}}
		for i := range fold.Cases {
			if c := &fold.Cases[i]; c.Informed {
				tile, cell, err := v.examples(c)
				if err != nil {
					return err
				}
				tiles, cells = append(tiles, tile), append(cells, cell)
			}
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	group.Go(func() error { return descend(ctx, &p.Tile, tiles, share) })
	group.Go(func() error { return descend(ctx, &p.Cell, cells, share) })
	return group.Wait()
}

// vocabulary describes a fold's words at first use.
type vocabulary struct {
	*density.Levels
	model        *format.Model
	byRow        map[uint32]*word
	byHome       map[*toponym.Home]*word
	observations format.Observations
}

func (v *vocabulary) describe(o *format.Observations) *word {
	const manyTiles = 8
	w := &word{}
	if v.Describe(&w.Word, o); len(w.Tiles) >= manyTiles {
		w.tileLifts = v.Tiles.Lifts(make([]float32, v.Tiles.Width()), w.Background, w.Tiles)
	}
	return w
}

func (v *vocabulary) examples(c *Case) (tile, cell example, err error) {
	slot := v.nearestCell(c)
	tile = example{level: v.Tiles, regional: true, seed: c.Seed, truth: slot / v.Shape.TileCells, counts: density.CountFields(&c.Query)}
	cell = example{level: v.Cells(tile.truth), seed: c.Seed, truth: slot % v.Shape.TileCells, counts: tile.counts}
	add := func(w *word, emphasis float32, field token.Field) {
		tile.terms = append(tile.terms, exampleTerm{w, -1, emphasis, field})
		if i, found := slices.BinarySearchFunc(w.Blocks, int32(tile.truth), func(b density.Block, t int32) int { return int(b.Tile - t) }); found {
			cell.terms = append(cell.terms, exampleTerm{w, int32(i), emphasis, field})
		}
	}
	for _, term := range c.Terms {
		if v.byRow[term.Row] == nil {
			if err := v.model.ReadObservations(&v.observations, term.Row); err != nil {
				return tile, cell, err
			}
			v.byRow[term.Row] = v.describe(&v.observations)
		}
		emphasis := float32(1)
		if term.Field == token.Name {
			emphasis = float32(density.Emphasis(term.Count)) / 16
		}
		add(v.byRow[term.Row], emphasis, term.Field)
	}
	if c.Home != nil {
		if v.byHome[c.Home] == nil {
			v.byHome[c.Home] = v.describe(c.Home.Observations())
		}
		add(v.byHome[c.Home], 1, token.Home)
	}
	return tile, cell, nil
}

// nearestCell is the case's own, unless that went with its authors: then the nearest that is left is the best that can be said.
func (v *vocabulary) nearestCell(c *Case) int {
	if v.model.Cells.Number[c.Slot] != format.NoCell {
		return c.Slot
	}
	slot, nearest, position := 0, math.Inf(1), c.Truth.Vector()
	for other := range v.Positions {
		if d := v.Positions[other].Chord2(&position); d < nearest && v.Positions[other] != (geo.Vector{}) {
			slot, nearest = other, d
		}
	}
	return slot
}
