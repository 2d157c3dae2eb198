// Package maps draws values on cells of the globe, as PNG or GeoJSON. It knows nothing of models.
package maps

import (
	"errors"
	"fmt"
	"math"

	"geokde/engine/geo"
	"geokde/engine/places"
)

// Figure is the content of a map.
type Figure struct {
	Title    string
	Caption  string // under the title, such as the text that was located
	Legend   string // what the values measure
	Cells    []Cell
	Scale    Scale
	Min      float64    // cells with a smaller value are left out, such as the long tail of a posterior
	Marks    []Mark     // within a kind, earlier ones get the better spots for their labels
	View     places.Box // the zero value fits the bulk of the cells, and all marks
	Smoothed bool       // the cells come from a kernel, so a PNG fades them at sea
	Width    int        // of the PNG in pixels; zero means 1600
}

// Cell is an area with a value that is not negative. Zero is left blank, except as a Ratio.
type Cell struct {
	places.Box
	Value float64
}

// Mark is a labelled point.
type Mark struct {
	geo.Point
	Label string
	Kind  Kind
}

// Kind is what a mark stands for.
type Kind uint8

// The kinds of mark, in order of importance.
const (
	Estimate Kind = iota
	RunnerUp
	Word
)

var kindNames = [...]string{Estimate: "estimate", RunnerUp: "runner-up", Word: "word"}

// ErrEmpty means that a figure has no cell to colour, no mark and no view.
var ErrEmpty = errors.New("nothing to map: no cell has a value")

// shown checks the figure and returns the cells to colour.
func (f *Figure) shown() ([]Cell, error) {
	if int(f.Scale) >= len(scaleNames) {
		return nil, fmt.Errorf("map: unknown scale %d", f.Scale)
	}
	if f.hasView() && !hasArea(f.View) {
		return nil, fmt.Errorf("map: the view %+v is not an area of the globe", f.View)
	}
	for _, m := range f.Marks {
		if !m.Valid() || int(m.Kind) >= len(kindNames) {
			return nil, fmt.Errorf("map: the mark %+v needs a point on the globe and a known kind", m)
		}
	}
	cells := make([]Cell, 0, len(f.Cells))
	for _, c := range f.Cells {
		if !hasArea(c.Box) || c.Value < 0 || math.IsNaN(c.Value) || c.Value > math.MaxFloat32 {
			return nil, fmt.Errorf("map: the cell %+v needs an area of the globe and a finite value of 0 or more", c)
		}
		if c.Value >= f.Min && (c.Value > 0 || f.Scale == Ratio) {
			cells = append(cells, c)
		}
	}
	if len(cells) == 0 && len(f.Marks) == 0 && !f.hasView() {
		return nil, ErrEmpty
	}
	return cells, nil
}

// ShowsValues reports whether any cell is coloured within the view.
func (f *Figure) ShowsValues() bool {
	cells, _ := f.shown()
	return len(cells) > 0 && (!f.hasView() || len(inView(cells, f.View)) > 0)
}

func (f *Figure) hasView() bool { return f.View != places.Box{} }

func hasArea(b places.Box) bool {
	return geo.Point{Lat: b.South, Lon: b.West}.Valid() && geo.Point{Lat: b.North, Lon: b.East}.Valid() &&
		b.South < b.North && b.Width() > 0
}
