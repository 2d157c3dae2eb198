package locate

import (
	"sync/atomic"

	"geokde/engine/geo"
	"geokde/engine/internal/method"
	"geokde/engine/places"
)

// Options are one way of asking a model.
type Options struct {
	method.Options
	Fit           bool // a run first fits the locator to its input
	TextOnly      bool
	UseGeotags    bool
	MinConfidence float64
	NameAbove     float64
}

// Locator is a model with its options. It is safe for concurrent use.
type Locator struct {
	*Model
	Options
	method.Search
	Grid geo.Grid

	spots []atomic.Pointer[geo.Spot] // per slot, named at first use
}

// NewLocator returns a locator that shares the model's rows.
func (m *Model) NewLocator(o Options) (*Locator, error) {
	o.NeedsRating = o.NeedsRating || o.MinConfidence > 0
	l := &Locator{Model: m, Options: o, Grid: geo.Grid{Rows: m.File.Settings.GridRows}, spots: make([]atomic.Pointer[geo.Spot], m.File.Settings.Shape.Slots())}
	err := m.File.Use(func() (err error) {
		if l.Search, err = m.Method.NewSearch(o.Options); err == nil && l.Fits() {
			_, err = m.Method.Adjust(nil, m.Source) // a method that cannot says so now
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return l, nil
}

// Features are the further input fields that the locator reads.
func (l *Locator) Features() []string {
	if l.TextOnly {
		return nil
	}
	return l.File.Settings.Recipe.Features
}

// Spot is a slot's point with its names. Call it within the model's Use.
func (l *Locator) Spot(slot int) *geo.Spot {
	spot := l.spots[slot].Load()
	if spot == nil {
		spot = new(places.Describe(l.Point(slot)))
		l.spots[slot].Store(spot)
	}
	return spot
}

// SpotOf is where an answer points. Call it within the model's Use.
func (l *Locator) SpotOf(a *method.Answer) *geo.Spot {
	if a.Town != nil {
		return a.Town
	}
	return l.Spot(a.Slot)
}
