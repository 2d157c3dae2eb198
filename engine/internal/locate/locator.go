// Package locate takes documents through a model: tokenize, look up, score, name the point.
package locate

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"

	"geokde/engine/geo"
	"geokde/engine/internal/adaptive"
	"geokde/engine/internal/metrics"
	"geokde/engine/internal/paper"
	"geokde/engine/internal/query"
	"geokde/engine/internal/rows"
	"geokde/engine/internal/token"
	"geokde/engine/places"
	"geokde/format"
)

// Options are the choices of a run. The caller has checked that they suit the model's method.
type Options struct {
	OnDemand   bool // even if the model has rows
	CacheBytes int
	TextOnly   bool
	Within     func(geo.Point) bool

	KL, Midpoint bool
	Variant      paper.Variant

	Top           int
	MinConfidence float64
}

// Locator is a model made ready to locate. It is safe for concurrent use.
type Locator struct {
	Options
	Model  *format.Model
	Grid   geo.Grid
	NearKm float64

	source    *rows.Source
	newScorer func() query.Scorer
	rated     bool
	spots     []atomic.Pointer[geo.Spot] // per slot, named at first use
}

// New prepares a model.
func New(model *format.Model, o Options) (*Locator, error) {
	o.OnDemand = o.OnDemand || !model.Precomputed() || o.Variant != paper.Variant{}
	l := &Locator{
		Options: o, Model: model, Grid: geo.Grid{Rows: model.Settings.GridRows}, NearKm: metrics.HitKm,
		spots: make([]atomic.Pointer[geo.Spot], model.Settings.Shape.Slots()),
	}
	if _, err := l.newTokenizer(); err != nil {
		return nil, err
	}
	if err := model.Use(l.load); err != nil {
		return nil, err
	}
	return l, nil
}

func (l *Locator) newTokenizer() (*token.Tokenizer, error) {
	return token.New(l.Model.Settings.Tokenizer, token.Options{Profile: l.Model.Settings.Profile && !l.TextOnly})
}

func (l *Locator) load() error {
	allowed, err := l.allowedCells()
	if err != nil {
		return err
	}
	method, err := LoadMethod(l.Model, l.Variant)
	if err != nil {
		return err
	}
	switch m := method.(type) {
	case *paper.Method:
		classifier := m.NewClassifier(l.KL, allowed)
		l.newScorer = func() query.Scorer { return classifier.NewScorer(l.source) }
	case *adaptive.Method:
		region := m.NewRegion(allowed)
		l.newScorer = func() query.Scorer { return region.NewScorer(l.source, l.Top) }
		l.rated, l.NearKm = true, m.NearKm
	}
	if l.OnDemand {
		l.source, err = rows.OnDemand(l.Model, method.NewMaker, l.CacheBytes)
	} else {
		l.source = rows.Stored(l.Model)
	}
	return err
}

// Method makes a model's rows.
type Method interface {
	NewMaker() (rows.Maker, error)
}

// LoadMethod returns the method that a model names. Call it within the model's Use.
func LoadMethod(model *format.Model, variant paper.Variant) (Method, error) {
	switch name := model.Settings.Method; name {
	case paper.Name:
		return paper.Load(model, variant)
	case adaptive.Name:
		return adaptive.Load(model)
	default:
		return nil, fmt.Errorf("the model uses method %q, which this release lacks; upgrade geokde", name)
	}
}

// allowedCells is the candidates whose answer would lie within the region.
func (l *Locator) allowedCells() (*roaring.Bitmap, error) {
	cells := &l.Model.Cells
	if !slices.ContainsFunc(cells.Number, cells.Candidates.Contains) {
		return nil, fmt.Errorf("no cell is a candidate: %w", format.ErrDamaged)
	}
	if l.Within == nil {
		return cells.Candidates, nil
	}
	inside := roaring.New()
	for slot, number := range cells.Number {
		if number != format.NoCell && l.Within(l.Point(slot)) {
			inside.Add(number)
		}
	}
	if inside.And(cells.Candidates); inside.IsEmpty() {
		return nil, errors.New("the model has no cell within that region: widen --within, or train on documents from there")
	}
	return inside, nil
}

// Close frees the row cache. Close the model first, which waits for work under way.
func (l *Locator) Close() error { return l.source.Close() }

// Point is the answer that a slot stands for. Call it within the model's Use.
func (l *Locator) Point(slot int) geo.Point {
	cells := &l.Model.Cells
	if l.Midpoint {
		return l.Grid.Midpoint(cells.Number[slot])
	}
	return query.Centroid(cells, slot)
}

// Spot is Point with its name.
func (l *Locator) Spot(slot int) *geo.Spot {
	spot := l.spots[slot].Load()
	if spot == nil {
		spot = new(places.Describe(l.Point(slot)))
		l.spots[slot].Store(spot)
	}
	return spot
}

// Baseline is the answer that ignores the text: the cell with the most training documents.
func (l *Locator) Baseline() (p geo.Point, err error) {
	err = l.Model.Use(func() error {
		p = l.Grid.Midpoint(l.Model.Settings.FullestCell)
		if slot := slices.Index(l.Model.Cells.Number, l.Model.Settings.FullestCell); slot >= 0 {
			p = l.Point(slot)
		}
		return nil
	})
	return p, err
}
